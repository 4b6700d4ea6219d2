//! What every connection must pass before the hub hears of it.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tokio::time::{Instant, sleep, timeout_at};
use tracing::info;
use ttt_protocol::{ClientMessage, Join, Kind, LobbyJoin, Name, Password};

use crate::driver::Driver;
use crate::net::goodbye::Goodbye;
use crate::net::pace::LobbyPace;
use crate::roster::CurrentRoster;
use ttt_hub::Arrival;
use ttt_hub::ConnId;
use ttt_hub::Dismissal;
use ttt_hub::Event;
use ttt_hub::Failure;
use ttt_hub::Watcher;
use ttt_hub::names::is_second_name;

const TIME_TO_GREET: Duration = Duration::from_secs(10);
const TIME_TO_GREET_PAST_THE_LIMIT: Duration = Duration::from_secs(2);
const WRONG_PASSWORD_DELAY: Duration = Duration::from_secs(1);

pub(crate) struct Admission {
    pub driver: Driver,
    pub password: Option<Password>,
    pub roster: Option<Arc<CurrentRoster>>,
    pub lobby_pace: LobbyPace,
}

/// What is known of the other end of a connection.
#[derive(Clone)]
pub(crate) struct Peer {
    address: IpAddr,
    name: Option<Name>,
    /// The connections open from this address, counting this one.
    connections: usize,
    /// The limit for one address, if this connection is past it.
    limit_passed: Option<usize>,
    greet_by: Instant,
}

impl Peer {
    pub(crate) fn new(address: IpAddr, connections: usize, limit_passed: Option<usize>) -> Peer {
        let time =
            if limit_passed.is_some() { TIME_TO_GREET_PAST_THE_LIMIT } else { TIME_TO_GREET };
        Peer { address, name: None, connections, limit_passed, greet_by: Instant::now() + time }
    }

    pub(crate) fn is_loopback(&self) -> bool {
        self.address.is_loopback()
    }

    /// Players skip this. The hub judges them, because it knows who has a seat.
    pub(crate) fn check_limit(&self) -> Result<(), Goodbye> {
        self.limit_passed
            .map_or(Ok(()), |limit| Err(Goodbye::Dismissed(Dismissal::AddressFull(limit))))
    }

    /// Runs a step of the greeting, within the time that all its steps share.
    pub(crate) async fn in_time<T>(&self, step: impl Future<Output = T>) -> Result<T, Goodbye> {
        let Ok(outcome) = timeout_at(self.greet_by, step).await else {
            self.check_limit()?;
            return Err(Goodbye::SlowGreeting(TIME_TO_GREET.as_secs()));
        };
        Ok(outcome)
    }
}

impl Admission {
    /// Checks a connection's first message, and makes the hub's event from it.
    pub(super) async fn admit(
        &self,
        conn: ConnId,
        message: ClientMessage,
        kind: Kind,
        peer: &mut Peer,
    ) -> Result<Event, Goodbye> {
        match message {
            ClientMessage::Join(mut join) => {
                self.check_player(&mut join, peer).await?;
                Ok(self.joined(conn, Arrival::new(join, kind), peer))
            }
            ClientMessage::JoinLobby(mut wishes) => {
                self.check_wishes(&mut wishes, peer).await?;
                Ok(self.joined(conn, Arrival::in_lobby(wishes, kind), peer))
            }
            ClientMessage::JoinWork(mut wishes) => {
                self.check_wishes(&mut wishes, peer).await?;
                Ok(self.joined(conn, Arrival::at_work(wishes, kind), peer))
            }
            ClientMessage::Watch { name, password, mut follow } => {
                peer.name = Some(name.clone());
                peer.check_limit()?;
                self.check_password(password.as_ref()).await?;
                if let Some(name) = &mut follow {
                    self.spell_as_on_roster(name);
                }
                Ok(Event::WatcherJoined(
                    conn,
                    Box::new(Watcher { name, follow, address: peer.address }),
                ))
            }
            _ => Err(Goodbye::NotJoined),
        }
    }

    fn joined(&self, conn: ConnId, arrival: Arrival, peer: &Peer) -> Event {
        let Peer { address, connections, .. } = *peer;
        let is_on_roster = self.roster.is_some();
        Event::Joined(conn, Box::new(Arrival { address, connections, is_on_roster, ..arrival }))
    }

    async fn check_wishes(&self, wishes: &mut LobbyJoin, peer: &mut Peer) -> Result<(), Goodbye> {
        self.check_player(&mut wishes.join, peer).await?;
        if let Some(challenge) = &mut wishes.challenge {
            // That player may not be here yet, so only the roster can complete a first name.
            self.spell_as_on_roster(&mut challenge.to);
            let roster = self.roster.as_ref();
            if let Some(student) = roster.and_then(|roster| roster.only_one_called(&challenge.to)) {
                challenge.to = student;
            }
        }
        Ok(())
    }

    /// Checks the password, and gives the player their name on the roster.
    async fn check_player(&self, join: &mut Join, peer: &mut Peer) -> Result<(), Goodbye> {
        peer.name = Some(join.name.clone());
        self.check_password(join.password.as_ref()).await?;
        if let Some(roster) = &self.roster {
            let found = roster.admit(&join.name, join.redial).await?;
            join.name = found.name.clone();
            join.renumber = false;
            self.driver.note_student(found).await;
        }
        Ok(())
    }

    /// Others may type a student's name in any way that the student may.
    pub(crate) fn spell_as_on_roster(&self, name: &mut Name) {
        if !is_second_name(name)
            && let Some(Ok(student)) = self.roster.as_ref().map(|roster| roster.find(name))
        {
            *name = student.name;
        }
    }

    pub(crate) async fn check_password(&self, given: Option<&Password>) -> Result<(), Goodbye> {
        let Some(password) = &self.password else { return Ok(()) };
        let given = given.ok_or(Goodbye::NoPassword)?;
        // Digests are all one length, so the time taken does not even give away the password's.
        let [password, given] = [password, given].map(|word| Sha256::digest(word.as_bytes()));
        if password.as_slice().ct_eq(given.as_slice()).into() {
            return Ok(());
        }
        sleep(WRONG_PASSWORD_DELAY).await;
        Err(Goodbye::WrongPassword)
    }

    /// Makes a failed connection known to the instructor.
    pub(crate) async fn report(&self, peer: &Peer, why: &Goodbye) {
        // Browsers open spare connections that they never use, which would hide real failures.
        if let Goodbye::SlowGreeting(_) = why {
            return info!(address = %peer.address, reason = why.to_string(), "connection refused");
        }
        let failure =
            Failure { address: peer.address, name: peer.name.clone(), reason: why.to_string() };
        self.driver.send_event(Instant::now(), Event::Failed(Box::new(failure))).await;
    }
}
