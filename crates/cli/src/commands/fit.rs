//! `clicker fit`

use std::path::PathBuf;

use clicker_engine::fixture::{self, Score};
use clicker_models::Weights;

use crate::exit::{Exit, Result};
use crate::setup::Common;
use crate::terminal::{self, print, say};

#[derive(clap::Args)]
pub struct Args {
    /// A folder of fixtures, searched to any depth
    dir: PathBuf,
    /// Start from weights that were never fitted, in place of those in use
    #[arg(long)]
    afresh: bool,
    /// Write the weights here, and leave those in use alone
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, common: &Common) -> Result {
    let engine = common.engine()?;
    let start = if args.afresh { Weights::unfitted() } else { engine.embedded()?.weights() };
    let file = args.out.unwrap_or_else(|| fixture::weights_file(&engine.settings.home));
    let fitting = engine.fit_from(start, &args.dir, &file)?;
    fitting.broken.iter().for_each(|why| say(format_args!("left out: {why}")));
    if common.json {
        terminal::print_json(&fitting);
        return Ok(Exit::Success);
    }
    let row = |(name, score): (&str, &Score)| {
        [name.to_owned(), format!("{:.1}%", 100.0 * score.top_1), format!("{:.3}", score.calibration_error)]
    };
    let rows = [("before", &fitting.before), ("after, cross-validated", &fitting.after)].map(row);
    print(terminal::table(["weights", "accuracy", "calibration error"], rows).trim_fmt());
    let decisions = fitting.after.decisions;
    match &fitting.saved {
        Some(file) => print(format_args!("Fitted to {decisions} decisions, and saved in {}", file.display())),
        None => print(format_args!("Over {decisions} decisions the new weights did worse, so the old ones stay")),
    }
    Ok(Exit::Success)
}
