//! A lab with no sockets and no clock: a hub, its store, and clients that keep a real `Screen`.

use std::net::IpAddr;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use ttt_protocol::*;
use ttt_screen::{Choice, LobbyWishes, News, Prompt, Rejoin, Role, Screen};

use super::audit::Audit;
use crate::driver::Engine;
use crate::instructor::answers::describe;
use crate::journal::{Journal, date_now};
use ttt_hub::Arrival;
use ttt_hub::ConnId;
pub(super) use ttt_hub::Dismissal;
use ttt_hub::Event;
use ttt_hub::Hub;
pub(super) use ttt_hub::Instruction;
use ttt_hub::Outgoing;
use ttt_hub::Saved;
use ttt_hub::Settings;
use ttt_hub::Time;
use ttt_hub::Watcher;
pub(super) use ttt_hub::records::Format;
pub(super) use ttt_hub::times::{ENTRANTS_REFRESH, LAB_ENDS_AFTER, REST};
use ttt_hub::{Date, InstructionError, KeyHash, MatchId, Reader};

pub(super) const SECOND: Duration = Duration::from_secs(1);
pub(super) const FILL_AFTER: Duration = Settings::DEFAULT.fill_after;
pub(super) const GRACE: Duration = Settings::DEFAULT.grace;
pub(super) const MOVE_TIME: Duration = Settings::DEFAULT.move_time.unwrap();
pub(super) const ROUND_ROBIN: Format = Format::RoundRobin { games: 2 };
pub(super) const ARENA: Format = Format::Arena { left: GRACE };

pub(super) type Who = usize;
/// What was done is in the words that the instructor reads.
type InstructionResult = Result<String, InstructionError>;

pub(super) struct Client {
    pub rejoin: Rejoin,
    pub screen: Screen,
    pub address: IpAddr,
    pub conn: Option<ConnId>,
    /// What plain mode would have printed, without the boards.
    pub lines: Vec<String>,
    pub boards: usize,
    pub tables: usize,
    pub goodbye: Option<Arc<Outgoing>>,
}

impl Client {
    pub(super) fn key(&self) -> KeyHash {
        KeyHash::of(self.rejoin.join.key)
    }
}

