//! Reads the server's certificate, and checks at the start what a whole class would find out later.

use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use tracing::warn;
use webpki::{EndEntityCert, KeyUsage};

use crate::net::invitation::{Advertised, own_addresses};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const DAYS_OF_WARNING: u32 = 7;

/// The server's own certificate, and then those that lead from it to an authority.
#[derive(Clone)]
pub(crate) struct Certificate {
    pub(super) chain: Vec<CertificateDer<'static>>,
    file_name: String,
}

pub(super) fn read_file(file: &Path) -> Result<Vec<u8>> {
    std::fs::read(file).with_context(|| {
        format!("cannot read {}; check its name, and that you may read it", file.display())
    })
}

impl Certificate {
    pub(crate) fn read(file: &Path) -> Result<Certificate> {
        let file_name = file.display().to_string();
        let pem = read_file(file)?;
        let damaged = || format!("the certificate {file_name} is damaged; get a new copy");
        let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(&pem).collect();
        let chain = chain.ok().with_context(damaged)?;
        let Some(own) = chain.first() else {
            let are_swapped = PrivateKeyDer::from_pem_slice(&pem).is_ok();
            ensure!(
                !are_swapped,
                "{file_name} holds a key and no certificate; swap --cert and --key"
            );
            bail!(
                "{file_name} holds no certificate; give --cert a PEM file, which has the line BEGIN CERTIFICATE"
            );
        };
        ensure!(EndEntityCert::try_from(own).is_ok(), damaged());
        let certificate = Certificate { chain, file_name: file_name.clone() };
        match certificate.check_dates(Duration::ZERO) {
            Some(webpki::Error::CertExpired { .. }) => {
                bail!("the certificate {file_name} has expired; renew it")
            }
            Some(webpki::Error::CertNotValidYet { .. }) => {
                bail!("the certificate {file_name} is not valid yet; check this machine's date")
            }
            Some(webpki::Error::RequiredEkuNotFoundContext(_)) => {
                bail!(
                    "the certificate {file_name} is not for a server; get one with the usage serverAuth"
                )
            }
            // A browser can be told to accept it, so the server still starts.
            Some(webpki::Error::CaUsedAsEndEntity) => {
                warn!(
                    "the certificate {file_name} is marked as an authority, so ttt will refuse it, also with --ca; \
                     make it again with -addext basicConstraints=critical,CA:FALSE"
                );
                Ok(certificate)
            }
            _ => Ok(certificate),
        }
    }

    fn own(&self) -> EndEntityCert<'_> {
        EndEntityCert::try_from(&self.chain[0]).expect("`read` has parsed it")
    }

    /// With no authorities to trust this always gives an error, but the dates and the usage are checked first.
    fn check_dates(&self, from_now: Duration) -> Option<webpki::Error> {
        let now = Duration::from_secs(UnixTime::now().as_secs());
        let time = UnixTime::since_unix_epoch(now + from_now);
        let usage = KeyUsage::server_auth();
        self.own().verify_for_usage(&[], &[], &[], time, usage, None, None).err()
    }

    fn fits(&self, host: &str) -> bool {
        ServerName::try_from(host)
            .is_ok_and(|name| self.own().verify_is_valid_for_subject_name(&name).is_ok())
    }

    /// The host to print for the whiteboard. No client would accept one that does not fit.
    pub(crate) fn host_to_print(
        &self,
        asked: Option<Advertised>,
        bound: SocketAddr,
    ) -> Result<Advertised> {
        let file_name = &self.file_name;
        let own = self.own();
        let names: Vec<&str> = own.valid_dns_names().collect();
        let listed = if names.is_empty() {
            "no name in its subjectAltName".into()
        } else {
            names.join(", ")
        };
        if let Some(asked) = asked {
            let host = asked.host_without_port();
            ensure!(
                self.fits(host),
                "the certificate {file_name} is for {listed}, and not for {host}; change \
                 --advertise, or get a certificate for that name"
            );
            return Ok(asked);
        }
        // Beside `*.uni.example`, the name `uni.example` is the campus's and not this machine's.
        let has_wildcard = |name: &str| names.contains(&format!("*.{name}").as_str());
        let own_names = names.iter().filter(|name| !has_wildcard(name)).map(ToString::to_string);
        let addresses = own_addresses(bound).into_iter().map(|ip| ip.to_string());
        let mut fitting = own_names.chain(addresses).filter(|host| self.fits(host));
        fitting.find_map(|host| host.parse().ok()).with_context(|| {
            format!(
                "the certificate {file_name} is for {listed}, which does not tell the name of this \
                 machine; give --advertise a name that it covers, or get a certificate for this machine"
            )
        })
    }

    /// Warns of a missing intermediate once, and of the expiry on each of the last days.
    pub(crate) async fn warn_of_problems(self) {
        let file_name = &self.file_name;
        if !self.holds_its_issuer() {
            warn!(
                "{file_name} holds no intermediate certificate, so clients will refuse it unless \
                 their own authority signed it directly; give --cert the whole chain, such as fullchain.pem"
            );
        }
        loop {
            let soon = self.check_dates(DAY * DAYS_OF_WARNING);
            if let Some(webpki::Error::CertExpired { not_after, .. }) = soon {
                let date =
                    jiff::Timestamp::from_second(not_after.as_secs() as i64).unwrap_or_default();
                warn!(
                    "the certificate {file_name} expires at {date}; renew it, and restart the server"
                );
            }
            tokio::time::sleep(DAY).await;
        }
    }

    fn holds_its_issuer(&self) -> bool {
        let own = self.own();
        let mut parsed = self.chain.iter().filter_map(|bytes| EndEntityCert::try_from(bytes).ok());
        parsed.any(|certificate| certificate.subject() == own.issuer())
    }
}
