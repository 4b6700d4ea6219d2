//! The rules of tournaments, one at a time.

use ttt_protocol::ClientMessage::{Forfeit, Quit};
use ttt_protocol::*;

use super::lab::*;
use ttt_hub::InstructionError;

#[test]
fn entrants_see_who_has_entered_their_rank_and_the_final_table() {
    let (mut lab, [ada, bob]) = Lab::with_tournament(ROUND_ROBIN, ["ada", "bob"]);
    assert!(lab.was_told(ada, "bob (2 in all)"));
    lab.play_and_rest(ada);
    assert!(lab.was_told(bob, "Rank 2 of 2, points 0."));
    lab.play_out(ada);
    assert_eq!(lab.table(bob).unwrap(), [(1, "ada", 1.0), (1, "bob", 1.0)]);
    // The table may never have arrived.
    lab.restart();
    lab.redial(ada);
    assert_eq!(lab.clients[ada].tables, 2);
}

#[test]
fn an_entrants_rank_follows_other_games_too() {
    let (mut lab, [ada, _, cy]) = Lab::with_tournament(ARENA, ["ada", "bob", "cy"]);
    lab.play_out(ada);
    lab.advance(ENTRANTS_REFRESH);
    lab.advance(SECOND - ENTRANTS_REFRESH);
    let view = lab.clients[cy].screen.view(lab.now);
    assert_eq!(view.standing.as_deref(), Some("Rank 2 of 3, points 0"));
    assert_eq!(view.arena_left, Some(GRACE - SECOND));
}

#[test]
fn people_rest_between_games_and_programs_do_not() {
    for program in [false, true] {
        let (mut lab, entrants @ [ada, _]) = Lab::with_tournament(ROUND_ROBIN, ["ada", "bob"]);
        for who in entrants {
            lab.clients[who].rejoin.join.program = program;
            lab.redial(who);
        }
        lab.play_out(ada);
        lab.advance(REST - SECOND / 10);
        assert_eq!(lab.is_playing(ada), program);
        lab.advance(SECOND / 10);
        assert!(lab.is_playing(ada));
    }
}

#[test]
fn a_latecomer_may_enter_an_arena_but_not_a_round_robin() {
    for format in [ROUND_ROBIN, ARENA] {
        let (mut lab, _) = Lab::with_tournament(format, ["ada", "bob"]);
        let cy = lab.join("cy", room("cup"));
        assert_eq!(matches!(lab.goodbye(cy), Some(Dismissal::Late)), format == ROUND_ROBIN);
        assert_eq!(lab.was_told(cy, "your next opponent"), format == ARENA);
    }
}

#[test]
fn an_arena_repeats_a_pair_only_when_there_is_nobody_else() {
    let (mut lab, [ada, bob, cy, _]) = Lab::with_tournament(ARENA, ["ada", "bob", "cy", "dee"]);
    lab.play_and_rest(ada);
    assert!(!lab.is_playing(ada));
    lab.play_and_rest(cy);
    assert_eq!((lab.opponent_of(ada), lab.opponent_of(bob)), ("cy", "dee"));

    let (mut lab, [ada, _]) = Lab::with_tournament(ARENA, ["ada", "bob"]);
    lab.play_and_rest(ada);
    assert_eq!((lab.sees(ada).id, lab.sees(ada).you), (2, Some(Mark::O)));
}

