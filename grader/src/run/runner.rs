//! The one primitive: load a student's file, list its functions, and call one.
//!
//! The work is done by a small runner in the file's own language. `request` has all that it is told.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use serde_json::{Value, json};
use ttt_sheets::decode;

use super::call::{Called, Input};
use super::child::{Child, Reply};
use super::fault::{Fault, Unrunnable};
use super::function::Function;
use super::language::Language;
use super::launch::Setup;
use super::output::{last_lines, printable};
use super::request::{BadCell, Listed, Opened, Question, Request, SourceText};
use super::source::SourceFile;
use super::stand_in::{Hook, StandIns};
use super::timer::{Limit, within};
use crate::system::signal_own_process;

/// Compiling and loading are not thinking, so a short `--timeout` does not shorten this.
pub(crate) const TIME_TO_LOAD: Duration = Duration::from_secs(60);

/// The start of the error for a file that does not compile.
pub(crate) const DOES_NOT_COMPILE: &str = "the code does not compile";

#[derive(Clone)]
pub(crate) enum Loading {
    /// The file runs as it was written, and any error in it is fatal.
    Strict { time_to_load: Duration },
    /// For marking: pauses are skipped, and so is a statement that fails or takes this long.
    Forgiving { time_for_a_statement: Limit, hooks: Vec<Hook> },
}

/// What a file turned out to hold.
#[derive(Default)]
pub(crate) struct Loaded {
    /// An adapter's functions come first.
    pub functions: Vec<Function>,
    /// A sentence for each thing that was left out, apart from a game of the student's own.
    pub skipped: Vec<String>,
    pub bad_cells: Vec<BadCell>,
    /// Why an import failed, if one did. The fault may be this machine's.
    pub failed_import: Option<String>,
    /// The trace of each import that failed in a file beside this one.
    pub failed_neighbours: Vec<String>,
    /// Whether pauses are not skipped after all, and no function can be replaced.
    pub is_unpatched: bool,
}

/// An outermost statement that did not end well.
struct Failed {
    fault: Fault,
    /// It ended the process, and so is never run again.
    has_exited: bool,
    is_import: bool,
}

pub(crate) struct Runner {
    // It is declared first, so that it is killed before its files are deleted.
    running: Option<Child>,
    setup: Setup,
    loading: Loading,
    language: &'static dyn Language,
    file_name: String,
    texts: Vec<SourceText>,
    /// The runner keeps what it has compiled here, for its next start.
    folder: PathBuf,
    /// The runner starts its lines with this, so that no student's output is taken for one.
    prefix: String,
    opened: Opened,
    stand_ins: StandIns,
    is_loaded: bool,
    /// The function that has been prepared since the last load.
    prepared: Option<String>,
    /// By the statement's number.
    failed: BTreeMap<usize, Failed>,
}

