//! Feeds arbitrary bytes to everything that parses outside input. The first byte picks the parser.

#![no_main]

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use futures_util::FutureExt;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;
use ttt_class::entry::{Entry, Kind};
use ttt_class::gradebook::{GradebookOptions, Import};
use ttt_class::layout::{self, Download, Layout};
use ttt_class::sheet::Sheet;
use ttt_class::{Class, GradeOptions};
use ttt_grader::ai::GradedSides;
use ttt_grader::assignment::{self, set_points};
use ttt_grader::run::SourceFile;
use ttt_hub::classroom::SavedClassroom;
use ttt_hub::{Arrival, ConnId, Event, Hub, Saved, Settings};
use ttt_protocol::{
    ClientCodec, ClientMessage, Join, Key, LobbyJoin, Recording, Request, ServerCodec, Shape,
    read_greeting,
};
use ttt_screen::from_page::FromPage;
use ttt_screen::{Address, typed};
use ttt_sheets::Table;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, mut bytes)) = input.split_first() else { return };
    let text = String::from_utf8_lossy(bytes);
    let variant = usize::from(choice / 13);
    match choice % 13 {
        0 if variant % 2 == 1 => work(bytes),
        0 => decode(ServerCodec::default(), bytes),
        1 => decode(ClientCodec::default(), bytes),
        2 => drop(read_greeting(&mut bytes).now_or_never()),
        3 => drop(typed::parse_move(&text, Shape::new(3 + choice / 20, None).unwrap())),
        4 => drop(text.parse::<Address>()),
        5 => drop(set_points(&mut assignment::find("java-lab").unwrap(), &text)),
        6 => drop(SourceFile::from_bytes(
            Path::new(["a.ipynb", "a.py", "A.java"][variant % 3]),
            bytes,
        )),
        7 => import(b"student,id,score,out_of\nleeann,12,7.5,10\nBo Ng,,3\n", bytes),
        8 => {
            import(bytes, b"Student,ID,Section,Lab\n    Points Possible,,,10\n\"Lee, Ann\",12,A,\n")
        }
        9 => drop(serde_json::from_slice::<FromPage>(bytes)),
        10 => read_assignment(bytes, variant),
        11 => read_zip(bytes),
        _ => read_layout(&text, variant),
    }
});

fn decode(mut codec: impl Decoder, bytes: &[u8]) {
    let mut buffer = BytesMut::from(bytes);
    while let Ok(Some(_)) = codec.decode(&mut buffer) {}
}

/// A working student's messages, such as reports and recordings, go all the way into a hub.
fn work(bytes: &[u8]) {
    let lesson = assignment::find("java-lab").unwrap().to_lesson(false);
    let classroom = Some(SavedClassroom { lesson, students: Vec::new() });
    let mut hub = Hub::new(Settings::DEFAULT, 0, Saved { classroom, ..Saved::default() });
    let join = Join::new("ada".parse().unwrap(), Key([0; 16]), Request::default());
    let join = LobbyJoin { join, shows_list: true, wants_game: false, challenge: None };
    let arrival = Box::new(Arrival::at_work(join, ttt_protocol::Kind::Terminal));
    hub.handle_event(Duration::ZERO, Event::Joined(ConnId(0), arrival));
    let (mut codec, mut buffer) = (ServerCodec::default(), BytesMut::from(bytes));
    while let Ok(Some(message)) = codec.decode(&mut buffer) {
        hub.handle_event(Duration::ZERO, Event::Received(ConnId(0), message));
    }
    // A whole recording is too long to come about by chance.
    let sets = bytes.iter().map(|&byte| u16::from(byte)).cycle().take(Recording::LENGTH).collect();
    hub.handle_event(
        Duration::ZERO,
        Event::Received(ConnId(0), ClientMessage::Recording { from: 0, sets }),
    );
    hub.class();
}

/// An export is read by the same code as a roster.
fn import(sheet: &[u8], export: &[u8]) {
    if let (Ok(sheet), Ok(export)) = (Table::from_bytes(sheet), Table::from_bytes(export)) {
        let options = GradebookOptions { column: "a".into(), ..GradebookOptions::default() };
        let _ = Sheet::of(&sheet).and_then(|sheet| Import::of(&sheet, &export, &options));
    }
}

/// Each line is a path. What follows an empty line is the text of every file.
fn read_layout(text: &str, variant: usize) {
    let (paths, contents) = text.split_once("\n\n").unwrap_or((text, ""));
    let entry = |path: &str| {
        let path = path.split('/').take(100).map(str::to_owned).collect();
        Entry { path, kind: Kind::File, size: 0 }
    };
    let entries: Vec<Entry> = paths.lines().map(entry).collect();
    let read_text = |_| Ok(contents.to_owned());
    let download =
        Download { entries: &entries, read_text: &read_text, has_functions: &|at| at % 3 > 0 };
    let chosen =
        <Layout as strum::VariantNames>::VARIANTS.get(variant).map(|name| name.parse().unwrap());
    if let Ok(reading) = layout::read(&download, chosen, None) {
        let mut claimed = HashSet::new();
        let has_one_owner = reading.claims.iter().all(|claim| claimed.insert(claim.entry));
        assert!(has_one_owner || reading.layout == Layout::Gradescope);
    }
}

/// Random bytes are seldom a whole file, so they are also tried inside a built-in one.
fn read_assignment(bytes: &[u8], variant: usize) {
    let read_starter = |_: &str| Ok(Vec::new());
    let lines: Vec<&str> = assignment::BUILT_IN[variant % 3].file.split_inclusive('\n').collect();
    let (before, after) = lines.split_at(variant.min(lines.len()));
    let inside = [before.concat().as_bytes(), bytes, after.concat().as_bytes()].concat();
    let as_a_call =
        [lines.concat().as_bytes(), b"[[part]]\nrole='place'\ncall='", bytes, b"'"].concat();
    for file in [bytes, &inside, &as_a_call] {
        let _ = assignment::parse(file, &read_starter);
    }
}

fn read_zip(bytes: &[u8]) {
    let file = tempfile::Builder::new().suffix(".zip").tempfile().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let options = GradeOptions {
        path: file.path().into(),
        late: Vec::new(),
        out: None,
        update: false,
        overwrite: false,
        layout: None,
        depth: None,
        assignment: None,
        adapters: Vec::new(),
        side: GradedSides::Both,
        timeout: Duration::MAX,
        budget: Duration::MAX,
        jobs: None,
        no_sandbox: false,
    };
    if let Ok(class) = Class::read(&options) {
        class.list();
    }
}
