//! Where the writer or the user comes in.

use std::io::Write;
use std::process::Stdio;

use clicker_engine::store::RunFolder;
use clicker_tests::{Answer, Asked, Provider, bin, eventually};
use serde_json::{Value, json};

use crate::{Stage, kinds, result, script};

fn writer(verdict: impl Fn(usize) -> Value + Send + Sync + 'static) -> Provider {
    Provider::start(move |asked: &Asked, call| {
        let mut full = json!({"achieved": false, "answer": null, "focus": null, "question": null});
        full.as_object_mut().unwrap().extend(verdict(call).as_object().unwrap().clone());
        Answer::Json(asked.say(full))
    })
}

fn writer_settings(writer: &Provider) -> [(&'static str, String); 3] {
    let base = format!("{}/v1", writer.url());
    [("CLICKER_WRITER_BASE_URL", base), ("CLICKER_WRITER_API", "openai".into()), ("CLICKER_WRITER_MODEL", "any".into())]
}

/// Runs `clicker` with a terminal on its standard input, on which `typed` is already waiting.
fn in_terminal(stage: &Stage, goal: &str, settings: Vec<(&str, String)>, typed: &str) -> Value {
    let mut command = stage.desk.command("script");
    command.args(["--quiet", "--command", r#""$PROGRAM" "$GOAL" --act --json > run.json"#, "/dev/null"]);
    let mut child = command
        .env("PROGRAM", bin("clicker"))
        .env("GOAL", goal)
        .envs(settings)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let mut keyboard = child.stdin.take().unwrap();
    keyboard.write_all(typed.as_bytes()).unwrap();
    child.wait().unwrap();
    serde_json::from_slice(&std::fs::read(stage.desk.folder().join("run.json")).unwrap()).unwrap()
}

#[test]
fn a_low_confidence_stop_is_rescued_by_a_focus() {
    let stage = Stage::on("tickets.html");
    let classifier = Provider::start(|asked, step| {
        let mut reply = asked.choose(if step < 2 {
            &["click_item", "row of 'Poetry slam', '29 January 2031', '£6'"]
        } else {
            &["done"]
        });
        if asked.body["state"]["focus"].is_null() {
            let shares = reply["answers"]["item"]["probabilities"].as_object_mut().unwrap();
            let even = 1.0 / shares.len() as f64;
            shares.values_mut().for_each(|share| *share = json!(even));
        }
        Answer::Json(reply)
    });
    let writer = writer(|call| {
        if call == 0 { json!({"focus": "Buy Poetry slam"}) } else { json!({"achieved": true, "answer": "Bought."}) }
    });
    let run = result(
        &stage.command("Buy something literary", Some(&classifier)).envs(writer_settings(&writer)).output().unwrap(),
    );
    assert_eq!(
        (&run["outcome"], &run["answer"], &run["calls"]["handoffs"]),
        (&json!("done"), &json!("Bought."), &json!(1))
    );
    assert_eq!(run["steps"][0]["handoff"]["reason"], "low_confidence");
    assert_eq!(stage.site.reports(), ["Poetry slam 29 January 2031"]);
}

#[test]
fn a_third_stall_among_the_same_pages_is_stuck() {
    let stage = Stage::on("dead.html");
    let (classifier, writer) =
        (script(&[&["click_item", "button 'Print'"]]), writer(|_| json!({"focus": "Try again"})));
    let run = result(&stage.command("Print it", Some(&classifier)).envs(writer_settings(&writer)).output().unwrap());
    assert_eq!((&run["outcome"], &run["calls"]["handoffs"]), (&json!("stuck"), &json!(2)));
}

#[test]
fn a_question_is_answered_in_the_terminal_three_times_at_most() {
    let stage = Stage::on("tickets.html");
    let (classifier, writer) = (script(&[&["none"]]), writer(|_| json!({"question": "Which evening?"})));
    let mut settings = writer_settings(&writer).to_vec();
    settings.push(("TYPESAFE_BASE_URL", classifier.url()));
    let run = in_terminal(&stage, "Find me an evening out", settings, "the later one\nFriday\nany\nmore\n");
    assert_eq!((&run["outcome"], &run["calls"]["questions"]), (&json!("none"), &json!(3)));
    assert_eq!(classifier.asked()[1].body["state"]["user_replies"][0]["answer"], "the later one");
}

#[test]
fn deleting_what_the_goal_did_not_ask_for_needs_a_yes() {
    let stage = Stage::on("account.html");
    let wants_to_delete = || script(&[&["click_item", "'Delete account'"], &["done"]]);
    assert_eq!(stage.run("Tidy up my profile", Some(&wants_to_delete()))["outcome"], "needs_confirmation");
    let answering =
        |typed| in_terminal(&stage, "Tidy up my profile", vec![("TYPESAFE_BASE_URL", wants_to_delete().url())], typed);
    assert_eq!(answering("\n")["outcome"], "needs_confirmation");
    assert!(stage.site.reports().is_empty());

    assert_eq!(answering("y\n")["outcome"], "done");
    stage.site.wait_for(|report| report == "deleted");
}

#[test]
fn the_terminal_that_a_run_starts_from_gets_no_input() {
    let stage = Stage::on("account.html");
    let line = r#"sleep 1; "$0" 'Set the display name to "Kim"' --act --json > part.json; read -t 1 -n 1 key; echo -n "$key" > keys; mv part.json run.json"#;
    stage
        .desk
        .open(stage.desk.command("xterm").args(["-geometry", "160x50", "-e", "bash", "-c", line]).arg(bin("clicker")));
    let run = eventually("the run to end", || std::fs::read(stage.desk.folder().join("run.json")).ok());
    assert_eq!(kinds(&serde_json::from_slice(&run).unwrap()), ["click_item", "type_text", "done"]);
    stage.site.wait_for(|report| *report == json!({"name": "Kim"}));
    assert_eq!(std::fs::read_to_string(stage.desk.folder().join("keys")).unwrap(), "");
}

#[test]
fn the_corner_keeps_a_run_from_starting_and_stops_one_with_its_steps_saved() {
    let stage = Stage::on("packing.html");
    let classifier = Provider::start(|asked, step| {
        if step < 2 { Answer::Json(asked.choose(&["click_item", "not checked"])) } else { Answer::Hang }
    });
    stage.desk.move_pointer(0, 0);
    let refused = stage.command("Pack it all", Some(&classifier)).output().unwrap();
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("rests in the stop corner"));

    stage.desk.move_pointer(600, 600);
    let child = stage.command("Pack it all", Some(&classifier)).stdout(Stdio::piped()).spawn().unwrap();
    eventually("a third decision", || (classifier.asked().len() >= 3).then_some(()));
    stage.desk.move_pointer(1, 1);
    let run = result(&child.wait_with_output().unwrap());
    assert_eq!((run["outcome"].as_str(), stage.site.reports().len()), (Some("aborted"), 2));

    let folder = RunFolder::open(run["folder"].as_str().unwrap().as_ref()).unwrap();
    let inputs = folder.inputs(2).unwrap();
    assert_eq!(inputs.context.state(&folder.perception(2, &inputs).unwrap()), inputs.state);
    let mode = std::os::unix::fs::PermissionsExt::mode(&folder.path().metadata().unwrap().permissions());
    assert_eq!(mode & 0o077, 0);
}
