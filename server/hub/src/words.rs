//! The words for all that the hub has to tell. No other file of the hub writes a sentence.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use ttt_protocol::{Name, ServerMessage, Text};
use ttt_screen::{counted, place, quoted};

use crate::clock::millis;
use crate::outgoing::{
    Busy, Cause, Decision, Dismissal, Notice, Outgoing, Parting, Refusal, Stage, Stuck, Unasked,
    Wait, Wish,
};
use crate::records::{By, Format, GAMES_A_PAIRING};

const NAMES_TO_CHOOSE_FROM: usize = 4;

/// Where the words will be read. A terminal has flags, and a browser has a form.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Terminal,
    Browser,
}

impl Outgoing {
    /// The message for the wire. Most are there already, so they are lent and not copied.
    pub fn to_message(&self, reader: Reader) -> Cow<'_, ServerMessage> {
        let message = match self {
            Outgoing::Message(message) => return Cow::Borrowed(message),
            Outgoing::Wait(wait, ai_in) => {
                ServerMessage::Waiting { whom: whom(wait).into(), ai_in_ms: ai_in.map(millis) }
            }
            Outgoing::Notice(notice) => ServerMessage::Notice(sentence(notice).into()),
            Outgoing::Stage(stage) => ServerMessage::Round(describe_stage(stage).into()),
            Outgoing::Refusal(refusal) => ServerMessage::Refused(refusal.to_string().into()),
            Outgoing::Goodbye(why) => {
                let reason = explain_dismissal(why, reader).into();
                ServerMessage::Goodbye { redial: why.invites_redial(), reason }
            }
        };
        Cow::Owned(message)
    }
}

/// The words that complete "Waiting for …".
fn whom(wait: &Wait) -> String {
    match wait {
        Wait::Stranger { other_board: None, .. } => "another player".into(),
        Wait::Stranger { other_board: Some(shape), .. } => {
            format!("another player (someone waits for another board: {shape})")
        }
        Wait::Room(room) => format!("the other player in room {room}"),
        Wait::Rematch(name) => format!("{name} to agree to a rematch"),
        Wait::Match(Some(name)) => format!("{name} to start a match"),
        Wait::Match(None) => "a match to start".into(),
        Wait::TournamentStart => "the tournament to start".into(),
        Wait::NextOpponent => "your next opponent, or the end of the tournament".into(),
        Wait::Opponent { name, is_away: false } => name.to_string(),
        Wait::Opponent { name, is_away: true } => format!("{name}, who is away"),
        Wait::Winner { round, sides } => match sides.as_slice() {
            [a, b] => format!("the winner of {a} and {b}"),
            [name] => format!("the winner of {name}'s next pairing"),
            _ => format!("the winner of a pairing in round {round}, which has not begun"),
        },
        Wait::AbsentEntrants => "the entrants who are away to come back".into(),
        Wait::LastGames => "the last games to end".into(),
        Wait::FinalTable { is_out: false } => "the final table".into(),
        Wait::FinalTable { is_out: true } => {
            "the final table (you can leave, and play others meanwhile)".into()
        }
        Wait::Rejoin => "you to enter the tournament again".into(),
        Wait::Reopening(room) => {
            format!("{room} to be opened again (you can leave, and play others meanwhile)")
        }
    }
}

