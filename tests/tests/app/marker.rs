use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use clicker_desktop::Stop;
use clicker_engine::marker::{FromMarker, Status, ToMarker};
use clicker_screen::Rect;
use clicker_tests::{Desk, bin, eventually};
use image::{Rgb, imageops};
use serde_json::json;

use crate::{await_marker, focused_title};

struct Marker {
    child: Child,
    said: std::sync::mpsc::Receiver<FromMarker>,
}

impl Marker {
    fn start(desk: &Desk) -> Self {
        let mut command = desk.command(bin("clicker-inspect"));
        let mut child =
            desk.sandbox.spawn(command.arg("--marker").stdin(Stdio::piped()).stdout(Stdio::piped())).unwrap();
        let (lines, (say, said)) = (BufReader::new(child.stdout.take().unwrap()).lines(), std::sync::mpsc::channel());
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| say.send(serde_json::from_str(&line).unwrap()))
        });
        Self { child, said }
    }

    fn send(&mut self, message: ToMarker) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{}", json!(message)).unwrap();
    }

    fn hear(&self) -> FromMarker {
        self.said.recv_timeout(clicker_tests::PATIENCE).unwrap()
    }
}

#[test]
fn the_marker_stops_steps_aside_never_takes_the_focus_and_ends_with_its_input() {
    let desk = Desk::new();
    desk.open(desk.command("zenity").args(["--info", "--title", "Work"]));
    let mut marker = Marker::start(&desk);
    assert_eq!(marker.hear(), FromMarker::Ready { note: None });
    await_marker(&desk, "in the corner", |at| at == Some((0, 0)));

    // Caps Lock, both locks, Num Lock, and neither.
    for lock in ["Caps_Lock", "Num_Lock", "Caps_Lock", "Num_Lock"] {
        desk.run("xdotool", &["key", lock, "ctrl+shift+F12"]);
        assert_eq!(marker.hear(), FromMarker::Stop(Stop::Shortcut));
    }

    marker.send(ToMarker::StepAside(Rect::new(100, 10, 16, 16)));
    await_marker(&desk, "elsewhere", |at| at.is_some_and(|(x, _)| x > 116));
    marker.send(ToMarker::Status(Status { step: 2, ..Status::default() }));
    await_marker(&desk, "back", |at| at == Some((0, 0)));

    let pressed = eventually("the Stop button", || {
        desk.run("xdotool", &["mousemove", "445", "20", "click", "1"]);
        marker.said.try_recv().ok()
    });
    assert_eq!(pressed, FromMarker::Stop(Stop::Button));
    assert_eq!(focused_title(&desk), "Work");

    let second = Marker::start(&desk).hear();
    assert!(
        matches!(&second, FromMarker::Ready { note: Some(note) } if note.contains("the shortcut to stop")),
        "{second:?}"
    );
    std::fs::write(desk.home().join("settings.toml"), "[shortcuts]\nstop = \"Ctrl+Alt+S\"").unwrap();
    let third = Marker::start(&desk);
    third.hear();
    desk.run("xdotool", &["key", "ctrl+alt+s"]);
    assert_eq!(third.hear(), FromMarker::Stop(Stop::Shortcut), "other keys work, though the rest are taken");

    drop(marker.child.stdin.take());
    assert!(eventually("the marker to end", || marker.child.try_wait().unwrap()).success());
}

#[test]
#[expect(clippy::zombie_processes, reason = "they end with the desk")]
fn each_monitor_has_the_marker_and_a_compositor_changes_neither_it_nor_a_capture() {
    let desk = Desk::new();
    desk.run("xrandr", &["--setmonitor", "left", "600/160x816/200+0+0", "screen"]);
    desk.run("xrandr", &["--setmonitor", "right", "680/160x716/200+600+100", "none"]);
    let under = desk.open(desk.command("xterm").args(["-bg", "#00c800", "-geometry", "80x20+0+0"])).window;
    let mut marker = Marker::start(&desk);
    marker.hear();
    marker.send(ToMarker::Status(Status { step: 2, action: "click_item button 'Buy'".into(), ..Status::default() }));

    let is_red = |pixel: &Rgb<u8>| pixel[0] > 180 && pixel[1] < 80;
    let bars = || {
        let screen = desk.desktop.capture_screen().ok()?;
        let [left, right] = [(0, 0), (600, 100)].map(|(x, y)| imageops::crop_imm(&*screen, x, y, 480, 40).to_image());
        // Red to the very corner, and then the dark bar that the page draws.
        (left == right && is_red(&left[(0, 0)]) && left[(300, 4)].0.iter().all(|&shade| shade < 80)).then_some(left)
    };
    eventually("a bar in each corner", bars);
    desk.run("wmctrl", &["-ir", &under.id.to_string(), "-b", "add,fullscreen"]);
    eventually("a full-screen window", || (desk.desktop.capture(&under).ok()?.frame.height() > 700).then_some(()));
    eventually("the same bars over it", bars);

    // With shadows.
    desk.start(desk.command("xcompmgr").args(["-c", "-C"]));
    eventually("the compositor", || desk.run("xwininfo", &["-root", "-children"]).contains("xcompmgr").then_some(()));
    eventually("the same bars under it", bars);
    eventually("the window's own pixels from under the bar", || {
        let frame = desk.desktop.capture(&under).unwrap().frame;
        assert!(!frame.pixels().any(is_red));
        (frame[(300, 4)].0 == [0, 200, 0]).then_some(())
    });

    marker.send(ToMarker::StepAside(Rect::new(610, 110, 16, 16)));
    eventually("only the second to move", || {
        let screen = desk.desktop.capture_screen().ok()?;
        (is_red(&screen[(0, 0)]) && !is_red(&screen[(600, 100)]) && is_red(&screen[(800, 100)])).then_some(())
    });
}
