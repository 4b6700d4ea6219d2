//! The instructor's choices for a whole server.

use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Settings {
    /// How long a player waits for a stranger before the AI takes the seat.
    pub fill_after: Duration,
    /// The time for one move, in a game between people.
    pub move_time: Option<Duration>,
    /// How long the seat of a player who is away is held.
    pub grace: Duration,
    pub max_players: usize,
    pub max_per_address: usize,
}

impl Settings {
    pub const DEFAULT: Settings = Settings {
        fill_after: Duration::from_secs(10),
        move_time: Some(Duration::from_secs(120)),
        grace: Duration::from_secs(60),
        max_players: 10_000,
        max_per_address: 250,
    };
}
