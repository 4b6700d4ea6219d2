//! The load generator works. How fast anything is, is for the benchmarks to say.

use serde_json::Value;
use ttt_tests::*;

#[test]
fn the_generator_plays_real_games_and_fails_when_one_goes_wrong() {
    let server = Server::start_on_localhost("");
    let mut load = server.home.start(&format!("load {} 20 1 10", server.address.port()));
    load.expect("ready\n");
    let figures: Value = serde_json::from_str(&load.expect("\n")).unwrap();
    assert!(
        ["moves", "seconds", "p50_us", "p99_us"]
            .iter()
            .all(|key| figures[key].as_f64() > Some(0.0)),
        "{figures}"
    );
    eventually("there were rematches", || server.results().len() > 10);
    server.home.output(&format!("ttt-server kick a{:x}-0", load.id()));
    assert_eq!(load.status(), 1);
}
