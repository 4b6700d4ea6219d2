//! Binds the port and accepts connections.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, timeout_at};
use tracing::warn;

use super::door::{Door, Visit};
use super::framed;
use super::quota::{Quota, Ticket};
use crate::dismissal::Dismissal;
use crate::web::{self, Web};

/// With the default, most of a class that joins at once would wait a second for a retry.
const BACKLOG: i32 = 4096;
pub(crate) const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// Explaining a refusal holds a socket for a moment, so an address gets only so many at once.
const EXPLAINED_REFUSALS: usize = 64;
const TIME_TO_BE_REFUSED: Duration = Duration::from_millis(500);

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
    // A restarted server must get its port back at once.
    socket.set_reuse_address(true)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}

pub(crate) async fn accept(
    listener: TcpListener,
    door: Arc<Door>,
    web: Option<Web>,
    max_per_address: usize,
) {
    let quota = Quota::new(max_per_address);
    loop {
        let (stream, peer) = next_connection(&listener).await;
        let visit = Visit::begin(peer.ip().to_canonical());
        let ticket = quota.ticket(visit.address);
        if ticket.excess <= EXPLAINED_REFUSALS {
            tokio::spawn(receive(stream, door.clone(), web.clone(), visit, ticket));
        }
    }
}

async fn next_connection(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    let mut warned = false;
    loop {
        match listener.accept().await {
            Ok(connection) => return connection,
            Err(error) if !std::mem::replace(&mut warned, true) => {
                warn!(%error, "cannot accept connections; if files ran out, raise `ulimit -n`");
            }
            Err(_) => {}
        }
        // Out of file descriptors, accept fails at once and would spin.
        tokio::time::sleep(ACCEPT_PAUSE).await;
    }
}

/// Tells a browser from a terminal by the first byte, and serves or refuses it in its own tongue.
async fn receive(
    stream: TcpStream,
    door: Arc<Door>,
    web: Option<Web>,
    visit: Visit,
    ticket: Ticket,
) {
    // A move is one small write, which must not wait for company.
    let _ = stream.set_nodelay(true);
    let refusal = (ticket.excess > 0).then(|| Dismissal::AddressFull(ticket.limit()));
    let speak_by =
        if refusal.is_some() { Instant::now() + TIME_TO_BE_REFUSED } else { visit.greet_by };
    let mut first = [0];
    let _ = timeout_at(speak_by, stream.peek(&mut first)).await;
    // The rarer paths are boxed, or every player's task would carry the room that they need.
    match (web.filter(|_| first[0].is_ascii_uppercase()), refusal) {
        (Some(web), None) => Box::pin(web.serve(stream, visit, ticket)).await,
        (Some(_), Some(why)) => Box::pin(web::refuse(stream, &door, &visit, &why)).await,
        (None, refusal) => framed::serve(stream, &door, visit, refusal).await,
    }
}
