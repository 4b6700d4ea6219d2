//! Tells an outage from absence. When most of a room loses its link at once, the network is at
//! fault and not the students, so the tournament waits and nobody forfeits.

use ttt_protocol::RECONNECT_LIMIT;

use crate::clock::{Clock, Timer};

/// How many are here, of the entrants who are still in a tournament.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Attendance {
    AtLeastHalf,
    Fewer,
    Nobody,
}

impl Attendance {
    /// `gone` are not here either, but no outage is to blame, so nobody waits for them.
    pub(super) fn of(here: usize, away: usize, gone: usize) -> Attendance {
        if here == 0 && away + gone > 0 {
            Attendance::Nobody
        } else if here < away {
            Attendance::Fewer
        } else {
            Attendance::AtLeastHalf
        }
    }

    /// Takes the new count, and tells whether the tournament must wait. `outage` limits the wait.
    pub(super) fn update(&mut self, new: Attendance, outage: Timer, clock: &mut Clock) -> bool {
        if new != Attendance::Fewer {
            clock.cancel(outage);
        } else if *self != Attendance::Fewer {
            clock.set(outage, RECONNECT_LIMIT);
        }
        *self = new;
        new == Attendance::Nobody || clock.is_set(outage)
    }
}
