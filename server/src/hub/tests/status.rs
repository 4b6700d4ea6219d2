//! What the instructor and the projector are shown.

use ttt_protocol::*;

use super::lab::*;
use crate::hub::projecting::{MATCHES_A_PAGE, TIME_A_PAGE};

#[test]
fn those_who_wait_long_are_away_or_keep_being_refused_come_first() {
    let (mut lab, ada, bob) = Lab::with_match();
    lab.join("zed", room("typo"));
    let yan = lab.join("yan", vs(Opponent::Ai));
    lab.watch(None);
    lab.play(ada, 5);
    lab.advance(SECOND * 30);
    lab.join("cy", vs(Opponent::Human));
    lab.unplug(bob);
    (0..4).for_each(|_| lab.play(yan, 5));
    (0..2).for_each(|_| _ = lab.join("ADA", vs(Opponent::Ai)));
    let status = lab.engine.hub.status().sorted();
    let rows: Vec<_> = status
        .players
        .iter()
        .map(|it| format!("{} {:?} {}", it.name, it.state, it.stuck.as_deref().unwrap_or("-")))
        .collect();
    let expected = [
        "bob Away away",
        "yan Playing refused or forfeited 3 times running",
        "zed Waiting waiting 30 s in room typo",
        "ada Playing -",
        "cy Waiting -",
        "watcher Watching -",
    ];
    assert_eq!(rows, expected);
    assert_eq!(
        (status.players[3].seconds_since_move, &status.players[3].opponent),
        (Some(30), &Some(name("bob")))
    );
    assert!(
        status.failures.len() == 1
            && status.failures[0].times == 2
            && status.failures[0].reason.contains("taken")
    );
}

#[test]
fn the_wall_pages_through_every_match() {
    let mut lab = Lab::new();
    (0..MATCHES_A_PAGE + 5)
        .for_each(|number| _ = lab.join(&format!("p{number}"), vs(Opponent::Ai)));
    let pages = [(); 3].map(|()| {
        let ids: Vec<_> = lab.engine.hub.wall().matches.iter().map(|shown| shown.id).collect();
        lab.advance(TIME_A_PAGE);
        (ids[0], ids.len())
    });
    assert_eq!(pages, [(1, 40), (41, 5), (1, 40)]);
}