impl Runner {
    /// Fails if the file does not compile.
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
        let mut runner = Runner {
            running: None,
            setup: setup.clone(),
            language: file.language,
            file_name: file.name(),
            texts: file.language.texts_to_open(file, adapter, hooks)?,
            loading,
            folder: tempfile::tempdir_in(setup.folder.path())?.keep(),
            prefix: format!("{:032x}", rand::random::<u128>()),
            opened: Opened::default(),
            stand_ins: StandIns::default(),
            is_loaded: false,
            prepared: None,
            failed: BTreeMap::new(),
        };
        runner.opened = runner.open().await?;
        Ok(runner)
    }

    /// Runs what stands outside the file's functions, and lists those.
    pub(crate) async fn list_functions(&mut self) -> Result<Loaded> {
        self.load().await?;
        let Listed { functions } =
            serde_json::from_value(self.ask_runner(json!(Request::ListFunctions)).await?)?;
        let mut loaded =
            Loaded { functions, is_unpatched: self.opened.is_unpatched, ..Loaded::default() };
        for cell in &self.opened.bad_cells {
            loaded.skipped.push(printable(&cell.why));
            loaded.bad_cells.push(cell.clone());
        }
        for (&number, Failed { fault, is_import, .. }) in &self.failed {
            if is_a_game(fault) {
                continue;
            }
            let place = &self.opened.statements[number].place;
            if *is_import {
                loaded.failed_import.get_or_insert(format!("{place}: {}", fault.summary()));
            } else {
                if let Fault::Crashed { trace, .. } = fault
                    && self.opened.statements[number].imports
                {
                    loaded.failed_neighbours.push(trace.clone());
                }
                loaded
                    .skipped
                    .push(format!("The statement at {place} was skipped: {}", fault.summary()));
            }
        }
        Ok(loaded)
    }

    /// Calls one of the student's functions. This fails only if the file can no longer be loaded.
    pub(crate) async fn call(
        &mut self,
        function: &Function,
        input: &Input,
        limit: Limit,
    ) -> Result<Called> {
        self.prepare(function).await?;
        let mut called = self.run(Request::Call { function: &function.id, input }, limit).await?;
        if called.shown.is_empty() {
            called.shown = self.language.show(&called.returned);
        }
        Ok(called)
    }

    /// The first value of each variable that a loop passes to one of these functions. Each function
    /// has the position of the argument to look at. Code that calls one of the `builders` is left out.
    pub(crate) async fn values_passed_in_a_loop(
        &mut self,
        functions: &BTreeMap<&str, usize>,
        builders: &[&str],
        limit: Limit,
    ) -> Result<Vec<Value>> {
        self.load().await?;
        let called = self.run(Request::ValuesPassedInALoop { functions, builders }, limit).await?;
        Ok(called.arguments_after)
    }

    /// Does all that must come before a call, so that none of it counts as the call's time.
    pub(crate) async fn prepare(&mut self, function: &Function) -> Result<()> {
        self.load().await?;
        if self.prepared.as_ref() != Some(&function.id) {
            let called =
                self.run(Request::Prepare { function: &function.id }, self.time_to_load()).await?;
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

    fn time_to_load(&self) -> Limit {
        match self.loading {
            Loading::Strict { time_to_load } => Limit::of(time_to_load),
            Loading::Forgiving { .. } => Limit::of(TIME_TO_LOAD),
        }
    }

    /// Starts a process, which compiles the file and runs none of it.
    async fn open(&mut self) -> Result<Opened> {
        let Setup { tool, purpose, .. } = &self.setup;
        let command = self.language.runner_command(tool, purpose, &self.prefix)?;
        self.running = Some(purpose.spawn(command, Some(self.prefix.clone()))?);
        self.is_loaded = false;
        let is_marking = matches!(self.loading, Loading::Forgiving { .. });
        let request = serde_json::to_value(Request::Open {
            files: &self.texts,
            folder: &self.folder,
            is_marking,
        })?;
        let opened: Opened = serde_json::from_value(self.ask_runner(request).await?)?;
        let Some(error) = opened.compiler_error.as_deref().map(printable) else {
            return Ok(opened);
        };
        if opened.lacks_a_library {
            bail!(
                "the file imports a library that this machine lacks; correct the import or take it out, or if the \
                 course allows that library, put it on the CLASSPATH\n{error}"
            );
        }
        let version = opened.version;
        bail!(Unrunnable(format!(
            "{DOES_NOT_COMPILE} with {version}; fix it and try again\n{error}"
        )))
    }

    async fn load(&mut self) -> Result<()> {
        // A statement that ends the process is left out of the next try, so this loop ends.
        while self.running.is_none() || !self.is_loaded {
            if self.running.is_none() {
                self.open().await?;
            }
            self.ask_runner(json!(Request::Load { replaced: &self.stand_ins.hooks })).await?;
            self.prepared = None;
            self.run_statements().await?;
            self.is_loaded = true;
        }
        Ok(())
    }

    async fn run_statements(&mut self) -> Result<()> {
        self.failed.retain(|_, failed| failed.has_exited);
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
            let called = self.run(Request::Run { number }, limit).await?;
            let Some(fault) = called.fault else { continue };
            if is_strict && !is_a_game(&fault) {
                bail!(self.failure_to_load(&fault, &called.printed));
            }
            // A library can also end the process, or hang, as it loads.
            let is_import = called.failed_import || (statement.imports && called.has_exited);
            self.failed.insert(number, Failed { fault, has_exited: called.has_exited, is_import });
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
    async fn run(&mut self, request: Request<'_>, limit: Limit) -> Result<Called> {
        let mut child = self.running.take().context("the runner has stopped")?;
        let request = serde_json::to_string(&request)?;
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
        Ok(called)
    }

    /// For a request that runs none of the student's code, and so must succeed.
    async fn ask_runner(&mut self, request: Value) -> Result<Value> {
        let mut child = self.running.take().context("the runner has stopped")?;
        let why = match within(
            self.time_to_load(),
            exchange(&mut child, request.to_string(), &self.stand_ins),
        )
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

/// Sends a request and waits for its reply, or for the end of the process. The runner's own
/// questions are answered meanwhile.
async fn exchange(
    child: &mut Child,
    mut line: String,
    stand_ins: &StandIns,
) -> Result<Value, ExitStatus> {
    loop {
        let reply: Value = match child.ask(&line).await {
            Reply::Line(reply) => serde_json::from_str(&reply).unwrap_or_default(),
            Reply::Exited(status) => return Err(status),
        };
        if reply.get("question").is_none() {
            return Ok(reply);
        }
        let answer = match Question::deserialize(&reply) {
            Ok(Question::StandIn { name, arguments }) => {
                json!(stand_ins.answerer.as_ref().and_then(|answer| answer(&name, &arguments)))
            }
            Ok(Question::Decode { bytes }) => json!(decode(&bytes).0),
            Ok(Question::Signal { process, signal }) => json!(signal_own_process(process, signal)),
            Err(_) => Value::Null,
        };
        line = json!({ "answer": answer }).to_string();
    }
}
