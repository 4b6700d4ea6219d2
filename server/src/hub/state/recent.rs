//! The little that the hub remembers of what is over. All of it is bounded.

use std::collections::VecDeque;

use ttt_protocol::{Name, Standing};

use crate::event::{Failure, Time};
use crate::record::{KeyHash, MatchRecord};

const FAILURES: usize = 20;
const RESULTS: usize = 6;
const KICKS: usize = 500;

#[derive(Debug, Default)]
pub(crate) struct Recent {
    /// Newest first, each with when it last happened and how often.
    pub failures: VecDeque<(Failure, Time, u32)>,
    /// A client that was away when it was kicked learns of it when it redials.
    pub kicked: VecDeque<KeyHash>,
    pub results: VecDeque<MatchRecord>,
    pub final_table: Option<(Name, Vec<Standing>)>,
}

impl Recent {
    pub(crate) fn note_failure(&mut self, failure: Failure, now: Time) {
        let earlier = self.failures.iter().position(|(earlier, ..)| *earlier == failure);
        let count =
            earlier.and_then(|index| self.failures.remove(index)).map_or(0, |(.., count)| count);
        push_bounded(&mut self.failures, (failure, now, count.saturating_add(1)), FAILURES);
    }

    pub(crate) fn note_result(&mut self, record: MatchRecord) {
        push_bounded(&mut self.results, record, RESULTS);
    }

    pub(crate) fn note_kick(&mut self, key: KeyHash) {
        push_bounded(&mut self.kicked, key, KICKS);
    }
}

fn push_bounded<T>(list: &mut VecDeque<T>, item: T, limit: usize) {
    list.push_front(item);
    list.truncate(limit);
}
