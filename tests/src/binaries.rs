//! Builds and starts the programs under test.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock, Once};

use serde_json::Value;
use tempfile::TempDir;

use crate::{Process, Signal, project_file};

static BUILT: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let mut build = escargot::CargoBuild::new().manifest_path(project_file("Cargo.toml")).bins();
    // `cargo test` sets these for the tests, and ring is built again whenever one of them changes.
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|it| name.to_string_lossy().starts_with(it))
        {
            build = build.env_remove(name);
        }
    }
    // With `--tests`, features resolve as they did for `cargo test`, so little is built again.
    let build = if cfg!(debug_assertions) {
        build.tests().examples().args(["--profile", "test"])
    } else {
        build.example("load").release()
    };
    let messages =
        build.exec().unwrap().map(|message| message.unwrap().decode_custom::<Value>().unwrap());
    let programs = messages.filter(|message| message["profile"]["test"] == false);
    programs.filter_map(|message| message["executable"].as_str().map(PathBuf::from)).collect()
});

pub fn binary(name: &str) -> &'static Path {
    BUILT.iter().find(|path| path.ends_with(name)).expect("the workspace has that binary")
}

/// Under `nohup` the programs would inherit an ignored hang-up, and tests that send one would fail.
/// A handler is not inherited, so this sets one that does what the signal does by default.
fn stop_ignoring_hang_ups() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let always = Arc::new(AtomicBool::new(true));
        signal_hook::flag::register_conditional_default(Signal::HUP.as_raw(), always).unwrap();
    });
}

/// One user's account: a home folder, the login `student`, and none of our own settings.
pub struct Home(TempDir);

impl Default for Home {
    fn default() -> Home {
        Home(TempDir::new().unwrap())
    }
}

impl Home {
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// `line` is split at spaces, and `ttt`, `ttt-server` and `load` become the built programs.
    pub fn command(&self, line: &str) -> Command {
        stop_ignoring_hang_ups();
        let mut words = line.split_whitespace().map(|word| match word {
            "ttt" | "ttt-server" | "load" => binary(word).as_os_str(),
            other => other.as_ref(),
        });
        let mut command = Command::new(words.next().unwrap());
        let needed = std::env::vars_os().filter(|(name, _)| {
            ["PATH", "JAVA_HOME", "PYENV_ROOT"].iter().any(|kept| name == kept)
        });
        command.args(words).current_dir(self.path()).env_clear().envs(needed);
        command.env("HOME", self.path()).env("USER", "student").env("TERM", "xterm-256color");
        // All accounts share one cache, because compiling ttt's Java runner takes as long as a check.
        command.env("XDG_CACHE_HOME", binary("ttt").with_file_name("cache"));
        command
    }

    pub fn start(&self, line: &str) -> Process {
        Process::start(&mut self.command(line))
    }

    /// Runs a command to its end, with `input` on a pipe.
    pub fn run(&self, line: &str, input: impl AsRef<[u8]>) -> (i32, String, String) {
        self.start(line).finish(input.as_ref())
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn output(&self, line: &str) -> String {
        let (status, out, errors) = self.run(line, "");
        assert_eq!(status, 0, "{line}: {errors}");
        out
    }

    /// Runs a command that must fail with this status, and with an error that has these words.
    #[track_caller]
    pub fn fails(&self, line: &str, expected: i32, words: &str) {
        let (status, _, errors) = self.run(line, "");
        assert!(
            status == expected && errors.contains("error: ") && errors.contains(words),
            "{line}: {status}, {errors}"
        );
    }

    /// Copies a file from the repository into the home folder.
    pub fn copy(&self, path: &str) {
        self.write(path.rsplit('/').next().unwrap(), std::fs::read(project_file(path)).unwrap());
    }

    /// Builds the example program in C, as `./first_empty`.
    pub fn build_first_empty(&self) {
        self.copy("docs/examples/first_empty.c");
        self.output("cc -Wall -Wextra -Werror -o first_empty first_empty.c");
    }

    /// The object that `ttt check --json` prints.
    #[track_caller]
    pub fn grade(&self, arguments: &str) -> Value {
        let (_, out, errors) = self.run(&format!("ttt check --json {arguments}"), "");
        serde_json::from_str(&out).expect(&errors)
    }

    pub fn write(&self, file: &str, text: impl AsRef<[u8]>) {
        let path = self.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
}
