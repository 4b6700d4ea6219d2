//! What a screen says is so, and stays so through a reload, a dropped link and a restart.

use ttt_hub::InstructionError;
use ttt_protocol::*;
use ttt_screen::{Choice, Prompt};

use super::lab::*;

/// Something that a player does, or that happens to them.
type Deed = fn(&mut Lab, Who);

/// Makes a choice about the challenge with this id.
type Answer = fn(u64) -> Choice;

/// Each loses a player's link. They are back when `Lab::reload` has been called for them.
const OUTAGES: [Deed; 2] = [Lab::unplug, Lab::cut_silently];

fn with_challenge() -> (Lab, Who, Who, u64) {
    let mut lab = Lab::new();
    let [ada, bob] = ["ada", "bob"].map(|called| lab.idler(called));
    lab.choose(ada, Choice::Challenge(name("bob")));
    let id = lab.clients[bob].screen.invitations()[0].id;
    (lab, ada, bob, id)
}

fn pair(lab: &mut Lab) -> String {
    lab.instruct(Instruction::PairAll(Default::default())).unwrap()
}

fn knockout(lab: &mut Lab, word: &str) -> String {
    let (shape, move_time) = (Shape::CLASSIC, None);
    lab.instruct(Instruction::Knockout { room: name(word), shape, move_time }).unwrap()
}

#[test]
fn a_challengers_reloads_tell_the_other_side_nothing() {
    let (mut lab, ada, bob, id) = with_challenge();
    let lines = lab.clients[bob].lines.len();
    for _ in 0..5 {
        lab.unplug(ada);
        lab.reload(ada);
    }
    assert_eq!(lab.clients[bob].lines.len(), lines);
    lab.restart();
    lab.redial(bob);
    assert_eq!(lab.clients[bob].screen.invitations()[0].id, id);
}

#[test]
fn whoever_was_away_when_a_challenge_ended_learns_how() {
    for (outage, restarts) in OUTAGES.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let ends: [(Who, Answer, &str); 3] = [
            (0, Choice::Decline, "bob declined your challenge."),
            (0, Choice::Accept, "bob accepted your challenge."),
            (1, |_| Choice::Withdraw, "They took the challenge back."),
        ];
        for (away, choice, words) in ends {
            let (mut lab, ada, _, id) = with_challenge();
            outage(&mut lab, away);
            lab.choose(1 - away, choice(id));
            if restarts {
                lab.restart();
            }
            // A client of an earlier release makes its challenge again.
            let again = Challenge { to: name("bob"), shape: Shape::CLASSIC };
            lab.clients[ada].rejoin.lobby.as_mut().unwrap().challenge = Some(again);
            lab.reload(away);
            assert!(lab.remark(away).contains(words), "{}", lab.remark(away));
            assert!(
                !lab.was_told(away, "Sorry") && lab.clients[away].screen.challenge_row().is_none()
            );
        }
    }
}

#[test]
fn the_other_player_has_left_only_if_they_have() {
    let ways: [(Deed, &str); 3] = [
        (Lab::leave_screen, "bob went to the lobby."),
        (|lab, bob| lab.say(bob, ClientMessage::Quit), "bob has left."),
        (
            |lab, _| drop(lab.instruct(Instruction::PairTwo([name("bob"), name("cy")]))),
            "bob went on to another game.",
        ),
    ];
    for (go, words) in ways {
        let mut lab = Lab::new();
        let [ada, bob] = ["ada", "bob"].map(|called| lab.join_lobby(called, Request::default()));
        lab.idler("cy");
        lab.play_out(ada);
        go(&mut lab, bob);
        assert_eq!(lab.last_line(ada), words);
    }
}

#[test]
fn pair_says_why_and_takes_turns_at_who_is_left_over() {
    let mut lab = Lab::new();
    let all = ["ada", "bob", "cy", "dee", "eve"].map(|called| lab.idler(called));
    let mut left_over = Vec::new();
    for _ in all {
        pair(&mut lab);
        for who in all {
            lab.reload(who);
            assert!(lab.remark(who).contains("instructor"), "{}", lab.remark(who));
            if lab.opponent_of(who).starts_with("AI") {
                left_over.push(who);
            }
        }
        all.into_iter().for_each(|who| lab.play_out(who));
    }
    left_over.sort();
    assert_eq!(left_over, all);
}

