//! From the terminal's events to what the screen does, with no terminal.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use ratatui::crossterm::event::KeyCode::{self, *};
use ratatui::crossterm::event::{Event, KeyEvent, KeyEventKind, KeyModifiers};
use ratatui::layout::Position;
use ttt_protocol::{Level, Opponent, Request};
use ttt_screen::{INPUT_PAUSE, Prompt};

use super::controls::{AfterInput, Controls, Targets};
use super::input::Input::{self, Click, Key};
use super::input::{Reader, TerminalEvent};
use crate::game::session::{Mode, Session, SessionOptions};

/// Each event comes after its pause, in milliseconds.
fn read(events: Vec<(u64, Event)>) -> Vec<Input> {
    let mut events: VecDeque<_> =
        events.into_iter().map(|(ms, it)| (Duration::from_millis(ms), it)).collect();
    let mut reader = Reader::new(|wait| match events.front_mut() {
        None if wait == Duration::MAX => Err(io::ErrorKind::UnexpectedEof.into()),
        Some((pause, _)) if *pause > wait => {
            *pause -= wait;
            Ok(None)
        }
        _ => Ok(events.pop_front().map(|(_, event)| event)),
    });
    let all = std::iter::from_fn(|| reader.read_event().ok()).flatten();
    all.filter_map(|event| if let TerminalEvent::Input(input) = event { Some(input) } else { None })
        .collect()
}

fn press(key: KeyCode) -> Event {
    Event::Key(key.into())
}

#[test]
fn a_sequence_means_the_same_wherever_it_is_split() {
    let sequences = [
        ("[A", Some(Key(Up))),
        ("[B", Some(Key(Down))),
        ("OC", Some(Key(Right))),
        ("[1;2D", Some(Key(Left))),
        ("[<0;12;5M", Some(Click(Position::new(11, 4)))),
        ("[<0;12;5m", None),
        ("[3~", None),
        ("OP", None),
    ];
    for (letters, meaning) in sequences {
        for (split, pause) in (0..letters.len()).flat_map(|at| [0, 30, 200].map(|ms| (at, ms))) {
            let rest = letters
                .chars()
                .enumerate()
                .map(|(at, it)| (if at == split { pause } else { 0 }, press(Char(it))));
            let events = [(0, press(Esc))].into_iter().chain(rest).chain([(0, press(Char('5')))]);
            let expected: Vec<Input> =
                meaning.clone().into_iter().chain([Key(Char('5'))]).collect();
            assert_eq!(read(events.collect()), expected, "{letters} split at {split}");
        }
    }
    let very_late = vec![(0, press(Esc)), (900, press(Char('['))), (0, press(Char('A')))];
    assert_eq!(read(very_late), [Key(Esc), Key(Up)]);
}

#[test]
fn a_release_changes_nothing_but_another_press_at_once_does() {
    for key in [Char(' '), Esc] {
        let release =
            Event::Key(KeyEvent::new_with_kind(key, KeyModifiers::NONE, KeyEventKind::Release));
        assert_eq!(read(vec![(0, press(key)), (0, release)]), [Key(key)]);
    }
    assert_eq!(read(vec![(0, press(Esc)), (0, press(Char('y')))]), []);
    assert_eq!(read(vec![(0, press(Esc)), (90, press(Char('y')))]), [Key(Esc), Key(Char('y'))]);
    assert_eq!(
        read(vec![(0, press(Char(' '))), (0, press(Char('1')))])[0],
        Input::Paste(" ".into())
    );
}

/// Waits for the next prompt, and then presses the keys. Returns what the last of them did.
async fn type_keys(session: &mut Session, controls: &mut Controls, keys: &[KeyCode]) -> AfterInput {
    while session.screen.prompt().is_none() {
        session.next_news().await.unwrap();
    }
    controls.note_screen(&session.screen);
    tokio::time::advance(INPUT_PAUSE * 5).await;
    keys.iter().fold(AfterInput::Stay, |_, &key| {
        controls.handle_input(&Key(key), session, Some(&Targets::default()))
    })
}

#[tokio::test(start_paused = true)]
async fn esc_needs_a_second_key_and_arrows_step_until_the_next_game() {
    let request = Request { opponent: Opponent::Ai, level: Level::Perfect, ..Request::default() };
    let options = SessionOptions { mode: Mode::Offline { seed: Some(1) }, request, trace: false };
    let (session, controls) =
        (&mut Session::open(options).await.unwrap(), &mut Controls::default());
    for position in ('1'..='9').cycle() {
        assert!(
            type_keys(session, controls, &[Esc]).await == AfterInput::Stay
                && controls.leaving.is_some()
        );
        assert!(type_keys(session, controls, &[Char('y')]).await == AfterInput::Leave);
        if session.screen.prompt() == Some(Prompt::Again) {
            break;
        }
        type_keys(session, controls, &[Char(position), Enter]).await;
    }
    let moves = session.screen.snapshot().unwrap().game.moves().len();
    type_keys(session, controls, &[Right, Left, Left, Left, Right]).await;
    assert_eq!((controls.step, session.screen.prompt()), (Some(moves - 2), Some(Prompt::Again)));
    type_keys(session, controls, &[Char('y')]).await;
    type_keys(session, controls, &[]).await;
    assert!(controls.step.is_none() && session.screen.is_playing());
}
