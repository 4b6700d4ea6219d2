//! `ttt check` against a search that shares no code with it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use ttt_tests::*;

type Cells = [u8; 9];
type Strategy = fn(&Solved, Cells) -> usize;

const EMPTY: Cells = *b".........";
const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

fn free(cells: Cells) -> Vec<usize> {
    (0..9).filter(|&at| cells[at] == b'.').collect()
}

fn mover(cells: Cells) -> u8 {
    if free(cells).len() % 2 == 1 { b'X' } else { b'O' }
}

fn with(mut cells: Cells, at: usize, mark: u8) -> Cells {
    cells[at] = mark;
    cells
}

fn has_line(cells: Cells) -> bool {
    LINES.iter().any(|&[a, b, c]| cells[a] != b'.' && cells[a] == cells[b] && cells[b] == cells[c])
}

fn wins_for(cells: Cells, mark: u8) -> Vec<usize> {
    free(cells).into_iter().filter(|&at| has_line(with(cells, at, mark))).collect()
}

/// The value of each live position for its mover.
#[derive(Default)]
struct Solved(BTreeMap<Cells, i8>);

impl Solved {
    fn search(&mut self, cells: Cells) {
        if !has_line(cells) && !free(cells).is_empty() && !self.0.contains_key(&cells) {
            free(cells).into_iter().for_each(|at| self.search(with(cells, at, mover(cells))));
            self.0.insert(cells, self.after(cells, self.best(cells)));
        }
    }

    fn after(&self, cells: Cells, at: usize) -> i8 {
        let next = with(cells, at, mover(cells));
        if has_line(next) { 1 } else { -self.0.get(&next).unwrap_or(&0) }
    }

    fn best(&self, cells: Cells) -> usize {
        free(cells).into_iter().max_by_key(|&at| self.after(cells, at)).unwrap()
    }

    fn counts(&self, strategy: Strategy, marks: &[u8]) -> Value {
        let asked: Vec<_> =
            self.0.keys().copied().filter(|&cells| marks.contains(&mover(cells))).collect();
        let count = |is: &dyn Fn(Cells, usize, Vec<usize>, Vec<usize>) -> bool| {
            let judge = |&&cells: &&Cells| {
                is(
                    cells,
                    strategy(self, cells),
                    wins_for(cells, mover(cells)),
                    wins_for(cells, b'X' ^ b'O' ^ mover(cells)),
                )
            };
            asked.iter().filter(judge).count()
        };
        json!({
            "positions": asked.len(), "illegal": 0, "failed": 0,
            "missed_wins": count(&|_, at, wins, _| !wins.is_empty() && !wins.contains(&at)),
            "missed_blocks": count(&|_, at, wins, threats| wins.is_empty() && threats.len() == 1 && threats[0] != at),
            "blunders": count(&|cells, at, _, _| self.after(cells, at) < self.0[&cells]),
        })
    }

    /// Every game that the strategy loses as `mark`.
    fn losses(
        &self,
        strategy: Strategy,
        mark: u8,
        cells: Cells,
        moves: Vec<usize>,
    ) -> Vec<Vec<usize>> {
        if !self.0.contains_key(&cells) {
            return if has_line(cells) && mover(cells) == mark { vec![moves] } else { vec![] };
        }
        let choices = if mover(cells) == mark { vec![strategy(self, cells)] } else { free(cells) };
        let go_on = |at| {
            self.losses(
                strategy,
                mark,
                with(cells, at, mover(cells)),
                [&moves[..], &[at + 1]].concat(),
            )
        };
        choices.into_iter().flat_map(go_on).collect()
    }
}

/// Makes a real program that plays the strategy, and holds its whole grade against the search.
fn assert_graded(strategy: Strategy, verdict: &str) -> Home {
    let (home, mut solved) = (Home::default(), Solved::default());
    solved.search(EMPTY);
    let entry = |&cells: &Cells| {
        let at = strategy(&solved, cells);
        format!("{}) echo move {} {};;\n", String::from_utf8_lossy(&cells), at / 3, at % 3)
    };
    let table: String = solved.0.keys().map(entry).collect();
    home.write("ai.sh", format!("while read cells mark win; do case $cells in\n{table}esac; done"));
    let mut grade = home.grade("-- sh ai.sh");
    let losses = [b'X', b'O'].map(|mark| solved.losses(strategy, mark, EMPTY, vec![])).concat();
    let reported: Option<Vec<usize>> = serde_json::from_value(grade["losing_game"].take()).unwrap();
    assert_eq!(reported.as_ref().map(Vec::len), losses.iter().map(Vec::len).min());
    assert!(reported.is_none_or(|game| losses.contains(&game)));
    let mut expected = solved.counts(strategy, b"XO");
    expected["first"] = solved.counts(strategy, b"X");
    expected["second"] = solved.counts(strategy, b"O");
    expected["verdict"] = verdict.into();
    expected["losing_game"] = Value::Null;
    expected["complete"] = true.into();
    expected["timeouts"] = 0.into();
    expected["reachable_faults"] = 0.into();
    assert_eq!(grade, expected);
    home
}

#[test]
fn a_program_that_takes_the_first_empty_square() {
    let home = assert_graded(|_, cells| free(cells)[0], "legal");
    home.build_first_empty();
    assert_eq!(home.grade("-- ./first_empty"), home.grade("-- sh ai.sh"));
    assert_eq!(
        ["first", "second"]
            .map(|side| home.grade(&format!("--as {side} -- ./first_empty"))["positions"].take()),
        [2423, 2097]
    );
    let report = home.output("ttt check -- ./first_empty");
    let order = [
        "Verdict: legal.",
        "going first",
        "Missed wins: ",
        "Yours: ",
        "[X]",
        "Missed blocks: ",
        "Blunders: ",
        "A shortest game",
    ];
    assert!(
        order.map(|words| report.find(words).unwrap()).is_sorted() && report.starts_with(order[0]),
        "{report}"
    );
    home.fails("ttt check --require unbeaten -- ./first_empty", 1, "the verdict is legal");
}

#[test]
fn a_program_that_never_blocks() {
    let never_blocks: Strategy = |_, cells| {
        let threats = wins_for(cells, b'X' ^ b'O' ^ mover(cells));
        let elsewhere = free(cells).into_iter().filter(|at| !threats.contains(at));
        wins_for(cells, mover(cells))
            .into_iter()
            .chain(elsewhere)
            .chain(free(cells))
            .next()
            .unwrap()
    };
    assert_graded(never_blocks, "legal");
}

#[test]
fn a_program_that_is_wrong_in_one_position() {
    assert_graded(
        |solved, cells| if &cells == b"....X...." { 1 } else { solved.best(cells) },
        "legal",
    );
    // Its own play never leads here, so this mistake cannot be used against it.
    let home = assert_graded(
        |solved, cells| if &cells == b"XX.OO...." { 8 } else { solved.best(cells) },
        "unbeaten",
    );
    assert!(home.output("ttt check --require unbeaten -- sh ai.sh").contains("Blunders: 1."));
}

#[test]
fn a_perfect_program() {
    assert_graded(Solved::best, "perfect").output("ttt check --require perfect -- sh ai.sh");
}
