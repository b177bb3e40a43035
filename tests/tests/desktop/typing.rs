use std::thread;
use std::time::{Duration, Instant};

use clicker_desktop::{Address, Error, Gate, Input, KillSwitch, Stop, connect};
use clicker_screen::{Flag, Window};
use clicker_tests::{Desk, Site, eventually};

use crate::{control, controls_page, form, form_command, keys, look_for, start_helper, typed_into, xterm};

const MIXED: &str = "Hello (World)? a+b=c ~`^|\\ \"ÀÉß€\" Привет ΑΩ สวัสดี مرحبا 日本語 😀 aaAA";

/// More distinct characters than any keyboard has spare keys.
fn many_scripts() -> String {
    MIXED.chars().chain(('一'..).take(70)).collect()
}

fn arrives_in(desk: &Desk, window: &Window, text: &str) {
    let field = look_for(desk, window, |node| node.is(Flag::Focused) && node.is(Flag::Editable)).node.handle;
    let gate = desk.gate();
    for input in [keys("mod+a"), Input::Type(format!("{text}."))] {
        gate.send(window, &input).unwrap();
    }
    let read = || desk.desktop.value(&field).unwrap().unwrap();
    gate.send(window, &Input::Type("§".into())).unwrap();
    eventually("the last character", || read().ends_with('§').then_some(()));
    assert_eq!(read(), format!("{text}.§"));
    gate.send(window, &keys("backspace")).unwrap();
}

#[test]
fn text_arrives_exactly_in_chromium_while_every_core_is_busy() {
    let (desk, _site, window) = controls_page();
    look_for(&desk, &window, |node| node.name == "Notes" && node.is(Flag::Focused));
    for _ in 0..std::thread::available_parallelism().unwrap().get() {
        #[expect(clippy::zombie_processes, reason = "it ends with the desk")]
        desk.start(&mut desk.command("yes"));
    }
    arrives_in(&desk, &window, &format!("{}\n{}", many_scripts(), "The Quick (brown) fox? ".repeat(20)));
}

#[test]
fn text_arrives_exactly_under_any_layout_and_lock_and_the_keyboard_is_left_as_it_was() {
    let desk = Desk::new();
    let window = form(&desk).window;
    desk.run("xdotool", &["key", "Caps_Lock", "Num_Lock"]);
    for layout in ["de", "fr", "ru"] {
        desk.run("setxkbmap", &[layout]);
        let keyboard = || (desk.run("xmodmap", &["-pke"]), desk.run("xset", &["q"]));
        let before = keyboard();
        assert!(before.1.contains("Caps Lock:   on"));
        arrives_in(&desk, &window, MIXED);
        assert_eq!(keyboard(), before);
    }
}

#[test]
fn text_arrives_exactly_in_qt_gtk_4_and_firefox() {
    let (desk, site) = (Desk::new(), Site::new());
    for toolkit in ["qt", "gtk4"] {
        let window = desk.open(form_command(&desk, toolkit).env("GSK_RENDERER", "cairo")).window;
        arrives_in(&desk, &window, &many_scripts());
    }
    let window = desk.firefox(&site.url("controls.html"), &[]);
    desk.gate().send(&window, &Input::Activate).unwrap();
    look_for(&desk, &window, |node| node.name == "Notes" && node.is(Flag::Focused));
    arrives_in(&desk, &window, &many_scripts());
}

#[test]
fn text_arrives_exactly_in_xterm_and_only_there() {
    let desk = Desk::new();
    let (back, text) =
        (xterm(&desk, "back", "white", "40x10+50+50"), many_scripts() + &"The Quick (brown) fox? ".repeat(200) + "\n");
    xterm(&desk, "front", "white", "40x10+50+50");
    desk.gate().send(&back.window, &Input::Type(text.clone())).unwrap();
    eventually("the line", || typed_into(&desk, "back").ends_with('\n').then_some(()));
    assert_eq!((typed_into(&desk, "back"), typed_into(&desk, "front")), (text, String::new()));
    assert!(matches!(desk.gate().send(&back.window, &Input::Type("a\u{1b}".into())), Err(Error::Untypable(_))));
}

#[test]
fn typing_stops_when_another_window_takes_the_keyboard() {
    let desk = Desk::new();
    let (target, other) = (xterm(&desk, "target", "white", "40x10"), xterm(&desk, "other", "white", "40x10"));
    thread::scope(|scope| {
        let typing = scope.spawn(|| desk.gate().send(&target.window, &Input::Type("x".repeat(1_000_000))));
        eventually("typing to start", || (!typed_into(&desk, "target").is_empty()).then_some(()));
        desk.run("xdotool", &["windowactivate", &other.window.id.to_string()]);
        assert!(matches!(typing.join().unwrap(), Err(Error::FocusLost)));
    });
    desk.gate().send(&other.window, &Input::Type("!".into())).unwrap();
    let arrived = eventually("the mark", || Some(typed_into(&desk, "other")).filter(|text| text.ends_with('!')));
    assert!(arrived.len() <= 2, "more than the one key in flight went astray: {arrived}");
}

