//! What a knockout's entrants are told, and what decides a tie.

use ttt_protocol::*;

use super::lab::*;
use ttt_hub::InstructionError;
use ttt_hub::records::By;

fn decisions(lab: &Lab) -> Vec<(Option<String>, Option<By>)> {
    let store = &lab.engine.journal.store;
    let ties = store.bracket(&store.tournaments().unwrap()[0]).unwrap().concat();
    ties.into_iter().map(|tie| (tie.winner.map(|it| it.to_string()), tie.by)).collect()
}

#[test]
fn a_level_tie_goes_to_the_quicker_even_through_a_restart() {
    let (mut lab, [ada, bob]) = Lab::with_tournament(Format::Knockout, ["ada", "bob"]);
    let (slow, quick) = if lab.is_to_move(ada) { (ada, bob) } else { (bob, ada) };
    assert!(lab.was_told(slow, "Round 1 of 1, the final, against"));
    lab.advance(SECOND * 3);
    lab.play(slow, 1);
    // The time until the mover is back is not thinking, but the move counts as the opponent's average.
    lab.restart();
    lab.advance(SECOND * 9);
    [ada, bob].into_iter().for_each(|who| lab.redial(who));
    lab.advance(SECOND);
    lab.play_and_rest(ada);
    lab.play(quick, 1);
    lab.advance(SECOND);
    lab.play_out(ada);
    assert!(lab.was_told(
        quick,
        "thinking time, as the games were level: you used 3.0 s, and they 4.0 s."
    ));
    assert!(lab.was_told(slow, "beat you on thinking time"));
    let champion = ["ada", "bob"][quick];
    assert_eq!(decisions(&lab), [(Some(champion.into()), Some(By::Time))]);
    assert_eq!(lab.table(slow).unwrap()[0], (1, champion, 1.0));
}

#[test]
fn an_entrant_knows_whom_they_wait_for_and_one_who_is_out_may_play_others() {
    let (mut lab, all) = Lab::with_tournament(Format::Knockout, ["ada", "bob", "cy"]);
    let lucky = all.into_iter().find(|&who| !lab.is_playing(who)).unwrap();
    assert!(
        lab.was_told(lucky, "You have a bye")
            && lab.last_line(lucky).starts_with("Waiting for the winner of")
    );
    let late = lab.join("dee", vs(Opponent::Ai));
    assert_eq!(
        lab.instruct(Instruction::AddAll(name("cup"))),
        Err(InstructionError::DrawIsMade(name("cup")))
    );
    let loser = all.into_iter().find(|&who| who != lucky).unwrap();
    for _ in 0..2 {
        lab.say(loser, ClientMessage::Forfeit { match_id: lab.sees(loser).id });
        lab.advance(REST);
    }
    assert!(lab.was_told(loser, "by forfeit. You are out, in place 3 of 3."));
    lab.say(loser, ClientMessage::Quit);
    lab.start_again(loser, vs(Opponent::Ai));
    lab.play_and_rest(lucky);
    lab.play_out(lucky);
    assert!(
        lab.is_playing(loser) && lab.clients[loser].tables == 1 && lab.clients[late].tables == 0
    );
}

#[test]
fn an_absent_entrant_holds_up_only_their_own_tie_and_only_for_the_grace() {
    let mut lab = Lab::new();
    lab.instruct(Instruction::Open {
        room: name("cup"),
        format: Format::Knockout,
        shape: Shape::CLASSIC,
        move_time: None,
    })
    .unwrap();
    let all = ["ada", "bob", "cy", "dee"].map(|called| lab.join(called, room("cup")));
    lab.unplug(all[0]);
    lab.instruct(Instruction::Start(name("cup"))).unwrap();
    let waiting = all[1..].iter().copied().find(|&who| !lab.is_playing(who)).unwrap();
    assert_eq!(lab.last_line(waiting), "Waiting for ada, who is away.");
    lab.advance(GRACE);
    assert!(lab.was_told(waiting, "You beat ada by forfeit. Round 2 of 2, the final."));
}

#[test]
fn the_seed_fixes_the_draw_whatever_the_order_of_entry() {
    let draw = |seed, backwards: bool| {
        let mut lab = Lab::seeded(seed);
        lab.open("cup", Format::Knockout).unwrap();
        (0..9).for_each(|it| {
            _ = lab.join(&format!("p{}", if backwards { 8 - it } else { it }), room("cup"))
        });
        lab.instruct(Instruction::Start(name("cup"))).unwrap();
        decisions(&lab)
    };
    assert_eq!(draw(1, false), draw(1, true));
    assert_ne!(draw(1, false), draw(2, false));
}
