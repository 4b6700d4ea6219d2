//! The little that the hub remembers of what is over. All of it is bounded.

use std::collections::VecDeque;
use std::sync::Arc;

use tracing::info;
use ttt_protocol::Name;

use crate::event::Failure;
use crate::ids::Time;
use crate::names::is_same_student;
use crate::records::{FinalTable, MatchRecord};
use crate::world::LOG;

const FAILURES: usize = 20;
/// Enough for a whole page of the wall to end at once.
const RESULTS: usize = 64;

pub(crate) struct RecentFailure {
    pub failure: Failure,
    pub last_at: Time,
    pub times: u32,
}

/// The latest final table, and how old it was at some moment.
pub(crate) struct RecentTable {
    pub table: FinalTable,
    pub age: Time,
    pub noted_at: Time,
    /// Another tournament has started since.
    pub is_replaced: bool,
}

#[derive(Default)]
pub(crate) struct Recent {
    /// Newest first, as the results are.
    failures: VecDeque<RecentFailure>,
    results: VecDeque<Arc<MatchRecord>>,
    table: Option<RecentTable>,
}

impl Recent {
    pub(crate) fn failures(&self) -> impl Iterator<Item = &RecentFailure> {
        self.failures.iter()
    }

    pub(crate) fn results(&self) -> impl Iterator<Item = &Arc<MatchRecord>> {
        self.results.iter()
    }

    pub(crate) fn table(&self) -> Option<&RecentTable> {
        self.table.as_ref()
    }

    pub(crate) fn note_failure(&mut self, failure: Failure, now: Time) {
        let Failure { address, name, reason } = &failure;
        info!(target: LOG, name = name.as_ref().map(Name::as_str), %address, reason, "connection refused");
        let earlier = self.failures.iter().position(|earlier| earlier.failure == failure);
        let earlier = earlier.and_then(|index| self.failures.remove(index));
        let times = earlier.map_or(1, |earlier| earlier.times.saturating_add(1));
        self.failures.push_front(RecentFailure { failure, last_at: now, times });
        self.failures.truncate(FAILURES);
    }

    pub(crate) fn note_result(&mut self, record: Arc<MatchRecord>) {
        self.results.push_front(record);
        self.results.truncate(RESULTS);
    }

    /// A tournament in which no game counted does not replace the one before.
    pub(crate) fn note_table(&mut self, table: &FinalTable, age: Time, now: Time) {
        if table.has_results() {
            self.table =
                Some(RecentTable { table: table.clone(), age, noted_at: now, is_replaced: false });
        }
    }

    pub(crate) fn note_tournament_start(&mut self) {
        if let Some(table) = &mut self.table {
            table.is_replaced = true;
        }
    }

    pub(crate) fn hide_results_of(&mut self, name: &Name) {
        self.results
            .retain(|record| !record.seats.iter().any(|seat| is_same_student(&seat.name, name)));
    }
}
