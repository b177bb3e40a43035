//! In every toolkit and at every scale, the tree's box is where the pixels and OCR's words are, and a click on it lands.

use clicker_screen::{Flag, Role, Window};
use clicker_tests::{Desk, Site, eventually};
use serde_json::Value;

use crate::{Seen, click, control, form_command, look_for};

/// Moves the window to a second monitor, and clicks its green button there.
fn press_target(desk: &Desk, window: &Window) -> Seen {
    desk.run("xrandr", &["--setmonitor", "left", "400/100x1000/250+0+0", "screen"]);
    desk.run("xrandr", &["--setmonitor", "right", "1400/350x1000/250+400+0", "none"]);
    desk.run("xdotool", &["windowmove", &window.id.to_string(), "437", "61"]);
    let seen = eventually("the button's box to be its green pixels", || {
        let seen = control(desk, window, "Target");
        let (frame, bounds) = (&seen.capture.frame, seen.node.bounds);
        let green = |x: i32, y: i32| frame.get_pixel_checked(x as u32, y as u32).is_some_and(|p| p.0 == [0, 200, 0]);
        let (inner, slack) = (bounds.inflate(-3, -3), bounds.height);
        let fills = green(inner.x, inner.y) && green(inner.right(), inner.bottom());
        let ends = !green(inner.x, inner.y - slack) && !green(inner.x - slack, inner.y);
        (seen.capture.window.bounds.x >= 400 && fills && ends).then_some(seen)
    });
    assert!(seen.tree.nodes.iter().any(|node| node.role == Role::PasswordField && node.value.is_none()));
    assert!(seen.find(Role::TextField, "Name").is(Flag::Editable));
    eventually("OCR to find a button's word in its box", || {
        let printed = desk.clicker().args(["inspect", "--json", "--countdown", "0"]).output().unwrap().stdout;
        let report: Value = serde_json::from_slice(&printed).ok()?;
        let is_merged =
            |item: &Value| (item["text"] == "Target" || item["text"] == "Save") && item["source"] == "ax+ocr";
        report["items"].as_array()?.iter().any(is_merged).then_some(())
    });
    desk.gate().send(window, &click(seen.centre())).unwrap();
    seen
}

fn form_at(toolkit: &str, variable: &str, scales: &[&str]) {
    for scale in scales {
        let desk = Desk::sized(1800, 1000);
        let window = desk.open(form_command(&desk, toolkit).env(variable, scale).env("GSK_RENDERER", "cairo")).window;
        let seen = press_target(&desk, &window);
        assert!(seen.tree.nodes.iter().all(|node| node.name != "Large"), "the dropdown is closed");
        desk.window("Pressed");

        // GTK 4 draws its lists in a way that the tree does not place.
        if toolkit != "gtk4" {
            let dropdown =
                look_for(&desk, &window, |node| node.role == Role::Dropdown && node.value.as_deref() == Some("Medium"));
            desk.gate().send(&window, &click(dropdown.centre())).unwrap();
            let large = look_for(&desk, &window, |node| {
                node.name == "Large" && !node.is(Flag::Offscreen) && !node.is(Flag::Covered)
            });
            assert!(large.capture.popups[0].contains(large.node.bounds.centre()));
        }
    }
}

#[test]
fn clicks_land_in_gtk_3() {
    form_at("gtk3", "GDK_SCALE", &["1", "2"]);
}

#[test]
fn clicks_land_in_gtk_4() {
    form_at("gtk4", "GDK_SCALE", &["1", "2"]);
}

#[test]
fn clicks_land_in_qt() {
    form_at("qt", "QT_SCALE_FACTOR", &["1", "1.25", "2"]);
}

fn page_in(open: impl Fn(&Desk, &str) -> Window) {
    let (desk, site) = (Desk::sized(1800, 1000), Site::new());
    let window = open(&desk, &site.url("controls.html"));
    let seen = press_target(&desk, &window);
    assert_eq!(seen.tree.url, Some(site.url("controls.html")));
    assert_eq!(seen.find(Role::Dropdown, "Size").value.as_deref(), Some("Medium"));
    site.wait_for(|report| report["clicked"] == "target");
}

#[test]
fn clicks_land_in_chromium() {
    for scale in ["1", "1.25", "2"] {
        page_in(|desk, url| {
            let window = desk.chromium_with(url, &[&format!("--force-device-scale-factor={scale}")]).window;
            desk.gate().send(&window, &click(control(desk, &window, "Restore").centre())).unwrap();
            control(desk, &window, "Maximize");
            window
        });
    }
}

#[test]
fn clicks_land_in_firefox() {
    for scale in ["1", "1.25", "2"] {
        page_in(|desk, url| desk.firefox(url, &[("layout.css.devPixelsPerPx", &format!("{scale:?}"))]));
    }
}
