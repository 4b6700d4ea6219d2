//! Whole labs, played from a seed. `TTT_SEEDS=0..1000` chooses which.

use std::panic::catch_unwind;

use rand::prelude::*;
use rand::rngs::ChaCha8Rng;
use ttt_protocol::*;

use super::lab::*;
use crate::command::Command;
use crate::record::Format;

/// Runs `simulate` for each seed, and names the one that fails.
pub(super) fn for_each_seed(usual: std::ops::Range<u64>, simulate: fn(u64)) {
    let chosen = std::env::var("TTT_SEEDS").ok().map(|text| {
        let (from, to) = text.split_once("..").expect("TTT_SEEDS reads FROM..TO");
        from.parse().unwrap()..to.parse().unwrap()
    });
    for seed in chosen.unwrap_or(usual) {
        let passed = catch_unwind(|| simulate(seed)).is_ok();
        assert!(passed, "replay this failure with TTT_SEEDS={seed}..{}", seed + 1);
    }
}

fn any_request(rng: &mut ChaCha8Rng) -> Request {
    let opponents = [
        Opponent::Anyone,
        Opponent::Human,
        Opponent::Ai,
        Opponent::Room(name("a")),
        Opponent::Room(name("B")),
    ];
    Request {
        opponent: opponents.choose(rng).unwrap().clone(),
        shape: rng.random_bool(0.1).then(|| Shape::new(4, Some(3)).unwrap()),
        mark: *[None, Some(Mark::X), Some(Mark::O)].choose(rng).unwrap(),
        first: *[None, Some(First::Me), Some(First::Opponent), Some(First::Random)]
            .choose(rng)
            .unwrap(),
        level: *[Level::Random, Level::Tactical].choose(rng).unwrap(),
    }
}

/// A move on the board as this client last saw it, which may be out of turn or out of date.
pub(super) fn any_move(lab: &Lab, who: Who, rng: &mut ChaCha8Rng) -> Option<ClientMessage> {
    let Snapshot { id, game, .. } = lab.clients[who].snapshot.as_ref()?;
    let square = game.board().empty_squares().choose(rng)?;
    Some(ClientMessage::Move { match_id: *id, ply: game.ply(), square })
}

fn simulate(mut lab: Lab, seed: u64) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut old_moves = Vec::new();
    lab.batching = true;
    for called in ["ada", "bob", "cy", "dee", "eve", "ADA", "flo"] {
        let who = lab.join(called, any_request(rng));
        lab.clients[who].hello.renumber = rng.random();
    }
    let players = lab.clients.len();
    for _ in 0..600 {
        let who = rng.random_range(0..players);
        let over = lab.clients[who].snapshot.as_ref().is_none_or(|seen| seen.ending.is_some());
        match rng.random_range(0..200) {
            0 => lab.restart(),
            1 => {
                // The server dies between committing and sending.
                lab.engine.commit().unwrap().for_each(drop);
                lab.restart();
            }
            2 => lab.stall(MOVE_TIME * 2),
            3..5 => lab.advance(MOVE_TIME),
            5..15 => lab.advance(SECOND * rng.random_range(1..15)),
            15..22 => lab.unplug(who),
            22..25 => lab.say(who, ClientMessage::Quit),
            25..27 => lab.say(
                who,
                ClientMessage::Forfeit { match_id: lab.clients[who].hello.last_match.unwrap_or(1) },
            ),
            27..30 => lab.rejoin(who),
            30..32 => {
                lab.clients[who].hello.request = any_request(rng);
                lab.rejoin(who);
            }
            // Repeated and late moves, and other people's.
            32..50 => old_moves
                .iter()
                .rev()
                .take(20)
                .choose(rng)
                .cloned()
                .into_iter()
                .for_each(|old| lab.say(who, old)),
            50..52 => _ = lab.watch(rng.random_bool(0.5).then_some("bob")),
            52..55 => {
                lab.say(lab.clients.len() - 1, ClientMessage::Switch { forward: rng.random() })
            }
            55 if rng.random_bool(0.5) => {
                _ = lab.obey(Command::Kick(lab.clients[who].hello.name.clone()))
            }
            // One of the rooms becomes a tournament, with whoever is in it in whatever state.
            56 if rng.random_bool(0.3) => {
                _ = lab.open(
                    "a",
                    *[Format::RoundRobin { games: 2 }, Format::Arena { left: MOVE_TIME }]
                        .choose(rng)
                        .unwrap(),
                )
            }
            57 => _ = lab.obey(Command::Start(name("a"))),
            58 => _ = lab.engine.hub.status(),
            _ if lab.clients[who].conn.is_none() => lab.rejoin(who),
            _ if over => lab.say(who, ClientMessage::Again),
            _ => {
                let message = any_move(&lab, who, rng).unwrap();
                old_moves.push(message.clone());
                lab.say(who, message);
            }
        }
        if rng.random_bool(0.7) {
            lab.deliver();
        }
    }
    let _ = lab.obey(Command::Stop(name("a")));
    lab.empty_out();
    assert!(lab.engine.journal.matches.len() > 3, "hardly anything was played");
}

#[test]
fn no_lab_loses_a_move_shares_a_seat_ends_a_match_twice_or_leaks() {
    for_each_seed(0..100, |seed| simulate(Lab::seeded(seed), seed));
}

#[test]
#[should_panic(expected = "a restart lost something")]
fn the_simulation_notices_a_lost_move() {
    let mut lab = Lab::new();
    lab.engine.journal.forgets_moves = true;
    simulate(lab, 0);
}
