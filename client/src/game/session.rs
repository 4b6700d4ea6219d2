//! What a front end holds: what to show, and the things that a player can do.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use futures_util::future::{FutureExt, LocalBoxFuture, pending};
use tokio::time::{Instant, sleep_until, timeout};
use ttt_grader::run::printable;
use ttt_protocol::{
    ClientMessage, First, IllegalMove, Lesson, Mark, Name, Opponent, Request, ServerMessage, Square,
};
use ttt_screen::typed::{is_position, parse_move};
use ttt_screen::{Choice, LobbyWishes, News, NoMove, Prompt, Role, Screen, View};

use super::joining::join;
use super::own_program::OwnProgram;
use crate::net::{LastServer, Link, LinkEvent, OfflineServer, Remote, fixed_name};
use crate::text::output::print_line;
use crate::work::{Step, Work, WorkOptions, WorkState};

const TIME_TO_LEAVE: Duration = Duration::from_secs(2);

pub(crate) struct SessionOptions {
    pub mode: Mode,
    pub request: Request,
    pub trace: bool,
}

pub(crate) enum Mode {
    /// On the offline server.
    Offline {
        seed: Option<u64>,
    },
    /// On the offline server too.
    AgainstProgram(Option<u64>, Box<OwnProgram>),
    Player {
        remote: Remote,
        wishes: LobbyWishes,
        /// What to say first, if the address was not typed.
        reminder: Option<String>,
        /// For a student who comes to work.
        work: Option<WorkOptions>,
    },
    /// Work on the offline server, which hands out this lesson.
    AtHome {
        lesson: Box<Lesson>,
        work: WorkOptions,
        shows_list: bool,
    },
    Program(Remote),
    Watcher {
        remote: Remote,
        follow: Option<Name>,
    },
}

impl SessionOptions {
    fn role(&self) -> Role {
        match &self.mode {
            Mode::Offline { .. } if self.request.opponent == Opponent::Human => Role::BothPlayers,
            Mode::Watcher { follow: None, .. } => Role::Watcher,
            Mode::Watcher { .. } => Role::Follower,
            _ => Role::Player,
        }
    }

    /// Whether player 1 must be asked for X or O before the session can open.
    pub(crate) fn needs_mark(&self) -> bool {
        self.role() == Role::BothPlayers && self.request.mark.is_none()
    }
}

pub(crate) struct Session {
    pub screen: Screen,
    /// The `Screen` counts its time from here.
    opened: Instant,
    link: Link,
    is_offline: bool,
    /// This is saved once the server has let us in.
    unsaved: Option<LastServer>,
    /// At one keyboard, player 2's connection. It hears nothing that player 1's does not.
    second: Option<Link>,
    /// The play of a student's own program, if it is the opponent. It ends only with an error.
    program: LocalBoxFuture<'static, Result<Infallible>>,
    work_options: Option<WorkOptions>,
    /// It begins when the server has sent its assignment.
    work: Option<Work>,
    /// The server has ended the visit of a student who goes on working.
    is_alone: bool,
}

