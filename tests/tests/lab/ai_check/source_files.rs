//! Java and Python files, run as students hand them in.

use ttt_tests::*;

fn assert_has(report: &str, all: &[&str]) {
    all.iter().for_each(|words| assert!(report.contains(words), "{words}: {report}"));
}

/// Time-outs are left out, because a busy machine may cause one.
fn crashes(grade: &serde_json::Value) -> u64 {
    grade["failed"].as_u64().unwrap() - grade["timeouts"].as_u64().unwrap()
}

#[test]
#[ignore = "needs Java and Python"]
fn the_example_files_pass_their_check_and_play_each_other_through_a_server() {
    let server = Server::start("");
    let bots = ["TicTacToe.java", "tictactoe.py"].map(|file| {
        server.home.copy(&format!("docs/examples/{file}"));
        assert!(server.home.output(&format!("ttt check {file}")).starts_with("Verdict: legal."));
        server.home.start(&format!(
            "ttt bot {} --name {} --room owls --size 5 --games 4 {file}",
            server.address,
            &file[9..]
        ))
    });
    bots.into_iter().for_each(|mut bot| assert_eq!(bot.status(), 0));
    let results = server.results();
    assert!(
        results.len() == 4
            && results
                .iter()
                .all(|result| result["reason"] == "line" || result["reason"] == "full")
    );
}

#[test]
#[ignore = "needs Java"]
fn a_java_file_runs_unchanged_and_each_of_its_faults_is_explained() {
    let home = Home::default();
    std::fs::create_dir_all(home.path().join("lab/three")).unwrap();
    home.write("lab/three/Finder.java", "package lab.three; class Finder { static int free(char[][] b) { int i = 0; while (b[i / 3][i % 3] != ' ') i++; return i; } }");
    let source = "\u{feff}package lab.three; // Zoë's\r
        public class Game {
            static { try { Thread.sleep(2500); } catch (InterruptedException e) {} }
            static java.util.Scanner keys = new java.util.Scanner(System.in);
            public static void main(String[] args) { keys.nextInt(); }
            private static void moveAI(char[][] board) {
                System.out.println(\"move 9 9\");
                new java.io.PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.out)).print(\"move 9 9\\nhalf\");
                switch (new String(board[0]) + new String(board[1]) + new String(board[2])) {
                    case \"X        \": keys.nextInt();
                    case \" X       \": return;
                    case \"  X      \": board[2][2] = 'O'; break;
                    case \"   X     \": board[1][0] = 'O'; return;
                    case \"O        \": throw new Error(\"the marks were not swapped\");
                }
                board[Finder.free(board) / 3][Finder.free(board) % 3] = 'O';
            }
        }";
    home.write("lab/three/handed-in.java", source);
    let grade = home.grade("--timeout 2s lab/three/handed-in.java");
    assert!(crashes(&grade) == 1 && grade["illegal"] == 3 && grade["positions"] == 4520, "{grade}");
    let report = home.run("ttt check lab/three/handed-in.java", "").1;
    assert_has(
        &report,
        &[
            "NoSuchElementException",
            "Game.moveAI(handed-in.java:10)",
            "keyboard",
            "no new mark",
            "taken square: 1.",
        ],
    );
    assert_eq!(home.path().join("lab/three").read_dir().unwrap().count(), 2);

    home.write(
        "Two.java",
        "class Two { static void moveAI(char[][] b) { b[0][0] = b[0][1] = 'O'; } }",
    );
    assert_has(
        &home.run("ttt check Two.java", "").1,
        &["'O' at row 0 column 0 and 'O' at row 0 column 1"],
    );
    home.write("Bad.java", "class Bad { int x = }");
    home.fails("ttt check Bad.java", 1, "Bad.java:1: error: illegal start of expression");
    home.write("None.java", "class None { void play(char[][] b) {} }");
    home.fails("ttt check None.java", 1, "no method static void moveAI");
}

#[test]
#[ignore = "needs Python"]
fn a_python_file_runs_unchanged_and_each_of_its_faults_is_explained() {
    let home = Home::default();
    std::fs::create_dir(home.path().join("lab")).unwrap();
    home.write(
        "lab/helper.py",
        "def free(b):\n    return [(r, c) for r in range(3) for c in range(3) if b[r][c] is None]",
    );
    let source = "import os, time, helper
time.sleep(2.5)
def minimax(board):
    print('move 9 9'); os.write(1, b'move 9 9\\n')
    if len(helper.free(board)) == 8:
        if board[0][0] == 'X': return 1 / 0
        if board[0][1] == 'X': return None
        if board[0][2] == 'X': return [0, 2]
        if board[1][0] == 'X': return input()
    return helper.free(board)[0]
input('Play? ')";
    home.write("lab/tictactoe.py", source);
    let grade = home.grade("--timeout 2s lab/tictactoe.py");
    assert!(crashes(&grade) == 2 && grade["illegal"] == 2 && grade["positions"] == 4520, "{grade}");
    assert_has(
        &home.run("ttt check lab/tictactoe.py", "").1,
        &["ZeroDivisionError", "line 6, in minimax", "returned None", "is taken"],
    );
    assert_eq!(home.path().join("lab").read_dir().unwrap().count(), 2);

    home.write("loop.py", "import sys\ndef minimax(cells, mark): return divmod(cells.index('.'), 3)\nfor line in sys.stdin: print('move', *minimax(*line.split()[:2]))");
    assert_eq!(home.grade("loop.py")["verdict"], "legal");
    for (source, words) in [
        ("def minimax(board:", "SyntaxError"),
        ("def minmax(board): pass", "no function minimax"),
        ("import nope\ndef minimax(b): pass", "No module named 'nope'"),
    ] {
        home.write("bad.py", source);
        home.fails("ttt check bad.py", 1, words);
    }
}
