//! What the coding hour costs a student, and those who play beside it.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::{sleep, timeout};
use ttt_protocol::{ClientMessage, Findings, PartState, Recording, Report};
use ttt_tests::{Home, Page, Player, Raw, Server, Upload, Window};

use crate::bystander::{for_a_while, measure, print_heading};
use crate::marking::finished_lab;
use crate::measure::cpu_us;

const CHECK: &str = "ttt check --assignment java-lab TicTacToe.java";
const TAKES_UPLOADS: &str = "--assignment java-lab --check-uploads --password owl";

fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

/// From a save to the student's screen, and from there to the console.
pub(crate) fn saving() -> Result<()> {
    let server = Server::start("--assignment java-lab");
    let mut console = Window::open(&server.home, "ttt-server console");
    let (home, other_home) = (Home::default(), Home::default());
    let right = finished_lab(&other_home);
    let wrong = right.replace("row < 0 || ", "");
    let mut student = home.start(&format!("ttt work {} --name ada", server.address));
    student.expect("Each save is checked here");
    let (mut checks, mut saves, mut shown) = (Vec::new(), Vec::new(), Vec::new());
    for (source, signs) in [(&right, "###"), (&wrong, "#+#")].into_iter().cycle().take(10) {
        other_home.write("TicTacToe.java", source);
        let start = Instant::now();
        other_home.run(CHECK, "");
        checks.push(start.elapsed());
        let start = Instant::now();
        home.write("TicTacToe.java", source);
        student.expect("Score: ");
        saves.push(start.elapsed());
        let start = Instant::now();
        console.expect(signs);
        shown.push(start.elapsed());
        // The AI is being recorded, which must not slow the next `ttt check`.
        thread::sleep(Duration::from_secs(5));
    }
    let worst = shown.iter().max().copied().unwrap_or_default();
    let (check, save) = (median_ms(checks), median_ms(saves));
    println!("ttt check {check:.0} ms; a save {save:.0} ms, {:.2}x", save / check);
    println!("then the console: median {:.0} ms, worst {} ms", median_ms(shown), worst.as_millis());
    let before = cpu_us(student.id());
    thread::sleep(Duration::from_secs(10));
    println!("idle: {:.2}% of a core", (cpu_us(student.id()) - before) / 1e5);
    Ok(())
}

pub(crate) async fn reports() -> Result<()> {
    print_heading();
    let server = Server::start("--assignment java-lab");
    let _console = Window::open(&server.home, "ttt-server console");
    let mut class = JoinSet::<Result<()>>::new();
    for number in 0..400 {
        let mut student =
            Player::connect(server.address, &Raw::work_message(&format!("s{number}"))).await?;
        class.spawn(async move {
            for checks in 1.. {
                let findings =
                    Findings { score: Some(0), parts: vec![PartState::Failed; 3], problem: None };
                let report = Report { run: 1, checks, uncompiled: 0, age_ms: 0, findings };
                student.send(&ClientMessage::Report(report)).await?;
                student.send(&ClientMessage::Hand(checks % 10 == number % 10)).await?;
                if let Ok(error) = timeout(Duration::from_secs(1), student.idle()).await {
                    return Err(error);
                }
            }
            Ok(())
        });
    }
    measure("400 report every second", &server, for_a_while(std::future::pending())).await?;
    ensure!(class.try_join_next().is_none(), "a student was dropped");
    Ok(())
}

pub(crate) async fn uploads() -> Result<()> {
    let home = Home::default();
    let right = finished_lab(&home);
    let endless = right.replace("int row;", "while (board.length == 3) {} int row;");
    let files: Vec<String> =
        (0..40).map(|at| if at % 8 == 3 { endless.clone() } else { right.clone() }).collect();
    let start = Instant::now();
    for file in &files {
        home.write("TicTacToe.java", file);
        home.run(CHECK, "");
    }
    let plain_loop = start.elapsed().as_secs_f64();

    print_heading();
    let server = Server::start(TAKES_UPLOADS);
    let open = |students| {
        Vec::from_iter((0..students).map(|at| Page::open(server.address, &format!("s{at}"))))
    };
    let pages = open(40);
    let start = Instant::now();
    let mut ends = Vec::new();
    measure("40 upload at once", &server, async {
        let mut reports = Vec::new();
        for (page, file) in pages.iter().zip(&files) {
            let mut upload = page.upload("TicTacToe.java", file);
            reports.push(spawn_blocking(move || {
                upload.report().contains("Score: ").then(Instant::now)
            }));
        }
        for report in reports {
            ends.extend(report.await?);
        }
        Ok(())
    })
    .await?;
    let total = start.elapsed().as_secs_f64();
    println!("{} got a score, in turn: {}", ends.len(), ends.is_sorted());
    println!("a plain loop {plain_loop:.1} s; the server {total:.1} s, {:.2}x", total / plain_loop);

    let server = Server::start(TAKES_UPLOADS);
    let (address, largest) = (server.address, format!("{endless}//{}", "x".repeat(250 << 10)));
    let send_all = move || {
        let send = |at| {
            let page = Page::open(address, &format!("s{at}"));
            (page.upload("TicTacToe.java", &largest), page)
        };
        let waiting: Vec<(Upload, Page)> = (0..400).map(send).collect();
        thread::sleep(Duration::from_secs(5));
        waiting
    };
    measure("400 wait, with 250 KiB each", &server, async {
        Ok(spawn_blocking(send_all).await.map(drop)?)
    })
    .await
}

pub(crate) async fn programs() -> Result<()> {
    print_heading();
    let mut random = Recording::default();
    for game in Recording::positions() {
        game.board().empty_squares().for_each(|square| random.add(game, square));
    }
    let server = Server::start("--assignment java-lab");
    let mut class = JoinSet::new();
    measure("200 AIs are sent at once", &server, async {
        for number in 0..200 {
            let mut student =
                Player::connect(server.address, &Raw::work_message(&format!("s{number}"))).await?;
            for piece in random.pieces() {
                student.send(&piece).await?;
            }
            class.spawn(async move { student.idle().await });
        }
        sleep(Duration::from_secs(3)).await;
        Ok(())
    })
    .await?;
    measure("they play for 30 s", &server, async {
        let mut start = server.home.start("ttt-server programs");
        sleep(Duration::from_secs(30)).await;
        ensure!(start.out.all().contains("200 AIs"), "not all were in");
        Ok(())
    })
    .await
}
