//! Opens a connection, or says exactly why it could not.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Context;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpStream, lookup_host};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_util::codec::Framed;
use tokio_util::either::Either;
use ttt_protocol::{VERSION, WireError, read_greeting, write_greeting};

use super::{Address, Remote, tls, trace::Traced};

/// Long enough for two lost packets to be sent again.
const TIME_A_STEP: Duration = Duration::from_secs(4);
/// A silent name server is given up after 5 s, and then the next one is asked.
const TIME_TO_LOOK_UP: Duration = Duration::from_secs(16);
/// How long each of a name's addresses is tried before the next one joins in.
const HEAD_START: Duration = Duration::from_millis(200);

#[derive(Debug, thiserror::Error)]
pub(super) enum DialError {
    #[error("unknown host; check the spelling, or use the server's IP address")]
    UnknownHost,
    #[error(
        "the lookup of that name timed out; check your network, or use the server's IP address"
    )]
    LookupTimedOut,
    #[error(
        "the connection was closed before any answer; if it goes through an SSH tunnel or a proxy, \
         the server behind it may be down"
    )]
    Closed,
    #[error("connection refused; the server is not running, or the port is wrong")]
    Refused,
    #[error("timed out; a firewall is in the way, or you are on the wrong network")]
    TimedOut,
    #[error("{0}; a firewall is in the way, or you are on the wrong network{tip}", tip = permission_tip(.0, cfg!(target_os = "macos")))]
    Unreachable(io::Error),
    #[error("the server's certificate {0}")]
    Untrusted(String),
    #[error(
        "the server does not speak TLS; check the port, or ask the instructor whether to leave out tls://"
    )]
    NoTls,
    #[error(
        "something else is on that port: it is not a ttt server, or not answering as one; check the port"
    )]
    NotTtt,
    #[error(
        "the server speaks protocol version {0} and this client version {VERSION}; upgrade the {older}",
        older = if *.0 > VERSION { "client" } else { "server" }
    )]
    Version(u16),
}

/// Since macOS 15, this is also the error of a terminal that may not use the local network.
fn permission_tip(error: &io::Error, is_macos: bool) -> &'static str {
    if is_macos && error.kind() == io::ErrorKind::HostUnreachable {
        ". Or allow your terminal in System Settings, under Privacy & Security, Local Network"
    } else {
        ""
    }
}

pub(super) type Connection = Framed<Either<TcpStream, Box<TlsStream<TcpStream>>>, Traced>;

/// All that is needed to dial one server, again and again.
pub(super) struct Dialer {
    pub address: Address,
    tls: Option<TlsConnector>,
    trace: bool,
}

impl Dialer {
    /// A server that was never there is an error at once; only one that was lost is dialled again.
    pub(super) async fn dial_first(
        remote: &Remote,
        trace: bool,
    ) -> anyhow::Result<(Dialer, Connection)> {
        let address = remote.address.clone();
        let tls = address.has_tls.then(|| tls::connector(remote.ca.as_deref())).transpose()?;
        let dialer = Dialer { address, tls, trace };
        let connection =
            dialer.dial().await.with_context(|| format!("cannot reach {}", dialer.address))?;
        Ok((dialer, connection))
    }

    pub(super) async fn dial(&self) -> Result<Connection, DialError> {
        let stream = open_socket(&self.address).await?;
        let stream = match &self.tls {
            Some(connector) => {
                let handshake =
                    timeout(TIME_A_STEP, tls::connect(connector, &self.address.host, stream));
                Either::Right(Box::new(handshake.await.map_err(|_| DialError::NotTtt)??))
            }
            None => Either::Left(stream),
        };
        timeout(TIME_A_STEP, greet(stream, self.trace)).await.map_err(|_| DialError::NotTtt)?
    }
}

async fn open_socket(address: &Address) -> Result<TcpStream, DialError> {
    let asked = Instant::now();
    let found = timeout(TIME_TO_LOOK_UP, lookup_host((address.host.as_str(), address.port))).await;
    let found = found.map_err(|_| DialError::LookupTimedOut)?.map_err(|_| {
        // The system may give up first, and its error does not say why.
        if asked.elapsed() > TIME_A_STEP {
            DialError::LookupTimedOut
        } else {
            DialError::UnknownHost
        }
    })?;
    let stream =
        timeout(TIME_A_STEP, connect(found.collect())).await.map_err(|_| DialError::TimedOut)??;
    // A move is one small write, which must not wait for more to be added to it.
    let _ = stream.set_nodelay(true);
    Ok(stream)
}

async fn connect(mut addresses: Vec<SocketAddr>) -> Result<TcpStream, DialError> {
    addresses.sort_by_key(SocketAddr::is_ipv6);
    let mut attempts = JoinSet::new();
    for (turn, address) in (0..).zip(addresses) {
        attempts.spawn(async move {
            sleep(HEAD_START * turn).await;
            TcpStream::connect(address).await
        });
    }
    let mut failure = DialError::UnknownHost;
    while let Some(Ok(attempt)) = attempts.join_next().await {
        failure = match (attempt, failure) {
            (Ok(stream), _) => return Ok(stream),
            // A refusal says most: the machine is there.
            (_, DialError::Refused) => DialError::Refused,
            (Err(error), _) if error.kind() == io::ErrorKind::ConnectionRefused => {
                DialError::Refused
            }
            (Err(error), _) => DialError::Unreachable(error),
        };
    }
    Err(failure)
}

pub(super) async fn greet<S>(mut stream: S, trace: bool) -> Result<Framed<S, Traced>, DialError>
where
    S: AsyncRead + AsyncWrite + Unpin,
{
    let codec = Traced::new(trace);
    write_greeting(&mut stream, VERSION).await.map_err(|_| DialError::Closed)?;
    codec.greeting('>', VERSION).await;
    let version = read_greeting(&mut stream).await.map_err(|error| match error {
        WireError::Io(_) => DialError::Closed,
        _ => DialError::NotTtt,
    })?;
    codec.greeting('<', version).await;
    if version != VERSION {
        return Err(DialError::Version(version));
    }
    Ok(Framed::new(stream, codec))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_macos_and_only_no_route_get_the_tip_about_the_permission() {
        let tip = |kind: io::ErrorKind, is_macos| permission_tip(&kind.into(), is_macos);
        assert!(tip(io::ErrorKind::HostUnreachable, true).contains("Local Network"));
        assert_eq!(
            [tip(io::ErrorKind::HostUnreachable, false), tip(io::ErrorKind::TimedOut, true)],
            ["", ""]
        );
    }
}