#[test]
fn someone_whom_pair_takes_from_a_room_still_meets_their_friend() {
    let ways: [fn(&mut Lab, Who); 2] =
        [Lab::leave_screen, |lab, who| lab.say(who, ClientMessage::Again)];
    for go_on in ways {
        let mut lab = Lab::new();
        let ada = lab.join_lobby("ada", room("owls"));
        lab.idler("cy");
        pair(&mut lab);
        let friend = lab.join_lobby("bob", room("owls"));
        lab.play_out(ada);
        go_on(&mut lab, ada);
        assert_eq!(lab.opponent_of(friend), "ada");
    }
}

#[test]
fn an_entrant_who_looks_for_another_game_is_still_shown_their_entry() {
    let mut lab = Lab::new();
    let with_ai = lab.join_lobby("bob", vs(Opponent::Ai));
    lab.open("cup", Format::Knockout).unwrap();
    assert!(lab.remark(with_ai).contains("The tournament cup is open."));
    let ada = lab.idler("ada");
    for choice in [Choice::Enter(name("cup")), Choice::Anyone, Choice::Lobby] {
        lab.choose(ada, choice);
        assert!(lab.clients[ada].screen.tournament().is_some());
    }
    lab.choose(ada, Choice::Lobby);
    assert!(lab.clients[ada].screen.tournament().is_none());
    assert_eq!(lab.engine.hub.status().tournaments[0].entrants, 0);
}

#[test]
fn a_move_that_a_pause_kept_hides_no_later_refusal() {
    let mut lab = Lab::new();
    let ada = lab.join_lobby("ada", Request { first: Some(First::Me), ..room("owls") });
    let bob = lab.join_lobby("bob", room("owls"));
    let on_its_way = lab.clients[ada].screen.choose_square(Square::new(1, 1)).unwrap();
    lab.instruct(Instruction::Pause(String::new())).unwrap();
    lab.say(ada, on_its_way);
    lab.say(bob, ClientMessage::Quit);
    assert!(!lab.was_told(ada, "Sorry"));
    lab.choose(ada, Choice::Challenge(name("nobody")));
    assert!(lab.last_line(ada).starts_with("Sorry, nobody called"));
}

#[test]
fn a_restart_gives_no_game_to_someone_who_is_knocked_out() {
    for is_back_in_time in [true, false] {
        let mut lab = Lab::new();
        let all = ["ada", "bob", "cy"].map(|called| lab.join_lobby(called, vs(Opponent::Ai)));
        knockout(&mut lab, "cup");
        let out = all.into_iter().find(|&who| lab.is_playing(who)).unwrap();
        for _ in 0..2 {
            lab.say(out, ClientMessage::Forfeit { match_id: lab.sees(out).id });
            lab.advance(REST);
        }
        lab.restart();
        all.into_iter()
            .filter(|&who| is_back_in_time || who != out)
            .for_each(|who| lab.redial(who));
        lab.advance(FILL_AFTER * 2);
        for _ in 0..2 {
            assert!(!lab.is_playing(out));
            lab.play_and_rest((out + 1) % 3);
        }
        lab.redial(out);
        assert!(lab.table(out).is_some());
    }
}

#[test]
fn a_redial_does_not_take_a_client_with_no_lobby_back_to_the_room_that_it_has_left() {
    let (mut lab, all) = Lab::with_tournament(Format::Knockout, ["ada", "bob", "cy"]);
    let out = all.into_iter().find(|&who| lab.is_playing(who)).unwrap();
    for _ in 0..2 {
        lab.say(out, ClientMessage::Forfeit { match_id: lab.sees(out).id });
        lab.advance(REST);
    }
    let dee = lab.join("dee", vs(Opponent::Ai));
    lab.instruct(Instruction::PairAll(Default::default())).unwrap();
    lab.say(dee, ClientMessage::Quit);
    lab.say(out, ClientMessage::Again);
    assert!(lab.last_line(out).starts_with("Waiting for another player"));
    lab.reload(out);
    lab.advance(FILL_AFTER);
    assert!(lab.is_playing(out));
}

