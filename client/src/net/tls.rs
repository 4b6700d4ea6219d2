//! Checks that the server is the one that was named. There is no way to skip the check.

use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rustls_platform_verifier::Verifier;
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, ServerName};
use tokio_rustls::rustls::{self, CertificateError, ClientConfig};

use super::dial_error::DialError;

const UNKNOWN_AUTHORITY: &str = "is from an unknown authority; ask the instructor for the \
    authority's certificate, and give it with --ca";

/// It trusts the system's authorities, and those in the file `ca`.
pub(super) fn connector(ca: Option<&Path>) -> Result<TlsConnector> {
    let mut authorities = Vec::new();
    if let Some(file) = ca {
        let advice =
            || format!("cannot read a certificate from {}; give --ca a PEM file", file.display());
        authorities =
            CertificateDer::pem_file_iter(file).and_then(Iterator::collect).with_context(advice)?;
        ensure!(!authorities.is_empty(), advice());
    }
    #[allow(
        deprecated,
        reason = "ring needs only a C compiler, although it has no post-quantum keys"
    )]
    let provider = Arc::new(ring::default_provider());
    let verifier = Verifier::new_with_extra_roots(authorities, provider.clone())
        .context("there is no authority to trust, so every one is an unknown authority; give a certificate with --ca")?;
    // rustls calls every verifier but its own dangerous. This one is the system's.
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    Ok(Arc::new(config.with_no_client_auth()).into())
}

pub(super) async fn connect(
    connector: &TlsConnector,
    host: &str,
    stream: TcpStream,
) -> Result<TlsStream<TcpStream>, DialError> {
    let name = ServerName::try_from(host.to_owned()).map_err(|_| DialError::UnknownHost)?;
    connector.connect(name, stream).await.map_err(|error| explain(&error, host))
}

fn explain(error: &io::Error, host: &str) -> DialError {
    use CertificateError::*;
    let cause = error.get_ref().and_then(|cause| cause.downcast_ref());
    let Some(rustls::Error::InvalidCertificate(flaw)) = cause else {
        return DialError::NoTls(host.into());
    };
    DialError::Untrusted(match flaw {
        UnknownIssuer | BadSignature => UNKNOWN_AUTHORITY.into(),
        NotValidForName | NotValidForNameContext { .. } => {
            format!(
                "is for another name than {host}; use the name that the server printed, and any seat of yours is kept"
            )
        }
        Expired | ExpiredContext { .. } => {
            "has expired; tell the instructor, and check this machine's date".into()
        }
        NotValidYet | NotValidYetContext { .. } => {
            "is not valid yet; check this machine's date".into()
        }
        Other(cause) if cause.to_string().contains("CaUsedAsEndEntity") => {
            "is marked as an authority, which a server's must not be; tell the instructor".into()
        }
        other => format!(
            "is not one that a known authority made for a server ({other}); tell the instructor"
        ),
    })
}
