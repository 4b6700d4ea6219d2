//! Dropped links, clocks and restarts.

use ttt_protocol::*;

use super::lab::*;

fn won(winner: Mark, reason: Reason) -> Option<Ending> {
    Some(Ending { winner: Some(winner), reason })
}

#[test]
fn a_seat_is_held_for_the_grace_and_the_loser_is_told_on_returning() {
    let (mut lab, ada, bob) = Lab::with_match();
    lab.unplug(ada);
    assert_eq!(lab.sees(bob).seat(Mark::X).held_ms, Some(60_000));
    lab.advance(GRACE - SECOND);
    assert_eq!(lab.sees(bob).ending, None);
    lab.advance(SECOND);
    lab.restart();
    lab.redial(ada);
    assert_eq!([ada, bob].map(|who| lab.sees(who).ending), [won(Mark::O, Reason::Absent); 2]);
}

#[test]
fn against_the_ai_there_is_no_clock_and_ten_times_the_grace() {
    let mut lab = Lab::new();
    let ada = lab.join("ada", vs(Opponent::Ai));
    lab.advance(MOVE_TIME * 100);
    for (away, ending) in [
        (GRACE * 10 - SECOND, None),
        (GRACE * 10, Some(Ending { winner: None, reason: Reason::Absent })),
    ] {
        lab.unplug(ada);
        lab.advance(away);
        lab.redial(ada);
        assert_eq!(lab.sees(ada).ending, ending);
    }
}

#[test]
fn the_clock_keeps_running_while_the_mover_is_away() {
    let (mut lab, ada, bob) = Lab::with_match();
    lab.advance(MOVE_TIME - SECOND * 2);
    lab.unplug(ada);
    lab.advance(SECOND);
    lab.redial(ada);
    assert_eq!(lab.sees(ada).clock_ms, Some(1000));
    lab.advance(SECOND);
    assert_eq!(lab.sees(bob).ending, won(Mark::O, Reason::Time));
}

#[test]
fn after_a_stall_every_clock_starts_again() {
    let (mut lab, ada, bob) = Lab::with_match();
    lab.unplug(ada);
    lab.advance(GRACE - SECOND);
    lab.stall(MOVE_TIME * 5);
    let seen = lab.sees(bob);
    assert_eq!((seen.clock_ms, seen.seat(Mark::X).held_ms), (Some(120_000), Some(60_000)));
}

#[test]
fn a_restart_keeps_the_board_and_the_score_and_starts_the_clocks_again() {
    let (mut lab, ada, bob) = Lab::with_match();
    lab.play_out(ada);
    lab.say(ada, ClientMessage::Again);
    lab.say(bob, ClientMessage::Again);
    lab.play(ada, 5);
    let before = lab.sees(bob).clone();
    lab.advance(MOVE_TIME - SECOND);
    lab.restart();
    lab.redial(ada);
    lab.redial(bob);
    assert_eq!(lab.sees(bob), &before);
    assert_eq!(before.score(), "Score: ada 1, bob 0, ties 0.");
}

#[test]
fn a_move_repeated_after_a_drop_is_played_once() {
    let mut lab = Lab::new();
    let ada = lab.join("ada", vs(Opponent::Ai));
    lab.play(ada, 5);
    lab.redial(ada);
    let square = lab.sees(ada).game.board().empty_squares().next().unwrap();
    lab.say(ada, ClientMessage::Move { match_id: 1, ply: 0, square });
    assert!(lab.last_line(ada).contains("meant for another turn"));
    assert_eq!(lab.sees(ada).game.ply(), 2);
}

#[test]
fn a_result_is_shown_only_to_its_own_players() {
    let (mut lab, ada, _) = Lab::with_match();
    lab.play_out(ada);
    let nosy = lab.join("cy", vs(Opponent::Human));
    for id in [1, u64::MAX] {
        lab.clients[nosy].rejoin.join.last_match = Some(id);
        lab.redial(nosy);
        assert_eq!(lab.clients[nosy].screen.snapshot(), None);
    }
}

#[test]
fn held_seats_count_towards_an_addresss_limit_but_never_keep_their_owner_out() {
    let mut lab = Lab::new();
    let mut join_and_close = |number: usize, address: [u8; 4]| {
        let who = lab.add(&format!("p{number}"), vs(Opponent::Ai));
        lab.clients[who].address = address.into();
        lab.redial(who);
        lab.unplug(who);
        matches!(lab.goodbye(who), Some(Dismissal::AddressFull(250)))
    };
    assert_eq!((0..251).position(|number| join_and_close(number, [192, 0, 2, 1])), Some(250));
    assert!(!join_and_close(251, [192, 0, 2, 2]));
    lab.redial(0);
    assert!(lab.goodbye(0).is_none() && lab.is_to_move(0));
}