#[test]
fn a_knockouts_round_does_not_stand_over_the_game_that_it_waits_for() {
    let (mut lab, ada, _) = Lab::with_match();
    knockout(&mut lab, "cup");
    let names_a_round = |lab: &Lab| {
        let standing = lab.clients[ada].screen.view(lab.now).standing;
        standing.is_some_and(|words| words.contains("Round"))
    };
    assert!(!lab.sees(ada).tournament && !names_a_round(&lab));
    lab.play_and_rest(ada);
    assert!(lab.sees(ada).tournament && names_a_round(&lab));
}

#[test]
fn an_idler_who_redials_with_no_lobby_gets_a_game() {
    let mut lab = Lab::new();
    let ada = lab.idler("ada");
    lab.clients[ada].rejoin.lobby = None;
    lab.reload(ada);
    lab.advance(FILL_AFTER);
    assert!(lab.is_playing(ada));
}

#[test]
fn a_restart_keeps_the_time_of_the_move_under_way() {
    let (mut lab, [ada, bob]) = Lab::with_tournament(Format::Knockout, ["ada", "bob"]);
    let slow = if lab.is_to_move(ada) { ada } else { bob };
    lab.advance(SECOND * 20);
    lab.restart();
    [ada, bob].into_iter().for_each(|who| lab.redial(who));
    lab.play_and_rest(ada);
    lab.advance(SECOND * 5);
    lab.play_out(ada);
    assert!(lab.was_told(slow, "you used 20.0 s, and they 5.0 s"));
}

#[test]
fn knockout_takes_nobody_from_another_tournament_and_says_whom_it_leaves_out() {
    let (mut lab, _, bob) = Lab::with_match();
    lab.unplug(bob);
    lab.open("plate", ROUND_ROBIN).unwrap();
    lab.join("cy", room("plate"));
    lab.idler("dee");
    let answer = knockout(&mut lab, "cup");
    assert!(
        answer.contains("in another tournament: cy.") && answer.contains("away: bob."),
        "{answer}"
    );
    assert_eq!(lab.engine.hub.status().tournaments[0].entrants, 1);
}

#[test]
fn a_champion_leaves_the_wall_when_another_tournament_starts() {
    let mut lab = Lab::new();
    let [ada, _] = ["ada", "bob"].map(|called| lab.idler(called));
    knockout(&mut lab, "cup");
    lab.play_and_rest(ada);
    lab.play_and_rest(ada);
    assert!(lab.engine.hub.wall(&mut Default::default(), None).champion.is_some());
    knockout(&mut lab, "plate");
    assert_eq!(lab.engine.hub.wall(&mut Default::default(), None).champion, None);
}

#[test]
fn a_pauses_message_and_a_line_are_both_shown_until_the_line_is_taken_down() {
    let mut lab = Lab::new();
    let everyone = [lab.idler("ada"), lab.watch(None)];
    let shown =
        |lab: &Lab| everyone.map(|who| lab.clients[who].screen.view(lab.now).announcement.unwrap());
    lab.instruct(Instruction::Say("page 3".into())).unwrap();
    lab.instruct(Instruction::Pause("look up".into())).unwrap();
    assert_eq!(shown(&lab), ["Paused by the instructor: look up / Instructor: page 3"; 2]);
    lab.instruct(Instruction::Say(" ".into())).unwrap();
    assert_eq!(shown(&lab), ["Paused by the instructor: look up"; 2]);
}

#[test]
fn leaving_the_countdowns_game_is_a_loss_only_after_ones_first_move() {
    for has_moved in [false, true] {
        let mut lab = Lab::new();
        let ada = lab.join_lobby("ada", Request::default());
        lab.advance(FILL_AFTER);
        assert!(lab.remark(ada).starts_with("Nobody else came"));
        if has_moved {
            lab.play(ada, 5);
        }
        lab.leave_screen(ada);
        let game = lab.engine.journal.matches.values().next().unwrap();
        assert_eq!(game.ending.unwrap().winner.is_some(), has_moved);
        assert_eq!(lab.clients[ada].screen.prompt(), Some(Prompt::Lobby));
    }
}

