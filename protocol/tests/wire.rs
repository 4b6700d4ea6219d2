//! The bytes on the wire. The golden ones are a promise: add to them, but never change one.

use std::collections::HashSet;
use std::fmt::Debug;

use bincode::Options;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use strum::VariantNames;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};
use ttt_protocol::*;

fn name(text: &str) -> Name {
    text.parse().unwrap()
}

fn challenge() -> Challenge {
    Challenge { to: name("b"), shape: Shape::CLASSIC }
}

fn client_golden() -> Vec<(ClientMessage, &'static str)> {
    let join = |request| Join { renumber: true, ..Join::new(name("ada"), Key([7; 16]), request) };
    let request = Request {
        opponent: Opponent::Room(name("é")),
        shape: Some(Shape::new(9, None).unwrap()),
        mark: Some(Mark::O),
        first: Some(First::Random),
        level: Level::Tactical,
    };
    let full =
        Join { password: "pw".parse().ok(), program: true, last_match: Some(300), ..join(request) };
    let problem = Problem { kind: ProblemKind::DoesNotCompile, words: "x".into(), line: Some(12) };
    let parts = vec![PartState::Done, PartState::NotWritten];
    let findings = Findings { score: Some(50), parts, problem: Some(problem) };
    let report = Report { run: 7, checks: 2, uncompiled: 1, age_ms: 9, findings };
    vec![
        (ClientMessage::Pong, "00"),
        (
            ClientMessage::Join(join(Request::default())),
            "01 03616461 01 07070707070707070707070707070707 00 00 00 00 00 00 00 00 00",
        ),
        (
            ClientMessage::Join(full),
            "01 03616461 01 07070707070707070707070707070707 01027077 01 00 01fb2c01 0302c3a9 010905 0101 0102 01",
        ),
        (ClientMessage::Move { match_id: 5, ply: 2, square: Square::new(1, 0) }, "02 05 02 0100"),
        (ClientMessage::Again, "03"),
        (ClientMessage::Forfeit { match_id: 70_000 }, "04 fc70110100"),
        (ClientMessage::Quit, "05"),
        (
            ClientMessage::Watch { name: name("a"), password: None, follow: Some(name("b")) },
            "06 0161 00 010162",
        ),
        (ClientMessage::Switch { forward: true }, "07 01"),
        (
            ClientMessage::JoinLobby(LobbyJoin {
                join: join(Request::default()),
                shows_list: true,
                wants_game: false,
                challenge: Some(challenge()),
            }),
            "08 03616461 01 07070707070707070707070707070707 00 00 00 00 00 00 00 00 00 01 00 01 0162 0303",
        ),
        (ClientMessage::Look { part: "b".into(), skip: 50 }, "09 0162 32"),
        (ClientMessage::Seek(Request::default()), "0a 00 00 00 00 00"),
        (ClientMessage::ToLobby { resigns: Some(5) }, "0b 0105"),
        (ClientMessage::Follow(name("b")), "0c 0162"),
        (ClientMessage::Challenge(challenge()), "0d 0162 0303"),
        (ClientMessage::Withdraw, "0e"),
        (ClientMessage::Answer { id: 4, accept: true }, "0f 04 01"),
        (
            ClientMessage::JoinWork(LobbyJoin {
                join: join(Request::default()),
                shows_list: true,
                wants_game: false,
                challenge: None,
            }),
            "10 03616461 01 07070707070707070707070707070707 00 00 00 00 00 00 00 00 00 01 00 00",
        ),
        (ClientMessage::Report(report), "11 07 02 01 09 0132 020300 01 02 0178 010c"),
        (ClientMessage::Hand(true), "12 01"),
        (ClientMessage::Recording { from: 3, sets: vec![1, 511] }, "13 03 02 01 fbff01"),
    ]
}

