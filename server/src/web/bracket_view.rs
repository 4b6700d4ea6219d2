//! The JSON for a knockout's bracket on the wall, and for a game that is enlarged there.

use serde::Serialize;
use ttt_hub::MatchId;
use ttt_hub::records::{By, Pairing, Phase};
use ttt_hub::view::wall_bracket::{EnlargedGame, WallBracket, WallPairing};
use ttt_hub::words::in_seconds;
use ttt_protocol::Name;

use super::view::MatchView;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BracketView {
    room: Name,
    title: String,
    has_champion: bool,
    rounds: Vec<RoundView>,
}

#[derive(Serialize)]
struct RoundView {
    title: String,
    pairings: Vec<PairingView>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PairingView {
    #[serde(flatten)]
    pairing: Pairing<Name>,
    /// Both are empty until a game has counted.
    points: [String; 2],
    /// Why it was decided as it was, or what is going on.
    note: String,
    /// Both sides are known, and it may still be decided.
    is_open: bool,
    games: Vec<u64>,
}

#[derive(Serialize)]
pub(super) struct EnlargedView {
    r#match: MatchView,
    /// All the games of its pairing, oldest first. Outside a knockout, it is alone.
    games: Vec<u64>,
    /// Who has the star. In a knockout that is the pairing's winner, and never one game's.
    winner: Option<Name>,
    /// How the pairing was decided, or its score so far.
    pairing: String,
}

impl BracketView {
    pub(super) fn new(bracket: &WallBracket) -> BracketView {
        let room = &bracket.room;
        let title = match (bracket.champion(), bracket.phase) {
            (Some(name), _) => format!("★ {name} is the champion of {room}"),
            (None, Phase::Finished) => format!("{room} is over, with no champion"),
            (None, Phase::Closing) => format!("{room} was stopped. Its last games are ending"),
            (None, Phase::Open | Phase::Running) => format!("Knockout {room}"),
        };
        let mut rounds = Vec::new();
        for (number, round) in (bracket.first_round..).zip(&bracket.rounds) {
            let title = match round.len() {
                1 => "Final".into(),
                2 => "Semi-finals".into(),
                _ => format!("Round {number}"),
            };
            let pairings = round.iter().map(|shown| PairingView::new(shown, bracket.phase));
            rounds.push(RoundView { title, pairings: pairings.collect() });
        }
        let has_champion = bracket.champion().is_some();
        BracketView { room: room.clone(), title, has_champion, rounds }
    }
}

impl PairingView {
    fn new(shown: &WallPairing, phase: Phase) -> PairingView {
        let pairing = shown.pairing.clone();
        let note = match (pairing.by, pairing.thinking.map(in_seconds)) {
            (_, Some([a, b])) => format!("time: {a} to {b}"),
            (Some(By::Forfeit), _) => "by forfeit".into(),
            (Some(By::Bye), _) => "bye".into(),
            (Some(_), _) => "on points".into(),
            (None, _) if shown.is_playing => "playing".into(),
            (None, _) if phase != Phase::Running => "stopped".into(),
            (None, _) => String::new(),
        };
        let mut points = [String::new(), String::new()];
        if shown.half_points != [0, 0] {
            points = shown.half_points.map(points_text);
        }
        let is_open = pairing.by.is_none()
            && pairing.a.is_some()
            && pairing.b.is_some()
            && phase != Phase::Finished;
        PairingView { pairing, points, note, is_open, games: game_ids(shown) }
    }
}

impl EnlargedView {
    pub(super) fn new(EnlargedGame { snapshot, bracket }: &EnlargedGame) -> EnlargedView {
        let winner = snapshot.ending.and_then(|ending| ending.winner);
        let mut view = EnlargedView {
            r#match: MatchView::new(snapshot),
            games: vec![snapshot.id],
            winner: winner.map(|mark| snapshot.seat(mark).name.clone()),
            pairing: String::new(),
        };
        if let Some(bracket) = bracket
            && let Some(shown) = bracket.pairing_with(MatchId(snapshot.id))
        {
            view.games = game_ids(shown);
            view.winner = shown.pairing.winner.clone();
            view.pairing = describe(shown, bracket);
        }
        view
    }
}

fn game_ids(shown: &WallPairing) -> Vec<u64> {
    shown.games.iter().map(|id| id.0).collect()
}

fn points_text(halves: u32) -> String {
    match (halves / 2, halves % 2) {
        (0, 1) => "½".into(),
        (whole, 1) => format!("{whole}½"),
        (whole, _) => whole.to_string(),
    }
}

/// A pairing's state, in a sentence.
fn describe(shown: &WallPairing, bracket: &WallBracket) -> String {
    let Pairing { a: Some(a), b: Some(b), winner, by, thinking } = &shown.pairing else {
        return String::new();
    };
    let Some(winner) = winner else {
        let [points_of_a, points_of_b] = shown.half_points.map(points_text);
        return format!("Points: {a} {points_of_a}, {b} {points_of_b}.");
    };
    let how = if let Some(mut times) = *thinking {
        times.sort();
        let [less, more] = in_seconds(times);
        format!("with less thinking time: {less} against {more}")
    } else if *by == Some(By::Games) {
        "on points".into()
    } else {
        "by forfeit".into()
    };
    let last_round = bracket.rounds.last().map_or(&[][..], Vec::as_slice);
    if last_round.iter().any(|last| last.games == shown.games) {
        format!("{winner} is the champion of {}, {how}.", bracket.room)
    } else {
        format!("{winner} goes on, {how}.")
    }
}
