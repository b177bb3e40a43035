//! `clicker run`: the terminal as a listener of the run loop.

use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use clicker_desktop::connect;
use clicker_engine::decide::{Context, split_vote};
use clicker_engine::marker::Status;
use clicker_engine::run::{self, Control, Event, Operator, Options, Outcome, Step, Subject, Summary};
use clicker_engine::store::{self, RunFolder};
use clicker_engine::text::shorten;
use clicker_screen::{Distribution, Item, Probabilities};
use serde_json::{Value, json};

use crate::exit::{Exit, Result};
use crate::setup::{Acting, Common, kill_switch, window_of_file};
use crate::terminal::{self, print, say};

#[derive(clap::Args)]
pub struct Args {
    /// What to do, in words
    goal: String,
    /// Use the real mouse and keyboard. To stop, push the pointer into the top-left corner
    #[arg(long)]
    act: bool,
    /// Stop after this many steps
    #[arg(long, default_value_t = 100, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    steps: u32,
    /// Take no action with less confidence than this
    #[arg(long, default_value_t = 0.4, value_name = "P", value_parser = probability)]
    min_confidence: f64,
    /// How often the writer may send the classifier back to work
    #[arg(long, default_value_t = 10, value_name = "N")]
    handoffs: u32,
    /// Wait this much longer after each action
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    delay: Option<Duration>,
    /// Save the run in this new or empty folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Decide on this file in place of the screen
    #[arg(long, value_name = "FILE", conflicts_with_all = ["act", "window"])]
    image: Option<PathBuf>,
    /// The app that the image shows
    #[arg(long, value_name = "NAME", requires = "image")]
    app: Option<String>,
    /// The address of the page that the image shows
    #[arg(long, requires = "image")]
    url: Option<String>,
}

fn probability(text: &str) -> Result<f64> {
    Some(text.parse()?).filter(|p| (0.0..=1.0).contains(p)).ok_or_else(|| "it must be from 0 to 1".into())
}

fn seconds(text: &str) -> Result<Duration> {
    let delay = Duration::try_from_secs_f64(text.parse()?).ok();
    delay.filter(|delay| delay.as_secs() <= 3600).ok_or_else(|| "it must be from 0 to 3600".into())
}

pub fn run(args: Args, common: &Common) -> Result {
    let engine = common.engine_with_consent()?;
    Context::new(&args.goal, &engine.settings)?;
    let Args { goal, steps, min_confidence, handoffs, out, .. } = args;
    let options = Options { goal, steps, min_confidence, handoffs, delay: args.delay.unwrap_or_default(), out };
    let kill = kill_switch()?;
    let (controls, received) = mpsc::channel();

    let bar = controls.clone();
    let acting = args
        .act
        .then(|| Acting::start(common.address()?, kill.clone(), move |pressed| drop(bar.send(pressed))))
        .transpose()?;
    let title = common.window.as_deref();
    let subject = match (&acting, &args.image) {
        (Some(Acting { hands, .. }), _) => Subject::Act { hands, window: hands.desktop.target(title)? },
        (None, Some(path)) => Subject::Picture {
            image: store::read_picture(path)?,
            window: window_of_file(path, args.app.as_deref()),
            url: args.url,
        },
        (None, None) => {
            let desktop = connect(&common.address()?)?;
            Subject::Watch { window: desktop.target(title)?, desktop }
        }
    };

    let mut status = Status::default();
    let mut operator = Operator::new(kill.clone(), received, |event| {
        narrate(event, &controls);
        if let (true, Some(acting)) = (status.follow(event), &acting) {
            acting.show(&status);
        }
    });
    operator.attended = terminal::is_attended();
    let summary = match run::run(&engine, subject, &options, operator) {
        Err(error) if kill.tripped().is_some() => {
            say(error);
            return Ok(Exit::Aborted);
        }
        summary => summary?,
    };
    drop(acting);

    let folder = RunFolder::open(&summary.folder)?;
    let steps: Vec<_> = folder.steps().collect::<clicker_engine::Result<_>>()?;
    if common.json {
        terminal::print_json(&report(&summary, &steps));
        say(&summary.calls_line);
    } else {
        if let (Outcome::DryRun | Outcome::LowConfidence, Some(step)) = (summary.outcome, steps.last()) {
            let state = folder.inputs(step.number)?.state;
            print_distributions(&step.decision.probabilities, &state.items, &state.offscreen);
            split_vote(&state, &step.decision.probabilities).into_iter().for_each(print);
        }
        print(format_args!(
            "{}: {}\nsaved in {}\n{}",
            summary.outcome,
            summary.answer,
            summary.folder.display(),
            summary.calls_line
        ));
    }
    Ok(match summary.outcome {
        Outcome::Done | Outcome::DryRun => Exit::Success,
        Outcome::Aborted => Exit::Aborted,
        _ => Exit::Failure,
    })
}

