//! Whole labs, played from a seed. `TTT_SEEDS=0..1000` chooses which.

use std::collections::BTreeMap;
use std::panic::catch_unwind;
use std::time::Duration;

use rand::prelude::*;
use rand::rngs::ChaCha8Rng;
use ttt_protocol::*;
use ttt_screen::{Choice, LobbyWishes, Prompt};

use super::classroom::{programs, report};
use super::lab::*;
use ttt_hub::times::LEAST_AFTER_A_HOLD;
use ttt_hub::view::wall_layout::WallLayout;
use ttt_hub::{ConnId, Date, Event};

const NAMES: [&str; 7] = ["ada", "bob", "cy", "dee", "eve", "ADA", "flo"];
const WORDS: [&str; 2] = ["a", "B"];

/// Runs `simulate` for each seed, and names the one that fails.
pub(super) fn for_each_seed(usual: std::ops::Range<u64>, simulate: fn(u64)) {
    let chosen = std::env::var("TTT_SEEDS").ok().map(|text| {
        let (from, to) = text.split_once("..").expect("TTT_SEEDS reads FROM..TO");
        from.parse().unwrap()..to.parse().unwrap()
    });
    let has_failed = |&seed: &u64| catch_unwind(|| simulate(seed)).is_err();
    let failed: Vec<u64> = chosen.unwrap_or(usual).filter(has_failed).collect();
    assert!(failed.is_empty(), "the seeds {failed:?} fail; replay seed 7 with TTT_SEEDS=7..8");
}

