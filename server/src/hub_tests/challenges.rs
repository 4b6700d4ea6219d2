//! Challenges and offers.

use ttt_hub::times::{TIME_AFTER_A_DECLINE, TIME_TO_ANSWER};
use ttt_protocol::*;
use ttt_screen::{Choice, LobbyWishes};

use super::lab::*;

fn challenge(lab: &mut Lab, who: Who, whom: &str) {
    lab.choose(who, Choice::Challenge(name(whom)));
}

fn invitations(lab: &Lab, who: Who) -> Vec<&str> {
    lab.clients[who]
        .screen
        .invitations()
        .iter()
        .map(|invitation| invitation.from.as_str())
        .collect()
}

fn answer(lab: &mut Lab, who: Who, choice: fn(u64) -> Choice) {
    let id = lab.clients[who].screen.invitations()[0].id;
    lab.choose(who, choice(id));
}

/// ada has the AI only because nobody was there, and has moved. bob has just come.
fn come_apart() -> (Lab, Who, Who) {
    let mut lab = Lab::new();
    let ada = lab.join_lobby("ada", Request::default());
    lab.advance(SECOND * 23);
    lab.play(ada, 5);
    let bob = lab.join_lobby("bob", Request::default());
    (lab, ada, bob)
}

#[test]
fn accepting_ends_both_games_against_the_ai_with_no_result_and_the_challengers_board_holds() {
    let mut lab = Lab::new();
    let shape = Shape::new(4, None).unwrap();
    let ada = lab.join_lobby("ada", Request { shape: Some(shape), ..vs(Opponent::Ai) });
    let bob = lab.join_lobby("bob", vs(Opponent::Ai));
    challenge(&mut lab, ada, "BOB");
    assert_eq!(lab.last_line(ada), "Waiting for bob to answer your challenge.");
    assert!(lab.last_line(bob).starts_with("ada wants to play you on 4x4"));
    lab.play(bob, 1);
    answer(&mut lab, bob, Choice::Accept);
    assert_eq!((lab.opponent_of(bob), lab.sees(bob).game.shape()), ("ada", shape));
    let called_off = lab.engine.journal.matches.values().filter(|record| record.was_called_off());
    assert_eq!(called_off.count(), 2);

    lab.play_out(ada);
    lab.restart();
    for who in [ada, bob] {
        lab.redial(who);
        lab.say(who, ClientMessage::Again);
    }
    assert!(lab.is_playing(bob));
    assert_eq!((lab.opponent_of(bob), lab.sees(bob).game.shape()), ("ada", shape));
}

#[test]
fn two_who_challenge_each_other_play() {
    let mut lab = Lab::new();
    let [ada, bob] = ["ada", "bob"].map(|called| lab.idler(called));
    challenge(&mut lab, ada, "bob");
    challenge(&mut lab, bob, "ada");
    assert_eq!(lab.opponent_of(ada), "bob");
    assert!(!lab.was_told(ada, "ended") && !lab.was_told(bob, "no longer"));
}

#[test]
fn a_challenge_that_cannot_be_made_gets_the_reason() {
    let mut lab = Lab::new();
    let ada = lab.join_lobby("ada", room("owls"));
    lab.join_lobby("bob", room("owls"));
    let robot = lab.add("robot", vs(Opponent::Ai));
    lab.clients[robot].rejoin.join.program = true;
    lab.redial(robot);
    let cy = lab.idler("cy");
    for (who, whom, reason) in [
        (cy, "cy", "you cannot challenge yourself"),
        (cy, "bbo", "nobody called bbo is here; the nearest name is bob"),
        (cy, "robot", "robot is a program"),
        (cy, "ada", "ada is playing bob"),
        (ada, "cy", "you are playing bob"),
    ] {
        challenge(&mut lab, who, whom);
        assert!(
            lab.last_line(who).starts_with(&format!("Sorry, {reason}")),
            "{}",
            lab.last_line(who)
        );
    }
}

#[test]
fn a_late_or_repeated_answer_changes_nothing() {
    let mut lab = Lab::new();
    let [ada, bob, cy] = ["ada", "bob", "cy"].map(|called| lab.idler(called));
    challenge(&mut lab, ada, "bob");
    let late = lab.clients[bob].screen.invitations()[0].id;
    challenge(&mut lab, ada, "cy");
    assert_eq!(
        lab.last_line(bob),
        "ada is no longer waiting for your answer. They took the challenge back."
    );
    let id = lab.clients[cy].screen.invitations()[0].id;
    for (who, id) in [(bob, late), (bob, id), (cy, id), (cy, id)] {
        lab.choose(who, Choice::Accept(id));
    }
    assert_eq!((lab.opponent_of(ada), lab.sees(ada).id), ("cy", 1));
    assert!(!lab.is_playing(bob));
}

