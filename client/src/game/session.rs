//! What a front end holds: the state to show, and the things that a player can do.

use std::time::Duration;

use anyhow::{Context, Result};
use tokio::time::{Instant, sleep_until, timeout};
use ttt_protocol::{ClientMessage, IllegalMove, Name, Opponent, Request, Square};
use ttt_server::Embedded;

use crate::net::{Link, Remote, fixed_name};
use crate::state::{News, Role, State};

const TIME_TO_LEAVE: Duration = Duration::from_secs(2);

pub(crate) struct Plan {
    pub venue: Venue,
    pub request: Request,
    pub trace: bool,
}

pub(crate) enum Venue {
    /// On the embedded server.
    Here {
        seed: Option<u64>,
    },
    Player(Remote),
    Program(Remote),
    Watcher {
        remote: Remote,
        follow: Option<Name>,
    },
}

impl Plan {
    fn role(&self) -> Role {
        match &self.venue {
            Venue::Here { .. } if self.request.opponent == Opponent::Human => Role::BothPlayers,
            Venue::Watcher { follow: None, .. } => Role::Watcher,
            Venue::Watcher { .. } => Role::Follower,
            _ => Role::Player,
        }
    }

    /// Whether player 1 must be asked for X or O before the session can open.
    pub(crate) fn needs_mark(&self) -> bool {
        self.role() == Role::BothPlayers && self.request.mark.is_none()
    }
}

pub(crate) struct Session {
    pub state: State,
    link: Link,
    embedded: bool,
    /// At one keyboard, player 2's connection. It hears nothing that player 1's does not.
    second: Option<Link>,
}

impl Session {
    pub(crate) async fn open(plan: Plan) -> Result<Session> {
        let (role, embedded) = (plan.role(), matches!(plan.venue, Venue::Here { .. }));
        let Plan { venue, request, trace } = plan;
        let (link, second) = match venue {
            Venue::Here { seed } if role == Role::BothPlayers => {
                let server = Embedded::start(seed);
                let request =
                    Request { opponent: Opponent::Room(fixed_name("keyboard")), ..request };
                let follower = Request { mark: None, first: None, ..request.clone() };
                let first = Link::embedded(&server, fixed_name("Player 1"), request, trace).await?;
                (
                    first,
                    Some(Link::embedded(&server, fixed_name("Player 2"), follower, trace).await?),
                )
            }
            Venue::Here { seed } => (
                Link::embedded(&Embedded::start(seed), fixed_name("Player"), request, trace)
                    .await?,
                None,
            ),
            Venue::Player(remote) => (Link::player(remote, request, false, trace).await?, None),
            Venue::Program(remote) => (Link::player(remote, request, true, trace).await?, None),
            Venue::Watcher { remote, follow } => {
                (Link::watcher(remote, follow, trace).await?, None)
            }
        };
        Ok(Session { state: State::new(role), link, embedded, second })
    }

    /// The embedded server answers in an instant, so what is typed meanwhile waits for the answer
    /// instead of being refused as out of turn.
    pub(crate) fn takes_input(&self) -> bool {
        !self.embedded || self.state.prompt().is_some()
    }

    /// Waits for the state to change, and returns what there is to say about it. Safe to cancel.
    pub(crate) async fn next(&mut self) -> Result<Vec<News>> {
        let warning = self.state.warning_due();
        let second = async {
            while let Some(link) = &mut self.second
                && link.next().await.is_some()
            {}
            std::future::pending().await
        };
        tokio::select! {
            heard = self.link.next() => Ok(self.state.hear(heard.context("the server has stopped")??)),
            () = sleep_until(warning.unwrap_or_else(Instant::now)), if warning.is_some() => Ok(self.state.warn()),
            never = second => never,
        }
    }

    /// Checks a move and sends it. The board changes only when the server says so.
    pub(crate) fn play(&mut self, square: Square) -> Result<(), IllegalMove> {
        let snapshot = self.state.snapshot().ok_or(IllegalMove::Over)?;
        let mover = snapshot.turn().ok_or(IllegalMove::Over)?;
        let link = match &self.second {
            _ if snapshot.you == Some(mover) => &self.link,
            Some(second) => second,
            None => return Err(IllegalMove::OutOfTurn(mover)),
        };
        snapshot.game.clone().play(mover, square)?;
        link.send(ClientMessage::Move { match_id: snapshot.id, ply: snapshot.game.ply(), square });
        self.state.await_answer();
        Ok(())
    }

    pub(crate) fn forfeit(&mut self, match_id: u64) {
        self.link.send(ClientMessage::Forfeit { match_id });
        self.state.await_answer();
    }

    pub(crate) fn again(&mut self) {
        self.second.iter().chain([&self.link]).for_each(|link| link.send(ClientMessage::Again));
        self.state.await_answer();
    }

    /// Asks to watch the next live match, or the one before.
    pub(crate) fn switch(&self, forward: bool) {
        if self.state.role == Role::Watcher && self.state.waiting.is_none() {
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
        let farewell = async {
            while let Some(Ok(heard)) = self.link.next().await {
                if self.state.is_playing() {
                    news.extend(self.state.hear(heard));
                }
            }
        };
        let _ = timeout(TIME_TO_LEAVE, farewell).await;
        if self.state.is_playing() {
            news.push(News::Line(
                "The server could not be told that you left, so it will hold your seat.".into(),
            ));
        }
        news
    }
}
