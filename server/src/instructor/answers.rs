//! The words with which the server answers the instructor's commands.

use ttt_hub::records::BAN_HOURS;
use ttt_hub::words::{ask_for_whole_name, describe_format, describe_start, room_flag};
use ttt_hub::{Done, InstructionError, MAX_LINE_CHARS};
use ttt_protocol::Name;
use ttt_screen::counted;

/// The class for which `open` works out a tournament's length.
const USUAL_CLASS: usize = 40;
/// More games for each than this will not fit in a lab hour, if people play them.
const MANY_GAMES: u64 = 20;
/// `add` and `remove` take several names, so they read a bare full name as two.
const QUOTATION_TIP: &str = "A name with a space needs quotation marks.";

pub(crate) fn describe(done: &Done) -> String {
    match done {
        Done::Paused { was_paused: false } => {
            "Paused every game and every clock. resume lets them go on.".into()
        }
        Done::Paused { was_paused: true } => {
            "The room is still paused. resume lets it go on.".into()
        }
        Done::Resumed { was_paused: true } => {
            "Resumed. Everyone has the time that they had.".into()
        }
        Done::Resumed { was_paused: false } => {
            "The room was not paused, so nothing has changed.".into()
        }
        Done::Said { screens } => {
            format!("Shown on {}, and on the wall.", counted(screens, "screen"))
        }
        Done::LineTakenDown { was_shown: true } => "The line is taken down.".into(),
        Done::LineTakenDown { was_shown: false } => {
            "There was no line to take down. To show one: say Five minutes left".into()
        }
        Done::Paired { pairs, repeats, left_over } => {
            let mut text = format!("Seated {}.", counted(pairs, "pair"));
            if *repeats > 0 {
                text += &format!(" Of those, {repeats} had met today.");
            }
            if let Some(name) = left_over {
                text += &format!(" {name} is left over, and has the AI.");
            }
            text
        }
        Done::Helped { name, next: Some(next) } => {
            format!("{name}'s hand is down. Next is {next}.")
        }
        Done::Helped { name, next: None } => format!("{name}'s hand is down, and no other is up."),
        Done::Programs { room, entrants, without } => {
            let mut text =
                format!("Started {room}, with {}. The wall shows it.", counted(entrants, "AI"));
            if !without.is_empty() {
                let names: Vec<&str> = without.iter().map(Name::as_str).collect();
                text += &format!("\nThese have no AI yet: {}.", names.join(", "));
            }
            text
        }
        Done::Kicked(name) => format!("Kicked {name}. The name is free."),
        Done::Banned { name, was_here: false, nearest, champions } => format!(
            "Nobody called {name} is here now{}, and a ban needs the whole name. Only the name {name} is banned, for {BAN_HOURS} hours.{}",
            mention(nearest),
            announce(champions)
        ),
        Done::Banned { name, was_here: true, champions, .. } => format!(
            "Kicked {name}, and banned them for {BAN_HOURS} hours. ttt-server unban undoes it.{}",
            announce(champions)
        ),
        Done::Unbanned(name) => format!("{name} may join again."),
        Done::Opened { room, is_new, entrants, format } => format!(
            "{} {room}. Students enter with {}. Entered so far: {entrants}.\nWith {USUAL_CLASS} entrants, {}.\n\
             To change it before the start, open it again, perhaps with --knockout or --for 10m. The entrants stay.",
            if *is_new { "Opened" } else { "Changed" },
            room_flag(room),
            describe_format(*format, USUAL_CLASS)
        ),
        Done::Started { room, entrants, format, in_another, away } => {
            let mut text = describe_start(room, *entrants, *format);
            for (why, names) in [("in another tournament", in_another), ("away", away)] {
                if !names.is_empty() {
                    let names: Vec<&str> = names.iter().map(Name::as_str).collect();
                    text += &format!("\nLeft out, as they are {why}: {}.", names.join(", "));
                }
            }
            text += "\nA game between two people gets 30 s to finish first.";
            if format.games_each(*entrants) > MANY_GAMES {
                text +=
                    "\nThat is long for people to play. stop ends it early, with the table so far.";
            }
            text
        }
        Done::Cancelled(room) => {
            format!("Cancelled {room}. Those who gave its word wait for you to open it again.")
        }
        Done::Stopped { room, games_left } => {
            format!("Stopped {room}. Games left to finish: {games_left}.")
        }
        Done::Added { room, added, entrants } => {
            format!("Added {added} to {room}, which now has {}.", counted(entrants, "entrant"))
        }
        Done::Removed { names, room, entrants, champion } => format!(
            "Removed {}. Their games count for nobody, and {room} now has {}.{}",
            names.iter().map(Name::as_str).collect::<Vec<_>>().join(", "),
            counted(entrants, "entrant"),
            announce(champion.as_slice())
        ),
    }
}

