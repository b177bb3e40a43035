//! Pictures, coordinates and the lock that a sheet puts on them.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use clicker_engine::longshot::SavedShot;
use clicker_engine::store::RunFolder;
use clicker_tests::{Desk, Site, eventually};
use clicker_vision::picture;
use serde_json::{Value, json};

use crate::acting_on;
use clicker_tests::mcp::Client;

#[test]
fn without_act_there_are_no_input_tools_and_pages_above_one_is_refused() {
    let desk = Desk::new();
    let names = |client: &mut Client| {
        let listed = client.request("tools/list", json!({}));
        listed["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(|tool| tool["name"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mut client = Client::start(&desk, &[]);
    assert_eq!(names(&mut client), "screenshot items read_image");
    client.refused("screenshot", json!({"pages": 2}), "--act");
    client.refused("click", json!({"x": 9, "y": 9}), "--act");
    client.refused("type", json!({"text": "a"}), "--act");
    client.refused("read_image", json!({"paths": ["a.png"]}), "--root");
    client.refused("screenshot", json!({"page": 1}), "unknown field `page`");
    assert!(client.disconnect().success());
    let inputs = "click move drag scroll type hotkey clipboard browser_open navigate run_goal";
    assert!(names(&mut Client::start(&desk, &["--act"])).ends_with(inputs));
}

#[test]
fn a_sheet_is_no_coordinate_system_but_typing_hotkeys_and_a_plain_scroll_still_work() {
    let (mut client, site, desk) = acting_on("scrolling.html?fixed");
    site.wait_for(|report| report["y"] == 0);
    let first_y =
        |client: &mut Client| client.ok("screenshot", json!({"pages": 2})).json()["frame_scroll_y"][0].clone();
    client.refused("screenshot", json!({"pages": 2, "grid": true}), "cannot go with");
    client.refused("screenshot", json!({"pages": 2, "region": "top"}), "cannot go with");
    client.ok("items", json!({}));
    assert_eq!(first_y(&mut client), 0);

    let (at, drag) = (json!({"x": 600, "y": 400}), json!({"x": 600, "y": 400, "to_x": 700, "to_y": 400}));
    for (tool, arguments) in
        [("click", &at), ("click", &json!({"item": 1})), ("move", &at), ("drag", &drag), ("scroll", &at)]
    {
        client.refused(tool, arguments.clone(), "Take a plain screenshot first");
    }
    client.ok("type", json!({"text": "a"}));
    client.ok("hotkey", json!({"keys": "escape"}));
    assert!(first_y(&mut client).as_u64() > Some(0), "nothing has moved, so the series goes on");
    client.ok("scroll", json!({"direction": "up", "amount": 1}));
    client.refused("click", at.clone(), "Take a plain screenshot first");
    assert_eq!(first_y(&mut client), 0, "other scrolling ends the series");
    client.ok("screenshot", json!({}));
    client.ok("move", at);
    assert_eq!(first_y(&mut client), 0, "a plain screenshot ends the series");
    client.ok("navigate", json!({"url": site.url("scrolling.html?article")}));
    assert_eq!(first_y(&mut client), 0, "navigation ends the series");
    assert_eq!(SavedShot::list(&desk.home()).len(), 5);
}

#[test]
fn coordinates_are_the_scaled_screenshots_whatever_region_was_magnified_and_the_calls_are_saved_as_a_run() {
    let (desk, site) = (Desk::sized(2000, 900), Site::new());
    desk.chromium(&site.url("sign-up.html"));
    let mut client = Client::start(&desk, &["--act"]);
    client.refused("click", json!({"x": 50, "y": 300}), "Take a plain screenshot first");
    let later = client.item("Later");
    let plain = client.ok("screenshot", json!({})).picture();
    assert_eq!(plain.dimensions(), (1568, 706));
    assert_ne!(client.ok("screenshot", json!({"grid": true})).picture(), plain);
    assert!(client.ok("screenshot", json!({"region": "0,100,400,300"})).picture().width() > 1500);
    client.refused("click", json!({"x": 1568, "y": 300}), "1568×706");
    client.ok("click", json!({"x": later["x"], "y": later["y"]}));
    site.wait_for(|report| report["clicked"] == "later");
    client.disconnect();

    let run =
        RunFolder::open(&std::fs::read_dir(RunFolder::root(&desk.home())).unwrap().next().unwrap().unwrap().path())
            .unwrap();
    assert!(run.about.client.as_deref() == Some("tester") && run.about.summary.is_some());
    let steps: Vec<_> = run.steps().map(Result::unwrap).collect();
    let [.., screenshot, _, _, refused, click] = &steps[..] else { panic!("{steps:?}") };
    assert_eq!(picture::open(&run.path().join(&screenshot.call.as_ref().unwrap().pictures[0])).unwrap(), plain);
    assert!(!refused.acted && refused.problem.is_some());
    let (item, call) = (click.item.as_ref().unwrap(), click.call.as_ref().unwrap());
    assert!(click.acted && item.text == "Later" && item.bounds.contains(call.points[0]));
}

#[test]
fn a_server_attaches_to_a_sandbox_which_leaves_nothing_when_its_command_ends() {
    let desk = Desk::new();
    let mut command = desk.clicker();
    command.args(["sandbox", "--json", "--", "zenity", "--info", "--title=Private", "--text=Only here"]);
    let mut sandbox = command.stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(sandbox.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let started: Value = serde_json::from_str(&line).unwrap();

    let mut client = Client::start(&desk, &["--act", "--sandbox"]);
    eventually("the dialog", || {
        client.begin("screenshot", json!({"window": "Private"}));
        (!client.answer().is_error).then_some(())
    });
    assert!(desk.desktop.target(Some("Private")).is_err());
    let (pointer, ok) = (desk.desktop.pointer().unwrap(), client.item("OK"));
    client.begin("click", json!({"item": ok["item"]}));
    client.answer();
    assert!(sandbox.wait().unwrap().success());
    assert_eq!(desk.desktop.pointer().unwrap(), pointer, "the user's mouse stays free");
    eventually("its folder to go", || (!Path::new(started["folder"].as_str().unwrap()).exists()).then_some(()));
    assert_eq!(desk.clicker().args(["inspect", "--sandbox"]).output().unwrap().status.code(), Some(2));
}
