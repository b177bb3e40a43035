use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use clicker_desktop::Stop;
use clicker_engine::marker::{FromMarker, Status, ToMarker};
use clicker_screen::Rect;
use clicker_tests::{Desk, bin, eventually};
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

    desk.run("xdotool", &["key", "ctrl+shift+F12"]);
    assert_eq!(marker.hear(), FromMarker::Stop(Stop::Shortcut));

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

    drop(marker.child.stdin.take());
    assert!(eventually("the marker to end", || marker.child.try_wait().unwrap()).success());
}