fn mention(nearest: &Option<Name>) -> String {
    nearest.as_ref().map_or(String::new(), |name| format!(" (the nearest name is {name})"))
}

/// A removal can decide a knockout, and that cannot be undone.
fn announce(champions: &[Name]) -> String {
    champions.iter().map(|name| format!(" That makes {name} the champion.")).collect()
}

pub(crate) fn explain(error: &InstructionError) -> String {
    use InstructionError::*;
    match error {
        LineTooLong { chars } => {
            format!(
                "that message has {chars} characters, and the limit is {MAX_LINE_CHARS}; shorten it"
            )
        }
        Ambiguous(names) => format!("{}. {QUOTATION_TIP}", ask_for_whole_name(names)),
        TooFewToPair(count) => format!(
            "pair needs two people who are not playing a person or a tournament, and found {count}; \
             nothing has changed, so try again when games have ended"
        ),
        TooFewForKnockout(count) => {
            format!(
                "a knockout needs two entrants, and would have {count}; wait for students to join. It takes \
                 nobody from another tournament, so stop that one first"
            )
        }
        TooFewAis(count) => format!(
            "programs needs two AIs, and found {count}; an AI is in some seconds after its student's \
             check has passed it. For an earlier class, add --since"
        ),
        NoLesson => "this server has no assignment; start it with --assignment".into(),
        NoHand { name, first: Some(first) } => {
            format!("nobody called {name} has a hand up; the longest waiting is {first}")
        }
        NoHand { first: None, .. } => "nobody has a hand up, so nothing has changed".into(),
        AlreadyOpen(room) => {
            format!(
                "{room} is an open tournament for people; give another word, as in: programs ais"
            )
        }
        SameName(name) => format!("{name} cannot play both sides; give two names"),
        Away(name) => format!("{name} is not connected; try again when they are back"),
        Busy(name, why) => format!("{name} is {why}; nothing has changed"),
        UnknownPlayer { name, nearest } => format!(
            "there is no player called {name}{}; ttt-server status lists the names. {QUOTATION_TIP}",
            mention(nearest)
        ),
        NotBanned(name) => format!("nobody called {name} is banned; check the spelling"),
        UnknownRoom(room) => format!(
            "there is no tournament called {room} that is open or running; see ttt-server tournament \
             list, or make it with ttt-server tournament open"
        ),
        DrawIsMade(room) => {
            format!("the draw of {room} is made, so nobody can be added; open another tournament")
        }
        OpenWithOtherGames(room) => format!(
            "{room} is open with another board or move time; give knockout the same flags, or \
             start it as it is with tournament start"
        ),
        AlreadyStarted(room) => {
            format!(
                "the tournament {room} has already started; see tournament standings, or end it with tournament stop"
            )
        }
        Ending(room) => {
            format!(
                "the tournament {room} is ending, and starts no more games; open it again when it is over"
            )
        }
        TooFew { room, count } => format!(
            "a tournament needs two entrants, and {room} has {count}; wait for students to join with \
             --room, or use ttt-server tournament add"
        ),
        TooManyEntrants { count, limit } => {
            format!(
                "that makes {count} entrants, and the limit is {limit}; open a second tournament"
            )
        }
        TooManyGames { games } => format!(
            "that makes {games} games, and the limit of a round robin is 1,000,000; open it with fewer \
             --games, as an arena with --for, or with --knockout"
        ),
        InAnother { name, room } => {
            format!("{name} is in the tournament {room}; remove them from it first")
        }
        NotEntered { name, room, nearest } => format!(
            "{name} is not entered in {room}{}; ttt-server tournament standings lists the names. {QUOTATION_TIP}",
            mention(nearest)
        ),
    }
}
