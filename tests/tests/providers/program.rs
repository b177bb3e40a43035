//! `clicker run` itself, on a real Chromium, with providers on loopback.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use base64::prelude::*;
use clicker_tests::{Answer, Desk, Provider, Site, eventually};
use serde_json::{Value, json};

use super::{KEY, faults, token, writer};

fn acting(desk: &Desk, classifier: &Provider) -> Command {
    let mut command = desk.clicker();
    command.args(["run", "press Save", "--act", "--json"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.env("TYPESAFE_BASE_URL", classifier.url()).env("TYPESAFE_API_KEY", KEY);
    command.env("CLICKER_CLASSIFIER_TIMEOUT", "3600");
    command
}

fn dry_run(desk: &Desk) -> Command {
    image::RgbImage::new(200, 100).save(desk.folder().join("blank.png")).unwrap();
    let mut command = desk.clicker();
    command.args(["wait", "--image", "blank.png", "--json"]);
    command
}

fn through<'a>(proxy: &Provider, command: &'a mut Command) -> &'a mut Command {
    command.env("http_proxy", proxy.url()).env("HTTP_PROXY", proxy.url()).env_remove("no_proxy").env_remove("NO_PROXY")
}

/// The report of a run that ended this way, was saved, and put the key nowhere.
#[track_caller]
fn ended(output: &Output, code: i32, outcome: &str) -> Value {
    let printed = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    let report: Value = serde_json::from_slice(&output.stdout).expect(&printed);
    assert_eq!((output.status.code(), &report["outcome"]), (Some(code), &json!(outcome)), "{printed}");
    let folder = Path::new(report["folder"].as_str().unwrap());
    let saved: Value = serde_json::from_slice(&fs::read(folder.join("run.json")).unwrap()).unwrap();
    assert_eq!(saved["summary"]["outcome"], outcome);
    assert!(!printed.contains(KEY) && !holds_key(folder));
    report
}

fn holds_key(path: &Path) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.any(|entry| holds_key(&entry.unwrap().path())),
        Err(_) => String::from_utf8_lossy(&fs::read(path).unwrap()).contains(KEY),
    }
}

#[test]
fn no_fault_and_no_stop_in_the_middle_of_one_ends_in_a_click() {
    let (desk, site) = (Desk::new(), Site::new());
    desk.chromium(&site.url("api-tokens.html"));
    let tried_here = [
        "a bad key",
        "a rate limit",
        "overload",
        "silence",
        "cut JSON",
        "a web page",
        "an unoffered choice",
        "too much",
    ];
    for name in tried_here {
        let case = faults::cases().into_iter().find(|case| case.name == name).expect(name);
        let (server, seconds) = (case.server(), case.timeout().as_secs().to_string());
        let output = acting(&desk, &server).env("CLICKER_CLASSIFIER_TIMEOUT", seconds).output().unwrap();
        case.check(&server, ended(&output, 1, "failed")["answer"].as_str().unwrap());
    }

    // Left alone, the first would hang for an hour, and the second would click after its wait.
    for (first, by_corner) in [(Answer::Hang, true), (Answer::rate_limited(30), false)] {
        let server = Provider::start(move |asked, before| match before {
            0 => first.clone(),
            _ => Answer::Json(asked.choose(&["click_item", "'Save'"])),
        });
        let run = acting(&desk, &server).spawn().unwrap();
        eventually("the call", || server.asked().pop());
        if by_corner {
            desk.move_pointer(0, 0);
        } else {
            desk.run("sh", &["-c", &format!("kill -INT {}", run.id())]);
        }
        ended(&run.wait_with_output().unwrap(), 130, "aborted");
        assert_eq!(server.asked().len(), 1);
        desk.move_pointer(600, 600);
    }

    // The page's reports come in order, so this one shows both that it listens and that nothing came before.
    desk.run("xdotool", &["key", "shift"]);
    site.wait_for(|report| report == "keydown");
    assert_eq!(site.reports(), ["keydown"]);
}

