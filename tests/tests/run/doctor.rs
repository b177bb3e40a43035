use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use clicker_tests::Desk;
use serde_json::Value;

/// The exit code, and the name and message of each check that is not well.
fn complaints(command: &mut Command) -> (Option<i32>, Vec<String>) {
    let output = command.args(["doctor", "--json"]).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let unwell = report["checks"].as_array().unwrap().iter().filter(|check| check["health"] != "ok");
    (output.status.code(), unwell.map(|check| format!("{} {}", check["name"], check["says"])).collect())
}

#[test]
fn the_doctor_passes_a_good_desktop_and_gives_the_fix_for_each_fault() {
    let desk = Desk::new();
    desk.open(&mut desk.command("xterm"));
    assert_eq!(complaints(&mut desk.clicker()), (Some(0), vec![]));

    let faults = [
        ("DISPLAY", "", 2, "clicker sandbox"),
        ("WAYLAND_DISPLAY", "wayland-9", 2, "X11 session"),
        ("CLICKER_HOME", "/proc/nowhere", 2, "set CLICKER_HOME"),
        ("PATH", "/nonexistent", 0, "Install the packages xvfb"),
    ];
    for (variable, value, code, fix) in faults {
        let (exit, said) = complaints(desk.clicker().env(variable, value));
        assert!(exit == Some(code) && said.concat().contains(fix), "{variable}: {exit:?} {said:?}");
    }

    let mut rival = desk.command(clicker_tests::bin("clicker-inspect"));
    let mut rival = desk.sandbox.spawn(rival.arg("--marker").stdin(Stdio::piped()).stdout(Stdio::piped())).unwrap();
    BufReader::new(rival.stdout.take().unwrap()).lines().next();
    assert!(complaints(&mut desk.clicker()).1.concat().contains("the shortcut to stop, could not be had"));
    rival.kill().and_then(|()| rival.wait()).unwrap();
}

#[test]
fn the_benchmark_times_every_stage_of_a_live_window() {
    let stage = crate::Stage::on("long.html");
    let output = stage.desk.clicker().args(["bench", "--act", "--json"]).output().unwrap();
    let timings = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["timing_ms"];
    for stage in ["capture", "tree", "perceive_scrolled", "guard", "sheet", "decide_200_items"] {
        assert!(timings[stage].as_f64().is_some_and(|ms| ms > 0.0), "{stage}");
    }
}
