//! The one primitive: load a student's file, list its functions, and call one.
//!
//! The work is done by a small runner in the file's own language, in `runners/`. Each request to
//! it is a line with a JSON list, and each reply a line with a JSON object.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use serde_json::{Value, json};
use ttt_sheets::decode;

use super::call::{Called, Input};
use super::child::{Child, Reply};
use super::fault::{Fault, Unrunnable};
use super::java;
use super::language::Language;
use super::launch::Setup;
use super::output::{last_lines, printable};
use super::source::{Function, SourceFile};
use super::stand_in::{Hook, StandIns};
use super::timer::{Limit, within};
use super::tools::use_unicode;
use crate::system::signal_own_process;

/// Compiling and loading are not thinking, so a short `--timeout` does not shorten this.
pub(crate) const TIME_TO_LOAD: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub(crate) enum Loading {
    /// The file runs as it was written, and any error in it is fatal.
    Strict { time_to_load: Duration },
    /// For marking: pauses are skipped, and so is a statement that fails or takes this long.
    Forgiving { time_for_a_statement: Limit, hooks: Vec<Hook> },
}

/// One of a Python file's outermost statements.
#[derive(Clone, Deserialize)]
struct Statement {
    /// Such as `line 12`.
    place: String,
    /// Whether it is a `def`, a `class` or an `import`.
    defines: bool,
    is_adapters: bool,
}

/// The reply to `open`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Opened {
    /// Such as `Python 3.12`.
    version: String,
    compiler_error: Option<String>,
    statements: Vec<Statement>,
    bad_cells: Vec<BadCell>,
}

/// A notebook's cell that was left out, because it does not parse.
#[derive(Deserialize)]
pub(crate) struct BadCell {
    pub code: String,
    pub why: String,
}

pub(crate) struct Runner {
    // It is declared first, so that it is killed before its files are deleted.
    running: Option<Child>,
    setup: Setup,
    loading: Loading,
    words: Vec<OsString>,
    /// The runner starts its lines with this, so that no student's output is taken for one.
    prefix: String,
    open_request: Value,
    opened: Opened,
    file_name: String,
    language: Language,
    functions: Vec<Function>,
    stand_ins: StandIns,
    is_loaded: bool,
    /// In Java, the function whose class has been set up since the last load.
    prepared: Option<String>,
    /// The statements that did not end well, by their number. Those with `true` ended the process,
    /// and are never run again.
    failed: BTreeMap<usize, (Fault, bool)>,
}

impl Runner {
    pub(crate) async fn start(
        file: &SourceFile,
        adapter: Option<&SourceFile>,
        setup: &Setup,
        loading: Loading,
    ) -> Result<Runner> {
        let hooks = match &loading {
            Loading::Strict { .. } => None,
            Loading::Forgiving { hooks, .. } => Some(hooks.as_slice()),
        };
        let is_forgiving = hooks.is_some();
        let (mut words, open_request) = if file.language == Language::Java {
            let folder = java::copy_sources(file, adapter, setup, hooks)?;
            (java::command(setup)?, json!(["open", folder, is_forgiving]))
        } else {
            let describe = |file: &SourceFile| -> Result<Value> {
                let path = std::path::absolute(&file.path)?;
                Ok(json!([path.to_string_lossy(), file.text, file.cells]))
            };
            let files = [file].into_iter().chain(adapter).map(describe);
            let words = [setup.tool.program.clone(), "-B".into(), setup.tool.runner.clone()];
            let request = json!(["open", files.collect::<Result<Vec<_>>>()?, is_forgiving]);
            (words.map(OsString::from).to_vec(), request)
        };
        let prefix = format!("{:032x}", rand::random::<u128>());
        words.push((&prefix).into());
        let mut runner = Runner {
            running: None,
            setup: setup.clone(),
            loading,
            words,
            prefix,
            open_request,
            opened: Opened::default(),
            file_name: file.name(),
            language: file.language,
            functions: Vec::new(),
            stand_ins: StandIns::default(),
            is_loaded: false,
            prepared: None,
            failed: BTreeMap::new(),
        };
        runner.open().await?;
        Ok(runner)
    }

    /// Runs what stands outside the file's functions. An adapter's functions come first.
    pub(crate) async fn list_functions(&mut self) -> Result<&[Function]> {
        self.load().await?;
        let mut reply = self.ask_runner(json!(["list_functions"])).await?;
        self.functions = serde_json::from_value(reply["functions"].take())?;
        Ok(&self.functions)
    }

