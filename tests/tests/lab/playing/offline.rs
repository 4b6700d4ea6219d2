//! `ttt` with no server, in plain mode.

use ttt_tests::*;

const EVERY_SQUARE: &str = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";

fn transcript(command: &str, input: impl AsRef<[u8]>) -> String {
    Home::default().run(command, input).1
}

#[test]
fn the_first_screen_is_the_promised_one_and_no_file_is_written() {
    let home = Home::default();
    let (status, out, _) = home.run("ttt", "1 1\nquit\n");
    let promised = "\
You are X, playing AI (random).
    0   1   2
  ┌───┬───┬───┐
0 │   │   │   │
  ├───┼───┼───┤
1 │   │   │   │
  ├───┼───┼───┤
2 │   │   │   │
  └───┴───┴───┘
Your move (row column, or 1-9): 1 1
";
    assert!(out.starts_with(promised), "{out}");
    assert!(
        out.contains("1 │   │ X │   │")
            && out.contains("Now it's O's turn!")
            && !out.contains('\x1b')
    );
    assert!(out.contains("resigned.\nIt looks like O wins!"));
    assert_eq!((status, home.path().read_dir().unwrap().count()), (0, 0));
}

#[test]
fn a_seed_repeats_a_game_and_other_seeds_differ() {
    let games = [1, 1, 2, 3].map(|seed| transcript(&format!("ttt --seed {seed}"), EVERY_SQUARE));
    assert!(games[0].contains("It looks like") && games[0] == games[1]);
    assert!(games[0] != games[2] || games[0] != games[3]);
}

#[test]
fn every_spelling_plays_the_same_square() {
    for line in
        ["1 2", "1,2", "(1, 2)", "[1][2]", "row 1 col 2", "6", "\u{feff} ROW\t1  Col ２\r", "\n\n6"]
    {
        assert!(transcript("ttt", format!("{line}\n")).contains("1 │   │   │ X │"), "{line:?}");
    }
}

#[test]
fn each_mistake_is_named_and_costs_no_turn() {
    let mut game = Home::default().start("ttt");
    game.play(5);
    let long = "9".repeat(100_000);
    for (line, cause) in [
        ("5", "taken"),
        ("3 3", "off the board"),
        ("hello", "not a move"),
        ("\x1b[2J", "not a move"),
        ("12", "1 2"),
        (&long, "1 KiB"),
    ] {
        game.expect("Your move");
        game.type_line(line);
        assert!(!game.expect("\nSorry,").contains('\x1b'));
        assert!(game.expect("\n").contains(cause), "{cause}");
    }
    game.type_line("help");
    game.expect("1 │ 4 │ 5 │ 6 │");
    assert!(game.play_out().contains("It looks like"));
}

#[test]
fn two_people_share_a_keyboard_and_take_turns_to_start() {
    let (win, tie) = ("1\n4\n2\n5\n3\n", "1\n2\n3\n5\n4\n6\n8\n7\n9\n");
    let (status, out, _) =
        Home::default().run("ttt play --vs human", format!("z\no\n{win}Y\n{tie}n\n"));
    assert!(out.starts_with("Player 1, choose X or O: z\nSorry,"), "{out}");
    let first_mark =
        if out.find("Player 1 goes first.").unwrap() < out.find("Player 2 goes first.").unwrap() {
            "O"
        } else {
            "X"
        };
    assert!(
        out.contains(&format!("It looks like {first_mark} wins!"))
            && out.contains("It looks like it's a tie!")
    );
    assert_eq!(
        (status, out.matches("'s turn!\nYour move").count(), out.matches("Now it's").count()),
        (0, 14, 14)
    );
}

#[test]
fn input_may_end_between_games_but_not_during_one() {
    let home = Home::default();
    let command = "ttt play --vs human --mark x";
    assert_eq!(home.run(command, "1\n4\n2\n5\n3").0, 0);
    home.fails(command, 1, "input ended");
    home.fails("ttt", 1, "input ended");
}

