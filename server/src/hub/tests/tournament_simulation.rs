//! Whole tournaments, played from a seed, with drop-outs, kicks and restarts.

use std::collections::BTreeMap;

use rand::prelude::*;
use rand::rngs::ChaCha8Rng;
use ttt_protocol::*;

use super::lab::*;
use super::simulation::{any_move, for_each_seed};

/// Forty seeds give every field from 2 to 21 in both formats. `.ci/run` goes on to 41.
fn simulate(seed: u64) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let field = 2 + (seed / 2 % 40) as usize;
    let games = if field < 10 && rng.random() { 4 } else { 2 };
    let format = if seed.is_multiple_of(2) {
        Format::RoundRobin { games }
    } else {
        Format::Arena { left: GRACE }
    };
    let mut lab = Lab::seeded(seed);
    lab.open("cup", format).unwrap();
    (0..field).for_each(|number| _ = lab.join(&format!("p{number}"), room("cup")));
    lab.instruct(Instruction::Start(name("cup"))).unwrap();
    lab.batching = true;
    // Some leave for good, and some stay but never move again.
    let (mut left, mut frozen) = (vec![false; field], vec![false; field]);
    for round in 0.. {
        assert!(round < 20_000, "the tournament never ended");
        if lab.engine.hub.tournaments.iter().count() == 0 {
            break;
        }
        for who in 0..field {
            match rng.random_range(0..1000) {
                0 => left[who] = true,
                1 => frozen[who] = true,
                2 => _ = lab.instruct(Instruction::Kick(name(&format!("p{who}")))),
                3..10 => lab.say(who, ClientMessage::Quit),
                10..20 => lab.unplug(who),
                _ if left[who] => lab.unplug(who),
                ..300 if lab.goodbye(who).is_some() => lab.start_again(who, room("cup")),
                ..300 if lab.clients[who].conn.is_none() => lab.redial(who),
                _ if lab.is_to_move(who) && !frozen[who] => {
                    lab.say(who, any_move(&lab, who, rng).unwrap())
                }
                _ => {}
            }
        }
        lab.advance(SECOND);
        if rng.random_ratio(1, 150) { lab.restart() } else { lab.deliver() }
    }
    lab.deliver();
    check(&lab, field, format);
    lab.empty_out();
}

fn check(lab: &Lab, field: usize, format: Format) {
    let (mut openings, mut half_points) = (BTreeMap::new(), BTreeMap::new());
    for record in lab.engine.journal.matches.values().filter(|record| record.tournament.is_some()) {
        let names = record.seats.each_ref().map(|seat| seat.name.to_string());
        let ending = record.ending.expect("a game was left unfinished");
        *openings.entry(names.clone()).or_insert(0u32) += 1;
        for (side, name) in Mark::BOTH.into_iter().zip(names) {
            *half_points.entry(name).or_insert(0) +=
                2 * u32::from(ending.winner == Some(side)) + u32::from(ending.is_tie());
        }
    }
    match format {
        Format::RoundRobin { games } => {
            assert_eq!(openings.len(), field * (field - 1));
            assert!(openings.values().all(|&count| count == games / 2), "{openings:?}");
        }
        Format::Arena { .. } => assert!(!openings.is_empty()),
    }
    let stored: Vec<_> =
        lab.engine.journal.store.standings(1).unwrap().into_iter().map(|it| it.0).collect();
    assert_eq!(stored.len(), field);
    for line in &stored {
        let recounted = half_points.get(line.name.as_str()).copied().unwrap_or(0);
        assert_eq!(line.points() * 2.0, f64::from(recounted));
        assert_eq!(
            line.rank as usize,
            1 + half_points.values().filter(|&&other| other > recounted).count()
        );
    }
    assert!(
        (0..field)
            .filter_map(|who| lab.clients[who].account.table())
            .all(|shown| shown.standings == stored)
    );
}

#[test]
fn every_tournament_ends_with_its_games_played_once_and_its_points_right() {
    for_each_seed(0..40, simulate);
}
