//! The lobby's list, and the games that are chosen from it.

use ttt_hub::times::LIST_REFRESH;
use ttt_protocol::*;
use ttt_screen::{Button, Choice, Prompt, Row};

use super::lab::*;

fn people(lab: &Lab, who: Who) -> Vec<String> {
    let list = lab.clients[who].screen.lobby_view().expect("the lobby is not on the screen");
    list.people.iter().map(|Row { label, detail, .. }| format!("{label}: {detail}")).collect()
}

fn is_in_lobby(lab: &Lab, who: Who) -> bool {
    lab.clients[who].screen.is_in_lobby()
}

#[test]
fn the_list_says_what_each_is_doing_and_never_a_private_word() {
    let (mut lab, _, _) = Lab::with_match();
    lab.open("cup", ROUND_ROBIN).unwrap();
    lab.join_lobby("cy", room("cup"));
    lab.join_lobby("dee", room("hideaway"));
    let robot = lab.add("eve", vs(Opponent::Ai));
    lab.clients[robot].rejoin.join.program = true;
    lab.redial(robot);
    let flo = lab.idler("flo");
    let zed = lab.idler("zed");
    lab.choose(flo, Choice::Watch(name("ADA")));
    lab.advance(LIST_REFRESH);
    let expected = [
        "ada: playing bob",
        "bob: playing ada",
        "cy: in the tournament cup",
        "dee: waiting for a game",
        "eve: a program, playing the AI",
        "flo: watching a game",
    ];
    assert_eq!(people(&lab, zed), expected);
}

#[test]
fn whoever_leaves_goes_from_the_list_and_a_newcomer_moves_no_line() {
    let mut lab = Lab::new();
    let [bob, _, me] = ["bob", "cy", "me"].map(|called| lab.idler(called));
    lab.say(bob, ClientMessage::Quit);
    lab.idler("ada");
    lab.advance(LIST_REFRESH);
    assert_eq!(people(&lab, me), ["cy: free", "ada: free"]);
}

#[test]
fn a_page_does_not_grow_with_the_room_and_part_of_a_name_finds_anyone() {
    let mut lab = Lab::new();
    for number in 0..120 {
        lab.join(&format!("student {number}"), vs(Opponent::Ai));
    }
    lab.join("Zoë Straße", vs(Opponent::Ai));
    let me = lab.idler("me");
    assert_eq!(people(&lab, me).len(), 50);
    lab.choose(me, Choice::Find("STRASS".into()));
    assert_eq!(people(&lab, me), ["Zoë Straße: playing the AI"]);
}

#[test]
fn the_wait_is_spent_in_the_lobby_and_whoever_uses_it_is_seated_only_when_they_ask() {
    let mut lab = Lab::new();
    let ada = lab.join_lobby("ada", Request::default());
    assert!(is_in_lobby(&lab, ada));
    lab.advance(FILL_AFTER);
    assert_eq!(lab.opponent_of(ada), "AI (random)");

    lab.leave_screen(ada);
    lab.choose(ada, Choice::Anyone);
    lab.choose(ada, Choice::Find(String::new()));
    lab.advance(FILL_AFTER * 3);
    assert!(is_in_lobby(&lab, ada) && lab.clients[ada].screen.view(lab.now).countdown.is_none());
    lab.join("bob", Request::default());
    assert!(is_in_lobby(&lab, ada));
    lab.choose(ada, Choice::Anyone);
    assert_eq!(lab.opponent_of(ada), "bob");
}

#[test]
fn the_ai_plays_at_the_level_and_on_the_board_that_are_chosen_and_a_restart_keeps_them() {
    let mut lab = Lab::new();
    let ada = lab.idler("ada");
    lab.restart();
    lab.redial(ada);
    assert_eq!(lab.clients[ada].screen.prompt(), Some(Prompt::Lobby));
    let shape = Shape::new(5, Some(4)).unwrap();
    lab.choose(ada, Choice::Board(shape));
    lab.choose(ada, Choice::Ai(Level::Perfect));
    assert!(lab.last_line(ada).starts_with("Sorry, the perfect level"));
    lab.choose(ada, Choice::Ai(Level::Tactical));
    lab.restart();
    lab.redial(ada);
    lab.play_out(ada);
    lab.say(ada, ClientMessage::Again);
    assert!(lab.is_playing(ada));
    assert_eq!((lab.opponent_of(ada), lab.sees(ada).game.shape()), ("AI (tactical)", shape));
}

#[test]
fn a_watcher_sees_the_moves_and_comes_back() {
    let (mut lab, ada, _) = Lab::with_match();
    let cy = lab.idler("cy");
    lab.choose(cy, Choice::Watch(name("bob")));
    lab.play(ada, 5);
    lab.advance(SECOND);
    assert_eq!((lab.sees(cy).you, lab.sees(cy).game.ply()), (None, 1));
    assert_eq!(lab.engine.hub.status().players.len(), 3);
    lab.leave_screen(cy);
    lab.play_out(ada);
    lab.advance(SECOND);
    assert!(is_in_lobby(&lab, cy));
}

