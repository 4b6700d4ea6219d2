//! What the instructor is shown.

use ttt_protocol::*;

use super::lab::*;

fn stuck(lab: &Lab) -> Vec<String> {
    let players = lab.engine.hub.status().sorted().players;
    players.iter().map_while(|it| Some(format!("{}: {}", it.name, it.stuck.as_ref()?))).collect()
}

#[test]
fn those_who_are_stuck_come_first_with_their_reason() {
    let (mut lab, ada, bob) = Lab::with_match();
    lab.open("cup", ARENA).unwrap();
    lab.join("zed", room("typo"));
    lab.join("slow", Request { first: Some(First::Me), ..room("cats") });
    lab.join("waits", room("cats"));
    lab.join("with the AI", vs(Opponent::Ai));
    let yan = lab.join("yan", vs(Opponent::Ai));
    lab.watch(None);
    lab.play(ada, 5);
    lab.advance(SECOND * 45);
    lab.join("cy", room("cpu"));
    lab.unplug(bob);
    for _ in 0..4 {
        lab.play(yan, 5);
        lab.join("ADA", vs(Opponent::Ai));
    }
    let expected = [
        "bob: away",
        "cy: waiting in room cpu; did they mean cup?",
        "slow: has not moved for 45 s",
        "yan: refused or forfeited 3 times in a row",
        "zed: waiting 45 s in room typo",
    ];
    assert_eq!(stuck(&lab), expected);
    let status = lab.engine.hub.status().sorted();
    let ada = &status.players[5];
    assert_eq!(
        (ada.seconds_since_move, &ada.opponent, &ada.room),
        (Some(45), &Some(name("bob")), &Some(name("owls")))
    );
    let [failure] = &status.failures[..] else { panic!("the failures were not counted as one") };
    assert!(failure.times == 4 && failure.reason.contains("taken"));
}

#[test]
fn nobody_is_stuck_only_because_the_server_has_just_restarted() {
    let (mut lab, ada, _) = Lab::with_match();
    lab.restart();
    assert!(stuck(&lab).is_empty());
    lab.redial(ada);
    lab.advance(SECOND * 30);
    assert_eq!(stuck(&lab), ["bob: away"]);
}
