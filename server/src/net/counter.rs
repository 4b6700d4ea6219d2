//! Counts the connections from each address, for the limit on them.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) struct ConnectionCounter {
    limit: usize,
    open: Mutex<HashMap<IpAddr, usize>>,
}

/// Counts one connection for as long as it lives.
pub(crate) struct CountedConnection {
    counter: Arc<ConnectionCounter>,
    address: IpAddr,
    /// The connections open from this address, counting this one.
    pub connections: usize,
    /// How many of them are past the limit.
    pub excess: usize,
}

impl ConnectionCounter {
    pub(crate) fn new(limit: usize) -> Arc<ConnectionCounter> {
        Arc::new(ConnectionCounter { limit, open: Mutex::default() })
    }

    pub(crate) fn add(self: &Arc<Self>, address: IpAddr) -> CountedConnection {
        let count = *self.open().entry(address).and_modify(|count| *count += 1).or_insert(1);
        // Everyone who comes through an SSH tunnel arrives from loopback.
        let excess = if address.is_loopback() { 0 } else { count.saturating_sub(self.limit) };
        CountedConnection { counter: self.clone(), address, connections: count, excess }
    }

    fn open(&self) -> MutexGuard<'_, HashMap<IpAddr, usize>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for CountedConnection {
    fn drop(&mut self) {
        let mut open = self.counter.open();
        match open.get_mut(&self.address) {
            Some(count) if *count > 1 => *count -= 1,
            _ => {
                open.remove(&self.address);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_address_has_its_own_count_and_loopback_has_none() {
        let counter = ConnectionCounter::new(2);
        let take = |address: &str| [(); 3].map(|()| counter.add(address.parse().unwrap()));
        let held = ["192.0.2.1", "192.0.2.2", "127.0.0.1", "::1"].map(take);
        let excess =
            held.each_ref().map(|tickets| tickets.each_ref().map(|connection| connection.excess));
        assert_eq!(excess, [[0, 0, 1], [0, 0, 1], [0, 0, 0], [0, 0, 0]]);
        drop(held);
        assert!(counter.open().is_empty());
    }
}
