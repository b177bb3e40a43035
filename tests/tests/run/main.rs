//! `clicker run` on practice pages in a real Chromium. Where a test is about the loop and not about choosing, a
//! scripted classifier on loopback does the choosing.

mod actions;
mod bad_input;
mod doctor;
mod faults;
mod people;
mod review;
mod stalls;
mod traps;

use std::process::{Command, Output};

use clicker_tests::{Answer, Asked, Desk, Provider, Site};
use serde_json::Value;

struct Stage {
    desk: Desk,
    site: Site,
}

impl Stage {
    fn on(page: &str) -> Self {
        let (desk, site) = (Desk::new(), Site::new());
        desk.chromium(&site.url(&format!("loop/{page}")));
        Self { desk, site }
    }

    fn command(&self, goal: &str, classifier: Option<&Provider>) -> Command {
        let mut command = self.desk.clicker();
        command.args([goal, "--act", "--json"]).envs(classifier.map(|it| ("TYPESAFE_BASE_URL", it.url())));
        command
    }

    fn run(&self, goal: &str, classifier: Option<&Provider>) -> Value {
        result(&self.command(goal, classifier).output().unwrap())
    }
}

/// Picks these options step by step, and the last of them ever after.
fn script(steps: &'static [&'static [&'static str]]) -> Provider {
    Provider::start(|asked: &Asked, step| Answer::Json(asked.choose(steps[step.min(steps.len() - 1)])))
}

#[track_caller]
fn result(output: &Output) -> Value {
    eprintln!("{}", String::from_utf8_lossy(&output.stderr));
    let run: Value = serde_json::from_slice(&output.stdout).expect("standard output is one JSON value");
    let code = match run["outcome"].as_str().unwrap() {
        "done" | "dry_run" => 0,
        "aborted" => 130,
        _ => 1,
    };
    assert_eq!(output.status.code(), Some(code));
    run
}

fn kinds(run: &Value) -> Vec<&str> {
    run["steps"].as_array().unwrap().iter().map(|step| step["kind"].as_str().unwrap()).collect()
}
