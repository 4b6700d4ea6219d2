//! The instructor seats the room two by two.

use std::cmp::Reverse;

use rand::seq::SliceRandom;
use ttt_protocol::{Name, Shape};

use crate::event::LobbyUse;
use crate::hub::{Hub, Step};
use crate::ids::PlayerId;
use crate::instruction::{Done, InstructionError, Meetings};
use crate::outgoing::{Busy, Cause, Notice};
use crate::players::Player;
use crate::queues::{Meeting, Pair};

/// A small room is shuffled many times, to find pairs that are all new. A large one hardly needs that.
const PLAYERS_TO_SHUFFLE: usize = 4000;

/// A player, and their folded name.
type Candidate = (PlayerId, String);

#[derive(Default)]
struct Draw {
    pairs: Vec<(PlayerId, PlayerId)>,
    /// The pairs among those that have met before.
    repeats: usize,
}

impl Hub {
    /// Unlike a challenge, the instructor can seat a client that has no lobby.
    fn why_not_to_pair(&self, player: PlayerId) -> Option<Busy> {
        match self.why_busy(player) {
            Some(Busy::NoLobby) => self.why_playing(player),
            other => other,
        }
    }

    fn may_be_paired(&self, player: PlayerId) -> bool {
        self.world.links.is_connected(player) && self.why_not_to_pair(player).is_none()
    }

    pub(crate) fn pair_two(&mut self, names: &[Name; 2]) -> Result<Done, InstructionError> {
        let host = self.find_player(&names[0])?;
        let guest = self.find_player(&names[1])?;
        for player in [host, guest] {
            let name = self.players[player].name.clone();
            if host == guest {
                return Err(InstructionError::SameName(name));
            } else if !self.world.links.is_connected(player) {
                return Err(InstructionError::Away(name));
            } else if let Some(why) = self.why_not_to_pair(player) {
                return Err(InstructionError::Busy(name, why));
            }
        }
        self.seat_paired(host, Some(guest));
        Ok(Done::Paired { pairs: 1, repeats: 0, left_over: None })
    }

    pub(crate) fn pair_all(&mut self, met: &Meetings) -> Result<Done, InstructionError> {
        let free = self.players.iter().filter(|player| self.may_be_paired(player.id));
        let mut candidates: Vec<Candidate> =
            free.map(|player| (player.id, player.name.folded())).collect();
        if candidates.len() < 2 {
            return Err(InstructionError::TooFewToPair(candidates.len()));
        }
        // It is the turn of one of those who have been left over least.
        let mut left_over = None;
        if candidates.len() % 2 == 1 {
            candidates.shuffle(&mut self.rng);
            candidates.sort_by_key(|(_, name)| Reverse(self.times_left_over.get(name).copied()));
            if let Some((player, name)) = candidates.pop() {
                *self.times_left_over.entry(name).or_default() += 1;
                left_over = Some(player);
            }
        }
        let mut best = Draw { repeats: usize::MAX, ..Draw::default() };
        for _ in 0..PLAYERS_TO_SHUFFLE.div_ceil(candidates.len()) {
            candidates.shuffle(&mut self.rng);
            let new = draw(&candidates, met);
            if new.repeats < best.repeats {
                best = new;
            }
            if best.repeats == 0 {
                break;
            }
        }
        for &(host, guest) in &best.pairs {
            self.slow_steps.push_back(Step::SeatPaired(host, Some(guest)));
        }
        self.slow_steps.extend(left_over.map(|player| Step::SeatPaired(player, None)));
        let left_over = left_over.map(|player| self.players[player].name.clone());
        Ok(Done::Paired { pairs: best.pairs.len(), repeats: best.repeats, left_over })
    }

    /// In a large room this comes a moment after the draw, and one of the two may have gone.
    pub(crate) fn seat_paired(&mut self, host: PlayerId, guest: Option<PlayerId>) {
        let mut players = vec![host];
        players.extend(guest);
        if !players.iter().all(|&player| self.may_be_paired(player)) {
            return;
        }
        if guest.is_none() && self.players[host].is_seated() {
            return self.set_news(host, Some(Notice::Began(Cause::LeftOver)));
        }
        for player in players {
            // Afterwards they choose again, unless they were waiting for a friend.
            let Player { lobby, ref intent, .. } = self.players[player];
            if guest.is_some() && lobby == LobbyUse::OnScreen && intent.request.room().is_none() {
                self.want_no_game(player);
            }
        }
        self.seat_pair(Pair::arranged(host, guest, Shape::CLASSIC), Meeting::Paired);
    }
}

/// Each in turn takes the first who is left and whom they have not met.
fn draw(candidates: &[Candidate], met: &Meetings) -> Draw {
    let mut left: Vec<&Candidate> = candidates.iter().collect();
    let mut draw = Draw::default();
    while let Some((host, name)) = left.pop() {
        let new = left.iter().rposition(|(_, other)| !met.contains(name, other));
        let guest = match new {
            Some(index) => Some(left.remove(index)),
            None => left.pop(),
        };
        if let Some((guest, _)) = guest {
            draw.pairs.push((*host, *guest));
            draw.repeats += usize::from(new.is_none());
        }
    }
    draw
}
