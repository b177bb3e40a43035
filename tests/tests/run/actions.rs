use std::sync::Arc;

use clicker_tests::{Answer, Provider};
use serde_json::json;

use crate::{Stage, kinds, result, script};

#[test]
fn the_right_one_of_identical_buttons_is_found_by_row_and_date_and_a_dry_run_sends_nothing() {
    let stage = Stage::on("tickets.html");
    let goal = "Buy a ticket for Jazz night on 29 January";
    let dry = result(&stage.desk.clicker().args(["run", goal, "--json"]).output().unwrap());
    assert_eq!((dry["outcome"].as_str(), kinds(&dry)), (Some("dry_run"), vec!["click_item"]));
    assert!(dry["steps"][0]["item"]["facts"].to_string().contains("2031-01-29, in "));

    assert_eq!(stage.run(goal, None)["outcome"], "done");
    stage.site.wait_for(|_| true);
    assert_eq!(stage.site.reports(), ["Jazz night 29 January 2031"]);
}

#[test]
fn an_off_screen_control_is_pressed_through_the_tree() {
    let stage = Stage::on("long.html");
    let run = stage.run("Agree to the terms", None);
    assert_eq!(kinds(&run), ["press_offscreen", "done"]);
    stage.site.wait_for(|report| report == "agreed");
}

#[test]
fn a_target_under_a_popup_is_not_clicked_until_the_popup_has_gone() {
    let stage = Stage::on("popup.html");
    let close = &["click_item", "under 'Newsletter'"];
    let classifier = Provider::start(move |asked, step| {
        let export = &["click_item", "'Export report'"];
        Answer::Json(asked.choose([&export[..], close, export, &["done"]][step]))
    });
    let run = stage.run("Export the report", Some(&classifier));
    assert!(run["steps"][0]["problem"].as_str().unwrap().contains("under a popup"));
    stage.site.wait_for(|report| report == "exported");
    assert_eq!(stage.site.reports(), ["exported"]);
}

#[test]
fn typing_replaces_a_fields_text_and_reads_it_back() {
    let stage = Stage::on("account.html");
    let run = stage.run("Set the display name to \"Zoë (QA) +1\"", None);
    assert_eq!(kinds(&run), ["click_item", "type_text", "done"]);
    stage.site.wait_for(|report| *report == json!({"name": "Zoë (QA) +1"}));

    let classifier = script(&[&["click_item", "'Postcode'"], &["type_text"], &["none"]]);
    let run = stage.run("Enter \"90210\" as the postcode", Some(&classifier));
    assert_eq!(run["steps"][1]["problem"], "the field holds '902' instead");
}

#[test]
fn typing_is_not_offered_in_a_password_field() {
    let stage = Stage::on("account.html");
    let run = stage.run("Type \"hunter2\" into the password field", None);
    assert_ne!(run["outcome"], "done");

    let classifier = script(&[&["click_item", "password_field"], &["none"]]);
    let run = stage.run("Type \"hunter2\" into the password field", Some(&classifier));
    assert!(run["steps"][1]["notes"].to_string().contains("never types into a password"));
    assert_eq!(classifier.asked()[1].body["questions"]["kind"]["criteria"].get("type_text"), None);
    assert!(stage.site.reports().is_empty());
}

#[test]
fn a_slow_page_is_waited_for() {
    let slow_server = Provider::start(|_, _| {
        std::thread::sleep(std::time::Duration::from_secs(2));
        Answer::Json(json!("The night boat is in"))
    });
    let stage = Stage::on(&format!("slow.html#{}", slow_server.url()));
    let classifier = script(&[&["click_item", "'Show departures'"], &["click_item", "'Arrivals'"], &["done"]]);
    stage.run("Look at the boats", Some(&classifier));
    let screens: Vec<_> = classifier.asked().iter().map(|asked| asked.body["state"]["screen"].to_string()).collect();
    assert!(screens[1].contains("ferry leaves at noon"), "{}", screens[1]);
    assert!(screens[2].contains("night boat is in"), "{}", screens[2]);
}

#[test]
fn a_target_that_moves_between_deciding_and_acting_is_looked_for_again() {
    let stage = Arc::new(Stage::on("moving.html"));
    let page = Arc::downgrade(&stage);
    let classifier = Provider::start(move |asked, step| {
        if let Some(page) = page.upgrade().filter(|_| step == 0) {
            page.desk.run("xdotool", &["key", "x"]);
            page.site.wait_for(|report| report == "moved");
        }
        Answer::Json(asked.choose(if step < 2 { &["click_item", "'Show album'"] } else { &["done"] }))
    });
    let run = stage.run("Show the album", Some(&classifier));
    assert_eq!(run["steps"][0]["acted"], false);
    stage.site.wait_for(|report| report == "shown");
    assert_eq!(stage.site.reports(), ["moved", "shown"]);
}

#[test]
fn the_browser_opens_an_address_that_the_goal_names_and_goes_back() {
    let stage = Stage::on("tickets.html");
    let classifier = script(&[&["use_browser", "ping.html"], &["click_item", "'Onward'"], &["go_back"], &["done"]]);
    stage.run(&format!("Open {}", stage.site.url("loop/ping.html")), Some(&classifier));
    let pages: Vec<_> = classifier.asked().iter().map(|asked| asked.body["state"]["url"].clone()).collect();
    assert_eq!(pages, ["tickets", "ping", "pong", "ping"].map(|page| stage.site.url(&format!("loop/{page}.html"))));
}

#[test]
fn each_kind_of_pointing_scrolling_and_key_reaches_the_page() {
    let stage = Stage::on("gestures.html");
    let classifier = script(&[
        &["hover_item", "'Pad'"],
        &["double_click_item", "'Pad'"],
        &["right_click_item", "'Pad'"],
        &["press_escape"],
        &["click_item", "'Email'"],
        &["type_email"],
        &["press_enter"],
        &["scroll_down"],
        &["scroll_up"],
        &["wait"],
        &["done"],
    ]);
    let run = stage.command("Try things", Some(&classifier)).env("CLICKER_EMAIL", "me@example.org").output().unwrap();
    assert_eq!(result(&run)["outcome"], "done");
    assert_eq!(stage.site.reports(), ["hover", "double", "menu", "Escape", "me@example.org", "down", "up"]);
}
