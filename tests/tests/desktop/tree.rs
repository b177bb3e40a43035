use std::time::Duration;

use clicker_desktop::{Input, connect};
use clicker_screen::{Flag, Role};
use clicker_tests::{Desk, Site, eventually};
use serde_json::json;

use crate::{click, control, controls_page, form, keys, look_for, signal, xterm};

#[test]
fn a_page_gives_its_controls_with_names_values_and_states() {
    let (desk, site, window) = controls_page();
    let seen = control(&desk, &window, "Far below");
    assert_eq!((seen.tree.url.clone(), &seen.tree.notes), (Some(site.url("controls.html")), &vec![]));

    let value = |role, name| seen.find(role, name).value.as_deref();
    assert_eq!(value(Role::TextField, "Name"), Some("Ada"));
    assert_eq!(value(Role::SpinButton, "Seats"), Some("3"));
    assert_eq!(value(Role::Dropdown, "Size"), Some("Medium"));
    assert_eq!(value(Role::Slider, "Volume"), Some("7"));
    assert_eq!(seen.find(Role::TextField, "Name").attribute("placeholder"), Some("Full name"));
    assert!(seen.find(Role::Checkbox, "Remind me").is(Flag::Checked));
    assert!(seen.find(Role::Button, "Undo").is(Flag::Disabled));
    assert!(seen.find(Role::Tab, "Controls").is(Flag::Selected));
    assert_eq!(seen.find(Role::TextField, "Date").flags, [Flag::Focusable].into());
    assert!(seen.find(Role::Image, "").is(Flag::Pressable));
    assert!(seen.find(Role::ListItem, "Monday").is(Flag::Multiselect));

    let secret = seen.find(Role::PasswordField, "Secret");
    assert_eq!((&secret.value, desk.desktop.value(&secret.handle).unwrap()), (&None, None));

    assert!(seen.tree.nodes.iter().any(|node| node.attribute("id") == Some("star") && node.is(Flag::Pressable)));
    assert!(seen.find(Role::Group, "Show more").is(Flag::Pressable));
    assert!(!seen.find(Role::Text, "terms link").is(Flag::Pressable), "only the link has a click of its own");

    let in_page = |name| {
        let index = seen.tree.nodes.iter().position(|node| node.name == name).unwrap();
        seen.tree.ancestors(index).any(|above| seen.tree.nodes[above].role == Role::Document)
    };
    assert_eq!(["Save", "Far below", "Reload"].map(in_page), [true, true, false]);

    assert!(seen.tree.pruned.iter().any(|node| node.name == "Tiny" && node.reason == "under 4 pt"));
    assert!(seen.tree.nodes.iter().all(|node| node.role != Role::MenuItem), "closed menus give nothing");
    assert!(seen.tree.pruned.iter().all(|node| node.name != "Large"), "and take no time");

    // Off-screen controls can be pressed where they are, or brought into view.
    let (far, deep) = (&seen.node, seen.find(Role::Button, "Deep in the pane"));
    assert!(far.is(Flag::Offscreen) && deep.is(Flag::Offscreen));
    desk.gate().send(&window, &Input::Reveal(deep.handle.clone())).unwrap();
    look_for(&desk, &window, |node| node.name == deep.name && !node.is(Flag::Offscreen));
    desk.gate().send(&window, &Input::Press(far.handle.clone())).unwrap();
    site.wait_for(|report| report["clicked"] == "last");
}

#[test]
fn an_open_select_shows_its_entries_where_they_are_and_stays_open_for_the_click() {
    let (desk, site, window) = controls_page();
    desk.gate().send(&window, &click(control(&desk, &window, "Size").centre())).unwrap();
    let seen = look_for(&desk, &window, |node| node.name == "Large" && !node.is(Flag::Offscreen));
    assert!(!seen.node.is(Flag::Covered) && seen.find(Role::Button, "Undo").is(Flag::Covered));
    desk.gate().send(&window, &Input::Activate).unwrap();
    desk.gate().send(&window, &click(seen.centre())).unwrap();
    assert_eq!(site.wait_for(|_| true), json!({"size": "Large"}));
    assert!(seen.find(Role::MenuItem, "Size 25").is(Flag::Offscreen), "it is scrolled out of the list");
}