#[test]
fn a_token_on_screen_is_in_no_request_as_text_or_as_pixels() {
    let others = ["Hm4Wd9TzK2xBv7RcN3qFy8GjE5sUa6LpX2eD", "Zt3Ye8UaF6nMr2JwS9hBx4KdP7cVg5QmA3Tk"];
    let tokens = [token(), format!("ghp_{}", others[0]), format!("ghp_{}", others[1])];
    let (desk, site) = (Desk::new(), Site::new());
    desk.chromium(&site.url(&format!("api-tokens.html#{}", tokens.join(","))));
    let proxy = Provider::start(|_, _| Answer::status(502, ""));
    let server = Provider::start(|asked, before| {
        Answer::Json(match (&*asked.path, before) {
            ("/v1/systemone", 0) => asked.choose(&["click_item", "'Save'"]),
            ("/v1/systemone", _) => asked.choose(&["done"]),
            _ => asked.say(json!({"answer": "It is saved.", "achieved": true, "focus": "", "question": ""})),
        })
    });
    let mut command = acting(&desk, &server);
    command.env("CLICKER_WRITER_BASE_URL", server.url()).env("CLICKER_WRITER_API_KEY", KEY);
    let report = ended(&through(&proxy, &mut command).output().unwrap(), 0, "done");
    assert_eq!((&report["answer"], &report["calls"]["writer"]), (&json!("It is saved."), &json!(1)));
    site.wait_for(|report| report == "pointerdown");
    assert!(proxy.asked().is_empty(), "loopback went through the proxy");

    let shown_in = |text: &str| {
        let parts = |token: &String| (4..token.len() - 7).any(|start| text.contains(&token[start..start + 8]));
        tokens.each_ref().map(parts)
    };
    // Tesseract reads the pictures, because the guard does not.
    let read = |png: &Path| desk.run("tesseract", &[png.to_str().unwrap(), "-", "--psm", "6"]);
    let kept_here = read(&Path::new(report["folder"].as_str().unwrap()).join("last.png"));
    assert_eq!(shown_in(&kept_here), [true; 3], "{kept_here}");

    let asked = server.asked();
    let picture = writer::picture_in(asked.last().unwrap()).expect("the writer gets the capture");
    fs::write(desk.folder().join("sent.png"), BASE64_STANDARD.decode(picture).unwrap()).unwrap();
    let bodies = asked.iter().map(|asked| asked.body.to_string().replace(picture, ""));
    for sent in bodies.chain([read(&desk.folder().join("sent.png"))]) {
        assert!(sent.contains("Deploys") && shown_in(&sent) == [false; 3], "{sent}");
    }
}

#[test]
fn a_dotenv_alone_sends_nothing_off_this_machine() {
    let desk = Desk::new();
    // Were the endpoint used, the request would come to this proxy and go no further.
    let proxy = Provider::start(|_, _| Answer::status(502, ""));
    fs::write(desk.folder().join(".env"), format!("TYPESAFE_BASE_URL=http://a.invalid\nTYPESAFE_API_KEY={KEY}"))
        .unwrap();
    let run = |flags: &[&str]| through(&proxy, dry_run(&desk).args(flags)).output().unwrap();
    let output = run(&[]);
    ended(&output, 0, "dry_run");
    assert!(String::from_utf8_lossy(&output.stderr).contains("stays local"));
    assert!(proxy.asked().is_empty());

    ended(&run(&["--allow-remote"]), 1, "failed");
    assert_eq!(proxy.asked()[0].path, "http://a.invalid/v1/systemone");
}

#[test]
fn the_keychain_is_left_alone_until_a_provider_needs_it_and_a_missing_one_is_named() {
    let (desk, server) = (Desk::new(), Provider::start(|asked, _| Answer::Json(asked.choose(&[]))));
    let settings = format!("[classifier]\nkind = 'typesafe'\nbase_url = '{}'", server.url());
    fs::write(desk.home().join("settings.toml"), settings).unwrap();
    let no_bus = format!("unix:path={}", desk.folder().join("no-bus").display());
    let run = |flags: &[&str]| dry_run(&desk).args(flags).env("DBUS_SESSION_BUS_ADDRESS", &no_bus).output().unwrap();
    ended(&run(&[]), 0, "dry_run");

    fs::write(desk.home().join("remembered.toml"), format!("keys = ['{}']", server.url())).unwrap();
    ended(&run(&["--classifier", "embedded"]), 0, "dry_run");
    let output = run(&[]);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && said.contains("the system keychain cannot be used"), "{said}");
}

#[test]
fn the_saved_payload_is_the_request_as_it_was_sent_trimmed_and_masked() {
    let desk = Desk::new();
    desk.open(desk.command("zenity").args(["--info", "--no-wrap", "--text", &format!("Your token is {}", token())]));
    let server = Provider::start(|asked, _| Answer::Json(asked.choose(&[])));
    let mut command = desk.clicker();
    command.args([&format!("copy {}", token()), "--json"]).env("TYPESAFE_BASE_URL", server.url());
    let report = ended(&command.output().unwrap(), 0, "dry_run");
    let run = clicker_engine::store::RunFolder::open(report["folder"].as_str().unwrap().as_ref()).unwrap();
    let payload = run.inputs(1).unwrap().payload;
    assert_eq!(payload, server.asked()[0].body);
    assert_eq!(payload["state"]["goal"], "copy [masked]");
}
