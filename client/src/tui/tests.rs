//! Every screen, as a snapshot and at every size.

use ratatui::crossterm::event::KeyCode;
use ratatui::prelude::*;
use ratatui::{Terminal, backend::TestBackend};
use ttt_protocol::*;
use ttt_screen::{Role, Screen, Time};

use super::controls::Controls;
use super::input::Input;
use super::picker::Picker;
use super::{mark, practice, scene};
use crate::game::practice::Practice;
use crate::net::{LinkEvent, fixed_name};
use crate::text::look::Look;

const LOOK: Look = Look { full_screen: true, ascii: false, colour: true };

type Drawing = Box<dyn Fn(&mut Frame, Look)>;

fn snapshot(size: u8, positions: &[usize]) -> Snapshot {
    let shape = Shape::new(size, None).unwrap();
    let moves = positions.iter().map(|&position| shape.square(position).unwrap()).collect();
    let game = Game::try_from((shape, Mark::X, moves)).unwrap();
    let seat = |name, kind, wins| Seat { name: fixed_name(name), kind, wins, held_ms: None };
    Snapshot {
        id: 7,
        you: Some(Mark::X),
        seats: [seat("ada", Kind::Terminal, 2), seat("bob", Kind::Program, 1)],
        ties: 3,
        ending: game.ending(),
        clock_ms: game.ending().is_none().then_some(120_000),
        game,
        tournament: false,
    }
}

fn drawing(role: Role, events: Vec<LinkEvent>, controls: Controls) -> Drawing {
    drawing_of(Screen::new(role), events, controls)
}

fn drawing_of(mut screen: Screen, events: Vec<LinkEvent>, controls: Controls) -> Drawing {
    for event in events {
        match event {
            LinkEvent::Message(message) => screen.receive(Time::ZERO, message),
            LinkEvent::Lost(why) => screen.lose_link(&why),
        };
    }
    // The shortest clock here is past its halfway mark by then.
    let view = screen.view(Time::from_secs(5));
    Box::new(move |frame, look| drop(scene::draw(frame, &screen, &view, None, &controls, look)))
}

fn after(messages: impl IntoIterator<Item = ServerMessage>) -> Drawing {
    drawing(
        Role::Player,
        messages.into_iter().map(LinkEvent::Message).collect(),
        Controls::default(),
    )
}

fn with_lobby(messages: impl IntoIterator<Item = ServerMessage>) -> Drawing {
    let welcome = ServerMessage::Welcome { name: fixed_name("ada") };
    let events = [welcome].into_iter().chain(messages).map(LinkEvent::Message).collect();
    drawing_of(Screen::with_lobby(&Request::default(), true), events, Controls::default())
}

fn page_of(others: u32) -> ServerMessage {
    let doings = [Doing::Free, Doing::PlayingAi, Doing::Playing(fixed_name("bob")), Doing::Waiting];
    let mut page = LobbyPage { others, next: (others > 50).then_some(50), ..LobbyPage::default() };
    for (number, doing) in (0..others.min(50)).zip(doings.into_iter().cycle()) {
        let name = if number == 1 {
            "Maximiliana Featherstonehaugh II".into()
        } else {
            format!("student {number}")
        };
        let takes_challenges = !matches!(doing, Doing::Playing(_));
        page.people.push(Person {
            name: name.parse().unwrap(),
            is_program: false,
            takes_challenges,
            doing,
        });
        page.tournaments = vec![OpenTournament { room: fixed_name("cup"), entrants: 3 }];
    }
    ServerMessage::Lobby(page)
}

