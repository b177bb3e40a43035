//! What input tools do, and what they refuse.

use clicker_desktop::Clipboard;
use serde_json::json;

use crate::{acting_on, token};
use clicker_tests::mcp::Client;

#[test]
fn nothing_is_typed_or_pasted_into_a_password_card_or_code_field_even_by_way_of_tab() {
    let (mut client, site, _desk) = acting_on("sign-up.html");
    client.click("Nickname");
    client.refused("type", json!({"text": "Zoë +1\thunter2"}), "Ask the user");
    site.wait_for(|report| report["nickname"] == "Zoë +1");
    client.ok("clipboard", json!({"text": "1234"}));
    for _field in ["password", "card", "code"] {
        client.refused("type", json!({"text": "1234"}), "Ask the user");
        client.refused("hotkey", json!({"keys": "1"}), "Ask the user");
        client.refused("hotkey", json!({"keys": ["mod", "v"]}), "Ask the user");
        client.ok("hotkey", json!({"keys": "tab"}));
    }
    client.click("Later");
    site.wait_for(|report| report["clicked"] == "later");
    assert!(
        site.reports().iter().all(|report| ["password", "card", "code"].iter().all(|field| report[field].is_null()))
    );
}

#[test]
fn what_is_copied_goes_to_a_private_clipboard_which_pastes_exactly_and_reads_back_masked() {
    let invitation = format!("Join with {}", token(1));
    let (mut client, site, desk) = acting_on(&format!("sign-up.html#{}", invitation.replace(' ', "%20")));
    let users = Clipboard::connect(&desk.address()).unwrap();
    users.offer("the user's own").unwrap();
    client.click("Nickname");
    client.refused("hotkey", json!({"keys": "mod+v"}), "Copy first");
    client.ok("type", json!({"text": "Il1 O0"}));
    client.ok("hotkey", json!({"keys": "mod+a"}));
    client.ok("hotkey", json!({"keys": "mod+x"}));
    assert_eq!(client.ok("clipboard", json!({})).text, "Il1 O0");

    client.click("Copy invitation");
    assert_eq!(client.ok("clipboard", json!({})).text, "Join with [masked]");
    client.click("Nickname");
    client.ok("hotkey", json!({"keys": "mod+v"}));
    site.wait_for(|report| report["nickname"] == invitation);
    assert_eq!(users.text().unwrap().as_deref(), Some("the user's own"));
    Client::start(&desk, &["--act"]).refused("clipboard", json!({}), "Copy first");
}

#[test]
fn a_click_on_an_item_is_checked_against_the_screen_as_it_is_now() {
    let (mut client, site, _desk) = acting_on("sign-up.html");
    let (slider, later) = (client.item("Drag here"), json!({"item": client.item("Later")["item"]}));
    client.ok("click", later.clone());
    site.wait_for(|report| report["clicked"] == "later");
    client.refused("click", later, "call items");
    client.refused("click", json!({"item": 999}), "Call items");
    client.refused("navigate", json!({"url": "file:///etc/hosts"}), "https");
    let to_x = slider["x"].as_i64().unwrap() + 60;
    client.ok("drag", json!({"x": slider["x"], "y": slider["y"], "to_x": to_x, "to_y": slider["y"]}));
    site.wait_for(|report| report["dragged"] == 60);
    assert_eq!(site.reports().iter().filter(|report| report["clicked"] == "later").count(), 1);
}

#[test]
fn the_stop_corner_ends_input_for_the_life_of_the_server_and_looking_goes_on() {
    let (mut client, site, desk) = acting_on("sign-up.html");
    let later = json!({"item": client.item("Later")["item"]});
    desk.move_pointer(0, 0);
    clicker_tests::eventually("the stop", || {
        client.begin("clipboard", json!({"text": "a"}));
        client.answer().is_error.then_some(())
    });
    desk.move_pointer(500, 500);
    client.refused("click", later, "the stop corner");
    client.refused("run_goal", json!({"goal": "Click Later"}), "the stop corner");
    client.refused("screenshot", json!({"pages": 2}), "the stop corner");
    client.ok("screenshot", json!({}));
    assert!(site.reports().is_empty());
}

#[test]
fn browser_open_makes_the_page_the_target_and_run_goal_works_on_it() {
    let (mut client, site, _desk) = acting_on("scrolling.html");
    client.ok("browser_open", json!({"url": site.url("sign-up.html")}));
    client.item("Later");
    assert_eq!(client.item("Scrolling")["role"], "tab", "the first tab is still there");
    let report = client.ok("run_goal", json!({"goal": "Click the Later button", "steps": 1})).json();
    assert_eq!(report["steps"][0]["action"], "click_item button 'Later'", "{report}");
    site.wait_for(|report| report["clicked"] == "later");
}

#[test]
fn two_servers_typing_at_once_never_interleave() {
    let (mut first, site, desk) = acting_on("sign-up.html");
    let (mut second, a, b) = (Client::start(&desk, &["--act"]), "a".repeat(60), "b".repeat(60));
    first.click("Nickname");
    second.click("Nickname");
    first.begin("type", json!({"text": a}));
    second.begin("type", json!({"text": b}));
    assert!(!first.answer().is_error && !second.answer().is_error);
    let typed = site.wait_for(|report| report["nickname"].as_str().is_some_and(|text| text.len() == 120));
    assert!([a.clone() + &b, b + &a].iter().any(|whole| typed["nickname"] == *whole), "{typed}");
}
