//! A real server on a free port.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU16, Ordering};

use serde_json::Value;

use crate::{Authority, Home, Process};

pub struct Server {
    pub process: Process,
    pub address: SocketAddr,
    /// The instructor's account, which also serves for students who need no home of their own.
    pub home: Home,
    program: String,
    flags: String,
}

impl Server {
    pub fn start(flags: &str) -> Server {
        Server::start_in(Home::default(), "", flags)
    }

    /// `wrapper` is a command that runs the server, such as `prlimit`.
    pub fn start_in(home: Home, wrapper: &str, flags: &str) -> Server {
        let server = Server::start_apart(home, &format!("{wrapper} ttt-server"), flags);
        Server { program: "ttt-server".into(), ..server }
    }

    /// Another build of the server, which keeps its games in the folder `data`.
    pub fn start_program(program: &str) -> Server {
        Server::start_apart(Home::default(), program, "--data data")
    }

    fn start_apart(home: Home, program: &str, flags: &str) -> Server {
        // On Linux each server has a loopback address of its own, so that no other test can take
        // its port while it restarts.
        static STARTED: AtomicU16 = AtomicU16::new(1);
        let [high, low] = STARTED.fetch_add(1, Ordering::Relaxed).to_be_bytes();
        let ip = if cfg!(target_os = "linux") {
            format!("127.1.{high}.{low}")
        } else {
            "127.0.0.1".into()
        };
        Server::start_at(&ip, home, program, flags)
    }

    /// Its certificate is for `localhost`, from the authority in `ca.pem`.
    pub fn start_with_tls(flags: &str) -> (Server, Authority) {
        let home = Home::default();
        let authority = Authority::new(&home, "ca");
        authority.issue(&home, "lab", &["localhost"], 2999);
        let flags = format!("--cert lab.crt --key lab.key {flags}");
        (Server::start_at("127.0.0.1", home, "ttt-server", &flags), authority)
    }

    /// For the load generator, which takes only a port.
    pub fn start_on_localhost(flags: &str) -> Server {
        Server::start_at("127.0.0.1", Home::default(), "ttt-server", flags)
    }

    fn start_at(ip: &str, home: Home, program: &str, flags: &str) -> Server {
        let mut process = home.start(&format!("{program} --listen {ip}:0 {flags}"));
        let address = listening(&mut process);
        Server { process, address, home, program: program.into(), flags: flags.into() }
    }

    /// `kill -9`, then the same command on the same port.
    pub fn restart(&mut self) {
        self.process.kill();
        self.process =
            self.home.start(&format!("{} --listen {} {}", self.program, self.address, self.flags));
        listening(&mut self.process);
    }

    pub fn data(&self) -> PathBuf {
        self.home.path().join(".local/share/ttt")
    }

    pub fn join(&self, flags: &str) -> Process {
        self.home.start(&format!("ttt join {} {flags}", self.address))
    }

    /// ada, who is X and to move, and bob.
    pub fn pair(&self) -> (Process, Process) {
        let mut ada = self.join("--name ada --room owls --first me");
        ada.expect("Waiting for");
        (ada, self.join("--name bob --room owls"))
    }

    /// Runs one of the instructor's commands with `--json`.
    #[track_caller]
    pub fn json(&self, command: &str) -> Value {
        serde_json::from_str(&self.home.output(&format!("ttt-server {command} --json"))).unwrap()
    }

    pub fn results(&self) -> Vec<Value> {
        serde_json::from_value(self.json("results")).unwrap()
    }

    /// Shows that the server is well, by playing a whole game on it.
    #[track_caller]
    pub fn assert_playable(&self) {
        assert!(self.join("--vs ai --name canary").play_out().contains("It looks like"));
    }
}

fn listening(process: &mut Process) -> SocketAddr {
    let line = process.expect("\n");
    line.trim().strip_prefix("Listening on ").expect("the first line is fixed").parse().unwrap()
}
