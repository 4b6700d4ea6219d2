//! Decides the board, the marks, the first move and the score of a game outside a tournament.

use rand::{Rng, RngExt};
use ttt_protocol::{First, Game, Kind, Mark, Name, Shape};

use crate::ids::MatchId;
use crate::outgoing::{Notice, Wish};
use crate::players::Player;
use crate::records::{MatchRecord, SeatRecord};

/// Who takes the second seat.
#[derive(Clone, Copy)]
pub(crate) enum Guest<'a> {
    Player(&'a Player),
    Ai,
    RecordedAi(&'a Name),
}

/// `last` is the last match between the same two.
/// If a board was `agreed`, their requests do not count.
pub(crate) fn new_match(
    id: MatchId,
    host: &Player,
    guest: Guest,
    agreed: Option<Shape>,
    last: Option<&MatchRecord>,
    rng: &mut impl Rng,
) -> MatchRecord {
    let hosts = &host.intent.request;
    let room = if agreed.is_some() { None } else { hosts.room().cloned() };
    let (wished_mark, wished_first) = match guest {
        Guest::Ai => (hosts.mark.or(Some(Mark::X)), hosts.first.or(Some(First::Me))),
        Guest::Player(Player { intent, .. }) if room.is_some() => (
            hosts.mark.or(intent.request.mark.map(Mark::other)),
            hosts.first.or(intent.request.first.map(for_the_other_side)),
        ),
        Guest::RecordedAi(_) => (hosts.mark, hosts.first),
        // Outside a room the server decides.
        Guest::Player(_) => (None, None),
    };
    let guests_seat = match guest {
        Guest::Player(player) => seat_of(player),
        Guest::Ai => seat_of_ai(host),
        Guest::RecordedAi(name) => {
            SeatRecord { name: name.clone(), kind: Kind::Program, key: None, wins: 0 }
        }
    };
    let mut seats = [seat_of(host), guests_seat];
    let mut ties = 0;
    let mut last_mark = None;
    let mut began_last_game = None;
    // In a rematch the score goes on, the marks stay, and the other side begins.
    if let Some(last) = last
        && let Some(side) = last.side_of(host.key)
        && is_same_opponent(&last.seats[side.other()], &seats[1])
    {
        seats[0].wins = last.wins(side);
        seats[1].wins = last.wins(side.other());
        ties = last.all_ties();
        last_mark = Some(side);
        began_last_game = Some(last.game.first() == side);
    }
    let mark = wished_mark.or(last_mark).unwrap_or(Mark::X);
    let host_begins = match (wished_first, began_last_game) {
        (Some(First::Me), _) | (None, Some(false)) => true,
        (Some(First::Opponent), _) | (None, Some(true)) => false,
        (Some(First::Random), _) | (None, None) => {
            let drawn = if rng.random() { Mark::X } else { Mark::O };
            drawn == mark
        }
    };
    if mark == Mark::O {
        seats.reverse();
    }
    let first = if host_begins { mark } else { mark.other() };
    let game = Game::new(agreed.unwrap_or(hosts.shape()), first);
    MatchRecord { ties, host: mark, room, ..MatchRecord::new(id, seats, game) }
}

/// One of the two may have left the server since, and be known here only by their key.
pub(crate) fn last_game_between<'a>(a: &'a Player, b: &'a Player) -> Option<&'a MatchRecord> {
    let has_both =
        |game: &&MatchRecord| game.side_of(a.key).is_some() && game.side_of(b.key).is_some();
    a.last_game.as_deref().filter(has_both).or(b.last_game.as_deref().filter(has_both))
}

/// A notice of the player's wishes that the match does not follow, if there are any.
pub(crate) fn unmet_wishes(player: &Player, host: &Player, record: &MatchRecord) -> Option<Notice> {
    let asked = &player.intent.request;
    let side = record.side_of(player.key)?;
    let is_between_strangers =
        record.room.is_none() && record.seats.iter().all(|seat| seat.key.is_some());
    let mut wishes = Vec::new();
    if asked.shape.is_some_and(|shape| shape != record.game.shape()) {
        wishes.push(Wish::Board);
    }
    if asked.mark.is_some_and(|mark| mark != side) {
        wishes.push(Wish::Mark);
    }
    let hosts_first =
        if side == record.host { None } else { host.intent.request.first.map(for_the_other_side) };
    let first_differs = hosts_first.is_some() && hosts_first != asked.first;
    if asked.first.is_some() && (is_between_strangers || first_differs) {
        wishes.push(Wish::FirstMove);
    }
    if wishes.is_empty() {
        None
    } else {
        Some(Notice::UnmetWishes { wishes, is_between_strangers })
    }
}

fn seat_of(player: &Player) -> SeatRecord {
    SeatRecord { name: player.name.clone(), kind: player.kind, key: Some(player.key), wins: 0 }
}

fn seat_of_ai(host: &Player) -> SeatRecord {
    let level = host.intent.request.level;
    SeatRecord { name: Name::of_ai(level), kind: Kind::Ai(level), key: None, wins: 0 }
}

/// An AI has no key, and each level has a name of its own.
fn is_same_opponent(before: &SeatRecord, now: &SeatRecord) -> bool {
    before.key == now.key && (now.key.is_some() || before.name == now.name)
}

fn for_the_other_side(first: First) -> First {
    match first {
        First::Me => First::Opponent,
        First::Opponent => First::Me,
        First::Random => First::Random,
    }
}
