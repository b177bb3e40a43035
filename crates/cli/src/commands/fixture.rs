//! `clicker fixture`

use std::path::PathBuf;

use clicker_engine::Error;
use clicker_engine::fixture::{self, Labels, Place};
use clicker_screen::Kind;

use crate::exit::{Exit, Result};
use crate::setup::{Common, open_run};
use crate::terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Turn a step of a run into a masked fixture. With no --kind and no --item, what the step did is taken as right
    Add {
        /// The run's folder, or its name in `clicker runs`
        run: PathBuf,
        /// The step, counted from 1
        #[arg(long, value_name = "N")]
        step: u32,
        /// The right kind of action, such as click_item, scroll_down, done or none
        #[arg(long)]
        kind: Option<Kind>,
        /// A right target; repeat it for others. For press_offscreen, an off-screen control
        #[arg(long, value_name = "INDEX")]
        item: Vec<u32>,
        /// Free text to keep with the labels
        #[arg(long, value_name = "TEXT", default_value = "")]
        note: String,
        /// Where it goes [default: the folder that the app's Fixtures view opens]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}

pub fn run(Command::Add { run, step, kind, item, note, out }: Command, common: &Common) -> Result {
    let engine = common.engine()?;
    let run = open_run(&engine.settings, &run)?;
    let (taken, state) = (run.step(step)?, run.inputs(step)?.state);
    let mut labels = Labels { note, ..Labels::of(&taken) };
    if !item.is_empty() {
        let kind = kind.unwrap_or(if taken.kind.aims_at_item() { taken.kind } else { Kind::ClickItem });
        let list = match kind {
            Kind::PressOffscreen => &state.offscreen,
            kind if kind.aims_at_item() => &state.items,
            kind => return Err(format!("{kind} has no target, so --item cannot go with it").into()),
        };
        let place = |&index: &u32| {
            list.iter().find(|item| item.index == index).map(Place::from).ok_or(Error::NoSuchItem(index))
        };
        (labels.kind, labels.targets) = (Some(kind), item.iter().map(place).collect::<clicker_engine::Result<_>>()?);
    } else if let Some(kind) = kind.filter(|&kind| kind != taken.kind) {
        labels.kind = Some(kind);
        labels.targets.retain(|_| kind.aims_at_item() && taken.kind.aims_at_item());
    }
    let out = out.unwrap_or_else(|| fixture::root(&engine.settings.home));
    terminal::print_path(common.json, &engine.add_step_as_fixture(&out, &run, step, &labels)?);
    Ok(Exit::Success)
}
