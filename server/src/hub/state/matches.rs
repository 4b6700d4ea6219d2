//! A match in memory: its record, and who is at the board.

use std::time::Duration;

use ttt_protocol::{Ending, Kind, Level, Mark, Reason};

use super::players::PlayerId;
use crate::record::MatchRecord;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Presence {
    Here,
    Away,
    /// Away for longer than the seat is held.
    Gone,
}

#[derive(Debug)]
pub(crate) struct Match {
    pub record: MatchRecord,
    /// X's player, then O's; the AI has none.
    pub players: [Option<PlayerId>; 2],
    pub presence: [Presence; 2],
    pub move_time: Option<Duration>,
    pub out_of_time: bool,
}

impl Match {
    /// The sides that the AI does not play.
    pub(crate) fn people(&self) -> impl Iterator<Item = (Mark, PlayerId)> + use<> {
        Mark::BOTH.into_iter().zip(self.players).filter_map(|(mark, player)| Some((mark, player?)))
    }

    pub(crate) fn side_of(&self, player: PlayerId) -> Mark {
        if self.players[0] == Some(player) { Mark::X } else { Mark::O }
    }

    pub(crate) fn opponent_of(&self, player: PlayerId) -> Option<PlayerId> {
        self.players[self.side_of(player).other() as usize]
    }

    /// The AI's level, if the AI is to move.
    pub(crate) fn ai_to_move(&self) -> Option<Level> {
        match self.record.seats[self.record.game.turn() as usize].kind {
            Kind::Ai(level) => Some(level),
            _ => None,
        }
    }

    /// How the match must end now, if it must. Nobody wins by waiting while they are away
    /// themselves, so with both away the verdict waits for one to return or both to be gone.
    pub(crate) fn verdict(&self) -> Option<Ending> {
        let game = &self.record.game;
        let who_is = |presence| {
            self.people()
                .map(|(mark, _)| mark)
                .find(|&mark| self.presence[mark as usize] == presence)
        };
        let lost_by = |loser: Mark, reason| Some(Ending { winner: Some(loser.other()), reason });
        match (who_is(Presence::Here), who_is(Presence::Away), who_is(Presence::Gone)) {
            (None, None, _) => Some(Ending { winner: None, reason: Reason::Absent }),
            (Some(_), _, Some(gone)) => lost_by(gone, Reason::Absent),
            (Some(_), _, None) if self.out_of_time => lost_by(game.turn(), Reason::Time),
            _ => None,
        }
    }
}
