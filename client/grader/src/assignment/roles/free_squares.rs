//! `free-squares`: returns every free square, in any order.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::assignment::board::live;
use crate::assignment::case::Checked;
use crate::assignment::role::{Check, RightAnswer, Role};
use crate::assignment::student::{Student, wrong_answer};

pub(super) const ROLE: Role = Role {
    name: "free-squares",
    example: "actions(board)",
    checks: |_, _| vec![Check::new(1, "gives every free square", gives_every_free_square)],
    right_answer: Some(|question| Some(RightAnswer::ReturnsSquares(question.board.free()))),
    ..Role::PLAIN
};

/// The fullest boards go first, because their answers are the shortest to read.
fn gives_every_free_square(student: &mut Student) -> Checked {
    let numbering = student.part.numbering;
    for board in live().into_iter().rev() {
        let case = student.on(board);
        let squares: Value = board.free().into_iter().map(|at| numbering.write(at)).collect();
        let case = case.should(format!("return {}, in any order", student.show(&squares)));
        let called = student.call(&case)?;
        let items = called.returned.as_array();
        let given: Option<BTreeSet<usize>> =
            items.and_then(|items| items.iter().map(|item| numbering.read(item)).collect());
        if given != Some(board.free().into_iter().collect()) {
            return Err(wrong_answer(&case, &called));
        }
        student.remark_on_type(&called);
    }
    Ok(())
}
