//! The JSON that the wall's page reads.

use serde::Serialize;
use ttt_hub::records::{By, Pairing, Phase};
use ttt_hub::view::wall::{MainArea, Wall, WallTournament};
use ttt_hub::view::wall_bracket::{WallBracket, WallPairing};
use ttt_protocol::{Mark, Name, Snapshot};
use ttt_screen::counted;

use super::site::Site;
use super::view::{MatchView, TableView, millis};
use crate::net::invitation::query_for;
use crate::store::words::StoredWord;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct WallView {
    command: String,
    url: String,
    /// What the address of the QR code ends with.
    query: String,
    needs_password: bool,
    get_url: Option<String>,
    summary: String,
    champion: Option<String>,
    announcements: Vec<String>,
    boards: Vec<Option<MatchView>>,
    table: Option<TableView>,
    bracket: Option<BracketView>,
    /// What to say when there are no boards and no table.
    when_empty: &'static str,
    waiting: Vec<Name>,
    all_waiting: usize,
    results: Vec<ResultView>,
    tournaments: Vec<TournamentView>,
}

#[derive(Serialize)]
struct ResultView {
    text: String,
    id: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct BracketView {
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
    note: &'static str,
    /// Both sides are known, and it may still be decided.
    is_open: bool,
    games: Vec<u64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TournamentView {
    phase: &'static str,
    entrants: usize,
    arena_ms: Option<u128>,
    table: TableView,
    awaited: Vec<Name>,
    all_awaited: usize,
}

impl WallView {
    pub(super) fn new(wall: Wall, site: &Site) -> Box<WallView> {
        let invitation = site.inviter.best();
        let open = wall.tournaments.iter().find(|tournament| tournament.takes_entrants);
        let open_room = open.map(|tournament| &tournament.room);
        let query = query_for(open_room);
        let mut boards = Vec::new();
        let mut table = None;
        let mut bracket = None;
        match wall.main {
            MainArea::Boards(places) => {
                boards.extend(places.iter().map(|place| place.as_ref().map(MatchView::new)))
            }
            MainArea::Table(room, standings) => table = Some(TableView::new(&room, &standings)),
            MainArea::Bracket(shown) => bracket = Some(BracketView::new(shown)),
        }
        let mut summary = counted(wall.live, "live game");
        if wall.pages > 1 {
            summary += &format!(", page {} of {}", wall.page, wall.pages);
        }
        let has_downloads = site.downloads.has_any();
        Box::new(WallView {
            command: invitation.command_for(open_room),
            url: format!("{}{query}", invitation.url),
            query,
            needs_password: site.admission.password.is_some(),
            get_url: if has_downloads { Some(format!("{}get", invitation.url)) } else { None },
            summary,
            champion: wall.champion.map(|(room, name)| format!("★ {name} won {room}")),
            announcements: wall.announcements.iter().map(ToString::to_string).collect(),
            boards,
            table,
            bracket,
            when_empty: if wall.has_history {
                "No game is under way."
            } else {
                "No games yet. Come and play!"
            },
            results: wall
                .results
                .iter()
                .map(|ended| ResultView { text: result(ended), id: ended.id })
                .collect(),
            tournaments: wall.tournaments.iter().map(TournamentView::new).collect(),
            waiting: wall.waiting,
            all_waiting: wall.all_waiting,
        })
    }
}

impl TournamentView {
    fn new(tournament: &WallTournament) -> TournamentView {
        TournamentView {
            phase: tournament.phase.word(),
            entrants: tournament.entrants,
            arena_ms: millis(tournament.arena_left),
            table: TableView::new(&tournament.room, &tournament.standings),
            awaited: tournament.awaited.clone(),
            all_awaited: tournament.all_awaited,
        }
    }
}

impl BracketView {
    fn new(bracket: WallBracket) -> BracketView {
        let WallBracket { room, phase, first_round, rounds } = bracket;
        let last = rounds.last().and_then(|round| round.first());
        let champion = last.and_then(|last| last.pairing.winner.clone());
        let title = match (&champion, phase) {
            (Some(name), _) => format!("★ {name} is the champion of {room}"),
            (None, Phase::Finished) => format!("{room} is over, with no champion"),
            (None, Phase::Closing) => format!("{room} was stopped. Its last games are ending"),
            (None, Phase::Open | Phase::Running) => format!("Knockout {room}"),
        };
        let mut views = Vec::new();
        for (number, round) in (first_round..).zip(rounds) {
            let title = match round.len() {
                1 => "Final".into(),
                2 => "Semi-finals".into(),
                _ => format!("Round {number}"),
            };
            let pairings = round.into_iter().map(|shown| PairingView::new(shown, phase)).collect();
            views.push(RoundView { title, pairings });
        }
        BracketView { room, title, has_champion: champion.is_some(), rounds: views }
    }
}

impl PairingView {
    fn new(shown: WallPairing, phase: Phase) -> PairingView {
        let WallPairing { pairing, half_points, games, is_playing } = shown;
        let note = match pairing.by {
            Some(By::Games) => "on points",
            Some(By::Time) => "less thinking time",
            Some(By::Forfeit) => "by forfeit",
            Some(By::Bye) => "bye",
            None if is_playing => "playing",
            None if phase != Phase::Running => "stopped",
            None => "",
        };
        let mut points = [String::new(), String::new()];
        if half_points != [0, 0] {
            points = half_points.map(|halves| match (halves / 2, halves % 2) {
                (0, 1) => "½".into(),
                (whole, 1) => format!("{whole}½"),
                (whole, _) => whole.to_string(),
            });
        }
        let is_open = pairing.by.is_none()
            && pairing.a.is_some()
            && pairing.b.is_some()
            && phase != Phase::Finished;
        PairingView { pairing, points, note, is_open, games: games.iter().map(|id| id.0).collect() }
    }
}

fn result(ended: &Snapshot) -> String {
    let name = |mark| &ended.seat(mark).name;
    let x = name(Mark::X);
    let o = name(Mark::O);
    match ended.ending.and_then(|ending| ending.winner) {
        Some(winner) => format!("{} beat {}", name(winner), name(winner.other())),
        None if ended.ending.is_some_and(|ending| ending.is_tie()) => format!("{x} tied with {o}"),
        None => format!("{x} and {o}: no result"),
    }
}
