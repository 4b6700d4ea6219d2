//! The rules for outages, one at a time.

use ttt_protocol::*;

use super::lab::*;
use ttt_hub::records::champion;
use ttt_hub::times::LEAST_AFTER_A_HOLD;

const NAMES: [&str; 4] = ["ada", "bob", "cy", "dee"];

fn awaited(lab: &Lab) -> Vec<String> {
    lab.engine.hub.status().tournaments[0].waiting_for.iter().map(Name::to_string).collect()
}

/// The champion by the bracket, and those whom the standings rank first.
fn winners(lab: &Lab) -> (Option<String>, Vec<String>) {
    let store = &lab.engine.journal.store;
    let bracket = store.bracket(&store.tournaments().unwrap()[0]).unwrap();
    let mut firsts = store.standings(ttt_hub::TournamentId(1)).unwrap();
    firsts.retain(|(line, _)| line.rank == 1);
    let firsts = firsts.iter().map(|(line, _)| line.name.to_string()).collect();
    (champion(&bracket).map(Name::to_string), firsts)
}

/// A final, with the first to move first.
fn the_final() -> (Lab, Who, Who) {
    let (lab, [ada, bob]) = Lab::with_tournament(Format::Knockout, ["ada", "bob"]);
    if lab.is_to_move(ada) { (lab, ada, bob) } else { (lab, bob, ada) }
}

/// Plays a drawn game, in which `think` lets each move's time pass.
fn draw_a_game(lab: &mut Lab, mut think: impl FnMut(&mut Lab, Who)) {
    for position in [1, 2, 3, 5, 4, 6, 8, 7, 9] {
        let mover = if lab.is_to_move(0) { 0 } else { 1 };
        think(lab, mover);
        lab.play(mover, position);
    }
    lab.advance(REST);
}

#[test]
fn with_both_away_a_game_waits_ten_minutes_and_the_first_back_does_not_win() {
    let void = Some(Ending { winner: None, reason: Reason::Absent });
    for (away, ending) in [(RECONNECT_LIMIT - SECOND, None), (RECONNECT_LIMIT, void)] {
        let (mut lab, ada, bob) = Lab::with_match();
        lab.advance(MOVE_TIME - SECOND);
        lab.unplug(ada);
        lab.unplug(bob);
        lab.advance(away);
        lab.redial(bob);
        lab.advance(LEAST_AFTER_A_HOLD - SECOND);
        lab.redial(ada);
        assert_eq!([ada, bob].map(|who| lab.sees(who).ending), [ending; 2]);
    }
}

#[test]
fn nobody_loses_on_time_to_an_absent_opponent_so_the_countdown_is_true() {
    let (mut lab, ada, bob) = Lab::with_match();
    lab.advance(MOVE_TIME - SECOND * 4);
    lab.unplug(bob);
    let view = lab.clients[ada].screen.view(lab.now);
    assert_eq!((view.clock, view.countdown.unwrap().left), (None, GRACE));
    lab.advance(GRACE);
    assert_eq!(lab.sees(ada).ending.unwrap().winner, Some(Mark::X));
}

#[test]
fn a_turn_begins_when_its_board_is_sent_however_slow_the_disk() {
    let (mut lab, ada, bob) = Lab::with_match();
    lab.batching = true;
    lab.play(ada, 5);
    lab.advance(MOVE_TIME * 2);
    lab.batching = false;
    lab.deliver();
    lab.advance(MOVE_TIME - SECOND);
    assert_eq!(lab.sees(bob).ending, None);
    lab.advance(SECOND);
    assert_eq!(lab.sees(bob).ending.unwrap().reason, Reason::Time);
}

