//! A student whose functions are closures. Their board is a list of nine, with a dot for a free square.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use anyhow::Result;
use serde_json::Value;

use crate::assignment::board::{Board, index};
use crate::assignment::marker::mark_work;
use crate::assignment::program::Program;
use crate::assignment::work::{Conditions, Work};
use crate::assignment::{Scorecard, parse};
use crate::run::call::{Called, Input};
use crate::run::function::Function;
use crate::run::runner::Loaded;
use crate::run::stand_in::StandIns;
use crate::run::timer::Limit;
use crate::run::{Fault, SourceFile};

/// One call, as the student's function sees it.
pub(super) struct Call {
    pub arguments: Vec<Value>,
    typed: VecDeque<String>,
    called: Called,
}

pub(super) type Body = fn(&mut Call) -> Value;

impl Call {
    /// The first argument, such as `X...O....`.
    pub(super) fn cells(&self) -> String {
        self.arguments[0].as_array().unwrap().iter().filter_map(Value::as_str).collect()
    }

    pub(super) fn free(&self) -> Vec<usize> {
        self.cells().match_indices('.').map(|(at, _)| at).collect()
    }

    pub(super) fn has_line(&self, mark: &str) -> bool {
        let cells = self.cells();
        let is_line = |line: &str| {
            line.bytes().all(|digit| cells[usize::from(digit - b'0')..].starts_with(mark))
        };
        "012 345 678 036 147 258 048 246".split(' ').any(is_line)
    }

    pub(super) fn best_square(&self) -> usize {
        let board = Board(self.cells().replace('.', " ").into_bytes().try_into().unwrap());
        let prospects = board.game().unwrap().prospects();
        prospects.iter().max_by_key(|(_, value)| value).map_or(0, |(square, _)| index(*square))
    }

    /// The second argument, if it is a position on the board.
    pub(super) fn position(&self) -> Option<usize> {
        self.arguments[1].as_u64().map(|at| at as usize).filter(|&at| at < 9)
    }

    pub(super) fn put(&mut self, at: Option<usize>, mark: impl Into<Value>) -> Value {
        if let Some(at) = at {
            self.arguments[0][at] = mark.into();
        }
        Value::Null
    }

    pub(super) fn print(&mut self, line: &str) {
        self.called.printed.push(line.to_owned());
    }

    /// `None` if nothing more was typed.
    pub(super) fn read(&mut self) -> Option<String> {
        self.called.lines_read += 1;
        if self.typed.is_empty() {
            self.called.fault = Some(Fault::AskedAgain);
        }
        self.typed.pop_front()
    }

    /// Reads until it has one of these numbers.
    pub(super) fn read_one_of(&mut self, allowed: &[usize]) -> Option<usize> {
        loop {
            if let Ok(number) = self.read()?.parse()
                && allowed.contains(&number)
            {
                return Some(number);
            }
        }
    }
}

struct Closures(Vec<(Function, Body)>);

impl Program for Closures {
    fn list_functions(&mut self) -> Result<Loaded> {
        let functions = self.0.iter().map(|(function, _)| function.clone()).collect();
        Ok(Loaded { functions, ..Loaded::default() })
    }

    fn call(&mut self, function: &Function, input: &Input, _: Limit) -> Result<Called> {
        let (_, body) = self.0.iter().find(|(own, _)| own.name == function.name).unwrap();
        let mut call = Call {
            arguments: input.arguments.clone(),
            typed: input.typed.clone().into(),
            called: Called::default(),
        };
        let returned = body(&mut call);
        let mut called = call.called;
        called.shown = returned.to_string();
        called.is_true = returned == true;
        called.returned = returned;
        called.arguments_after = call.arguments;
        Ok(called)
    }

    fn values_passed_in_a_loop(
        &mut self,
        _: &BTreeMap<&str, usize>,
        _: &[&str],
        _: Limit,
    ) -> Result<Vec<Value>> {
        Ok(Vec::new())
    }

    fn reload(&mut self) {}

    fn use_stand_ins(&mut self, _: StandIns) {}
}

/// `parts` is the end of the assignment's file. There is a body for each part, in order. The two
/// texts are never run: they show only which functions are still as they were handed out.
pub(super) fn mark(parts: &str, bodies: &[Body], starter: &str, own_text: &str) -> Scorecard {
    let file = format!(
        "name = 'Lab'\nstarter = 'a.py'\n[board]\nform = 'list'\nfree = '.'\nx = 'X'\no = 'O'\n{parts}"
    );
    let assignment = parse(file.as_bytes(), &|_| Ok(starter.into())).unwrap();
    let mut program = Closures(Vec::new());
    for (part, &body) in assignment.parts.iter().zip(bodies) {
        let function = Function {
            name: part.name().into(),
            parameters: vec!["*all".into()],
            ..Function::default()
        };
        program.0.push((function, body));
    }
    let source = SourceFile::from_bytes("a.py".as_ref(), own_text.as_bytes()).unwrap();
    let conditions = Conditions { timeout: Duration::MAX, end_of_searching: None, ascii: true };
    let work = Work::load(&mut program, &assignment, &source, conditions).unwrap();
    mark_work(&mut program, &work).unwrap()
}
