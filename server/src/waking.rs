//! Tells from a waking of the loop whether the server has not been running, and for how long.

use std::time::Duration;

use tracing::warn;
use ttt_hub::{Date, Event, Time};
use ttt_protocol::SILENCE_LIMIT;

const STALL: Duration = Duration::from_secs(1);
/// A loop that is later than this has not been waiting for the disk, but was stopped in that wait.
const LONGEST_WAIT_FOR_THE_DISK: Duration = Duration::from_secs(120);
/// In seconds. Less than this can come from rounding.
const LEAST_MOVE_OF_THE_DATE: Date = 2;

/// What the clocks say when the loop wakes.
pub(crate) struct Waking {
    /// When the loop had committed its last batch.
    pub idle_since: Time,
    /// When its timer should have woken it, if one was set.
    pub due: Option<Time>,
    pub now: Time,
    /// How many seconds the machine's date is ahead of the hub's. On Linux and macOS only this
    /// shows that a laptop was shut, because their `Instant` does not count that time.
    pub date_ahead: Date,
}

impl Waking {
    /// What the hub must be told before anything else, each with its time.
    pub(crate) fn events(&self) -> Vec<(Time, Event)> {
        let mut events = Vec::new();
        // The server ran until about this time.
        let due = self.due.unwrap_or(self.now).min(self.now);
        let late = self.now - due;
        // A wait for the disk makes the loop late too, but meanwhile the links are kept alive.
        let was_idle = self.now - self.idle_since >= SILENCE_LIMIT;
        let too_late = if was_idle { SILENCE_LIMIT } else { LONGEST_WAIT_FOR_THE_DISK };
        if late >= too_late || self.date_ahead >= SILENCE_LIMIT.as_secs() as Date {
            events.push((due, Event::LinksLost));
        }
        if late > STALL {
            warn!(?late, "the server stalled; every clock starts again");
            events.push((self.now, Event::Stalled));
        }
        if self.date_ahead.abs() >= LEAST_MOVE_OF_THE_DATE {
            events.push((self.now, Event::DateMoved(self.date_ahead)));
        }
        events
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// All times are in seconds.
    fn told(idle_since: u64, due: Option<u64>, now: u64, date_ahead: Date) -> Vec<String> {
        let time = Duration::from_secs;
        let waking =
            Waking { idle_since: time(idle_since), due: due.map(time), now: time(now), date_ahead };
        let describe = |(at, event): (Time, Event)| match event {
            Event::LinksLost => format!("links lost at {}", at.as_secs()),
            Event::Stalled => format!("stalled at {}", at.as_secs()),
            Event::DateMoved(seconds) => format!("date moved by {seconds}"),
            _ => panic!("no other event comes of a waking"),
        };
        waking.events().into_iter().map(describe).collect()
    }

    #[test]
    fn a_long_sleep_ends_the_links_when_it_began_whichever_clock_shows_it() {
        assert_eq!(told(10, Some(11), 11, 15), ["links lost at 11", "date moved by 15"]);
        assert_eq!(told(10, Some(11), 26, 0), ["links lost at 11", "stalled at 26"]);
        // This one began during a commit.
        assert_eq!(told(131, Some(11), 131, 0), ["links lost at 11", "stalled at 131"]);
    }

    #[test]
    fn a_short_sleep_a_slow_disk_and_a_date_that_is_set_back_end_no_link() {
        assert_eq!(told(10, Some(11), 11, 2), ["date moved by 2"]);
        assert_eq!(told(10, Some(11), 11, 14), ["date moved by 14"]);
        assert_eq!(told(10, Some(11), 25, 0), ["stalled at 25"]);
        assert_eq!(told(130, Some(11), 130, 0), ["stalled at 130"]);
        assert_eq!(told(10, Some(11), 11, -3600), ["date moved by -3600"]);
    }

    #[test]
    fn rounding_and_a_long_wait_with_no_timer_are_no_sleep() {
        assert!(told(10, Some(11), 11, 1).is_empty());
        assert!(told(10, None, 9000, 0).is_empty());
        assert!(told(10, Some(11), 11, -1).is_empty());
    }
}
