//! The instructor adds, removes and bans, and uses a word again.

use ttt_protocol::*;

use super::lab::*;
use ttt_hub::InstructionError;

fn add(called: &str) -> Instruction {
    Instruction::Add { room: name("cup"), names: vec![name(called)] }
}

#[test]
fn everyone_is_added_from_wherever_they_are_and_types_nothing() {
    let (mut lab, ada, bob) = Lab::with_match();
    lab.open("cup", ROUND_ROBIN).unwrap();
    lab.open("plate", ROUND_ROBIN).unwrap();
    let [cy, _] =
        [("cy", "cpu"), ("dee", "plate")].map(|(called, word)| lab.join(called, room(word)));
    assert!(lab.instruct(Instruction::AddAll(name("cup"))).unwrap().contains("now has 3 entrants"));
    assert!(matches!(lab.instruct(add("dee")), Err(InstructionError::InAnother { .. })));
    lab.instruct(Instruction::Start(name("cup"))).unwrap();
    // A redial repeats the old request, which must not undo the entry.
    lab.restart();
    for who in [ada, bob, cy] {
        lab.redial(who);
    }
    for _ in 0..7 {
        let playing = [ada, bob].into_iter().find(|&who| lab.is_playing(who)).unwrap();
        lab.play_and_rest(playing);
    }
    assert_eq!(lab.table(cy).unwrap(), [(1, "ada", 2.0), (1, "bob", 2.0), (1, "cy", 2.0)]);
}

#[test]
fn a_latecomer_can_be_added_to_a_round_robin() {
    let (mut lab, [ada, _]) = Lab::with_tournament(ROUND_ROBIN, ["ada", "bob"]);
    let cy = lab.join("cy", room("cpu"));
    lab.instruct(add("cy")).unwrap();
    lab.play_and_rest(ada);
    assert!(lab.sees(cy).tournament);
}

#[test]
fn a_removed_entrys_games_count_for_nobody_until_the_instructor_adds_it_again() {
    let (mut lab, [ada, bob, _]) = Lab::with_tournament(ARENA, ["ada", "bob", "cy"]);
    lab.play_out(ada);
    lab.instruct(Instruction::Remove { room: name("cup"), names: vec![name("BOB")] }).unwrap();
    assert!(matches!(lab.goodbye(bob), Some(Dismissal::Removed(_))));
    assert!(lab.engine.hub.wall(&mut Default::default(), None).results.is_empty());
    assert_eq!(lab.engine.journal.store.standings(ttt_hub::TournamentId(1)).unwrap()[0].0.wins, 0);
    lab.restart();
    lab.start_again(bob, room("cup"));
    assert!(matches!(lab.goodbye(bob), Some(Dismissal::Removed(_))));
    lab.instruct(add("bob")).unwrap();
    lab.start_again(bob, room("cup"));
    lab.instruct(Instruction::Stop(name("cup"))).unwrap();
    lab.redial(ada);
    assert_eq!(lab.table(ada).unwrap(), [(1, "ada", 1.0), (2, "bob", 0.0), (2, "cy", 0.0)]);
}

#[test]
fn a_finished_tournaments_word_is_an_ordinary_room_and_can_be_opened_again() {
    let (mut lab, [ada, bob]) = Lab::with_tournament(ROUND_ROBIN, ["ada", "bob"]);
    lab.play_out(ada);
    lab.unplug(bob);
    lab.instruct(Instruction::Stop(name("cup"))).unwrap();
    lab.say(ada, ClientMessage::Quit);
    lab.restart();
    lab.start_again(ada, room("cup"));
    assert_eq!(
        (lab.clients[ada].tables, lab.last_line(ada)),
        (1, "Waiting for the other player in room cup.")
    );
    lab.start_again(bob, room("cup"));
    assert_eq!(lab.table(bob).unwrap(), [(1, "ada", 1.0), (2, "bob", 0.0)]);
    lab.open("cup", ARENA).unwrap();
    lab.start_again(bob, room("cup"));
    assert_eq!(lab.last_line(bob), "Waiting for the tournament to start.");
}

#[test]
fn a_ban_keeps_out_the_name_and_the_key_through_a_restart_until_it_ends() {
    let (mut lab, [_, rude]) = Lab::with_tournament(ARENA, ["ada", "rude"]);
    let until = lab.date() + 1000;
    let ban = || Instruction::Ban { name: name("RUDE"), until };
    lab.instruct(ban()).unwrap();
    assert_eq!(lab.engine.hub.status().tournaments[0].entrants, 1);
    lab.restart();
    lab.clients[rude].rejoin.join.name = name("polite");
    lab.start_again(rude, vs(Opponent::Ai));
    let namesake = lab.join("Rude", vs(Opponent::Ai));
    assert!(
        [rude, namesake].iter().all(|&who| matches!(lab.goodbye(who), Some(Dismissal::Banned)))
    );
    lab.instruct(Instruction::Unban(name("rude"))).unwrap();
    lab.start_again(rude, vs(Opponent::Ai));
    lab.instruct(ban()).unwrap();
    lab.advance(SECOND * 1000);
    lab.redial(namesake);
    assert!(lab.is_playing(rude) && lab.is_playing(namesake));
}

#[test]
fn opening_and_starting_say_what_they_cost_and_a_huge_round_robin_is_refused() {
    let mut lab = Lab::new();
    let opened = lab.open("plate", ROUND_ROBIN).unwrap();
    assert!(opened.contains("78 games each") && opened.contains("--for"), "{opened}");
    lab.open("cup", Format::RoundRobin { games: 1000 }).unwrap();
    let entrants: Vec<_> =
        (0..46).map(|number| lab.join(&format!("p{number}"), room("cup"))).collect();
    let start = || Instruction::Start(name("cup"));
    assert_eq!(lab.instruct(start()), Err(InstructionError::TooManyGames { games: 1_035_000 }));
    lab.say(entrants[0], ClientMessage::Quit);
    assert!(lab.instruct(start()).unwrap().contains("44000 games each and 990000 in all"));
    lab.join("late", vs(Opponent::Ai));
    assert!(matches!(lab.instruct(add("late")), Err(InstructionError::TooManyGames { .. })));
}

#[test]
fn a_game_whose_entry_was_removed_still_ends_after_a_restart() {
    let (mut lab, [ada, bob]) = Lab::with_tournament(ROUND_ROBIN, ["ada", "bob"]);
    lab.open("plate", ROUND_ROBIN).unwrap();
    lab.start_again(ada, room("plate"));
    lab.instruct(Instruction::Remove { room: name("cup"), names: vec![name("ada")] }).unwrap();
    lab.restart();
    lab.redial(ada);
    lab.redial(bob);
    lab.play_out(ada);
    assert_eq!(lab.table(bob).unwrap(), [(1, "bob", 0.0)]);
}
