//! Holding a run or an agent's call, and changing what it does.

use clicker_engine::review;
use clicker_engine::store::RunFolder;
use clicker_screen::{Frame, Item, Point, Rect};
use clicker_tests::mcp::Client;
use clicker_tests::webdriver::{Ui, named, region};
use clicker_tests::{Answer, Desk, Provider, Site, eventually, repo};
use serde_json::json;

use crate::{copy, focused_title, position};

fn newest_run(desk: &Desk) -> RunFolder {
    RunFolder::open(&review::list(&desk.home(), "")[0].folder).unwrap()
}

fn button_in_row(run: &RunFolder, step: u32, row: &str) -> Item {
    let is_it = |item: &Item| item.text == "Reserve" && item.row.iter().any(|text| text == row);
    run.inputs(step).unwrap().state.items.into_iter().find(is_it).unwrap()
}

fn click_item(ui: &Ui, item: &Item) {
    let Point { x, y, .. } = item.bounds.centre();
    ui.click_pixel(x, y);
}

fn set_breakpoints(ui: &Ui, set: impl FnOnce()) {
    ui.click(&named("Breakpoints"));
    set();
    ui.click(&named("Breakpoints"));
}

fn checkbox(label: &str) -> String {
    format!("//label[contains(., {label:?})]/input")
}

#[test]
fn a_run_is_stepped_overruled_held_at_breakpoints_and_asked_what_if() {
    let (desk, site) = (Desk::new(), Site::new());
    desk.chromium(&site.url("box-office.html"));
    let ui = Ui::start(&desk, &["--countdown", "0"]);
    let outcome = region("Outcome");
    ui.show("Run");
    ui.type_in(&named("Goal"), "click Reserve for the folk trio, then join the waiting list");

    // Overruling on the picture only aims. The step, pressed in the app, lands in the browser.
    ui.click(&named("Step"));
    ui.wait_for(&outcome, "Next: Click “Reserve” in the row of “Folk trio”");
    let overruled = newest_run(&desk);
    click_item(&ui, &button_in_row(&overruled, 1, "Jazz night"));
    ui.wait_for(&outcome, "in the row of “Jazz night”. This is your pick");
    assert!(site.reports().is_empty());
    ui.click(&named("Step"));
    ui.wait_for(&region("Step 2"), "");
    ui.wait_for(&outcome, "Paused.");
    assert_eq!(site.reports(), [json!({"clicked": "Reserve", "show": "Jazz night"})]);
    eventually("the app to come back", || (focused_title(&desk) == "Clicker").then_some(()));
    ui.click(&named("Continue"));
    ui.wait_for(&outcome, "calls: classifier");
    site.wait_for(|report| report["clicked"] == "Join the waiting list");
    assert!(overruled.step(1).unwrap().overruled);

    ui.click("//*[@role='option'][@aria-posinset=1]");
    ui.click(&named("Changes"));
    ui.wait_for(&region("Changes"), "Reserved: one seat for Jazz night");
    ui.click(&named("Why"));
    ui.wait_for(&region("Option"), "score +");
    ui.click(&named("What if"));
    ui.wait_for(&region("Then it would"), "exactly as saved");
    ui.type_in(&named("Another goal"), "click Reserve for the string quartet");
    ui.wait_for(&region("Then it would"), "another pick Click “Reserve” String quartet");
    ui.click(&named("Use this goal"));
    assert_eq!(
        ui.script("return document.querySelector('[aria-label=Goal]').value", json!([])),
        "click Reserve for the string quartet"
    );
    ui.click(&named("Reset"));
    click_item(&ui, &button_in_row(&overruled, 1, "Folk trio"));
    ui.wait_for(&region("item, side by side"), "not offered");

    ui.click(&named("Save as fixture"));
    ui.wait_for("//main[@aria-label='Fixtures']", "folk trio");
    ui.show("Run");
    ui.click("//button[starts-with(@aria-label, 'Inspect this screen')]");
    ui.wait_for("//main[@aria-label='Inspect']", "Jazz night");
    ui.show("Run");

    // Each breakpoint holds a run that would otherwise go through, and nothing is sent while it does.
    site.clear();
    set_breakpoints(&ui, || {
        ui.type_in(&named("Text on screen"), &format!("seat for string quartet{}", Ui::ENTER));
        ui.click(&checkbox("about to stop"));
    });
    ui.type_in(&named("Goal"), "click Reserve for the string quartet, then join the waiting list");
    ui.click(&named("Run"));
    ui.wait_for(&outcome, "'seat for string quartet' is on the screen");
    assert_eq!(site.reports(), [json!({"clicked": "Reserve", "show": "String quartet"})]);
    ui.click(&named("Continue"));
    ui.wait_for(&outcome, "The classifier is about to stop");
    ui.click(&named("Continue"));

    ui.click(&named("Compare"));
    ui.click("//button[@class='entry']");
    ui.wait_for("//main", "The runs part at step 1");
    ui.wait_for(&region("item, side by side"), "String quartet");
    ui.click(&named("Payload"));
    ui.wait_for(&region("Payload lines"), "folk trio");

    an_agents_click_is_denied_and_then_retargeted(&desk, &site, &ui);
}

