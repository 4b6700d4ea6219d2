//! Whatever the instructor does, nobody is left without a next step or sent away by surprise.

use ttt_protocol::*;
use ttt_screen::Prompt;

use super::lab::*;

#[test]
fn opening_again_changes_the_settings_and_cancelling_sends_nobody_away() {
    let mut lab = Lab::new();
    lab.open("cup", ROUND_ROBIN).unwrap();
    let class = ["ada", "bob", "cy"].map(|called| lab.join(called, room("cup")));
    let added = lab.join("dee", vs(Opponent::Ai));
    lab.instruct(Instruction::AddAll(name("cup"))).unwrap();
    assert!(lab.open("cup", ARENA).unwrap().contains("Entered so far: 4"));
    lab.instruct(Instruction::Stop(name("cup"))).unwrap();
    lab.play_out(added);
    assert_eq!(lab.clients[added].screen.prompt(), Some(Prompt::Again));
    assert!(class.iter().all(|&who| lab.last_line(who).contains("opened again") && lab.clients[who].tables == 0));
    assert!(lab.engine.journal.store.tournaments().unwrap().is_empty());
    assert!(lab.open("cup", Format::Knockout).unwrap().contains("Entered so far: 3"));
}

#[test]
fn someone_idle_in_a_game_with_the_ai_cannot_hold_a_round_robin_up() {
    let mut lab = Lab::new();
    lab.open("cup", ROUND_ROBIN).unwrap();
    let (idle, bob) = (lab.join("idle", vs(Opponent::Ai)), lab.join("bob", room("cup")));
    lab.instruct(Instruction::AddAll(name("cup"))).unwrap();
    lab.instruct(Instruction::Start(name("cup"))).unwrap();
    assert!(lab.was_told(idle, "Your game was called off"));
    assert_eq!(lab.opponent_of(bob), "idle");
}

#[test]
fn whoever_waits_for_a_person_hears_of_the_arena_and_its_entrant_is_taken_back() {
    let (mut lab, [ada, bob]) = Lab::with_tournament(ARENA, ["ada", "bob"]);
    lab.say(bob, ClientMessage::Quit);
    lab.start_again(bob, vs(Opponent::Human));
    lab.advance(FILL_AFTER + SECOND);
    assert!(lab.is_playing(bob) && lab.opponent_of(ada) == "bob");
    let late = lab.join("cy", Request::default());
    assert!(lab.was_told(late, "cup is under way. To play in it, join with that room: --room cup"));
}

#[test]
fn the_end_of_a_tournament_sends_nobody_out_of_another_room() {
    for is_away in [false, true] {
        let (mut lab, [_, bob]) = Lab::with_tournament(ARENA, ["ada", "bob"]);
        lab.say(bob, ClientMessage::Quit);
        lab.start_again(bob, room("owls"));
        if is_away {
            lab.unplug(bob);
        }
        lab.advance(GRACE);
        lab.redial(bob);
        let friend = lab.join("cy", room("owls"));
        assert!(
            lab.opponent_of(friend) == "bob" && lab.is_playing(bob) && lab.clients[bob].tables == 1
        );
    }
}

#[test]
fn a_ban_on_a_shared_login_keeps_out_only_one_person() {
    let mut lab = Lab::new();
    let [rude, classmate] = [(); 2].map(|()| lab.add("student", vs(Opponent::Ai)));
    lab.clients.iter_mut().for_each(|client| client.rejoin.join.renumber = true);
    lab.redial(rude);
    lab.instruct(Instruction::Ban { name: name("student"), until: lab.date() + 1000 }).unwrap();
    lab.start_again(rude, vs(Opponent::Ai));
    lab.redial(classmate);
    assert!(matches!(lab.goodbye(rude), Some(Dismissal::Banned)) && lab.is_playing(classmate));
}
