//! A browser as a player like any other: its JSON becomes the protocol's own messages.

use axum::extract::ws::WebSocket;
use serde::Deserialize;
use ttt_protocol::{
    ClientMessage, Join, Key, Kind, Level, Opponent, Request, ServerMessage, Shape, Square,
};

use super::{socket, view};
use crate::dismissal::Dismissal;
use crate::net::connection::Transport;

pub(super) struct Browser(pub WebSocket);

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum FromPage {
    Join(Form),
    Move { id: u64, ply: u8, row: u8, column: u8 },
    Again,
    Quit,
}

/// The fields come as they were typed, so that the page needs no rules about them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Form {
    key: Key,
    name: String,
    password: String,
    vs: Versus,
    room: String,
    size: u8,
    level: Level,
    redial: bool,
    last_match: Option<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Versus {
    Anyone,
    Human,
    Ai,
}

impl Form {
    fn into_join(self) -> Result<Join, Box<dyn std::error::Error>> {
        let filled = |text: &str| !text.trim().is_empty();
        let opponent = match self.vs {
            _ if filled(&self.room) => {
                Opponent::Room(self.room.parse().map_err(|why| format!("for the room, {why}"))?)
            }
            Versus::Anyone => Opponent::Anyone,
            Versus::Human => Opponent::Human,
            Versus::Ai => Opponent::Ai,
        };
        // Leaving the form's default alone is not a wish for it.
        let shape = Some(Shape::new(self.size, None)?).filter(|&shape| shape != Shape::CLASSIC);
        Ok(Join {
            name: self.name.parse()?,
            renumber: false,
            key: self.key,
            password: filled(&self.password).then(|| self.password.parse()).transpose()?,
            program: false,
            redial: self.redial,
            last_match: self.last_match,
            request: Request { opponent, shape, level: self.level, ..Request::default() },
        })
    }
}

impl Transport for Browser {
    const KIND: Kind = Kind::Browser;

    async fn receive(&mut self) -> Result<ClientMessage, Dismissal> {
        Ok(match socket::receive(&mut self.0).await? {
            None => ClientMessage::Pong,
            Some(FromPage::Join(form)) => ClientMessage::Join(
                form.into_join().map_err(|why| Dismissal::BadRequest(why.to_string()))?,
            ),
            Some(FromPage::Move { id, ply, row, column }) => {
                ClientMessage::Move { match_id: id, ply, square: Square::new(row, column) }
            }
            Some(FromPage::Again) => ClientMessage::Again,
            Some(FromPage::Quit) => ClientMessage::Quit,
        })
    }

    async fn queue(&mut self, message: &ServerMessage) -> Result<(), Dismissal> {
        if *message == ServerMessage::Ping {
            socket::queue_ping(&mut self.0).await?;
        }
        Ok(socket::queue(&mut self.0, view::message(message).to_string().into()).await?)
    }

    async fn flush(&mut self) -> Result<(), Dismissal> {
        Ok(socket::flush(&mut self.0).await?)
    }

    async fn close(&mut self) {
        socket::close(&mut self.0).await;
    }
}
