//! Binds the port and accepts connections.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};
use tracing::warn;

use super::door::{Door, Visit};
use super::framed;
use super::quota::Quota;
use crate::dismissal::Dismissal;

/// With the default, most of a class that joins at once would wait a second for a retry.
const BACKLOG: i32 = 4096;
pub(crate) const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// Explaining a refusal holds a socket for a moment, so an address gets only so many at once.
const EXPLAINED_REFUSALS: usize = 64;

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

pub(crate) async fn accept(listener: TcpListener, door: Arc<Door>, max_per_address: usize) {
    let quota = Quota::new(max_per_address);
    loop {
        let (stream, peer) = next_connection(&listener).await;
        // A move is one small write, which must not wait for company.
        let _ = stream.set_nodelay(true);
        let visit = door.visit(peer.ip().to_canonical());
        let ticket = quota.ticket(visit.address);
        let door = door.clone();
        match ticket.excess {
            0 => drop(tokio::spawn(async move {
                framed::serve(stream, &door, visit).await;
                drop(ticket);
            })),
            1..=EXPLAINED_REFUSALS => drop(tokio::spawn(async move {
                refuse(stream, &door, visit, Dismissal::AddressFull(max_per_address)).await;
                drop(ticket);
            })),
            _ => {}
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

async fn refuse(stream: TcpStream, door: &Door, visit: Visit, why: Dismissal) {
    framed::answer(stream, door, visit, Some(why)).await;
}
