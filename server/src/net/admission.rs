//! What every connection must pass before the hub hears of it.

use std::net::IpAddr;
use std::time::Duration;

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tokio::time::{Instant, sleep, timeout_at};
use tracing::info;
use ttt_protocol::{Name, Password};

use crate::dismissal::Dismissal;
use crate::driver::Driver;
use crate::event::{Event, Failure};

const TIME_TO_GREET: Duration = Duration::from_secs(10);
const WRONG_PASSWORD_DELAY: Duration = Duration::from_secs(1);

pub(crate) struct Door {
    pub driver: Driver,
    pub password: Option<Password>,
    pub heartbeats: bool,
}

/// What is known of a connection.
#[derive(Clone)]
pub(crate) struct Visit {
    pub address: IpAddr,
    pub name: Option<Name>,
    pub greet_by: Instant,
}

impl Visit {
    pub(crate) fn begin(address: IpAddr) -> Visit {
        Visit { address, name: None, greet_by: Instant::now() + TIME_TO_GREET }
    }

    /// Runs a step of the greeting, within the time that all its steps share.
    pub(crate) async fn in_time<T>(&self, step: impl Future<Output = T>) -> Result<T, Dismissal> {
        let late = Dismissal::SlowGreeting(TIME_TO_GREET.as_secs());
        timeout_at(self.greet_by, step).await.map_err(|_| late)
    }
}

impl Door {
    pub(crate) async fn check_password(&self, given: Option<&Password>) -> Result<(), Dismissal> {
        let Some(password) = &self.password else { return Ok(()) };
        let given = given.ok_or(Dismissal::NoPassword)?;
        // Digests are all one length, so the time taken does not even give away the password's.
        let [password, given] = [password, given].map(|word| Sha256::digest(word.as_bytes()));
        if password.as_slice().ct_eq(given.as_slice()).into() {
            return Ok(());
        }
        sleep(WRONG_PASSWORD_DELAY).await;
        Err(Dismissal::WrongPassword)
    }

    /// Makes a failed connection known to the instructor.
    pub(crate) async fn report(&self, visit: &Visit, why: &Dismissal) {
        // Browsers open spare connections that they never use, and would crowd out real failures.
        if let Dismissal::SlowGreeting(_) = why {
            return info!(address = %visit.address, reason = why.to_string(), "connection refused");
        }
        let failure =
            Failure { address: visit.address, name: visit.name.clone(), reason: why.to_string() };
        self.driver.tell(Instant::now(), Event::Failed(Box::new(failure))).await;
    }
}