pub(crate) fn sentence(notice: &Notice) -> String {
    match notice {
        Notice::OldGameResumes => {
            "Your old game resumes. The next one follows your new options.".into()
        }
        Notice::UnmetWishes { wishes, is_between_strangers } => {
            explain_unmet_wishes(wishes, *is_between_strangers)
        }
        Notice::RoomFull(room) => format!("The room {room} is full."),
        Notice::OpponentWent { name, to, had_offer } => {
            let what = match to {
                Parting::Away => "has left",
                Parting::Lobby => "went to the lobby",
                Parting::AnotherGame => "went on to another game",
            };
            let offer = if *had_offer { " The offer of a rematch has lapsed." } else { "" };
            format!("{name} {what}.{offer}")
        }
        Notice::Began(cause) => explain_beginning(cause),
        Notice::NoLongerAsking(name, why) => {
            let how = match why {
                Some(Unasked::TakenBack) => " They took the challenge back.",
                Some(Unasked::Lapsed) => " The challenge has lapsed.",
                Some(Unasked::Left) => " They left.",
                Some(Unasked::Playing) => " They found another game.",
                None => "",
            };
            format!("{name} is no longer waiting for your answer.{how}")
        }
        Notice::OwnOfferLapsed => "Your offer of a rematch has lapsed.".into(),
        Notice::OfferLapsed(name) => format!("{name}'s offer of a rematch has lapsed."),
        Notice::CalledOff => "Your game was called off, and does not count.".into(),
        Notice::ChallengeWaits(why) => format!("Your challenge is kept until they come, as {why}."),
        Notice::ChallengeDelivered(name) => format!("{name} is here, and has your challenge."),
        Notice::LeftTournament(room) => format!("You have left the tournament {room}."),
        Notice::ChallengeEnded(why) => format!("Your challenge has ended, as {why}."),
        Notice::Declined(name) => format!("{name} declined your challenge."),
        Notice::Unanswered(name) => format!("{name} did not answer your challenge."),
        Notice::TournamentOpen { room, has_started, is_in_lobby } => {
            let state = if *has_started { "is under way" } else { "is open" };
            let how = if *is_in_lobby {
                "enter it from the lobby".into()
            } else {
                format!("join with that room: {}", room_flag(room))
            };
            format!("The tournament {room} {state}. To play in it, {how}.")
        }
        Notice::TournamentClosed(room) => format!("The tournament {room} takes no more entrants."),
        Notice::TournamentSetsOptions => {
            "Your options could not be followed: the tournament sets its own.".into()
        }
        Notice::Entered(room) => {
            format!("The instructor has entered you in the tournament {room}.")
        }
        Notice::TakenOut(room) => {
            format!("The instructor has taken you out of the tournament {room}.")
        }
        Notice::Started { room, entrants, format } => describe_start(room, *entrants, *format),
        Notice::EndsSoon { room, entrant, time } => format!(
            "The tournament {room} is waiting for {entrant}, so this game ends in {} s, with no result.",
            time.as_secs_f64()
        ),
        Notice::Announcement(announcement) => announcement.to_string(),
        Notice::TournamentWaits(room) => {
            format!("Most of {room} is away, so it waits for them, and nobody forfeits.")
        }
        Notice::TournamentGoesOn(room) => {
            format!("The tournament {room} goes on, so absence counts again.")
        }
        Notice::TimedOutTwice => {
            "You ran out of time twice in a row, so you count as absent.".into()
        }
        Notice::Decided(decision) => explain_decision(decision),
        Notice::Cancelled(room) => format!("The tournament {room} is cancelled."),
    }
}

fn explain_beginning(cause: &Cause) -> String {
    match cause {
        Cause::Countdown => "Nobody else came, so the AI has stepped in.".into(),
        Cause::Accepted(name) => format!("{name} accepted your challenge."),
        Cause::Offer(name) => format!("{name} was looking for an opponent too."),
        Cause::Paired(name) => format!("The instructor has paired you with {name}."),
        Cause::LeftOver => {
            "The instructor has paired the room, and it is your turn to play the AI.".into()
        }
    }
}

fn explain_unmet_wishes(wishes: &[Wish], is_between_strangers: bool) -> String {
    let mut names = Vec::new();
    for wish in wishes {
        names.push(match wish {
            Wish::Board => "board",
            Wish::Mark => "mark",
            Wish::FirstMove => "first move",
        });
    }
    let why = if is_between_strangers {
        "between strangers the server decides"
    } else {
        "whoever enters a room first sets its options"
    };
    format!("Your choice of {} could not be followed: {why}.", names.join(" and "))
}

fn explain_decision(decision: &Decision) -> String {
    match decision {
        Decision::Bye => "You have a bye in round 1.".into(),
        Decision::NoOpponent => "Nobody was left to play you.".into(),
        Decision::NeitherGoesOn { opponent } => {
            format!("Neither you nor {opponent} finished the last game, so neither goes on.")
        }
        Decision::Played { opponent, has_won, by, thinking } => {
            let start = if *has_won {
                format!("You beat {opponent}")
            } else {
                format!("{opponent} beat you")
            };
            let [own, other] = in_seconds(*thinking);
            match by {
                By::Games => format!("{start} on points."),
                By::Forfeit | By::Bye => format!("{start} by forfeit."),
                By::Time => format!(
                    "{start} on thinking time, as the games were level: you used {own}, and they {other}."
                ),
            }
        }
    }
}

pub(crate) fn ai_news(name: &Name, rank: Option<&Text>) -> Text {
    match rank {
        Some(rank) => format!("Your AI is in, as {name}. {rank}").into(),
        None => format!("Your AI is in, as {name}. You can play it from the lobby.").into(),
    }
}

