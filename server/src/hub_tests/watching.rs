//! What watchers are shown.

use ttt_protocol::*;

use super::lab::*;
use ttt_hub::times::PAUSE_BETWEEN_WATCHERS as PAUSE;
use ttt_hub::times::TIME_TO_READ_A_RESULT;

#[test]
fn a_watcher_switches_by_hand_and_moves_on_after_a_result() {
    let mut lab = Lab::new();
    let watcher = lab.watch(None);
    let [ada, ..] = ["ada", "bob", "cy"].map(|called| lab.join(called, vs(Opponent::Ai)));
    for (forward, id) in [(true, 2), (false, 1), (false, 3), (true, 1)] {
        lab.say(watcher, ClientMessage::Switch { forward });
        assert_eq!(lab.sees(watcher).id, id);
    }
    lab.play_out(ada);
    lab.advance(PAUSE);
    assert_eq!(lab.sees(watcher), &Snapshot { you: None, ..lab.sees(ada).clone() });
    lab.advance(TIME_TO_READ_A_RESULT);
    assert_eq!(lab.sees(watcher).id, 2);
}

#[test]
fn a_follower_sees_one_players_matches_and_cannot_move() {
    let mut lab = Lab::new();
    let fan = lab.watch(Some("ADA"));
    lab.join("bob", vs(Opponent::Ai));
    assert_eq!(lab.last_line(fan), "Waiting for ADA to start a match.");
    let ada = lab.join("ada", vs(Opponent::Ai));
    lab.play_out(ada);
    lab.say(ada, ClientMessage::Again);
    lab.advance(PAUSE);
    lab.play(fan, 5);
    assert_eq!((lab.sees(fan).id, lab.clients[fan].boards), (3, lab.clients[ada].boards));
    assert!(lab.last_line(fan).starts_with("Sorry,"));
}

#[test]
fn a_crowd_is_served_a_few_at_a_time_and_all_of_it_catches_up() {
    let (mut lab, ada, _) = Lab::with_match();
    let fans: Vec<Who> = (0..600).map(|_| lab.watch(Some("ada"))).collect();
    let served = |lab: &Lab| fans.iter().filter(|&&fan| lab.sees(fan).game.ply() == 1).count();
    lab.play(ada, 5);
    lab.advance(PAUSE);
    assert_eq!(served(&lab), 10);
    lab.advance(SECOND);
    assert_eq!(served(&lab), 600);
}

#[test]
fn watchers_are_shown_a_final_table_and_go_on_watching() {
    let (mut lab, [ada, _]) = Lab::with_tournament(ROUND_ROBIN, ["ada", "bob"]);
    let watchers = [None, Some("ada"), Some("cy")].map(|follow| lab.watch(follow));
    lab.instruct(Instruction::Stop(name("cup"))).unwrap();
    lab.play_and_rest(ada);
    assert_eq!(watchers.map(|who| lab.clients[who].tables), [1, 1, 0]);
    assert!(!lab.clients[watchers[0]].screen.is_finished());
}