#[test]
fn a_first_name_is_enough_where_it_fits_one_and_accents_do_not_count() {
    let mut lab = Lab::new();
    let [me, ..] = ["me", "Émile Zola", "Ann Lee", "Ann Ng", "Bo", "Bo Diddley", "Fay"]
        .map(|called| lab.idler(called));
    lab.choose(me, Choice::Find("E".into()));
    let found = lab.clients[me].screen.lobby_view().unwrap().people;
    assert!(found.iter().map(|row| &row.label).eq(["Ann Lee", "Bo Diddley", "Émile Zola"]));
    for (typed, whom) in [("emile", "Émile Zola"), ("bo", "Bo")] {
        lab.choose(me, Choice::Challenge(name(typed)));
        assert_eq!(lab.clients[me].screen.challenge().unwrap().to, name(whom));
    }
    let both = InstructionError::Ambiguous(vec![name("Ann Lee"), name("Ann Ng")]);
    assert_eq!(lab.instruct(Instruction::Kick(name("ann"))), Err(both));
    let ban = Instruction::Ban { name: name("Émile"), until: lab.date() + 1000 };
    assert!(lab.instruct(ban).unwrap().starts_with("Nobody called"));
    assert_eq!(
        lab.instruct(Instruction::Kick(name("emile"))).unwrap(),
        "Kicked Émile Zola. The name is free."
    );
}

#[test]
fn under_a_roster_a_student_and_their_program_are_both_here_and_share_a_ban() {
    for (first_is_program, second) in [(false, "Ann Lee (bot)"), (true, "Ann Lee (player)")] {
        let mut lab = Lab::new();
        lab.has_roster = true;
        for is_program in [first_is_program, !first_is_program] {
            let who = lab.add("Ann Lee", vs(Opponent::Ai));
            lab.clients[who].rejoin.join.program = is_program;
            lab.redial(who);
        }
        assert_eq!(lab.clients[1].screen.name(), Some(&name(second)));
        let bob = lab.idler("bob");
        lab.instruct(Instruction::PairTwo([name("Ann"), name("bob")])).unwrap();
        assert_eq!(lab.sees(bob).id, lab.sees(usize::from(first_is_program)).id);
        lab.instruct(Instruction::Ban { name: name("Ann Lee"), until: lab.date() + 1000 }).unwrap();
        assert_eq!([0, 1].map(|who| lab.goodbye(who)), [Some(&Dismissal::Banned); 2]);
        lab.instruct(Instruction::Unban(name("Ann Lee"))).unwrap();
        lab.start_again(1, vs(Opponent::Ai));
        assert!(lab.is_playing(1));
    }
}

#[test]
fn a_first_name_for_a_removal_is_looked_for_among_the_entries() {
    let (mut lab, _) = Lab::with_tournament(ARENA, ["Ann Lee", "Ann Wu", "Bob", "Cy Do"]);
    for called in ["Ann Lee", "Cy"] {
        lab.instruct(Instruction::Kick(name(called))).unwrap();
    }
    assert!(matches!(lab.remove(&["Ann"]), Err(InstructionError::Ambiguous(_))));
    assert!(lab.remove(&["Cy"]).unwrap().starts_with("Removed Cy Do."));
}

#[test]
fn an_entrant_of_a_cancelled_tournament_hears_of_another() {
    let mut lab = Lab::new();
    lab.open("one", ARENA).unwrap();
    let ada = lab.join("ada", room("one"));
    lab.open("two", ARENA).unwrap();
    lab.instruct(Instruction::Stop(name("one"))).unwrap();
    assert!(lab.was_told(ada, "two is open"));
}

#[test]
fn a_stopped_knockout_promises_no_next_round() {
    let (mut lab, all) = Lab::with_tournament(Format::Knockout, ["ada", "bob", "cy"]);
    let with_bye = all.into_iter().find(|&who| !lab.is_playing(who)).unwrap();
    lab.instruct(Instruction::Stop(name("cup"))).unwrap();
    lab.play_and_rest((with_bye + 1) % 3);
    assert!(lab.remark(with_bye).ends_with("You were still in when it was stopped."));
}
