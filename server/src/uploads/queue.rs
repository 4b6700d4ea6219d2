//! Whose upload is checked next.

use std::sync::atomic::{AtomicU64, Ordering};

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use ttt_protocol::Name;

/// Each of them has a file on the disk.
const MAX_TICKETS: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Job {
    /// The file is still on its way.
    Receive,
    Check,
    /// Recording an AI. It starts only when no check waits, and no check waits for it.
    Record,
}

struct Entry {
    number: u64,
    student: String,
    job: Job,
    is_running: bool,
    stop: CancellationToken,
}

pub(crate) struct Queue {
    entries: watch::Sender<Vec<Entry>>,
    checks_at_once: usize,
    tickets_made: AtomicU64,
    /// Cancelling this ends every check.
    pub stop: CancellationToken,
}

/// One upload's place. Dropping it gives the place up.
pub(crate) struct Ticket<'a> {
    queue: &'a Queue,
    number: u64,
    /// It is cancelled when the same student sends another file.
    pub stop: CancellationToken,
}

impl Queue {
    pub(super) fn new(checks_at_once: usize) -> Queue {
        Queue {
            entries: watch::Sender::default(),
            checks_at_once,
            tickets_made: AtomicU64::new(0),
            stop: CancellationToken::new(),
        }
    }

    /// It ends the student's earlier upload, and has its place if that was waiting for a check.
    /// It is `None` if the queue is full.
    pub(crate) fn take_ticket(&self, student: &Name) -> Option<Ticket<'_>> {
        let student = student.folded();
        let number = self.tickets_made.fetch_add(1, Ordering::Relaxed);
        let stop = self.stop.child_token();
        let is_added = self.entries.send_if_modified(|entries| {
            if entries.len() >= MAX_TICKETS {
                return false;
            }
            let mut place = entries.len();
            for (at, old) in entries.iter().enumerate().filter(|(_, old)| old.student == student) {
                old.stop.cancel();
                if !old.is_running && old.job != Job::Record {
                    place = at;
                }
            }
            let (job, stop) = (Job::Receive, stop.clone());
            entries.insert(place, Entry { number, student, job, is_running: false, stop });
            true
        });
        is_added.then(|| Ticket { queue: self, number, stop })
    }
}

impl Ticket<'_> {
    /// Begins to wait for this job. That ends the last one.
    pub(crate) fn ask_for(&self, job: Job) {
        self.queue.entries.send_modify(|entries| {
            let at = self.place_in(entries);
            entries[at].job = job;
            entries[at].is_running = false;
        });
    }

    /// Starts the job and returns `None`, or returns its place in the queue, counted from 1, when
    /// that is other than `known_place`. Safe to cancel.
    pub(crate) async fn wait(&self, known_place: Option<usize>) -> Option<usize> {
        let mut changes = self.queue.entries.subscribe();
        loop {
            let mut place = None;
            self.queue.entries.send_if_modified(|entries| {
                place = self.try_to_start(entries);
                place.is_none()
            });
            if place.is_none() || place != known_place {
                return place;
            }
            let _ = changes.changed().await;
        }
    }

    fn try_to_start(&self, entries: &mut [Entry]) -> Option<usize> {
        let at = self.place_in(entries);
        let job = entries[at].job;
        let ahead = entries[..at].iter().filter(|one| one.job == job && !one.is_running).count();
        let running = entries.iter().filter(|one| one.job == job && one.is_running).count();
        let has_room = match job {
            Job::Record => running == 0 && entries.iter().all(|one| one.job != Job::Check),
            _ => running < self.queue.checks_at_once,
        };
        entries[at].is_running = ahead == 0 && has_room;
        if entries[at].is_running { None } else { Some(ahead + 1) }
    }

    fn place_in(&self, entries: &[Entry]) -> usize {
        let place = entries.iter().position(|entry| entry.number == self.number);
        place.expect("only dropping a ticket removes its entry")
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.queue.entries.send_modify(|entries| entries.retain(|one| one.number != self.number));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn waiting<'a>(queue: &'a Queue, name: &str) -> Ticket<'a> {
        let ticket = queue.take_ticket(&name.parse().unwrap()).unwrap();
        ticket.ask_for(Job::Check);
        ticket
    }

    #[tokio::test]
    async fn students_are_served_in_turn_and_a_new_upload_takes_the_old_ones_place() {
        let queue = Queue::new(1);
        let [ada, bob, cy] = ["ada", "bob", "cy"].map(|name| waiting(&queue, name));
        assert_eq!(ada.wait(None).await, None);
        assert_eq!(cy.wait(None).await, Some(2));
        let new_bob = waiting(&queue, "BOB");
        assert!(bob.stop.is_cancelled() && !cy.stop.is_cancelled());
        drop(bob);
        assert_eq!(new_bob.wait(None).await, Some(1));
        // Ada has had her turn, so she goes to the end.
        let new_ada = waiting(&queue, "ada");
        assert_eq!(new_ada.wait(None).await, Some(3));
        drop(ada);
        assert_eq!(new_bob.wait(Some(1)).await, None);
    }

    #[tokio::test]
    async fn a_recording_waits_for_the_checks_and_delays_none() {
        let queue = Queue::new(1);
        let [ada, bob] = ["ada", "bob"].map(|name| waiting(&queue, name));
        ada.ask_for(Job::Record);
        assert_eq!(ada.wait(None).await, Some(1));
        drop(bob);
        assert_eq!(ada.wait(Some(1)).await, None);
        assert_eq!(waiting(&queue, "cy").wait(None).await, None);
    }
}