#[test]
fn a_walk_stops_at_4000_nodes_and_says_so() {
    let desk = Desk::new();
    let page = format!(
        "<title>Crowd</title><style>button {{ all: unset; float: left; width: 9px; height: 9px }}</style>{}",
        "<button></button>".repeat(4100)
    );
    std::fs::write(desk.folder().join("crowd.html"), page).unwrap();
    let window = desk.chromium(&format!("file://{}/crowd.html", desk.folder().display()));
    let tree = eventually("the note", || {
        let tree = desk.desktop.tree(&desk.desktop.capture(&window).ok()?);
        tree.notes.iter().any(|note| note.contains("4000 nodes")).then_some(tree)
    });
    assert!((3900..=4000).contains(&tree.nodes.len()));
}

#[test]
fn gtk_menus_and_dialogs_belong_to_their_window() {
    let desk = Desk::new();
    let (window, gate) = (form(&desk).window, desk.gate());
    let seen = look_for(&desk, &window, |node| node.role == Role::Dropdown);
    assert!(seen.tree.nodes.iter().all(|node| node.name != "Export"));
    gate.send(&window, &click(seen.centre())).unwrap();
    assert!(control(&desk, &window, "Large").find(Role::Button, "Target").is(Flag::Covered));
    gate.send(&window, &keys("escape")).unwrap();
    eventually("the list to close", || desk.desktop.capture(&window).ok()?.popups.is_empty().then_some(()));

    gate.send(&window, &click(control(&desk, &window, "File").centre())).unwrap();
    let ask = control(&desk, &window, "Ask");
    assert!(!ask.node.is(Flag::Covered));
    gate.send(&window, &click(ask.centre())).unwrap();
    let follow = |from| desk.desktop.follow(from, &[window.id]).ok();
    let dialog = eventually("the dialog", || follow(&window).filter(|next| next.title == "Sure?"));
    gate.send(&dialog, &click(control(&desk, &window, "OK").centre())).unwrap();
    eventually("the form again", || follow(&dialog).filter(|next| next.id == window.id));
}

#[test]
fn a_frozen_app_gives_a_note_and_holds_up_no_other() {
    let desk = Desk::new();
    let (frozen, other) = (form(&desk), form(&desk));
    let capture = control(&desk, &frozen.window, "Target").capture;
    signal(&desk, &frozen, "STOP");
    let hasty = connect(&desk.address().with_tree_limit(Duration::from_millis(600))).unwrap();
    eventually("the note", || hasty.tree(&capture).notes.iter().any(|note| note.contains("frozen")).then_some(()));
    assert_eq!(control(&desk, &other.window, "Target").tree.notes, [""; 0]);
    signal(&desk, &frozen, "CONT");
    control(&desk, &frozen.window, "Target");
}

#[test]
fn an_app_with_no_tree_or_a_lost_bus_gives_a_hint() {
    let desk = Desk::new();
    let capture = desk.desktop.capture(&xterm(&desk, "plain", "white", "20x5").window).unwrap();
    assert!(desk.desktop.tree(&capture).notes[0].contains("toolkit-accessibility"));

    // The bus listens in the desk's own folder.
    std::fs::remove_dir_all(desk.sandbox.folder().join("run")).unwrap();
    assert!(connect(&desk.address()).unwrap().tree(&capture).notes[0].contains("no accessibility bus"));
}

#[test]
fn the_first_look_at_firefox_has_its_page() {
    let (desk, site) = (Desk::new(), Site::new());
    let capture = desk.desktop.capture(&desk.firefox(&site.url("controls.html"), &[])).unwrap();
    let tree = desk.desktop.tree(&capture);
    assert!(tree.nodes.iter().any(|node| node.name == "Booking"), "{tree:?}");
}
