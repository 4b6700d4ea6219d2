//! What `--assignment java-lab` costs, beside running the program, and beside another `ttt`.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use ttt_tests::{Home, solution};

use crate::measure::{compare, memory_kib};

const LABELS: [&str; 2] = ["time a student (ms)", "peak memory of ttt (KiB)"];

/// The starter, with the three methods of the usual solution.
pub(crate) fn finished_lab(home: &Home) -> String {
    home.output("ttt starter java-lab");
    let starter = home.output("cat TicTacToe.java");
    let (_, finished_part) = starter.split_once("// The rest is finished.").unwrap();
    let methods = solution("java-lab/Plain.java").replace("class Plain", "class TicTacToe");
    methods.trim_end().trim_end_matches('}').to_owned() + finished_part
}

/// Grades the folder `class`, in which every assignment is right.
async fn time_and_memory(home: &Home, students: usize, command: &str) -> Result<[f64; 2]> {
    let (start, mut peak) = (Instant::now(), 0.0);
    let grading = home.start(&format!("{command} class --out out"));
    while let Some(memory) = memory_kib(grading.id(), "VmHWM") {
        peak = memory;
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    let took = start.elapsed();
    let sheet = home.output("cat out/grades.csv");
    let right = sheet.lines().filter(|row| row.contains(",100,,")).count();
    ensure!(right == students, "only {right} were graded");
    Ok([took.as_secs_f64() * 1e3 / students as f64, peak])
}

async fn grade(source: &str, students: usize, ttt: &str) -> Result<[f64; 2]> {
    let home = Home::default();
    (0..students).for_each(|number| home.write(&format!("class/s{number}/TicTacToe.java"), source));
    time_and_memory(&home, students, &format!("{ttt} grade --assignment java-lab")).await
}

pub(crate) async fn run(other_ttt: Option<String>) -> Result<()> {
    let home = Home::default();
    let source = finished_lab(&home);
    home.write("TicTacToe.java", &source);
    let check = "check --assignment java-lab TicTacToe.java";
    // The third is a user's first check, which must also compile the runner.
    let mut commands = vec![
        "java TicTacToe.java".to_owned(),
        format!("ttt {check}"),
        format!("env XDG_CACHE_HOME=/dev/null ttt {check}"),
    ];
    commands.extend(other_ttt.iter().map(|other| format!("{other} {check}")));
    println!("from 0, these are: {}", commands.join("; "));
    compare(["time (ms)"], &Vec::from_iter(0..commands.len()), 7, async |which| {
        let every_square: String = (0..9).map(|at| format!("{} {}\n", at / 3, at % 3)).collect();
        let start = Instant::now();
        ensure!(home.run(&commands[which], every_square).0 == 0, "it failed");
        Ok([start.elapsed().as_secs_f64() * 1e3])
    })
    .await?;
    for ttt in ["ttt"].into_iter().chain(other_ttt.as_deref()) {
        println!("{ttt}, by the number of students");
        compare(LABELS, &[40, 400], 1, async |students| grade(&source, students, ttt).await)
            .await?;
    }
    Ok(())
}
