//! Paces the requests of the lobby and of the coding hour. Each can cost a search of the whole room,
//! which a move never does.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tokio::time::{Instant, sleep_until};
use ttt_protocol::ClientMessage;

/// 50 a second for one connection.
const GAP_FOR_ONE: Duration = Duration::from_millis(20);
/// 2,000 a second for all of them together.
const GAP_FOR_ALL: Duration = Duration::from_micros(500);

/// When the next request of any connection may go to the hub.
#[derive(Default)]
pub(crate) struct LobbyPace(Mutex<Option<Instant>>);

pub(super) fn is_paced(message: &ClientMessage) -> bool {
    use ClientMessage::*;
    matches!(
        message,
        Look { .. }
            | Seek(_)
            | ToLobby { .. }
            | Follow(_)
            | Challenge(_)
            | Withdraw
            | Answer { .. }
            | Report(_)
            | Hand(_)
            | Recording { .. }
    )
}

impl LobbyPace {
    /// Waits until a connection, whose `last` request went at that time, may pass on another.
    pub(super) async fn wait_for_turn(&self, last: Option<Instant>) -> Instant {
        if let Some(last) = last {
            sleep_until(last + GAP_FOR_ONE).await;
        }
        let now = Instant::now();
        let turn = {
            let mut next = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let turn = next.map_or(now, |next| next.max(now));
            *next = Some(turn + GAP_FOR_ALL);
            turn
        };
        if turn > now {
            sleep_until(turn).await;
        }
        turn
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn one_connection_gets_fifty_turns_a_second_and_all_get_two_thousand() {
        let (pace, start) = (LobbyPace::default(), Instant::now());
        let mut last = None;
        for _ in 0..=50 {
            last = Some(pace.wait_for_turn(last).await);
        }
        assert_eq!(start.elapsed(), Duration::from_secs(1));
        futures_util::future::join_all((0..2000).map(|_| pace.wait_for_turn(None))).await;
        assert_eq!(start.elapsed(), Duration::from_secs(2));
    }
}
