//! Going back to runs that other processes saved, whole or not.

use std::fs;

use clicker_engine::run::{Inputs, Step};
use clicker_engine::store::{About, RunFolder};
use clicker_engine::{decide, review};
use clicker_screen::{Item, Rect};
use clicker_tests::webdriver::{Ui, named, region};
use clicker_tests::{Desk, Site, eventually};
use serde_json::json;

const HOSTILE: &str = "<img src=x onerror=alert(1)>";

fn open(ui: &Ui, words: &str) {
    ui.click(&format!("//button[@class='entry'][contains(., {words:?})]"));
}

#[test]
fn a_killed_run_opens_with_its_text_as_text_and_damage_hides_nothing() {
    let (desk, site) = (Desk::new(), Site::new());
    desk.chromium(&site.url("loop/notice.html"));
    let mut clicker = desk.start(desk.clicker().args([&format!("Click {HOSTILE}"), "--act", "--delay", "600"]));
    let killed = eventually("the first action", || {
        let run = RunFolder::open(&review::list(&desk.home(), "").first()?.folder).ok()?;
        run.step(1).ok()?.acted.then_some(run)
    });
    let ui = Ui::start(&desk, &[]);
    ui.show("Run");
    ui.wait_for(&region("Runs"), "running");
    clicker.kill().unwrap();
    clicker.wait().unwrap();
    ui.wait_for(&region("Runs"), "interrupted");

    open(&ui, "interrupted");
    ui.wait_for(&region("Outcome"), "Interrupted.");
    ui.wait_for(&region("Step 1"), &format!("input sent Click “{HOSTILE}”"));
    for tab in ["Why", "What if", "Items", "Payload"] {
        ui.click(&named(tab));
        ui.wait_for(&format!("//*[@role='tabpanel'][@aria-label={tab:?}]"), HOSTILE);
        assert_eq!(ui.texts("//img[@onerror]"), [""; 0]);
    }

    let long = long_run(&desk, &killed);
    fs::write(long.join("steps/0002/step.json"), "{\"numb").unwrap();
    let cut = RunFolder::root(&desk.home()).join("cut-short");
    fs::create_dir(&cut).and_then(|()| fs::write(cut.join("run.json"), "{")).unwrap();
    ui.click(&named("All runs"));
    ui.wait_for(&region("Runs"), "run.json is damaged");
    open(&ui, "A long run");
    ui.wait_for(&region("The screen before step 1000"), "");
    // The payload is plain text, which the web view scrolls with no help. It is the yardstick for the lists.
    for (tab, scroller, offset) in [
        ("Payload", "pre.code", "scrollTop"),
        ("Items", "[role=listbox][aria-label=Items]", "scrollTop"),
        ("Decision", "[role=listbox][aria-label=Steps]", "scrollLeft"),
    ] {
        ui.click(&named(tab));
        ui.wait_for(&format!("//*[@role='tabpanel'][@aria-label={tab:?}]"), "");
        let (frame_ms, most_rows) = scroll_through(&ui, scroller, offset);
        println!("{scroller}: median and 95th percentile frame {frame_ms} ms, {most_rows} rows at most");
        assert!(most_rows < 80, "only the rows in view exist");
    }
    ui.wait_for("//*[@role='tabpanel']//*[@role='status']", "'Cell 7' has 0.50, and group 'Cell 8' has 0.45");
    ui.click(&named("Items"));
    ui.wait_for("//*[@role='option'][@aria-setsize=2000]", "Cell 1");
    ui.click(&named("Show"));
    ui.wait_for("//main", "step.json is damaged");

    ui.click(&named("All runs"));
    ui.type_in(&named("Search runs"), "onerror");
    eventually("one match", || (ui.texts("//button[@class='entry']").len() == 1).then_some(()));
    open(&ui, "onerror");
    ui.click(&named("Delete this run"));
    ui.click(&named("Keep"));
    assert!(killed.path().exists());
    ui.click(&named("Delete this run"));
    ui.click(&named("Delete"));
    ui.wait_for(&region("Runs"), "A long run");
    assert!(!killed.path().exists() && long.exists());
}

/// 1,000 steps on a screen of 2,000 items, made from a real step.
fn long_run(desk: &Desk, real: &RunFolder) -> std::path::PathBuf {
    let run = RunFolder::create(&desk.home(), None, About::new("A long run", "embedded".into(), true, 0.4)).unwrap();
    let (mut step, mut inputs): (Step, Inputs) = (real.step(1).unwrap(), real.inputs(1).unwrap());
    let cell = |at: i32| Item {
        index: at as u32 + 1,
        text: format!("Cell {}", at + 1),
        bounds: Rect::new(at % 40 * 32, at / 40 * 16, 30, 14),
        ..Item::default()
    };
    inputs.state.items = (0..2000).map(cell).collect();
    inputs.payload = inputs.state.items.iter().take(300).map(Item::option_text).collect();
    step.decision.probabilities.item = [(7, 0.5), (8, 0.45), (9, 0.05)].into_iter().collect();
    step.notes = Vec::from_iter(decide::split_vote(&inputs.state, &step.decision.probabilities));
    run.save_inputs(1, &clicker_vision::picture::open(&real.before(1)).unwrap(), &inputs).unwrap();
    for number in 1..=1000 {
        let capture = run.before(number);
        if number > 1 {
            fs::create_dir(capture.with_file_name("")).unwrap();
            for name in ["capture.png", "inputs.json"] {
                fs::hard_link(run.before(1).with_file_name(name), capture.with_file_name(name)).unwrap();
            }
        }
        run.save_step(&Step { number, confidence: 0.65 + 0.3 * (f64::from(number) / 40.0).sin(), ..step.clone() })
            .unwrap();
    }
    run.path().to_owned()
}

/// Scrolls a list by 60 pixels a frame.
fn scroll_through(ui: &Ui, scroller: &str, offset: &str) -> (String, u64) {
    let script = "const [scroller, offset] = arguments, list = document.querySelector(scroller);
        const times = [];
        let rows = 0;
        window.scrolled = null;
        list[offset] = 0;
        requestAnimationFrame(function frame(now) {
            times.push(now);
            list[offset] += 60;
            rows = Math.max(rows, list.querySelectorAll('[role=option]').length);
            if (times.length <= 60) return requestAnimationFrame(frame);
            const gaps = times.slice(1).map((time, at) => Math.round(time - times[at])).sort((a, b) => a - b);
            window.scrolled = [`${gaps[30]} and ${gaps[57]}`, rows];
        });";
    ui.script(script, json!([scroller, offset]));
    eventually("the scrolling", || serde_json::from_value(ui.script("return window.scrolled", json!([]))).ok())
}