pub fn step_line(step: &Step) -> String {
    format!("{:>3}. {}  confidence {:.2}", step.number, shorten(&step.action(), 100), step.confidence)
}

fn narrate(event: &Event, controls: &Sender<Control>) {
    // On a thread, so that the kill switch still ends a run that is waiting for a reply.
    let prompt = |question: String, reply: fn(String) -> Control| {
        say(question);
        let controls = controls.clone();
        std::thread::spawn(move || controls.send(reply(terminal::read_line())));
    };
    match event {
        Event::Note(note) => say(format_args!("note: {note}")),
        Event::Decided(step) => say(step_line(step)),
        Event::Updated(step) => match (&step.handoff, step.changed) {
            (Some(handoff), _) => {
                handoff.focus.iter().for_each(|focus| say(format_args!("     the writer says: {focus}")))
            }
            (None, Some(changed)) => {
                let typed = step.text.iter().map(|text| format!("'{}'", shorten(text, 80)));
                let effect = step.problem.clone().or((!changed).then(|| "nothing changed".into()));
                typed.chain(effect).for_each(|line| say(format_args!("     {line}")));
            }
            (None, None) => {}
        },
        Event::Paused(_) => say("     paused; go on from the bar in the corner"),
        Event::Confirm(question) => {
            prompt(format!("{question} [y/N]"), |line| Control::Confirm(terminal::is_yes(&line)))
        }
        Event::Question(question) => prompt(format!("{question} (an empty reply declines)"), Control::Reply),
        Event::Started { .. } | Event::Resumed | Event::Finished(_) => {}
    }
}

pub fn report(summary: &Summary, steps: &[Step]) -> Value {
    let step = |step: &Step| {
        json!({
            "number": step.number,
            "kind": step.kind,
            "item": step.item,
            "text": step.text,
            "confidence": step.confidence,
            "probabilities": step.decision.probabilities,
            "acted": step.acted,
            "changed": step.changed,
            "problem": step.problem,
            "handoff": step.handoff,
            "notes": step.notes,
            "timing_ms": step.timing_ms,
        })
    };
    json!({
        "outcome": summary.outcome,
        "answer": summary.answer,
        "folder": summary.folder.to_string_lossy(),
        "calls": summary.calls,
        "steps": steps.iter().map(step).collect::<Vec<_>>(),
    })
}

/// The likeliest few options of `kind`, and of the question that says where it would land.
pub fn print_distributions(probabilities: &Probabilities, items: &[Item], offscreen: &[Item]) {
    let bars = |title: &str, distribution: &Distribution, list: &[Item]| {
        print(title);
        for (option, p) in distribution.ranked().into_iter().take(5) {
            let label =
                list.iter().find(|item| item.index.to_string() == option).map(Item::option_text).unwrap_or_default();
            let bar = "█".repeat((p * 20.0).round() as usize);
            print(format!("  {p:.2} {bar:<20} {option} {}", shorten(&label, 90)).trim_end());
        }
    };
    bars("kind", &probabilities.kind, &[]);
    match probabilities.kind() {
        clicker_screen::Kind::PressOffscreen => bars("offscreen", &probabilities.offscreen, offscreen),
        clicker_screen::Kind::UseBrowser => bars("site", &probabilities.site, &[]),
        _ => bars("item", &probabilities.item, items),
    }
}
