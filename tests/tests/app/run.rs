use clicker_tests::webdriver::{Ui, named, region};
use clicker_tests::{Desk, Site};
use serde_json::json;

use crate::await_marker;

#[test]
fn a_dry_run_and_a_run_stopped_by_the_corner_send_no_input_but_a_step_does() {
    let (desk, site) = (Desk::new(), Site::new());
    desk.chromium(&site.url("box-office.html"));
    let ui = Ui::start(&desk, &["--countdown", "0"]);
    let outcome = region("Outcome");
    ui.show("Run");
    ui.type_in(&named("Goal"), "click Reserve for the folk trio");

    ui.click(&named("Dry run"));
    ui.wait_for(&outcome, "Dry run.");
    ui.wait_for(&region("item"), "Folk trio");

    ui.click(&named("Step"));
    ui.wait_for(&outcome, "Next: Click “Reserve”");
    await_marker(&desk, "in the corner", |at| at == Some((0, 0)));
    desk.move_pointer(0, 0);
    assert!(ui.wait_for(&outcome, "Stopped.").contains("corner"));
    await_marker(&desk, "gone", |at| at.is_none());

    ui.click(&named("Run"));
    ui.wait_for("//*[@role='alert']", "rests in the stop corner");
    assert!(site.reports().is_empty());

    desk.move_pointer(600, 400);
    ui.click(&named("Step"));
    ui.wait_for(&outcome, "Next: Click “Reserve”");
    ui.click(&named("Step"));
    ui.wait_for("//*[@role='option'][@aria-posinset=2]", "");
    ui.wait_for(&outcome, "Paused.");
    ui.click(&named("Stop"));
    ui.wait_for(&outcome, "Stopped.");
    assert_eq!(site.reports(), [json!({"clicked": "Reserve", "show": "Folk trio"})]);
    ui.click("//*[@role='option'][@aria-posinset=1]");
    ui.click(&named("After"));
    ui.wait_for(&region("The screen after step 1"), "");
}

#[test]
fn a_goal_presses_a_button_of_a_gtk_app() {
    let desk = Desk::new();
    let question =
        ["--question", "--text", "A new version is ready", "--ok-label", "Install now", "--cancel-label", "Later"];
    let mut dialog = desk.open(desk.command("zenity").args(question));
    let ui = Ui::start(&desk, &["click install now", "--countdown", "0"]);
    ui.click(&named("Run"));
    ui.wait_for(&region("Outcome"), "calls: classifier");
    assert!(dialog.child.wait().unwrap().success(), "zenity says which button was pressed");
}
