//! Two players' running score, and the offer of a rematch. A series is kept here between two
//! games. During a game, its score is in the match.

use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use ttt_protocol::{Mark, Name};

use crate::clock::Timer;
use crate::ids::{MatchId, PlayerId};
use crate::matches::Sides;
use crate::outgoing::Notice;
use crate::records::{MatchRecord, Record};
use crate::world::World;

pub const TIME_TO_ACCEPT: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub(crate) struct Series {
    last: Arc<MatchRecord>,
    offered_by: Option<PlayerId>,
    players: Sides,
}

impl Series {
    pub(crate) fn last(&self) -> &MatchRecord {
        &self.last
    }

    pub(crate) fn offered_by(&self) -> Option<PlayerId> {
        self.offered_by
    }

    fn side_of(&self, player: PlayerId) -> Mark {
        if self.players[Mark::X] == Some(player) { Mark::X } else { Mark::O }
    }

    fn name_of(&self, player: PlayerId) -> &Name {
        &self.last.seats[self.side_of(player)].name
    }

    /// `None` is the AI.
    pub(crate) fn opponent_of(&self, player: PlayerId) -> Option<PlayerId> {
        self.players[self.side_of(player).other()]
    }
}

#[derive(Debug, Default)]
pub(crate) struct AllSeries {
    by_last_match: HashMap<MatchId, Series>,
    by_player: HashMap<PlayerId, MatchId>,
}

impl AllSeries {
    pub(crate) fn of(&self, player: PlayerId) -> Option<&Series> {
        self.by_last_match.get(self.by_player.get(&player)?)
    }

    fn of_mut(&mut self, player: PlayerId) -> Option<&mut Series> {
        self.by_last_match.get_mut(self.by_player.get(&player)?)
    }

    pub(crate) fn has_offered(&self, player: PlayerId) -> bool {
        self.of(player).is_some_and(|series| series.offered_by == Some(player))
    }

    pub(crate) fn add(&mut self, last: Arc<MatchRecord>, players: Sides) {
        for player in players.into_iter().flatten() {
            self.by_player.insert(player, last.id);
        }
        self.by_last_match.insert(last.id, Series { last, offered_by: None, players });
    }

    /// Takes the series away from both its players.
    pub(crate) fn take(&mut self, player: PlayerId, world: &mut World) -> Option<Series> {
        let series = self.by_last_match.remove(self.by_player.get(&player)?)?;
        for player in series.players.into_iter().flatten() {
            self.by_player.remove(&player);
            world.clock.cancel(Timer::Rematch(player));
            world.clock.cancel(Timer::Result(player));
        }
        world.record(Record::Closed(series.last.id));
        Some(series)
    }

    pub(crate) fn offer(&mut self, player: PlayerId, world: &mut World) {
        if let Some(series) = self.of_mut(player)
            && series.offered_by.is_none()
        {
            series.offered_by = Some(player);
            world.clock.set(Timer::Rematch(player), TIME_TO_ACCEPT);
        }
    }

    /// Takes back the player's offer, if they have made one, and tells both sides. Returns the other.
    pub(crate) fn withdraw_offer(
        &mut self,
        player: PlayerId,
        world: &mut World,
    ) -> Option<PlayerId> {
        if let Some(series) = self.of_mut(player)
            && series.offered_by == Some(player)
            && let Some(opponent) = series.opponent_of(player)
        {
            series.offered_by = None;
            world.clock.cancel(Timer::Rematch(player));
            world.notify(player, Notice::OwnOfferLapsed);
            world.notify(opponent, Notice::OfferLapsed(series.name_of(player).clone()));
            return Some(opponent);
        }
        None
    }

    pub(crate) fn everyone(&self) -> Vec<PlayerId> {
        let in_series = self.by_last_match.values().flat_map(|series| series.players).flatten();
        assert_eq!(in_series.count(), self.by_player.len());
        self.by_player.keys().copied().collect()
    }
}
