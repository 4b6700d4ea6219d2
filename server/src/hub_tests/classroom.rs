//! The coding hour: progress, hands and recorded AIs.

use ttt_hub::{Event, InstructionError};
use ttt_protocol::*;
use ttt_screen::Choice;

use super::lab::*;

const MINUTE: std::time::Duration = std::time::Duration::from_secs(60);

pub(super) fn report(checks: u32, score: u64, kind: ProblemKind) -> ClientMessage {
    let problem = Some(Problem { kind, words: format!("{kind:?}").into(), line: Some(checks) });
    let findings =
        Findings { score: Some(score), parts: vec![PartState::Done, PartState::Failed], problem };
    let uncompiled = if kind == ProblemKind::DoesNotCompile { checks } else { 0 };
    ClientMessage::Report(Report { run: 1, checks, uncompiled, age_ms: 0, findings })
}

pub(super) fn programs() -> Instruction {
    Instruction::Programs { room: name("programs"), since: None }
}

/// Each student in the console's order, with `^` for a hand and `!` for being stuck.
fn grid(lab: &Lab) -> String {
    let mut words = Vec::new();
    for student in lab.engine.hub.class().unwrap().students {
        let hand = if student.hand_seconds.is_some() { "^" } else { "" };
        words.push(format!("{}{hand}{}", student.name, if student.is_stuck { "!" } else { "" }));
    }
    words.join(" ")
}

fn class_with_ais(students: usize) -> Lab {
    let mut lab = Lab::with_lesson(0);
    for number in 0..students {
        let who = lab.worker(&format!("s{number}"));
        lab.send_ai(who, number % 2 == 0);
    }
    lab
}

#[test]
fn hands_come_first_then_the_stuck_and_nobody_gets_a_game_unasked() {
    let mut lab = Lab::with_lesson(0);
    let [ada, bob, cy, dee] = ["ada", "bob", "cy", "dee"].map(|called| lab.worker(called));
    lab.say(ada, report(1, 50, ProblemKind::Mistake));
    lab.say(bob, report(1, 50, ProblemKind::Mistake));
    lab.say(cy, report(2, 0, ProblemKind::DoesNotCompile));
    assert_eq!(grid(&lab), "ada bob cy dee");
    lab.say(cy, report(3, 0, ProblemKind::DoesNotCompile));
    lab.choose(dee, Choice::Hand(true));
    lab.advance(MINUTE * 9);
    lab.choose(ada, Choice::Hand(true));
    lab.say(ada, report(2, 60, ProblemKind::Mistake));
    assert_eq!(lab.last_line(ada), "Your hand is up, with 1 ahead of you.");
    assert_eq!(grid(&lab), "dee^ ada^ cy! bob");
    lab.advance(MINUTE);
    lab.restart();
    [ada, bob, cy, dee].into_iter().for_each(|who| lab.redial(who));
    assert_eq!(grid(&lab), "dee^ ada^ bob! cy!");
    assert_eq!(lab.engine.hub.class().unwrap().common_mistake, Some(("Mistake".into(), 2)));
    assert_eq!(
        lab.instruct(Instruction::Helped(name("DEE"))).unwrap(),
        "dee's hand is down. Next is ada."
    );
    assert_eq!(lab.last_line(ada), "Your hand is up, and you are next.");
    assert!(lab.clients.iter().all(|client| client.screen.is_at_work() && client.boards == 0));
}

#[test]
fn one_section_does_not_see_the_last_one() {
    let mut lab = class_with_ais(2);
    lab.choose(0, Choice::Hand(true));
    lab.unplug(0);
    lab.unplug(1);
    lab.advance(MINUTE * 9);
    assert_eq!(grid(&lab), "s0^ s1");
    lab.advance(MINUTE);
    let ada = lab.worker("ada");
    assert_eq!(grid(&lab), "ada");
    lab.choose(ada, Choice::Hand(true));
    assert_eq!(lab.last_line(ada), "Your hand is up, and you are next.");
    lab.advance(MINUTE * 111);
    assert!(matches!(lab.instruct(programs()), Err(InstructionError::TooFewAis(0))));
    let all = Instruction::Programs { room: name("all"), since: Some(0) };
    assert!(lab.instruct(all).unwrap().ends_with("These have no AI yet: ada."));
}

#[test]
fn a_class_that_was_connected_when_the_laptop_was_shut_is_no_part_of_next_weeks() {
    for shut in [Lab::sleep, Lab::suspend] {
        let mut lab = class_with_ais(2);
        lab.choose(0, Choice::Hand(true));
        shut(&mut lab, MINUTE * 60 * 24 * 7);
        lab.worker("ada");
        assert_eq!(grid(&lab), "ada");
        assert!(matches!(lab.instruct(programs()), Err(InstructionError::TooFewAis(0))));
    }
}

