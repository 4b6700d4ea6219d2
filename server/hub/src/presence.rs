//! Who is here, and which of a match's clocks run because of that. Nothing else in the hub says so.

use foldhash::HashMap;
use ttt_protocol::Mark;

use crate::ids::{ConnId, PlayerId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Presence {
    Here,
    /// Connected, but a pong is overdue, so the link may be down.
    Quiet,
    Away,
}

/// The connection of each player who has one.
#[derive(Default)]
pub(crate) struct Links(HashMap<PlayerId, (ConnId, Presence)>);

impl Links {
    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn connection_of(&self, player: PlayerId) -> Option<ConnId> {
        self.0.get(&player).map(|&(conn, _)| conn)
    }

    pub(crate) fn presence(&self, player: PlayerId) -> Presence {
        self.0.get(&player).map_or(Presence::Away, |&(_, presence)| presence)
    }

    pub(crate) fn is_connected(&self, player: PlayerId) -> bool {
        self.0.contains_key(&player)
    }

    pub(crate) fn set(&mut self, player: PlayerId, conn: ConnId, presence: Presence) {
        self.0.insert(player, (conn, presence));
    }

    /// Returns the connection that the player had.
    pub(crate) fn disconnect(&mut self, player: PlayerId) -> Option<ConnId> {
        self.0.remove(&player).map(|(conn, _)| conn)
    }
}

/// Which of a match's clocks run. One runs only while the side that would win by it is here, so
/// nobody wins while they are away, and an outage that takes both players costs neither anything.
#[derive(Debug, PartialEq)]
pub(crate) struct RunningClocks {
    /// The mover's thinking time.
    pub thinking: bool,
    /// The time for this move.
    pub turn: bool,
    /// The time for which X's seat is held, and O's.
    pub seats: [bool; 2],
    /// The time for which a match that everyone has left is kept.
    pub desertion: bool,
}

impl RunningClocks {
    /// The AI's side is `None`. Absence is excused while the match's tournament waits out an outage.
    pub(crate) fn of(sides: [Option<Presence>; 2], mover: Mark, is_excused: bool) -> RunningClocks {
        let is_here = |side: Mark| sides[side].is_none_or(|presence| presence == Presence::Here);
        let is_deserted = sides != [None, None]
            && sides.iter().flatten().all(|&presence| presence == Presence::Away);
        let is_missed = |side: Mark| sides[side] == Some(Presence::Away) && is_here(side.other());
        RunningClocks {
            thinking: is_here(mover),
            turn: is_here(mover.other()) && (is_here(mover) || !is_excused),
            seats: Mark::BOTH.map(|side| is_missed(side) && !is_deserted && !is_excused),
            desertion: is_deserted && !is_excused,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Presence::*;
    use super::*;

    #[test]
    fn a_clock_runs_only_while_whoever_would_win_by_it_is_here() {
        // X is to move. The letters are thinking, turn, X's seat, O's seat and desertion.
        let table = [
            (Here, Some(Here), "TM---", "TM---"),
            (Here, Some(Quiet), "T----", "T----"),
            (Here, Some(Away), "T--O-", "T----"),
            (Quiet, Some(Here), "-M---", "-----"),
            (Quiet, Some(Quiet), "-----", "-----"),
            (Quiet, Some(Away), "-----", "-----"),
            (Away, Some(Here), "-MX--", "-----"),
            (Away, Some(Quiet), "-----", "-----"),
            (Away, Some(Away), "----D", "-----"),
            (Here, None, "TM---", "TM---"),
            (Away, None, "-M--D", "-----"),
        ];
        for (x, o, usual, excused) in table {
            for (is_excused, letters) in [(false, usual), (true, excused)] {
                let expected = RunningClocks {
                    thinking: letters.contains('T'),
                    turn: letters.contains('M'),
                    seats: [letters.contains('X'), letters.contains('O')],
                    desertion: letters.contains('D'),
                };
                assert_eq!(
                    RunningClocks::of([Some(x), o], Mark::X, is_excused),
                    expected,
                    "{x:?} {o:?}"
                );
            }
        }
    }
}
