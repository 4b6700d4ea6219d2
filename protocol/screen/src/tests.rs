//! What a player is told, and what they may do.

use std::time::Duration;

use super::*;
use ttt_protocol::*;

const START: Time = Time::ZERO;
const X_WINS: [usize; 5] = [1, 4, 2, 5, 3];

fn name(text: &str) -> Name {
    text.parse().unwrap()
}

fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

fn snapshot(you: Mark, positions: &[usize]) -> Snapshot {
    let moves = positions.iter().map(|&at| Shape::CLASSIC.square(at).unwrap()).collect();
    let game = Game::try_from((Shape::CLASSIC, Mark::X, moves)).unwrap();
    let seat = |called| Seat { name: name(called), kind: Kind::Terminal, wins: 0, held_ms: None };
    Snapshot {
        id: 1,
        you: Some(you),
        seats: [seat("ada"), seat("bob")],
        ties: 0,
        ending: game.ending(),
        game,
        clock_ms: None,
        tournament: false,
    }
}

fn lines(news: Vec<News>) -> Vec<String> {
    let line = |item| if let News::Line(line) = item { Some(line) } else { None };
    news.into_iter().filter_map(line).collect()
}

fn after(snapshots: impl IntoIterator<Item = Snapshot>) -> Screen {
    let mut screen = Screen::new(Role::Player);
    for snapshot in snapshots {
        screen.receive(START, ServerMessage::Match(snapshot));
    }
    screen
}

fn waiting() -> ServerMessage {
    ServerMessage::Waiting { whom: "your next opponent".into(), ai_in_ms: None }
}

#[test]
fn only_the_loser_is_told_where_the_game_turned() {
    let turned = "The game turned at move 2, when you took row 1 column 0: row 1 column 1 would \
                  have saved it.";
    let mut loser = after([snapshot(Mark::O, &X_WINS[..4])]);
    let told = lines(loser.receive(START, ServerMessage::Match(snapshot(Mark::O, &X_WINS))));
    assert_eq!(told, [turned, "It looks like X wins!", "Score: ada 0, bob 0, ties 0."]);
    assert_eq!(loser.view(START).remark, turned);
    let winner = after([snapshot(Mark::X, &[]), snapshot(Mark::X, &X_WINS)]);
    assert_eq!(winner.view(START).remark, "");
}

#[test]
fn a_sound_move_is_never_blamed() {
    // O's first move is the best one, and its second fails to block.
    let lost = after([snapshot(Mark::O, &[]), snapshot(Mark::O, &[1, 5, 2, 9, 3])]);
    let remark = lost.view(START).remark;
    assert!(remark.contains("move 4, when you took row 2 column 2: row 0 column 2"), "{remark}");
}

#[test]
fn the_next_game_gives_the_last_result_with_its_cause() {
    let cases = [
        (Some(Mark::X), Reason::Time, "Last game: ada won. bob ran out of time."),
        (None, Reason::Full, "Last game: a tie."),
        (None, Reason::Absent, "Last game: no result. Everyone stayed absent for too long."),
    ];
    for (winner, reason, words) in cases {
        let live = snapshot(Mark::X, &[]);
        let ended = Snapshot { ending: Some(Ending { winner, reason }), ..live.clone() };
        let screen = after([live.clone(), ended, Snapshot { id: 2, ..live }]);
        assert_eq!(screen.view(START).remark, format!("{words} You are X, playing bob."));
    }
}

#[test]
fn the_warning_comes_fifteen_seconds_before_the_end_or_halfway() {
    for (clock, warning) in [(120, 105), (10, 5)] {
        let timed = Snapshot { clock_ms: Some(clock * 1000), ..snapshot(Mark::X, &[]) };
        let mut screen = after([timed.clone()]);
        // A second snapshot of the same turn must not move the warning.
        let later = Snapshot { clock_ms: Some(clock * 1000 - 2000), ..timed };
        screen.receive(secs(2), ServerMessage::Match(later));
        assert_eq!(screen.warning_due(), Some(secs(warning)));
        assert_eq!(screen.view(secs(warning - 1)).headline, "Your move");
        assert_eq!(screen.view(secs(warning)).headline, HURRY);
        screen.warn(secs(warning));
        assert_eq!(screen.warning_due(), None);
    }
}