pub(super) struct Lab {
    pub engine: Engine<Audit>,
    pub clients: Vec<Client>,
    /// Holds back commits and deliveries until [`Lab::deliver`], as a busy server does.
    pub batching: bool,
    pub has_roster: bool,
    lesson: Option<Lesson>,
    pub now: Time,
    /// The date at which the hub started.
    started: Date,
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
        let started = date_now();
        let hub = Hub::new(Settings::DEFAULT, seed, Saved { date: started, ..Saved::default() });
        let engine = Engine { hub, journal: Audit::new() };
        Lab {
            engine,
            clients: Vec::new(),
            batching: false,
            has_roster: false,
            lesson: None,
            now: Time::ZERO,
            started,
            seed,
            owners: Vec::new(),
        }
    }

    /// Its assignment has two parts, and is worth 100 hundredths.
    pub(super) fn with_lesson(seed: u64) -> Lab {
        let mut lab = Lab::seeded(seed);
        lab.lesson = Some(Lesson {
            name: "Lab".into(),
            parts: vec!["first".into(), "second".into()],
            points: 100,
            file: String::new(),
            files: Vec::new(),
            checks_uploads: false,
        });
        lab.restart();
        lab
    }

    pub(super) fn has_lesson(&self) -> bool {
        self.lesson.is_some()
    }

    /// Joins as `ttt work` does.
    pub(super) fn worker(&mut self, called: &str) -> Who {
        let wishes = LobbyWishes { shows_list: true, is_working: true, ..LobbyWishes::default() };
        self.join_with(called, Request::default(), wishes)
    }

    /// Sends an AI that takes the first empty square, or the last.
    pub(super) fn send_ai(&mut self, who: Who, takes_first: bool) {
        static AIS: LazyLock<[Recording; 2]> = LazyLock::new(|| {
            let mut ais = [Recording::default(), Recording::default()];
            for game in Recording::positions() {
                let empty: Vec<Square> = game.board().empty_squares().collect();
                ais[0].add(game, empty[empty.len() - 1]);
                ais[1].add(game, empty[0]);
            }
            ais
        });
        for piece in AIS[usize::from(takes_first)].pieces() {
            self.say(who, piece);
        }
    }

    /// ada is X and to move, against bob.
    pub(super) fn with_match() -> (Lab, Who, Who) {
        let mut lab = Lab::new();
        let ada = lab.join("ada", Request { first: Some(First::Me), ..room("owls") });
        let bob = lab.join("bob", room("owls"));
        (lab, ada, bob)
    }

    /// The tournament "cup", just started.
    pub(super) fn with_tournament<const N: usize>(
        format: Format,
        names: [&str; N],
    ) -> (Lab, [Who; N]) {
        let mut lab = Lab::new();
        lab.open("cup", format).unwrap();
        let entrants = names.map(|called| lab.join(called, room("CUP")));
        lab.instruct(Instruction::Start(name("Cup"))).unwrap();
        (lab, entrants)
    }

    pub(super) fn join(&mut self, called: &str, request: Request) -> Who {
        let who = self.add(called, request);
        self.redial(who);
        who
    }

    /// Joins as the full screen does.
    pub(super) fn join_lobby(&mut self, called: &str, request: Request) -> Who {
        let wishes =
            LobbyWishes { shows_list: true, wants_game: true, challenge: None, is_working: false };
        self.join_with(called, request, wishes)
    }

    pub(super) fn join_with(&mut self, called: &str, request: Request, wishes: LobbyWishes) -> Who {
        let screen = Screen::with_lobby(&request, wishes.shows_list);
        let who = self.add(called, request);
        self.clients[who].screen = screen;
        self.clients[who].rejoin.lobby = Some(wishes);
        self.redial(who);
        who
    }

    /// Someone in the lobby who waits for nothing.
    pub(super) fn idler(&mut self, called: &str) -> Who {
        let wishes =
            LobbyWishes { shows_list: true, wants_game: false, challenge: None, is_working: false };
        self.join_with(called, Request::default(), wishes)
    }

    pub(super) fn choose(&mut self, who: Who, choice: Choice) {
        if self.clients[who].conn.is_some()
            && let Ok(message) = self.clients[who].screen.choose(choice)
        {
            self.say(who, message);
        }
    }

    /// Presses the key that leaves this screen.
    pub(super) fn leave_screen(&mut self, who: Who) {
        self.choose(who, self.clients[who].screen.way_out().unwrap_or(Choice::Lobby));
    }

    pub(super) fn watch(&mut self, follow: Option<&str>) -> Who {
        let who = self.add("watcher", Request::default());
        self.clients[who].screen = Screen::new(Role::Watcher);
        let (conn, address) = (self.connect(who), self.clients[who].address);
        let watcher = Watcher { name: name("watcher"), follow: follow.map(name), address };
        self.handle(Event::WatcherJoined(conn, Box::new(watcher)));
        who
    }

    /// A client that has not connected yet.
    pub(super) fn add(&mut self, called: &str, request: Request) -> Who {
        let who = self.clients.len();
        let join = Join::new(name(called), Key((who as u128).to_le_bytes()), request);
        self.clients.push(Client {
            rejoin: Rejoin { join, lobby: None },
            screen: Screen::default(),
            address: [127, 0, 0, 1].into(),
            conn: None,
            lines: Vec::new(),
            boards: 0,
            tables: 0,
            goodbye: None,
        });
        who
    }

    /// The running client opens a new connection, without telling the hub about any old one.
    pub(super) fn redial(&mut self, who: Who) {
        let conn = self.connect(who);
        let client = &mut self.clients[who];
        client.screen.lose_link("the test says so");
        let arrival = match client.rejoin.first_message() {
            ClientMessage::JoinLobby(join) => Arrival::in_lobby(join, Kind::Terminal),
            ClientMessage::JoinWork(join) => Arrival::at_work(join, Kind::Terminal),
            _ => Arrival::new(client.rejoin.join.clone(), Kind::Terminal),
        };
        let arrival = Arrival { address: client.address, is_on_roster: self.has_roster, ..arrival };
        self.handle(Event::Joined(conn, Box::new(arrival)));
    }

    /// A person starts the client again. Its seat file remembers only a live match.
    pub(super) fn start_again(&mut self, who: Who, request: Request) {
        let client = &mut self.clients[who];
        let join = &mut client.rejoin.join;
        join.last_match = join.last_match.filter(|_| client.screen.is_playing());
        join.redial = false;
        join.request = request;
        client.screen = Screen::default();
        if let Some(lobby) = &mut client.rejoin.lobby {
            client.screen = Screen::with_lobby(&join.request, lobby.shows_list);
            lobby.wants_game = true;
            lobby.challenge = None;
        }
        self.redial(who);
    }

    fn connect(&mut self, who: Who) -> ConnId {
        let conn = ConnId(self.owners.len() as u64);
        self.owners.push(who);
        self.clients[who].conn = Some(conn);
        self.clients[who].goodbye = None;
        conn
    }

    pub(super) fn unplug(&mut self, who: Who) {
        if let Some(conn) = self.clients[who].conn.take() {
            self.handle(Event::Closed(conn));
        }
    }

    /// The page is loaded again, so its screen knows nothing.
    pub(super) fn reload(&mut self, who: Who) {
        let client = &mut self.clients[who];
        client.screen = match &client.rejoin.lobby {
            Some(lobby) => Screen::with_lobby(&client.rejoin.join.request, lobby.shows_list),
            None => Screen::default(),
        };
        self.redial(who);
    }

    /// The link dies, and the server does not know it.
    pub(super) fn cut_silently(&mut self, who: Who) {
        self.clients[who].conn = None;
    }

    pub(super) fn remark(&self, who: Who) -> String {
        self.clients[who].screen.view(self.now).remark
    }

    /// The link stays open, but nothing has been heard on it for two seconds.
    pub(super) fn go_quiet(&mut self, who: Who) {
        if let Some(conn) = self.clients[who].conn {
            self.handle(Event::Quiet(conn, SECOND * 2));
        }
    }

    pub(super) fn be_heard(&mut self, who: Who) {
        if let Some(conn) = self.clients[who].conn {
            self.handle(Event::Heard(conn));
        }
    }

    pub(super) fn remove(&mut self, names: &[&str]) -> InstructionResult {
        let names = names.iter().map(|called| name(called)).collect();
        self.instruct(Instruction::Remove { room: name("cup"), names })
    }

    pub(super) fn say(&mut self, who: Who, message: ClientMessage) {
        let client = &mut self.clients[who];
        let Some(conn) = client.conn else { return };
        client.rejoin.note_sent(&message);
        // A front end does this for a wish that its screen offers.
        if message == ClientMessage::Again && client.screen.prompt() == Some(Prompt::Again) {
            client.screen.note_sent(&message);
        }
        if let ClientMessage::Move { match_id, ply, square } = message {
            self.engine.journal.sent.insert((client.key(), MatchId(match_id), ply, square));
        }
        self.handle(Event::Received(conn, message));
    }

    pub(super) fn play(&mut self, who: Who, position: usize) {
        let Snapshot { id, game, .. } = self.sees(who);
        let square = game.shape().square(position).unwrap();
        self.say(who, ClientMessage::Move { match_id: *id, ply: game.ply(), square });
    }

    /// Everyone takes the first empty square until `who`'s match ends. The first mover wins.
    pub(super) fn play_out(&mut self, who: Who) {
        let id = self.sees(who).id;
        while let Some(mover) =
            (0..self.clients.len()).find(|&it| self.is_to_move(it) && self.sees(it).id == id)
        {
            let game = &self.sees(mover).game;
            let square = game.board().empty_squares().next().unwrap();
            self.play(mover, game.shape().position(square));
        }
    }

    /// Plays `who`'s game out, and waits until people have rested.
    pub(super) fn play_and_rest(&mut self, who: Who) {
        self.play_out(who);
        self.advance(REST);
    }

    pub(super) fn is_to_move(&self, who: Who) -> bool {
        self.clients[who].conn.is_some() && self.clients[who].screen.may_move().is_ok()
    }

    pub(super) fn instruct(&mut self, instruction: Instruction) -> InstructionResult {
        let outcome = self.engine.hub.instruct(self.now, instruction);
        self.engine.hub.check_invariants();
        self.deliver();
        outcome.map(|done| describe(&done))
    }

    pub(super) fn open(&mut self, word: &str, format: Format) -> InstructionResult {
        let move_time = Some(MOVE_TIME / 4);
        self.instruct(Instruction::Open {
            room: name(word),
            format,
            shape: Shape::CLASSIC,
            move_time,
        })
    }

    /// Each line's rank, name and points, if this client has reached a final table.
    pub(super) fn table(&self, who: Who) -> Option<Vec<(u32, &str, f64)>> {
        let screen = &self.clients[who].screen;
        let table = screen.table().filter(|_| screen.is_finished())?;
        Some(table.standings.iter().map(|it| (it.rank, it.name.as_str(), it.points())).collect())
    }

    /// The date in the lab, which does not move with the real one.
    pub(super) fn date(&self) -> Date {
        self.started + self.now.as_secs() as Date
    }

    pub(super) fn advance(&mut self, by: Duration) {
        self.now += by;
        self.handle(Event::Tick);
    }

    pub(super) fn stall(&mut self, length: Duration) {
        self.now += length;
        self.handle(Event::Stalled);
    }

    /// The laptop is shut. On Linux and macOS the server's time does not count that.
    pub(super) fn sleep(&mut self, length: Duration) {
        self.handle(Event::LinksLost);
        self.handle(Event::DateMoved(length.as_secs() as Date));
        self.started += length.as_secs() as Date;
    }

    /// The laptop is shut on Windows, or the server is suspended.
    pub(super) fn suspend(&mut self, length: Duration) {
        self.handle(Event::LinksLost);
        self.stall(length);
    }

    /// Kills the server and starts it again from what it had committed.
    pub(super) fn restart(&mut self) {
        self.restart_after(Duration::ZERO);
    }

    pub(super) fn restart_after(&mut self, gap: Duration) {
        // With all committed and no time lost, the new hub must know all that the old one did.
        let is_all_stored = self.engine.hub.take_records().next().is_none()
            && !self.engine.journal.has_uncommitted();
        if is_all_stored {
            // The new hub looks at once for what has lapsed, so the old one must too.
            self.handle(Event::DateMoved(0));
            self.deliver();
        }
        let facts = self.engine.hub.lasting_facts();
        self.started += (self.now + gap).as_secs() as Date;
        let mut saved = Saved { date: self.started, ..self.engine.journal.crash() };
        let store = &mut self.engine.journal.store;
        store.note_that_the_class_has_left().unwrap();
        saved.classroom = self.lesson.clone().map(|lesson| store.open_classroom(lesson).unwrap());
        self.seed += 1;
        self.engine.hub = Hub::new(Settings::DEFAULT, self.seed, saved);
        if is_all_stored && gap.is_zero() {
            assert_eq!(self.engine.hub.lasting_facts(), facts, "a restart lost something");
        }
        self.now = Time::ZERO;
        for client in &mut self.clients {
            client.conn = None;
        }
        self.handle(Event::Tick);
    }

    pub(super) fn handle(&mut self, event: Event) {
        self.engine.pass_to_hub(self.now, event).unwrap();
        self.engine.hub.check_invariants();
        if !self.batching {
            self.deliver();
        }
    }

    pub(super) fn deliver(&mut self) {
        for (conn, outgoing) in self.engine.commit().unwrap().collect::<Vec<_>>() {
            let client = &mut self.clients[self.owners[conn.0 as usize]];
            if client.conn != Some(conn) {
                continue;
            }
            if let Outgoing::Goodbye(_) = *outgoing {
                client.conn = None;
                client.goodbye = Some(outgoing);
                continue;
            }
            let message = outgoing.to_message(Reader::Terminal).into_owned();
            match &message {
                ServerMessage::Match(snapshot) => {
                    self.engine.journal.check_shown(client.key(), snapshot)
                }
                ServerMessage::Table { .. } | ServerMessage::PastTable { .. } => client.tables += 1,
                _ => {}
            }
            client.rejoin.note_received(&message);
            for news in client.screen.receive(self.now, message) {
                match news {
                    News::Line(line) => client.lines.push(line),
                    News::Board(_) => client.boards += 1,
                }
            }
        }
        self.engine.hub.note_sent(self.now);
    }

    pub(super) fn sees(&self, who: Who) -> &Snapshot {
        self.clients[who].screen.snapshot().expect("no match has been shown")
    }

    pub(super) fn opponent_of(&self, who: Who) -> &str {
        let snapshot = self.sees(who);
        snapshot.seat(snapshot.you.unwrap().other()).name.as_str()
    }

    pub(super) fn is_playing(&self, who: Who) -> bool {
        self.clients[who].screen.is_playing()
    }

    pub(super) fn last_line(&self, who: Who) -> &str {
        self.clients[who].lines.last().unwrap()
    }

    /// The words may run over several lines.
    pub(super) fn was_told(&self, who: Who, words: &str) -> bool {
        self.clients[who].lines.join(" ").contains(words)
    }

    pub(super) fn goodbye(&self, who: Who) -> Option<&Dismissal> {
        match self.clients[who].goodbye.as_deref()? {
            Outgoing::Goodbye(why) => Some(why),
            _ => None,
        }
    }

    pub(super) fn check_screens(&self) {
        for client in &self.clients {
            let last_lines = &client.lines[client.lines.len().saturating_sub(8)..];
            let untruth = client
                .conn
                .and_then(|conn| self.engine.hub.find_untruth(conn, &client.screen, self.now));
            assert_eq!(
                untruth, None,
                "{}'s screen is wrong, after {last_lines:#?}",
                client.rejoin.join.name
            );
        }
    }

    /// Everyone goes, time passes, and the hub must have nothing left to remember.
    pub(super) fn empty_out(&mut self) {
        self.batching = false;
        for conn in 0..self.owners.len() {
            self.handle(Event::Closed(ConnId(conn as u64)));
        }
        self.advance(LAB_ENDS_AFTER + GRACE * 20);
        self.engine.hub.check_that_nothing_is_left();
        self.engine.journal.check_history();
    }
}
