use std::fs;

use clicker_desktop::{Address, connect};
use clicker_screen::Capture;
use clicker_tests::{Desk, eventually};

use crate::{control, controls_page, form, helper_args, signal, start_helper, xterm};

const RED: [u8; 3] = [255, 0, 0];

fn has(capture: &Capture, colour: [u8; 3]) -> bool {
    capture.frame.pixels().any(|pixel| pixel.0 == colour)
}

#[test]
fn a_covered_window_gives_its_own_pixels_and_nothing_moves() {
    let (desk, _site, window) = controls_page();
    let cover = xterm(&desk, "cover", "red", "80x40+0+100").window;
    eventually("the cover", || desk.desktop.capture_screen().ok()?.pixels().any(|p| p.0 == RED).then_some(()));
    // A new connection has yet to give the window a buffer, once the harness's own has gone.
    let Desk { desktop, sandbox } = desk;
    drop(desktop);
    let desktop = connect(&sandbox.address()).unwrap();
    eventually("the green button behind the cover", || {
        let capture = desktop.capture(&window).unwrap();
        assert!(!has(&capture, RED));
        has(&capture, [0, 200, 0]).then_some(())
    });
    assert_eq!(desktop.target(None).unwrap().id, cover.id);
}

#[test]
fn a_frozen_window_never_shows_what_covers_it() {
    let desk = Desk::new();
    let frozen = form(&desk);
    signal(&desk, &frozen, "STOP");
    let cover = xterm(&desk, "cover", "red", "200x60+0+0").window;
    eventually("the cover", || has(&desk.desktop.capture(&cover).ok()?, RED).then_some(()));
    assert!(!has(&desk.desktop.capture(&frozen.window).unwrap(), RED));
}

#[test]
fn a_window_partly_off_the_screen_gives_the_part_that_is_on_it() {
    let desk = Desk::new();
    let window = form(&desk).window;
    desk.run("xdotool", &["windowmove", "--sync", &window.id.to_string(), "-100", "200"]);
    let seen = eventually("the move", || Some(control(&desk, &window, "Target")).filter(|seen| seen.node.bounds.x < 0));
    assert_eq!(seen.capture.placement.origin.x, 0);
    assert_eq!(seen.capture.frame.width() as i32, seen.capture.window.bounds.right());
}

pub fn list_as_another_process(file: &str) {
    let desktop = connect(&Address::current()).unwrap();
    eventually("the word to start", || fs::exists("go").unwrap().then_some(()));
    let titles: Vec<_> = desktop.windows().unwrap().into_iter().map(|window| window.title).collect();
    fs::write(file, titles.join(",") + "\n").unwrap();
}

#[test]
fn only_the_terminal_that_clicker_was_started_from_is_passed_over() {
    let desk = Desk::new();
    xterm(&desk, "other", "white", "20x5");
    desk.open(desk.command("xterm").args(["-T", "own", "-hold", "-e"]).args(helper_args("list inside")));
    let mut from_script = start_helper(&desk, "list outside");
    fs::write(desk.folder().join("go"), "").unwrap();
    let listed =
        |file| eventually(file, || fs::read_to_string(desk.folder().join(file)).ok().filter(|all| all.ends_with('\n')));
    assert_eq!([listed("inside"), listed("outside")], ["other\n", "own,other\n"]);
    from_script.wait().unwrap();
}
