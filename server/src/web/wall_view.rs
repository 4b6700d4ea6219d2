//! The JSON that the wall's page reads.

use serde::Serialize;
use ttt_hub::classroom::view::ClassTotals;
use ttt_hub::records::Phase;
use ttt_hub::view::wall::{MainArea, Wall, WallTournament};
use ttt_protocol::{Announcement, Ending, Mark, Name, Reason, Snapshot};
use ttt_screen::counted;

use super::bracket_view::BracketView;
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
    /// Counted from 1.
    page: usize,
    pages: usize,
    is_paused: bool,
    champion: Option<String>,
    announcements: Vec<String>,
    boards: Vec<Option<MatchView>>,
    table: Option<TableView>,
    bracket: Option<BracketView>,
    class: Option<ClassTotals>,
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
        let mut class = None;
        match wall.main {
            MainArea::Boards(places) => {
                boards.extend(places.iter().map(|place| place.as_ref().map(MatchView::new)))
            }
            MainArea::Table(room, standings) => table = Some(TableView::new(&room, &standings)),
            MainArea::Class(totals) => class = Some(totals),
            MainArea::Bracket(shown) => bracket = Some(BracketView::new(&shown)),
        }
        let is_pause = |said: &Announcement| matches!(said, Announcement::Paused(_));
        let has_downloads = site.downloads.has_any();
        Box::new(WallView {
            command: invitation.command_for(open_room),
            url: format!("{}{query}", invitation.url),
            query,
            needs_password: site.admission.password.is_some(),
            get_url: if has_downloads { Some(format!("{}get", invitation.url)) } else { None },
            summary: counted(wall.live, "live game"),
            page: wall.page,
            pages: wall.pages,
            is_paused: wall.announcements.iter().any(is_pause),
            champion: wall.champion.map(|(room, name)| format!("★ {name} won {room}")),
            announcements: wall.announcements.iter().map(ToString::to_string).collect(),
            boards,
            table,
            bracket,
            class,
            when_empty: if wall
                .tournaments
                .iter()
                .any(|one| one.phase == Phase::Running && one.all_awaited == 0)
            {
                "The next games are about to begin."
            } else if wall.has_history {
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

fn result(ended: &Snapshot) -> String {
    let name = |mark| &ended.seat(mark).name;
    let x = name(Mark::X);
    let o = name(Mark::O);
    match ended.ending {
        Some(Ending { winner: Some(winner), reason }) => {
            let how = match reason {
                Reason::Line | Reason::Full => "",
                Reason::Resigned => ", who resigned",
                Reason::Time => " on time",
                Reason::Absent => ", who stayed away",
                Reason::Forfeit => " by forfeit",
            };
            format!("{} beat {}{how}", name(winner), name(winner.other()))
        }
        Some(ending) if ending.is_tie() => format!("{x} tied with {o}"),
        _ => format!("{x} and {o}: no result"),
    }
}
