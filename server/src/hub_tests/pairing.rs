//! Who plays whom, on what terms, and what follows a result.

use ttt_protocol::ClientMessage::Again;
use ttt_protocol::*;

use super::lab::*;

#[test]
fn the_ai_takes_a_seat_that_stays_empty() {
    let mut lab = Lab::new();
    let ada = lab.join("ada", vs(Opponent::Anyone));
    lab.advance(FILL_AFTER - SECOND);
    assert!(lab.last_line(ada).starts_with("Waiting"));
    lab.advance(SECOND);
    assert_eq!(lab.opponent_of(ada), "AI (random)");
    assert_eq!((lab.sees(ada).you, lab.sees(ada).turn()), (Some(Mark::X), Some(Mark::X)));
}

#[test]
fn the_ai_never_takes_a_seat_kept_for_a_person() {
    let mut lab = Lab::new();
    let waiting = [lab.join("ada", vs(Opponent::Human)), lab.join("bob", room("owls"))];
    lab.advance(FILL_AFTER * 100);
    assert!(waiting.iter().all(|&who| lab.last_line(who).starts_with("Waiting")));
}

#[test]
fn only_players_who_want_the_same_board_are_paired() {
    let mut lab = Lab::new();
    let large = Request { shape: Shape::new(5, None).ok(), ..vs(Opponent::Human) };
    let ada = lab.join("ada", large.clone());
    let bob = lab.join("bob", vs(Opponent::Anyone));
    lab.join("cy", large);
    lab.join("dee", Request { shape: Some(Shape::CLASSIC), ..vs(Opponent::Human) });
    assert_eq!((lab.opponent_of(ada), lab.opponent_of(bob)), ("cy", "dee"));
}

#[test]
fn nobody_is_paired_with_a_player_who_has_gone() {
    for request in [vs(Opponent::Human), room("owls")] {
        let mut lab = Lab::new();
        let ada = lab.join("ada", request.clone());
        lab.unplug(ada);
        let bob = lab.join("bob", request);
        assert!(lab.last_line(bob).starts_with("Waiting"));
    }
}

#[test]
fn a_room_holds_two_even_while_one_is_away_or_after_a_restart() {
    let (mut lab, ada, _) = Lab::with_match();
    lab.unplug(ada);
    let cy = lab.join("cy", room("OWLS"));
    assert!(matches!(lab.goodbye(cy), Some(Dismissal::RoomFull)));
    lab.restart();
    let dee = lab.join("dee", room("Owls"));
    assert!(matches!(lab.goodbye(dee), Some(Dismissal::RoomFull)));
}

#[test]
fn the_first_in_a_room_sets_its_options_and_the_second_is_told() {
    let mut lab = Lab::new();
    let wish =
        |size| Request { shape: Shape::new(size, None).ok(), mark: Some(Mark::O), ..room("owls") };
    let ada = lab.join("ada", wish(4));
    let bob = lab.join("bob", Request { first: Some(First::Me), ..wish(5) });
    let seen = lab.sees(bob);
    assert_eq!(
        (seen.game.shape().size(), seen.you, seen.turn()),
        (4, Some(Mark::X), Some(Mark::X))
    );
    assert!(lab.was_told(bob, "choice of board and mark could not be followed"));
    assert!(!lab.was_told(ada, "could not be followed"));
}

fn openers(lab: &mut Lab, players: &[Who]) -> Vec<Mark> {
    let play = |_| {
        let first = lab.sees(players[0]).game.first();
        lab.play_out(players[0]);
        players.iter().for_each(|&who| lab.say(who, Again));
        first
    };
    (0..20).map(play).collect()
}

#[test]
fn between_strangers_the_first_move_is_drawn_and_then_alternates() {
    let drawn = (0..10).map(|seed| {
        let mut lab = Lab::seeded(seed);
        let pushy = Request { first: Some(First::Me), ..vs(Opponent::Human) };
        let players = [lab.join("ada", pushy), lab.join("bob", vs(Opponent::Anyone))];
        let openers = openers(&mut lab, &players);
        assert!(openers.windows(2).all(|pair| pair[0] != pair[1]));
        assert_eq!(lab.sees(players[0]).score(), "Score: ada 10, bob 10, ties 0.");
        openers[0]
    });
    assert_eq!(drawn.collect::<std::collections::BTreeSet<_>>().len(), 2);
}

#[test]
fn a_given_first_move_holds_for_every_game() {
    let (mut lab, ada, bob) = Lab::with_match();
    assert_eq!(openers(&mut lab, &[ada, bob]), [Mark::X; 20]);
    let cy = lab.join(
        "cy",
        Request { first: Some(First::Opponent), mark: Some(Mark::O), ..vs(Opponent::Ai) },
    );
    assert_eq!(openers(&mut lab, &[cy]), [Mark::X; 20]);
    let dee = lab.join("dee", Request { first: Some(First::Random), ..vs(Opponent::Ai) });
    let drawn = openers(&mut lab, &[dee]);
    assert!(
        Mark::BOTH.iter().all(|mark| drawn.contains(mark))
            && drawn.windows(2).any(|pair| pair[0] == pair[1])
    );
}

#[test]
fn two_who_wait_for_different_boards_are_each_told_of_the_other() {
    let mut lab = Lab::new();
    let ada = lab.join("ada", vs(Opponent::Anyone));
    lab.advance(SECOND);
    let bob = lab.join("bob", Request { shape: Shape::new(5, None).ok(), ..vs(Opponent::Human) });
    assert!(
        lab.last_line(ada).ends_with("another board: 5x5, 5 in a row). The AI steps in after 9 s.")
    );
    assert!(lab.last_line(bob).contains("another board: 3x3"));
    lab.advance(FILL_AFTER);
    assert_eq!(lab.last_line(bob), "Waiting for another player.");
}

#[test]
fn friends_who_both_got_the_ai_meet_in_the_next_game() {
    let mut lab = Lab::new();
    let friends = ["ada", "bob"].map(|called| {
        let who = lab.join(called, vs(Opponent::Anyone));
        lab.advance(FILL_AFTER);
        lab.play_out(who);
        who
    });
    friends.into_iter().for_each(|who| lab.say(who, Again));
    assert_eq!(lab.opponent_of(friends[0]), "bob");
}

#[test]
fn a_name_is_taken_while_its_seat_is_held() {
    let (mut lab, ada, _) = Lab::with_match();
    lab.unplug(ada);
    let impostor = lab.join("ＡＤＡ", room("owls"));
    assert!(matches!(lab.goodbye(impostor), Some(Dismissal::NameTaken(_))));
    lab.advance(GRACE);
    lab.redial(impostor);
    assert!(lab.was_told(impostor, "Waiting for"));
}