fn server_golden() -> Vec<(ServerMessage, &'static str)> {
    let snapshot = Snapshot {
        id: 5,
        you: Some(Mark::X),
        seats: [
            Seat { name: name("a"), kind: Kind::Program, wins: 1, held_ms: Some(9) },
            Seat { name: name("b"), kind: Kind::Ai(Level::Perfect), wins: 2, held_ms: None },
        ],
        ties: 3,
        game: Game::try_from((Shape::CLASSIC, Mark::O, vec![Square::new(1, 2)])).unwrap(),
        ending: Some(Ending { winner: Some(Mark::O), reason: Reason::Time }),
        clock_ms: Some(1000),
        tournament: true,
    };
    let standing = Standing { rank: 1, name: name("a"), wins: 2, ties: 3, losses: 4 };
    let doing = Doing::Playing(name("b"));
    let page = LobbyPage {
        part: "a".into(),
        people: vec![Person { name: name("a"), is_program: false, takes_challenges: true, doing }],
        next: Some(50),
        others: 51,
        tournaments: vec![OpenTournament { room: name("r"), entrants: 2 }],
    };
    let invitation = Invitation { id: 4, from: name("a"), shape: Shape::CLASSIC, is_offer: true };
    let lesson = Lesson {
        name: "a".into(),
        parts: vec!["f".into()],
        points: 100,
        file: "t".into(),
        files: vec![CourseFile { name: "n".into(), text: "x".into() }],
        checks_uploads: true,
    };
    let status = WorkStatus { hands_ahead: Some(2), ai: Some("x".into()) };
    vec![
        (ServerMessage::Ping, "00"),
        (ServerMessage::Welcome { name: name("ada") }, "01 03616461"),
        (ServerMessage::Waiting { whom: "x".into(), ai_in_ms: Some(10_000) }, "02 0178 01fb1027"),
        (
            ServerMessage::Match(snapshot),
            "03 05 0100 016102010109 016203020200 03 030301010102 01010103 01fbe803 01",
        ),
        (ServerMessage::Refused("x".into()), "04 0178"),
        (ServerMessage::Notice("x".into()), "05 0178"),
        (ServerMessage::Goodbye { redial: true, reason: "x".into() }, "06 01 0178"),
        (ServerMessage::RematchOffered, "07"),
        (ServerMessage::Entrants { room: name("r"), names: vec![name("a")] }, "08 0172 010161"),
        (ServerMessage::Rank { standing: standing.clone(), of: 5 }, "09 010161020304 05"),
        (
            ServerMessage::Table { room: name("r"), standings: vec![standing.clone()] },
            "0a 0172 01010161020304",
        ),
        (
            ServerMessage::Progress { standing: standing.clone(), of: 5, left_ms: Some(9) },
            "0b 010161020304 05 0109",
        ),
        (
            ServerMessage::PastTable { room: name("r"), standings: vec![standing] },
            "0c 0172 01010161020304",
        ),
        (ServerMessage::Round("x".into()), "0d 0178"),
        (ServerMessage::Lobby(page), "0e 0161 01 0161 00 01 040162 0132 33 01 0172 02"),
        (ServerMessage::Idle, "0f"),
        (ServerMessage::Following(name("a")), "10 0161"),
        (
            ServerMessage::Challenges { sent: Some(challenge()), received: vec![invitation] },
            "11 01 0162 0303 01 04 0161 0303 01",
        ),
        (ServerMessage::Announcement(Announcement::Paused(Some("x".into()))), "12 00 010178"),
        (ServerMessage::Announcement(Announcement::Resumed), "12 01"),
        (ServerMessage::Announcement(Announcement::Said("x".into())), "12 02 0178"),
        (ServerMessage::LineTakenDown, "13"),
        (ServerMessage::Lesson(Box::new(lesson)), "14 0161 010166 64 0174 01016e0178 01"),
        (ServerMessage::Work(status), "15 0102 010178"),
    ]
}

fn frame(hex: &str) -> Vec<u8> {
    let hex = hex.replace(' ', "");
    let body =
        (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap());
    (hex.len() as u32 / 2).to_be_bytes().into_iter().chain(body).collect()
}

fn decode<D: Decoder + Default>(bytes: &[u8]) -> Result<Option<D::Item>, D::Error> {
    D::default().decode(&mut bytes.into())
}

fn assert_golden<M: Debug + PartialEq, E, D>(golden: Vec<(M, &str)>)
where
    E: for<'a> Encoder<&'a M, Error = WireError> + Default,
    D: Decoder<Item = M, Error = WireError> + Default,
{
    for (message, hex) in golden {
        let mut bytes = BytesMut::new();
        E::default().encode(&message, &mut bytes).unwrap();
        assert_eq!(bytes, frame(hex), "{message:?}");
        assert_eq!(decode::<D>(&bytes).unwrap(), Some(message));
    }
}

#[test]
fn every_message_has_its_golden_bytes() {
    assert_golden::<_, ClientCodec, ServerCodec>(client_golden());
    assert_golden::<_, ServerCodec, ClientCodec>(server_golden());
    let count = |hexes: Vec<&str>| hexes.iter().map(|hex| &hex[..2]).collect::<HashSet<_>>().len();
    let from_clients = client_golden().into_iter().map(|(_, hex)| hex).collect();
    let from_servers = server_golden().into_iter().map(|(_, hex)| hex).collect();
    assert_eq!(count(from_clients), ClientMessage::VARIANTS.len());
    assert_eq!(count(from_servers), ServerMessage::VARIANTS.len());
}