#[test]
fn in_an_arena_programs_that_fail_at_once_come_last() {
    let mut lab = Lab::new();
    lab.open("cup", ARENA).unwrap();
    for called in ["bad0", "bad1", "bad2", "bad3", "p4", "p5", "p6", "p7", "p8", "p9"] {
        let who = lab.add(called, room("cup"));
        lab.clients[who].rejoin.join.program = true;
        lab.redial(who);
    }
    lab.instruct(Instruction::Start(name("cup"))).unwrap();
    while lab.table(0).is_none() {
        lab.advance(SECOND / 10);
        for who in 0..10 {
            if !lab.is_to_move(who) {
                continue;
            }
            let Snapshot { id, game, .. } = lab.sees(who).clone();
            let best = game.prospects().iter().max_by_key(|(_, value)| value).unwrap().0;
            if who < 4 {
                lab.say(who, Forfeit { match_id: id })
            } else {
                lab.play(who, game.shape().position(best))
            }
        }
    }
    let table = lab.table(0).unwrap();
    assert!(
        table[6..].iter().all(|&(rank, name, _)| rank == 7 && name.starts_with("bad")),
        "{table:?}"
    );
    // Thirty starts fit in a minute, and each entrant has met every other and been X half the time.
    for line in &table {
        let games: Vec<_> = lab
            .engine
            .journal
            .matches
            .values()
            .filter_map(|it| {
                let side = it.seats.iter().position(|seat| seat.name.as_str() == line.1)?;
                Some((side, it.seats[1 - side].name.as_str()))
            })
            .collect();
        let met: std::collections::BTreeSet<_> =
            games.iter().map(|(_, opponent)| opponent).collect();
        let as_x = games.iter().filter(|(side, _)| *side == 0).count();
        assert!(
            (25..=31).contains(&games.len())
                && met.len() == 9
                && as_x.abs_diff(games.len() / 2) <= 2,
            "{games:?}"
        );
    }
}

#[test]
fn an_arena_keeps_its_time_through_a_restart_and_finishes_its_last_game() {
    let (mut lab, [ada, bob]) =
        Lab::with_tournament(Format::Arena { left: SECOND * 20 }, ["ada", "bob"]);
    lab.advance(SECOND * 15);
    lab.restart();
    lab.redial(ada);
    lab.redial(bob);
    lab.advance(SECOND * 5);
    assert_eq!(lab.table(ada), None);
    lab.play_out(ada);
    assert_eq!(lab.table(ada).unwrap(), [(1, "ada", 1.0), (2, "bob", 0.0)]);
}

#[test]
fn before_the_start_whoever_goes_takes_their_entry_along() {
    let ways: [fn(&mut Lab, Who); 3] = [
        |lab, who| lab.say(who, Quit),
        |lab, _| drop(lab.instruct(Instruction::Kick(name("adda")))),
        |lab, who| {
            lab.unplug(who);
            lab.advance(GRACE - SECOND);
            assert_eq!(lab.engine.hub.status().tournaments[0].entrants, 2);
            lab.advance(SECOND);
        },
    ];
    for go in ways {
        let mut lab = Lab::new();
        lab.open("cup", ROUND_ROBIN).unwrap();
        let [typo, bob] = ["adda", "bob"].map(|called| lab.join(called, room("cup")));
        go(&mut lab, typo);
        lab.advance(SECOND);
        assert_eq!(lab.clients[bob].screen.tournament().unwrap().entrants, [name("bob")]);
        lab.restart();
        let too_few = InstructionError::TooFew { room: name("cup"), count: 1 };
        assert_eq!(lab.instruct(Instruction::Start(name("cup"))), Err(too_few));
    }
}

#[test]
fn quitting_costs_one_game_and_the_rest_wait_for_the_grace() {
    for returns in [true, false] {
        let (mut lab, [ada, bob]) = Lab::with_tournament(ROUND_ROBIN, ["ada", "bob"]);
        lab.say(bob, Quit);
        lab.advance(GRACE - SECOND);
        let thief = lab.join("bob", room("cup"));
        assert!(
            matches!(lab.goodbye(thief), Some(Dismissal::NameTaken(_))) && lab.table(ada).is_none()
        );
        if returns {
            lab.start_again(bob, room("cup"));
            lab.play_out(ada);
        }
        lab.advance(SECOND);
        assert_eq!(lab.table(ada).unwrap()[0], (1, "ada", if returns { 1.0 } else { 2.0 }));
    }
}

#[test]
fn an_entrant_who_plays_the_ai_meanwhile_is_not_absent_and_is_called_back() {
    let (mut lab, [ada, bob]) = Lab::with_tournament(ROUND_ROBIN, ["ada", "bob"]);
    lab.say(bob, Quit);
    lab.start_again(bob, vs(Opponent::Ai));
    for position in [1, 9] {
        lab.advance(SECOND * 12);
        lab.play(bob, position);
    }
    assert!(lab.table(ada).is_none() && lab.opponent_of(bob) == "AI (random)");
    lab.play_and_rest(bob);
    assert_eq!(lab.opponent_of(bob), "ada");
}

