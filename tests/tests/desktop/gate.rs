use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;

use clicker_desktop::{Address, Button, Error, Gate, Input, KillSwitch, Stop, connect};
use clicker_screen::{Flag, Point};
use clicker_tests::{Desk, eventually};
use serde_json::{Value, json};

use crate::{click, control, controls_page, form, look_for, xterm};

#[test]
fn the_mouse_clicks_and_scrolls_in_a_window_that_it_brings_forward() {
    let (desk, site, window) = controls_page();
    let at = control(&desk, &window, "Save").centre();
    xterm(&desk, "cover", "red", "80x40+0+100");
    desk.gate().send(&window, &Input::Click { at, button: Button::Left, count: 2, extend: true }).unwrap();
    site.wait_for(|report| report["count"] == 2);
    assert_eq!(site.reports(), [1, 2].map(|count| json!({"clicked": "save", "count": count, "ctrl": true})));

    desk.gate().send(&window, &Input::Scroll { at, down: 5, right: 0 }).unwrap();
    look_for(&desk, &window, |node| node.name == "Save" && node.is(Flag::Offscreen));
}

#[test]
fn input_that_would_miss_its_window_is_refused() {
    let desk = Desk::new();
    let mut target = xterm(&desk, "target", "white", "60x20+0+0");
    let (gate, pointer) = (desk.gate(), desk.desktop.pointer().unwrap());
    let send = |input| gate.send(&target.window, &input).unwrap_err();
    assert!(matches!(send(click(Point::new(2, 2))), Error::AimsAtCorner));
    assert!(matches!(send(Input::Drag { from: Point::new(50, 50), to: Point::new(0, 0) }), Error::AimsAtCorner));
    assert!(matches!(send(click(Point::new(1000, 700))), Error::Covered(_)));
    assert!(matches!(send(click(Point::new(i32::MAX, -5))), Error::Covered(_)));

    let cover = xterm(&desk, "cover", "red", "10x5+100+100").window;
    desk.run("wmctrl", &["-ir", &cover.id.to_string(), "-b", "add,above"]);
    assert!(matches!(send(click(cover.bounds.centre())), Error::Covered(_)));

    target.child.kill().unwrap();
    eventually("it to close", || desk.desktop.target(Some("target")).err());
    assert!(matches!(send(Input::Type("a".into())), Error::WindowGone));
    assert!(matches!(desk.desktop.capture(&target.window), Err(Error::WindowGone)));
    assert_eq!(desk.desktop.pointer().unwrap(), pointer);
}

#[test]
fn clickers_own_window_is_asked_to_step_aside_for_a_click() {
    let desk = Arc::new(Desk::new());
    let window = form(&desk).window;
    let at = control(&desk, &window, "Target").centre();
    let place = format!("20x8+{}+{}", at.x - 40, at.y - 40);
    let mut own =
        desk.start(desk.command("xterm").args(["-class", "Clicker-inspect", "-T", "marker", "-geometry", &place]));
    let marker = desk.run("xdotool", &["search", "--sync", "--onlyvisible", "--name", "marker"]).trim().to_owned();
    desk.run("wmctrl", &["-ir", &marker, "-b", "add,above"]);
    assert_eq!(desk.desktop.windows().unwrap().len(), 1);

    let (asked, mover) = (Arc::new(OnceLock::new()), desk.clone());
    let told = asked.clone();
    let gate = desk.gate().with_step_aside(move |area| {
        told.set(area).unwrap();
        mover.run("xdotool", &["windowmove", &marker, "900", "600"]);
    });
    gate.send(&window, &click(at)).unwrap();
    desk.window("Pressed");
    assert!(asked.get().unwrap().contains(at));
    own.kill().and_then(|()| own.wait()).unwrap();
}

#[test]
fn a_stop_in_mid_drag_releases_the_button() {
    let desk = Desk::new();
    let (window, kill) = (xterm(&desk, "target", "white", "80x24+0+0").window, KillSwitch::new());
    let (gate, done) = (Gate::new(desk.desktop.clone(), kill.clone()).unwrap(), AtomicBool::new(false));
    let drag = Input::Drag { from: Point::new(50, 50), to: Point::new(350, 50) };
    thread::scope(|scope| {
        scope.spawn(|| {
            while gate.send(&window, &drag).is_ok() {}
            done.store(true, Ordering::SeqCst);
        });
        eventually("a drag under way", || (60..250).contains(&desk.desktop.pointer().unwrap().x).then_some(()));
        assert!(!done.load(Ordering::SeqCst));
        kill.trip(Stop::Button);
    });
    assert!(!desk.run("xinput", &["query-state", "Virtual core XTEST pointer"]).contains("=down"));
}

#[test]
fn the_corner_of_any_monitor_trips_the_switch_and_resting_there_prevents_a_start() {
    let desk = Desk::new();
    desk.run("xrandr", &["--setmonitor", "right", "640/160x816/200+640+0", "none"]);
    for corner in [0, 640] {
        let kill = KillSwitch::new();
        let _watch = kill.watch_corners(desk.desktop.clone()).unwrap();
        let x = (corner + 1).to_string();
        eventually("a brief touch to count", || {
            desk.run("xdotool", &["mousemove", &x, "1", "sleep", "0.02", "mousemove", "300", "300"]);
            kill.tripped()
        });
        assert_eq!(kill.tripped(), Some(Stop::Corner));
    }
    desk.move_pointer(0, 0);
    assert!(matches!(KillSwitch::new().watch_corners(desk.desktop.clone()), Err(Error::PointerInCorner)));
    let window = xterm(&desk, "target", "white", "20x5+50+50").window;
    assert!(matches!(desk.gate().send(&window, &click(window.bounds.centre())), Err(Error::Stopped(Stop::Corner))));
}

#[test]
fn wayland_refuses_acting_and_no_display_says_so() {
    let desk = Desk::new();
    let with = |field: &str, value: Value| {
        let mut address = serde_json::to_value(desk.address()).unwrap();
        address[field] = value;
        connect(&serde_json::from_value::<Address>(address).unwrap())
    };
    let wayland = with("wayland", true.into()).unwrap();
    assert!(KillSwitch::new().watch_corners(wayland.clone()).unwrap_err().to_string().contains("clicker sandbox"));
    assert!(matches!(Gate::new(wayland, KillSwitch::new()), Err(Error::Wayland)));
    assert!(matches!(with("display", Value::Null), Err(Error::NoDisplay(_))));
}

#[test]
fn a_click_is_a_left_click_for_a_left_handed_user_too() {
    let desk = Desk::new();
    let window = form(&desk).window;
    desk.run("xmodmap", &["-e", "pointer = 3 2 1"]);
    desk.gate().send(&window, &click(control(&desk, &window, "Target").centre())).unwrap();
    desk.window("Pressed");
}
