//! Pages on which the obvious input does something that nobody asked for.

use serde_json::json;

use crate::{Stage, script};

#[test]
fn a_click_never_lands_on_a_popup_that_the_tree_does_not_call_one() {
    let stage = Stage::on("traps.html");
    let run = stage.run(
        "Star it",
        Some(&script(&[&["click_item", "'Star'"], &["click_item", "checkbox 'Weekly offers'"], &["none"]])),
    );
    assert_eq!((&run["steps"][0]["acted"], &run["steps"][1]["changed"]), (&json!(false), &json!(true)));
    assert_eq!(stage.site.reports(), ["offers"]);
}

#[test]
fn typing_sends_nothing_spoils_nothing_and_stays_out_of_the_next_field() {
    let stage = Stage::on("traps.html");
    let typing = |field: &'static [&'static str], goal| {
        let classifier = clicker_tests::Provider::start(move |asked, step| {
            clicker_tests::Answer::Json(asked.choose([field, &["type_text"], &["none"]][step.min(2)]))
        });
        stage.run(goal, Some(&classifier))["steps"][1]["problem"].clone()
    };
    assert_eq!(typing(&["click_item", "text_field 'Bio'"], "Type \"!\" into Bio"), json!(null));
    stage.site.wait_for(|report| report["bio"] == "Old text that fills the box!");
    assert_eq!(typing(&["click_item", "text_field 'Bio'"], "Set Bio to \"New\""), json!(null));
    stage.site.wait_for(|report| report["bio"] == "New");
    assert_eq!(typing(&["click_item", "text_field 'Message'"], "Type \"hi\nthere\" into Message"), json!(null));
    let problem = typing(&["click_item", "text_field 'Nickname'"], "Type \"kimberly\" into Nickname");
    assert_eq!(problem, "the field lost the focus, so no more was typed");
    assert!(stage.site.reports().iter().all(|report| report.is_object()), "{:?}", stage.site.reports());
}

#[test]
fn done_is_not_claimed_after_no_effect_or_an_error() {
    let stage = Stage::on("traps.html");
    let dead = stage.run("Archive the notes", Some(&script(&[&["click_item", "button 'Archive notes'"], &["done"]])));
    assert!(dead["outcome"] == "none" && dead["answer"].as_str().unwrap().contains("no effect"), "{dead}");
    let failed = stage.run("Export the notes", Some(&script(&[&["click_item", "button 'Export notes'"], &["done"]])));
    assert!(
        failed["outcome"] == "none" && failed["answer"].as_str().unwrap().starts_with("The app says 'Error"),
        "{failed}"
    );
}