    /// Calls one of the student's functions. This fails only if the file can no longer be loaded.
    pub(crate) async fn call(
        &mut self,
        function: &Function,
        input: &Input,
        limit: Limit,
    ) -> Result<Called> {
        self.prepare(function).await?;
        let Input { arguments, typed, recipe } = input;
        Ok(self.run(json!(["call", function.id, arguments, typed, recipe]), limit).await)
    }

    /// In Python, the first value of each variable that a loop passes to one of these functions.
    /// Each function has the position of the argument to look at. Code that calls one of the
    /// `builders` is left out.
    pub(crate) async fn values_passed_in_a_loop(
        &mut self,
        functions: &BTreeMap<&str, usize>,
        builders: &[&str],
        limit: Limit,
    ) -> Result<Vec<Value>> {
        self.load().await?;
        let called = self.run(json!(["values_passed_in_a_loop", functions, builders]), limit).await;
        Ok(called.arguments_after)
    }

    /// Does all that must come before a call, so that none of it counts as the call's time.
    pub(crate) async fn prepare(&mut self, function: &Function) -> Result<()> {
        self.load().await?;
        if self.language == Language::Java && self.prepared.as_ref() != Some(&function.id) {
            let called = self.run(json!(["prepare", function.id]), self.time_to_load()).await;
            if let Some(fault) = &called.fault {
                bail!(self.failure_to_load(fault, &called.printed));
            }
            self.prepared = Some(function.id.clone());
        }
        Ok(())
    }

    /// The next call finds the file as if it had just been loaded.
    pub(crate) fn reload(&mut self) {
        self.is_loaded = false;
    }

    /// From the next call on, these replace the student's functions.
    pub(crate) fn use_stand_ins(&mut self, stand_ins: StandIns) {
        self.stand_ins = stand_ins;
        self.reload();
    }

    /// The next call goes to a new process.
    pub(crate) fn stop(&mut self) {
        self.running = None;
    }

    /// What was left out as the file loaded, apart from a game of the student's own.
    pub(crate) fn skipped(&self) -> Vec<String> {
        let mut sentences: Vec<String> =
            self.opened.bad_cells.iter().map(|cell| printable(&cell.why)).collect();
        for (&number, (fault, _)) in &self.failed {
            if is_a_game(fault) {
                continue;
            }
            let place = &self.opened.statements[number].place;
            let why = fault.to_string().lines().next().unwrap_or_default().to_owned();
            sentences.push(format!("The statement at {place} was skipped. {why}"));
        }
        sentences
    }

    pub(crate) fn bad_cells(&self) -> &[BadCell] {
        &self.opened.bad_cells
    }

    /// The error of an `import` that was skipped because this machine lacks the module.
    pub(crate) fn missing_module(&self) -> Option<Fault> {
        self.failed.values().map(|(fault, _)| fault.clone()).find(Fault::lacks_a_module)
    }

    fn time_to_load(&self) -> Limit {
        match self.loading {
            Loading::Strict { time_to_load } => Limit::of(time_to_load),
            Loading::Forgiving { .. } => Limit::of(TIME_TO_LOAD),
        }
    }

    /// Starts a process, which compiles the file and runs none of it.
    async fn open(&mut self) -> Result<()> {
        let mut command = self.setup.purpose.command(&self.words)?;
        if self.language == Language::Java {
            use_unicode(&mut command);
        }
        self.running = Some(self.setup.purpose.spawn(command, Some(self.prefix.clone()))?);
        self.is_loaded = false;
        self.opened = serde_json::from_value(self.ask_runner(self.open_request.clone()).await?)?;
        if let Some(error) = &self.opened.compiler_error {
            let error = printable(error);
            let version = &self.opened.version;
            bail!(Unrunnable(format!(
                "the code does not compile with {version}; fix it and try again\n{error}"
            )));
        }
        Ok(())
    }

    async fn load(&mut self) -> Result<()> {
        // A statement that ends the process is left out of the next try, so this loop ends.
        while self.running.is_none() || !self.is_loaded {
            if self.running.is_none() {
                self.open().await?;
            }
            self.ask_runner(json!(["load", self.stand_ins.names])).await?;
            self.prepared = None;
            self.run_statements().await?;
            self.is_loaded = true;
        }
        Ok(())
    }

