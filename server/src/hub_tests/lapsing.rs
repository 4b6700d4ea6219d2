//! A lab ends by itself, two hours after its players were last there.

use std::time::Duration;

use ttt_hub::Outgoing;
use ttt_hub::records::champion;
use ttt_protocol::*;

use super::lab::*;

const MINUTE: Duration = Duration::from_secs(60);

/// Each lets this long pass with nobody connected.
const GAPS: [fn(&mut Lab, Duration); 5] = [
    |lab, gap| lab.restart_after(gap),
    |lab, gap| {
        for _ in 0..4 {
            lab.restart_after(gap / 4);
        }
    },
    |lab, gap| {
        (0..lab.clients.len()).for_each(|who| lab.unplug(who));
        lab.advance(gap);
    },
    |lab, gap| lab.sleep(gap),
    |lab, gap| lab.suspend(gap),
];

#[test]
fn a_paused_game_and_its_names_last_two_hours_however_they_pass() {
    for (gap, is_over) in [(LAB_ENDS_AFTER - MINUTE * 3, false), (LAB_ENDS_AFTER + MINUTE, true)] {
        for pass in GAPS {
            let (mut lab, _, _) = Lab::with_match();
            lab.instruct(Instruction::Pause(String::new())).unwrap();
            // The two hours count from when they were last there, not from when they came.
            lab.advance(LAB_ENDS_AFTER * 2);
            pass(&mut lab, gap);
            let status = lab.engine.hub.status();
            assert_eq!((status.matches.is_empty(), status.paused), (is_over, !is_over));
            let next_weeks = lab.join("ada", vs(Opponent::Ai));
            assert_eq!(lab.is_playing(next_weeks), is_over);
        }
    }
}

#[test]
fn a_knockout_that_was_left_keeps_its_results_and_has_no_champion() {
    for pass in GAPS {
        let (mut lab, [ada, _]) = Lab::with_tournament(Format::Knockout, ["ada", "bob"]);
        lab.play_and_rest(ada);
        pass(&mut lab, LAB_ENDS_AFTER * 84);
        let store = &lab.engine.journal.store;
        assert_eq!(champion(&store.bracket(&store.tournaments().unwrap()[0]).unwrap()), None);
        let winners = lab.engine.journal.matches.values().map(|game| game.ending.unwrap().winner);
        assert!(winners.eq([Some(Mark::X), None]));
        assert!(lab.engine.hub.status().players.is_empty());
        assert!(lab.engine.hub.status().tournaments.is_empty());
    }
}

#[test]
fn an_open_tournament_stays_but_its_entries_lapse_and_others_coming_does_not_keep_them() {
    let mut lab = Lab::new();
    lab.open("cup", ROUND_ROBIN).unwrap();
    lab.join("ada", room("cup"));
    lab.restart();
    let bob = lab.join("bob", vs(Opponent::Ai));
    lab.advance(LAB_ENDS_AFTER - MINUTE);
    lab.restart();
    lab.redial(bob);
    assert_eq!(lab.engine.hub.status().tournaments[0].entrants, 1);
    lab.advance(MINUTE * 2);
    assert_eq!(lab.engine.hub.status().tournaments[0].entrants, 0);
    assert_eq!(lab.sees(bob).ending, None);
}

#[test]
fn a_game_goes_on_after_a_short_sleep_with_the_whole_time_for_its_move() {
    for shut in [Lab::sleep, Lab::suspend] {
        let (mut lab, ada, bob) = Lab::with_match();
        let before = lab.sees(ada).id;
        lab.advance(MOVE_TIME - SECOND);
        shut(&mut lab, MINUTE * 5);
        for who in [ada, bob] {
            let goodbye = lab.clients[who].goodbye.take().unwrap();
            assert!(matches!(&*goodbye, Outgoing::Goodbye(why) if why.invites_redial()));
            lab.redial(who);
            assert!(lab.is_playing(who) && lab.sees(who).id == before);
        }
        assert_eq!(lab.sees(ada).clock_ms, Some(MOVE_TIME.as_millis() as _));
    }
}
