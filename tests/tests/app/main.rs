//! The real app, driven through WebDriver on a private desktop.

mod confined;
mod debugger;
mod desktops;
mod fixtures;
mod images;
mod inspect;
mod marker;
mod run;
mod saved_runs;
mod settings;
mod sheets;
mod wayland;

use std::path::PathBuf;

use clicker_tests::{Desk, eventually};

/// Where the marker's window is, if it is on the screen.
fn marker_position(desk: &Desk) -> Option<(i32, i32)> {
    position(desk, "^Clicker marker$")
}

fn position(desk: &Desk, title: &str) -> Option<(i32, i32)> {
    let search = ["search", "--onlyvisible", "--name", title, "getwindowgeometry", "--shell"];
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

/// Puts these bytes on the desk's clipboard.
fn copy(desk: &Desk, kind: &str, bytes: &[u8]) {
    let file = desk.folder().join("copied");
    std::fs::write(&file, bytes).unwrap();
    let xclip = || {
        let mut xclip = desk.command("xclip");
        xclip.args(["-selection", "clipboard", "-t", kind]);
        xclip
    };
    assert!(desk.sandbox.spawn(xclip().arg(file)).unwrap().wait().unwrap().success());
    eventually("the clipboard", || (xclip().arg("-o").output().unwrap().stdout == bytes).then_some(()));
}

/// As a file manager does.
fn copy_files(desk: &Desk, paths: &[PathBuf]) {
    let line = |path| format!("{}\r\n", reqwest::Url::from_file_path(path).unwrap());
    copy(desk, "text/uri-list", paths.iter().map(line).collect::<String>().as_bytes());
}
