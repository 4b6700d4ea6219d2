//! Durations, as the flags of both programs spell them.

use std::time::Duration;

/// Far beyond any lab, and small enough that no deadline can overflow.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// The text is not a duration, or is one of more than a year.
#[derive(Debug, thiserror::Error)]
#[error("give a time of at most a year, such as 500ms, 10s, 2m or a number of seconds")]
#[non_exhaustive]
pub struct BadDuration;

/// Reads `500ms`, `10s`, `2m` or a bare number of seconds.
pub fn parse_duration(text: &str) -> Result<Duration, BadDuration> {
    // To humantime `2M` is two months, which nobody here means.
    let text = text.trim().to_lowercase();
    let duration = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text).ok(),
    };
    duration.filter(|duration| *duration <= LONGEST).ok_or(BadDuration)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_read() {
        for (text, ms) in [("500ms", 500), ("10s", 10_000), ("2M", 120_000), (" 1.5 ", 1500)] {
            assert_eq!(parse_duration(text).unwrap().as_millis(), ms, "{text}");
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "soon", "-1", "nan", "inf", "1e30", "2years"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
