//! The JSON that the pages read. It is worked out in full, so that they hold no rules.
//! `pages/types.js` has the same types.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use ttt_protocol::screen::counted;
use ttt_protocol::screen::{
    Choice, HURRY, LobbyView, Prompt, Rejoin, Row, Scene, Screen, Time, TurningPoint,
};
use ttt_protocol::{Challenge, Kind, Mark, Name, Request, Shape, Snapshot, Square, Standing};

use super::site::Site;
use crate::net::goodbye::Field;
use crate::net::invitation::query_for;
use crate::store::words::StoredWord;
use ttt_hub::records::Bracket;
use ttt_hub::view::wall::MainArea;
use ttt_hub::view::wall::Wall;
use ttt_hub::view::wall::WallBracket;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum ToPage {
    /// A page cannot see the WebSocket's own pings, so it gets one in words too.
    Ping,
    View(Box<PlayerView>),
    Wall(Box<WallView>),
    Goodbye {
        redial: bool,
        text: String,
        field: Option<Field>,
    },
}

impl ToPage {
    pub(super) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every key is text")
    }
}

fn millis(time: Option<Duration>) -> Option<u128> {
    time.map(|time| time.as_millis())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PlayerView {
    name: Option<Name>,
    scene: Scene,
    /// On a result screen, how the player did. It stands above the headline.
    verdict: Option<String>,
    headline: String,
    remark: String,
    rematch_offer: Option<String>,
    /// The headline that takes over after some time, with no new view.
    warning: Option<Timed>,
    countdown: Option<Timed>,
    clock_ms: Option<u128>,
    arena_ms: Option<u128>,
    /// The running score, or in a tournament the rank.
    score: Option<String>,
    r#match: Option<MatchView>,
    is_playing: bool,
    may_move: bool,
    may_play_again: bool,
    is_finished: bool,
    last_match: Option<u64>,
    /// The page can tell from this that a view was sent before its latest move arrived.
    requests_received: u64,
    entrants: Option<Entrants>,
    table: Option<TableView>,
    lobby: Option<LobbyView>,
    challenge: Option<Row>,
    /// Whether that challenge is one that the player can accept.
    is_invited: bool,
    /// What the button at the top does. With nothing, it ends the visit.
    way_out: Option<Choice>,
    resume: Resume,
}

/// What the page must ask for on its next connection. It stores this, and does not look into it.
#[derive(Serialize, Deserialize)]
pub(super) struct Resume {
    pub request: Request,
    pub wants_game: bool,
    pub challenge: Option<Challenge>,
}

#[derive(Serialize)]
struct Timed {
    words: String,
    ms: u128,
}

#[derive(Serialize)]
struct Entrants {
    room: Name,
    names: Vec<Name>,
}

impl PlayerView {
    pub(super) fn new(
        screen: &Screen,
        now: Time,
        rejoin: &Rejoin,
        requests_received: u64,
    ) -> Box<PlayerView> {
        let view = screen.view(now);
        let prompt = screen.prompt();
        let mut sentences = Vec::new();
        let mut verdict = None;
        if let Some((words, reason)) = screen.verdict() {
            verdict = Some(words);
            sentences.extend(reason);
        }
        sentences.push(view.remark);
        let warning_in = if prompt == Some(Prompt::Move) { view.warning_in } else { None };
        let tournament = screen.tournament();
        let shown = if screen.shows_table() { None } else { screen.snapshot() };
        let resume = Resume {
            request: rejoin.join.request.clone(),
            wants_game: rejoin.lobby.as_ref().is_some_and(|lobby| lobby.wants_game),
            challenge: screen.challenge().cloned(),
        };
        Box::new(PlayerView {
            name: screen.name().cloned(),
            scene: screen.scene(),
            verdict,
            headline: view.headline,
            remark: with_what_the_board_shows(sentences, screen),
            rematch_offer: view.rematch_offer,
            warning: warning_in.map(|left| Timed { words: HURRY.into(), ms: left.as_millis() }),
            countdown: view
                .countdown
                .map(|wait| Timed { words: wait.words, ms: wait.left.as_millis() }),
            clock_ms: millis(view.clock),
            arena_ms: millis(view.arena_left),
            score: view.standing.map(|standing| standing + ".").or(view.score),
            r#match: shown.map(MatchView::new),
            is_playing: screen.is_playing(),
            may_move: prompt == Some(Prompt::Move),
            may_play_again: prompt == Some(Prompt::Again),
            is_finished: screen.is_finished(),
            last_match: rejoin.join.last_match,
            requests_received,
            entrants: tournament
                .map(|own| Entrants { room: own.room.clone(), names: own.entrants.clone() }),
            table: screen.table().map(|table| TableView::new(&table.room, &table.standings)),
            lobby: screen.lobby_view(),
            challenge: screen.challenge_row(),
            is_invited: !screen.invitations().is_empty(),
            way_out: screen.way_out(),
            resume,
        })
    }
}

/// A screen reader speaks the remark, so it must hold all that is needed to follow the game.
fn with_what_the_board_shows(mut sentences: Vec<String>, screen: &Screen) -> String {
    if screen.is_playing()
        && let Some(snapshot) = screen.snapshot()
    {
        let game = &snapshot.game;
        if game.ply() < 2 && game.shape() != Shape::CLASSIC {
            sentences.push(format!("{} in a row wins.", game.shape().win()));
        }
        sentences.extend(
            game.moves().last().map(|last| format!("{} took {last}.", game.turn().other())),
        );
    }
    sentences.join(" ").trim().into()
}

#[derive(Serialize)]
struct MatchView {
    id: u64,
    ply: u8,
    size: u8,
    cells: String,
    first: Mark,
    /// Squares are numbered from 0, in reading order.
    moves: Vec<usize>,
    line: Vec<usize>,
    turned: Option<TurningView>,
    you: Option<Mark>,
    turn: Option<Mark>,
    winner: Option<Mark>,
    seats: [SeatView; 2],
    ties: u32,
}

#[derive(Serialize)]
struct TurningView {
    number: usize,
    better: usize,
    caption: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SeatView {
    mark: Mark,
    name: Name,
    is_program: bool,
    is_away: bool,
    /// A tournament has no running score.
    wins: Option<u32>,
}

impl MatchView {
    fn new(snapshot: &Snapshot) -> MatchView {
        let game = &snapshot.game;
        let shape = snapshot.game.shape();
        let index = |square: &Square| shape.position(*square) - 1;
        let letter = |square| game.board().get(square).map_or(".", StoredWord::word);
        let turned = |it: TurningPoint| TurningView {
            number: it.number,
            better: index(&it.better),
            caption: it.caption(),
        };
        let seat_view = |mark| {
            let seat = snapshot.seat(mark);
            let is_program = seat.kind == Kind::Program;
            let is_away = seat.held_ms.is_some();
            SeatView {
                mark,
                name: seat.name.clone(),
                is_program,
                is_away,
                wins: (!snapshot.tournament).then_some(seat.wins),
            }
        };
        MatchView {
            id: snapshot.id,
            ply: game.ply(),
            size: shape.size(),
            cells: shape.squares().map(letter).collect(),
            first: game.first(),
            moves: game.moves().iter().map(index).collect(),
            turned: TurningPoint::of(snapshot).map(turned),
            line: game.winning_line().iter().map(index).collect(),
            you: snapshot.you,
            turn: snapshot.turn(),
            winner: snapshot.ending.and_then(|ending| ending.winner),
            seats: Mark::BOTH.map(seat_view),
            ties: snapshot.ties,
        }
    }
}

#[derive(Serialize)]
struct TableView {
    room: Name,
    rows: Vec<TableRow>,
}

#[derive(Serialize)]
struct TableRow {
    #[serde(flatten)]
    standing: Standing,
    points: f64,
    games: u64,
    won: String,
}

impl TableView {
    fn new(room: &Name, standings: &[Standing]) -> TableView {
        let row = |standing: &Standing| TableRow {
            standing: standing.clone(),
            points: standing.points(),
            games: standing.games(),
            won: format!("{}%", standing.percent_won()),
        };
        TableView { room: room.clone(), rows: standings.iter().map(row).collect() }
    }
}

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
    r#match: MatchView,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct BracketView {
    room: Name,
    rounds: Bracket,
    has_no_champion: bool,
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
        let open = wall.tournaments.iter().find(|it| it.takes_entrants).map(|it| &it.room);
        let query = query_for(open);
        let (mut boards, mut table, mut bracket) = (Vec::new(), None, None);
        match wall.main {
            MainArea::Boards(places) => {
                boards.extend(places.iter().map(|it| it.as_ref().map(MatchView::new)))
            }
            MainArea::Table(room, standings) => table = Some(TableView::new(&room, &standings)),
            MainArea::Bracket(WallBracket { room, rounds, has_no_champion }) => {
                bracket = Some(BracketView { room, rounds, has_no_champion })
            }
        }
        let mut summary = counted(wall.live, "live game");
        if wall.pages > 1 {
            summary += &format!(", page {} of {}", wall.page, wall.pages);
        }
        let tournaments = wall.tournaments.iter().map(|it| TournamentView {
            phase: it.phase.word(),
            entrants: it.entrants,
            arena_ms: millis(it.arena_left),
            table: TableView::new(&it.room, &it.standings),
            awaited: it.awaited.clone(),
            all_awaited: it.all_awaited,
        });
        Box::new(WallView {
            command: invitation.command_for(open),
            url: format!("{}{query}", invitation.url),
            query,
            needs_password: site.admission.password.is_some(),
            get_url: site.downloads.has_any().then(|| format!("{}get", invitation.url)),
            summary,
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
                .map(|it| ResultView { text: result(it), r#match: MatchView::new(it) })
                .collect(),
            tournaments: tournaments.collect(),
            waiting: wall.waiting,
            all_waiting: wall.all_waiting,
        })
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