#[test]
fn the_options_of_a_game_are_followed() {
    let out = transcript("ttt --mark o --first opponent --size 11 --win 4 --ascii", "");
    assert!(
        out.contains("11x11, 4 in a row.\nYou are O,")
            && out.contains("| X |")
            && out.contains("or 1-121): ")
    );
    assert!(out.is_ascii() && out.contains("\n10 |") && out.contains("\n 9 |"));
}

#[test]
fn only_a_locale_with_another_character_set_gets_ascii() {
    for (locale, ascii) in [("de_DE.ISO-8859-1", true), ("en_GB.utf8", false), ("C", false)] {
        assert_eq!(
            transcript(&format!("env LC_ALL={locale} ttt"), "").is_ascii(),
            ascii,
            "{locale}"
        );
    }
}

#[test]
fn wrong_usage_exits_with_two() {
    let home = Home::default();
    for (command, words) in [
        ("ttt --size 16", "16"),
        ("ttt --size 4 --win 5", "winning length"),
        ("ttt --size 4 --level perfect", "only on 3x3"),
        ("ttt --size 4 join localhost", "after the command"),
        ("ttt join localhost --vs ai --room owls", "--room"),
        ("ttt join localhost:0", "port"),
        ("ttt join localhost --name \u{202e}ada", "direction"),
        ("ttt-server --grace soon", "10s"),
        ("ttt-server --move-time 0", "off"),
    ] {
        home.fails(command, 2, words);
    }
}

#[test]
fn both_programs_describe_themselves() {
    let home = Home::default();
    for program in ["ttt", "ttt-server"] {
        assert!(home.output(&format!("{program} --help")).contains("Examples:"));
        assert_eq!(
            home.output(&format!("{program} --version")),
            format!("{program} {}\n", env!("CARGO_PKG_VERSION"))
        );
        assert!(home.output(&format!("{program} completions bash")).contains("--password"));
    }
}

#[test]
fn a_closed_output_causes_no_panic() {
    for line in ["ttt", "ttt completions zsh", "ttt-server completions zsh"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Home::default().command(line).stdout(writer).output().unwrap();
        assert!(
            matches!(output.status.code(), Some(0 | 1))
                && !String::from_utf8_lossy(&output.stderr).contains("panic"),
            "{line}"
        );
    }
}

#[test]
fn the_practice_board_toggles_and_clears_after_each_kind_of_line() {
    let (status, out, _) =
        Home::default().run("ttt practice", "1\n2\n2\n3\nx\n2\n1\n4\n7\n3\n1 1\n7\n");
    let announced: Vec<_> =
        out.lines().filter_map(|line| line.strip_prefix("Three red in a ")).collect();
    assert_eq!((status, announced), (0, vec!["row!", "column!", "diagonal!"]));
    assert!(out.contains("0 │ R │   │ R │") && out.contains("Sorry,"));
    assert!(!out.rsplit_once("diagonal!").unwrap().1.contains('R'));
}

#[test]
#[ignore = "needs Python"]
fn a_student_plays_their_own_program_and_is_shown_its_fault() {
    let home = Home::default();
    home.write("mine.py", crate::class::submissions::PYTHON);
    let (status, out, errors) = home.run("ttt play mine.py", "7\n8\n9\ny\n4\n5\n9\n");
    assert_eq!(status, 0, "{errors}");
    assert!(
        out.contains("You are X, playing mine.py.") && out.contains("Score: Player 1, mine.py 1"),
        "{out}"
    );
    home.write("stuck.py", "def minimax(b):\n    print('thinking')\n    return 0, 0");
    let (status, _, errors) = home.run("ttt play stuck.py", "1\n");
    assert!(
        status == 1 && ["│ X │", "taken", "thinking"].iter().all(|it| errors.contains(it)),
        "{errors}"
    );
}
