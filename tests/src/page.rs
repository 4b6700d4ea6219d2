//! What the pages send, without a browser. Every server here that has a password has `owl`.

use std::net::{SocketAddr, TcpStream};

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use crate::Raw;

fn open(address: SocketAddr, path: &str, first: Value) -> WebSocket<TcpStream> {
    let url = format!("ws://lab{path}");
    let (mut socket, _) = tungstenite::client(url, Raw::connect(address).stream).unwrap();
    socket.send(first.to_string().into()).unwrap();
    socket
}

/// `None` once the server has closed the socket.
fn next(socket: &mut WebSocket<TcpStream>) -> Option<Value> {
    loop {
        match socket.read().ok()? {
            Message::Text(text) => return serde_json::from_str(&text).ok(),
            Message::Close(_) => return None,
            _ => {}
        }
    }
}

/// What a wall that is opened now is sent.
pub fn look_at_wall(address: SocketAddr) -> Value {
    let mut socket = open(address, "/wall/socket", json!({ "password": "owl" }));
    std::iter::from_fn(|| next(&mut socket)).find(|message| message["type"] == "wall").unwrap()
}

/// A student at the work screen. They stay connected until this is dropped.
pub struct Page {
    address: SocketAddr,
    key: [u8; 16],
    stream: TcpStream,
}

impl Page {
    pub fn open(address: SocketAddr, name: &str) -> Page {
        let key = rand::random();
        let join = json!({
            "type": "join", "key": key, "name": name, "password": "owl", "vs": "anyone",
            "room": "", "size": 3, "level": "Random", "redial": false,
        });
        let mut socket = open(address, "/socket", join);
        while next(&mut socket).expect("the join was refused")["type"] != "view" {}
        let stream = socket.get_ref().try_clone().unwrap();
        // Reading is what answers the server's pings.
        std::thread::spawn(move || while next(&mut socket).is_some() {});
        Page { address, key, stream }
    }

    pub fn upload(&self, name: &str, bytes: impl AsRef<[u8]>) -> Upload {
        Upload::start(self.address, self.key, name, bytes.as_ref())
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        let _ = self.stream.shutdown(std::net::Shutdown::Both);
    }
}

/// One file, which has been sent or refused.
pub struct Upload {
    socket: WebSocket<TcpStream>,
    refusal: Option<Value>,
}

impl Upload {
    pub fn start(address: SocketAddr, key: [u8; 16], name: &str, bytes: &[u8]) -> Upload {
        let offer = json!({ "key": key, "name": name, "bytes": bytes.len() });
        let mut socket = open(address, "/check/socket", offer);
        let refusal = next(&mut socket).filter(|answer| answer["type"] != "ready");
        if refusal.is_none() {
            for piece in bytes.chunks(16 << 10) {
                socket.send(piece.to_vec().into()).unwrap();
            }
        }
        Upload { socket, refusal }
    }

    /// `None` once the server has done all that it will with the file.
    pub fn next_message(&mut self) -> Option<Value> {
        self.refusal.take().or_else(|| next(&mut self.socket))
    }

    /// The report, or why there is none.
    pub fn report(&mut self) -> String {
        loop {
            let message = self.next_message().expect("neither a report nor a refusal came");
            if let Some(text) = message["report"].as_str().or(message["text"].as_str()) {
                return text.into();
            }
        }
    }
}
