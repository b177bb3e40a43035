use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use clicker_tests::webdriver::{Ui, named, region};
use clicker_tests::{CHROMIUM, Desk, Site, eventually};
use serde_json::{Value, json};

use crate::sheets::await_page_position;
use crate::{await_marker, focused_title};

/// A `PATH` whose Chromium reaches only loopback, and notes the folder of the desktop that it is on.
fn path_with_test_browser(desk: &Desk) -> String {
    let (wrapper, path) = (desk.folder().join("chromium"), std::env::var("PATH").unwrap());
    let flags = CHROMIUM.map(|flag| format!("'{flag}'")).join(" ");
    let note = "printf %s \"$CLICKER_SANDBOX_FOLDER\" > ~/private";
    fs::write(&wrapper, format!("#!/bin/sh\n{note}\nPATH='{path}' exec chromium {flags} \"$@\"\n")).unwrap();
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
    format!("{}:{path}", desk.folder().display())
}

fn processes_on(folder: &str) -> usize {
    let mark = format!("CLICKER_SANDBOX_FOLDER={folder}\0");
    let environments =
        fs::read_dir("/proc").unwrap().flatten().flat_map(|entry| fs::read(entry.path().join("environ")));
    environments.filter(|variables| String::from_utf8_lossy(variables).contains(&mark)).count()
}

fn live_frame(ui: &Ui) -> Value {
    ui.wait_for_picture();
    ui.script("return document.querySelector('.picture img').src", json!([]))
}

#[test]
fn a_shot_on_a_private_desktop_leaves_the_mouse_free_and_closing_the_app_leaves_nothing() {
    let (desk, site) = (Desk::new(), Site::new());
    let ui = Ui::start_with(&desk, &["--countdown", "60"], &[("PATH", &path_with_test_browser(&desk))]);
    ui.show("Desktop");
    ui.type_in(&named("Command"), &format!("{}{}", site.url("scrolling.html"), Ui::ENTER));
    ui.wait_for("//footer", "Private desktop desk-");
    site.wait_for(|report| report["y"] == 0);
    live_frame(&ui);

    ui.show("Sheets");
    ui.choose("Pages", "2 pages");
    desk.move_pointer(900, 500);
    let pointer = desk.desktop.pointer().unwrap();
    ui.click(&named("Take a shot"));
    await_page_position(&ui, &site);
    assert_eq!((desk.desktop.pointer().unwrap(), focused_title(&desk)), (pointer, "Clicker".into()));

    let folder = fs::read_to_string(desk.folder().join("private")).unwrap();
    assert!(processes_on(&folder) > 0);
    desk.run("xdotool", &["key", "alt+F4"]);
    eventually("it all to end", || (processes_on(&folder) == 0 && !Path::new(&folder).exists()).then_some(()));
}

#[test]
fn a_desktop_from_the_command_line_is_watched_and_run_on_and_its_end_sends_nothing_to_the_users() {
    let desk = Desk::new();
    let question = ["zenity", "--question", "--text", "A new version is ready", "--ok-label", "Install now"];
    let mut own = desk.open(desk.command(question[0]).args(&question[1..]));
    let mut sandbox = desk.start(desk.clicker().args(["sandbox", "--"]).args(question));
    let ui = Ui::start(&desk, &["--countdown", "0"]);
    ui.show("Desktop");
    ui.wait_for(&region("Desktops"), "From clicker sandbox");
    ui.click(&named("Use"));
    ui.wait_for("//footer", "Private desktop desk-");
    live_frame(&ui);
    assert!(ui.texts(&named("Stop")).is_empty(), "it is not the app's to stop");

    ui.show("Run");
    ui.choose("Window", "Question");
    ui.type_in(&named("Goal"), "click install now");
    ui.click(&named("Step"));
    ui.wait_for(&region("Outcome"), "Next: Click “Install now”");
    await_marker(&desk, "in the user's own corner", |at| at == Some((0, 0)));
    desk.move_pointer(0, 0);
    assert!(ui.wait_for(&region("Outcome"), "Stopped by").contains("corner"));
    desk.move_pointer(600, 400);
    ui.click(&named("Run"));
    assert!(eventually("the button to be pressed", || sandbox.try_wait().unwrap()).success());

    ui.click(&named("Run"));
    ui.wait_for("//*[@role='alert']", "private desktop in use has ended");
    assert!(own.child.try_wait().unwrap().is_none());
}

#[test]
fn on_wayland_a_private_desktop_is_offered_and_one_is_seen_live_and_stopped() {
    let desk = Desk::new();
    let ui = Ui::start_with(&desk, &[], &[("XDG_SESSION_TYPE", "wayland")]);
    ui.show("Sheets");
    ui.click(&named("Take a shot"));
    ui.click(&named("Use a private desktop"));
    for (command, problem) in [("no-such-program", "Check that it is installed"), ("ls /missing", "No such file")] {
        ui.type_in(&named("Command"), &format!("{command}{}", Ui::ENTER));
        ui.wait_for("//*[@role='alert']", problem);
    }

    ui.type_in(&named("Command"), "sh -c 'while echo \\#$(date); do sleep 1; done | zenity --progress'");
    ui.click(&named("Start"));
    let first = live_frame(&ui);
    eventually("a new frame", || (live_frame(&ui) != first).then_some(()));
    ui.click(&named("Inspect"));
    ui.wait_for("//*[@role='tabpanel']", "Cancel");

    ui.click("//footer//button[contains(., 'Private desktop')]");
    ui.click(&named("Stop"));
    ui.wait_for("//footer", "Your desktop");
    ui.wait_for("//main//h2", "a desktop of its own");
    ui.show("Inspect");
    ui.wait_for("//main//h2", "See a screen as an agent does");
}