#[test]
fn an_absent_entrant_loses_nothing_while_other_games_remain() {
    let (mut lab, [ada, _, cy]) = Lab::with_tournament(ROUND_ROBIN, ["ada", "bob", "cy"]);
    lab.unplug(cy);
    for position in 1..=5 {
        lab.advance(SECOND * 20);
        lab.play((position + 1) % 2, position);
    }
    lab.redial(cy);
    lab.play_and_rest(ada);
    assert!(lab.is_playing(cy));
}

#[test]
fn two_time_outs_in_a_row_make_an_entrant_absent_until_they_join_again() {
    let (mut lab, [ada, bob]) =
        Lab::with_tournament(Format::RoundRobin { games: 4 }, ["ada", "bob"]);
    lab.advance(MOVE_TIME / 4 + REST);
    lab.play(bob, 5);
    lab.advance(MOVE_TIME / 4 + REST);
    lab.redial(ada);
    assert!(lab.was_told(ada, "count as absent") && lab.sees(bob).id == 2);
    lab.start_again(ada, room("cup"));
    assert_eq!(lab.sees(bob).id, 3);
}

#[test]
fn a_kicked_entrant_cannot_redial_and_the_names_next_user_takes_the_entry() {
    let (mut lab, [ada, bob]) = Lab::with_tournament(ROUND_ROBIN, ["ada", "bob"]);
    lab.unplug(bob);
    lab.instruct(Instruction::Kick(name("BOB"))).unwrap();
    lab.redial(bob);
    assert!(matches!(lab.goodbye(bob), Some(Dismissal::Kicked)));
    lab.restart();
    lab.redial(ada);
    let heir = lab.join("Bob", room("cup"));
    lab.play_out(heir);
    assert_eq!(lab.table(heir).unwrap(), [(1, "ada", 1.0), (1, "bob", 1.0)]);
}

#[test]
fn those_who_are_playing_in_the_room_finish_and_then_play_in_the_tournament() {
    let (mut lab, ada, bob) = Lab::with_match();
    lab.open("owls", ROUND_ROBIN).unwrap();
    lab.instruct(Instruction::Start(name("owls"))).unwrap();
    lab.play_and_rest(ada);
    lab.instruct(Instruction::Stop(name("owls"))).unwrap();
    lab.play_out(ada);
    assert_eq!(lab.table(bob).unwrap()[0], (1, "ada", 1.0));
}

#[test]
fn a_deserted_round_robin_is_forfeited_a_little_at_a_time() {
    let (mut lab, [_, bob]) =
        Lab::with_tournament(Format::RoundRobin { games: 1000 }, ["ada", "bob"]);
    lab.say(bob, Quit);
    lab.advance(GRACE);
    assert_eq!(lab.engine.journal.matches.len(), 101);
    lab.advance(SECOND);
    assert_eq!(
        (lab.engine.journal.matches.len(), lab.engine.hub.status().tournaments.len()),
        (1000, 0)
    );
}

#[test]
fn tournaments_and_casual_games_run_side_by_side() {
    let (mut lab, [ada, _]) = Lab::with_tournament(ROUND_ROBIN, ["ada", "bob"]);
    lab.open("plate", ARENA).unwrap();
    let [cy, _] = ["cy", "dee"].map(|called| lab.join(called, room("plate")));
    let eve = lab.join("eve", vs(Opponent::Ai));
    lab.instruct(Instruction::Start(name("plate"))).unwrap();
    for who in [ada, ada, cy, eve] {
        lab.play_and_rest(who);
    }
    assert!(lab.table(ada).is_some() && lab.table(cy).is_none());
    assert!(lab.opponent_of(cy) == "dee" && !lab.sees(eve).tournament);
}

#[test]
fn the_five_hundred_and_first_entrant_is_refused() {
    let mut lab = Lab::new();
    lab.open("cup", ARENA).unwrap();
    let entrants: Vec<_> =
        (0..501).map(|number| lab.join(&format!("p{number}"), room("cup"))).collect();
    assert!(lab.goodbye(entrants[499]).is_none());
    assert!(matches!(lab.goodbye(entrants[500]), Some(Dismissal::TournamentFull(500))));
}
