//! `clicker runs`, `clicker compare` and `clicker report`

use std::path::PathBuf;

use clicker_engine::review::{self, Entry, StepDifference};
use clicker_engine::run::Step;
use clicker_engine::store;
use clicker_engine::text::shorten;
use serde_json::json;

use crate::exit::{Exit, Result};
use crate::setup::{Common, open_run};
use crate::terminal::{self, print};

#[derive(clap::Args)]
pub struct ListArgs {
    /// Only runs with all of these words in their goal, outcome or answer
    search: Vec<String>,
}

pub fn list(args: ListArgs, common: &Common) -> Result {
    let entries = review::list(&common.settings()?.home, &args.search.join(" "));
    let row = |entry @ Entry { folder, about, problem, steps, .. }: &Entry| {
        let said = about.as_ref().map(|about| shorten(&about.goal, 80)).or(problem.clone()).unwrap_or_default();
        [
            folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            entry.standing(),
            steps.to_string(),
            said,
        ]
    };
    match (common.json, entries.is_empty()) {
        (true, _) => terminal::print_json(&json!({"runs": entries})),
        (false, true) => print("No saved run matches."),
        (false, false) => {
            print(terminal::table(["run", "outcome", "steps", "goal"], entries.iter().map(row)).trim_fmt())
        }
    }
    Ok(Exit::Success)
}

#[derive(clap::Args)]
pub struct CompareArgs {
    left: PathBuf,
    right: PathBuf,
}

pub fn compare(args: CompareArgs, common: &Common) -> Result {
    let settings = common.settings()?;
    let (left, right) = (open_run(&settings, &args.left)?, open_run(&settings, &args.right)?);
    let steps = |run: &store::RunFolder| -> Vec<_> {
        run.steps().filter_map(|step| step.map_err(terminal::say).ok()).collect()
    };
    let (left_steps, right_steps) = (steps(&left), steps(&right));
    let comparison = review::compare(&left_steps, &right_steps);
    let parting =
        comparison.parts_at.map(|at| comparison.pairs[at as usize]).and_then(|pair| pair.left.zip(pair.right));
    let difference = parting.map(|(a, b)| review::compare_steps((&left, a), (&right, b))).transpose()?;
    if common.json {
        terminal::print_json(
            &json!({"pairs": comparison.pairs, "parts_at": comparison.parts_at, "difference": difference}),
        );
        return Ok(Exit::Success);
    }
    let side = |steps: &[Step], number| {
        let step = steps.iter().find(|step| Some(step.number) == number);
        step.map(|step| format!("{}. {}", step.number, shorten(&step.action(), 50))).unwrap_or_default()
    };
    let rows = comparison.pairs.iter().map(|pair| {
        [side(&left_steps, pair.left), if pair.same { "=" } else { "≠" }.into(), side(&right_steps, pair.right)]
    });
    print(terminal::table(["left", "", "right"], rows).trim_fmt());
    difference.iter().for_each(print_difference);
    Ok(Exit::Success)
}

fn print_difference(StepDifference { items, payload, shifts }: &StepDifference) {
    const SHOWN: usize = 8;
    let percent = |p: Option<f64>| p.map_or("   -".into(), |p| format!("{p:.2}"));
    print("\nWhere they first part:");
    for shift in shifts.iter().take(SHOWN) {
        print(format_args!(
            "  {} → {}  {} {}",
            percent(shift.left),
            percent(shift.right),
            shift.question,
            shorten(&shift.option, 90)
        ));
    }
    for (side, list) in [("left", &items.gone), ("right", &items.appeared)] {
        list.iter().take(SHOWN).for_each(|item| print(format_args!("  only {side}: {}", shorten(&item.label(), 90))));
    }
    for line in payload.iter().take(SHOWN) {
        print(format_args!("  payload {} {}", if line.is_left { '-' } else { '+' }, shorten(&line.text, 100)));
    }
}

#[derive(clap::Args)]
pub struct ReportArgs {
    /// The run's folder, or its name in `clicker runs`
    run: PathBuf,
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,
}

pub fn report(args: ReportArgs, common: &Common) -> Result {
    let engine = common.engine()?;
    let bar = indicatif::ProgressBar::no_length();
    let html = engine.report(&open_run(&engine.settings, &args.run)?, |done, of| {
        bar.set_length(of.into());
        bar.set_position(done.into());
    })?;
    bar.finish_and_clear();
    store::write(&args.out, html.as_bytes())?;
    terminal::print_path(common.json, &args.out);
    Ok(Exit::Success)
}