#[test]
fn with_fewer_than_half_a_tournament_waits_ten_minutes_and_says_for_whom() {
    let (mut lab, [ada, others @ ..]) = Lab::with_tournament(Format::Knockout, NAMES);
    others.into_iter().for_each(|who| lab.unplug(who));
    assert_eq!(awaited(&lab), ["bob", "cy", "dee"]);
    let wall = lab.engine.hub.wall(&mut Default::default(), None);
    assert_eq!(wall.tournaments[0].awaited, ["bob", "cy", "dee"].map(name));
    let countdown = lab.clients[ada].screen.view(lab.now).countdown.unwrap();
    assert_eq!(countdown.left, RECONNECT_LIMIT + GRACE);
    lab.advance(RECONNECT_LIMIT);
    assert!(lab.is_playing(ada) && awaited(&lab).is_empty());
    lab.advance(GRACE);
    assert_eq!(
        lab.engine.journal.matches[&ttt_hub::MatchId(lab.sees(ada).id)].ending.unwrap().reason,
        Reason::Absent
    );
}

#[test]
fn with_nobody_a_tournament_waits_until_it_is_stopped_and_then_has_no_champion() {
    let (mut lab, all) = Lab::with_tournament(Format::Knockout, NAMES);
    all.into_iter().for_each(|who| lab.unplug(who));
    lab.advance(RECONNECT_LIMIT * 6);
    assert_eq!(awaited(&lab), NAMES);
    lab.instruct(Instruction::Stop(name("cup"))).unwrap();
    assert_eq!(winners(&lab), (None, vec![]));
    lab.redial(all[0]);
    assert!(lab.was_told(all[0], "The tournament cup is over. It has no champion."));
}

#[test]
fn an_outage_takes_no_entry_before_the_start_and_no_time_from_an_arena() {
    let mut lab = Lab::new();
    lab.open("cup", ARENA).unwrap();
    let all = NAMES.map(|called| lab.join(called, room("cup")));
    for has_started in [false, true] {
        all.into_iter().for_each(|who| lab.unplug(who));
        lab.advance(GRACE * 5);
        all.into_iter().for_each(|who| lab.redial(who));
        if !has_started {
            assert!(lab.instruct(Instruction::Start(name("cup"))).unwrap().contains("4 entrants"));
        }
    }
    lab.advance(ENTRANTS_REFRESH);
    lab.advance(SECOND - ENTRANTS_REFRESH);
    assert_eq!(lab.clients[0].screen.view(lab.now).arena_left, Some(GRACE - SECOND));
}

#[test]
fn time_with_the_link_down_is_not_thinking_time() {
    let outages: [fn(&mut Lab, Who); 2] = [
        |lab, who| {
            lab.unplug(who);
            lab.advance(SECOND * 20);
            lab.redial(who);
        },
        |lab, who| {
            lab.advance(SECOND * 2);
            lab.go_quiet(who);
            lab.advance(SECOND * 10);
            lab.be_heard(who);
        },
    ];
    for outage in outages {
        let (mut lab, quick, _) = the_final();
        let mut think = |lab: &mut Lab, who| {
            if who == quick && lab.sees(who).game.ply() == 4 {
                outage(lab, who);
            }
            lab.advance(if who == quick { SECOND / 2 } else { SECOND });
        };
        draw_a_game(&mut lab, &mut think);
        draw_a_game(&mut lab, &mut think);
        assert!(lab.was_told(quick, "you used 5.0 s, and they 9.0 s. You are the champion"));
    }
}

#[test]
fn dropping_the_link_to_think_gains_nothing() {
    let (mut lab, honest, cheat) = the_final();
    let mut think = |lab: &mut Lab, who| {
        let is_opening = lab.sees(who).game.ply() == 0;
        if who == cheat && !is_opening {
            lab.unplug(who);
            lab.advance(SECOND * 20);
            lab.redial(who);
        } else {
            lab.advance(SECOND * if who == honest { 3 } else { 4 });
        }
    };
    draw_a_game(&mut lab, &mut think);
    draw_a_game(&mut lab, &mut think);
    assert!(lab.was_told(honest, "you used 27.0 s, and they 28.0 s. You are the champion"));
}

