//! `clicker test`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clicker_engine::fixture::{self, Checked, OcrUse, Score, Status};
use clicker_engine::store;
use clicker_engine::text::shorten;
use clicker_models::Cancel;
use indicatif::ProgressIterator;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde_json::json;

use crate::exit::{Exit, Result};
use crate::setup::Common;
use crate::terminal::{self, print, say};

#[derive(clap::Args)]
pub struct Args {
    /// A folder of fixtures, searched to any depth, or one fixture
    dir: PathBuf,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Take the OCR that each fixture saved, in place of reading its picture again
    #[arg(long)]
    saved_ocr: bool,
}

pub fn run(args: Args, common: &Common) -> Result {
    let paths = fixture::find(&args.dir)?;
    if paths.is_empty() {
        return Err(format!(
            "{} holds no fixture. Make one with `clicker fixture add`, or in the app",
            args.dir.display()
        )
        .into());
    }
    let engine = common.engine_with_consent()?;
    engine.settings.notes.iter().for_each(|note| say(format_args!("note: {note}")));
    let classifier = engine.classifier(Cancel::never())?;
    let ocr = if args.saved_ocr { OcrUse::Saved } else { OcrUse::Fresh };
    let checked: Vec<_> = paths.iter().progress().map(|path| engine.check_fixture(path, &*classifier, ocr)).collect();
    let score = Score::of(&checked);

    if let Some(file) = &args.junit {
        store::write(file, junit(&checked, &args.dir).to_string()?.as_bytes())?;
    }
    if common.json {
        terminal::print_json(&json!({"classifier": classifier.name(), "score": score, "fixtures": checked}));
    } else {
        print_results(&checked, &score, &args.dir);
    }
    Ok(if checked.iter().any(is_news) { Exit::Failure } else { Exit::Success })
}

/// Whether it is broken, or failed without a `known-failures.txt` in a folder above it saying that it would.
fn is_news(one: &Checked) -> bool {
    let is_listed = |folder: &Path| {
        let listed = std::fs::read_to_string(folder.join("known-failures.txt")).unwrap_or_default();
        let name = PathBuf::from(fixture::name(&one.path, folder));
        listed.trim_start_matches('\u{feff}').lines().any(|line| Path::new(line.trim()) == name)
    };
    one.status == Status::Broken || (one.status == Status::Failed && !one.path.ancestors().skip(1).any(is_listed))
}

fn print_results(checked: &[Checked], score: &Score, dir: &Path) {
    let row = |one: &Checked| {
        let status = match one.status {
            Status::Passed => "pass",
            Status::Failed if is_news(one) => "FAIL",
            Status::Failed => "known",
            Status::Unlabelled => "skip",
            Status::Broken => "BROKEN",
        };
        let pick = one
            .actual
            .iter()
            .map(|pick| format!("{} {}", pick.kind, pick.item.iter().map(|item| item.label()).collect::<String>()));
        let confidence = one.actual.iter().map(|pick| format!("{:.2}", pick.confidence));
        [status.to_owned(), fixture::name(&one.path, dir), shorten(&pick.collect::<String>(), 60), confidence.collect()]
    };
    print(terminal::table(["result", "fixture", "pick", "confidence"], checked.iter().map(row)).trim_fmt());
    for one in checked.iter().filter(|one| is_news(one)) {
        print(format_args!("\n{}: {}\n  {}", fixture::name(&one.path, dir), one.goal, one.failures.join("\n  ")));
    }
    let Score { passed, failed, unlabelled, broken, decisions, top_1, top_3, calibration_error, .. } = score;
    if *decisions > 0 {
        let s = if *decisions == 1 { "" } else { "s" };
        let (top_1, top_3) = (100.0 * top_1, 100.0 * top_3);
        print(format_args!(
            "\ntop-1 {top_1:.1}%  top-3 {top_3:.1}%  calibration error {calibration_error:.3}  over {decisions} decision{s}"
        ));
    }
    let news = checked.iter().filter(|one| is_news(one)).count() as u32;
    print(format_args!(
        "{passed} passed, {news} failed, {} known to fail, {unlabelled} unlabelled",
        failed + broken - news
    ));
}

fn junit(checked: &[Checked], dir: &Path) -> Report {
    let case = |one: &Checked| {
        let mut status = match one.status {
            Status::Passed => TestCaseStatus::success(),
            Status::Failed if is_news(one) => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Status::Broken => TestCaseStatus::non_success(NonSuccessKind::Error),
            Status::Failed | Status::Unlabelled => TestCaseStatus::skipped(),
        };
        status.set_message(one.failures.join("; ")).set_description(format!("goal: {}", one.goal));
        let mut case = TestCase::new(fixture::name(&one.path, dir), status);
        case.set_classname("fixtures").set_time(Duration::from_millis(one.ms.into()));
        case
    };
    let (mut report, mut suite) = (Report::new("clicker"), TestSuite::new("fixtures"));
    suite.add_test_cases(checked.iter().map(case));
    report.add_test_suite(suite);
    report
}
