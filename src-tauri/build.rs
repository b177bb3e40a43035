//! Builds the web UI when it is missing or stale, so that `cargo build` alone gives a whole program.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, exit};
use std::time::SystemTime;

const UI: &str = "../ui";
const LOCK: &str = "package-lock.json";
const INSTALLED: &str = "node_modules/.package-lock.json";
const SOURCES: [&str; 6] = ["src", "index.html", "overlay.html", "practice.html", "vite.config.ts", LOCK];
const BUILT: &str = "dist/index.html";

fn main() {
    let ui = Path::new(UI);
    for watched in SOURCES.iter().chain([&BUILT]) {
        println!("cargo::rerun-if-changed={UI}/{watched}");
    }
    let edited = SOURCES.iter().filter_map(|source| changed(&ui.join(source))).max().expect("ui/ holds the UI");
    if changed(&ui.join(BUILT)) < Some(edited) {
        if changed(&ui.join(INSTALLED)) < changed(&ui.join(LOCK)) {
            npm(&["ci", "--include=dev", "--no-audit", "--no-fund"]);
        }
        npm(&["run", "build"]);
        // Dated as its sources are, or cargo would take it for a new edit and build once more.
        let built = File::options().append(true).open(ui.join(BUILT));
        built.and_then(|file| file.set_modified(edited)).expect("the UI was just built");
    }
    tauri_build::build();
}

/// When the file, or anything in the folder, last changed.
fn changed(path: &Path) -> Option<SystemTime> {
    let inside = fs::read_dir(path).into_iter().flatten().flatten().filter_map(|entry| changed(&entry.path()));
    inside.chain(path.metadata().and_then(|about| about.modified())).max()
}

fn npm(arguments: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    match Command::new(program).args(arguments).current_dir(UI).status() {
        Ok(status) if status.success() => return,
        Ok(_) => eprintln!("`npm {}` failed in ui/; its output says why.", arguments.join(" ")),
        Err(error) => eprintln!("Could not run npm ({error}). The app's UI needs Node.js 20.19 or newer to build."),
    }
    exit(1);
}
