//! Each check has a wrong solution that fails it, in its own part only, with a useful report.

use std::collections::BTreeSet;

use ttt_tests::*;

/// Text in the right solution, what replaces it, the only part that must fail, and words of the report.
type Mistake = (&'static str, &'static str, &'static str, &'static str);

fn assert_each_costs_one_part(path: &str, mistakes: &[Mistake]) {
    let right = solution(path);
    let results = on_every_core(mistakes.to_vec(), |(old, new, part, words)| {
        assert!(right.contains(old), "{old}");
        let marks = Marks::of(path, &right.replace(old, new));
        let text = marks.text();
        assert_eq!(marks.failed_parts(), BTreeSet::from([part.to_owned()]), "{new}: {text}");
        assert!(text.contains(words), "{new}: {words}: {text}");
        marks
    });
    let failed: BTreeSet<String> =
        results.iter().flat_map(|marks| marks.checks("failed")).collect();
    let never_failed: Vec<String> =
        results[0].checks("passed").difference(&failed).cloned().collect();
    assert_eq!(never_failed, [""; 0]);
}

#[test]
#[ignore = "needs Java"]
#[rustfmt::skip]
fn in_the_java_lab() {
    let reads = "int row = in.nextInt();\n            int column = in.nextInt();";
    assert_each_costs_one_part("java-lab/Plain.java", &[
        ("for (int row = 0;", "board = new char[3][3]; for (int row = 0;", "initBoard", "nothing for the caller"),
        ("board[row][column] = ' ';", "java.util.Arrays.fill(board, \"   \".toCharArray());", "initBoard", "the same array"),
        ("board[row][column] = ' ';", "System.exit(0);", "initBoard", "ended the whole program"),
        ("void initBoard", "void initializeBoard", "initBoard", "Found:    initializeBoard(char[][])"),
        ("moveHuman(char[][] board", "moveHuman(char[][] board, Scanner in", "moveHuman", "moveHuman(char[][], Scanner)"),
        ("in.nextInt()", "in.nextInt() - 1", "moveHuman", "counts from 1"),
        (reads, "int column = in.nextInt(); int row = in.nextInt();", "moveHuman", "The row comes first"),
        ("return;", "in.close(); return;", "moveHuman", "Leave it open"),
        ("row < 0 || ", "", "moveHuman", "ArrayIndexOutOfBounds"),
        ("} else if (board[row][column] != ' ')", "} else if (board[row][column] == 'X')", "moveHuman", "accepted a bad answer"),
        ("while (true)", "for (int tries = 0; tries < 2; tries++)", "moveHuman", "or gave up"),
        ("return;", "", "moveHuman", "asked again after a valid answer"),
        ("nextInt(3)", "nextInt(2)", "moveAI", "last row"),
        ("} while (board[row][column] != ' ')", "} while (board[row][column] == 'O')", "moveAI", "wrote over a mark"),
        ("int row;\n", "int row; Random random = new Random(7);", "moveAI", "fixed number"),
        ("board[row][column] = 'O';", "while (true) System.out.println(\"thinking\");", "moveAI", "never ends"),
        ("board[row][column] = 'O';", "board[row][column] = 'O'; in.close();", "moveAI", "closed the keyboard"),
    ]);
}

#[test]
#[ignore = "needs Python"]
#[rustfmt::skip]
fn in_the_python_lab() {
    let line = "board[a] == board[b] == board[c] == mark";
    assert_each_costs_one_part("python-lab/plain.py", &[
        ("board[8]", "board[7]", "display_board", "does not show square 8"),
        ("board[7] + \"|\" + board[8]", "board[8] + \"|\" + board[7]", "display_board", "Its rows are not"),
        ("marker == \"X\":", "marker == \"O\":", "player_input", "It returned ('O', 'X')"),
        ("marker != \"X\" and marker != \"O\"", "not marker", "player_input", "after \"Z\""),
        ("marker != \"X\" and marker != \"O\":\n        marker = input(\"Your marker? \").upper()", "marker.upper() not in ('X', 'O'):\n        marker = input()", "player_input", "a small letter"),
        ("board, marker, position", "board, position, marker", "place_marker", "in that order"),
        ("board[position] = marker", "import os; os._exit(3)", "place_marker", "ended the whole program"),
        (line, "board[a] == board[b] == board[c]", "win_check", "equal to the mark"),
        (line, "board[a] and board[b] and board[c] == mark", "win_check", "compares only c"),
        ("return True\n    return False", "return 'won'\n    return 'not yet'", "win_check", "not words"),
        ("def win_check", "def check_win", "win_check", "Found:    check_win(board, mark)"),
        ("randint(0, 1)", "randint(0, 0)", "choose_first", "always returned 'First player'"),
        ("board[position] == \" \"", "board[position] != \" \"", "space_check", "because of your space_check"),
        ("return False\n    return True", "return False\n        return True", "full_board_check", "inside the loop"),
        ("position < 1 or", "position == 0 or", "player_choice", "after \"-1\""),
        ("return position", "return str(position)", "player_choice", "That is text"),
        ("return input(\"Again? \").lower() == \"y\"", "return input()", "replay", "not words"),
        ("return input(\"Again? \").lower() == \"y\"", "import sys; sys.stdin.close()", "replay", "closed the keyboard"),
    ]);
}

#[test]
#[ignore = "needs Python"]
#[rustfmt::skip]
fn in_cs50() {
    assert_each_costs_one_part("cs50/plain.py", &[
        ("cells.count(X) > ", "cells.count(X) >= ", "player", "because of your player"),
        ("for j in range(3) if", "for j in range(2) if", "actions", "because of your actions"),
        ("{(i, j) for", "{(j + 1, i + 1) for", "actions", "It counts from 1"),
        ("[list(row) for row in board]", "list(board)", "result", "shares its rows"),
        ("if i < 0 or j < 0 or board[i][j] != EMPTY:", "if False:", "result", "negative index"),
        ("    return new", "    raise NotImplementedError", "result", "not written yet"),
        ("line[0] != EMPTY and ", "", "winner", "Three empty squares"),
        ("            return line[0]", "            return True", "winner", "because of your winner"),
        ("winner(board) != EMPTY or len(actions(board)) == 0", "exit()", "terminal", "ended the whole program"),
        ("return {X: 1, O: -1, None: 0}[winner(board)]", "while True: print('hm')", "utility", "never ends"),
        ("max if player(board) == X else min", "max", "minimax", "ends worse"),
        ("def minimax(board):\n", "def minimax(board):\n    return 1 / 0\n", "minimax", "ZeroDivisionError"),
        ("    if terminal(board):\n        return None\n", "", "minimax", "It should return None"),
    ]);
}
