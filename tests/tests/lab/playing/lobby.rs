//! Students find each other, in the full screen and in plain mode.

use ttt_tests::*;

/// One of the two ways to use a terminal.
enum Student {
    FullScreen(Box<Window>),
    Plain(Process),
}

impl Student {
    fn join(server: &Server, name: &str, is_plain: bool) -> Student {
        if is_plain {
            return Student::Plain(server.join(&format!("--name {name}")));
        }
        let line = format!("ttt join {} --name {name}", server.address);
        Student::FullScreen(Box::new(Window::open(&server.home, &line)))
    }

    fn expect(&mut self, words: &str) {
        match self {
            Student::FullScreen(window) => _ = window.expect(words),
            Student::Plain(process) => _ = process.expect(words),
        }
    }

    fn accept(&mut self) {
        match self {
            Student::FullScreen(window) => {
                window.wait_out_the_pause();
                window.press("+");
            }
            Student::Plain(process) => process.type_line("accept"),
        }
    }
}

#[test]
fn two_who_come_at_different_moments_play_after_one_key_or_word() {
    for (first_is_plain, second_is_plain) in
        [(false, false), (false, true), (true, false), (true, true)]
    {
        let server = Server::start("--fill-after 50ms");
        let mut ada = Student::join(&server, "ada", first_is_plain);
        ada.expect("playing AI");
        let mut bob = Student::join(&server, "bob", second_is_plain);
        bob.expect("playing AI");
        ada.expect("bob wants to play you");
        ada.accept();
        ada.expect("playing bob");
        bob.expect("playing ada");
        assert!(server.results().iter().all(|result| result["winner"].is_null()));
    }
}

#[test]
fn a_classmate_is_found_by_name_watched_and_challenged_without_leaving() {
    let server = Server::start("");
    let mut quinn = server.join("--name Quinn --vs ai");
    quinn.expect("Your move");
    let mut other = server.join("--name Bob --vs ai");
    other.expect("Your move");
    let mut ada =
        Window::open(&server.home, &format!("ttt join {} --name ada --vs human", server.address));
    ada.expect("Quinn");
    ada.press("quin");
    eventually("only Quinn was listed", || !ada.screen().contents().contains("Bob"));
    ada.wait_out_the_pause();
    let watch = ada.expect("[watch]");
    ada.click(watch);
    ada.expect("You are watching Quinn.");
    ada.press("q");
    ada.expect("Bob");
    ada.wait_out_the_pause();
    ada.press("ui");
    eventually("only Quinn was listed", || !ada.screen().contents().contains("Bob"));
    ada.press("\r");
    ada.expect("You have challenged Quinn");
    quinn.expect("ada wants to play you");
    quinn.type_line("decline");
    ada.expect("Quinn declined");
}

#[test]
fn a_challenge_takes_no_key_from_the_board_and_does_not_move_it() {
    let server = Server::start("");
    let mut ada =
        Window::open(&server.home, &format!("ttt join {} --name ada --vs ai", server.address));
    let corner = ada.expect("┌");
    ada.press("1");
    let mut bob = server.join("--name bob --vs ada");
    bob.expect("Waiting for ada");
    ada.expect("bob wants to play you");
    ada.press(" 1\r");
    ada.expect("O row");
    assert_eq!(ada.expect("┌"), corner);
    assert_eq!(server.json("status")["matches"][0]["ply"], 2);
}

#[test]
fn plain_mode_has_the_lobbys_words_at_any_prompt_and_while_it_waits() {
    let server = Server::start("");
    let mut ada = server
        .home
        .start(&format!("ttt join {}/?name=Ada+Lee --vs human --size 4", server.address));
    ada.expect("Waiting for");
    ada.type_line("who");
    ada.expect("Nobody else is here.");
    let mut bob = server.join("--name bob --vs ai");
    bob.expect("Your move");
    bob.type_line("WHO");
    bob.expect("\nAda Lee: waiting for a game\n");
    for (line, answer) in [
        ("accept", "Sorry, nobody is waiting"),
        ("challenge", "Sorry, add a name"),
        ("challenge ad", "Sorry, nobody called ad is here; the nearest name is Ada Lee."),
        ("challenge \"ada lee\"", "Waiting for Ada Lee"),
    ] {
        bob.type_line(line);
        bob.expect(answer);
    }
    ada.expect("bob wants to play you");
    ada.type_line("decline");
    bob.expect("declined");
    ada.type_line("challenge bob");
    bob.expect("Ada Lee wants to play you on 4x4");
    bob.type_line("decline");
    ada.expect("Lobby (");
    assert_eq!(ada.finish(b"").0, 0);
}

#[test]
fn who_lists_everyone_in_a_room_of_several_pages() {
    let server = Server::start("");
    let join =
        |number| Raw::join(server.address, &format!("p{number}"), ttt_protocol::Opponent::Ai);
    let mut others: Vec<Raw> = (0..120).map(join).collect();
    others.iter_mut().for_each(|other| _ = other.snapshot());
    let (_, printed, _) = server.join("--vs ai").finish(b"who\nquit\n");
    assert_eq!(printed.matches(": playing the AI\n").count(), 120);
}

#[test]
fn join_with_no_address_goes_to_the_last_server_under_the_last_name() {
    let server = Server::start("");
    server.join("--name ada --vs ai").finish(b"quit\n");
    let mut again = server.home.start("ttt join --vs ai");
    again.expect(&format!("{}, as ada.", server.address));
    again.expect("Your move");
    assert_eq!(server.json("status")["players"][0]["name"], "ada");
}
