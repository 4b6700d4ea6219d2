//! Moments and periods, as the instructor types them.

use std::ops::Range;

use jiff::civil::{Date as Day, DateTime};
use jiff::{Timestamp, Zoned};

use ttt_hub::Date;

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum BadWhen {
    #[error("that date is ambiguous: the day or the month could be first; write it as 2026-12-25")]
    Ambiguous,
    #[error("M could mean minutes or months; write {0}min or {0}months")]
    MinutesOrMonths(String),
    #[error(
        "give today, a time back from now such as 2h, 2026-12-25, \"2026-12-25 14:00\", or RFC 3339"
    )]
    UnknownForm,
}

/// A whole day, or a single moment, which starts and ends at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct When {
    pub start: Date,
    pub end: Date,
}

#[derive(clap::Args)]
pub(crate) struct Period {
    /// Only from then on: today, 2h (ago), 2026-12-25, or "2026-12-25 14:00"
    #[arg(long, value_name = "WHEN", value_parser = parse)]
    since: Option<When>,
    /// Only up to then; a date includes that day
    #[arg(long, value_name = "WHEN", value_parser = parse)]
    until: Option<When>,
}

impl Period {
    pub(crate) fn dates(&self) -> anyhow::Result<Range<Date>> {
        let start = self.since.map_or(Date::MIN, |since| since.start);
        let end = self.until.map_or(Date::MAX, |until| until.end);
        anyhow::ensure!(start <= end, "--since is later than --until; swap them");
        Ok(start..end)
    }
}

pub(crate) fn parse(text: &str) -> Result<When, BadWhen> {
    parse_at(text, &Zoned::now())
}

fn parse_at(text: &str, now: &Zoned) -> Result<When, BadWhen> {
    // Beside hours, as in `1H 30M`, it can only mean minutes.
    for (at, _) in text
        .match_indices('M')
        .filter(|_| !text.contains(['h', 'H']) || text.to_lowercase().contains("month"))
    {
        let before = text[..at].trim_end();
        let number = &before[before.trim_end_matches(|it: char| it.is_ascii_digit()).len()..];
        if !number.is_empty() && !text[at + 1..].starts_with(char::is_alphabetic) {
            return Err(BadWhen::MinutesOrMonths(number.into()));
        }
    }
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let is_day_or_month = |part: &str| (1..=2).contains(&part.len()) && part.parse::<u8>().is_ok();
    let parts: Vec<&str> = text.split(['/', '.', '-']).collect();
    if parts.len() == 3 && is_day_or_month(parts[0]) {
        return Err(BadWhen::Ambiguous);
    }
    read(&text, now).ok_or(BadWhen::UnknownForm)
}

fn read(text: &str, now: &Zoned) -> Option<When> {
    let moment = |at: Timestamp| When { start: at.as_second(), end: at.as_second() };
    let local = |time: DateTime| Some(time.to_zoned(now.time_zone().clone()).ok()?.timestamp());
    let day = if text == "today" { Some(now.date()) } else { Day::strptime("%Y-%m-%d", text).ok() };
    if let Some(day) = day {
        let start = local(day.into())?;
        let end = local(day.tomorrow().ok()?.into())?;
        return Some(When { start: start.as_second(), end: end.as_second() });
    }
    if let Ok(at) = text.parse() {
        return Some(moment(at));
    }
    for form in ["%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S"] {
        if let Ok(time) = DateTime::strptime(form, text.replace('t', " ")) {
            return local(time).map(moment);
        }
    }
    let back = humantime::parse_duration(text.trim_end_matches(" ago")).ok()?;
    now.timestamp().checked_sub(back).ok().map(moment)
}

/// In RFC 3339. A date that no calendar holds is shown as its number.
pub(crate) fn date_text(date: Date) -> String {
    Timestamp::from_second(date).map_or(date.to_string(), |at| at.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<[String; 2], BadWhen> {
        let now = "2026-12-25T15:30+01:00[+01:00]".parse().unwrap();
        parse_at(text, &now).map(|when| [when.start, when.end].map(date_text))
    }

    #[test]
    fn a_day_is_local_and_whole_and_a_time_is_one_moment() {
        for text in ["today", " Today ", "2026-12-25"] {
            assert_eq!(read(text).unwrap(), ["2026-12-24T23:00:00Z", "2026-12-25T23:00:00Z"]);
        }
        for text in [
            "90m",
            "1H 30M ago",
            "2026-12-25 14:00",
            "2026-12-25T14:00:00",
            "2026-12-25T13:00:00Z",
            "2026-12-25T08:00:00-05:00",
        ] {
            assert_eq!(read(text).unwrap(), ["2026-12-25T13:00:00Z"; 2], "{text}");
        }
    }

    #[test]
    fn no_mix_of_the_usual_pieces_panics() {
        let pieces =
            ["", "2026", "-12", "-31", " ", "T", "23:59", "99999", "y", "M", "h", "ago", "é", "/"];
        let mut understood = 0;
        for number in 0..pieces.len().pow(4) {
            let piece = |place: u32| pieces[number / pieces.len().pow(place) % pieces.len()];
            understood += usize::from(read(&(0..4).map(piece).collect::<String>()).is_ok());
        }
        assert!(understood > 0);
    }

    #[test]
    fn unclear_dates_are_refused() {
        for text in ["01/02/2026", "1.2.26", "01-02-2026"] {
            assert_eq!(read(text), Err(BadWhen::Ambiguous), "{text}");
        }
        for text in ["6M", "6 M ago", "1y 6M"] {
            assert_eq!(read(text), Err(BadWhen::MinutesOrMonths("6".into())), "{text}");
        }
        assert!(read("6months").unwrap()[0].starts_with("2026-06") && read("6MIN").is_ok());
        for text in ["", "2026", "2026-13-01", "soon", "99999999years"] {
            assert_eq!(read(text), Err(BadWhen::UnknownForm), "{text}");
        }
    }
}
