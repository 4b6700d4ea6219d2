//! Outages of the network, and a slow disk.

use ttt_protocol::*;
use ttt_tests::*;

/// Takes the first free square on each turn, until the tournament's table comes.
fn play_to_the_end(entrant: &mut Process) {
    for position in (1..=9).cycle() {
        if entrant.out.expect_any(&["Your move", "cup is over"]).ends_with("over") {
            return;
        }
        entrant.type_line(position);
    }
}

#[test]
fn a_knockout_whose_links_are_all_cut_for_longer_than_the_grace_is_played_out() {
    // The clients redial up to 3 s apart, and the last must be back within the grace.
    let server = Server::start("--grace 8s");
    let relay = Relay::to(server.address);
    server.home.output("ttt-server tournament open cup --knockout");
    let mut entrants = ["ada", "bob", "cy", "dee"].map(|name| {
        let mut entrant =
            server.home.start(&format!("ttt join {} --name {name} --room cup", relay.address));
        entrant.expect("Waiting for");
        entrant
    });
    server.home.output("ttt-server tournament start cup");
    for entrant in &mut entrants {
        entrant.expect("You are");
    }
    relay.cut();
    eventually("all were away", || {
        server.json("status")["tournaments"][0]["waiting_for"].as_array().unwrap().len() == 4
    });
    assert!(server.home.output("ttt-server status").contains("It waits for: ada, bob, cy, dee."));

    // Someone who leaves a game now shows when the grace has passed.
    let (mut witness, mut leaver) =
        (server.join("--name x --room w"), server.join("--name y --room w"));
    leaver.expect("You are");
    leaver.kill();
    eventually("the grace passed", || server.results().len() == 1);
    witness.kill();

    relay.mend();
    std::thread::scope(|scope| {
        for entrant in &mut entrants {
            scope.spawn(|| {
                entrant.expect("Connected again");
                play_to_the_end(entrant);
            });
        }
    });
    let games = server.json("results --tournament cup");
    let games = games.as_array().unwrap();
    let was_played_out =
        |game: &serde_json::Value| game["reason"] == "line" || game["reason"] == "full";
    assert!(games.len() == 6 && games.iter().all(was_played_out), "{games:?}");
}

/// With `-D` the server itself is our child, so it is killed when the test ends.
fn traced(options: &str, flags: &str) -> Server {
    Server::start_in(Home::default(), &format!("strace -D -f -qq -o calls {options}"), flags)
}

#[test]
#[ignore = "needs strace"]
fn a_sync_comes_between_a_moves_arrival_and_its_snapshot() {
    let server = traced("-xx -e trace=recvfrom,sendto,fsync,fdatasync", "");
    let mut ada = Raw::join(server.address, "ada", Opponent::Ai);
    let played =
        ClientMessage::Move { match_id: ada.snapshot().id, ply: 0, square: Square::new(1, 1) };
    ada.send(&played);
    assert_eq!(ada.snapshot().game.ply(), 1);
    let bytes: String = Raw::frame(&played).iter().map(|byte| format!("\\x{byte:02x}")).collect();
    let mut between = String::new();
    eventually("the snapshot was traced", || {
        let calls = server.home.output("cat calls");
        let after = calls.split_once(&bytes).map_or("", |(_, after)| after);
        after.split_once("sendto(").inspect(|(calls, _)| between = calls.to_string()).is_some()
    });
    assert!(
        between.lines().any(|call| call.contains("sync") && call.ends_with("= 0")),
        "{between}"
    );
}

#[test]
#[ignore = "needs strace"]
fn the_clients_key_is_synced_before_it_is_sent() {
    let server = Server::start("");
    let trace = "strace -f -y -o calls -e trace=sendto,writev,fsync";
    server
        .home
        .run(&format!("{trace} ttt join {} --name lovelace --vs ai", server.address), "quit\n");
    let calls = server.home.output("cat calls");
    let (before_the_join, _) = calls.split_once("lovelace").unwrap();
    assert!(
        [".json>) = 0", "seats>) = 0"].iter().all(|it| before_the_join.contains(it)),
        "{calls}"
    );
}

/// Returns how each game ended. It fails if anyone is dropped or refused.
fn play_games(server: &Server, players: usize, games: usize) -> Vec<Reason> {
    let play = async |number: usize| {
        let mut player =
            Player::join(server.address, &format!("p{number}"), Opponent::Human).await?;
        let mut reasons = Vec::new();
        while reasons.len() < games {
            let shown = player.snapshot().await?;
            if let Some(ending) = shown.ending {
                reasons.push(ending.reason);
                player.send(&ClientMessage::Again).await?;
            } else if shown.turn() == shown.you {
                player.play(shown.id, &shown.game).await?;
            }
        }
        anyhow::Ok(reasons)
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(futures_util::future::try_join_all((0..players).map(play))).unwrap().concat()
}

#[test]
#[ignore = "needs strace"]
fn a_slow_disk_costs_nobody_their_time_or_their_link() {
    // In the second case every sync takes longer than a move may.
    for (sync, move_time, players, games) in [("20ms", "2m", 40, 3), ("600ms", "500ms", 2, 1)] {
        let slow = format!("--seccomp-bpf -e trace=fsync -e inject=fsync:delay_exit={sync}");
        let server = traced(&slow, &format!("--move-time {move_time}"));
        let reasons = play_games(&server, players, games);
        assert!(reasons.iter().all(|it| [Reason::Line, Reason::Full].contains(it)), "{reasons:?}");
        assert!(server.home.output("cat calls").contains("DELAYED"));
    }
}
