//! `ttt watch` in plain mode.

use ttt_tests::*;

#[test]
fn a_watcher_follows_a_player_across_matches_and_a_restart() {
    let mut server = Server::start("--password hoot");
    let watch = format!("ttt watch {} ADA", server.address);
    server.home.fails(&watch, 1, "needs a password");
    let mut watcher = server.home.start(&format!("{watch} --password hoot"));
    watcher.expect("Waiting for");
    let mut ada = server.join("--name ada --vs ai --password hoot");
    ada.play_out();
    let boards = watcher
        .expect("It looks like")
        .matches("Match 1: ada (X) vs AI (random) (O)\n    0")
        .count();
    assert_eq!(boards, 1 + server.results()[0]["moves"].as_array().unwrap().len());
    ada.type_line("y");
    watcher.expect("Match 2: ada");
    server.restart();
    watcher.expect("Reconnecting");
    watcher.expect("Match 2: ada");
    watcher.signal(Signal::INT);
    assert_eq!(watcher.status(), 0);
}
