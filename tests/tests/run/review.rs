//! What can be done with a saved run, once its desktop has gone.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use clicker_tests::{Answer, Provider, bin, eventually};
use serde_json::Value;

use crate::{Stage, kinds, result};

fn offline(folder: &Path, args: &[&str]) -> Output {
    let mut command = Command::new(bin("clicker"));
    command.args(args).current_dir(folder).env("CLICKER_HOME", folder.join("home")).env_remove("DISPLAY");
    command.output().unwrap()
}

#[track_caller]
fn json(folder: &Path, args: &[&str]) -> Value {
    let output = offline(folder, &[args, &["--json"]].concat());
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

#[test]
fn a_run_is_replayed_compared_and_turned_into_fixtures() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let stage = Stage::on("tickets.html");
    for (goal, out) in [("Click Buy for the Pub quiz", "quiz"), ("Click Buy for the Poetry slam", "slam")] {
        result(&stage.command(goal, None).arg("--out").arg(folder.join(out)).output().unwrap());
    }
    drop(stage);

    let same = json(folder, &["replay", "quiz"]);
    assert!(same["steps"].as_array().unwrap().iter().all(|step| step["identical"] == true));
    let picked = |replay: &Value| replay["steps"][0]["item"]["row"][0].clone();
    assert_eq!(picked(&same), "Pub quiz");
    let what_if = json(folder, &["replay", "quiz", "--step", "1", "--goal", "Click Buy for the Poetry slam"]);
    assert_eq!(picked(&what_if), "Poetry slam");
    let right = same["steps"][0]["item"]["index"].to_string();
    let without = json(folder, &["replay", "quiz", "--step", "1", "--without-item", &right]);
    assert_eq!(without["steps"][0]["probabilities"]["item"].get(&right), None);
    assert_eq!(offline(folder, &["replay", "quiz", "--step", "9"]).status.code(), Some(2));

    let compared = json(folder, &["compare", "quiz", "slam"]);
    assert_eq!(compared["parts_at"], 0);
    assert!(compared["difference"]["payload"].to_string().contains("Poetry slam"));

    json(folder, &["fixture", "add", "quiz", "--step", "1", "--out", "kept"]);
    assert!(offline(folder, &["test", "kept"]).status.success());
    let wrong = what_if["steps"][0]["item"]["index"].to_string();
    json(folder, &["fixture", "add", "quiz", "--step", "1", "--item", &wrong, "--out", "kept"]);
    for (name, text) in [("cut", "{\"format\": 1, \"lab"), ("newer", "{\"format\": 2}")] {
        fs::write(folder.join(format!("kept/{name}.json")), text).unwrap();
        fs::write(folder.join(format!("kept/{name}.png")), "").unwrap();
    }
    let score = &json(folder, &["test", "kept", "--saved-ocr"])["score"];
    assert_eq!([&score["passed"], &score["failed"], &score["broken"]], [1, 1, 2]);
    assert_eq!(offline(folder, &["test", "kept", "--saved-ocr"]).status.code(), Some(1));

    for broken in ["cut", "newer"] {
        fs::remove_file(folder.join(format!("kept/{broken}.json"))).unwrap();
    }
    assert_eq!(offline(folder, &["test", "kept", "--saved-ocr"]).status.code(), Some(1));
    fs::write(folder.join("kept/known-failures.txt"), "click-buy-for-the-pub-quiz-2\r\n").unwrap();
    assert_eq!(offline(folder, &["test", "kept", "--saved-ocr"]).status.code(), Some(0));
}

#[test]
fn exports_hold_no_secret_and_screen_text_stays_text() {
    let token = ["gh", "p_", "Zq8LmT4vXc7RbN2kWd9HsY5fGj3PaE6uVt1B"].concat();
    let stage = Stage::on(&format!("notice.html#{token}"));
    let folder = stage.desk.folder();
    let goal = "Click <img src=x onerror=alert(1)>";
    result(&stage.desk.clicker().args([goal, "--json", "--out", "run"]).output().unwrap());
    assert!(fs::read_to_string(folder.join("run/steps/0001/inputs.json")).unwrap().contains(&token));

    json(&folder, &["report", "run", "--out", "report.html"]);
    let fixture = json(&folder, &["fixture", "add", "run", "--step", "1", "--kind", "wait", "--out", "kept"]);
    let fixture = fixture["path"].as_str().unwrap();
    offline(&folder, &["test", "kept", "--saved-ocr", "--junit", "junit.xml"]);
    for file in ["report.html", "junit.xml", fixture] {
        let text = fs::read_to_string(folder.join(file)).unwrap();
        assert!(!text.contains(&token[8..20]), "{file}");
        assert!(file == fixture || (text.contains("&lt;img src=x") && !text.contains("<img src=x")), "{file}");
    }
    let read = json(&folder, &["inspect", "--image", &fixture.replace(".json", ".png")])["items"].to_string();
    assert!(read.contains("Deploy") && !read.contains(&token[8..14]));
}

#[test]
fn a_run_that_is_killed_opens_up_to_its_last_finished_step() {
    let stage = Stage::on("packing.html");
    let classifier = Provider::start(|asked, step| {
        if step < 2 { Answer::Json(asked.choose(&["click_item", "not checked"])) } else { Answer::Hang }
    });
    let mut child =
        stage.command("Pack it all", Some(&classifier)).args(["--out", "run"]).stdout(Stdio::null()).spawn().unwrap();
    eventually("a third decision", || (classifier.asked().len() >= 3).then_some(()));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(kinds(&json(&stage.desk.folder(), &["replay", "run"])).len(), 2);
}