impl Session {
    pub(crate) async fn open(options: SessionOptions) -> Result<Session> {
        let role = options.role();
        let is_offline = matches!(options.mode, Mode::Offline { .. });
        let SessionOptions { mode, request, trace } = options;
        let mut screen = Screen::new(role);
        let mut unsaved = None;
        let mut second = None;
        let mut program = pending().boxed_local();
        let mut work_options = None;
        let link = match mode {
            Mode::Offline { seed } if role == Role::BothPlayers => {
                let mut server = OfflineServer::start(seed);
                let opponent = Opponent::Room(fixed_name("keyboard"));
                let hosts = Request { opponent, ..request };
                let guests = Request { mark: None, first: None, ..hosts.clone() };
                let first =
                    Link::offline(&mut server, fixed_name("Player 1"), hosts, trace).await?;
                second =
                    Some(Link::offline(&mut server, fixed_name("Player 2"), guests, trace).await?);
                first
            }
            Mode::Offline { seed } => {
                Link::offline(&mut OfflineServer::start(seed), fixed_name("Player"), request, trace)
                    .await?
            }
            Mode::AgainstProgram(seed, own) => {
                let mut server = OfflineServer::start(seed);
                let opponent = Opponent::Room(fixed_name("own"));
                let guests = Request { opponent: opponent.clone(), ..Request::default() };
                let mark = request.mark.or(Some(Mark::X));
                let first = request.first.or(Some(First::Me));
                let link = Link::offline(
                    &mut server,
                    fixed_name("Player"),
                    Request { opponent, mark, first, ..request },
                    trace,
                )
                .await?;
                let programs_link =
                    Link::offline(&mut server, own.name.clone(), guests, false).await?;
                program = own.play(programs_link).boxed_local();
                link
            }
            Mode::AtHome { lesson, work, shows_list } => {
                screen = Screen::with_lobby(&request, shows_list);
                work_options = Some(work);
                Link::at_home(*lesson, request, shows_list, trace).await?
            }
            Mode::Player { mut remote, wishes, reminder, work } => {
                work_options = work;
                screen = Screen::with_lobby(&request, wishes.shows_list);
                if let Some(reminder) = reminder {
                    print_line(&reminder)?;
                    screen.set_remark(reminder);
                }
                let link = join(&mut remote, request, Some(wishes), trace).await?;
                unsaved = Some(LastServer::of(&remote));
                link
            }
            Mode::Program(mut remote) => join(&mut remote, request, None, trace).await?,
            Mode::Watcher { remote, follow } => Link::watcher(remote, follow, trace).await?,
        };
        Ok(Session {
            screen,
            unsaved,
            opened: Instant::now(),
            link,
            is_offline,
            second,
            program,
            work_options,
            work: None,
            is_alone: false,
        })
    }

    /// The offline server answers in an instant, so what is typed meanwhile waits for the answer
    /// instead of being refused as out of turn.
    pub(crate) fn takes_input(&self) -> bool {
        !self.is_offline || self.screen.prompt().is_some()
    }

    pub(crate) fn view(&self) -> View {
        self.screen.view(self.opened.elapsed())
    }

    pub(crate) fn is_alone(&self) -> bool {
        self.is_alone
    }

    pub(crate) fn work(&self) -> Option<&WorkState> {
        self.work.as_ref().map(|work| &work.state)
    }

    /// Waits for the screen to change, and returns what there is to say about it. Safe to cancel.
    pub(crate) async fn next_news(&mut self) -> Result<Vec<News>> {
        let warning = self.screen.warning_due().and_then(|due| self.opened.checked_add(due));
        let second = async {
            while let Some(link) = &mut self.second
                && link.next().await.is_some()
            {}
            pending().await
        };
        let step = async {
            match &mut self.work {
                Some(work) => work.next_step().await,
                None => pending().await,
            }
        };
        tokio::select! {
            event = self.link.next(), if !self.is_alone => match event.context("the server has stopped").flatten() {
                Ok(event) => self.note_event(event),
                Err(error) => self.go_on_alone(error),
            },
            step = step => Ok(self.note_step(step)),
            () = sleep_until(warning.unwrap_or(self.opened)), if warning.is_some() => {
                Ok(self.screen.warn(self.opened.elapsed()))
            }
            never = second => never,
            Err(fault) = &mut self.program => Err(fault),
        }
    }

    fn note_step(&mut self, step: Step) -> Vec<News> {
        // Someone who saves their file has finished with the result or the table on their screen.
        let is_at_result = self.screen.prompt() == Some(Prompt::Again) || self.screen.is_finished();
        if matches!(step, Step::Began) && is_at_result {
            let _ = self.choose(Choice::Lobby);
        }
        self.work.as_mut().map_or(Vec::new(), |work| work.note_step(step, &self.link))
    }

    /// Without work, the end of the link is the end of the session.
    fn go_on_alone(&mut self, error: anyhow::Error) -> Result<Vec<News>> {
        if self.work.is_none() {
            return Err(error);
        }
        let line =
            printable(&format!("You are off the server: {error:#}. Your saves are still checked."));
        self.is_alone = true;
        self.screen.go_on_alone(line.clone());
        Ok(vec![News::Line(line)])
    }

