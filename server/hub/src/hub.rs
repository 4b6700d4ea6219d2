//! The hub's parts. The files in `visit` and `view` give it its methods.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use foldhash::HashMap;
use rand::rngs::ChaCha8Rng;

use crate::audience::Audience;
use crate::challenges::Challenges;
use crate::classroom::Classroom;
use crate::ids::{ConnId, Date, MatchId, PlayerId, Time};
use crate::matches::Matches;
use crate::news::News;
use crate::outgoing::Outgoing;
use crate::players::Players;
use crate::queues::Queues;
use crate::recent::Recent;
use crate::records::Record;
use crate::series::AllSeries;
use crate::settings::Settings;
use crate::situation::{Announcements, Situation};
use crate::tournament::all::Tournaments;
use crate::viewers::Viewers;
use crate::world::World;

/// The whole state of a server.
pub struct Hub {
    /// The clock, the links, and what is to be sent and stored.
    pub(crate) world: World,
    pub(crate) settings: Settings,
    pub(crate) rng: ChaCha8Rng,
    /// Who is here, and where each of them is.
    pub(crate) players: Players,
    /// Those who wait for a stranger, or in a room.
    pub(crate) queues: Queues,
    /// Those who wait for one person's answer.
    pub(crate) challenges: Challenges,
    /// Those who play the AI only because nobody was there. They get the offers.
    pub(crate) with_stand_in: BTreeSet<PlayerId>,
    /// The games under way.
    pub(crate) matches: Matches,
    /// The pairs who are between two games.
    pub(crate) series: AllSeries,
    pub(crate) tournaments: Tournaments,
    /// The coding hour, on a server that has an assignment.
    pub(crate) classroom: Option<Classroom>,
    /// Those who look at the lobby's list.
    pub(crate) viewers: Viewers,
    /// Those who watch a game.
    pub(crate) audience: Audience,
    /// The latest results and failures, for the wall and the instructor.
    pub(crate) recent: Recent,
    /// The instructor's pause and line.
    pub(crate) announcements: Announcements,
    pub(crate) news: News,
    /// What each player's connection was last told, unless that is the default.
    pub(crate) told: HashMap<PlayerId, Box<Situation>>,
    /// How often `pair` has left each folded name over in this lab.
    pub(crate) times_left_over: HashMap<String, u32>,
    /// The work that the present event has left to be done.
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
    /// Something that concerns a crowd may have changed this player's situation.
    Tell(PlayerId),
    /// A viewer's list may be out of date.
    RefreshList(PlayerId),
    /// A watcher is sent their copy of an announcement.
    Announce(ConnId, Arc<Outgoing>),
    /// A pause is over, so a match's next move may be waiting to be played.
    ResumeMatch(MatchId),
    /// The instructor has paired these two, or this one with the AI.
    SeatPaired(PlayerId, Option<PlayerId>),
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

    /// The messages left the server at this moment. A turn's clock starts only then, so that a slow
    /// disk costs the mover no time.
    pub fn note_sent(&mut self, at: Time) {
        self.matches.note_sent(self.world.clock.time_at(at), &mut self.world);
    }

    /// When the hub next needs an event, if only a tick.
    pub fn next_deadline(&self) -> Option<Time> {
        self.world.next_deadline()
    }

    /// What the hub takes the date to be at this time.
    pub fn date_at(&self, at: Time) -> Date {
        self.world.date_at(at)
    }

    /// The time of the games, which stands still in a pause.
    pub(crate) fn now(&self) -> Time {
        self.world.clock.now()
    }

    pub(crate) fn real_now(&self) -> Time {
        self.world.real_clock.now()
    }
}
