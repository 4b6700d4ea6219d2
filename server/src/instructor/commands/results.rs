//! `ttt-server results`: every finished match, as CSV or JSON.

use anyhow::{Result, ensure};
use serde_json::json;
use ttt_protocol::Name;

use super::export::Export;
use crate::instructor::when::{Period, date_text};
use crate::store::Store;
use crate::store::history::StoredMatch;
use crate::store::words::StoredWord;

#[rustfmt::skip]
const COLUMNS: [&str; 14] = [
    "match", "started", "x", "o", "first", "size", "win", "result", "reason", "moves", "tournament",
    "tournament_id", "x_kind", "o_kind",
];

#[derive(clap::Args)]
pub(crate) struct ResultsOptions {
    #[command(flatten)]
    period: Period,
    /// Only the games of the tournaments with this word
    #[arg(long, value_name = "ROOM")]
    tournament: Option<Name>,
    /// Print one JSON array instead
    #[arg(long)]
    json: bool,
}

pub(super) fn print(store: &Store, options: ResultsOptions) -> Result<()> {
    let period = options.period.dates()?;
    let word = options.tournament.as_ref();
    if let Some(word) = word {
        let is_known = store.tournaments()?.iter().any(|it| it.word.folded() == word.folded());
        ensure!(is_known, "there is no tournament called {word}; see ttt-server tournament list");
    }
    let mut export = Export::begin(std::io::stdout().lock(), COLUMNS, options.json)?;
    store.for_each_match(&period, word, |StoredMatch { record, started, tournament }| {
        let Some(ending) = record.ending else { return anyhow::Ok(()) };
        let game = &record.game;
        let [x, o] = &record.seats;
        let no_winner = if ending.is_tie() { "tie" } else { "none" };
        Ok(export.row([
            json!(record.id.0),
            json!(date_text(started)),
            json!(x.name),
            json!(o.name),
            json!(game.first()),
            json!(game.shape().size()),
            json!(game.shape().win()),
            json!(ending.winner.map_or(no_winner, StoredWord::word)),
            json!(ending.reason.word()),
            game.moves().iter().map(|&square| game.shape().position(square)).collect(),
            json!(tournament),
            json!(record.tournament.map(|id| id.0)),
            json!(kind_word(x.kind)),
            json!(kind_word(o.kind)),
        ])?)
    })?;
    Ok(export.end()?)
}

/// The AI's level is in its name.
fn kind_word(kind: ttt_protocol::Kind) -> &'static str {
    if let ttt_protocol::Kind::Ai(_) = kind { "ai" } else { kind.word() }
}