#[test]
fn nobody_can_be_flooded() {
    let mut lab = Lab::new();
    let [ada, bob] = ["ada", "bob"].map(|called| lab.idler(called));
    challenge(&mut lab, ada, "bob");
    answer(&mut lab, bob, Choice::Decline);
    assert!(lab.was_told(ada, "bob declined"));
    lab.say(ada, ClientMessage::Quit);
    lab.start_again(ada, vs(Opponent::Ai));
    lab.advance(TIME_AFTER_A_DECLINE - SECOND);
    challenge(&mut lab, ada, "bob");
    assert!(lab.last_line(ada).ends_with("you can ask again in 1 s."));

    lab.advance(SECOND);
    for _ in 0..10 {
        challenge(&mut lab, ada, "bob");
        lab.choose(ada, Choice::Withdraw);
    }
    let seen = lab.clients[bob].lines.iter().filter(|line| line.contains("wants to play"));
    assert_eq!(seen.count(), 1 + 3);
    for called in ["c", "d", "e", "f"] {
        let who = lab.idler(called);
        challenge(&mut lab, who, "bob");
    }
    assert_eq!(invitations(&lab, bob), ["c", "d", "e"]);
}

#[test]
fn a_challenge_survives_dropped_links_and_a_restart_or_ends_with_a_word() {
    let mut lab = Lab::new();
    let [ada, bob] = ["ada", "bob"].map(|called| lab.idler(called));
    challenge(&mut lab, ada, "bob");
    for who in [ada, bob] {
        lab.unplug(who);
        lab.redial(who);
        assert_eq!(invitations(&lab, bob), ["ada"]);
    }
    lab.restart();
    lab.redial(ada);
    lab.redial(bob);
    assert_eq!(invitations(&lab, bob), ["ada"]);
    lab.unplug(bob);
    lab.advance(TIME_TO_ANSWER);
    lab.redial(bob);
    assert!(
        lab.was_told(ada, "bob did not answer") && lab.was_told(bob, "ada is no longer waiting")
    );
}

#[test]
fn a_challenge_at_joining_names_the_nearest_and_waits() {
    let mut lab = Lab::new();
    lab.idler("Alexandra");
    let challenge = Some(Challenge { to: name("alex"), shape: Shape::CLASSIC });
    let wishes = LobbyWishes { shows_list: false, wants_game: false, challenge, is_working: false };
    let bob = lab.join_with("bob", Request::default(), wishes);
    assert!(lab.was_told(bob, "the nearest name is Alexandra"));
    lab.advance(TIME_TO_ANSWER * 5);
    let alex = lab.join_lobby("Alex", Request::default());
    answer(&mut lab, alex, Choice::Accept);
    assert_eq!(lab.opponent_of(bob), "Alex");
}

#[test]
fn an_offer_stands_until_the_offerer_moves_against_the_ai() {
    let (mut lab, ada, bob) = come_apart();
    lab.advance(FILL_AFTER * 2);
    assert_eq!((invitations(&lab, ada), lab.opponent_of(bob)), (vec!["bob"], "AI (random)"));
    answer(&mut lab, ada, Choice::Accept);
    assert_eq!(lab.opponent_of(bob), "ada");

    let (mut lab, ada, bob) = come_apart();
    lab.advance(FILL_AFTER);
    lab.play(bob, 5);
    assert!(invitations(&lab, ada).is_empty());
}

#[test]
fn play_again_accepts_an_open_offer() {
    let (mut lab, ada, bob) = come_apart();
    lab.advance(FILL_AFTER);
    lab.play_out(ada);
    lab.say(ada, ClientMessage::Again);
    assert_eq!(lab.opponent_of(bob), "ada");
}

#[test]
fn an_offer_ends_when_either_has_a_person_and_skips_whoever_chose_the_ai() {
    let (mut lab, ada, _) = come_apart();
    lab.join_lobby("cy", Request::default());
    assert!(invitations(&lab, ada).is_empty());
    let dee = lab.join_lobby("dee", vs(Opponent::Ai));
    lab.join_lobby("eve", Request::default());
    assert_eq!((invitations(&lab, ada), invitations(&lab, dee)), (vec!["eve"], vec![]));
}

#[test]
fn an_offer_hides_no_challenge_and_cannot_be_used_to_pester() {
    let (mut lab, ada, bob) = come_apart();
    let cy = lab.idler("cy");
    challenge(&mut lab, cy, "ada");
    assert_eq!(lab.clients[ada].screen.challenge_row().unwrap().label, "cy");
    for _ in 0..10 {
        lab.choose(bob, Choice::Lobby);
        lab.choose(bob, Choice::Anyone);
    }
    assert_eq!(
        lab.clients[ada].lines.iter().filter(|line| line.starts_with("bob wants")).count(),
        3
    );
}
