//! Opens a connection, or says exactly why it could not.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::OnceLock;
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
use ttt_protocol::{USE_TLS, VERSION, WireError, read_greeting, write_greeting};
use ttt_screen::Address;

use super::dial_error::DialError;
use super::{remote::Remote, tls, trace::Traced};

/// Long enough for two lost packets to be sent again.
const TIME_A_STEP: Duration = Duration::from_secs(4);
/// A silent name server is given up after 5 s, and then the next one is asked.
const TIME_TO_LOOK_UP: Duration = Duration::from_secs(16);
/// How long each of a name's addresses is tried before the next one joins in.
const HEAD_START: Duration = Duration::from_millis(200);

pub(super) type Connection = Framed<Either<TcpStream, Box<TlsStream<TcpStream>>>, Traced>;

/// All that is needed to dial one server, again and again.
pub(super) struct Dialer {
    pub address: Address,
    ca: Option<PathBuf>,
    /// Once this is set it stays, so that nobody can talk the client out of TLS.
    tls: OnceLock<TlsConnector>,
    trace: bool,
}

impl Dialer {
    /// A server that was never there is an error at once; only one that was lost is dialled again.
    pub(super) async fn dial_first(
        remote: &Remote,
        trace: bool,
    ) -> anyhow::Result<(Dialer, Connection, SocketAddr)> {
        let address = remote.address.clone();
        let mut tls = OnceLock::new();
        if address.has_tls {
            tls = tls::connector(remote.ca.as_deref())?.into();
        }
        let dialer = Dialer { address, ca: remote.ca.clone(), tls, trace };
        let (connection, peer) =
            dialer.dial().await.with_context(|| format!("cannot reach {}", dialer.address))?;
        Ok((dialer, connection, peer))
    }

    /// Whether TLS is in use although the address did not ask for it.
    pub(super) fn has_switched_to_tls(&self) -> bool {
        self.tls.get().is_some() && !self.address.has_tls
    }

    /// Also returns the address that answered.
    pub(super) async fn dial(&self) -> Result<(Connection, SocketAddr), DialError> {
        let outcome = self.dial_once().await;
        if !matches!(outcome, Err(DialError::AsksForTls)) || self.tls.get().is_some() {
            return outcome;
        }
        let connector = tls::connector(self.ca.as_deref()).map_err(DialError::CannotUseTls)?;
        self.tls.get_or_init(|| connector);
        self.dial_once().await
    }

    async fn dial_once(&self) -> Result<(Connection, SocketAddr), DialError> {
        let (stream, peer) = open_socket(&self.address).await?;
        let host = &self.address.host;
        let stream = match self.tls.get() {
            Some(connector) => {
                let handshake = timeout(TIME_A_STEP, tls::connect(connector, host, stream));
                Either::Right(Box::new(
                    handshake.await.map_err(|_| DialError::NotTtt(host.clone()))??,
                ))
            }
            None => Either::Left(stream),
        };
        let greeting = timeout(TIME_A_STEP, greet(stream, host, self.trace));
        Ok((greeting.await.map_err(|_| DialError::NotTtt(host.clone()))??, peer))
    }
}

async fn open_socket(address: &Address) -> Result<(TcpStream, SocketAddr), DialError> {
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
    let peer = stream.peer_addr().map_err(|_| DialError::Closed)?;
    Ok((stream, peer))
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

pub(super) async fn greet<S>(
    mut stream: S,
    host: &str,
    trace: bool,
) -> Result<Framed<S, Traced>, DialError>
where
    S: AsyncRead + AsyncWrite + Unpin,
{
    let codec = Traced::new(trace);
    write_greeting(&mut stream, VERSION).await.map_err(|_| DialError::Closed)?;
    codec.greeting('>', VERSION).await;
    let version = read_greeting(&mut stream).await.map_err(|error| match error {
        WireError::Io(_) => DialError::Closed,
        _ => DialError::NotTtt(host.into()),
    })?;
    codec.greeting('<', version).await;
    match version {
        VERSION => Ok(Framed::new(stream, codec)),
        USE_TLS => Err(DialError::AsksForTls),
        other => Err(DialError::Version(other)),
    }
}
