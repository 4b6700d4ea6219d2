//! One suite for both runners. The same file is written in each language, and must behave alike.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::call::{Called, Input};
use super::child::Reply;
use super::function::Function;
use super::launch::{Purpose, Setup};
use super::runner::{Loading, Runner};
use super::stand_in::{Answer, Hook, StandIns};
use super::timer::Limit;
use super::{Fault, SourceFile, Unrunnable};

const JAVA: &str = r#"
    import java.time.Duration;
    public class Lab {
        static java.util.Scanner in = new java.util.Scanner(System.in);
        static int calls;
        public Lab() {}
        static String echo(String text) { System.out.println(text); return text; }
        static void fill(String[] items) { items[1] = "X"; }
        static int count() { return ++calls; }
        static int crash() { return (new int[0])[1]; }
        static String ask() { in.nextLine(); return in.nextLine(); }
        static void spin() { while (true); }
        static void quit() { Runtime.getRuntime().halt(3); }
        static void pause() throws Exception {
            Thread.sleep (60_000);
            java.util.concurrent.TimeUnit.SECONDS.sleep(60);
        }
        static long clock() { return System.currentTimeMillis() / 1000; }
        static int minus(int a, int b) { return 0; }
        static int caller() { return minus(5, 3); }
        static int other() { return minus(1, 1) + 7; }
    }"#;

const PYTHON: &str = "
import os, time
calls = 0
def echo(text): print(text); return text
def fill(items): items[1] = 'X'
def count(): global calls; calls += 1; return calls
def crash(): return [][1]
def ask(): input(); return input()
def spin():
    while True: pass
def quit(): os._exit(3)
def pause(): time.sleep(60)
def clock(): return int(time.time())
def minus(a, b): return 0
def caller(): return minus(b=3, a=5)
def other(): return minus(1, 1) + 7
";

const LIMIT: Limit = Limit { time: Duration::from_secs(30), running: Duration::from_secs(1) };

struct Running {
    runner: Runner,
    functions: Vec<Function>,
}

impl Running {
    async fn call_with(&mut self, name: &str, arguments: Vec<Value>, typed: &[&str]) -> Called {
        let function = self.functions.iter().find(|function| function.name == name).unwrap();
        let typed = typed.iter().map(|line| line.to_string()).collect();
        self.runner.call(function, &Input { arguments, typed, recipe: None }, LIMIT).await.unwrap()
    }

    async fn call(&mut self, name: &str) -> Called {
        self.call_with(name, Vec::new(), &[]).await
    }
}

fn hooks() -> Vec<Hook> {
    let hook = |name: &str| Hook { name: name.into(), is_method: false, parameters: Vec::new() };
    // A constructor can have no hook, and must not cost the others theirs.
    vec![hook("minus"), hook("Lab")]
}

async fn start(file: &SourceFile, setup: &Setup) -> anyhow::Result<Runner> {
    Runner::start(
        file,
        None,
        setup,
        Loading::Forgiving { time_for_a_statement: LIMIT, hooks: hooks() },
    )
    .await
}

async fn values_and_output_come_back(running: &mut Running) {
    let text = "é \"\\ 😀";
    let called = running.call_with("echo", vec![json!(text)], &[]).await;
    assert!(called.returned == text && called.printed.contains(&text.to_owned()));
    let called = running.call_with("fill", vec![json!(["a", "b"])], &[]).await;
    assert_eq!((called.returned, called.arguments_after), (Value::Null, vec![json!(["a", "X"])]));
}

async fn state_lasts_until_a_reload(running: &mut Running) {
    running.call("count").await;
    assert_eq!(running.call("count").await.returned, 2);
    running.runner.reload();
    assert_eq!(running.call("count").await.returned, 1);
}

async fn the_keyboard_gives_a_line_at_a_time(running: &mut Running) {
    let called = running.call_with("ask", Vec::new(), &["a", "b", "c"]).await;
    assert!(called.returned == "b" && called.lines_read == 2);
    let called = running.call_with("ask", Vec::new(), &["a"]).await;
    assert!(matches!(called.fault, Some(Fault::AskedAgain)));
}

async fn a_fault_costs_only_its_own_call(running: &mut Running) {
    let crash = running.call("crash").await;
    assert!(!crash.failed_import);
    assert!(
        matches!(crash.fault, Some(Fault::Crashed { kind, trace }) if kind.contains("Index") && trace.contains("crash"))
    );
    assert!(matches!(running.call("spin").await.fault, Some(Fault::TimedOut { .. })));
    assert!(
        matches!(running.call("quit").await.fault, Some(Fault::Exited(status)) if status.code() == Some(3))
    );
    assert_eq!(running.call("count").await.returned, 1);
}

async fn pauses_are_skipped_and_the_clock_moves_on(running: &mut Running) {
    assert!(running.call("pause").await.fault.is_none());
    let earlier = running.call("clock").await.returned.as_i64().unwrap();
    assert!(running.call("clock").await.returned.as_i64().unwrap() > earlier);
}

async fn a_stand_in_answers_only_what_it_knows(running: &mut Running) {
    let answerer = |_: &str, arguments: &[Value]| {
        (arguments == [5, 3]).then(|| Answer { returns: json!(2), changes: None })
    };
    running.runner.use_stand_ins(StandIns { hooks: hooks(), answerer: Some(Arc::new(answerer)) });
    let called = running.call("caller").await;
    assert!(called.returned == 2 && called.stand_ins_called == ["minus"]);
    assert_eq!(running.call("other").await.returned, 7);
    running.runner.use_stand_ins(StandIns::default());
    assert_eq!(running.call("caller").await.returned, 0);
}

async fn an_unknown_request_is_refused(file: &SourceFile, setup: &Setup) {
    let command = file.language.runner_command(&setup.tool, &setup.purpose, "prefix").unwrap();
    let mut child = setup.purpose.spawn(command, Some("prefix".into())).unwrap();
    assert!(matches!(child.ask(r#"{"verb":"watch"}"#).await, Reply::Exited(_)));
    assert!(child.take_output().concat().contains("there is no request watch"));
}

/// It is one test, because a process can run only one program at a time.
#[tokio::test]
#[ignore = "needs Java and Python"]
async fn both_runners_behave_alike() {
    for (name, text) in [("Lab.java", JAVA), ("lab.py", PYTHON)] {
        println!("{name}");
        let file = SourceFile::from_text(name.as_ref(), text.into()).unwrap();
        let setup = Setup::new(file.language, Purpose::Check).await.unwrap();
        let mut runner = start(&file, &setup).await.unwrap();
        let loaded = runner.list_functions().await.unwrap();
        assert!(
            !loaded.is_unpatched && loaded.skipped.is_empty() && loaded.failed_import.is_none()
        );
        let mut running = Running { runner, functions: loaded.functions };
        values_and_output_come_back(&mut running).await;
        state_lasts_until_a_reload(&mut running).await;
        the_keyboard_gives_a_line_at_a_time(&mut running).await;
        a_fault_costs_only_its_own_call(&mut running).await;
        pauses_are_skipped_and_the_clock_moves_on(&mut running).await;
        a_stand_in_answers_only_what_it_knows(&mut running).await;
        drop(running);

        an_unknown_request_is_refused(&file, &setup).await;
        let broken = SourceFile::from_text(name.as_ref(), text.replacen('(', "", 2)).unwrap();
        assert!(start(&broken, &setup).await.is_err_and(|error| error.is::<Unrunnable>()));
    }
}
