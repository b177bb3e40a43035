//! Series, the gate and the command line, on a text editor.

use std::process::Output;

use clicker_desktop::{Input, Stop};
use clicker_engine::Error;
use clicker_engine::longshot::SavedShot;
use clicker_tests::{Desk, Site, eventually};
use clicker_vision::picture;
use serde_json::{Value, json};

use crate::{editor, editor_positions, hands};

fn run(desk: &Desk, args: &[&str]) -> Output {
    desk.clicker().args(["longshot", "--json"]).args(args).output().unwrap()
}

#[track_caller]
fn longshot(desk: &Desk, args: &[&str]) -> Value {
    let output = run(desk, args);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn pages_is_one_to_four_and_bad_arguments_scroll_nothing() {
    let desk = Desk::new();
    let window = editor(&desk, 400);
    for args in [["--pages", "0"], ["--pages", "5"], ["--out", "missing/sheet.png"], ["--panorama", "notes.txt"]] {
        assert_eq!(run(&desk, &args).status.code(), Some(2), "{args:?}");
    }
    assert!(matches!(hands(&desk).long_shot(&window, 5, None, |_| {}), Err(Error::Pages(5))));
    assert_eq!(longshot(&desk, &["--pages", "1"])["frames"], 1);
    assert!(editor_positions(&desk).is_empty());
}

#[test]
fn the_command_writes_a_sheet_and_a_panorama_and_keeps_a_shot_that_can_be_reopened() {
    let (desk, site) = (Desk::new(), Site::new());
    desk.chromium(&site.url("scrolling.html?small"));
    let report = longshot(&desk, &["--out", "sheet.png", "--panorama", "tall.png"]);
    let size = |name: &str| picture::open(&desk.folder().join(name)).unwrap().dimensions();
    assert_eq!((size("sheet.png"), &report["tokens"]), ((1568, 1000), &json!(2091)), "{report}");
    assert_eq!(json!(size("tall.png").1 - 816), report["frame_scroll_y"][3]);
    assert!(report["notes"].to_string().contains("too small"), "{report}");

    let saved = SavedShot::list(&desk.home()).remove(0).unwrap();
    assert_eq!(saved.record.report()["frame_scroll_y"], report["frame_scroll_y"]);
    assert!(saved.frames.iter().chain([&saved.sheet]).chain(&saved.panorama).filter(|path| path.exists()).count() == 6);
}

#[test]
fn the_next_shot_continues_below_until_a_distance_of_zero_and_at_the_bottom_gives_one_frame() {
    let desk = Desk::new();
    editor(&desk, 110);
    let first = longshot(&desk, &["--pages", "2"]);
    let second = longshot(&desk, &[]);
    let positions = |report: &Value| serde_json::from_value::<Vec<u32>>(report["frame_scroll_y"].clone()).unwrap();
    assert_eq!((positions(&first)[0], &first["at_bottom"]), (0, &json!(false)));
    assert!(positions(&second)[0] > positions(&first)[1] && positions(&second).len() < 4, "{second}");
    assert_eq!(second["at_bottom"], true);

    let (third, end) = (longshot(&desk, &[]), *positions(&second).last().unwrap());
    assert_eq!((positions(&third), &third["at_bottom"]), (vec![end], &json!(true)));
    assert!((editor_positions(&desk).last().unwrap() - f64::from(end)).abs() <= 1.0);
}

#[test]
fn a_plain_screenshot_or_other_scrolling_ends_the_series() {
    let desk = Desk::new();
    let window = editor(&desk, 400);
    let starts_anew = || longshot(&desk, &["--pages", "2"])["frame_scroll_y"][0] == 0;
    assert!(starts_anew());
    longshot(&desk, &["--pages", "1"]);
    assert!(starts_anew());
    for down in [1, -1] {
        let moves = editor_positions(&desk).len();
        desk.gate().send(&window, &Input::Scroll { at: window.bounds.centre(), down, right: 0 }).unwrap();
        eventually("the editor to scroll", || (editor_positions(&desk).len() > moves).then_some(()));
        assert!(starts_anew());
    }
}

#[test]
fn a_window_that_changes_size_mid_shot_gives_an_error() {
    let desk = Desk::new();
    let window = editor(&desk, 400);
    let shot = hands(&desk).long_shot(&window, 4, None, |frame| {
        if frame == 3 {
            desk.run("xdotool", &["windowsize", "--sync", &window.id.to_string(), "700", "560"]);
        }
    });
    assert!(matches!(shot, Err(Error::Resized)));
}

#[test]
fn a_four_frame_shot_does_not_hold_the_gate_between_its_steps() {
    let desk = Desk::new();
    let (window, mut turns) = (editor(&desk, 400), 0);
    let shot = hands(&desk).long_shot(&window, 4, None, |_| {
        // This waits for every earlier ticket, so it would never return while the shot held one.
        desk.gate().send(&window, &Input::Move(window.bounds.centre())).unwrap();
        turns += 1;
    });
    assert_eq!((shot.unwrap().record.frames.len(), turns), (4, 4));
}

#[test]
fn scrolling_is_input_so_the_kill_switch_stops_it_and_capturing_is_not() {
    let desk = Desk::new();
    let (window, hands) = (editor(&desk, 400), hands(&desk));
    let shot = hands.long_shot(&window, 4, None, |frame| {
        if frame == 2 {
            hands.kill.trip(Stop::Button);
        }
    });
    assert!(matches!(shot, Err(Error::Desktop(clicker_desktop::Error::Stopped(Stop::Button)))));
    assert!(editor_positions(&desk).is_empty());
    assert!(hands.long_shot(&window, 1, None, |_| {}).is_ok());
}