#[test]
fn a_stop_in_mid_word_leaves_no_key_held_and_the_keymap_as_it_was() {
    let desk = Desk::new();
    let (window, kill) = (form(&desk).window, KillSwitch::new());
    let field = control(&desk, &window, "Name").node.handle;
    let (gate, keymap) = (Gate::new(desk.desktop.clone(), kill.clone()).unwrap(), desk.run("xmodmap", &["-pke"]));
    thread::scope(|scope| {
        let typing = scope.spawn(|| gate.send(&window, &Input::Type("AÉ".repeat(30_000))));
        eventually("typing to start", || desk.desktop.value(&field).ok()?.filter(|text| !text.is_empty()));
        kill.trip(Stop::Shortcut);
        assert!(matches!(typing.join().unwrap(), Err(Error::Stopped(Stop::Shortcut))));
    });
    assert!(matches!(gate.send(&window, &keys("a")), Err(Error::Stopped(_))));
    assert!(!desk.run("xinput", &["query-state", "Virtual core XTEST keyboard"]).contains("=down"));
    assert_eq!(desk.run("xmodmap", &["-pke"]), keymap);
}

pub fn type_as_another_process(arguments: &str) {
    let (letter, count) = arguments.split_once(' ').unwrap();
    let desktop = connect(&Address::current()).unwrap();
    let (window, gate) = (desktop.target(None).unwrap(), Gate::new(desktop, KillSwitch::new()).unwrap());
    for _ in 0..4 {
        gate.send(&window, &Input::Type(letter.repeat(count.parse().unwrap()) + "\n")).unwrap();
    }
}

#[test]
fn processes_typing_at_once_never_interleave_and_outlive_one_that_dies_in_its_turn() {
    let desk = Desk::new();
    let window = xterm(&desk, "lines", "white", "40x10").window;
    let mut doomed = start_helper(&desk, "type x 1000000");
    eventually("it to take its turn", || (!typed_into(&desk, "lines").is_empty()).then_some(()));
    let mut others = [start_helper(&desk, "type a 100"), start_helper(&desk, "type B 100")];
    doomed.kill().and_then(|()| doomed.wait()).unwrap();
    // This process knows the desktop by another address than theirs.
    (0..4).for_each(|_| desk.gate().send(&window, &Input::Type("c".repeat(100) + "\n")).unwrap());
    assert!(others.iter_mut().all(|other| other.wait().unwrap().success()));

    let all =
        eventually("every line", || Some(typed_into(&desk, "lines")).filter(|all| all.matches('\n').count() == 12));
    let mut lines: Vec<_> = all.trim_start_matches('x').lines().collect();
    lines.sort_unstable();
    assert_eq!(lines, ["B", "a", "c"].map(|letter| vec![letter.repeat(100); 4]).concat());
}

/// A benchmark: `cargo nextest run -p clicker-tests --test desktop --run-ignored only --no-capture stop_delay`
#[test]
#[ignore = "it measures time"]
fn stop_delay() {
    let desk = Desk::new();
    let (window, mut random) = (form(&desk).window, fastrand::Rng::with_seed(1));
    let (from, to) = (window.bounds.centre(), control(&desk, &window, "Name").centre());
    let inputs = [Input::Type("Aé ".repeat(10_000)), Input::Drag { from: to, to: from }];
    let stop = |input: &Input| {
        let kill = KillSwitch::new();
        let gate = Gate::new(desk.desktop.clone(), kill.clone()).unwrap();
        let delay = thread::scope(|scope| {
            let sending = scope.spawn(|| while gate.send(&window, input).is_ok() {});
            thread::sleep(Duration::from_millis(random.u64(5..100)));
            let tripped = Instant::now();
            kill.trip(Stop::Button);
            sending.join().unwrap();
            tripped.elapsed()
        });
        for device in ["Virtual core XTEST keyboard", "Virtual core XTEST pointer"] {
            assert!(!desk.run("xinput", &["query-state", device]).contains("=down"));
        }
        delay
    };
    let mut delays: Vec<_> = inputs.iter().cycle().take(200).map(stop).collect();
    delays.sort();
    println!("median {:?}, 99th percentile {:?}, worst {:?}", delays[100], delays[197], delays[199]);
}
