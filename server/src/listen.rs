//! Binds the port and accepts connections.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use socket2::{Domain, Socket, Type};
use tokio::io::{AsyncRead, AsyncWrite, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tracing::warn;

use crate::net::admission::{Admission, Peer};
use crate::net::counter::{ConnectionCounter, CountedConnection};
use crate::net::first_bytes::{self, PeerKind};
use crate::net::framed;
use crate::net::goodbye::Goodbye;
use crate::net::invitation::Inviter;
use crate::system;
use crate::tls::Tls;
use crate::web::Web;

/// With the default, most of a class that joins at once would wait a second for a retry.
const BACKLOG: i32 = 4096;
pub(crate) const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// A connection past its address's limit may be a player who wants their own seat back, so it is
/// heard. That holds a socket for a moment, so an address gets only so many at once.
const MAX_EXCESS: usize = 64;

/// All that serves a connection.
pub(crate) struct Services {
    pub admission: Arc<Admission>,
    pub web: Option<Web>,
    pub inviter: Inviter,
    pub tls: Option<Tls>,
}

/// `[::]` means every interface, IPv4 too, even on a machine without IPv6.
pub(crate) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    match bind_exactly(address) {
        Err(error)
            if address.ip() == Ipv6Addr::UNSPECIFIED
                && error.kind() != io::ErrorKind::AddrInUse =>
        {
            bind_exactly((Ipv4Addr::UNSPECIFIED, address.port()).into())
        }
        result => result,
    }
}

fn bind_exactly(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    socket.set_reuse_address(system::REUSE_ADDRESS)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}

pub(crate) async fn accept(listener: TcpListener, services: Services, max_per_address: usize) {
    let counter = ConnectionCounter::new(max_per_address);
    let services = Arc::new(services);
    loop {
        let (stream, from) = next_connection(&listener).await;
        let address = from.ip().to_canonical();
        let connection = counter.add(address);
        if connection.excess <= MAX_EXCESS {
            let limit_passed = (connection.excess > 0).then_some(max_per_address);
            let peer = Peer::new(address, connection.connections, limit_passed);
            tokio::spawn(accept_one(stream, services.clone(), peer, connection));
        }
    }
}

async fn next_connection(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    let mut warned = false;
    loop {
        let error = match listener.accept().await {
            Ok(connection) => return connection,
            Err(error) => error,
        };
        if !warned {
            warn!(%error, "cannot accept connections; if files ran out, raise `ulimit -n`");
            warned = true;
        }
        // Out of file descriptors, accept fails at once and would spin.
        tokio::time::sleep(ACCEPT_PAUSE).await;
    }
}

/// Browsers and terminals share the port, with TLS and without. Their first bytes tell them apart.
async fn accept_one(
    stream: TcpStream,
    services: Arc<Services>,
    peer: Peer,
    connection: CountedConnection,
) {
    // A move is one small write, which must not wait for more to be added to it.
    let _ = stream.set_nodelay(true);
    match (first_bytes::peek(&stream, &peer).await, &services.tls) {
        (PeerKind::Tls, Some(tls)) => {
            Box::pin(serve_with_tls(stream, tls, &services, peer, connection)).await
        }
        (kind, tls) => {
            // What stays on this machine, such as a proxy's traffic, crosses no network.
            let lacks_tls = tls.is_some() && !peer.is_loopback();
            serve(stream, kind, lacks_tls, &services, peer, connection).await
        }
    }
}

async fn serve_with_tls(
    stream: TcpStream,
    tls: &Tls,
    services: &Services,
    peer: Peer,
    connection: CountedConnection,
) {
    match tls.accept(stream, &peer).await {
        Ok(stream) => {
            let mut stream = BufReader::with_capacity(first_bytes::ENOUGH, stream);
            let kind = first_bytes::look_in_buffer(&mut stream, &peer).await;
            serve(stream, kind, false, services, peer, connection).await
        }
        Err(why) => services.admission.report(&peer, &why).await,
    }
}

async fn serve<S>(
    stream: S,
    kind: PeerKind,
    lacks_tls: bool,
    services: &Services,
    peer: Peer,
    connection: CountedConnection,
) where
    S: AsyncRead + AsyncWrite + Unpin + Send + 'static,
{
    let Services { admission, web, inviter, .. } = services;
    match (kind, web) {
        (PeerKind::Client, _) if lacks_tls => {
            let why = Goodbye::NeedsTls(inviter.best().command);
            Box::pin(framed::ask_for_tls(stream, &why)).await
        }
        (PeerKind::Client, _) => {
            let admission = admission.clone();
            // A task keeps the memory of all its steps for its whole life, so a player gets a new one.
            tokio::spawn(async move {
                framed::serve(stream, &admission, peer).await;
                drop(connection);
            });
        }
        (PeerKind::Browser, Some(web)) => {
            Box::pin(web.serve(stream, peer, lacks_tls, connection)).await
        }
        (PeerKind::Browser, None) => {
            admission.report(&peer, &Goodbye::NoWeb).await;
            let command = inviter.best().command;
            let text = format!("This ttt server has no pages. To play, run: {command}");
            framed::answer_in_http(stream, "404 Not Found", &text).await;
        }
        (PeerKind::Person, _) => {
            admission.report(&peer, &Goodbye::TypedText).await;
            let help = first_bytes::help(&inviter.best().command);
            framed::answer_and_close(stream, &help).await;
        }
        (PeerKind::Tls, _) => admission.report(&peer, &Goodbye::Tls).await,
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;
    use crate::net::tests::start_driver;

    fn start() -> SocketAddr {
        let driver = start_driver();
        let listener = bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
        let address = listener.local_addr().unwrap();
        let admission = Arc::new(Admission {
            driver,
            password: None,
            roster: None,
            lobby_pace: Default::default(),
        });
        let inviter =
            Inviter { bound: address, advertised: None, has_tls: false, has_lesson: false };
        let web = Some(Web::new(admission.clone(), inviter.clone(), Default::default(), None));
        tokio::spawn(accept(listener, Services { admission, web, inviter, tls: None }, 9));
        address
    }

    async fn send(address: SocketAddr, bytes: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(address).await.unwrap();
        stream.write_all(bytes).await.unwrap();
        stream
    }

    async fn expect(stream: &mut TcpStream, words: &str) {
        let mut bytes = Vec::new();
        while !String::from_utf8_lossy(&bytes).contains(words) {
            assert!(stream.read_buf(&mut bytes).await.unwrap() > 0, "{words} never came");
        }
    }

    #[tokio::test]
    async fn whoever_falls_silent_is_told_the_limit() {
        let address = start();
        let mut mute = send(address, b"").await;
        let mut half_request = send(address, b"GET / HTTP/1.1\r\nHo").await;
        let upgrade = "GET /wall/socket HTTP/1.1\r\nHost: lab\r\nConnection: upgrade\r\n\
                       Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: a\r\n\r\n";
        let mut wall = send(address, upgrade.as_bytes()).await;
        expect(&mut wall, "\r\n\r\n").await;
        wall.write_all(b"\x81\x8f\0\0\0\0{\"password\":\"\"}").await.unwrap();
        expect(&mut wall, "summary").await;

        // The server has now read all that was sent, so time may jump.
        tokio::time::pause();
        expect(&mut mute, "limit of 10 s").await;
        expect(&mut half_request, "limit of 10 s").await;
        expect(&mut wall, "limit of 15 s").await;
    }
}
