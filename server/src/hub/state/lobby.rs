//! The open queue and the private rooms.

use std::collections::HashMap;

use ttt_protocol::{Name, Shape};

use super::players::PlayerId;

#[derive(Debug, Default)]
pub(crate) struct Lobby {
    /// At most one player waits for each board, because a second is paired at once.
    queue: HashMap<Shape, PlayerId>,
    /// Each room's players in order of arrival, by its folded word.
    rooms: HashMap<String, Vec<PlayerId>>,
}

impl Lobby {
    /// Returns whoever was waiting for this board, or else queues the player.
    pub(crate) fn pair_or_queue(&mut self, shape: Shape, player: PlayerId) -> Option<PlayerId> {
        let waiting = self.queue.remove(&shape);
        if waiting.is_none() {
            self.queue.insert(shape, player);
        }
        waiting
    }

    pub(crate) fn leave_queue(&mut self, shape: Shape, player: PlayerId) {
        if self.queue.get(&shape) == Some(&player) {
            self.queue.remove(&shape);
        }
    }

    pub(crate) fn room(&self, word: &Name) -> &[PlayerId] {
        self.rooms.get(&word.folded()).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn enter_room(&mut self, word: &Name, player: PlayerId) {
        self.rooms.entry(word.folded()).or_default().push(player);
    }

    pub(crate) fn leave_room(&mut self, word: &Name, player: PlayerId) {
        let word = word.folded();
        if let Some(room) = self.rooms.get_mut(&word) {
            room.retain(|&other| other != player);
            if room.is_empty() {
                self.rooms.remove(&word);
            }
        }
    }

    #[cfg(test)]
    pub(crate) fn is_empty(&self) -> bool {
        self.queue.is_empty() && self.rooms.is_empty()
    }
}
