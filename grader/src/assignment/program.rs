//! A student's file while it runs. The checks are plain code, so each call here waits for its answer.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use serde_json::Value;
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;

use crate::run::call::{Called, Input};
use crate::run::function::Function;
use crate::run::runner::{Loaded, Runner};
use crate::run::stand_in::StandIns;
use crate::run::timer::Limit;

/// The methods do what those of `Runner` do. The tests of the roles have a closure in its place.
pub(super) trait Program {
    fn list_functions(&mut self) -> Result<Loaded>;

    fn call(&mut self, function: &Function, input: &Input, limit: Limit) -> Result<Called>;

    fn values_passed_in_a_loop(
        &mut self,
        functions: &BTreeMap<&str, usize>,
        builders: &[&str],
        limit: Limit,
    ) -> Result<Vec<Value>>;

    fn reload(&mut self);

    fn use_stand_ins(&mut self, stand_ins: StandIns);
}

/// Lets plain code wait for a future, until the marking is stopped.
#[derive(Clone, Copy)]
pub(super) struct Waiter<'a> {
    pub runtime: &'a Runtime,
    pub stop: &'a CancellationToken,
}

impl Waiter<'_> {
    pub(super) fn wait_for<T>(self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let outcome = self.runtime.block_on(self.stop.run_until_cancelled(work));
        outcome.unwrap_or_else(|| Err(anyhow!("the marking was stopped")))
    }
}

/// The real thing: a runner in a process of its own.
pub(super) struct RunningFile<'a> {
    pub runner: Runner,
    pub waiter: Waiter<'a>,
}

impl Program for RunningFile<'_> {
    fn list_functions(&mut self) -> Result<Loaded> {
        self.waiter.wait_for(self.runner.list_functions())
    }

    fn call(&mut self, function: &Function, input: &Input, limit: Limit) -> Result<Called> {
        self.waiter.wait_for(self.runner.call(function, input, limit))
    }

    fn values_passed_in_a_loop(
        &mut self,
        functions: &BTreeMap<&str, usize>,
        builders: &[&str],
        limit: Limit,
    ) -> Result<Vec<Value>> {
        self.waiter.wait_for(self.runner.values_passed_in_a_loop(functions, builders, limit))
    }

    fn reload(&mut self) {
        self.runner.reload();
    }

    fn use_stand_ins(&mut self, stand_ins: StandIns) {
        self.runner.use_stand_ins(stand_ins);
    }
}