    fn note_lesson(&mut self, lesson: &Lesson) -> Result<Vec<News>> {
        match &self.work {
            Some(work) if work.is_on(lesson) => {
                work.catch_up(&self.link);
                return Ok(Vec::new());
            }
            // The old starter would pass for the student's own work, and be run.
            Some(_) => {
                self.link.send(ClientMessage::Quit);
                return self.go_on_alone(anyhow!(
                    "its assignment has changed; to get that, run ttt work again"
                ));
            }
            None => {}
        }
        let options =
            self.work_options.as_ref().context("the server sent an assignment unasked")?;
        let (work, news) = Work::start(lesson, options)?;
        self.work = Some(work);
        Ok(news)
    }

    fn note_event(&mut self, event: LinkEvent) -> Result<Vec<News>> {
        let message = match event {
            LinkEvent::Message(message) => message,
            LinkEvent::Lost(why) => return Ok(self.screen.lose_link(&why)),
        };
        if matches!(message, ServerMessage::Welcome { .. })
            && let Some(server) = self.unsaved.take()
        {
            // If it cannot be saved, the address must only be typed again.
            let _ = server.save();
        }
        // Plain mode prints the whole list.
        if let ServerMessage::Lobby(page) = &message
            && let Some(skip) = page.next
            && !self.screen.has_lobby()
        {
            self.link.send(ClientMessage::Look { part: page.part.clone(), skip });
        }
        let mut news = Vec::new();
        if let ServerMessage::Lesson(lesson) = &message {
            news = self.note_lesson(lesson)?;
        }
        if !self.is_alone {
            news.extend(self.screen.receive(self.opened.elapsed(), message));
        }
        Ok(news)
    }

    /// Checks a move and sends it. The board changes only when the server says so.
    pub(crate) fn send_move(&mut self, square: Square) -> Result<(), NoMove> {
        let snapshot = self.screen.may_move()?;
        let link = match &self.second {
            Some(second) if snapshot.turn() != snapshot.you => second,
            _ => &self.link,
        };
        link.send(self.screen.choose_square(square)?);
        Ok(())
    }

    /// A refusal names the square as the player did.
    pub(crate) fn play_typed(&mut self, line: &str) -> Result<()> {
        if self.screen.prompt() == Some(Prompt::Again) {
            bail!("the game is over: type y or n");
        }
        let shape = self.screen.may_move()?.game.shape();
        match self.send_move(parse_move(line, shape)?) {
            Err(NoMove::Illegal(IllegalMove::Taken { square, by })) if is_position(line) => {
                bail!("position {} is taken: it already has an {by}", shape.position(square))
            }
            outcome => Ok(outcome?),
        }
    }

    /// Sends what the player has chosen in the lobby.
    pub(crate) fn choose(&mut self, choice: Choice) -> Result<(), NoMove> {
        self.link.send(self.screen.choose(choice)?);
        Ok(())
    }

    pub(crate) fn forfeit(&mut self, match_id: u64) {
        let message = ClientMessage::Forfeit { match_id };
        self.screen.note_sent(&message);
        self.link.send(message);
    }

    pub(crate) fn again(&mut self) {
        for link in self.second.iter().chain([&self.link]) {
            link.send(ClientMessage::Again);
        }
        self.screen.note_sent(&ClientMessage::Again);
    }

    /// Asks to watch the next live match, or the one before.
    pub(crate) fn switch(&self, forward: bool) {
        if self.screen.role() == Role::Watcher && !self.screen.is_waiting() {
            self.link.send(ClientMessage::Switch { forward });
        }
    }

    /// Resigns any live game and leaves. Returns how that game ended.
    pub(crate) async fn leave(&mut self) -> Vec<News> {
        let mut news = Vec::new();
        if self.second.is_some() {
            // There is no telling which of the two gave up.
            return news;
        }
        self.link.send(ClientMessage::Quit);
        let read_until_goodbye = async {
            while let Some(Ok(event)) = self.link.next().await {
                if self.screen.is_playing() {
                    news.extend(self.note_event(event).unwrap_or_default());
                }
            }
        };
        let _ = timeout(TIME_TO_LEAVE, read_until_goodbye).await;
        if self.screen.is_playing() {
            news.push(News::Line(
                "The server could not be told that you left, so it will hold your seat.".into(),
            ));
        }
        news
    }
}
