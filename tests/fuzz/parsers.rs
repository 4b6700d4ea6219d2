//! Feeds arbitrary bytes to everything that parses outside input. The first byte picks the parser.

#![no_main]
// Two parsers are private to their crates, so their files are included here, and only partly used.
#![allow(dead_code)]

#[path = "../../client/src/text/typed.rs"]
mod typed;
#[path = "../../server/src/instructor/when.rs"]
mod when;

use std::collections::HashSet;
use std::path::Path;

use futures_util::FutureExt;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;
use ttt_grader::assignment::{self, set_points};
use ttt_grader::class::entry::{Entry, Kind};
use ttt_grader::class::gradebook::{GradebookOptions, Import};
use ttt_grader::class::layout::{self, Download, Layout};
use ttt_grader::class::sheet::Sheet;
use ttt_grader::run::SourceFile;
use ttt_protocol::{ClientCodec, ServerCodec, Shape, read_greeting};
use ttt_sheets::Table;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, mut bytes)) = input.split_first() else { return };
    let text = String::from_utf8_lossy(bytes);
    let variant = usize::from(choice / 10);
    match choice % 10 {
        0 => decode(ServerCodec::default(), bytes),
        1 => decode(ClientCodec::default(), bytes),
        2 => drop(read_greeting(&mut bytes).now_or_never()),
        3 => drop(typed::parse_move(&text, Shape::new(3 + choice % 13, None).unwrap())),
        4 => drop(when::parse(&text)),
        5 => drop(set_points(&mut assignment::find("java-lab").unwrap(), &text)),
        6 => drop(SourceFile::from_bytes(
            Path::new(["a.ipynb", "a.py", "A.java"][variant % 3]),
            bytes,
        )),
        7 => import(b"student,id,score,out_of\nleeann,12,7.5,10\nBo Ng,,3\n", bytes),
        8 => {
            import(bytes, b"Student,ID,Section,Lab\n    Points Possible,,,10\n\"Lee, Ann\",12,A,\n")
        }
        _ => read_layout(&text, variant),
    }
});

fn decode(mut codec: impl Decoder, bytes: &[u8]) {
    let mut buffer = BytesMut::from(bytes);
    while let Ok(Some(_)) = codec.decode(&mut buffer) {}
}

/// An export is read by the same code as a roster.
fn import(sheet: &[u8], export: &[u8]) {
    if let (Ok(sheet), Ok(export)) = (Table::from_bytes(sheet), Table::from_bytes(export)) {
        let mut options = GradebookOptions::default();
        options.column = "a".into();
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
