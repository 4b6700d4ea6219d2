//! The certificate and its key, and the handshake. What follows a handshake is an ordinary stream,
//! so nothing above this file knows of TLS.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use tokio::net::TcpStream;
use tokio::runtime::{Builder, Handle};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, UnixTime};
use tokio_rustls::rustls::{self, ServerConfig};
use tokio_rustls::server::TlsStream;
use webpki::{EndEntityCert, KeyUsage};

use crate::hub::dismissal::Dismissal;
use crate::net::admission::Peer;

pub(crate) struct Tls {
    acceptor: TlsAcceptor,
    /// A handshake takes as long as a hundred moves, so handshakes have a thread of their own.
    handshakes: Handle,
    /// The host names in the certificate, such as `lab.example` or `*.lab.example`.
    pub names: Vec<String>,
}

impl Tls {
    pub(crate) fn load(cert_file: &Path, key_file: &Path) -> Result<Tls> {
        let (cert_name, key_name) = (cert_file.display(), key_file.display());
        let read = |file: &Path| {
            std::fs::read(file).with_context(|| {
                format!("cannot read {}; check its name, and that you may read it", file.display())
            })
        };
        let (cert_pem, key_pem) = (read(cert_file)?, read(key_file)?);
        let damaged = || format!("the certificate {cert_name} is damaged; get a new copy");
        let chain: Vec<CertificateDer> = CertificateDer::pem_slice_iter(&cert_pem)
            .collect::<Result<_, _>>()
            .ok()
            .with_context(damaged)?;
        let Some(own) = chain.first() else {
            let are_swapped = PrivateKeyDer::from_pem_slice(&cert_pem).is_ok();
            ensure!(
                !are_swapped,
                "{cert_name} holds a key and no certificate; swap --cert and --key"
            );
            bail!(
                "{cert_name} holds no certificate; give --cert a PEM file, which has the line BEGIN CERTIFICATE"
            );
        };
        let own = EndEntityCert::try_from(own).ok().with_context(damaged)?;
        // With no authorities this always fails, but it checks the dates first.
        match own.verify_for_usage(
            &[],
            &[],
            &[],
            UnixTime::now(),
            KeyUsage::server_auth(),
            None,
            None,
        ) {
            Err(webpki::Error::CertExpired { .. }) => {
                bail!("the certificate {cert_name} has expired; renew it")
            }
            Err(webpki::Error::CertNotValidYet { .. }) => {
                bail!("the certificate {cert_name} is not valid yet; check this machine's date")
            }
            _ => {}
        }
        let names = own.valid_dns_names().map(str::to_owned).collect();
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
        let config = builder.with_safe_default_protocol_versions()?.with_no_client_auth().with_single_cert(chain, key).map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => anyhow!(
                "the key {key_name} does not match the certificate {cert_name}; give the key that \
                 it was made for, and put the server's own certificate first in its file"
            ),
            _ => anyhow!("the key {key_name} is damaged, or of a kind that cannot be used ({error}); get a new one"),
        })?;
        let runtime = Builder::new_current_thread().enable_time().build()?;
        let handshakes = runtime.handle().clone();
        std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
        Ok(Tls { acceptor: Arc::new(config).into(), handshakes, names })
    }

    /// It shares the time that the peer has for its greeting.
    pub(crate) async fn accept(
        &self,
        stream: TcpStream,
        peer: &Peer,
    ) -> Result<TlsStream<TcpStream>, Dismissal> {
        let (handshake, peer) = (self.acceptor.accept(stream), peer.clone());
        let outcome = self.handshakes.spawn(async move { peer.in_time(handshake).await }).await;
        outcome
            .map_err(|_| Dismissal::Shutdown)??
            .map_err(|error| Dismissal::Handshake(error.to_string().into()))
    }
}
