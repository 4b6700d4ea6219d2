//! Between games: the running score, rematches, and changes of mind.

use ttt_protocol::ClientMessage::{Again, Quit};
use ttt_protocol::*;
use ttt_screen::Prompt;

use super::lab::*;
use ttt_hub::times::TIME_TO_ACCEPT;

fn games_counted(snapshot: &Snapshot) -> u32 {
    snapshot.seats[0].wins + snapshot.seats[1].wins + snapshot.ties
}

#[test]
fn alone_on_the_server_the_ai_plays_again_at_once_and_the_score_runs_on() {
    let mut lab = Lab::new();
    let ada = lab.join("ada", vs(Opponent::Anyone));
    lab.join("bob", Request { shape: Shape::new(5, None).ok(), ..vs(Opponent::Human) });
    lab.advance(FILL_AFTER);
    for games in 1..=2 {
        lab.play_out(ada);
        lab.say(ada, Again);
        assert!(lab.is_playing(ada));
        assert_eq!(games_counted(lab.sees(ada)), games);
    }
}

#[test]
fn the_score_against_the_ai_survives_a_wait_in_the_queue() {
    let mut lab = Lab::new();
    let [ada, _] = ["ada", "bob"].map(|called| {
        let who = lab.join(called, vs(Opponent::Anyone));
        lab.advance(FILL_AFTER);
        who
    });
    lab.play_out(ada);
    lab.say(ada, Again);
    assert!(!lab.is_playing(ada));
    lab.advance(FILL_AFTER);
    assert_eq!(games_counted(lab.sees(ada)), 1);
}

#[test]
fn a_series_survives_whatever_happens_on_the_result_screen() {
    let troubles: [fn(&mut Lab, Who, Who); 5] = [
        |lab, ada, _| lab.redial(ada),
        |lab, ada, _| {
            lab.unplug(ada);
            lab.advance(GRACE - SECOND);
            lab.redial(ada);
        },
        |lab, ada, _| lab.start_again(ada, lab.clients[ada].rejoin.join.request.clone()),
        |lab, ada, bob| {
            lab.restart();
            lab.redial(bob);
            lab.redial(ada);
        },
        |lab, ada, _| {
            lab.say(ada, Again);
            lab.advance(TIME_TO_ACCEPT);
        },
    ];
    for (request, trouble) in [room("owls"), vs(Opponent::Human)]
        .into_iter()
        .flat_map(|it| troubles.map(|f| (it.clone(), f)))
    {
        let mut lab = Lab::new();
        let [ada, bob] = ["ada", "bob"].map(|called| lab.join(called, request.clone()));
        lab.play_out(ada);
        let last = lab.sees(bob).clone();
        trouble(&mut lab, ada, bob);
        lab.say(bob, Again);
        if !lab.is_playing(ada) {
            lab.say(ada, Again);
        }
        let next = lab.sees(bob);
        assert_eq!((next.id, next.you, next.score()), (2, last.you, last.score()));
        assert_eq!(next.game.first(), last.game.first().other());
        assert!(!lab.was_told(bob, "has left"));
    }
}

#[test]
fn a_place_at_the_result_is_held_only_for_the_grace() {
    let (mut lab, ada, bob) = Lab::with_match();
    lab.play_out(ada);
    lab.unplug(ada);
    let cy = lab.join("cy", room("owls"));
    assert!(matches!(lab.goodbye(cy), Some(Dismissal::RoomFull)));
    lab.advance(GRACE);
    assert_eq!(lab.last_line(bob), "ada has left.");
    lab.redial(cy);
    lab.say(bob, Again);
    assert_eq!((lab.opponent_of(bob), games_counted(lab.sees(bob))), ("cy", 0));
}

#[test]
fn new_options_resume_the_old_game_and_then_apply() {
    for restarts in [false, true] {
        let mut lab = Lab::new();
        let ada = lab.join("ada", vs(Opponent::Ai));
        lab.start_again(ada, vs(Opponent::Ai));
        assert!(!lab.was_told(ada, "resumes"));
        if restarts {
            lab.restart();
        }
        lab.start_again(ada, Request { level: Level::Perfect, ..vs(Opponent::Ai) });
        assert!(lab.was_told(ada, "Your old game resumes") && lab.sees(ada).id == 1);
        lab.play_out(ada);
        lab.say(ada, Again);
        assert_eq!((lab.opponent_of(ada), games_counted(lab.sees(ada))), ("AI (perfect)", 0));
    }
}

#[test]
fn an_offer_that_is_not_accepted_is_withdrawn_and_queues_the_player() {
    let ways: [fn(&mut Lab, Who); 2] =
        [|lab, bob| lab.say(bob, Quit), |lab, _| lab.advance(TIME_TO_ACCEPT)];
    for fail_to_accept in ways {
        let (mut lab, ada, bob) = Lab::with_match();
        lab.play_out(ada);
        lab.say(ada, Again);
        assert_eq!(lab.last_line(bob), "ada would like a rematch.");
        fail_to_accept(&mut lab, bob);
        assert!(lab.was_told(ada, "has lapsed"));
        assert_eq!(lab.last_line(ada), "Waiting for the other player in room owls.");
        assert!(
            lab.goodbye(bob).is_some()
                || lab.last_line(bob) == "ada's offer of a rematch has lapsed."
        );
    }
}

#[test]
fn an_offer_waits_for_an_opponent_who_is_reconnecting() {
    let (mut lab, ada, bob) = Lab::with_match();
    lab.play_out(ada);
    lab.unplug(bob);
    lab.say(ada, Again);
    lab.redial(bob);
    assert_eq!(lab.last_line(bob), "ada would like a rematch.");
    assert_eq!(lab.clients[bob].screen.prompt(), Some(Prompt::Again));
}

#[test]
fn a_tournament_opens_in_a_room_whose_player_has_asked_for_a_full_one() {
    let (mut lab, ada, bob) = Lab::with_match();
    for called in ["cy", "dee"] {
        lab.join(called, room("cats"));
    }
    lab.start_again(bob, room("cats"));
    lab.play_out(ada);
    lab.say(bob, Again);
    assert!(matches!(lab.goodbye(bob), Some(Dismissal::RoomFull)));
    lab.open("owls", ROUND_ROBIN).unwrap();
    assert_eq!(lab.last_line(ada), "Waiting for the tournament to start.");
}
