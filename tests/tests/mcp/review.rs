//! The app's hold on a call.

use std::sync::mpsc;

use clicker_engine::run::Breakpoint;
use clicker_engine::tools::review::{Attachment, Holds, Verdict};
use clicker_screen::Kind;
use clicker_tests::PATIENCE;
use serde_json::json;

use crate::acting_on;

#[test]
fn a_held_call_acts_only_as_the_app_says_and_not_at_all_if_the_app_goes_away() {
    let (mut client, site, desk) = acting_on("sign-up.html");
    let (hold, held) = mpsc::channel();
    let holds = Holds { every_call: false, breakpoints: vec![Breakpoint::Kind(Kind::ClickItem)] };
    let app = Attachment::listen(&desk.home(), holds.clone(), move |call| hold.send(call).unwrap()).unwrap();
    assert!(Attachment::listen(&desk.home(), holds, drop).is_err());
    let later = json!({"item": client.item("Later")["item"]});
    client.ok("move", later.clone());
    let hold_click = |client: &mut crate::Client| {
        client.begin("click", later.clone());
        held.recv_timeout(PATIENCE).unwrap()
    };

    let call = hold_click(&mut client);
    let (item, asked) = (call.call.step.item.clone().unwrap(), call.call.step.call.clone().unwrap());
    assert!(item.text == "Later" && asked.tool == "click" && item.bounds.contains(asked.points[0]));
    call.answer(&Verdict::Deny("Not that one.".into())).unwrap();
    assert!(client.answer().text.contains("Not that one."));

    drop(hold_click(&mut client));
    assert!(client.answer().text.contains("went away"));

    let cancelled = hold_click(&mut client);
    client.cancel();
    let call = hold_click(&mut client);
    assert!(cancelled.answer(&Verdict::Approve).is_err());

    let field = call.call.items.iter().find(|item| item.text == "Nickname").unwrap().bounds.centre();
    call.answer(&Verdict::Retarget(field)).unwrap();
    assert!(client.answer().text.contains("The user moved this"));
    site.wait_for(|report| report["clicked"] == "nickname");
    assert!(site.reports().iter().all(|report| report["clicked"] != "later"));

    hold_click(&mut client).answer(&Verdict::Approve).unwrap();
    assert!(!client.answer().is_error);
    site.wait_for(|report| report["clicked"] == "later");
    drop(app);
    client.click("Nickname");
}
