//! Connections in virtual time, over pipes small enough to fill.

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncWriteExt, DuplexStream};
use tokio::time::{Duration, Instant, advance, sleep};
use tokio_util::codec::Framed;
use ttt_protocol::*;

use super::admission::{Admission, Peer};
use super::connection::MAX_UNSENT;
use super::framed;
use crate::driver::{Driver, Engine};
use crate::store::Store;
use ttt_hub::Hub;
use ttt_hub::Settings;

type Client = Framed<DuplexStream, ClientCodec>;

pub(crate) fn start_driver() -> Driver {
    let hub = Hub::new(Settings::DEFAULT, 0, Default::default());
    let (driver, run) = Driver::new(Engine { hub, journal: Store::in_memory() });
    tokio::spawn(run);
    driver
}

async fn greet(driver: &Driver) -> Client {
    let (ours, mut theirs) = tokio::io::duplex(256);
    let admission = Admission {
        driver: driver.clone(),
        password: None,
        roster: None,
        lobby_pace: Default::default(),
    };
    let peer = Peer::new([127, 0, 0, 1].into(), 1, None);
    tokio::spawn(async move { framed::serve(ours, &admission, peer).await });
    write_greeting(&mut theirs, VERSION).await.unwrap();
    read_greeting(&mut theirs).await.unwrap();
    Framed::new(theirs, ClientCodec::default())
}

async fn connect(driver: &Driver, first: ClientMessage) -> Client {
    let mut client = greet(driver).await;
    client.send(&first).await.unwrap();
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

async fn goodbye_reason(client: Client) -> String {
    match client.collect::<Vec<_>>().await.pop() {
        Some(Ok(ServerMessage::Goodbye { reason, .. })) => reason.to_string(),
        other => panic!("the last message was {other:?}"),
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_stays_while_it_answers_pings_and_goes_fifteen_seconds_after_it_stops() {
    let mut client = join(&start_driver(), 1).await;
    let joined = Instant::now();
    while joined.elapsed().as_secs() < 1000 {
        if client.next().await.unwrap().unwrap() == ServerMessage::Ping {
            client.send(&ClientMessage::Pong).await.unwrap();
        }
    }
    let silent = Instant::now();
    assert!(goodbye_reason(client).await.contains("limit of 15 s"));
    assert_eq!(silent.elapsed().as_secs(), 15);
}

/// Each time that the second player goes and comes back, the first is sent two snapshots.
async fn come_and_go(driver: &Driver) {
    for _ in 0..MAX_UNSENT * 3 {
        snapshot(&mut join(driver, 2).await).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_player_who_does_not_read_delays_nobody_and_is_dropped() {
    let driver = start_driver();
    let mut deaf = join(&driver, 1).await;
    let _first = join(&driver, 2).await;
    let id = snapshot(&mut deaf).await.id;
    let began = Instant::now();
    come_and_go(&driver).await;
    assert!(began.elapsed().is_zero());
    sleep(Duration::from_millis(1500)).await;
    assert!(goodbye_reason(deaf).await.contains("unsent output passed the limit"));
    assert_eq!(snapshot(&mut join(&driver, 1).await).await.id, id);
}

#[tokio::test(start_paused = true)]
async fn a_player_who_reads_stays_however_many_messages_come_at_once() {
    let driver = start_driver();
    let mut reader = join(&driver, 1).await;
    come_and_go(&driver).await;
    while reader.next().await.unwrap().unwrap() != ServerMessage::Ping {}
    assert!(goodbye_reason(reader).await.contains("nothing was heard"));
}

#[tokio::test(start_paused = true)]
async fn a_client_that_never_joins_is_told_how_far_it_got() {
    for (bytes, words) in [
        (&b""[..], "no join or watch came within the limit of 10 s"),
        (b"\0\0", "only 2 of the 4 bytes of its length came"),
        (b"\0\0\0\x20\x01", "its length is 32 bytes, but only 1 came"),
        (
            b"\x20\0\0\0",
            "536870912 bytes, which is over the limit of 1 KiB; read little-endian it would be 32",
        ),
        (b"join", "the other byte order would not fit either"),
        (b"\0\0\0\x01k", "its first byte is 107"),
        (b"\0\0\0\x02\x02\x01", "a Move ends too soon: it needs more than its 2 bytes"),
        (b"\0\0\0\x02\x05\x00", "a Quit is complete after 1 byte, but the frame has 2"),
        (
            b"\0\0\0\x05\x06\x01ak\0",
            "a Watch was read as far as byte 4 of 5, which is 6b: that byte must be 00 or 01",
        ),
    ] {
        let mut client = greet(&start_driver()).await;
        client.get_mut().write_all(bytes).await.unwrap();
        let reason = goodbye_reason(client).await;
        assert!(reason.contains(words), "{reason}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_server_that_was_suspended_costs_nobody_the_game() {
    let driver = start_driver();
    let mut clients = [join(&driver, 1).await, join(&driver, 2).await];
    let before = snapshot(&mut clients[0]).await;
    // Time jumps past the move's clock, with no task running meanwhile.
    advance(Duration::from_secs(600)).await;
    let mut back = [join(&driver, 1).await, join(&driver, 2).await];
    let after = snapshot(&mut back[1]).await;
    assert_eq!((after.id, after.ending, after.clock_ms), (before.id, None, Some(120_000)));
}

#[tokio::test(start_paused = true)]
async fn a_link_that_goes_quiet_wins_nothing_until_it_is_heard_again() {
    let driver = start_driver();
    let mut clients = [join(&driver, 1).await, join(&driver, 2).await];
    let first = snapshot(&mut clients[0]).await;
    if first.turn() != first.you {
        clients.reverse();
        snapshot(&mut clients[0]).await;
    }
    let [mover, quiet] = &mut clients;
    let began = Instant::now();
    assert_eq!(mover.next().await.unwrap().unwrap(), ServerMessage::Ping);
    mover.send(&ClientMessage::Pong).await.unwrap();
    assert_eq!((snapshot(mover).await.clock_ms, began.elapsed().as_secs()), (None, 6));
    sleep(Duration::from_secs(3)).await;
    quiet.send(&ClientMessage::Pong).await.unwrap();
    assert_eq!(snapshot(mover).await.clock_ms, Some(114_000));
}
