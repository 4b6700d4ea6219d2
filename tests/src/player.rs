//! A well-behaved client that is cheap enough to run by the ten thousand.

use std::net::SocketAddr;

use anyhow::{Context, Result, bail, ensure};
use futures_util::{SinkExt, StreamExt};
use rand::seq::IteratorRandom;
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_util::codec::Framed;
use tokio_util::either::Either;
use ttt_protocol::*;

use crate::Raw;

const BUFFER_BYTES: usize = 1024;

pub struct Player(Framed<Either<TcpStream, Box<TlsStream<TcpStream>>>, ClientCodec>);

impl Player {
    pub async fn connect(address: SocketAddr, first: &ClientMessage) -> Result<Player> {
        Player::connect_with(None, address, first).await
    }

    /// With `tls`, the server's certificate must be for `localhost`.
    pub async fn connect_with(
        tls: Option<&TlsConnector>,
        address: SocketAddr,
        first: &ClientMessage,
    ) -> Result<Player> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let mut stream = match tls {
            Some(tls) => {
                Either::Right(Box::new(tls.connect("localhost".try_into()?, stream).await?))
            }
            None => Either::Left(stream),
        };
        write_greeting(&mut stream, VERSION).await?;
        ensure!(read_greeting(&mut stream).await? == VERSION, "the server speaks another version");
        let mut player =
            Player(Framed::with_capacity(stream, ClientCodec::default(), BUFFER_BYTES));
        player.send(first).await?;
        Ok(player)
    }

    pub async fn join(address: SocketAddr, name: &str, opponent: Opponent) -> Result<Player> {
        Player::connect(address, &ClientMessage::Join(Raw::join_message(name, opponent))).await
    }

    pub async fn send(&mut self, message: &ClientMessage) -> Result<()> {
        Ok(self.0.send(message).await?)
    }

    /// Answers pings, and fails if anything is refused.
    pub async fn next(&mut self) -> Result<ServerMessage> {
        loop {
            // Left to itself a small buffer dwindles, until one message takes several reads.
            self.0.read_buffer_mut().reserve(BUFFER_BYTES / 2);
            match self.0.next().await.context("the server closed the connection")?? {
                ServerMessage::Ping => self.send(&ClientMessage::Pong).await?,
                ServerMessage::Refused(reason) | ServerMessage::Goodbye { reason, .. } => {
                    bail!(reason)
                }
                message => return Ok(message),
            }
        }
    }

    pub async fn snapshot(&mut self) -> Result<Snapshot> {
        loop {
            if let ServerMessage::Match(snapshot) = self.next().await? {
                return Ok(snapshot);
            }
        }
    }

    /// Keeps the link alive until it fails.
    pub async fn idle(&mut self) -> anyhow::Error {
        loop {
            if let Err(error) = self.next().await {
                return error;
            }
        }
    }

    /// Sends a random legal move, and returns it.
    pub async fn play(&mut self, match_id: u64, game: &Game) -> Result<Square> {
        let square =
            game.board().empty_squares().choose(&mut rand::rng()).context("the board is full")?;
        self.send(&ClientMessage::Move { match_id, ply: game.ply(), square }).await?;
        Ok(square)
    }
}
