//! Connections in virtual time, over pipes small enough to fill.

use futures_util::{SinkExt, StreamExt};
use tokio::io::DuplexStream;
use tokio::time::Instant;
use tokio_util::codec::Framed;
use ttt_protocol::*;

use super::{
    door::{Door, Visit},
    framed,
};
use crate::driver::{Driver, OUTBOX};
use crate::engine::{Engine, NoJournal};
use crate::hub::{Hub, Settings};

type Client = Framed<DuplexStream, ClientCodec>;

fn start() -> Driver {
    let hub = Hub::new(Settings::default(), 0, Default::default());
    let (driver, run) = Driver::new(Engine { hub, journal: NoJournal });
    tokio::spawn(run);
    driver
}

async fn connect(driver: &Driver, hello: ClientMessage) -> Client {
    let (ours, mut theirs) = tokio::io::duplex(256);
    let door = Door { driver: driver.clone(), password: None, heartbeats: true };
    tokio::spawn(async move {
        framed::serve(ours, &door, Visit::begin([127, 0, 0, 1].into()), None).await
    });
    write_greeting(&mut theirs, VERSION).await.unwrap();
    read_greeting(&mut theirs).await.unwrap();
    let mut client = Framed::new(theirs, ClientCodec::default());
    client.send(&hello).await.unwrap();
    client
}

async fn join(driver: &Driver, key: u8) -> Client {
    let request = Request { opponent: Opponent::Human, ..Request::default() };
    let join = Join::new(format!("p{key}").parse().unwrap(), Key([key; 16]), request);
    connect(driver, ClientMessage::Join(join)).await
}

async fn snapshot(client: &mut Client) -> Snapshot {
    loop {
        if let ServerMessage::Match(snapshot) = client.next().await.unwrap().unwrap() {
            return snapshot;
        }
    }
}

async fn last_words(client: Client) -> String {
    format!("{:?}", client.collect::<Vec<_>>().await.pop().unwrap())
}

#[tokio::test(start_paused = true)]
async fn a_client_stays_while_it_answers_pings_and_goes_fifteen_seconds_after_it_stops() {
    let mut client = join(&start(), 1).await;
    let joined = Instant::now();
    while joined.elapsed().as_secs() < 1000 {
        if client.next().await.unwrap().unwrap() == ServerMessage::Ping {
            client.send(&ClientMessage::Pong).await.unwrap();
        }
    }
    let silent = Instant::now();
    assert!(last_words(client).await.contains("limit of 15 s"));
    assert_eq!(silent.elapsed().as_secs(), 15);
}

#[tokio::test(start_paused = true)]
async fn a_player_or_watcher_who_does_not_read_delays_nobody_and_is_dropped() {
    let driver = start();
    let watch =
        ClientMessage::Watch { name: "watcher".parse().unwrap(), password: None, follow: None };
    let watcher = connect(&driver, watch).await;
    let mut deaf = join(&driver, 1).await;
    let _first = join(&driver, 2).await;
    let id = snapshot(&mut deaf).await.id;
    let began = Instant::now();
    // Each time the opponent comes back, the deaf player is sent a snapshot.
    for _ in 0..OUTBOX * 3 {
        snapshot(&mut join(&driver, 2).await).await;
    }
    assert!(began.elapsed().is_zero());
    for client in [watcher, deaf] {
        assert!(last_words(client).await.contains("unsent output passed the limit"));
    }
    assert_eq!(snapshot(&mut join(&driver, 1).await).await.id, id);
}