fn screens() -> Vec<(&'static str, Drawing)> {
    use ServerMessage::*;
    let live = || Match(snapshot(3, &[1, 9]));
    let invitation =
        Invitation { id: 1, from: fixed_name("cy"), shape: Shape::CLASSIC, is_offer: false };
    let invited = Challenges { sent: None, received: vec![invitation] };
    let mut away = snapshot(3, &[5]);
    away.seats[1].held_ms = Some(60_000);
    let mut wide = snapshot(15, &[1, 225, 113, 114]);
    wide.seats[0].name = fixed_name("井字遊戲井字遊戲井字遊戲井字遊戲");
    wide.seats[1].name = fixed_name("q\u{303}uinn\u{332}");
    let resigned = Ending { winner: Some(Mark::X), reason: Reason::Resigned };
    let shown = |snapshot| vec![LinkEvent::Message(Match(snapshot))];
    let mut typing = Controls::default();
    typing.picker.pick(&Input::Key(KeyCode::Char('3')), Shape::CLASSIC, &Vec::new());
    let mut leaving = Controls::default();
    leaving.leaving = Some("q".into());
    let mut stepping = Controls::default();
    stepping.step = Some(2);
    let standings =
        vec![Standing { rank: 1, name: fixed_name("ada"), wins: 2, ties: 1, losses: 0 }];
    let table = LinkEvent::Message(PastTable { room: fixed_name("cup"), standings });
    let mut board = Practice::default();
    board.toggle(Square::new(0, 2));
    vec![
        ("waiting", after([Waiting { whom: "bob to start a match".into(), ai_in_ms: None }])),
        ("lobby_alone", with_lobby([Waiting { whom: "another player".into(), ai_in_ms: Some(10_000) }, page_of(0)])),
        ("lobby_crowded", with_lobby([Idle, page_of(400), invited.clone()])),
        ("challenged", with_lobby([live(), invited])),
        (
            "entered",
            with_lobby([
                Entrants { room: fixed_name("cup"), names: ["ada", "bob"].map(fixed_name).into() },
                Waiting { whom: "the tournament to start".into(), ai_in_ms: None },
                page_of(1),
            ]),
        ),
        (
            "knocked_out",
            with_lobby([
                Entrants { room: fixed_name("cup"), names: Vec::new() },
                Match(Snapshot { tournament: true, you: Some(Mark::O), ..snapshot(3, &[1, 9, 2, 8, 3]) }),
                Notice("ada beat you on thinking time, as the games were level: you used 10.8 s, and they 4.2 s.".into()),
                Round("You are out, in place 5 of 12".into()),
                Waiting { whom: "the final table (you can leave, and play others meanwhile)".into(), ai_in_ms: None },
            ]),
        ),
        (
            "ranked",
            after([
                Entrants { room: fixed_name("cup"), names: Vec::new() },
                Match(Snapshot { tournament: true, ..snapshot(3, &[1, 9, 2, 8, 3]) }),
                Rank {
                    standing: Standing {
                        rank: 2,
                        name: fixed_name("ada"),
                        wins: 1,
                        ties: 1,
                        losses: 0,
                    },
                    of: 9,
                },
                Waiting { whom: "your next opponent".into(), ai_in_ms: None },
            ]),
        ),
        ("paused", after([live(), ServerMessage::Announcement(ttt_protocol::Announcement::Paused(Some("Look at the front, please. ".repeat(7).trim().into())))])),
        ("your_move", after([live()])),
        ("refused", after([live(), Refused("row 0 column 0 is taken".into())])),
        ("hurry", after([Match(Snapshot { clock_ms: Some(9000), ..snapshot(5, &[]) })])),
        ("away", after([Match(away)])),
        ("won", after([live(), Match(snapshot(3, &[1, 9, 2, 8, 3])), RematchOffered])),
        (
            "resigned",
            after([live(), Match(Snapshot { ending: Some(resigned), ..snapshot(3, &[1, 9]) })]),
        ),
        ("largest", after([Match(wide)])),
        (
            "reconnecting",
            drawing(
                Role::Player,
                vec![LinkEvent::Message(live()), LinkEvent::Lost("the connection was lost".into())],
                Controls::default(),
            ),
        ),
        ("typing", drawing(Role::Player, shown(snapshot(3, &[])), typing)),
        ("leaving", drawing(Role::Player, shown(snapshot(3, &[])), leaving)),
        ("one_keyboard", drawing(Role::BothPlayers, shown(snapshot(4, &[1])), Controls::default())),
        (
            "watching",
            drawing(
                Role::Watcher,
                shown(Snapshot { you: None, ..snapshot(9, &[41]) }),
                Controls::default(),
            ),
        ),
        (
            "lost",
            after([
                live(),
                Match(Snapshot { you: Some(Mark::O), ..snapshot(3, &[1, 9, 2, 8, 3]) }),
            ]),
        ),
        ("stepping", drawing(Role::Player, shown(snapshot(3, &[1, 9, 2, 8, 3])), stepping)),
        ("table", drawing(Role::Watcher, vec![table], Controls::default())),
        ("mark", Box::new(|frame, look| drop(mark::draw(frame, Mark::X, look)))),
        (
            "practice",
            Box::new(move |frame, look| {
                drop(practice::draw(
                    frame,
                    &board,
                    &Picker::default(),
                    "",
                    Look { colour: false, ..look },
                ))
            }),
        ),
    ]
}

