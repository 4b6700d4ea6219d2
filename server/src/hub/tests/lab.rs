//! A lab with no sockets and no clock: a hub, its store, and clients that remember what they saw.

use std::time::Duration;

use ttt_protocol::*;

use super::audit::Audit;
use crate::command::{Command, Outcome};
use crate::engine::Engine;
use crate::event::{ConnId, Event, Hello, Time, Watcher};
use crate::hub::{Hub, Settings};
use crate::record::{Format, KeyHash, Saved};

pub(super) const SECOND: Duration = Duration::from_secs(1);
pub(super) const FILL_AFTER: Duration = Duration::from_secs(10);
pub(super) const GRACE: Duration = Duration::from_secs(60);
pub(super) const MOVE_TIME: Duration = Duration::from_secs(120);

pub(super) type Who = usize;

pub(super) struct Client {
    pub hello: Hello,
    pub conn: Option<ConnId>,
    pub heard: Vec<ServerMessage>,
    pub snapshot: Option<Snapshot>,
}

pub(super) struct Lab {
    pub engine: Engine<Audit>,
    pub clients: Vec<Client>,
    /// Holds back commits and deliveries until [`Lab::deliver`], as a busy server does.
    pub batching: bool,
    now: Time,
    seed: u64,
    owners: Vec<Who>,
}

pub(super) fn name(text: &str) -> Name {
    text.parse().unwrap()
}

pub(super) fn vs(opponent: Opponent) -> Request {
    Request { opponent, ..Request::default() }
}

pub(super) fn room(word: &str) -> Request {
    vs(Opponent::Room(name(word)))
}

impl Lab {
    pub(super) fn new() -> Lab {
        Lab::seeded(0)
    }

    pub(super) fn seeded(seed: u64) -> Lab {
        let engine = Engine {
            hub: Hub::new(Settings::default(), seed, Saved::default()),
            journal: Audit::new(),
        };
        Lab {
            engine,
            clients: Vec::new(),
            batching: false,
            now: Time::ZERO,
            seed,
            owners: Vec::new(),
        }
    }

    /// ada is X and to move, against bob.
    pub(super) fn with_match() -> (Lab, Who, Who) {
        let mut lab = Lab::new();
        let ada = lab.join("ada", Request { first: Some(First::Me), ..room("owls") });
        let bob = lab.join("bob", room("owls"));
        (lab, ada, bob)
    }

    pub(super) fn join(&mut self, called: &str, request: Request) -> Who {
        let who = self.add(called, request);
        self.rejoin(who);
        who
    }

    pub(super) fn watch(&mut self, follow: Option<&str>) -> Who {
        let who = self.add("watcher", Request::default());
        let (conn, address) = (self.connect(who), self.clients[who].hello.address);
        self.handle(Event::Watches(
            conn,
            Box::new(Watcher { name: name("watcher"), follow: follow.map(name), address }),
        ));
        who
    }

    fn add(&mut self, called: &str, request: Request) -> Who {
        let who = self.clients.len();
        let hello = Hello {
            name: name(called),
            renumber: false,
            key: KeyHash::of(Key((who as u128).to_le_bytes())),
            kind: Kind::Terminal,
            redial: false,
            last_match: None,
            request,
            address: [127, 0, 0, 1].into(),
        };
        self.clients.push(Client { hello, conn: None, heard: Vec::new(), snapshot: None });
        who
    }

    /// Opens a new connection, without telling the hub about any old one.
    pub(super) fn rejoin(&mut self, who: Who) {
        let conn = self.connect(who);
        self.handle(Event::Joined(conn, Box::new(self.clients[who].hello.clone())));
    }

    fn connect(&mut self, who: Who) -> ConnId {
        let conn = ConnId(self.owners.len() as u64);
        self.owners.push(who);
        self.clients[who].conn = Some(conn);
        conn
    }

    pub(super) fn unplug(&mut self, who: Who) {
        if let Some(conn) = self.clients[who].conn.take() {
            self.handle(Event::Closed(conn));
        }
    }

    pub(super) fn say(&mut self, who: Who, message: ClientMessage) {
        let client = &mut self.clients[who];
        let Some(conn) = client.conn else { return };
        match message {
            ClientMessage::Again => client.hello.last_match = None,
            ClientMessage::Move { match_id, ply, square } => {
                self.engine.journal.sent.insert((client.hello.key, match_id, ply, square));
            }
            _ => {}
        }
        self.handle(Event::Said(conn, message));
    }

