//! Whatever goes wrong around a run ends in a partial result that says so or a clean stop, with nothing lost.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use clicker_desktop::Input;
use clicker_engine::fixture::{self, Fixture, Labels};
use clicker_engine::run::Step;
use clicker_engine::settings::{Overrides, Settings, SettingsFile};
use clicker_engine::store::RunFolder;
use clicker_engine::{Engine, review};
use clicker_tests::{Answer, Desk, Provider, Site, bin, repo};

use crate::{Stage, kinds, result, script};

const WRITERS_HOME: &str = "CLICKER_TEST_WRITERS_HOME";

fn settings(home: &Path) -> Settings {
    let variables = |name: &str| (name == "CLICKER_HOME").then(|| home.display().to_string());
    Settings::load_from(Overrides::default(), variables, home).unwrap()
}

/// Saves a step, a setting and now and then a fixture's labels, over and over, saying each time that it has.
fn keep_writing(home: &Path) -> ! {
    let sample = RunFolder::open(&repo("tests/stored/run-1")).unwrap();
    let (mut step, inputs, frame) = (sample.step(1).unwrap(), sample.inputs(1).unwrap(), image::RgbImage::new(64, 64));
    let (mut settings, run) = (settings(home), RunFolder::create(home, None, sample.about).unwrap());
    let engine = Engine::new(settings.clone(), drop);
    for number in 1.. {
        step.number = number;
        run.save_inputs(number, &frame, &inputs).and_then(|()| run.save_step(&step)).unwrap();
        settings
            .save(SettingsFile { email: Some(format!("n{number}@example.org")), ..settings.file().clone() })
            .unwrap();
        if home.join("kept.json").exists() {
            engine
                .relabel(&home.join("kept.json"), "a goal", &Labels { note: number.to_string(), ..Labels::default() })
                .unwrap();
        }
        println!("saved {number}");
    }
    unreachable!("it is killed first")
}

