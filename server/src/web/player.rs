//! A browser as a player like any other. Its JSON becomes the protocol's own messages. The server
//! keeps its `Screen`, and sends the page only what to draw.

use axum::extract::ws::WebSocket;
use tokio::time::Instant;
use ttt_hub::Reader;
use ttt_protocol::{ClientMessage, Join, Kind, Opponent, Request, ServerMessage, Shape, Square};
use ttt_screen::from_page::{Form, FromPage, Versus};
use ttt_screen::{LobbyWishes, Rejoin, Screen};

use super::socket;
use super::to_page::ToPage;
use super::view::PlayerView;
use crate::net::connection::Transport;
use crate::net::goodbye::Field;
use crate::net::goodbye::Goodbye;

pub(super) struct Browser {
    socket: WebSocket,
    opened: Instant,
    /// The server has an assignment, and the page opens on it.
    is_working: bool,
    screen: Screen,
    /// `None` until the page has joined.
    rejoin: Option<Rejoin>,
    needs_view: bool,
    /// The moves, and wishes to play again, that have come from the page.
    requests_received: u64,
}

fn error_in<E: ToString>(field: Field) -> impl Fn(E) -> Goodbye {
    move |why| {
        let about = if field == Field::Room { "for the room, " } else { "" };
        Goodbye::BadField { field, why: format!("{about}{}", why.to_string()) }
    }
}

fn rejoin_of(mut form: Form, is_working: bool) -> Result<Rejoin, Goodbye> {
    let resume = form.resume.take();
    let mut join = join_of(form)?;
    // Someone who comes to work gets no game unasked.
    let wants_game = !is_working || join.request.opponent != Opponent::Anyone;
    let mut lobby = LobbyWishes { shows_list: true, wants_game, challenge: None, is_working };
    if let Some(resume) = resume {
        join.request = resume.request;
        lobby.wants_game = resume.wants_game;
    }
    Ok(Rejoin { join, lobby: Some(lobby) })
}

fn join_of(form: Form) -> Result<Join, Goodbye> {
    let is_filled = |text: &str| !text.trim().is_empty();
    let mut opponent = match form.vs {
        Versus::Anyone => Opponent::Anyone,
        Versus::Human => Opponent::Human,
        Versus::Ai => Opponent::Ai,
    };
    if is_filled(&form.room) {
        opponent = Opponent::Room(form.room.parse().map_err(error_in(Field::Room))?);
    }
    // Leaving the form's default alone is not a wish for it.
    let shape = Shape::new(form.size, None).map_err(error_in(Field::Size))?;
    let shape = (shape != Shape::CLASSIC).then_some(shape);
    let password = is_filled(&form.password).then(|| form.password.parse());
    Ok(Join {
        name: form.name.parse().map_err(error_in(Field::Name))?,
        renumber: false,
        key: form.key,
        password: password.transpose().map_err(error_in(Field::Password))?,
        program: false,
        redial: form.redial,
        last_match: form.last_match,
        request: Request { opponent, shape, level: form.level, ..Request::default() },
    })
}

impl Browser {
    pub(super) fn new(socket: WebSocket, is_working: bool) -> Browser {
        let screen = Screen::default();
        Browser {
            socket,
            opened: Instant::now(),
            is_working,
            screen,
            rejoin: None,
            needs_view: false,
            requests_received: 0,
        }
    }

    fn translate(&mut self, message: FromPage) -> Result<ClientMessage, Goodbye> {
        Ok(match message {
            FromPage::Join(form) => {
                let result_seen = if form.saw_result { form.last_match } else { None };
                let board = form.resume.as_ref().and_then(|resume| resume.board);
                let rejoin = rejoin_of(*form, self.is_working)?;
                let first_message = rejoin.first_message();
                if self.rejoin.is_none() {
                    let mut wishes = rejoin.join.request.clone();
                    wishes.shape = board.or(wishes.shape);
                    self.screen = Screen::with_lobby(&wishes, true);
                    self.screen.note_result_seen(result_seen);
                    self.rejoin = Some(rejoin);
                }
                first_message
            }
            FromPage::Choose { choice } => {
                self.screen.choose(choice).map_err(|_| Goodbye::NotJoined)?
            }
            FromPage::Move { id, ply, row, column } => {
                self.requests_received += 1;
                let message =
                    ClientMessage::Move { match_id: id, ply, square: Square::new(row, column) };
                self.screen.note_sent(&message);
                message
            }
            FromPage::Again => {
                self.requests_received += 1;
                self.screen.note_sent(&ClientMessage::Again);
                ClientMessage::Again
            }
            FromPage::Quit => ClientMessage::Quit,
        })
    }
}

impl Transport for Browser {
    const KIND: Kind = Kind::Browser;
    const READER: Reader = Reader::Browser;

    async fn read_message(&mut self) -> Result<ClientMessage, Goodbye> {
        if self.rejoin.is_none() {
            let first = socket::receive_first(&mut self.socket).await?;
            return self.translate(first);
        }
        let Some(message) = socket::receive(&mut self.socket).await? else {
            return Ok(ClientMessage::Pong);
        };
        let message = self.translate(message)?;
        if let Some(rejoin) = &mut self.rejoin {
            rejoin.note_sent(&message);
        }
        Ok(message)
    }

    async fn queue(&mut self, message: &ServerMessage) -> Result<(), Goodbye> {
        if *message == ServerMessage::Ping {
            return Ok(socket::queue_ping(&mut self.socket).await?);
        }
        if let ServerMessage::Lesson(lesson) = message {
            socket::queue(&mut self.socket, &ToPage::Lesson(lesson.clone()).to_json()).await?;
        }
        if let Some(rejoin) = &mut self.rejoin {
            rejoin.note_received(message);
        }
        self.screen.receive(self.opened.elapsed(), message.clone());
        self.needs_view = true;
        Ok(())
    }

    async fn queue_goodbye(&mut self, why: &Goodbye) -> Result<(), Goodbye> {
        self.needs_view = false;
        let goodbye = ToPage::Goodbye {
            redial: why.invites_redial(),
            text: why.explain(Self::READER),
            field: why.field(),
        };
        Ok(socket::queue(&mut self.socket, &goodbye.to_json()).await?)
    }

    /// However many messages have come, the page gets one view of where they lead.
    async fn flush(&mut self) -> Result<(), Goodbye> {
        if std::mem::take(&mut self.needs_view)
            && let Some(rejoin) = &self.rejoin
        {
            let view = PlayerView::new(
                &self.screen,
                self.opened.elapsed(),
                rejoin,
                self.requests_received,
            );
            socket::queue(&mut self.socket, &ToPage::View(view).to_json()).await?;
        }
        Ok(socket::flush(&mut self.socket).await?)
    }

    async fn close(&mut self) {
        socket::close(&mut self.socket).await;
    }
}
