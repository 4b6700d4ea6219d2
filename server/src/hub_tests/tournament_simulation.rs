//! Whole tournaments, played from a seed, with drop-outs, kicks and restarts.

use std::collections::BTreeMap;

use rand::prelude::*;
use rand::rngs::ChaCha8Rng;
use ttt_protocol::*;

use super::lab::*;
use super::simulation::{any_move, for_each_seed};
use ttt_hub::records::MatchRecord;
use ttt_hub::records::champion;

/// Forty seeds give every field from 2 to 21 in both formats. `.ci/run` goes on to 41.
fn simulate(seed: u64) {
    let field = 2 + (seed / 2 % 40) as usize;
    let games = if field < 10 && seed.is_multiple_of(4) { 4 } else { 2 };
    play(seed, field, if seed.is_multiple_of(2) { Format::RoundRobin { games } } else { ARENA });
}

fn play(seed: u64, field: usize, format: Format) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut lab = Lab::seeded(seed);
    lab.open("cup", format).unwrap();
    (0..field).for_each(|number| _ = lab.join(&format!("p{number}"), room("cup")));
    lab.instruct(Instruction::Start(name("cup"))).unwrap();
    lab.batching = true;
    // Some leave for good, and some stay but never move again.
    let (mut left, mut frozen) = (vec![false; field], vec![false; field]);
    let mut removals = 0;
    for round in 0.. {
        assert!(round < 20_000, "the tournament never ended");
        if lab.engine.hub.unfinished_tournament_ids().is_empty() {
            break;
        }
        // With everyone gone or frozen it would wait for ever, so they all come back.
        if round % 1000 == 999 {
            left.fill(false);
            frozen.fill(false);
            (0..field).for_each(|who| lab.start_again(who, room("cup")));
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
        if format == Format::Knockout && rng.random_ratio(1, 40) && removals < 1 {
            let names = vec![name(&format!("p{}", rng.random_range(0..field)))];
            removals +=
                usize::from(lab.instruct(Instruction::Remove { room: name("cup"), names }).is_ok());
        }
        lab.advance(SECOND);
        if rng.random_ratio(1, if format == Format::Knockout { 30 } else { 150 }) {
            lab.restart()
        } else {
            lab.deliver()
        }
    }
    lab.deliver();
    if format == Format::Knockout {
        check_knockout(&lab, field)
    } else {
        check(&lab, field, format)
    }
    lab.empty_out();
}

pub(super) fn check(lab: &Lab, field: usize, format: Format) {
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
        Format::Arena { .. } | Format::Knockout => assert!(!openings.is_empty()),
    }
    let stored: Vec<_> = lab
        .engine
        .journal
        .store
        .standings(ttt_hub::TournamentId(1))
        .unwrap()
        .into_iter()
        .map(|it| it.0)
        .collect();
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
            .filter_map(|who| lab.clients[who].screen.table())
            .all(|shown| shown.standings == stored)
    );
}

#[test]
fn every_tournament_ends_with_its_games_played_once_and_its_points_right() {
    for_each_seed(0..40, simulate);
}

/// Works the bracket out again from the stored games, by other means than the hub's.
pub(super) fn check_knockout(lab: &Lab, field: usize) {
    let store = &lab.engine.journal.store;
    let bracket = store.bracket(&store.tournaments().unwrap()[0]).unwrap();
    let table: Vec<Standing> =
        store.standings(ttt_hub::TournamentId(1)).unwrap().into_iter().map(|it| it.0).collect();
    let is_in_table = |name: &Name| table.iter().any(|line| line.name == *name);
    let mut places = BTreeMap::new();
    let mut games_in_ties = 0;
    let games: Vec<_> =
        lab.engine.journal.matches.values().filter(|it| it.tournament.is_some()).collect();
    for (number, round) in bracket.iter().enumerate() {
        for (position, tie) in round.iter().enumerate() {
            assert!(tie.by.is_some(), "{tie:?} is not decided");
            if let Some(before) = number.checked_sub(1).map(|it| &bracket[it][2 * position..]) {
                assert_eq!([&tie.a, &tie.b], [&before[0].winner, &before[1].winner]);
            }
            let sides: Vec<&Name> = tie.a.iter().chain(&tie.b).collect();
            let own: Vec<_> = games
                .iter()
                .filter(|game| game.seats.iter().all(|seat| sides.contains(&&seat.name)))
                .collect();
            games_in_ties += own.len();
            let has_won = |game: &MatchRecord, who: &Name| {
                game.ending.unwrap().winner.is_some_and(|side| game.seats[side].name == *who)
            };
            let wins = |who: &Name| own.iter().filter(|game| has_won(game, who)).count();
            let left_the_last_game = |who: &Name| {
                own.get(1).is_some_and(|last| {
                    let reason = last.ending.unwrap().reason;
                    [Reason::Resigned, Reason::Absent, Reason::Forfeit].contains(&reason)
                        && !has_won(last, who)
                })
            };
            if let [first, second] = own[..] {
                assert_eq!(first.seats[0].name, second.seats[1].name);
            }
            for side in sides {
                if tie.winner.as_ref() == Some(side) {
                    assert!(!left_the_last_game(side), "{tie:?}");
                    continue;
                }
                assert!(places.insert(side.to_string(), round.len() as u32 + 1).is_none());
                let was_beaten =
                    own.len() == 2 && tie.winner.as_ref().is_some_and(|it| wins(it) >= wins(side));
                assert!(was_beaten || left_the_last_game(side) || !is_in_table(side), "{tie:?}");
            }
        }
    }
    let champion = champion(&bracket);
    assert_eq!((games_in_ties, places.len() + champion.iter().count()), (games.len(), field));
    for line in &table {
        let Some(&place) = places.get(line.name.as_str()) else { continue };
        let is_above =
            |other: &&Standing| places.get(other.name.as_str()).is_none_or(|&it| it < place);
        let best = (1 + table.iter().filter(is_above).count() as u32).max(2);
        // Only a pairing from which nobody went on can leave a gap.
        let worst = if bracket.concat().iter().all(|tie| tie.winner.is_some()) {
            best
        } else {
            place.min(table.len() as u32).max(2)
        };
        assert!((best..=worst).contains(&line.rank), "{table:?}");
    }
    let firsts: Vec<&Name> = table.iter().filter(|it| it.rank == 1).map(|it| &it.name).collect();
    assert_eq!(firsts, Vec::from_iter(champion));
    for who in 0..field {
        let is_champion = champion == Some(&name(&format!("p{who}")));
        assert!(is_champion || !lab.was_told(who, "You are the champion"));
    }
    assert!(
        (0..field)
            .filter_map(|who| lab.clients[who].screen.table())
            .all(|it| it.standings == table)
    );
}

#[test]
fn a_knockout_of_every_size_has_one_champion_and_the_right_ranks() {
    for_each_seed(0..64, |seed| play(seed, 2 + (seed % 64) as usize, Format::Knockout));
}
