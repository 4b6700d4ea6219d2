//! The players who have the lobby's list on their screens.

use std::collections::BTreeMap;
use std::time::Duration;

use ttt_protocol::{LobbyPage, ServerMessage, Text};

use crate::clock::Timer;
use crate::ids::PlayerId;
use crate::world::World;

/// The lists are brought up to date this often, however much happens. So no move pays for them.
pub const LIST_REFRESH: Duration = Duration::from_secs(1);

#[derive(Debug, Default)]
struct Viewer {
    /// The part of a name that they are looking for.
    part: Text,
    last_page: Option<LobbyPage>,
}

#[derive(Debug, Default)]
pub(crate) struct Viewers(BTreeMap<PlayerId, Viewer>);

impl Viewers {
    pub(crate) fn ids(&self) -> impl Iterator<Item = PlayerId> {
        self.0.keys().copied()
    }

    /// What the player is looking for, if they are a viewer.
    pub(crate) fn part_of(&self, player: PlayerId) -> Option<&Text> {
        self.0.get(&player).map(|viewer| &viewer.part)
    }

    /// Whether the player is a viewer, and has been sent a page.
    pub(crate) fn has_page(&self, player: PlayerId) -> bool {
        self.0.get(&player).is_some_and(|viewer| viewer.last_page.is_some())
    }

    /// Adds a viewer, or starts one again. Their next page is sent even if it has not changed.
    pub(crate) fn add(&mut self, player: PlayerId, part: Text, world: &mut World) {
        self.0.insert(player, Viewer { part, last_page: None });
        world.real_clock.set_once(Timer::Lists, LIST_REFRESH);
    }

    pub(crate) fn remove(&mut self, player: PlayerId) {
        self.0.remove(&player);
    }

    pub(crate) fn send_if_changed(&mut self, player: PlayerId, page: LobbyPage, world: &mut World) {
        if let Some(viewer) = self.0.get_mut(&player)
            && viewer.last_page.as_ref() != Some(&page)
        {
            viewer.last_page = Some(page.clone());
            world.send(player, ServerMessage::Lobby(page));
        }
    }
}
