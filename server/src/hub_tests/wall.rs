//! What the projector is shown.

use std::time::Duration;

use ttt_protocol::*;

use super::lab::*;
use ttt_hub::view::wall::MainArea;
use ttt_hub::view::wall::TIME_A_PAGE;
use ttt_hub::view::wall_bracket::WallBracket;
use ttt_hub::view::wall_layout::TIME_TO_SHOW_A_RESULT;
use ttt_hub::view::wall_layout::WallLayout;

/// Each place's match, and whether it has ended.
fn places(lab: &Lab, layout: &mut WallLayout) -> Vec<Option<(u64, bool)>> {
    let MainArea::Boards(boards) = lab.engine.hub.wall(layout, None).main else {
        panic!("a table is shown")
    };
    boards.iter().map(|it| it.as_ref().map(|shown| (shown.id, shown.ending.is_some()))).collect()
}

fn table_names(lab: &Lab) -> Vec<String> {
    let MainArea::Table(_, standings) = lab.engine.hub.wall(&mut WallLayout::default(), None).main
    else {
        return vec![];
    };
    standings.iter().map(|line| line.name.to_string()).collect()
}

#[test]
fn pages_are_evenly_filled() {
    let (mut lab, mut layout) = (Lab::new(), WallLayout::default());
    for number in 0..41 {
        lab.join(&format!("p{number}"), vs(Opponent::Ai));
        places(&lab, &mut layout);
    }
    let counts = [(); 3].map(|()| {
        let count = places(&lab, &mut layout).iter().flatten().count();
        lab.advance(TIME_A_PAGE);
        count
    });
    assert_eq!(counts, [21, 20, 21]);
}

#[test]
fn a_board_keeps_its_place_and_its_result_stays_for_a_while() {
    let (mut lab, mut layout) = (Lab::new(), WallLayout::default());
    let [ada, _] = ["ada", "bob"].map(|called| lab.join(called, vs(Opponent::Ai)));
    places(&lab, &mut layout);
    lab.play_out(ada);
    lab.say(ada, ClientMessage::Again);
    assert_eq!(places(&lab, &mut layout), [Some((1, true)), Some((2, false))]);
    lab.advance(TIME_TO_SHOW_A_RESULT);
    assert_eq!(places(&lab, &mut layout), [Some((3, false)), Some((2, false))]);
}

#[test]
fn a_final_table_survives_a_restart_and_stays_until_the_next_tournament_starts() {
    let (mut lab, [ada, _]) = Lab::with_tournament(ROUND_ROBIN, ["ada", "bob"]);
    lab.instruct(Instruction::Stop(name("cup"))).unwrap();
    lab.play_out(ada);
    lab.open("empty", ARENA).unwrap();
    lab.instruct(Instruction::Stop(name("empty"))).unwrap();
    lab.open("plate", ARENA).unwrap();
    lab.restart();
    assert_eq!(table_names(&lab), ["ada", "bob"]);
    lab.instruct(Instruction::Ban { name: name("bob"), until: i64::MAX }).unwrap();
    assert_eq!(table_names(&lab), ["ada"]);
    for called in ["cy", "dee"] {
        lab.join(called, room("plate"));
    }
    lab.instruct(Instruction::Start(name("plate"))).unwrap();
    for _ in 0..2 {
        assert_eq!(places(&lab, &mut WallLayout::default()), [Some((2, false))]);
        lab.advance(TIME_A_PAGE);
    }
}

#[test]
fn the_grid_shrinks_when_games_end() {
    let (mut lab, mut layout) = (Lab::new(), WallLayout::default());
    let players: Vec<Who> =
        (0..30).map(|it| lab.join(&format!("p{it}"), vs(Opponent::Ai))).collect();
    assert_eq!(places(&lab, &mut layout).len(), 30);
    players[1..].iter().for_each(|&who| lab.say(who, ClientMessage::Quit));
    places(&lab, &mut layout);
    lab.advance(TIME_TO_SHOW_A_RESULT);
    assert_eq!(places(&lab, &mut layout), [Some((1, false))]);
}

#[test]
fn a_long_final_table_shows_every_entrant_on_even_pages() {
    let (mut lab, [ada, _]) = Lab::with_tournament(ARENA, ["ada", "bob"]);
    lab.advance(Duration::from_secs(1));
    let latecomers: Vec<String> = (0..29).map(|number| format!("p{number}")).collect();
    for called in &latecomers {
        let latecomer = lab.join(called, room("cup"));
        lab.say(latecomer, ClientMessage::Quit);
    }
    lab.instruct(Instruction::Stop(name("cup"))).unwrap();
    lab.play_out(ada);
    let first_page = table_names(&lab);
    lab.advance(TIME_A_PAGE);
    let second_page = table_names(&lab);
    assert_eq!((first_page.len(), second_page.len()), (15, 16));
    assert_eq!([first_page, second_page].concat()[2..], latecomers);
}