#[test]
fn a_date_that_is_set_back_costs_no_hand_no_ai_and_no_connection() {
    let mut lab = class_with_ais(2);
    lab.choose(0, Choice::Hand(true));
    lab.handle(Event::DateMoved(-3600));
    lab.choose(1, Choice::Hand(true));
    lab.advance(MINUTE);
    assert_eq!(grid(&lab), "s0^ s1^");
    let students = lab.engine.hub.class().unwrap().students;
    assert_eq!([students[0].hand_seconds, students[1].hand_seconds], [Some(0), Some(60)]);
    assert!(lab.clients.iter().all(|client| client.conn.is_some()));
    assert!(lab.instruct(programs()).is_ok());
}

#[test]
fn a_recording_with_an_illegal_answer_a_gap_or_the_wrong_size_is_refused_whole() {
    let mut lab = Lab::with_lesson(0);
    let ada = lab.worker("ada");
    for (from, sets) in [(0, vec![1; 4520]), (0, vec![0; 4520]), (0, vec![0; 4521]), (7, vec![1])] {
        lab.clients[ada].lines.clear();
        lab.say(ada, ClientMessage::Recording { from, sets });
        assert!(lab.last_line(ada).starts_with("Sorry"), "{}", lab.last_line(ada));
    }
    assert!(matches!(lab.instruct(programs()), Err(InstructionError::TooFewAis(0))));
}

#[test]
fn an_ai_plays_several_at_once_keeps_its_recording_for_the_game_and_is_hidden_by_a_ban() {
    let mut lab = class_with_ais(1);
    let bob = lab.idler("bob");
    for who in [0, bob] {
        lab.choose(who, Choice::Challenge(name("s0's AI")));
        assert_eq!(lab.opponent_of(who), "s0's AI");
    }
    lab.send_ai(0, false);
    lab.restart();
    lab.redial(bob);
    for position in [9, 8, 7] {
        lab.play(bob, position);
    }
    let board = lab.sees(bob).game.board();
    assert!(board.get(Square::new(0, 0)).is_some() && board.get(Square::new(0, 1)).is_some());

    lab.instruct(Instruction::Ban { name: name("s0"), until: i64::MAX }).unwrap();
    let cy = lab.idler("cy");
    lab.choose(cy, Choice::Challenge(name("s0's AI")));
    assert!(!lab.is_playing(cy));
    let thief = lab.idler("s1's AI");
    assert!(lab.goodbye(thief).is_some());
}

#[test]
fn a_ban_takes_out_that_students_ai_and_no_other() {
    let mut lab = class_with_ais(1);
    for called in ["Ada", "Ada #2"] {
        let who = lab.worker(called);
        lab.send_ai(who, true);
    }
    lab.instruct(Instruction::Ban { name: name("ADA"), until: i64::MAX }).unwrap();
    assert!(lab.instruct(programs()).unwrap().contains("2 AIs"));
    lab.instruct(Instruction::Unban(name("ada"))).unwrap();
    let again = Instruction::Programs { room: name("again"), since: None };
    assert!(lab.instruct(again).unwrap().contains("3 AIs"));
}

#[test]
fn a_fresh_starter_does_not_replace_a_students_progress() {
    let mut lab = Lab::with_lesson(0);
    let ada = lab.worker("ada");
    lab.say(ada, report(1, 50, ProblemKind::Mistake));
    lab.say(ada, report(0, 0, ProblemKind::NotWritten));
    assert_eq!(
        lab.engine.hub.class().unwrap().students[0].problem.as_deref(),
        Some("Mistake, line 1")
    );
}

#[test]
fn a_class_of_any_usual_size_takes_at_most_about_three_minutes_and_keeps_working() {
    for students in [4, 12, 40] {
        let mut lab = class_with_ais(students);
        lab.instruct(programs()).unwrap();
        let start = lab.now;
        while !lab.engine.hub.unfinished_tournament_ids().is_empty() {
            // Checking the whole hub at each move would take minutes.
            lab.now = lab.engine.hub.next_deadline().unwrap();
            lab.engine.pass_to_hub(lab.now, ttt_hub::Event::Tick).unwrap();
            lab.deliver();
        }
        let seconds = (lab.now - start).as_secs();
        assert!((40..=180).contains(&seconds), "{students} took {seconds} s");
        assert!(lab.clients[0].screen.is_at_work() && lab.was_told(0, &format!("of {students}")));
    }
}
