//! The instructor's commands for the whole room: `pause`, `resume`, `say`, `pair` and `knockout`.

use std::collections::HashSet;

use ttt_hub::InstructionError;
use ttt_hub::times::TIME_TO_FINISH;
use ttt_protocol::*;
use ttt_screen::Choice;

use super::lab::*;

fn pause(lab: &mut Lab, message: &str) {
    lab.instruct(Instruction::Pause(message.into())).unwrap();
}

fn pair(lab: &mut Lab) -> Result<String, InstructionError> {
    let met = lab.engine.journal.store.meetings_since(0).unwrap();
    lab.instruct(Instruction::PairAll(met))
}

fn knockout(lab: &mut Lab) -> Result<String, InstructionError> {
    lab.instruct(Instruction::Knockout {
        room: name("cup"),
        shape: Shape::CLASSIC,
        move_time: Some(GRACE),
    })
}

fn class(lab: &mut Lab, size: usize) -> Vec<Who> {
    (0..size).map(|number| lab.join_lobby(&format!("p{number}"), vs(Opponent::Ai))).collect()
}

#[test]
fn after_a_pause_the_mover_has_the_time_that_they_had_also_through_a_restart() {
    for restarts in [false, true] {
        let mut lab = Lab::new();
        let ada = lab.join_lobby("ada", Request { first: Some(First::Me), ..room("owls") });
        let bob = lab.join_lobby("bob", room("owls"));
        lab.advance(MOVE_TIME - SECOND * 5);
        pause(&mut lab, "Look  at\nthe front");
        pause(&mut lab, "");
        lab.advance(MOVE_TIME * 10);
        if restarts {
            lab.restart();
            lab.advance(MOVE_TIME * 10);
            [ada, bob].into_iter().for_each(|who| lab.redial(who));
        }
        let view = lab.clients[ada].screen.view(lab.now);
        assert_eq!(view.announcement.unwrap(), "Paused by the instructor: Look at the front");
        assert!(
            view.clock == Some(SECOND * 5)
                && !lab.is_to_move(ada)
                && lab.engine.hub.status().paused
        );

        lab.instruct(Instruction::Resume).unwrap();
        lab.advance(SECOND * 4);
        assert!(lab.is_to_move(ada) && lab.clients[ada].screen.view(lab.now).clock == Some(SECOND));
        lab.advance(SECOND);
        assert_eq!(lab.sees(bob).ending.unwrap().reason, Reason::Time);
    }
}

#[test]
fn a_client_that_knows_no_pause_is_told_in_a_notice_and_its_move_is_played_afterwards() {
    let mut lab = Lab::new();
    pause(&mut lab, "");
    let old = lab.join("old", vs(Opponent::Ai));
    let second = lab.join("second", Request { first: Some(First::Opponent), ..vs(Opponent::Ai) });
    let waiting = lab.join("waiting", Request::default());
    lab.play(old, 5);
    lab.advance(FILL_AFTER * 2);
    assert!(lab.was_told(old, "Paused") && !lab.was_told(old, "Sorry") && !lab.is_playing(waiting));
    assert_eq!([old, second].map(|who| lab.sees(who).game.ply()), [0, 0]);
    lab.instruct(Instruction::Resume).unwrap();
    assert_eq!([old, second].map(|who| lab.sees(who).game.ply()), [2, 1]);
    assert_eq!(lab.clients[old].boards, 3);
}

#[test]
fn a_line_reaches_every_screen_in_a_pause_and_a_long_one_reaches_none() {
    let mut lab = Lab::new();
    let mut everyone = class(&mut lab, 60);
    everyone.push(lab.watch(None));
    pause(&mut lab, "");
    let long = lab.instruct(Instruction::Say("é".repeat(201)));
    assert_eq!(long, Err(InstructionError::LineTooLong { chars: 201 }));
    lab.instruct(Instruction::Say("Hello \x1b[2J".into())).unwrap();
    lab.advance(SECOND);
    for who in everyone {
        assert_eq!(lab.last_line(who), "Instructor: Hello \u{fffd}[2J");
    }
}