#[test]
fn a_tournament_is_entered_from_the_lobby_and_leads_back_to_it() {
    let mut lab = Lab::new();
    lab.open("cup", Format::Knockout).unwrap();
    let players = ["ada", "bob", "cy"].map(|called| lab.idler(called));
    let [ada, bob, cy] = players;
    for who in players {
        let list = lab.clients[who].screen.lobby_view().unwrap();
        lab.choose(who, list.tournaments[0].buttons[0].choice.clone().unwrap());
    }
    // cy changes her mind. bob only passes the time.
    lab.leave_screen(cy);
    lab.choose(bob, Choice::Ai(Level::Random));
    lab.leave_screen(bob);
    assert_eq!(lab.engine.hub.status().tournaments[0].entrants, 2);
    lab.instruct(Instruction::Start(name("cup"))).unwrap();
    lab.advance(REST);
    lab.choose(cy, Choice::Challenge(name("ada")));
    assert_eq!(lab.last_line(cy), "Sorry, ada is playing bob.");
    lab.choose(cy, Choice::Enter(name("cup")));
    assert!(lab.last_line(cy).contains("has already started") && lab.goodbye(cy).is_none());
    lab.play_and_rest(ada);
    lab.play_and_rest(ada);
    let remarks = [ada, bob].map(|who| lab.clients[who].screen.view(lab.now).remark).concat();
    assert!(
        remarks.contains("You are the champion.") && remarks.contains("You are out"),
        "{remarks}"
    );
    lab.leave_screen(ada);
    assert!(is_in_lobby(&lab, ada) && lab.clients[ada].screen.tournament().is_none());
}

#[test]
fn the_score_of_two_goes_on_after_one_was_away() {
    let (mut lab, ada, bob) = Lab::with_match();
    lab.play_out(ada);
    lab.unplug(bob);
    lab.advance(GRACE * 2);
    lab.say(ada, ClientMessage::Again);
    lab.start_again(bob, room("owls"));
    assert!(lab.is_playing(bob));
    assert_eq!(lab.sees(bob).score(), "Score: ada 1, bob 0, ties 0.");
}

#[test]
fn a_client_that_has_not_asked_for_the_lobby_gets_nothing_of_it() {
    let mut lab = Lab::new();
    let old = lab.join("old", Request::default());
    lab.advance(FILL_AFTER);
    let id = lab.sees(old).id;
    let ada = lab.join_lobby("ada", Request::default());
    lab.choose(ada, Choice::Challenge(name("old")));
    assert!(lab.last_line(ada).contains("a client that has no lobby"));
    lab.say(old, ClientMessage::ToLobby { resigns: Some(id) });
    assert!(lab.is_playing(old) && lab.sees(old).id == id);
    assert_eq!(lab.engine.hub.status().matches.len(), 1);
}

#[test]
fn going_to_the_lobby_never_resigns_a_game_that_began_meanwhile() {
    let mut lab = Lab::new();
    let ada = lab.join_lobby("ada", Request::default());
    let stop_waiting = lab.clients[ada].screen.choose(Choice::Lobby).unwrap();
    lab.join("bob", Request::default());
    lab.say(ada, stop_waiting);
    assert!(lab.is_playing(ada));
}

#[test]
fn an_entry_from_the_lobby_survives_a_new_terminal_and_an_arena_is_left_only_with_a_word() {
    let mut lab = Lab::new();
    lab.open("cup", ARENA).unwrap();
    let [ada, bob] = ["ada", "bob"].map(|called| lab.idler(called));
    for who in [ada, bob] {
        lab.choose(who, Choice::Enter(name("cup")));
    }
    lab.instruct(Instruction::Start(name("cup"))).unwrap();
    lab.play_out(ada);
    lab.leave_screen(bob);
    lab.unplug(ada);
    lab.start_again(ada, Request::default());
    lab.advance(REST);
    assert!(lab.is_playing(ada) && lab.sees(ada).tournament);
    lab.leave_screen(ada);
    lab.advance(REST * 2);
    assert!(is_in_lobby(&lab, ada) && lab.was_told(ada, "You have left the tournament cup."));
}

#[test]
fn what_is_typed_filters_the_list_before_the_server_has_answered() {
    let mut lab = Lab::new();
    let [_, _, me] = ["ada", "wen", "me"].map(|called| lab.idler(called));
    lab.clients[me].screen.choose(Choice::Find("We".into())).unwrap();
    assert_eq!(people(&lab, me), ["wen: free"]);
}

/// Each of the buttons under the people that can be pressed.
fn offers(lab: &Lab, who: Who) -> Vec<Button> {
    let list = lab.clients[who].screen.lobby_view().unwrap();
    let rows = list.tournaments.into_iter().chain([list.anyone]);
    rows.flat_map(|row| row.buttons).filter(|button| button.choice.is_some()).collect()
}

#[test]
fn each_button_of_an_entrant_does_what_it_says() {
    let mut lab = Lab::new();
    let ada = lab.idler("ada");
    assert!(lab.clients[ada].screen.lobby_view().unwrap().tournaments.is_empty());
    lab.open("cup", ROUND_ROBIN).unwrap();
    let steps: [(&str, &[&str], usize); 4] = [
        ("Enter cup", &["Withdraw from cup", "Play anyone"], 1),
        ("Play anyone", &["Stop waiting"], 1),
        ("Stop waiting", &["Withdraw from cup", "Play anyone"], 1),
        ("Withdraw from cup", &["Enter cup", "Play anyone"], 0),
    ];
    lab.advance(LIST_REFRESH);
    for (pressed, offered, entrants) in steps {
        let button = offers(&lab, ada).into_iter().find(|it| it.description == pressed).unwrap();
        lab.choose(ada, button.choice.unwrap());
        lab.advance(LIST_REFRESH);
        let shown: Vec<String> = offers(&lab, ada).into_iter().map(|it| it.description).collect();
        assert_eq!(shown, offered, "after {pressed}");
        assert_eq!(lab.engine.hub.status().tournaments[0].entrants, entrants);
    }
}