pub(crate) fn ai_rank(room: &Name, rank: u32, entrants: usize) -> Text {
    format!("Its rank in {room} was {}.", place(rank, entrants as u32)).into()
}

/// Two thinking times, with as few digits as tell them apart.
pub fn in_seconds(times: [Duration; 2]) -> [String; 2] {
    let with = |digits: usize| times.map(|time| format!("{:.digits$} s", time.as_secs_f64()));
    (1..=6).map(with).find(|[a, b]| a != b).unwrap_or_else(|| with(1))
}

fn describe_stage(stage: &Stage) -> String {
    match stage {
        Stage::Round { number, of, game } => {
            let mut text = format!("Round {number} of {of}");
            match of - number {
                0 => text += ", the final",
                1 => text += ", the semi-final",
                _ => {}
            }
            if let Some((opponent, game)) = game {
                text += &format!(", against {opponent}: game {game} of {GAMES_A_PAIRING}");
            }
            text
        }
        Stage::Champion => "You are the champion".into(),
        Stage::Stopped => "You were still in when it was stopped".into(),
        Stage::Out { rank, entrants } => {
            format!("You are out, in place {}", place(*rank, *entrants))
        }
    }
}

pub fn describe_start(room: &Name, entrants: usize, format: Format) -> String {
    format!(
        "The tournament {room} has started with {entrants} entrants: {}.",
        describe_format(format, entrants)
    )
}

/// How long a tournament of this size is, as part of a sentence.
pub fn describe_format(format: Format, entrants: usize) -> String {
    match format {
        Format::RoundRobin { games } => format!(
            "each pair plays {games} games, which is {} games each and {} in all",
            format.games_each(entrants),
            format.games_in_all(entrants)
        ),
        Format::Arena { left } if left.as_millis().is_multiple_of(60_000) => {
            format!("games start for {} min", left.as_secs() / 60)
        }
        Format::Arena { left } => format!("games start for {} s", left.as_secs_f64()),
        Format::Knockout => format!(
            "it is a knockout of {}. Each pairing is two games, and if they are level, less thinking time wins",
            counted(entrants.next_power_of_two().ilog2(), "round")
        ),
    }
}

pub fn ask_for_whole_name(names: &[Name]) -> String {
    let mut shown: Vec<String> =
        names.iter().take(NAMES_TO_CHOOSE_FROM).map(Name::to_string).collect();
    if names.len() > shown.len() {
        shown.push(counted(names.len() - shown.len(), "other"));
    }
    format!("that could be {}; give the whole name", shown.join(" or "))
}

/// The flag with which a student enters this room, as any shell will take it.
pub fn room_flag(room: &Name) -> String {
    let word = quoted(room.as_str());
    // Without the `=`, such a word would be read as a flag.
    if room.as_str().starts_with('-') { format!("--room={word}") } else { format!("--room {word}") }
}

/// The whole explanation for the player. The log and `status` have only its start.
pub fn explain_dismissal(why: &Dismissal, reader: Reader) -> String {
    let how = if reader == Reader::Terminal { " with --name" } else { "" };
    match why {
        Dismissal::NameReserved => format!("{why}{how}"),
        Dismissal::NameTaken(_) => format!(
            "{why}{how}. If it is yours and you have changed machines, leave on the old one, \
             or ask the instructor to free the name with kick"
        ),
        _ => why.to_string(),
    }
}

