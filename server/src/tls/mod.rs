//! The certificate and its key, and the handshake. What follows a handshake is an ordinary stream,
//! so nothing above this file knows of TLS.

mod certificate;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use tokio::net::TcpStream;
use tokio::runtime::{Builder, Handle};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::PrivateKeyDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::{self, ServerConfig};
use tokio_rustls::server::TlsStream;

pub(crate) use self::certificate::Certificate;
use crate::net::admission::Peer;
use crate::net::goodbye::Goodbye;

pub(crate) struct Tls {
    acceptor: TlsAcceptor,
    /// A handshake takes as long as a hundred moves, so handshakes have a thread of their own.
    handshakes: Handle,
}

impl Tls {
    pub(crate) fn start(certificate: &Certificate, key_file: &Path) -> Result<Tls> {
        let key_name = key_file.display();
        let key_pem = certificate::read_file(key_file)?;
        ensure!(
            !String::from_utf8_lossy(&key_pem).contains("ENCRYPTED"),
            "the key {key_name} needs a passphrase; save a copy without one, with openssl pkey"
        );
        let key = PrivateKeyDer::from_pem_slice(&key_pem).map_err(|_| {
            anyhow!(
                "{key_name} holds no private key, or a damaged one; give --key the key's PEM file"
            )
        })?;
        #[allow(
            deprecated,
            reason = "ring needs only a C compiler, although it has no post-quantum keys"
        )]
        let builder = ServerConfig::builder_with_provider(ring::default_provider().into());
        let builder = builder.with_safe_default_protocol_versions()?.with_no_client_auth();
        let config = match builder.with_single_cert(certificate.chain.clone(), key) {
            Ok(config) => config,
            Err(rustls::Error::InconsistentKeys(_)) => bail!(
                "the key {key_name} does not match the certificate; give the key that it was made \
                 for, and put the server's own certificate first in its file"
            ),
            Err(error) => bail!(
                "the key {key_name} is damaged, or of a kind that cannot be used ({error}); get a new one"
            ),
        };
        let runtime = Builder::new_current_thread().enable_time().build()?;
        let handshakes = runtime.handle().clone();
        std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
        Ok(Tls { acceptor: Arc::new(config).into(), handshakes })
    }

    /// It shares the time that the peer has for its greeting.
    pub(crate) async fn accept(
        &self,
        stream: TcpStream,
        peer: &Peer,
    ) -> Result<TlsStream<TcpStream>, Goodbye> {
        let (handshake, peer) = (self.acceptor.accept(stream), peer.clone());
        let outcome = self.handshakes.spawn(async move { peer.in_time(handshake).await }).await;
        outcome
            .map_err(|_| Goodbye::SHUTDOWN)??
            .map_err(|error| Goodbye::Handshake(error.to_string().into()))
    }
}