#[test]
fn pair_avoids_those_who_have_met_also_after_a_restart() {
    for seed in 0..10 {
        let mut lab = Lab::seeded(seed);
        let players = class(&mut lab, 8);
        let mut met = HashSet::new();
        for _ in 0..4 {
            assert_eq!(pair(&mut lab).unwrap(), "Seated 4 pairs.");
            for &who in &players {
                assert!(met.insert((who, lab.opponent_of(who).to_owned())));
                lab.play_out(who);
            }
            lab.restart();
            players.iter().for_each(|&who| lab.redial(who));
        }
    }
}

#[test]
fn pair_gives_the_one_left_over_the_ai_and_leaves_games_programs_and_entrants_alone() {
    let (mut lab, [ada, _, _]) = Lab::with_tournament(ROUND_ROBIN, ["ada", "bob", "cy"]);
    let robot = lab.add("robot", vs(Opponent::Ai));
    lab.clients[robot].rejoin.join.program = true;
    lab.redial(robot);
    let dee = lab.idler("dee");
    let games = [ada, robot].map(|who| lab.sees(who).id);
    assert_eq!(pair(&mut lab), Err(InstructionError::TooFewToPair(1)));
    let free = [dee, lab.idler("eve"), lab.join("flo", room("owls"))];
    assert!(pair(&mut lab).unwrap().contains("is left over"));
    assert_eq!(free.iter().filter(|&&who| lab.opponent_of(who) == "AI (random)").count(), 1);
    assert_eq!([ada, robot].map(|who| lab.sees(who).id), games);
}

#[test]
fn two_names_are_seated_or_the_reason_is_given() {
    let mut lab = Lab::new();
    let players = class(&mut lab, 3);
    let mut pair_two = |a, b| lab.instruct(Instruction::PairTwo([name(a), name(b)]));
    let unknown = InstructionError::UnknownPlayer { name: name("pp2"), nearest: Some(name("p2")) };
    assert_eq!(pair_two("p0", "pp2"), Err(unknown));
    assert_eq!(pair_two("p0", "P0"), Err(InstructionError::SameName(name("p0"))));
    pair_two("p0", "P2").unwrap();
    assert!(matches!(pair_two("p1", "p2"), Err(InstructionError::Busy(..))));
    assert_eq!(lab.opponent_of(players[0]), "p2");
}

#[test]
fn a_knockout_starts_at_once_where_all_play_the_ai_and_not_at_all_with_too_few() {
    let mut lab = Lab::new();
    let first = lab.idler("first");
    assert_eq!(knockout(&mut lab), Err(InstructionError::TooFewForKnockout(1)));
    assert!(lab.engine.hub.status().tournaments.is_empty());
    lab.choose(first, Choice::Ai(Level::Random));
    class(&mut lab, 39);
    knockout(&mut lab).unwrap();
    lab.advance(SECOND / 10);
    // Eight pairings of round 1, and eight of round 2 between those with a bye.
    assert_eq!(lab.engine.hub.status().tournaments[0].live_games, 16);
    assert_eq!(lab.engine.hub.status().matches.len(), 16);
}

#[test]
fn a_game_between_people_has_thirty_seconds_and_then_no_result() {
    let (mut lab, ada, bob) = Lab::with_match();
    lab.open("cup", ROUND_ROBIN).unwrap();
    lab.join("cy", room("cup"));
    lab.instruct(Instruction::Add { room: name("cup"), names: vec![name("ada")] }).unwrap();
    lab.instruct(Instruction::Start(name("cup"))).unwrap();
    assert!(lab.was_told(bob, "this game ends in 30 s"));
    lab.advance(TIME_TO_FINISH - SECOND);
    assert_eq!(lab.opponent_of(ada), "bob");
    lab.advance(SECOND);
    assert_eq!(lab.opponent_of(ada), "cy");
    assert!(lab.sees(bob).ending.is_some_and(|ending| ending.winner.is_none() && !ending.is_tie()));
}
