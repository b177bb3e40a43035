//! `clicker replay`

use std::path::PathBuf;

use clicker_engine::Error;
use clicker_engine::review::{Fact, Replayed, WhatIf};
use clicker_engine::run::{Calls, Outcome, Step, StepTiming, Summary};
use serde_json::json;

use super::run::{print_distributions, report, step_line};
use crate::exit::{Exit, Result};
use crate::setup::{Common, open_run};
use crate::terminal::{self, print, say};

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder, or its name in `clicker runs`
    run: PathBuf,
    /// Only this step
    #[arg(long, value_name = "N")]
    step: Option<u32>,
    /// Another goal
    #[arg(long, value_name = "TEXT")]
    goal: Option<String>,
    /// One next move in words, as the writer would give
    #[arg(long, value_name = "TEXT")]
    focus: Option<String>,
    /// Switch a fact off: rows, dates, states or history
    #[arg(long, value_name = "FACT")]
    without: Vec<Fact>,
    /// Switch an item off
    #[arg(long, value_name = "INDEX", requires = "step")]
    without_item: Vec<u32>,
}

pub fn run(args: Args, common: &Common) -> Result {
    let engine = common.engine_with_consent()?;
    let run = open_run(&engine.settings, &args.run)?;
    let Args { goal, focus, without: without_facts, without_item: without_items, .. } = args;
    let what_if = WhatIf { goal, focus, without_facts, without_items, classifier: common.classifier };
    engine.settings.notes.iter().for_each(|note| say(format_args!("note: {note}")));

    let numbers: Vec<_> = args.step.map_or_else(|| run.step_numbers().collect(), |step| vec![step]);
    let mut replays = Vec::new();
    for &number in &numbers {
        match engine.replay(&run, number, &what_if) {
            Ok(replayed) => replays.push(replayed),
            Err(error @ (Error::Damaged { .. } | Error::Picture { .. } | Error::File { .. })) if numbers.len() > 1 => {
                say(format_args!("step {number}: {error}"))
            }
            Err(error) => return Err(error.into()),
        }
    }

    let steps: Vec<_> = replays.iter().map(as_step).collect();
    let identical = replays.iter().filter(|replayed| replayed.identical).count();
    let answer = format!("{identical} of {} steps have exactly the saved probabilities.", numbers.len());
    if common.json {
        let classifier_ms = steps.iter().map(|step| step.timing_ms.decide).sum();
        let calls = Calls { classifier: steps.len() as u32, classifier_ms, ..Calls::default() };
        let summary = Summary {
            outcome: Outcome::DryRun,
            answer,
            folder: run.path().into(),
            calls,
            calls_line: calls.to_string(),
        };
        let mut report = report(&summary, &steps);
        for (at, Replayed { then, identical, .. }) in replays.iter().enumerate() {
            let saved = json!({"kind": then.kind, "item": then.item, "confidence": then.confidence, "probabilities": then.decision.probabilities});
            (report["steps"][at]["saved"], report["steps"][at]["identical"]) = (saved, json!(identical));
        }
        terminal::print_json(&report);
    } else {
        replays.iter().zip(&steps).for_each(|(replayed, step)| print_replay(replayed, step, numbers.len() == 1));
        print(answer);
    }
    Ok(if replays.len() == numbers.len() { Exit::Success } else { Exit::BadInput })
}

/// The step as it would have been decided, and not acted on.
fn as_step(Replayed { then, now, .. }: &Replayed) -> Step {
    Step {
        notes: now.split.iter().cloned().collect(),
        timing_ms: StepTiming { decide: now.decide_ms, ..StepTiming::default() },
        ..Step::decided(then.number, now.item.clone(), now.decision.clone())
    }
}

fn print_replay(Replayed { then, now, state, identical }: &Replayed, step: &Step, in_full: bool) {
    print(step_line(step));
    if !identical {
        print(format_args!("     was: {}  confidence {:.2}", then.action(), then.confidence));
    }
    now.split.iter().for_each(|split| print(format_args!("     {split}")));
    if in_full {
        print_distributions(&now.decision.probabilities, &state.items, &state.offscreen);
    }
}
