//! A certificate authority for one test.

use std::sync::Arc;
use std::time::Duration;

use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair, date_time_ymd,
};
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

use crate::Home;

pub struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    /// Writes its own certificate to `NAME.pem`.
    pub fn new(home: &Home, name: &str) -> Authority {
        let mut facts = CertificateParams::default();
        facts.distinguished_name.push(DnType::CommonName, name);
        facts.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let issuer = CertifiedIssuer::self_signed(facts, KeyPair::generate().unwrap()).unwrap();
        home.write(&format!("{name}.pem"), issuer.pem());
        Authority(issuer)
    }

    /// Writes `FILE.crt` and `FILE.key`.
    pub fn issue(&self, home: &Home, file: &str, hosts: &[&str], last_year: i32) {
        let years = u64::try_from(last_year - 1970).unwrap() + 1;
        self.issue_until(home, file, hosts, Duration::from_secs(years * 365 * 24 * 60 * 60));
    }

    /// `expiry` is counted from 1970.
    pub fn issue_until(&self, home: &Home, file: &str, hosts: &[&str], expiry: Duration) {
        let key = KeyPair::generate().unwrap();
        let mut facts =
            CertificateParams::new(hosts.iter().map(|it| it.to_string()).collect::<Vec<_>>())
                .unwrap();
        facts.not_after = date_time_ymd(1970, 1, 1) + expiry;
        facts.use_authority_key_identifier_extension = true;
        home.write(&format!("{file}.crt"), facts.signed_by(&key, &self.0).unwrap().pem());
        home.write(&format!("{file}.key"), key.serialize_pem());
    }

    #[allow(
        deprecated,
        reason = "ring needs only a C compiler, although it has no post-quantum keys"
    )]
    pub fn connector(&self) -> TlsConnector {
        let mut roots = RootCertStore::empty();
        roots.add(self.0.der().clone()).unwrap();
        let builder = ClientConfig::builder_with_provider(ring::default_provider().into());
        Arc::new(
            builder
                .with_safe_default_protocol_versions()
                .unwrap()
                .with_root_certificates(roots)
                .with_no_client_auth(),
        )
        .into()
    }
}
