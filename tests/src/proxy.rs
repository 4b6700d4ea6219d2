//! Links that stand between a client and the server.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::Raw;

/// The first byte of a Move.
const MOVE: u8 = 2;

/// Returns an address that leads to the server. Its first connection loses the client's first move
/// and breaks, and only the client notices. Later connections are good.
pub fn lose_first_move(server: SocketAddr) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        let mut held_open = Vec::new();
        for (number, mut near) in listener.incoming().flatten().enumerate() {
            let mut far = TcpStream::connect(server).unwrap();
            let mut from_server = far.try_clone().unwrap();
            let mut to_client = near.try_clone().unwrap();
            held_open.push(far.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut from_server, &mut to_client));
            if number == 0 {
                thread::spawn(move || pass_on_until_a_move(near, far));
            } else {
                thread::spawn(move || io::copy(&mut near, &mut far));
            }
        }
    });
    address
}

fn pass_on_until_a_move(mut client: TcpStream, mut server: TcpStream) -> io::Result<()> {
    io::copy(&mut (&client).take(Raw::GREETING.len() as u64), &mut server)?;
    loop {
        let mut length = [0; 4];
        client.read_exact(&mut length)?;
        let mut body = vec![0; u32::from_be_bytes(length) as usize];
        client.read_exact(&mut body)?;
        if body[0] == MOVE {
            return client.shutdown(Shutdown::Both);
        }
        server.write_all(&[&length[..], &body].concat())?;
    }
}

/// Returns a port that leads to the server, and all the bytes that have passed in either direction.
pub fn record(server: SocketAddr) -> (u16, Arc<Mutex<Vec<u8>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, seen) = (listener.local_addr().unwrap().port(), Arc::new(Mutex::new(Vec::new())));
    let all = seen.clone();
    thread::spawn(move || {
        for near in listener.incoming().flatten() {
            let Ok(far) = TcpStream::connect(server) else { continue };
            for (mut from, mut to) in
                [(near.try_clone().unwrap(), far.try_clone().unwrap()), (far, near)]
            {
                let seen = seen.clone();
                thread::spawn(move || {
                    let mut buffer = [0; 4096];
                    while let Ok(count @ 1..) = from.read(&mut buffer) {
                        seen.lock().unwrap().extend(&buffer[..count]);
                        let _ = to.write_all(&buffer[..count]);
                    }
                    to.shutdown(Shutdown::Both)
                });
            }
        }
    });
    (port, all)
}

/// A way to the server that a test can cut and mend.
pub struct Relay {
    pub address: SocketAddr,
    /// Both ends of each open link. It is `None` while the relay is cut.
    links: Arc<Mutex<Option<Vec<TcpStream>>>>,
}

impl Relay {
    pub fn to(server: SocketAddr) -> Relay {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let links = Arc::new(Mutex::new(Some(Vec::new())));
        let relay = Relay { address: listener.local_addr().unwrap(), links: links.clone() };
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let mut links = links.lock().unwrap();
                let Some(links) = links.as_mut() else { continue };
                let Ok(far) = TcpStream::connect(server) else { continue };
                for (from, to) in [(&near, &far), (&far, &near)] {
                    let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                    thread::spawn(move || io::copy(&mut from, &mut to));
                }
                links.extend([near, far]);
            }
        });
        relay
    }

    pub fn cut(&self) {
        for link in self.links.lock().unwrap().take().unwrap() {
            let _ = link.shutdown(Shutdown::Both);
        }
    }

    pub fn mend(&self) {
        *self.links.lock().unwrap() = Some(Vec::new());
    }
}