    pub(super) fn play(&mut self, who: Who, position: usize) {
        let Snapshot { id, game, .. } = self.sees(who);
        let square = game.shape().square(position).unwrap();
        self.say(who, ClientMessage::Move { match_id: *id, ply: game.ply(), square });
    }

    /// Everyone takes the first empty square until `who`'s match ends.
    pub(super) fn play_out(&mut self, who: Who) {
        let id = self.sees(who).id;
        while let Some(mover) = (0..self.clients.len())
            .find(|&other| self.is_to_move(other) && self.sees(other).id == id)
        {
            let game = &self.sees(mover).game;
            let square = game.board().empty_squares().next().unwrap();
            self.play(mover, game.shape().position(square));
        }
    }

    pub(super) fn is_to_move(&self, who: Who) -> bool {
        let Client { conn, snapshot, .. } = &self.clients[who];
        conn.is_some()
            && snapshot.as_ref().is_some_and(|seen| seen.you.is_some() && seen.turn() == seen.you)
    }

    pub(super) fn obey(&mut self, command: Command) -> Outcome {
        let outcome = self.engine.obey(command).unwrap();
        self.deliver();
        outcome
    }

    pub(super) fn open(&mut self, word: &str, format: Format) -> Outcome {
        self.obey(Command::Open {
            room: name(word),
            format,
            shape: Shape::CLASSIC,
            move_time: Some(MOVE_TIME / 4),
        })
    }

    /// The final table, if this client has been shown one.
    pub(super) fn table(&self, who: Who) -> Option<&[Standing]> {
        match self.clients[who].heard.last()? {
            ServerMessage::Table { standings, .. } => Some(standings),
            _ => None,
        }
    }

    pub(super) fn advance(&mut self, by: Duration) {
        self.now += by;
        self.handle(Event::Tick);
    }

    pub(super) fn stall(&mut self, length: Duration) {
        self.now += length;
        self.handle(Event::Stalled);
    }

    /// Kills the server and starts it again from what it had committed.
    pub(super) fn restart(&mut self) {
        let saved = self.engine.journal.crash();
        self.seed += 1;
        self.engine.hub = Hub::new(Settings::default(), self.seed, saved);
        self.now = Time::ZERO;
        self.clients.iter_mut().for_each(|client| client.conn = None);
    }

    pub(super) fn handle(&mut self, event: Event) {
        self.engine.handle(self.now, event).unwrap();
        if !self.batching {
            self.deliver();
        }
    }

    pub(super) fn deliver(&mut self) {
        for (conn, message) in self.engine.commit().unwrap().collect::<Vec<_>>() {
            let client = &mut self.clients[self.owners[conn.0 as usize]];
            if client.conn != Some(conn) {
                continue;
            }
            match &*message {
                ServerMessage::Match(snapshot) => {
                    self.engine.journal.check_shown(client.hello.key, snapshot);
                    client.hello.last_match = Some(snapshot.id);
                    client.snapshot = Some(snapshot.clone());
                }
                ServerMessage::Goodbye { .. } => client.conn = None,
                _ => {}
            }
            client.heard.push((*message).clone());
        }
    }

    pub(super) fn sees(&self, who: Who) -> &Snapshot {
        self.clients[who].snapshot.as_ref().expect("no match has been shown")
    }

    pub(super) fn opponent_of(&self, who: Who) -> &str {
        let snapshot = self.sees(who);
        snapshot.seat(snapshot.you.unwrap().other()).name.as_str()
    }

    pub(super) fn last_heard(&self, who: Who) -> String {
        format!("{:?}", self.clients[who].heard.last().unwrap())
    }

    pub(super) fn has_heard(&self, who: Who, words: &str) -> bool {
        format!("{:?}", self.clients[who].heard).contains(words)
    }

    /// Everyone goes, time passes, and the hub must have nothing left to remember.
    pub(super) fn empty_out(&mut self) {
        self.batching = false;
        for (conn, _) in self.owners.clone().into_iter().enumerate() {
            self.handle(Event::Closed(ConnId(conn as u64)));
        }
        self.advance(GRACE * 100);
        let hub = &self.engine.hub;
        assert!(hub.players.is_empty(), "{:?}", hub.players);
        assert!(hub.lobby.is_empty() && hub.live.is_empty() && hub.finished.is_empty());
        assert!(hub.audience.is_empty(), "{:?}", hub.audience);
        assert!(hub.tournaments.is_empty() && hub.tournament_words.is_empty());
        assert_eq!(hub.next_deadline(), None);
        self.engine.journal.check_history();
    }
}