    async fn run_statements(&mut self) -> Result<()> {
        self.failed.retain(|_, (_, has_exited)| *has_exited);
        for (number, statement) in self.opened.statements.clone().into_iter().enumerate() {
            let limit = match self.loading {
                Loading::Forgiving { time_for_a_statement, .. } if !statement.defines => {
                    time_for_a_statement
                }
                _ => self.time_to_load(),
            };
            let is_strict = matches!(self.loading, Loading::Strict { .. });
            // What follows the start of the student's own game belongs to that game.
            let is_in_game = self.failed.range(..number).any(|(&earlier, _)| {
                self.opened.statements[earlier].is_adapters == statement.is_adapters
            });
            if self.failed.contains_key(&number) || (is_strict && is_in_game && !statement.defines)
            {
                continue;
            }
            let called = self.run(json!(["run", number]), limit).await;
            let Some(fault) = called.fault else { continue };
            if is_strict && !is_a_game(&fault) {
                bail!(self.failure_to_load(&fault, &called.printed));
            }
            self.failed.insert(number, (fault, called.has_exited));
            if called.has_exited {
                break;
            }
        }
        Ok(())
    }

    fn failure_to_load(&self, fault: &Fault, printed: &[String]) -> Unrunnable {
        let name = &self.file_name;
        let why = match fault {
            _ if fault.opens_a_window() => {
                return Unrunnable(format!(
                    "{name} opens a window as it loads, and there is no screen here; move the \
                     lines that make the window into main"
                ));
            }
            Fault::Crashed { trace, .. } => format!("failed while it was being loaded: {trace}"),
            Fault::TimedOut { limit, .. } => format!(
                "was still loading after {limit:?}; look for an endless loop outside its functions"
            ),
            Fault::Exited(status) => format!("stopped while it was being loaded ({status})"),
            _ => "stopped while it was being loaded".to_owned(),
        };
        Unrunnable([vec![format!("{name} {why}")], last_lines(printed)].concat().join("\n"))
    }

    /// For a request that runs the student's code. A process that is cancelled or out of time is
    /// killed, so that no late reply can be taken for the next request's.
    async fn run(&mut self, request: Value, limit: Limit) -> Called {
        let Some(mut child) = self.running.take() else { return Called::default() };
        let mut called = match within(limit, exchange(&mut child, request, &self.stand_ins)).await {
            Some(Ok(reply)) => Called::from_reply(reply),
            Some(Err(status)) => Called::exited(status),
            None => Called::timed_out(limit.shortest()),
        };
        if called.has_exited {
            called.printed = child.kill_and_take_output().await;
        } else {
            called.printed = child.take_output();
            self.running = Some(child);
        }
        called
    }

    /// For a request that runs none of the student's code, and so must succeed.
    async fn ask_runner(&mut self, request: Value) -> Result<Value> {
        let mut child = self.running.take().context("the runner has stopped")?;
        let why = match within(self.time_to_load(), exchange(&mut child, request, &self.stand_ins))
            .await
        {
            Some(Ok(reply)) => {
                child.take_output();
                self.running = Some(child);
                return Ok(reply);
            }
            Some(Err(status)) => status.to_string(),
            None => "it does not answer".to_owned(),
        };
        let printed = last_lines(&child.kill_and_take_output().await).join("\n");
        Err(anyhow!("{} did not start ({why}); check its installation\n{printed}", self.language))
    }
}

/// A statement that asks for input or exits is the student's own game, which is no fault.
fn is_a_game(fault: &Fault) -> bool {
    matches!(fault, Fault::AskedAgain) || fault.is_exception(&["EOFError", "SystemExit"])
}

/// Sends a request and waits for its reply, or for the end of the process.
async fn exchange(
    child: &mut Child,
    mut request: Value,
    stand_ins: &StandIns,
) -> Result<Value, std::process::ExitStatus> {
    loop {
        let reply: Value = match child.ask(&request.to_string()).await {
            Reply::Line(line) => serde_json::from_str(&line).unwrap_or_default(),
            Reply::Exited(status) => return Err(status),
        };
        // The runner may ask for help: with a stand-in's answer, with an imported file that is not
        // in UTF-8, or with a signal.
        if let Some(name) = reply["stand_in"].as_str() {
            let arguments = reply["arguments"].as_array().cloned().unwrap_or_default();
            let answer = stand_ins.answerer.as_ref().and_then(|answer| answer(name, &arguments));
            request = json!([answer]);
        } else if let Some(bytes) = reply.get("decode") {
            request = json!(decode(&Vec::<u8>::deserialize(bytes).unwrap_or_default()).0);
        } else if let Ok([process, signal]) = <[i32; 2]>::deserialize(&reply["signal"]) {
            request = json!(signal_own_process(process, signal));
        } else {
            return Ok(reply);
        }
    }
}
