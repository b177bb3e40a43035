//! A real Wayland session: weston with XWayland, in a window of the desk.

use std::fs;
use std::process::Command;

use clicker_tests::webdriver::{Ui, named, region};
use clicker_tests::{Desk, eventually, repo};

const QUESTION: [&str; 6] = ["zenity", "--question", "--text", "A new version is ready", "--ok-label", "Install now"];

struct Session {
    desk: Desk,
    xwayland: String,
}

impl Session {
    fn start() -> Self {
        let desk = Desk::new();
        let options = "--backend=x11-backend.so --use-pixman --xwayland --no-config --socket=session --log=weston.log";
        #[expect(clippy::zombie_processes, reason = "it ends with the desk")]
        desk.start(desk.command("weston").args(options.split(' ')).args(["--width=1280", "--height=790"]));
        let xwayland = eventually("XWayland", || {
            let log = fs::read_to_string(desk.folder().join("weston.log")).ok()?;
            Some(log.split_once("listening on display ")?.1.split_once('\n')?.0.to_owned())
        });
        Self { desk, xwayland }
    }

    fn variables(&self) -> [(&str, &str); 4] {
        let wayland = "wayland";
        [
            ("WAYLAND_DISPLAY", "session"),
            ("XDG_SESSION_TYPE", wayland),
            ("GDK_BACKEND", wayland),
            ("DISPLAY", &self.xwayland),
        ]
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = if words[0] == "clicker" { self.desk.clicker() } else { self.desk.command(words[0]) };
        command.args(&words[1..]).envs(self.variables());
        command
    }
}

/// The exit code, and all that was printed.
fn outcome(command: &mut Command) -> (i32, String) {
    let output = command.output().unwrap();
    (output.status.code().unwrap(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

#[track_caller]
fn expect(command: &mut Command, code: i32, words: &str) {
    let (exit, said) = outcome(command);
    assert!(exit == code && said.contains(words), "{command:?} gave {exit}: {said}");
}

#[test]
fn on_wayland_commands_refuse_to_act_with_the_reason_and_all_else_works() {
    let session = Session::start();
    let clicker = |words: &[&str]| session.command(&[&["clicker"], words].concat());
    let look = ["inspect", "--countdown", "0"];
    expect(&mut clicker(&look), 2, "only windows that use XWayland");
    expect(clicker(&look).env_remove("DISPLAY"), 2, "only windows that use XWayland");

    let mut dialog = session.desk.start(session.command(&QUESTION).env("GDK_BACKEND", "x11"));
    eventually("the dialog, with its tree", || {
        outcome(&mut clicker(&look))
            .1
            .lines()
            .any(|line| line.contains("button") && line.contains("Install now"))
            .then_some(())
    });
    let act = ["click install now", "--act"];
    let refusal = "cannot watch the pointer";
    expect(&mut clicker(&act), 2, refusal);
    expect(&mut clicker(&["longshot"]), 2, refusal);
    // As an MCP client would start it, with nothing to say that this is Wayland.
    expect(clicker(&act).env_remove("WAYLAND_DISPLAY").env_remove("XDG_SESSION_TYPE"), 2, refusal);
    assert!(dialog.try_wait().unwrap().is_none());

    let run = repo("tests/stored/run-1");
    expect(clicker(&["inspect", "--image"]).arg(run.join("last.png")).env_remove("DISPLAY"), 0, "Buy");
    expect(clicker(&["replay"]).arg(&run).env_remove("DISPLAY"), 0, "click_item");

    let mut sandbox = session.desk.start(clicker(&["sandbox", "--"]).args(QUESTION));
    eventually("the private desktop", || {
        outcome(&mut clicker(&["inspect", "--sandbox"])).1.contains("Install now").then_some(())
    });
    outcome(clicker(&act).arg("--sandbox"));
    assert!(eventually("its dialog to end", || sandbox.try_wait().unwrap()).success(), "the button was pressed");
    assert!(dialog.try_wait().unwrap().is_none());
}

#[test]
fn on_wayland_the_app_leads_to_a_private_desktop_and_runs_a_goal_there() {
    let session = Session::start();
    let ui = Ui::start_with(&session.desk, &[], &session.variables());
    ui.wait_for("//main", "This is a Wayland session");
    ui.click(&named("Take the tour"));
    ui.wait_for("//*[@role='alert']", "cannot watch the pointer");
    ui.click(&named("Use a private desktop"));

    let command =
        format!("sh -c \"{} && touch pressed; sleep 600\"", QUESTION.map(|word| format!("'{word}'")).join(" "));
    ui.script(
        "document.querySelector('main input').focus(); document.execCommand('insertText', false, arguments[0])",
        [command].into(),
    );
    ui.click(&named("Start a private desktop"));
    ui.wait_for("//footer", "Private desktop desk-");
    ui.show("Run");
    ui.script(
        "document.querySelector('main input').focus(); document.execCommand('insertText', false, arguments[0])",
        ["click install now"].into(),
    );
    ui.click(&named("Run"));
    ui.wait_for(&region("Outcome"), "calls: classifier");
    eventually("the button to be pressed", || session.desk.folder().join("pressed").exists().then_some(()));
}