fn bracket(lab: &Lab) -> WallBracket {
    let MainArea::Bracket(bracket) = lab.engine.hub.wall(&mut WallLayout::default(), None).main
    else {
        panic!("no bracket is shown")
    };
    bracket
}

#[test]
fn a_pairing_has_its_score_and_its_games_also_after_a_restart_but_not_after_a_ban() {
    let (mut lab, [ada, _]) = Lab::with_tournament(Format::Knockout, ["ada", "bob"]);
    lab.play_and_rest(ada);
    lab.play_and_rest(ada);
    lab.restart();
    let last = &bracket(&lab).rounds[0][0];
    assert_eq!((last.half_points, last.games.len()), ([2, 2], 2));
    assert_eq!(lab.engine.hub.enlarged_game(last.games[1]).unwrap().snapshot.game.ply(), 7);
    lab.instruct(Instruction::Ban { name: name("bob"), until: i64::MAX }).unwrap();
    assert!(lab.engine.hub.enlarged_game(last.games[1]).is_none());
    assert!(bracket(&lab).rounds[0][0].games.is_empty());
}

#[test]
fn a_champion_is_shown_while_a_later_tournament_runs() {
    let (mut lab, [ada, _]) = Lab::with_tournament(Format::Knockout, ["ada", "bob"]);
    lab.open("plate", Format::Knockout).unwrap();
    for called in ["cy", "dee"] {
        lab.join(called, room("plate"));
    }
    lab.instruct(Instruction::Start(name("plate"))).unwrap();
    lab.play_and_rest(ada);
    lab.play_out(ada);
    assert_eq!(bracket(&lab).room, name("cup"));
    lab.advance(TIME_A_PAGE);
    assert_eq!(bracket(&lab).room, name("plate"));
    assert_eq!(
        lab.engine.hub.wall(&mut WallLayout::default(), None).champion.unwrap().0,
        name("cup")
    );
}

#[test]
fn the_times_that_decided_a_pairing_are_known_also_after_a_restart() {
    let (mut lab, [ada, _]) = Lab::with_tournament(Format::Knockout, ["ada", "bob"]);
    lab.advance(SECOND * 7);
    lab.play_and_rest(ada);
    lab.play_and_rest(ada);
    lab.restart();
    let first_game = bracket(&lab).rounds[0][0].games[0];
    let of_game = lab.engine.hub.enlarged_game(first_game).unwrap().bracket.unwrap();
    let mut times = of_game.pairing_with(first_game).unwrap().pairing.thinking.unwrap();
    times.sort();
    assert_eq!(times, [Duration::ZERO, SECOND * 7]);
}

#[test]
fn a_held_page_does_not_turn_and_a_pause_keeps_a_result() {
    let (mut lab, mut layout) = (Lab::new(), WallLayout::default());
    let players: Vec<Who> =
        (0..31).map(|number| lab.join(&format!("p{number}"), vs(Opponent::Ai))).collect();
    places(&lab, &mut layout);
    lab.play_out(players[0]);
    lab.instruct(Instruction::Pause(String::new())).unwrap();
    for _ in 0..3 {
        let wall = lab.engine.hub.wall(&mut layout, Some(1));
        let MainArea::Boards(boards) = wall.main else { panic!("no boards are shown") };
        assert_eq!(wall.page, 1);
        assert!(boards[0].as_ref().unwrap().ending.is_some());
        lab.advance(TIME_A_PAGE);
    }
    assert_eq!(lab.engine.hub.wall(&mut layout, Some(usize::MAX)).page, 2);
}

#[test]
fn the_short_table_has_all_who_share_a_rank_or_none_of_them() {
    let mut lab = Lab::new();
    lab.open("cup", ARENA).unwrap();
    let players: Vec<Who> =
        (0..12).map(|number| lab.join(&format!("p{number}"), room("cup"))).collect();
    lab.instruct(Instruction::Start(name("cup"))).unwrap();
    let rows = |lab: &Lab| {
        lab.engine.hub.wall(&mut WallLayout::default(), None).tournaments[0].standings.len()
    };
    assert_eq!(rows(&lab), 0);
    lab.play_out(players[0]);
    assert_eq!(rows(&lab), 1);
}
