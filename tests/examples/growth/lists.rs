//! `grade --list` and `gradebook`, for 200 students and for 2,000.

use std::time::Instant;

use ttt_tests::*;

pub(crate) fn run() -> anyhow::Result<()> {
    let program = solution("cs50/plain.py");
    let mut times = Vec::new();
    for students in [200, 2000] {
        let home = Home::default();
        let mut sheet = String::from("student,id,score,out_of\n");
        let mut export = String::from("Student,ID,SIS User ID,SIS Login ID,Section,Lab (1)\n");
        export += "    Points Possible,,,,,10\n";
        for id in 1..=students {
            home.write(&format!("class/last{id}first_{id}_7_tictactoe.py"), &program);
            sheet += &format!("last{id}first,{id},7.5,10\n");
            export += &format!("\"Last{id}, First\",{id},,login{id},A,\n");
        }
        home.write("grades.csv", sheet);
        home.write("export.csv", export);
        let best_of_five = |line: &str| {
            let time = |_| {
                let start = Instant::now();
                assert!(home.command(line).output().unwrap().status.success());
                start.elapsed().as_secs_f64()
            };
            (0..5).map(time).fold(f64::MAX, f64::min)
        };
        let list = best_of_five("ttt grade class --list");
        let gradebook =
            best_of_five("ttt gradebook grades.csv export.csv --column Lab --out in.csv");
        println!("{students} students: --list {list:.3} s, gradebook {gradebook:.3} s");
        times.push([list, gradebook]);
    }
    let [list, gradebook] = [0, 1].map(|job| times[1][job] / times[0][job]);
    println!("ten times the students: --list {list:.1} times, gradebook {gradebook:.1} times");
    Ok(())
}
