//! The desktop crate on a real X server, with real browsers, GTK, Qt and xterm.
#![cfg(target_os = "linux")]

mod clipboard;
mod gate;
mod sandbox;
mod toolkits;
mod tree;
mod typing;
mod windows;

use std::process::Command;

use clicker_desktop::{Button, Input};
use clicker_screen::{Capture, Desk as Units, Node, Point, Role, Tree, Window};
use clicker_tests::{App, Desk, Site, eventually, repo};

struct Seen {
    capture: Capture,
    tree: Tree,
    node: Node,
}

impl Seen {
    fn centre(&self) -> Point<Units> {
        self.capture.placement.to_desk(self.node.bounds.centre())
    }

    #[track_caller]
    fn find(&self, role: Role, name: &str) -> &Node {
        let found = self.tree.nodes.iter().find(|node| node.role == role && node.name == name);
        found.unwrap_or_else(|| panic!("no {role} {name:?} in {:#?}", self.tree.nodes))
    }
}

/// Looks until the window shows a node that `matches`.
#[track_caller]
fn look_for(desk: &Desk, window: &Window, matches: impl Fn(&Node) -> bool) -> Seen {
    eventually("a node", || {
        let capture = desk.desktop.capture(window).ok()?;
        let tree = desk.desktop.tree(&capture);
        Some(Seen { node: tree.nodes.iter().find(|node| matches(node))?.clone(), capture, tree })
    })
}

#[track_caller]
fn control(desk: &Desk, window: &Window, name: &str) -> Seen {
    look_for(desk, window, |node| node.role.is_control() && node.name == name)
}

fn click(at: Point<Units>) -> Input {
    Input::Click { at, button: Button::Left, count: 1, extend: false }
}

fn keys(chord: &str) -> Input {
    Input::Keys(chord.parse().unwrap())
}

fn controls_page() -> (Desk, Site, Window) {
    let (desk, site) = (Desk::new(), Site::new());
    let window = desk.chromium(&site.url("controls.html"));
    (desk, site, window)
}

fn form_command(desk: &Desk, toolkit: &str) -> Command {
    let mut command = desk.command("/usr/bin/python3");
    command.arg(repo("tests/tests/desktop/form.py")).arg(toolkit);
    command
}

fn form(desk: &Desk) -> App {
    desk.open(&mut form_command(desk, "gtk3"))
}

/// A terminal of one colour that writes what is typed into it to the file `title`.
fn xterm(desk: &Desk, title: &str, colour: &str, geometry: &str) -> App {
    let script = format!("stty -icanon -echo; exec cat > {title}");
    let app = desk.open(desk.command("xterm").args([
        "-u8",
        "-T",
        title,
        "-bg",
        colour,
        "-geometry",
        geometry,
        "-e",
        "sh",
        "-c",
        &script,
    ]));
    eventually("the shell to start", || desk.folder().join(title).exists().then_some(()));
    app
}

fn typed_into(desk: &Desk, title: &str) -> String {
    String::from_utf8_lossy(&std::fs::read(desk.folder().join(title)).unwrap()).into_owned()
}

fn signal(desk: &Desk, app: &App, name: &str) {
    desk.run("sh", &["-c", &format!("kill -{name} {}", app.child.id())]);
}

/// This test program again, as another process that plays `part` in the test `helper`.
fn helper_args(part: &str) -> Vec<String> {
    let program = std::env::current_exe().unwrap().display().to_string();
    ["env", &format!("PART={part}"), &program, "--exact", "helper", "--ignored", "--nocapture"].map(String::from).into()
}

fn start_helper(desk: &Desk, part: &str) -> std::process::Child {
    desk.command("env").args(helper_args(part)).stdout(std::process::Stdio::null()).spawn().unwrap()
}

#[test]
#[ignore = "other tests run it, as a second process"]
fn helper() {
    let part = std::env::var("PART").unwrap_or_default();
    match part.split_once(' ') {
        Some(("type", arguments)) => typing::type_as_another_process(arguments),
        Some(("list", file)) => windows::list_as_another_process(file),
        Some(("own", file)) => sandbox::own_as_another_process(file),
        _ => {}
    }
}
