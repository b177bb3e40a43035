//! `clicker fit` on some of the shipped fixtures.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

fn clicker(home: &Path, args: &[&str]) -> Output {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/screens/calculator");
    let mut command = Command::new(env!("CARGO_BIN_EXE_clicker"));
    command.current_dir(home).env("CLICKER_HOME", home).args(args).arg(fixtures).arg("--json").output().unwrap()
}

fn json(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

#[test]
fn weights_in_the_home_folder_are_used_and_are_replaced_only_by_ones_that_are_no_worse() {
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("weights.json");
    let shipped = json(&clicker(home.path(), &["test", "--saved-ocr"]))["score"]["top_1"].as_f64().unwrap();

    let timid = r#"{"give_up": 9}"#;
    fs::write(&file, timid).unwrap();
    let fitting = json(&clicker(home.path(), &["fit"]));
    let figures = |side: &str| ["top_1", "calibration_error"].map(|name| fitting[side][name].as_f64().unwrap());
    let ([accuracy, error], [new_accuracy, new_error]) = (figures("before"), figures("after"));
    assert!(accuracy < shipped);
    let is_no_worse = (new_accuracy, -new_error) >= (accuracy, -error);
    assert_eq!(fitting["saved"].is_string(), is_no_worse);
    assert_eq!(fs::read_to_string(&file).unwrap() != timid, is_no_worse);
}

#[test]
fn damaged_weights_are_an_error_that_names_the_file() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("weights.json"), r#"{"nmae": 1}"#).unwrap();
    let output = clicker(home.path(), &["fit"]);
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2));
    assert!(message.contains("weights.json") && message.contains("nmae"), "{message}");
}
