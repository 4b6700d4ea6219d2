//! The rules of tournaments, one at a time.

use ttt_protocol::*;

use super::lab::*;
use crate::command::{Command, CommandError};
use crate::record::Format;

const ROUND_ROBIN: Format = Format::RoundRobin { games: 2 };
const ARENA: Format = Format::Arena { left: GRACE };

fn started<const N: usize>(format: Format, names: [&str; N]) -> (Lab, [Who; N]) {
    let mut lab = Lab::new();
    lab.open("cup", format).unwrap();
    let entrants = names.map(|called| lab.join(called, room("CUP")));
    lab.obey(Command::Start(name("Cup"))).unwrap();
    (lab, entrants)
}

fn points(lab: &Lab, who: Who) -> Vec<(u32, &str, f64)> {
    lab.table(who)
        .unwrap()
        .iter()
        .map(|line| (line.rank, line.name.as_str(), line.points()))
        .collect()
}

#[test]
fn entrants_see_who_has_entered_their_rank_and_the_final_table() {
    let (mut lab, [ada, bob]) = started(ROUND_ROBIN, ["ada", "bob"]);
    assert!(lab.has_heard(ada, r#"names: ["ada", "bob"]"#));
    lab.play_out(ada);
    assert!(lab.has_heard(bob, r#"rank: 2, name: "bob""#));
    lab.play_out(ada);
    assert_eq!(points(&lab, bob), [(1, "ada", 1.0), (1, "bob", 1.0)]);
    lab.restart();
    lab.rejoin(ada);
    assert_eq!(lab.table(ada), lab.table(bob));
    let cy = lab.join("cy", room("cup"));
    assert!(lab.last_heard(cy).contains("has finished"));
    assert!(matches!(lab.open("CUP", ARENA), Err(CommandError::Over(_))));
}

#[test]
fn a_latecomer_may_enter_an_arena_but_not_a_round_robin() {
    for (format, words) in [(ROUND_ROBIN, "already started"), (ARENA, "your next opponent")] {
        let (mut lab, _) = started(format, ["ada", "bob"]);
        let cy = lab.join("cy", room("cup"));
        assert!(lab.last_heard(cy).contains(words));
    }
}

#[test]
fn an_arena_repeats_a_pair_only_when_there_is_nobody_else() {
    let (mut lab, [ada, bob, cy, _]) = started(ARENA, ["ada", "bob", "cy", "dee"]);
    lab.play_out(ada);
    assert!(lab.last_heard(ada).starts_with("Waiting"));
    lab.play_out(cy);
    assert_eq!((lab.opponent_of(ada), lab.opponent_of(bob)), ("cy", "dee"));

    let (mut lab, [ada, _]) = started(ARENA, ["ada", "bob"]);
    lab.play_out(ada);
    assert_eq!((lab.sees(ada).id, lab.sees(ada).you), (2, Some(Mark::O)));
}

#[test]
fn an_arena_keeps_its_time_through_a_restart_and_finishes_its_last_game() {
    let (mut lab, entrants @ [ada, _]) =
        started(Format::Arena { left: SECOND * 20 }, ["ada", "bob"]);
    lab.advance(SECOND * 15);
    lab.restart();
    entrants.into_iter().for_each(|who| lab.rejoin(who));
    lab.advance(SECOND * 5);
    assert_eq!(lab.table(ada), None);
    lab.play_out(ada);
    assert_eq!(points(&lab, ada), [(1, "ada", 1.0), (2, "bob", 0.0)]);
}

#[test]
fn quitting_costs_one_game_and_the_rest_wait_for_the_grace() {
    for returns in [true, false] {
        let (mut lab, [ada, bob]) = started(ROUND_ROBIN, ["ada", "bob"]);
        lab.say(bob, ClientMessage::Quit);
        lab.advance(GRACE - SECOND);
        let thief = lab.join("bob", room("cup"));
        assert!(lab.last_heard(thief).contains("is taken") && lab.table(ada).is_none());
        if returns {
            lab.rejoin(bob);
            lab.play_out(ada);
        }
        lab.advance(SECOND);
        assert_eq!(points(&lab, ada)[0], (1, "ada", if returns { 1.0 } else { 2.0 }));
    }
}

#[test]
fn an_absent_entrant_loses_nothing_while_other_games_remain() {
    let (mut lab, [ada, _, cy]) = started(ROUND_ROBIN, ["ada", "bob", "cy"]);
    lab.unplug(cy);
    for position in 1..=5 {
        lab.advance(SECOND * 20);
        lab.play((position + 1) % 2, position);
    }
    lab.rejoin(cy);
    lab.play_out(ada);
    assert_eq!(lab.sees(cy).ending, None);
}

#[test]
fn two_time_outs_running_make_an_entrant_absent_until_they_rejoin() {
    let (mut lab, [ada, bob]) = started(Format::RoundRobin { games: 4 }, ["ada", "bob"]);
    lab.advance(MOVE_TIME / 4);
    lab.play(bob, 5);
    lab.advance(MOVE_TIME / 4);
    assert!(lab.has_heard(ada, "count as absent") && lab.sees(bob).id == 2);
    for (redial, id) in [(true, 2), (false, 3)] {
        lab.clients[ada].hello.redial = redial;
        lab.rejoin(ada);
        assert_eq!(lab.sees(bob).id, id);
    }
}

#[test]
fn a_kicked_entrant_cannot_redial_and_the_names_next_user_takes_the_entry() {
    let (mut lab, [ada, bob]) = started(ROUND_ROBIN, ["ada", "bob"]);
    lab.unplug(bob);
    lab.obey(Command::Kick(name("BOB"))).unwrap();
    lab.clients[bob].hello.redial = true;
    lab.rejoin(bob);
    assert!(lab.last_heard(bob).contains("removed you"));
    lab.restart();
    lab.rejoin(ada);
    let heir = lab.join("Bob", room("cup"));
    lab.play_out(heir);
    assert_eq!(points(&lab, heir), [(1, "ada", 1.0), (1, "bob", 1.0)]);
}

#[test]
fn opening_enters_those_in_the_room_and_stopping_drops_the_games_not_begun() {
    let (mut lab, ada, _) = Lab::with_match();
    lab.open("owls", ROUND_ROBIN).unwrap();
    lab.obey(Command::Start(name("owls"))).unwrap();
    lab.play_out(ada);
    assert!(lab.sees(ada).tournament);
    lab.obey(Command::Stop(name("owls"))).unwrap();
    lab.play_out(ada);
    assert_eq!(points(&lab, ada), [(1, "ada", 1.0), (2, "bob", 0.0)]);
}

#[test]
fn tournaments_and_casual_games_run_side_by_side() {
    let (mut lab, [ada, _]) = started(ROUND_ROBIN, ["ada", "bob"]);
    lab.open("plate", ARENA).unwrap();
    let [cy, _, eve] = [("cy", room("plate")), ("dee", room("plate")), ("eve", vs(Opponent::Ai))]
        .map(|(called, request)| lab.join(called, request));
    lab.obey(Command::Start(name("plate"))).unwrap();
    [ada, ada, cy, eve].into_iter().for_each(|who| lab.play_out(who));
    assert!(
        lab.table(ada).is_some()
            && lab.table(cy).is_none()
            && lab.opponent_of(cy) == "dee"
            && !lab.sees(eve).tournament
    );
}

#[test]
fn the_five_hundred_and_first_entrant_is_refused() {
    let mut lab = Lab::new();
    lab.open("cup", ARENA).unwrap();
    let entrants: Vec<_> =
        (0..501).map(|number| lab.join(&format!("p{number}"), room("cup"))).collect();
    assert!(
        lab.last_heard(entrants[499]).starts_with("Waiting")
            && lab.last_heard(entrants[500]).contains("limit of 500")
    );
}