/// Serde numbers the variants in their order, so only the encoded bytes can show a change.
#[test]
fn every_value_of_every_small_enum_has_its_golden_byte() {
    fn first_bytes<T: serde::Serialize>(values: impl IntoIterator<Item = T>) -> Vec<u8> {
        values.into_iter().map(|value| bincode::options().serialize(&value).unwrap()[0]).collect()
    }
    use Reason::*;
    assert_eq!(first_bytes([Line, Full, Resigned, Time, Absent, Forfeit]), [0, 1, 2, 3, 4, 5]);
    assert_eq!(first_bytes([First::Me, First::Opponent, First::Random]), [0, 1, 2]);
    assert_eq!(first_bytes([Level::Random, Level::Tactical, Level::Perfect]), [0, 1, 2]);
    assert_eq!(first_bytes([Mark::X, Mark::O]), [0, 1]);
    let kinds = [Kind::Terminal, Kind::Browser, Kind::Program, Kind::Ai(Level::Random)];
    assert_eq!(first_bytes(kinds), [0, 1, 2, 3]);
    let opponents = [Opponent::Anyone, Opponent::Human, Opponent::Ai, Opponent::Room(name("r"))];
    assert_eq!(first_bytes(opponents), [0, 1, 2, 3]);
    use Doing::*;
    let doings = [Free, Waiting, Watching, PlayingAi, Playing(name("a")), InTournament(name("r"))];
    assert_eq!(first_bytes(doings), [0, 1, 2, 3, 4, 5]);
}

/// In memory the greeting never has to wait.
fn at_once<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(future)
}

#[test]
fn the_greeting_has_its_golden_bytes() {
    let mut bytes = Vec::new();
    at_once(write_greeting(&mut bytes, VERSION)).unwrap();
    assert_eq!(bytes, b"ttt:\x00\x01\r\n");
    assert_eq!(at_once(read_greeting(&mut &b"ttt:\x01\x02\r\n"[..])).unwrap(), 258);
}

#[test]
fn a_client_skips_a_message_from_the_future() {
    let unknown = server_golden().last().map(|(_, hex)| frame(hex)[4] + 1).unwrap();
    let bytes = [frame(&format!("{unknown:02x} ffff")), frame("00")].concat();
    assert_eq!(decode::<ClientCodec>(&bytes).unwrap(), Some(ServerMessage::Ping));
}

#[test]
fn a_long_frame_is_refused_from_its_header() {
    assert!(matches!(decode::<ServerCodec>(&1024u32.to_be_bytes()), Ok(None)));
    assert!(matches!(
        decode::<ServerCodec>(&1025u32.to_be_bytes()),
        Err(WireError::TooLong { .. })
    ));
    assert!(matches!(decode::<ClientCodec>(&[0, 0x10, 0, 1]), Err(WireError::TooLong { .. })));
}

#[test]
fn forged_contents_are_malformed() {
    let endless_name = "01 fd ffffffffffffff7f";
    let square_played_twice = "03 05 00 0161000000 0162000000 00 030300 02 0000 0000 00 00 00";
    let endless_game = "03 05 00 0161000000 0162000000 00 030300 fd ffffffffffffff7f";
    for hex in ["", "00 00", "01 011b", endless_name, square_played_twice, endless_game] {
        assert!(
            matches!(decode::<ClientCodec>(&frame(hex)), Err(WireError::Malformed(_))),
            "{hex}"
        );
    }
}

#[test]
fn a_servers_text_cannot_command_a_terminal() {
    let notice = decode::<ClientCodec>(&frame("05 04 1b5b324a")).unwrap();
    assert_eq!(notice, Some(ServerMessage::Notice("\u{fffd}[2J".into())));
}

fn hostile_bytes() -> impl Strategy<Value = Vec<u8>> {
    let client = client_golden().into_iter().map(|(_, hex)| frame(hex));
    let server = server_golden().into_iter().map(|(_, hex)| frame(hex));
    let genuine: Vec<_> = client.chain(server).chain([b"ttt:\x00\x01\r\n".to_vec()]).collect();
    let edits = prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4);
    let mutated = (prop::sample::select(genuine), edits).prop_map(|(mut bytes, edits)| {
        edits.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        bytes
    });
    prop_oneof![1 => any::<Vec<u8>>(), 4 => mutated]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn hostile_bytes_cause_no_panic_and_no_large_allocation(bytes in hostile_bytes()) {
        let server = allocation_counter::measure(|| drop(decode::<ServerCodec>(&bytes)));
        prop_assert!(server.bytes_max < 8 * 1024);
        let client = allocation_counter::measure(|| drop(decode::<ClientCodec>(&bytes)));
        prop_assert!(client.bytes_max < 1100 * 1024);
        let greeted = bytes.starts_with(b"ttt:") && bytes.get(6..8) == Some(b"\r\n");
        prop_assert_eq!(at_once(read_greeting(&mut &bytes[..])).is_ok(), greeted);
    }
}
