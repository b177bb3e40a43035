use clicker_tests::webdriver::{Ui, named, region};
use clicker_tests::{Answer, Desk, Provider, Site};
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
    assert!(ui.wait_for(&outcome, "Stopped by").contains("corner"));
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
    ui.wait_for(&outcome, "Stopped by");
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

#[test]
fn a_remote_classifier_waits_to_be_asked_and_the_loop_gets_its_answers_from_the_app() {
    let (desk, site) = (Desk::new(), Site::new());
    desk.chromium(&site.url("loop/account.html"));
    let classifier = Provider::start(|asked, _| {
        let has_reply = asked.body["state"]["user_replies"][0].is_object();
        let can_delete = has_reply && asked.body["questions"]["item"].to_string().contains("button 'Delete account'");
        Answer::Json(asked.choose(if can_delete { &["click_item", "'Delete account'"] } else { &["none"] }))
    });
    let verdict = json!({"achieved": false, "answer": null, "focus": null, "question": "Which part?"});
    let writer = Provider::start(move |asked, _| Answer::Json(asked.say(&verdict)));
    let (classifier_url, writer_url) = (classifier.url(), format!("{}/v1", writer.url()));
    let settings = [
        ("TYPESAFE_BASE_URL", classifier_url.as_str()),
        ("CLICKER_WRITER_BASE_URL", &writer_url),
        ("CLICKER_WRITER_API", "openai"),
        ("CLICKER_WRITER_MODEL", "any"),
    ];
    let ui = Ui::start_with(&desk, &["tidy up my profile", "--countdown", "0"], &settings);
    ui.wait_for("//main", "only when you ask");
    assert!(classifier.asked().is_empty());
    ui.click(&named("Ask"));
    ui.wait_for(&region("Decision"), "Nothing here helps");

    let outcome = region("Outcome");
    ui.click(&named("Run"));
    ui.wait_for(&outcome, "Which part?");
    ui.type_in(&named("Reply"), &format!("the last one{}", Ui::ENTER));
    ui.wait_for(&outcome, "This needs your yes");
    assert!(site.reports().is_empty());
    ui.click(&named("Yes, go ahead"));
    site.wait_for(|report| report == "deleted");
    ui.click(&named("Decline"));
    ui.wait_for(&outcome, "questions 2");
}
