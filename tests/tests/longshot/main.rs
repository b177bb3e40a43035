//! Long shots of real browsers and a real editor.

mod distances;
mod rules;

use clicker_desktop::KillSwitch;
use clicker_engine::hands::Hands;
use clicker_screen::Window;
use clicker_tests::{Desk, Site};
use serde_json::Value;

fn hands(desk: &Desk) -> Hands {
    Hands::new(desk.address(), KillSwitch::new(), |_| {}).unwrap()
}

/// A GTK text view of numbered lines, which writes its scroll position to a file.
fn editor(desk: &Desk, lines: u32) -> Window {
    let script = clicker_tests::repo("tests/tests/longshot/editor.py");
    desk.open(desk.command("/usr/bin/python3").arg(script).arg(lines.to_string()));
    desk.window("Editor ready")
}

/// Where the editor has been, oldest first.
fn editor_positions(desk: &Desk) -> Vec<f64> {
    let log = std::fs::read_to_string(desk.folder().join("positions")).unwrap_or_default();
    log.lines().filter_map(|line| line.parse().ok()).collect()
}

fn page_reports(site: &Site, layout: &str) -> Vec<Value> {
    site.reports().into_iter().filter(|report| report["layout"] == layout).collect()
}