#[test]
fn an_absent_opponent_loses_when_the_first_of_their_clocks_runs_out() {
    for (moves, left) in [(&[][..], 56), (&[5][..], 16)] {
        let mut away = Snapshot { clock_ms: Some(20_000), ..snapshot(Mark::X, moves) };
        away.seats[1].held_ms = Some(60_000);
        let expected = Countdown { words: "bob is away: you win in".into(), left: secs(left) };
        assert_eq!(after([away]).view(secs(4)).countdown, Some(expected));
    }
}

#[test]
fn a_tournament_shows_the_result_the_rank_and_the_time_left_but_no_score() {
    let in_cup = |moves| Snapshot { tournament: true, ..snapshot(Mark::X, moves) };
    let mut screen = after([in_cup(&[]), in_cup(&X_WINS)]);
    let standing = Standing { rank: 2, name: name("ada"), wins: 1, ties: 1, losses: 0 };
    for message in [
        ServerMessage::Entrants { room: name("cup"), names: Vec::new() },
        ServerMessage::Progress { standing, of: 9, left_ms: Some(60_000) },
        waiting(),
    ] {
        screen.receive(START, message);
    }
    let view = screen.view(secs(10));
    assert_eq!(view.headline, "It looks like X wins!");
    assert_eq!(view.remark, "Waiting for your next opponent.");
    assert_eq!(view.standing.as_deref(), Some("Rank 2 of 9, points 1.5"));
    assert_eq!((view.arena_left, view.score, screen.prompt()), (Some(secs(50)), None, None));
}

#[test]
fn an_offer_is_told_once_and_then_withdrawn() {
    let offer = "bob would like a rematch.";
    let mut screen = after([snapshot(Mark::X, &[]), snapshot(Mark::X, &X_WINS)]);
    assert_eq!(lines(screen.receive(START, ServerMessage::RematchOffered)), [offer]);
    screen.receive(START, ServerMessage::Notice("It has lapsed.".into()));
    assert_eq!(screen.view(START).remark, "It has lapsed.");
}

#[test]
fn a_move_is_checked_and_can_be_sent_only_once() {
    let mut screen = after([snapshot(Mark::X, &[1, 2])]);
    let taken = IllegalMove::Taken { square: Square::new(0, 0), by: Mark::X };
    assert_eq!(screen.choose_square(Square::new(0, 0)), Err(NoMove::Illegal(taken)));
    let square = Square::new(1, 1);
    assert_eq!(
        screen.choose_square(square),
        Ok(ClientMessage::Move { match_id: 1, ply: 2, square })
    );
    assert_eq!(screen.choose_square(square), Err(NoMove::OutOfTurn));
    screen.lose_link("the connection was lost");
    assert_eq!(screen.choose_square(square), Err(NoMove::Offline));
}

#[test]
fn the_next_connection_names_the_match_on_screen_until_the_player_moves_on() {
    let join = Join::new(name("ada"), Key([0; 16]), Request::default());
    let mut rejoin = Rejoin { join, lobby: None };
    let shown = ServerMessage::Match(snapshot(Mark::X, &X_WINS));
    rejoin.note_received(&shown);
    assert_eq!(rejoin.join.last_match, Some(1));
    rejoin.note_sent(&ClientMessage::Again);
    assert_eq!(rejoin.join.last_match, None);
    rejoin.note_received(&shown);
    rejoin.note_received(&waiting());
    assert_eq!(rejoin.join.last_match, None);
}

#[test]
fn what_was_said_while_the_link_was_down_is_gone_when_it_is_back() {
    let mut screen = after([snapshot(Mark::X, &[1, 2])]);
    screen.lose_link("the connection was lost");
    screen.set_remark(format!("Sorry, {}.", NoMove::Offline));
    screen.receive(START, ServerMessage::Match(snapshot(Mark::X, &[1, 2])));
    assert_eq!(screen.view(START).remark, "");
}