fn render(drawing: &Drawing, width: u16, height: u16, look: Look) -> TestBackend {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| drawing(frame, look)).unwrap();
    terminal.backend().clone()
}

#[tokio::test(start_paused = true)]
async fn every_screen_looks_as_it_did() {
    for (name, drawing) in screens() {
        insta::assert_snapshot!(name, render(&drawing, 80, 24, LOOK));
        if name == "your_move" {
            insta::assert_snapshot!(
                "narrow_ascii",
                render(&drawing, 36, 16, Look { ascii: true, ..LOOK })
            );
            insta::assert_snapshot!("too_small", render(&drawing, 20, 5, LOOK));
        }
    }
}

#[test]
fn ascii_has_only_ascii_and_no_color_has_no_colour() {
    for (name, drawing) in screens().into_iter().filter(|(name, _)| *name != "largest") {
        let drawn = render(&drawing, 80, 24, Look { ascii: true, colour: false, ..LOOK });
        for cell in drawn.buffer().content() {
            assert!(
                cell.symbol().is_ascii() && (cell.fg, cell.bg) == (Color::Reset, Color::Reset),
                "{name}"
            );
        }
    }
}

#[test]
fn every_size_of_window_shows_something_and_none_panics() {
    let screens = screens();
    let mut terminal = Terminal::new(TestBackend::new(1, 1)).unwrap();
    for (width, height) in (1..=200).flat_map(|width| (1..=60).map(move |height| (width, height))) {
        terminal.backend_mut().resize(width, height);
        terminal.autoresize().unwrap();
        // The screens left out differ from these only in their words.
        let layouts = ["lobby_crowded", "won", "largest", "mark", "practice"];
        for (name, drawing) in screens.iter().filter(|(name, _)| layouts.contains(name)) {
            drawing(&mut terminal.get_frame(), LOOK);
            let top_row = &mut terminal.current_buffer_mut().content[..width.into()];
            assert!(top_row.iter().any(|cell| cell.symbol() != " "), "{name} at {width}x{height}");
            top_row.fill(Default::default());
        }
    }
}

/// The real program has no known way to panic, so this test runs itself in a terminal and does.
#[cfg(unix)]
#[tokio::test]
async fn a_panic_gives_the_terminal_back_before_it_is_reported() {
    const CHILD: &str = "TTT_PANIC_IN_TERMINAL";
    if std::env::var_os(CHILD).is_some() {
        let _terminal = super::FullScreen::open().unwrap();
        panic!("on purpose");
    }
    let pty = portable_pty::native_pty_system().openpty(Default::default()).unwrap();
    let before = pty.master.get_termios();
    let mut command = portable_pty::CommandBuilder::new(std::env::current_exe().unwrap());
    command.args(["a_panic_gives_the_terminal_back", "--nocapture"]);
    command.env(CHILD, "1");
    let mut child = { pty.slave }.spawn_command(command).unwrap();
    let mut output = Vec::new();
    let _ = pty.master.try_clone_reader().unwrap().read_to_end(&mut output);
    assert!(!child.wait().unwrap().success());
    let output = String::from_utf8_lossy(&output);
    let steps = ["\x1b[?1000h", "\x1b[?1000l", "\x1b[?1049l", "on purpose"]
        .map(|step| output.find(step).unwrap());
    assert!(steps.is_sorted());
    assert_eq!(pty.master.get_termios(), before);
}
