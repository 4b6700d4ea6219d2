//! `ttt grade` on a class of which three quarters write Java. Given another `ttt`, it also times a
//! loop of that program's `check`.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use ttt_tests::{Home, project_file};

use crate::measure::{compare, memory_kib};

/// Returns the files' paths.
fn hand_in(home: &Home, students: usize) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for number in 0..students {
        let file = if number % 4 == 0 { "tictactoe.py" } else { "TicTacToe.java" };
        let path = format!("class/student{number}/{file}");
        home.write(&path, std::fs::read(project_file(&format!("docs/examples/{file}")))?);
        paths.push(path);
    }
    Ok(paths)
}

pub(crate) async fn run(other_ttt: Option<String>) -> Result<()> {
    if let Some(ttt) = other_ttt {
        let home = Home::default();
        let (paths, start) = (hand_in(&home, 40)?, Instant::now());
        for path in paths {
            home.output(&format!("{ttt} check {path}"));
        }
        println!(
            "a loop of check: time a student (ms): {:.1}",
            start.elapsed().as_secs_f64() * 1e3 / 40.0
        );
    }
    compare(["time a student (ms)", "peak memory of ttt (KiB)"], &[40, 400], 1, async |students| {
        let home = Home::default();
        hand_in(&home, students)?;
        time_and_memory(&home, students, "ttt grade").await
    })
    .await
}

/// Grades the folder `class`, in which every AI is legal and every assignment right.
pub(crate) async fn time_and_memory(
    home: &Home,
    students: usize,
    command: &str,
) -> Result<[f64; 2]> {
    let (start, mut peak) = (Instant::now(), 0.0);
    let grading = home.start(&format!("{command} class --out out"));
    while let Some(memory) = memory_kib(grading.id(), "VmHWM") {
        peak = memory;
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    let took = start.elapsed();
    let sheet = home.output("cat out/grades.csv");
    let right =
        sheet.lines().filter(|row| row.contains(",legal,") || row.contains(",100,,")).count();
    ensure!(right == students, "only {right} were graded");
    Ok([took.as_secs_f64() * 1e3 / students as f64, peak])
}