fn any_request(rng: &mut ChaCha8Rng) -> Request {
    let [a, b] = WORDS.map(|word| Opponent::Room(name(word)));
    let opponents = [Opponent::Anyone, Opponent::Human, Opponent::Ai, a.clone(), a, b];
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

fn any_instruction(rng: &mut ChaCha8Rng, date: Date) -> Instruction {
    let (room, player) = (name(WORDS.choose(rng).unwrap()), name(NAMES.choose(rng).unwrap()));
    match rng.random_range(0..32) {
        20..22 => Instruction::Pause(String::new()),
        22..26 => Instruction::Resume,
        26 => Instruction::Say(if rng.random() { "hello" } else { "" }.into()),
        27..29 => Instruction::PairAll(Default::default()),
        29 => Instruction::PairTwo([player, name(NAMES.choose(rng).unwrap())]),
        30 => Instruction::Knockout { room, shape: Shape::CLASSIC, move_time: Some(GRACE / 2) },
        0..5 => {
            let format = *[ROUND_ROBIN, ARENA, Format::Knockout].choose(rng).unwrap();
            Instruction::Open { room, format, shape: Shape::CLASSIC, move_time: Some(GRACE / 2) }
        }
        5..10 => Instruction::Start(room),
        10..12 => Instruction::Stop(room),
        12 => Instruction::AddAll(room),
        13..15 => Instruction::Add { room, names: vec![player] },
        15 => Instruction::Remove { room, names: vec![player] },
        16 => Instruction::Ban { name: player, until: date + 100_000 },
        17 => Instruction::Unban(player),
        _ => Instruction::Kick(player),
    }
}

/// Any button that is on the screen, or was a while ago, or anything that can be typed.
fn any_choice(lab: &Lab, who: Who, rng: &mut ChaCha8Rng) -> Choice {
    let screen = &lab.clients[who].screen;
    let someone = name(NAMES.choose(rng).unwrap());
    let mut rows = Vec::from_iter(screen.challenge_row());
    if (rows.is_empty() || rng.random_bool(0.3))
        && let Some(list) = screen.lobby_view()
    {
        rows.extend(list.rows().into_iter().cloned());
    }
    let buttons = rows.into_iter().flat_map(|row| row.buttons).filter_map(|button| button.choice);
    match (rng.random_range(0..12), buttons.choose(rng)) {
        (0..6, Some(choice)) => choice,
        (0..4 | 6..8, _) => Choice::Challenge(someone),
        (8, _) => Choice::Accept(rng.random_range(0..20)),
        (9, _) => Choice::Watch(someone),
        (10, _) => [Choice::Withdraw, Choice::Anyone, Choice::Find("e".into())]
            .choose(rng)
            .unwrap()
            .clone(),
        _ => screen.way_out().unwrap_or(Choice::Lobby),
    }
}

/// A move on the board as this client last saw it, which may be out of turn or out of date.
pub(super) fn any_move(lab: &Lab, who: Who, rng: &mut ChaCha8Rng) -> Option<ClientMessage> {
    let Snapshot { id, game, .. } = lab.clients[who].screen.snapshot()?;
    let square = game.board().empty_squares().choose(rng)?;
    Some(ClientMessage::Move { match_id: *id, ply: game.ply(), square })
}

struct Simulation {
    lab: Lab,
    rng: ChaCha8Rng,
    old_moves: Vec<ClientMessage>,
    /// How many final tables each client has seen, for those who are owed one more.
    owed_a_table: BTreeMap<Who, (Option<ConnId>, usize)>,
    wall: WallLayout,
    /// The connections that have died without the server's knowing.
    silent_links: Vec<ConnId>,
}

impl Simulation {
    /// What a person does when nothing goes wrong.
    fn behave(&mut self, who: Who) {
        let (lab, rng) = (&mut self.lab, &mut self.rng);
        let client = &lab.clients[who];
        if client.conn.is_some() && client.screen.prompt() == Some(Prompt::Lobby) {
            lab.choose(who, Choice::Anyone);
        } else if client.conn.is_some() && client.screen.is_finished() {
            // A terminal leaves at the final table, but a browser stays.
            if who.is_multiple_of(2) {
                lab.say(who, ClientMessage::Quit);
            }
        } else if client.goodbye.is_some() || client.screen.is_finished() {
            lab.start_again(who, any_request(rng));
        } else if client.conn.is_none() {
            lab.redial(who);
        } else if client.screen.prompt() == Some(Prompt::Again) {
            lab.say(who, ClientMessage::Again);
        } else if let Some(message) = any_move(lab, who, rng) {
            self.old_moves.push(message.clone());
            lab.say(who, message);
        }
    }

    /// Something that only a coding hour has.
    fn work(&mut self) {
        let (lab, rng) = (&mut self.lab, &mut self.rng);
        let who = rng.random_range(0..NAMES.len());
        let someone = NAMES.choose(rng).unwrap();
        match rng.random_range(0..12) {
            0..3 => lab.send_ai(who, rng.random()),
            3..6 => self.choose(who, Choice::Challenge(name(&format!("{someone}'s AI")))),
            6 => _ = lab.instruct(programs()),
            7 => _ = lab.instruct(Instruction::Helped(name(someone))),
            8 => lab.choose(who, Choice::Hand(rng.random())),
            9 => lab.say(who, report(rng.random_range(0..5), 50, ProblemKind::Mistake)),
            _ => lab.choose(who, Choice::Work(rng.random())),
        }
    }

    fn take_any_step(&mut self) {
        if self.lab.has_lesson() && self.rng.random_bool(0.15) {
            return self.work();
        }
        let (lab, rng) = (&mut self.lab, &mut self.rng);
        let who = rng.random_range(0..NAMES.len());
        let join = lab.clients[who].rejoin.join.clone();
        match rng.random_range(0..200) {
            0 => lab.restart(),
            1 => {
                // The server dies between committing and sending.
                lab.engine.commit().unwrap().for_each(drop);
                lab.restart();
            }
            2 => lab.stall(MOVE_TIME * 2),
            3..5 => lab.advance(MOVE_TIME),
            5..20 => lab.advance(SECOND * rng.random_range(1..10)),
            20..27 => lab.unplug(who),
            27..30 => lab.say(who, ClientMessage::Quit),
            30..32 => {
                lab.say(who, ClientMessage::Forfeit { match_id: join.last_match.unwrap_or(1) })
            }
            32..35 if !lab.clients[who].screen.is_finished() => lab.redial(who),
            35..37 => lab.start_again(who, join.request),
            37..41 => lab.start_again(who, any_request(rng)),
            // These are repeated and late moves, and other people's.
            41..50 => {
                if let Some(old) = self.old_moves.iter().rev().take(20).choose(rng) {
                    lab.say(who, old.clone());
                }
            }
            50..52 => _ = lab.watch(rng.random_bool(0.5).then_some("bob")),
            52..55 => {
                lab.say(lab.clients.len() - 1, ClientMessage::Switch { forward: rng.random() })
            }
            55..63 | 100..103 => _ = lab.instruct(any_instruction(rng, lab.date())),
            63 => _ = lab.engine.hub.status(),
            64..68 => _ = lab.engine.hub.wall(&mut self.wall, None),
            68..100 if lab.clients[who].rejoin.lobby.is_some() => {
                let choice = any_choice(lab, who, rng);
                self.choose(who, choice);
            }
            103 if rng.random_ratio(1, 6) => {
                lab.restart_after(LAB_ENDS_AFTER * rng.random_range(1..80))
            }
            104 if rng.random_ratio(1, 10) => lab.advance(LAB_ENDS_AFTER),
            105..107 => lab.go_quiet(who),
            107..110 => lab.be_heard(who),
            110 => {
                // The server gives a silent link up in the end.
                let conn = lab.clients[who].conn;
                lab.cut_silently(who);
                self.silent_links.extend(conn);
            }
            111..113 => {
                for conn in self.silent_links.drain(..) {
                    lab.handle(Event::Closed(conn));
                }
            }
            113..118 => self.check_a_reload(who),
            118 if rng.random_ratio(1, 4) => lab.sleep(SECOND * rng.random_range(15..10_000)),
            119 if rng.random_ratio(1, 4) => lab.suspend(SECOND * rng.random_range(15..10_000)),
            _ => self.behave(who),
        }
    }

    /// A player who connects again sees what they would have seen had they stayed.
    fn check_a_reload(&mut self, who: Who) {
        let lab = &mut self.lab;
        lab.be_heard(who);
        lab.advance(ENTRANTS_REFRESH * 2);
        lab.deliver();
        // Watching belongs to the connection, and a cancelled tournament's word is an ordinary room again.
        let client = &lab.clients[who];
        let is_at_cancelled = client
            .lines
            .iter()
            .rfind(|line| line.starts_with("Waiting for"))
            .is_some_and(|line| line.contains("opened again"));
        if client.conn.is_none()
            || client.screen.is_watching()
            || is_at_cancelled
            || !lab.engine.hub.has_told_all()
        {
            return;
        }
        let seen = |lab: &Lab| {
            let screen = &lab.clients[who].screen;
            let view = screen.view(lab.now);
            let game = screen
                .snapshot()
                .filter(|_| screen.is_playing())
                .map(|shown| (shown.id, shown.game.clone()));
            let entry = screen
                .tournament()
                .filter(|_| !screen.is_playing())
                .map(|own| (own.room.clone(), own.entrants.clone(), view.standing));
            let state =
                (screen.is_waiting(), screen.is_finished(), screen.is_paused(), screen.prompt());
            (state, game, entry, screen.challenge_row(), view.announcement, view.rematch_offer)
        };
        let before = seen(lab);
        // An offer ends with the link of either side.
        if lab.is_playing(who)
            && lab.clients[who].screen.invitations().iter().all(|it| !it.is_offer)
            && self.rng.random()
        {
            lab.unplug(who);
        }
        lab.reload(who);
        lab.deliver();
        assert_eq!(
            seen(lab),
            before,
            "{who} after {:#?}",
            lab.clients[who].lines.iter().rev().take(12).rev().collect::<Vec<_>>()
        );
    }

    /// Only leaving it may end a game between two people.
    fn choose(&mut self, who: Who, choice: Choice) {
        let between_people = |lab: &Lab| -> Vec<u64> {
            let matches = lab.engine.hub.status().matches.into_iter();
            matches
                .filter(|live| !live.x.is_reserved() && !live.o.is_reserved())
                .map(|live| live.id)
                .collect()
        };
        self.lab.advance(Duration::ZERO);
        let before = between_people(&self.lab);
        let leaves = matches!(choice, Choice::Resign(_));
        self.lab.choose(who, choice);
        let after = between_people(&self.lab);
        assert!(leaves || before.iter().all(|id| after.contains(id)), "a choice has ended a game");
    }

    /// Takes a step, and then checks what the players see.
    fn step(&mut self, act: impl FnOnce(&mut Simulation)) {
        let hub = &self.lab.engine.hub;
        let mut entered = Vec::new();
        for (who, client) in self.lab.clients.iter().enumerate() {
            let tournament = client.conn.and_then(|conn| hub.tournament_of(conn));
            entered.extend(tournament.map(|id| (who, client.conn, client.tables, id)));
        }
        let before = self.lab.engine.hub.clocks_in_a_pause();
        act(self);
        if let (Some(before), Some(after)) = (before, self.lab.engine.hub.clocks_in_a_pause()) {
            for (id, (ply, left)) in after {
                let Some(&(old_ply, old_left)) = before.get(&id) else { continue };
                // A clock that an absence has held is given a least time when it is let go, which
                // a restart takes back until the player has returned.
                let least = Some(LEAST_AFTER_A_HOLD.as_millis());
                let is_let_go = old_left.max(left) <= least;
                assert!(
                    ply == old_ply && (left == old_left || is_let_go),
                    "a game went on in a pause: {old_left:?}, then {left:?}"
                );
            }
        }
        for (who, conn, tables, id) in entered {
            // An entrant who has moved on to another tournament did not stay.
            let hub = &self.lab.engine.hub;
            let new_entry = conn.and_then(|conn| hub.tournament_of(conn));
            let has_stayed = self.lab.clients[who].conn == conn && new_entry.is_none();
            if has_stayed && !hub.unfinished_tournament_ids().contains(&id) && self.has_finished(id)
            {
                self.owed_a_table.insert(who, (conn, tables));
            }
        }
        let lab = &mut self.lab;
        if self.rng.random_bool(0.7) {
            lab.deliver();
            lab.check_screens();
            self.owed_a_table.retain(|&who, (conn, tables)| {
                let client = &lab.clients[who];
                let is_owed = client.conn == *conn && client.tables == *tables;
                assert!(
                    !is_owed || client.screen.is_playing(),
                    "an entrant who stayed has no table"
                );
                is_owed
            });
        }
    }

    /// One that was cancelled leaves no trace.
    fn has_finished(&mut self, id: ttt_hub::TournamentId) -> bool {
        self.lab.deliver();
        self.lab.engine.journal.store.tournaments().unwrap().iter().any(|it| it.id == id)
    }

    /// With everyone behaving, every tournament that has started must end by itself.
    fn finish_tournaments(&mut self) {
        for second in 0..2000 {
            let status = self.lab.engine.hub.status();
            // One whose entrants have all been sent away waits until it is stopped.
            for tournament in &status.tournaments {
                if second > RECONNECT_LIMIT.as_secs() && !tournament.waiting_for.is_empty() {
                    self.step(|simulation| {
                        _ = simulation.lab.instruct(Instruction::Stop(tournament.room.clone()))
                    });
                }
            }
            if status.tournaments.iter().all(|tournament| !tournament.started) {
                return;
            }
            for who in 0..NAMES.len() {
                self.step(|simulation| simulation.behave(who));
            }
            self.step(|simulation| simulation.lab.advance(SECOND));
        }
        let status = serde_json::to_string(&self.lab.engine.hub.status()).unwrap();
        panic!("a tournament never ended: {status}");
    }
}

fn simulate(lab: Lab, seed: u64) {
    let rng = ChaCha8Rng::seed_from_u64(seed);
    let (old_moves, owed_a_table, wall, silent_links) = Default::default();
    let mut simulation = Simulation { lab, rng, old_moves, owed_a_table, wall, silent_links };
    let Simulation { lab, rng, .. } = &mut simulation;
    lab.batching = true;
    for called in NAMES {
        let wishes = LobbyWishes {
            shows_list: rng.random(),
            wants_game: true,
            challenge: None,
            is_working: lab.has_lesson() && rng.random_bool(0.9),
        };
        let who = if rng.random_bool(0.75) {
            lab.join_with(called, any_request(rng), wishes)
        } else {
            lab.join(called, any_request(rng))
        };
        lab.clients[who].rejoin.join.renumber = rng.random();
        lab.clients[who].rejoin.join.program = rng.random_bool(0.2);
        lab.redial(who);
    }
    for _ in 0..600 {
        simulation.step(Simulation::take_any_step);
    }
    simulation.lab.instruct(Instruction::Resume).unwrap();
    for conn in std::mem::take(&mut simulation.silent_links) {
        simulation.lab.handle(Event::Closed(conn));
    }
    for who in 0..NAMES.len() {
        simulation.lab.be_heard(who);
    }
    simulation.finish_tournaments();
    let mut lab = simulation.lab;
    for word in WORDS {
        let _ = lab.instruct(Instruction::Stop(name(word)));
    }
    lab.empty_out();
    assert!(!lab.engine.journal.matches.is_empty(), "nothing was played");
}

#[test]
fn no_lab_loses_a_move_or_a_player_or_leaks() {
    for_each_seed(0..100, |seed| simulate(Lab::seeded(seed), seed));
}

#[test]
fn nor_does_a_coding_hour_whose_ais_are_opponents_and_entrants() {
    for_each_seed(0..40, |seed| simulate(Lab::with_lesson(seed), seed));
}

#[test]
#[should_panic(expected = "a restart lost something")]
fn the_simulation_notices_a_lost_move() {
    for seed in 0..10 {
        let mut lab = Lab::new();
        lab.engine.journal.forgets_moves = true;
        simulate(lab, seed);
    }
}
