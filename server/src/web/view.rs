//! The JSON that the player's page reads, and the parts of it that the wall shares.
//! It is worked out in full, so that they hold no rules.
//! `pages/types.js` has the same types.

use std::time::Duration;

use serde::Serialize;
use ttt_protocol::{Kind, Mark, Name, Shape, Snapshot, Square, Standing};
use ttt_screen::from_page::Resume;
use ttt_screen::{
    Choice, HURRY, LobbyView, Prompt, Rejoin, Row, Scene, Screen, Time, TurningPoint, WorkView,
};

use crate::store::words::StoredWord;

pub(super) fn millis(time: Option<Duration>) -> Option<u128> {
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
    announcement: Option<String>,
    /// How soon that goes, unless it belongs to a pause.
    announcement_ms: Option<u128>,
    /// The clocks stand still.
    is_paused: bool,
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
    table: Option<TableView>,
    lobby: Option<LobbyView>,
    /// For a student who has come to work, whatever the scene.
    work: Option<WorkView>,
    challenge: Option<Row>,
    /// Whether that challenge is one that the player can accept.
    is_invited: bool,
    /// What the button at the top does. With nothing, it ends the visit.
    way_out: Option<Choice>,
    resume: Resume,
}

#[derive(Serialize)]
struct Timed {
    words: String,
    ms: u128,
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
        let shown = if screen.shows_table() { None } else { screen.snapshot() };
        let resume = Resume {
            request: rejoin.join.request.clone(),
            wants_game: rejoin.lobby.as_ref().is_some_and(|lobby| lobby.wants_game),
            board: screen.chosen_board(),
        };
        Box::new(PlayerView {
            name: screen.name().cloned(),
            scene: screen.scene(),
            verdict,
            headline: view.headline,
            remark: with_what_the_board_shows(sentences, screen),
            rematch_offer: view.rematch_offer,
            announcement: view.announcement,
            announcement_ms: millis(view.announcement_left),
            is_paused: view.is_paused,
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
            table: screen.table().map(|table| TableView::new(&table.room, &table.standings)),
            lobby: screen.lobby_view(),
            work: screen.work_view(),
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
pub(super) struct MatchView {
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
    /// How it ended, in a sentence.
    ending: Option<String>,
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
    pub(super) fn new(snapshot: &Snapshot) -> MatchView {
        let game = &snapshot.game;
        let shape = snapshot.game.shape();
        let index = |square: &Square| shape.position(*square) - 1;
        let letter = |square| game.board().get(square).map_or(".", StoredWord::word);
        let turned = |point: TurningPoint| TurningView {
            number: point.number,
            better: index(&point.better),
            caption: point.caption(),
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
            ending: how_it_ended(snapshot),
            seats: Mark::BOTH.map(seat_view),
            ties: snapshot.ties,
        }
    }
}

fn how_it_ended(snapshot: &Snapshot) -> Option<String> {
    let winner = snapshot.ending?.winner.map(|mark| &snapshot.seat(mark).name);
    Some(match (winner, snapshot.explanation()) {
        (Some(winner), Some(cause)) => format!("{winner} won this game: {cause}"),
        (Some(winner), None) => format!("{winner} made {} in a row.", snapshot.game.shape().win()),
        (None, Some(cause)) => cause,
        (None, None) => "The board is full, so it is a tie.".into(),
    })
}

#[derive(Serialize)]
pub(super) struct TableView {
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
    pub(super) fn new(room: &Name, standings: &[Standing]) -> TableView {
        let row = |standing: &Standing| TableRow {
            standing: standing.clone(),
            points: standing.points(),
            games: standing.games(),
            won: format!("{}%", standing.percent_won()),
        };
        TableView { room: room.clone(), rows: standings.iter().map(row).collect() }
    }
}
