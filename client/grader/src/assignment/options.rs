//! The flags that `check` and `grade` share for marking.

use super::{Assignment, Points};

#[derive(clap::Args)]
pub struct AssignmentOptions {
    /// Mark every function of this assignment: java-lab, python-lab or cs50
    #[arg(long, value_name = "NAME", value_parser = Assignment::named)]
    pub(crate) assignment: Option<&'static Assignment>,
    /// A total such as 10, or a list such as initBoard=2,moveAI=4 [default: 100]
    #[arg(long, value_name = "POINTS", requires = "assignment", allow_hyphen_values = true)]
    points: Option<String>,
    #[arg(skip)]
    parsed: Option<Points>,
}

impl AssignmentOptions {
    /// The points can be read only once the assignment is known.
    pub fn read_points(&mut self) -> Result<(), String> {
        self.parsed =
            self.assignment.map(|it| Points::parse(self.points.as_deref(), it)).transpose()?;
        Ok(())
    }

    /// Such as `java-lab initBoard=2,moveAI=4`. It is the same for all ways of writing the same
    /// points, and empty without an assignment.
    pub(crate) fn describe(&self) -> String {
        let Some((assignment, points)) = self.marked() else { return String::new() };
        let parts = points.graded(assignment);
        let list: Vec<String> =
            parts.iter().map(|(part, score)| format!("{}={score}", part.name())).collect();
        format!("{} {}", assignment.name, list.join(","))
    }

    pub fn marked(&self) -> Option<(&'static Assignment, &Points)> {
        self.assignment.zip(self.parsed.as_ref())
    }
}
