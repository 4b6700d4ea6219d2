//! Marks a solution, and reads the result.

use std::collections::BTreeSet;
use std::sync::Mutex;

use serde_json::Value;

use crate::{Home, project_file};

/// What `ttt check --assignment --json` printed.
pub struct Marks(pub Value);

/// The text of a right solution, such as `cs50/plain.py`.
pub fn solution(path: &str) -> String {
    std::fs::read_to_string(project_file(&format!("tests/solutions/{path}"))).unwrap()
}

impl Marks {
    /// `path` is that of the solution that `source` was made from.
    #[track_caller]
    pub fn of(path: &str, source: &str) -> Marks {
        let home = Home::default();
        let (assignment, file) = path.split_once('/').unwrap();
        home.write(file, source);
        Marks(home.grade(&format!("--assignment {assignment} --timeout 10s {file}")))
    }

    pub fn checks(&self, status: &str) -> BTreeSet<String> {
        let tests = self.0["tests"].as_array().unwrap().iter();
        let with_status = tests.filter(|test| test["status"] == status);
        with_status.map(|test| test["name"].as_str().unwrap().to_owned()).collect()
    }

    pub fn failed_parts(&self) -> BTreeSet<String> {
        self.checks("failed")
            .iter()
            .map(|name| name.split(':').next().unwrap().to_owned())
            .collect()
    }

    /// All that the student is told.
    pub fn text(&self) -> String {
        let tests = self.0["tests"].as_array().unwrap().iter().chain([&self.0]);
        tests.map(|test| test["output"].as_str().unwrap()).collect::<Vec<_>>().join("\n")
    }
}

/// Does the work on as many threads as there are cores. The results come in any order.
pub fn on_every_core<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let items = Mutex::new(items.into_iter());
    let next = || items.lock().unwrap().next();
    std::thread::scope(|scope| {
        let work_through = || std::iter::from_fn(next).map(&work).collect::<Vec<R>>();
        let cores = std::thread::available_parallelism().unwrap().get();
        let threads: Vec<_> = (0..cores).map(|_| scope.spawn(work_through)).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    })
}
