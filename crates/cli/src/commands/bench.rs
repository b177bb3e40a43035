//! `clicker bench`

use std::path::PathBuf;

use clicker_desktop::connect;
use clicker_engine::marker::Status;
use clicker_engine::store;
use clicker_vision::picture;

use crate::exit::{Exit, Result};
use crate::setup::{Acting, Common, kill_switch};
use crate::terminal::{self, print};

#[derive(clap::Args)]
pub struct Args {
    /// Time the stages on this file in place of the front window
    #[arg(long, value_name = "FILE", conflicts_with_all = ["window", "act", "out"])]
    image: Option<PathBuf>,
    /// Also scroll the window five pages, and time the look after each
    #[arg(long)]
    act: bool,
    /// Save the frame that was timed
    #[arg(long, value_name = "FILE.png")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, common: &Common) -> Result {
    let engine = common.engine()?;
    let timings = match &args.image {
        Some(path) => engine.bench_picture(store::read_picture(path)?)?,
        None => {
            let desktop = connect(&common.address()?)?;
            let window = desktop.target(common.window.as_deref())?;
            let acting = args.act.then(|| Acting::start(common.address()?, kill_switch()?, drop)).transpose()?;
            acting.iter().for_each(|acting| acting.show(&Status { action: "benchmark".into(), ..Status::default() }));
            let (timings, frame) = engine.bench_window(&*desktop, &window, acting.as_ref().map(|it| &it.hands))?;
            args.out.iter().try_for_each(|out| store::write(out, &picture::png(&frame)))?;
            timings
        }
    };
    if common.json {
        terminal::print_json(&serde_json::json!({"timing_ms": timings}));
    } else {
        timings.0.iter().for_each(|(stage, ms)| print(format_args!("{stage:<20} {ms:>9.1} ms")));
    }
    Ok(Exit::Success)
}