fn an_agents_click_is_denied_and_then_retargeted(desk: &Desk, site: &Site, ui: &Ui) {
    site.clear();
    set_breakpoints(ui, || {
        ui.click(&named("click"));
        ui.click(&checkbox("Attach to"));
    });
    ui.wait_for("//footer", "Attached");
    let mut agent = Client::start(desk, &["--act"]);
    let join = json!({"item": agent.item("Join the waiting list")["item"]});

    agent.begin("click", join.clone());
    ui.wait_for(&region("Held call"), "Click “Join the waiting list”");
    ui.type_in(&named("Reason"), "Not today");
    ui.click(&named("Deny"));
    let denied = agent.answer();
    assert!(denied.is_error && denied.text.contains("Not today"), "{denied:?}");
    assert!(site.reports().is_empty());

    agent.begin("click", join);
    ui.wait_for(&region("Held call"), "To retarget it");
    let run = newest_run(desk);
    let step = run.step_numbers().last().unwrap();
    ui.wait_for(&region(&format!("Call {step}")), "");
    click_item(ui, &button_in_row(&run, step, "Jazz night"));
    ui.click(&named("Retarget"));
    assert!(!agent.answer().is_error);
    assert_eq!(site.wait_for(|_| true), json!({"clicked": "Reserve", "show": "Jazz night"}));

    ui.click("//*[@role='option'][@aria-posinset=1]");
    ui.click(&named("Sent"));
    ui.wait_for(&region("The screen sent step 1"), "");
    ui.wait_for(&region("What the agent was told"), "Join the waiting list");
}

#[test]
fn the_tour_steps_through_the_practice_page_and_the_shortcuts_steer_without_leaving_it() {
    let desk = Desk::new();
    let ui = Ui::start(&desk, &[]);
    let (outcome, outline) = (region("Outcome"), || position(&desk, "^Clicker outline$"));
    ui.click(&named("Take the tour"));
    ui.wait_for(&outcome, "Next: Click “Add” in the row of “Green tea”");
    ui.wait_for("//main", "Tour, 1 of 4");

    desk.run("xdotool", &["key", "ctrl+shift+F10"]);
    ui.wait_for(&outcome, "in the row of “Lemon cake”");
    let first = eventually("the outline", outline);
    desk.run("xdotool", &["key", "ctrl+shift+F8"]);
    ui.wait_for(&outcome, "This is your pick");
    let (left, top) = eventually("the outline to move", || outline().filter(|&now| now != first));
    let window_at = |x, y| {
        desk.move_pointer(x, y);
        desk.run("xdotool", &["getmouselocation"]).split_whitespace().last().map(str::to_owned)
    };
    assert_eq!(window_at(left + 1, top + 1), window_at(left - 9, top - 9), "a click passes through the outline");
    assert_eq!(focused_title(&desk), "Practice page");

    // The outline is no part of the window's capture.
    let run = newest_run(&desk);
    let has_outline = |frame: Frame| frame.pixels().any(|pixel| pixel.0 == [106, 88, 245]);
    let page = desk.window("Practice page");
    let Rect { x, y, width, height, .. } = page.bounds;
    eventually("the outline to be drawn", || {
        let screen = desk.desktop.capture_screen().unwrap();
        let over_page = image::imageops::crop_imm(&*screen, x as u32, y as u32, width as u32, height as u32);
        has_outline(over_page.to_image().into()).then_some(())
    });
    assert!(!has_outline(desk.desktop.capture(&page).unwrap().frame));

    ui.click(&named("Undo"));
    ui.wait_for(&outcome, "in the row of “Lemon cake”. To overrule");
    desk.run("xdotool", &["key", "ctrl+shift+F11"]);
    ui.wait_for(&outcome, "Done.");
    assert_eq!((outline(), run.step_numbers().count()), (None, 4));
}

#[test]
fn an_unsure_action_is_taken_only_when_the_user_insists_and_a_run_opens_from_any_folder() {
    let desk = Desk::new();
    let mut dialog = desk.open(desk.command("zenity").args(["--question", "--ok-label", "Install now"]));
    let classifier = Provider::start(|asked, _| {
        let mut reply = asked.choose(&["click_item", "Install now"]);
        reply["answers"]["kind"]["probabilities"] = json!({"click_item": 0.35, "wait": 0.33, "none": 0.32});
        Answer::Json(reply)
    });
    let ui = Ui::start_with(&desk, &["--countdown", "0"], &[("TYPESAFE_BASE_URL", &classifier.url())]);
    ui.show("Run");
    ui.type_in(&named("Goal"), "get the update");
    ui.click(&named("Step"));
    ui.wait_for(&region("Outcome"), "Too unsure to act");
    assert!(dialog.child.try_wait().unwrap().is_none());
    ui.click(&named("Take it anyway"));
    assert!(eventually("the press", || dialog.child.try_wait().unwrap()).success());

    ui.click(&named("All runs"));
    ui.click(&named("Open a folder"));
    eventually("the dialog", || (focused_title(&desk) == "Open a run folder").then_some(()));
    copy(&desk, "UTF8_STRING", repo("tests/stored/run-1").to_str().unwrap().as_bytes());
    eventually("it to take the path", || {
        let keys = ["key", "ctrl+l", "ctrl+a", "ctrl+v", "sleep", "1", "key", "Delete", "Return", "sleep", "1"];
        (focused_title(&desk) == "Open a run folder").then(|| desk.run("xdotool", &keys)).is_none().then_some(())
    });
    ui.wait_for(&region("Steps"), "Click “Buy”");
}
