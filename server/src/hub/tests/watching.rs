//! What watchers are shown.

use ttt_protocol::*;

use super::lab::*;
use crate::hub::watching::TIME_TO_READ_A_RESULT;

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
    assert_eq!(lab.sees(watcher), &Snapshot { you: None, ..lab.sees(ada).clone() });
    lab.advance(TIME_TO_READ_A_RESULT);
    assert_eq!(lab.sees(watcher).id, 2);
}

#[test]
fn a_follower_sees_one_players_matches_and_cannot_move() {
    let mut lab = Lab::new();
    let fan = lab.watch(Some("ADA"));
    lab.join("bob", vs(Opponent::Ai));
    assert!(lab.last_heard(fan).contains("ADA to start a match"));
    let ada = lab.join("ada", vs(Opponent::Ai));
    lab.play_out(ada);
    lab.say(ada, ClientMessage::Again);
    lab.play(fan, 5);
    assert_eq!((lab.sees(fan).id, lab.sees(fan).game.ply()), (3, 0));
    assert!(lab.last_heard(fan).starts_with("Refused"));
}
