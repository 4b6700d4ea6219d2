//! Two players' running score, and the offer of a rematch. A series is kept here between two
//! games. During a game, its score is in the match.

use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use ttt_protocol::screen::rematch_offer;
use ttt_protocol::{Mark, Name, ServerMessage};

use super::deadlines::Timer;
use super::event::PlayerId;
use super::matches::Sides;
use super::output::Output;
use crate::journal::{MatchId, MatchRecord, Record};

pub(super) const TIME_TO_ACCEPT: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub(super) struct Series {
    last: Arc<MatchRecord>,
    offered_by: Option<PlayerId>,
    players: Sides,
}

impl Series {
    pub(super) fn last(&self) -> &MatchRecord {
        &self.last
    }

    pub(super) fn offered_by(&self) -> Option<PlayerId> {
        self.offered_by
    }

    fn side_of(&self, player: PlayerId) -> Mark {
        if self.players[Mark::X] == Some(player) { Mark::X } else { Mark::O }
    }

    fn name_of(&self, player: PlayerId) -> &Name {
        &self.last.seats[self.side_of(player)].name
    }

    /// `None` is the AI.
    pub(super) fn opponent_of(&self, player: PlayerId) -> Option<PlayerId> {
        self.players[self.side_of(player).other()]
    }

    /// Tells the player of their opponent's offer, if there is one.
    pub(super) fn show_offer(&self, player: PlayerId, out: &mut Output) {
        if let Some(opponent) = self.offered_by.filter(|&by| by != player) {
            out.notify(player, &rematch_offer(self.name_of(opponent)));
            out.send(player, ServerMessage::RematchOffered);
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct AllSeries {
    by_last_match: HashMap<MatchId, Series>,
    by_player: HashMap<PlayerId, MatchId>,
}

impl AllSeries {
    pub(super) fn of(&self, player: PlayerId) -> Option<&Series> {
        self.by_last_match.get(self.by_player.get(&player)?)
    }

    fn of_mut(&mut self, player: PlayerId) -> Option<&mut Series> {
        self.by_last_match.get_mut(self.by_player.get(&player)?)
    }

    pub(super) fn has_offered(&self, player: PlayerId) -> bool {
        self.of(player).is_some_and(|series| series.offered_by == Some(player))
    }

    pub(super) fn add(&mut self, last: Arc<MatchRecord>, players: Sides) {
        for player in players.into_iter().flatten() {
            self.by_player.insert(player, last.id);
        }
        self.by_last_match.insert(last.id, Series { last, offered_by: None, players });
    }

    /// Takes the series away from both its players.
    pub(super) fn take(&mut self, player: PlayerId, out: &mut Output) -> Option<Series> {
        let series = self.by_last_match.remove(self.by_player.get(&player)?)?;
        for player in series.players.into_iter().flatten() {
            self.by_player.remove(&player);
            out.timers.cancel(Timer::Offer(player));
            out.timers.cancel(Timer::Result(player));
        }
        out.record(Record::Closed(series.last.id));
        Some(series)
    }

    pub(super) fn offer(&mut self, player: PlayerId, opponent: PlayerId, out: &mut Output) {
        let Some(series) = self.of_mut(player) else { return };
        out.tell_waiting(player, &format!("{} to agree to a rematch", series.name_of(opponent)));
        if series.offered_by.is_none() {
            series.offered_by = Some(player);
            series.show_offer(opponent, out);
            out.timers.set(Timer::Offer(player), TIME_TO_ACCEPT);
        }
    }

    /// Takes back the player's offer, if they have made one, and tells both sides.
    pub(super) fn withdraw_offer(&mut self, player: PlayerId, out: &mut Output) {
        if let Some(series) = self.of_mut(player)
            && series.offered_by == Some(player)
            && let Some(opponent) = series.opponent_of(player)
        {
            series.offered_by = None;
            out.timers.cancel(Timer::Offer(player));
            out.notify(player, "Your offer of a rematch has lapsed.");
            let name = series.name_of(player);
            out.notify(opponent, &format!("{name}'s offer of a rematch has lapsed."));
        }
    }

    #[cfg(test)]
    pub(super) fn everyone(&self) -> Vec<PlayerId> {
        let in_series = self.by_last_match.values().flat_map(|series| series.players).flatten();
        assert_eq!(in_series.count(), self.by_player.len());
        self.by_player.keys().copied().collect()
    }
}
