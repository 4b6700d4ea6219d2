//! A task that speaks to the server, so that a front end need only pass messages.

use std::collections::VecDeque;
use std::io::{self, Write};

use anyhow::Result;
use rand::{TryRng, rngs::SysRng};
use tokio::sync::mpsc;
use ttt_protocol::{ClientMessage, Join, Key, Lesson, Name, Request, ServerMessage};
use ttt_screen::{LobbyWishes, Rejoin};

use super::dial::{Dialer, greet};
use super::link_task::{FirstMessage, LinkEvent, LinkTask};
use super::offline::OfflineServer;
use super::redial;
use super::remote::{Remote, login_name};
use super::seat::SeatFile;

pub(crate) struct Link {
    outgoing: mpsc::UnboundedSender<ClientMessage>,
    incoming: mpsc::Receiver<Result<LinkEvent>>,
    /// What has been read while waiting to be let in.
    early: VecDeque<LinkEvent>,
}

impl Link {
    pub(crate) async fn offline(
        server: &mut OfflineServer,
        name: Name,
        request: Request,
        trace: bool,
    ) -> Result<Link> {
        Link::to_offline(server, Rejoin { join: new_join(name, request), lobby: None }, trace).await
    }

    /// A student works on this lesson with no network.
    pub(crate) async fn at_home(
        lesson: Lesson,
        request: Request,
        shows_list: bool,
        trace: bool,
    ) -> Result<Link> {
        let lobby = Some(LobbyWishes { shows_list, is_working: true, ..LobbyWishes::default() });
        let rejoin = Rejoin { join: new_join(login_name(), request), lobby };
        Link::to_offline(&mut OfflineServer::with_lesson(lesson), rejoin, trace).await
    }

    async fn to_offline(server: &mut OfflineServer, rejoin: Rejoin, trace: bool) -> Result<Link> {
        let frames = greet(server.connect(), "localhost", trace).await?;
        let (link, mut task) = Link::new(FirstMessage::Join(rejoin, None));
        tokio::spawn(async move { task.serve_connection(frames, false).await });
        Ok(link)
    }

    /// A person asks for the lobby. With no `lobby`, a program plays.
    pub(crate) async fn player(
        remote: Remote,
        request: Request,
        lobby: Option<LobbyWishes>,
        trace: bool,
    ) -> Result<Link> {
        let (dialer, frames, peer) = Dialer::dial_first(&remote, trace).await?;
        let Remote { address, name, password, .. } = remote;
        let renumber = name.is_none();
        let mut join = Join {
            renumber,
            password,
            program: lobby.is_none(),
            ..new_join(name.unwrap_or_else(login_name), request)
        };
        let seat = SeatFile::claim(&address, peer, &mut join).inspect_err(|error| {
            let _ = writeln!(
                io::stderr(),
                "note: your seat's key cannot be saved ({error}), so keep this terminal open"
            );
        });
        let (link, task) = Link::new(FirstMessage::Join(Rejoin { join, lobby }, seat.ok()));
        tokio::spawn(redial::stay_connected(task, frames, dialer));
        Ok(link)
    }

    pub(crate) async fn watcher(remote: Remote, follow: Option<Name>, trace: bool) -> Result<Link> {
        let (dialer, frames, _) = Dialer::dial_first(&remote, trace).await?;
        let (link, task) = Link::new(FirstMessage::Watch(ClientMessage::Watch {
            name: login_name(),
            password: remote.password,
            follow,
        }));
        tokio::spawn(redial::stay_connected(task, frames, dialer));
        Ok(link)
    }

    fn new(first_message: FirstMessage) -> (Link, LinkTask) {
        let (to_task, from_link) = mpsc::unbounded_channel();
        let (to_link, from_task) = mpsc::channel(64);
        let task =
            LinkTask { outgoing: from_link, incoming: to_link, first_message, welcomed: false };
        (Link { outgoing: to_task, incoming: from_task, early: VecDeque::new() }, task)
    }

    /// While the link is down a move is dropped: the next snapshot will ask for it again.
    pub(crate) fn send(&self, message: ClientMessage) {
        let _ = self.outgoing.send(message);
    }

    /// `None` once the link has ended after a quit.
    pub(crate) async fn next(&mut self) -> Option<Result<LinkEvent>> {
        match self.early.pop_front() {
            Some(event) => Some(Ok(event)),
            None => self.incoming.recv().await,
        }
    }

    /// Waits for the server's first word, and fails if that is a refusal.
    pub(crate) async fn wait_for_answer(&mut self) -> Result<()> {
        while let Some(event) = self.incoming.recv().await.transpose()? {
            let is_about_tls = matches!(event, LinkEvent::Message(ServerMessage::Notice(_)));
            self.early.push_back(event);
            if !is_about_tls {
                break;
            }
        }
        Ok(())
    }
}

pub(super) fn new_join(name: Name, request: Request) -> Join {
    let mut key = Key([0; 16]);
    SysRng.try_fill_bytes(&mut key.0).expect("the system has a source of randomness");
    Join::new(name, key, request)
}