impl Display for Dismissal {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Quit => write!(f, "you have left"),
            Self::Replaced => {
                write!(f, "a newer connection has taken over your seat; continue there")
            }
            Self::NameTaken(name) => write!(f, "the name {name} is taken; choose another"),
            Self::NoLesson => write!(
                f,
                "this server has no assignment; to play, use ttt join, or ask the instructor to \
                 start it with --assignment"
            ),
            Self::NameReserved => {
                write!(f, "names that look like the AI's are reserved; choose another")
            }
            Self::BadRequest(flaw) => write!(f, "{flaw}"),
            Self::RoomFull => write!(f, "that room is full; agree on another word"),
            Self::Late => write!(
                f,
                "that tournament has already started, and takes no more entrants; you can watch it, or \
                 play in another room"
            ),
            Self::TournamentFull(limit) => write!(
                f,
                "that tournament is full, at its limit of {limit} entrants; ask the instructor to open another"
            ),
            Self::ServerFull(limit) => {
                write!(
                    f,
                    "the server is full, at its limit of {limit} (--max-players); try again later"
                )
            }
            Self::AddressFull(limit) => write!(
                f,
                "your address is at its limit of {limit} connections (--max-per-address), counting the \
                 seats held for it; close some, or wait"
            ),
            Self::Kicked => {
                write!(
                    f,
                    "the instructor has removed you from the server; ask them before you join again"
                )
            }
            Self::Banned => write!(
                f,
                "the instructor has banned you from this server for now; ask them to let you back in, or \
                 give your own name if that was a classmate at this machine"
            ),
            Self::Removed(room) => {
                write!(
                    f,
                    "the instructor has taken you out of the tournament {room}; only they can add you again"
                )
            }
            Self::ServerSlept => write!(f, "the server was asleep"),
            Self::Shutdown => write!(f, "the server is shutting down"),
            Self::Failed(cause) => write!(f, "the server has stopped, because {cause}"),
        }
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::NotYourMatch(id) => write!(f, "match {} is over, or is not yours", id.0),
            Self::MoveTooLate => write!(f, "the match is over, so your move was not played"),
            Self::Ambiguous(names) => write!(f, "{}", ask_for_whole_name(names)),
            Self::WrongTurn => {
                write!(f, "that move was meant for another turn; look at the board again")
            }
            Self::AlreadyBusy => write!(f, "you already have a game, or are waiting for one"),
            Self::GameHasBegun => write!(f, "a game has just begun for you"),
            Self::NotForPlayers => write!(f, "that message is not for a player who has joined"),
            Self::NotForWatchers => write!(f, "there is nothing for a watcher to do now"),
            Self::Illegal(why) => write!(f, "{why}"),
            Self::Barred(why) => write!(f, "{why}"),
            Self::NotHere { name, nearest: None } => write!(f, "nobody called {name} is here"),
            Self::NotHere { name, nearest: Some(nearest) } => {
                write!(f, "nobody called {name} is here; the nearest name is {nearest}")
            }
            Self::NotPlaying(name) => write!(f, "{name} has no game to watch just now"),
            Self::OnlyClassic(name) => {
                write!(f, "{name} plays only on 3x3; choose that board first")
            }
            Self::NotWorking => write!(f, "that is only for a client that has joined to work"),
            Self::BadReport => {
                write!(f, "that report does not fit this assignment, or is too long")
            }
            Self::PieceOutOfOrder => {
                write!(f, "that piece does not follow the last; send the recording from its start")
            }
            Self::BadRecording(why) => write!(f, "your AI's recording is refused: {why}"),
            Self::OwnName => write!(f, "you cannot challenge yourself"),
            Self::OwnBusy(why) => write!(f, "you are {why}"),
            Self::Busy(name, why) => write!(f, "{name} is {why}"),
            Self::AlreadyChallenged(name) => write!(f, "{name} has your challenge already"),
            Self::TooSoon(name, wait) => {
                let seconds = wait.as_millis().div_ceil(1000);
                write!(f, "you have just asked {name}; you can ask again in {seconds} s")
            }
            Self::TooManyChallenges(name) => {
                write!(f, "{name} has several challenges to answer; try again soon")
            }
            Self::ChallengeOver => write!(f, "that challenge is over"),
        }
    }
}

/// The words that complete "ada is …".
impl Display for Busy {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Program => write!(f, "a program, which finds its own games"),
            Self::NoLobby => write!(f, "using a client that has no lobby; agree on a room"),
            Self::Playing(opponent) => write!(f, "playing {opponent}"),
            Self::InTournament(room) => write!(f, "playing in the tournament {room}"),
        }
    }
}

impl Display for Stuck {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Away => write!(f, "away"),
            Self::QuietLink => write!(f, "their link has gone quiet"),
            Self::Refusals(count) => write!(f, "refused or forfeited {count} times in a row"),
            Self::TimedOutTwice => write!(f, "ran out of time twice; must rejoin"),
            Self::NotMoving(time) => write!(f, "has not moved for {} s", time.as_secs()),
            Self::MisspeltRoom { word, meant } => {
                write!(f, "waiting in room {word}; did they mean {meant}?")
            }
            Self::InRoom { word, waited } => {
                write!(f, "waiting {} s in room {word}", waited.as_secs())
            }
            Self::InQueue(waited) => write!(f, "waiting {} s", waited.as_secs()),
            Self::AtCancelled => write!(f, "waiting for a cancelled tournament"),
        }
    }
}
