//! The real app, driven through WebDriver on a private desktop.

mod inspect;
mod marker;
mod run;
mod settings;

use clicker_tests::{Desk, eventually};

/// Where the marker's window is, if it is on the screen.
fn marker_position(desk: &Desk) -> Option<(i32, i32)> {
    let search = ["search", "--onlyvisible", "--name", "^Clicker marker$", "getwindowgeometry", "--shell"];
    let found = String::from_utf8(desk.command("xdotool").args(search).output().ok()?.stdout).ok()?;
    let value = |name| found.lines().find_map(|line| line.strip_prefix(name)?.parse().ok());
    value("X=").zip(value("Y="))
}

#[track_caller]
fn await_marker(desk: &Desk, what: &str, wanted: impl Fn(Option<(i32, i32)>) -> bool) {
    eventually(&format!("the marker to be {what}"), || wanted(marker_position(desk)).then_some(()));
}

fn focused_title(desk: &Desk) -> String {
    let title = desk.command("xdotool").args(["getactivewindow", "getwindowname"]).output().expect("xdotool");
    String::from_utf8_lossy(&title.stdout).trim().to_owned()
}