#[test]
fn two_hundred_kills_at_random_moments_lose_no_finished_step_fixture_or_setting() {
    if let Some(home) = std::env::var_os(WRITERS_HOME) {
        keep_writing(home.as_ref());
    }
    let mut random = fastrand::Rng::with_seed(9);
    for round in 0..200 {
        let folder = tempfile::tempdir().unwrap();
        let (home, kept) = (folder.path(), folder.path().join("kept.json"));
        // Saving labels starts the guard, which is slow to do two hundred times.
        if round % 10 == 0 {
            std::fs::copy(&fixture::find(&repo("fixtures/screens")).unwrap()[0], &kept).unwrap();
        }
        let mut writer = Command::new(std::env::current_exe().unwrap());
        writer.args(["two_hundred_kills", "--nocapture"]).env(WRITERS_HOME, home).stdout(Stdio::piped());
        let mut writer = writer.spawn().unwrap();
        let lines = BufReader::new(writer.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut saved = lines.filter_map(|line| line.strip_prefix("saved ")?.parse::<u32>().ok());
        let first = saved.next().expect("the writer starts");
        std::thread::sleep(Duration::from_micros(random.u64(..20_000)));
        writer.kill().unwrap();
        writer.wait().unwrap();
        let last = saved.last().unwrap_or(first);

        let run = RunFolder::open(&review::list(home, "")[0].folder).unwrap();
        let steps: Vec<_> = run.steps().map(|step| step.unwrap().number).collect();
        assert!(steps.starts_with(&Vec::from_iter(1..=last)) && run.inputs(*steps.last().unwrap()).is_ok());
        let is_recent = |text: &str| {
            [last, last + 1].iter().any(|number| text == format!("n{number}@example.org") || text == number.to_string())
        };
        assert!(is_recent(&settings(home).email.unwrap()));
        assert!(!kept.exists() || is_recent(&Fixture::open(&kept).unwrap().labels.note));
    }
}

#[test]
fn a_disk_that_fills_stops_the_run_before_an_unsaved_action_and_keeps_its_steps() {
    let stage = Stage::on("packing.html");
    let (tell, told) = std::sync::mpsc::channel::<u32>();
    let told = std::sync::Mutex::new(told);
    let classifier = Provider::start(move |asked, step| {
        if step == 2 {
            // From here on the system refuses every write past a file's first bytes, as a full disk would.
            let pid = told.lock().unwrap().recv().unwrap().to_string();
            assert!(Command::new("prlimit").args(["--fsize=64", "--pid", &pid]).status().unwrap().success());
        }
        Answer::Json(asked.choose(&["click_item", "not checked"]))
    });
    let mut command = stage.desk.command("sh");
    command.args(["-c", r#"trap '' XFSZ; exec "$0" 'Pack it all' --act --json"#]).arg(bin("clicker"));
    let child = command
        .env("TYPESAFE_BASE_URL", classifier.url())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    tell.send(child.id()).unwrap();
    let run = result(&child.wait_with_output().unwrap());
    assert_eq!((run["outcome"].as_str(), kinds(&run).len(), stage.site.reports().len()), (Some("failed"), 2, 2));
    assert!(run["answer"].as_str().unwrap().contains("steps/0003"));
}

#[test]
#[ignore = "needs the right to mount a disk of its own, which a container may lack; scripts/test runs it where it can"]
fn a_really_full_disk_keeps_every_step_setting_and_fixture() {
    let folder = tempfile::tempdir().unwrap();
    let Some(home) = std::env::var_os(WRITERS_HOME).map(std::path::PathBuf::from) else {
        let script = r#"mount -t tmpfs -o size=4m disk "$0" && exec "$1" a_really_full --ignored"#;
        let mut again = Command::new("unshare");
        again.args(["-rm", "sh", "-c", script]).arg(folder.path()).arg(std::env::current_exe().unwrap());
        return assert!(again.env(WRITERS_HOME, folder.path()).status().unwrap().success());
    };
    let (sample, kept) = (RunFolder::open(&repo("tests/stored/run-1")).unwrap(), home.join("kept.json"));
    std::fs::copy(&fixture::find(&repo("fixtures/screens")).unwrap()[0], &kept).unwrap();
    let (step, inputs, labels) =
        (sample.step(1).unwrap(), sample.inputs(1).unwrap(), Fixture::open(&kept).unwrap().labels);
    let (mut saved, run) = (settings(&home), RunFolder::create(&home, None, sample.about).unwrap());
    let with_email = |email: &str| SettingsFile { email: Some(email.into()), ..SettingsFile::default() };
    saved.save(with_email("kept@example.org")).unwrap();
    run.save_inputs(1, &image::RgbImage::new(64, 64), &inputs).and_then(|()| run.save_step(&step)).unwrap();

    assert_eq!(
        std::fs::write(home.join("filler"), vec![1; 5 << 20]).unwrap_err().kind(),
        std::io::ErrorKind::StorageFull
    );
    let refusals = [
        run.save_step(&Step { acted: !step.acted, ..step.clone() }).unwrap_err().to_string(),
        run.save_inputs(2, &image::RgbImage::new(64, 64), &inputs).unwrap_err().to_string(),
        saved.save(with_email("lost@example.org")).unwrap_err().to_string(),
        Engine::new(saved, drop).relabel(&kept, "a goal", &Labels::default()).map(drop).unwrap_err().to_string(),
    ];
    assert!(refusals.iter().all(|refusal| refusal.contains("No space left")), "{refusals:?}");
    assert_eq!(RunFolder::open(run.path()).unwrap().steps().map(Result::unwrap).collect::<Vec<_>>(), [step]);
    assert_eq!(settings(&home).email.unwrap(), "kept@example.org");
    assert_eq!(Fixture::open(&kept).unwrap().labels, labels);
}

/// Runs a click on "Show album" and then stops, with `fault` happening while the click is being decided.
fn with_fault(fault: fn(&Stage)) -> (Arc<Stage>, serde_json::Value) {
    let stage = Arc::new(Stage::on("moving.html"));
    let held = Arc::downgrade(&stage);
    let classifier = Provider::start(move |asked, step| {
        held.upgrade().filter(|_| step == 0).inspect(|stage| fault(stage));
        Answer::Json(asked.choose(if step == 0 { &["click_item", "'Show album'"] } else { &["none"] }))
    });
    let run = stage.run("Show the album", Some(&classifier));
    (stage, run)
}

#[test]
fn a_window_that_closes_in_mid_step_ends_the_run_with_no_click() {
    let (stage, run) = with_fault(|stage| {
        stage.desk.run("wmctrl", &["-c", "Photos"]);
        clicker_tests::eventually("the window to close", || {
            stage.desk.desktop.windows().unwrap().is_empty().then_some(())
        });
    });
    assert_eq!((run["outcome"].as_str(), run["steps"][0]["acted"].as_bool()), (Some("none"), Some(false)));
    assert!(run["answer"].as_str().unwrap().contains("closed before") && stage.site.reports().is_empty());
}

#[test]
fn a_window_that_moves_in_mid_step_is_clicked_where_it_is_now() {
    let (stage, run) = with_fault(|stage| {
        stage.desk.run("wmctrl", &["-r", "Photos", "-b", "remove,maximized_vert,maximized_horz"]);
        clicker_tests::eventually("the window to move", || {
            stage.desk.run("wmctrl", &["-r", "Photos", "-e", "0,300,200,800,500"]);
            (stage.desk.window("Photos").bounds.x > 250).then_some(())
        });
    });
    // The page may have moved inside its window too. Then the step is given up, which is as safe.
    let clicks: &[&str] = if run["steps"][0]["acted"] == true { &["shown"] } else { &[] };
    assert_eq!(stage.site.reports(), clicks);
}

#[test]
fn a_change_of_resolution_in_mid_step_sends_no_stray_click_and_the_run_goes_on() {
    let (stage, run) = with_fault(|stage| {
        stage
            .desk
            .run("xrandr", &["--newmode", "small", "40", "800", "840", "900", "1000", "600", "610", "620", "640"]);
        stage.desk.run("xrandr", &["--addmode", "screen", "small"]);
        stage.desk.run("xrandr", &["--output", "screen", "--mode", "small"]);
        clicker_tests::eventually("the window to follow", || {
            (stage.desk.window("Photos").bounds.width <= 800).then_some(())
        });
    });
    let clicks: &[&str] = if run["steps"][0]["acted"] == true { &["shown"] } else { &[] };
    assert_eq!(stage.site.reports(), clicks);
    let folder = RunFolder::open(run["folder"].as_str().unwrap().as_ref()).unwrap();
    assert_eq!((run["outcome"].as_str(), folder.inputs(2).unwrap().scene.size.width), (Some("none"), 800));
}

fn signal(stage: &Stage, name: &str, pid: u32) {
    stage.desk.run("sh", &["-c", &format!("kill -{name} {pid}")]);
}

#[test]
fn an_app_that_freezes_in_mid_step_gets_no_click_to_wake_up_to() {
    let (stage, run) = with_fault(|stage| signal(stage, "STOP", stage.desk.window("Photos").pid.unwrap()));
    let window = stage.desk.window("Photos");
    signal(&stage, "CONT", window.pid.unwrap());
    assert!(run["outcome"] == "failed" && run["answer"].as_str().unwrap().contains("does not respond"), "{run}");
    // The page reports a key, and would have reported an earlier click first.
    stage.desk.gate().send(&window, &Input::Type("a".into())).unwrap();
    assert_eq!(stage.site.wait_for(|_| true), "moved");
}

#[test]
fn a_modal_dialog_that_opens_in_mid_step_takes_no_click_and_is_seen_next() {
    let (stage, run) = with_fault(|stage| {
        let window = stage.desk.window("Photos");
        stage.desk.gate().send(&window, &Input::Keys("ctrl+o".parse().unwrap())).unwrap();
        stage.desk.window("Open File");
    });
    let folder = RunFolder::open(run["folder"].as_str().unwrap().as_ref()).unwrap();
    assert_eq!((&run["steps"][0]["acted"], &*folder.inputs(2).unwrap().state.window), (&false.into(), "Open File"));
    assert!(run["steps"][0]["problem"].is_string() && !stage.site.reports().contains(&"shown".into()));
}

#[test]
fn a_run_that_loses_the_accessibility_bus_goes_on_by_ocr_and_says_so() {
    let desk = Desk::new();
    let dialog = desk.open(desk.command("zenity").args(["--info", "--text", "The harbour is closed today"]));
    let ask = ["--session", "--print-reply=literal", "--dest=org.freedesktop.DBus", "/"];
    let owner = ["org.freedesktop.DBus.GetConnectionUnixProcessID", "string:org.a11y.Bus"];
    let launcher = desk.run("dbus-send", &[&ask[..], &owner].concat()).split_whitespace().last().unwrap().to_owned();
    let classifier = Provider::start(move |asked, step| {
        // The desk's own launcher, which takes its bus with it.
        assert!(step > 0 || Command::new("sh").args(["-c", &format!("kill {launcher}")]).status().unwrap().success());
        Answer::Json(asked.choose(if step == 0 { &["wait"] } else { &["none"] }))
    });
    let stage = Stage { desk, site: Site::new() };
    let run = stage.run("Read the news", Some(&classifier));
    let folder = RunFolder::open(run["folder"].as_str().unwrap().as_ref()).unwrap();
    let [before, after] = [1, 2].map(|step| folder.inputs(step).unwrap());
    assert!(!before.scene.tree.nodes.is_empty() && after.scene.window.id == dialog.window.id);
    assert!(after.state.items.iter().any(|item| item.text.contains("harbour")));
    assert!(run["steps"][1]["notes"].to_string().contains("only OCR is used"), "{run}");
}

#[test]
fn a_blank_capture_says_so() {
    let stage = Stage::on("moving.html");
    stage.desk.open(
        stage
            .desk
            .command("xterm")
            .args(["-bg", "black", "-fg", "black", "-cr", "black", "-b", "0", "-w", "0", "-e", "cat"]),
    );
    let run = stage.run("Show the album", Some(&script(&[&["none"]])));
    assert!(run["steps"][0]["notes"].to_string().contains("all one colour"), "{run}");
}

#[test]
fn a_run_of_format_1_opens_whole_and_replays() {
    let run = RunFolder::open(&repo("tests/stored/run-1")).unwrap();
    let steps: Vec<_> = run.steps().map(|step| step.unwrap().action()).collect();
    assert_eq!(steps, ["click_item button 'Buy'", "done"]);
    let home = tempfile::tempdir().unwrap();
    let replayed = Engine::new(settings(home.path()), drop).replay(&run, 1, &review::WhatIf::default()).unwrap();
    assert_eq!(replayed.now.item.map(|item| item.bounds), replayed.then.item.map(|item| item.bounds));
}
