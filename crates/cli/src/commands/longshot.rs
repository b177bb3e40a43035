//! `clicker longshot`

use std::path::{Path, PathBuf};

use clicker_desktop::connect;
use clicker_engine::longshot::{LongShot, SavedShot, ShotRecord};
use clicker_engine::marker::Status;
use clicker_engine::{Error, store};
use serde_json::json;

use crate::exit::{Exit, Result};
use crate::setup::{Acting, Common, kill_switch};
use crate::terminal::{self, print, say};

#[derive(clap::Args)]
pub struct Args {
    /// How many frames to take. More than one turns the real wheel
    #[arg(long, default_value_t = 4, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=4))]
    pages: u32,
    /// Also write the sheet here
    #[arg(long, value_name = "FILE.png", value_parser = png_path)]
    out: Option<PathBuf>,
    /// Write the frames as one tall picture here
    #[arg(long, value_name = "FILE.png", value_parser = png_path)]
    panorama: Option<PathBuf>,
    /// Start from the window as it is, even if the last long shot ended there
    #[arg(long)]
    fresh: bool,
}

/// Checked before anything scrolls.
fn png_path(text: &str) -> Result<PathBuf> {
    let path = std::path::absolute(text)?;
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")) || path.is_dir() {
        return Err("name a file that ends in .png".into());
    }
    if path.parent().is_some_and(Path::is_dir) { Ok(path) } else { Err("its folder does not exist".into()) }
}

pub fn run(args: Args, common: &Common) -> Result {
    if args.out.is_some() && args.out == args.panorama {
        return Err("--out and --panorama name the same file".into());
    }
    let (home, kill, title) = (common.settings()?.home, kill_switch()?, common.window.as_deref());
    let shot = if args.pages == 1 {
        let desktop = connect(&common.address()?)?;
        LongShot::plain(&*desktop, &desktop.target(title)?)
    } else {
        let acting = Acting::start(common.address()?, kill.clone(), |_| {})?;
        let series = SavedShot::latest_series(&home).filter(|_| !args.fresh);
        acting.hands.long_shot(&acting.hands.desktop.target(title)?, args.pages, series.as_ref(), |step| {
            acting.show(&Status { step, action: format!("long shot, frame {step}"), ..Status::default() });
        })
    };
    let saved = match shot {
        Err(error) if kill.tripped().is_some() => {
            say(error);
            return Ok(Exit::Aborted);
        }
        shot => shot?.save(&home)?,
    };
    saved.mark_latest(&home)?;

    let copy = |from: &Path, to: &PathBuf| {
        store::write(to, &std::fs::read(from).map_err(Error::at(from))?).map(|()| to.clone())
    };
    let sheet = args.out.as_ref().map_or(Ok(saved.sheet.clone()), |out| copy(&saved.sheet, out))?;
    let panorama = saved.panorama.as_ref().zip(args.panorama.as_ref()).map(|(from, to)| copy(from, to)).transpose()?;
    if common.json {
        let mut report = saved.record.report();
        report["path"] = json!(sheet.to_string_lossy());
        report["panorama"] = json!(panorama.as_ref().map(|path| path.to_string_lossy()));
        report["folder"] = json!(saved.folder.to_string_lossy());
        terminal::print_json(&report);
    } else {
        print_table(&saved.record);
        [&sheet].into_iter().chain(&panorama).for_each(|path| print(format_args!("saved in {}", path.display())));
    }
    if args.panorama.is_some() && panorama.is_none() {
        say("error: there is no panorama, because a distance could not be measured");
        return Ok(Exit::Failure);
    }
    Ok(Exit::Success)
}

fn print_table(record: &ShotRecord) {
    let pixels = |value: Option<u32>| value.map_or("unknown".into(), |value| format!("{value} px"));
    let rows = (1..).zip(&record.frames).map(|(number, frame): (u32, _)| {
        let overlap = frame.travel.map(|travel| pixels(travel.distance.map(|_| travel.overlap)));
        [number.to_string(), pixels(frame.scroll_y), overlap.unwrap_or_default()]
    });
    print(terminal::table(["frame", "scrolled", "overlap"], rows).trim_fmt());
    let ShotRecord { sheet_size: size, tokens, separate_tokens, .. } = record;
    print(format_args!("{}×{}, about {tokens} tokens ({separate_tokens} as separate shots)", size.width, size.height));
    record.notes.iter().for_each(|note| say(format_args!("note: {note}")));
}
