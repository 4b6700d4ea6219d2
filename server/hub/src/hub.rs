//! The hub's parts. The files in `visit` and `tournament` give it its methods.

use std::collections::VecDeque;
use std::sync::Arc;

use rand::rngs::ChaCha8Rng;

use crate::audience::Audience;
use crate::ids::{ConnId, MatchId, PlayerId, Time};
use crate::matches::Matches;
use crate::outgoing::Outgoing;
use crate::players::Players;
use crate::queues::Queues;
use crate::recent::Recent;
use crate::records::Record;
use crate::series::AllSeries;
use crate::settings::Settings;
use crate::tournament::all::Tournaments;
use crate::world::World;

/// The whole state of a server.
pub struct Hub {
    pub(crate) world: World,
    pub(crate) settings: Settings,
    pub(crate) rng: ChaCha8Rng,
    pub(crate) players: Players,
    pub(crate) queues: Queues,
    pub(crate) matches: Matches,
    pub(crate) series: AllSeries,
    pub(crate) tournaments: Tournaments,
    pub(crate) audience: Audience,
    pub(crate) recent: Recent,
    pub(crate) steps: VecDeque<Step>,
    /// Steps that concern a crowd. They are taken a few at a time, so that they delay no move.
    pub(crate) slow_steps: VecDeque<Step>,
}

/// Work that an event leaves to be done.
///
/// One thing often leads to the next: a move ends a game, and that starts another. A queue finishes
/// each before the next begins. So a step must first check that it is still needed.
pub(crate) enum Step {
    /// A player needs their next game, or a wait.
    FindGame(PlayerId),
    /// A match has begun or changed, and may be over.
    UpdateMatch(MatchId),
    /// An entrant is told who has entered.
    TellNames(PlayerId),
}

impl Hub {
    /// What is to be stored. Store it before you send anything, so that no crash takes back a move.
    pub fn take_records(&mut self) -> impl Iterator<Item = Record> {
        self.world.output.records.drain(..)
    }

    /// What is to be sent. Call [`Hub::note_sent`] once it has left.
    pub fn take_messages(&mut self) -> impl Iterator<Item = (ConnId, Arc<Outgoing>)> {
        self.world.output.messages.drain(..)
    }

    /// Begins the turns that the messages show. The hub's own time stays behind `at`, because
    /// events that arrived during the commit are still to come.
    pub fn note_sent(&mut self, at: Time) {
        self.matches.note_sent(at, &mut self.world);
    }

    /// When the hub next needs an event, if only a tick.
    pub fn next_deadline(&self) -> Option<Time> {
        self.world.clock.next_deadline()
    }

    pub(crate) fn now(&self) -> Time {
        self.world.clock.now()
    }
}