#[test]
fn whoever_leaves_the_last_game_is_not_champion_although_the_other_gave_up_the_first() {
    let ways: [fn(&mut Lab, Who); 3] = [
        |lab, who| drop(lab.remove(&[NAMES[who]]).unwrap()),
        |lab, who| {
            let ban = Instruction::Ban { name: name(NAMES[who]), until: lab.date() + 1000 };
            lab.instruct(ban).unwrap();
        },
        |lab, who| {
            lab.unplug(who);
            lab.advance(GRACE);
        },
    ];
    for leave in ways {
        let (mut lab, slow, leaver) = the_final();
        lab.advance(SECOND * 5);
        lab.say(slow, ClientMessage::Forfeit { match_id: 1 });
        lab.advance(REST);
        leave(&mut lab, leaver);
        lab.restart();
        assert_eq!(winners(&lab), (Some(NAMES[slow].into()), vec![NAMES[slow].into()]));
        assert!(lab.was_told(slow, "by forfeit. You are the champion"));
    }
}

#[test]
fn with_both_finalists_removed_there_is_no_champion() {
    let (mut lab, all) = Lab::with_tournament(Format::Knockout, NAMES);
    let losers: Vec<Who> = all.into_iter().filter(|&who| lab.is_to_move(who)).collect();
    for _ in 0..2 {
        for &who in &losers {
            lab.say(who, ClientMessage::Forfeit { match_id: lab.sees(who).id });
        }
        lab.advance(REST);
    }
    let finalists = all.into_iter().filter(|who| !losers.contains(who)).map(|who| NAMES[who]);
    lab.remove(&finalists.collect::<Vec<_>>()).unwrap();
    assert_eq!(winners(&lab), (None, vec![]));
    assert!(losers.iter().all(|&who| lab.was_told(who, "It has no champion")));
    assert!(all.iter().all(|&who| !lab.was_told(who, "You are the champion")));
}

#[test]
fn an_entrant_who_was_removed_while_away_is_told_however_they_come_back() {
    for by_hand in [false, true] {
        let (mut lab, [_, bob, ..]) = Lab::with_tournament(ARENA, NAMES);
        lab.unplug(bob);
        lab.remove(&["bob"]).unwrap();
        lab.restart();
        if by_hand {
            lab.start_again(bob, vs(Opponent::Ai));
            assert!(
                lab.was_told(bob, "taken you out of the tournament cup") && lab.is_playing(bob)
            );
        } else {
            lab.redial(bob);
            assert!(matches!(lab.goodbye(bob), Some(Dismissal::Removed(_))));
        }
    }
}

#[test]
fn a_link_that_keeps_lagging_cannot_keep_a_game_from_ending() {
    let (mut lab, _, bob) = Lab::with_match();
    for _ in 0..MOVE_TIME.as_secs() / 5 {
        lab.go_quiet(bob);
        lab.advance(SECOND);
        lab.be_heard(bob);
        lab.advance(SECOND * 5);
    }
    assert_eq!(lab.sees(bob).ending.unwrap().reason, Reason::Time);
}

#[test]
fn an_entrant_whose_link_is_quiet_wins_by_forfeit_only_once_they_are_heard() {
    let mut lab = Lab::new();
    lab.open("cup", ROUND_ROBIN).unwrap();
    let [ada, bob, cy] = ["ada", "bob", "cy"].map(|called| lab.join(called, room("cup")));
    lab.unplug(cy);
    lab.instruct(Instruction::Start(name("cup"))).unwrap();
    lab.play_and_rest(ada);
    lab.play_and_rest(ada);
    lab.advance(GRACE - REST * 2 - SECOND);
    lab.go_quiet(bob);
    lab.advance(RECONNECT_LIMIT + GRACE);
    assert_eq!(lab.engine.journal.matches.len(), 4);
    lab.be_heard(bob);
    assert_eq!(lab.table(bob).unwrap()[1], (1, "bob", 3.0));
}
