//! The fixtures that ship with Clicker, through `clicker test`. Some are hard on purpose, so the set is held to a floor.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use clicker_engine::fixture::{self, Checked, Fixture, Score, Status};
use clicker_tests::{bin, repo};
use serde_json::Value;

/// Raise these as the classifier gets better. docs/fixtures.md states them.
const TOP_1_FLOOR: f64 = 0.85;
const TOP_3_FLOOR: f64 = 0.93;
const CALIBRATION_CEILING: f64 = 0.05;

fn test(folder: &Path, flags: &[&str]) -> (Score, Vec<Checked>) {
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new(bin("clicker"));
    command.arg("test").arg(folder).args(["--json", "--classifier", "embedded", "--ocr", "ppocr"]).args(flags);
    let output = command.current_dir(&home).env("CLICKER_HOME", home.path()).output().unwrap();
    let mut report: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    (
        serde_json::from_value(report["score"].take()).unwrap(),
        serde_json::from_value(report["fixtures"].take()).unwrap(),
    )
}

#[test]
fn none_is_broken_and_accuracy_stays_above_its_floor() {
    let (score, checked) = test(&repo("fixtures/screens"), &["--saved-ocr"]);
    for one in checked.iter().filter(|one| one.status != Status::Passed) {
        eprintln!("{}: {:?}", one.path.display(), one.failures);
    }
    assert_eq!((score.broken, score.unlabelled), (0, 0));
    assert!(score.decisions >= 300 && score.top_1 >= TOP_1_FLOOR && score.top_3 >= TOP_3_FLOOR, "{score:?}");
    assert!(score.calibration_error <= CALIBRATION_CEILING, "{score:?}");
}

#[test]
fn every_labelled_action_is_on_offer() {
    for path in fixture::find(&repo("fixtures/screens")).unwrap() {
        let fixture = Fixture::open(&path).unwrap();
        let (state, labels) = (fixture.context.state(&fixture.perception(&path).unwrap()), &fixture.labels);
        assert!(labels.kind.iter().chain(&labels.also).all(|kind| state.kinds.contains(kind)), "{path:?}");
        assert_eq!(labels.target_numbers(&state).len(), labels.targets.len(), "{path:?}");
        assert!(labels.note.starts_with("Model-labelled"), "{path:?}");
    }
}

/// The canvas and the file icons have no tree, so their targets come from OCR alone.
#[test]
fn what_passes_with_saved_ocr_passes_with_the_picture_read_again() {
    for folder in ["game", "files"] {
        let folder = repo("fixtures/screens").join(folder);
        let passes = |flags| -> BTreeMap<_, _> {
            test(&folder, flags).1.into_iter().map(|one| (one.path, one.status == Status::Passed)).collect()
        };
        let (saved, fresh) = (passes(&["--saved-ocr"]), passes(&[]));
        assert!(saved.values().any(|&passed| passed));
        assert!(saved.iter().all(|(path, &passed)| fresh[path] || !passed), "{saved:?} became {fresh:?}");
    }
}

#[test]
fn only_a_fixture_is_listed_or_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    for name in ["package.json", "cut.json", "cut.png", "photo.png"] {
        fs::write(file(name), "{").unwrap();
    }
    assert_eq!(fixture::find(folder.path()).unwrap(), [file("cut.json")]);
    assert!(fixture::delete(&file("package.json")).is_err() && fixture::delete(&file("photo.png")).is_err());
    fixture::delete(&file("cut.json")).unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
