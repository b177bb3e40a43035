//! `clicker inspect`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clicker_desktop::connect;
use clicker_engine::decide::{Context, Preview};
use clicker_engine::{Engine, Error, Perception, store};
use clicker_models::Payload;
use clicker_screen::Item;
use clicker_vision::{annotate, picture};
use serde_json::{Value, json};

use super::run::print_distributions;
use crate::exit::{Exit, Result};
use crate::setup::{Common, window_of_file};
use crate::terminal::{self, print, say};

#[derive(clap::Args)]
pub struct Args {
    /// Also show the classifier's probabilities for this goal
    goal: Option<String>,
    /// Read this file in place of the screen
    #[arg(long, value_name = "FILE", conflicts_with = "window")]
    image: Option<PathBuf>,
    /// Seconds to wait before capturing [default: 3, or 0 with --window or --sandbox]
    #[arg(long, value_name = "SECONDS")]
    countdown: Option<u32>,
    /// Write capture.png, annotated.png, items.json and payload.json here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, common: &Common) -> Result {
    let engine = if args.goal.is_some() { common.engine_with_consent()? } else { common.engine()? };
    let context = args.goal.as_ref().map(|goal| Context::new(goal, &engine.settings)).transpose()?;
    let seen = look(&engine, &args, common)?;
    let preview = args.goal.as_ref().map(|goal| engine.preview(&seen, goal)).transpose()?;

    let mut report = report(&seen, preview.as_ref());
    if let Some(out) = &args.out {
        let unasked = || json!(Payload::new(&context.unwrap_or_default().state(&seen), usize::MAX));
        save(out, &seen, &report, &preview.as_ref().map_or_else(unasked, |preview| preview.payload.clone()))?;
        report["folder"] = json!(out.to_string_lossy());
    }
    let provider_notes = engine.settings.notes.iter().filter(|_| preview.is_some());
    seen.notes.iter().chain(provider_notes).for_each(|note| say(format_args!("note: {note}")));
    if common.json {
        terminal::print_json(&report);
    } else {
        print_table(&seen, preview.as_ref());
        args.out.inspect(|out| print(format_args!("saved in {}", out.display())));
    }
    Ok(Exit::Success)
}

fn look(engine: &Engine, args: &Args, common: &Common) -> Result<Perception> {
    let goal = args.goal.as_deref().unwrap_or_default();
    // The models load while the file is decoded or the countdown runs. Any error comes again at their first use.
    let loader = engine.clone();
    std::thread::spawn(move || loader.ocr().map(drop));
    if let Some(path) = &args.image {
        return Ok(engine.look_at_image(store::read_picture(path)?, window_of_file(path, None), None, goal)?);
    }
    let desktop = connect(&common.address()?)?;
    clicker_engine::longshot::end_series(&engine.settings.home);
    for left in
        (1..=args.countdown.unwrap_or(if common.window.is_some() || desktop.address().is_private() { 0 } else { 3 }))
            .rev()
    {
        say(format_args!("{left}…"));
        std::thread::sleep(Duration::from_secs(1));
    }
    Ok(engine.look(&*desktop, &desktop.target(common.window.as_deref())?, goal)?)
}

fn report(seen: &Perception, preview: Option<&Preview>) -> Value {
    let scene = &seen.observation.scene;
    let mut report = json!({
        "image": scene.size,
        "app": scene.window.app,
        "window": scene.window.title,
        "url": scene.url,
        "ocr_engine": seen.reading.engine,
        "items": seen.items,
        "offscreen": seen.offscreen,
        "notes": seen.notes,
        "timing_ms": seen.timing,
    });
    if let Some(Preview { kind, item, confidence, decision, .. }) = preview {
        report["decision"] =
            json!({"kind": kind, "item": item, "confidence": confidence, "probabilities": decision.probabilities});
    }
    report
}

fn save(out: &Path, seen: &Perception, report: &Value, payload: &Value) -> Result<()> {
    std::fs::create_dir_all(out).map_err(Error::at(out))?;
    let frame = &seen.observation.frame;
    store::write(&out.join("capture.png"), &picture::png(frame))?;
    store::write(&out.join("annotated.png"), &picture::png(&annotate::items(frame, &seen.items)))?;
    store::write_json(&out.join("items.json"), report)?;
    Ok(store::write_json(&out.join("payload.json"), payload)?)
}

fn print_table(seen: &Perception, preview: Option<&Preview>) {
    let scene = &seen.observation.scene;
    let about = [&scene.window.app, &scene.window.title].into_iter().chain(&scene.url).filter(|part| !part.is_empty());
    let about: Vec<_> = about.map(String::as_str).collect();
    print(format_args!(
        "{}  ({}×{}, read by {})",
        about.join(" · "),
        scene.size.width,
        scene.size.height,
        seen.reading.engine
    ));
    let row = |item: &Item| {
        let at = format!("{},{} {}×{}", item.bounds.x, item.bounds.y, item.bounds.width, item.bounds.height);
        let text = clicker_engine::text::shorten(&item.text, 80);
        [item.index.to_string(), item.source.to_string(), item.role.to_string(), text, at, item.facts.join("; ")]
    };
    print(terminal::table(["#", "source", "role", "text", "box", "facts"], seen.items.iter().map(row)).trim_fmt());
    print(format_args!("{} items, {} off-screen controls", seen.items.len(), seen.offscreen.len()));
    print(seen.timing_line());
    if let Some(preview) = preview {
        print(format_args!("\n{} (confidence {:.2}, by {})", preview.kind, preview.confidence, preview.classifier));
        print_distributions(&preview.decision.probabilities, &seen.items, &seen.offscreen);
    }
}
