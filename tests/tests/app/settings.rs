//! The Settings view, with a provider on loopback and a real keychain on the desk's own bus.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use clicker_tests::webdriver::{Ui, named, region};
use clicker_tests::{Answer, Desk, Provider, eventually};
use serde_json::json;

const KEY: &str = "made-up-key-7Qx2";
const LOCAL: &str = "Screens stay on this machine";

fn start_keychain(desk: &Desk) {
    let mut daemon = desk.command("gnome-keyring-daemon");
    daemon.args(["--foreground", "--unlock", "--components=secrets"]).stdin(Stdio::piped()).stdout(Stdio::null());
    let password = desk.sandbox.spawn(&mut daemon).expect("gnome-keyring starts").stdin.take();
    password.unwrap().write_all(b"made up").unwrap();
    let ask = ["--session", "--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames"];
    eventually("the keychain", || desk.run("dbus-send", &ask).contains("org.freedesktop.secrets").then_some(()));
}

fn within(card: &str, name: &str) -> String {
    named(name).replacen("//main", &region(card), 1)
}

fn enter(ui: &Ui, field: &str, text: &str) {
    ui.type_in(&named(field), &format!("{text}{}", Ui::ENTER));
}

#[test]
fn a_provider_is_set_up_allowed_and_tested_without_a_restart_and_its_key_stays_in_the_keychain() {
    let desk = Desk::new();
    start_keychain(&desk);
    let server = Provider::start(|asked, _| match asked.headers.get("authorization") {
        Some(given) if given.ends_with(KEY) => Answer::Json(asked.choose(&[])),
        _ => Answer::status(401, json!({"detail": "no key"})),
    });
    let ui = Ui::start(&desk, &[]);
    ui.wait_for("//footer", LOCAL);
    ui.show("Settings");

    // Nothing is ever sent to this address: it is only allowed, and then no longer.
    ui.click(&named("TypeSafe or System One"));
    enter(&ui, "Classifier base URL", "https://a.invalid");
    ui.wait_for(&region("Privacy"), "to https://a.invalid?");
    ui.wait_for("//footer", LOCAL);
    ui.click(&within("Privacy", "Allow"));
    ui.wait_for("//footer", "Screens go to a.invalid");
    ui.click(&named("Withdraw"));
    ui.wait_for("//footer", LOCAL);

    enter(&ui, "Classifier base URL", "localhost:1");
    ui.wait_for("//*[@role='alert']", "starts with http://");
    enter(&ui, "Classifier base URL", &server.url());
    ui.click(&named("Test connection"));
    ui.wait_for(&region("Classifier"), "check the API key");
    enter(&ui, "Classifier key", KEY);
    ui.wait_for(&region("Classifier"), "In the system keychain");
    ui.click(&named("Test connection"));
    ui.wait_for(&region("Classifier"), "It answered in");

    let page = ui.script(
        "return document.body.outerHTML + [...document.querySelectorAll('input')].map(it => it.value)",
        json!([]),
    );
    let files = ["settings.toml", "remembered.toml"].map(|name| fs::read_to_string(desk.home().join(name)).unwrap());
    assert!(!page.to_string().contains(KEY) && !files.concat().contains(KEY));

    // The command line takes the same settings and the same key.
    image::RgbImage::new(200, 100).save(desk.folder().join("blank.png")).unwrap();
    assert!(desk.clicker().args(["wait", "--image", "blank.png"]).output().unwrap().status.success());
    assert_eq!(server.asked().len(), 3);

    // Another address does not get it.
    enter(&ui, "Classifier base URL", &format!("{}/other", server.url()));
    ui.wait_for(&region("Classifier"), "Save key");
    ui.click(&named("Test connection"));
    ui.wait_for(&region("Classifier"), "check the API key");
    enter(&ui, "Classifier base URL", &server.url());
    ui.click(&named("Remove key"));
    ui.wait_for(&region("Classifier"), "Save key");
}

#[test]
fn other_changes_take_effect_at_once_and_a_file_that_cannot_be_read_says_why() {
    let desk = Desk::new();
    let file = desk.home().join("settings.toml");
    let saved = |part: &str| eventually(part, || fs::read_to_string(&file).ok().filter(|text| text.contains(part)));
    fs::write(&file, "\nocr = paddle").unwrap();
    fs::write(desk.folder().join(".env"), "CLICKER_EMAIL=me@a.example").unwrap();
    let ui = Ui::start(&desk, &[]);
    ui.wait_for("//footer", "Settings cannot be read");
    ui.show("Settings");
    ui.wait_for("//main", "settings.toml, line 2");
    fs::remove_file(&file).unwrap();
    ui.click(&named("Try again"));
    ui.wait_for(&region("Acting"), "Set by CLICKER_EMAIL in .env");
    ui.wait_for(&region("Models"), " MB");

    ui.click(&named("Remove GitHub"));
    ui.type_in(&named("Name of a new site"), "Tickets");
    enter(&ui, "Address of a new site", "tickets.example");
    assert!(!saved("Tickets = \"https://tickets.example\"").contains("GitHub"));
    ui.click(&named("tesseract"));
    saved("tesseract");

    ui.click("//button[@title='Change the capture shortcut']");
    ui.wait_for(&region("Shortcuts"), "Press keys");
    desk.run("xdotool", &["key", "ctrl+alt+k"]);
    ui.wait_for(&region("Shortcuts"), "Ctrl+Alt+K");

    // The new keys capture, and the new engine reads.
    ui.show("Inspect");
    desk.open(desk.command("xterm").args(["-fa", "DejaVu Sans Mono", "-e", "echo Harbour lights; sleep 600"]));
    desk.run("xdotool", &["key", "ctrl+alt+k"]);
    ui.wait_for("//footer", "tesseract");
}
