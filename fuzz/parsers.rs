//! Feeds arbitrary bytes to everything that parses outside input. The first byte picks the parser.

#![no_main]
// The parsers are private to their crates, so their files are included here, and only partly used.
#![allow(dead_code)]

#[path = "../client/src/grade/layout.rs"]
mod layout;
#[path = "../server/src/roster/mod.rs"]
mod roster;
#[path = "../client/src/text/typed.rs"]
mod typed;
#[path = "../server/src/cli/when.rs"]
mod when;

use std::path::{Component, PathBuf};

use futures_util::FutureExt;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;
use ttt_protocol::{ClientCodec, ServerCodec, Shape, read_greeting};

// These two modules hold the only names that those files take from the rest of the server.
mod hub {
    pub mod dismissal {
        #[derive(Debug)]
        pub enum Dismissal {
            NotOnRoster,
            Namesakes,
        }
    }
}

mod journal {
    pub type Date = i64;
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, mut bytes)) = input.split_first() else { return };
    let text = String::from_utf8_lossy(bytes);
    match choice % 7 {
        0 => decode(ServerCodec::default(), bytes),
        1 => decode(ClientCodec::default(), bytes),
        2 => drop(read_greeting(&mut bytes).now_or_never()),
        3 => drop(typed::parse_move(&text, Shape::new(3 + choice % 13, None).unwrap())),
        4 => drop(roster::file::parse(bytes)),
        5 => drop(when::parse(&text)),
        _ => sort_into_submissions(&text),
    }
});

fn decode(mut codec: impl Decoder, bytes: &[u8]) {
    let mut buffer = BytesMut::from(bytes);
    while let Ok(Some(_)) = codec.decode(&mut buffer) {}
}

fn sort_into_submissions(names: &str) {
    let paths = names.lines().filter_map(layout::safe_path);
    let items: Vec<_> = paths.map(|path| layout::Item { path, is_folder: false }).collect();
    for submission in layout::submissions(&items) {
        for parts in submission.files.keys() {
            let path: PathBuf = parts.iter().collect();
            assert!(path.components().all(|part| matches!(part, Component::Normal(_))));
        }
    }
}
