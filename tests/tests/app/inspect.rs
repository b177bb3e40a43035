use clicker_screen::Size;
use clicker_tests::webdriver::{Ui, named, region};
use clicker_tests::{Desk, Site, bin, eventually};
use clicker_vision::picture;
use serde_json::json;

use crate::{await_marker, copy, copy_files, focused_title};

const ROWS: &str = "//*[@role='tabpanel']//*[@role='option']";

/// The one row that a search leaves, without its number.
#[track_caller]
fn only_row(ui: &Ui, query: &str) -> String {
    ui.type_in(&named("Search"), query);
    let rows = eventually(query, || Some(ui.texts(ROWS)).filter(|rows| rows.iter().all(|row| row.contains(query))));
    assert_eq!(rows.len(), 1, "{query}: {rows:?}");
    rows[0].clone()
}

#[test]
fn a_page_is_captured_with_each_source_and_a_goal_clicks_exactly_once() {
    let (desk, site) = (Desk::new(), Site::new());
    desk.chromium(&site.url("box-office.html"));
    let ui = Ui::start(&desk, &[]);

    ui.click(&named("Capture"));
    await_marker(&desk, "counting down", |at| at.is_some());
    ui.wait_for(ROWS, "");
    eventually("the app to come back", || (focused_title(&desk) == "Clicker").then_some(()));
    assert!(only_row(&ui, "Notifications").ends_with("button ax"));
    assert!(only_row(&ui, "Doors open at seven").ends_with("text ocr"));
    assert!(only_row(&ui, "Join the waiting list").ends_with("button ax+ocr"));

    // From the list to the picture and back: the box in the details leads to the raw findings at that pixel.
    ui.click(&named("Search"));
    ui.press(&[Ui::DOWN]);
    ui.press(&[Ui::DOWN]);
    let place = ui.wait_for("//dt[.='Box']/../dd", " at ");
    let numbers: Vec<i32> = place.split([' ', ',']).filter_map(|part| part.parse().ok()).collect();
    ui.click_pixel(numbers[2] + numbers[0] / 2, numbers[3] + numbers[1] / 2);
    ui.wait_for("//dt[.='Raw OCR']/../dd", "waiting list");

    ui.type_in(&named("Search"), "Step-free");
    ui.click(&named("Off-screen"));
    ui.wait_for(ROWS, "Step-free access");
    ui.click(&named("Tree"));
    ui.wait_for(ROWS, "document Box office");

    ui.type_in(&named("Goal"), "join the waiting list");
    ui.wait_for(&region("Decision"), "Click “Join the waiting list”");
    ui.click(&named("Payload"));
    ui.wait_for("//pre", "\"goal\": \"join the waiting list\"");
    assert!(site.reports().is_empty(), "inspecting sends no input");

    ui.click(&named("Run"));
    ui.wait_for(&region("Outcome"), "calls: classifier");
    ui.wait_for(&region("Steps"), "Click “Join the waiting list”");
    assert_eq!(site.reports(), [json!({"clicked": "Join the waiting list"})]);
    await_marker(&desk, "gone", |at| at.is_none());
}

#[test]
fn a_goal_on_the_command_line_captures_a_gtk_app_and_live_mode_follows_it() {
    let desk = Desk::new();
    let hostile = "<img src=x onerror=alert(1)>";
    let mut dialog = desk.command("zenity");
    dialog.args(["--entry", "--title", hostile, "--text", "Name of the album", "--ok-label", "Create album"]);
    let window = desk.open(&mut dialog).window;
    let ui = Ui::start(&desk, &["press create album", "--countdown", "0"]);

    ui.wait_for(&region("Decision"), "Click “Create album”");
    assert!(only_row(&ui, "Create album").ends_with("button ax+ocr"));
    ui.wait_for("//main//strong", hostile);
    assert!(ui.texts("//img[@src='x']").is_empty());

    ui.type_in(&named("Search"), "Holiday");
    ui.click(&named("Live"));
    desk.gate().send(&window, &clicker_desktop::Input::Type("Holiday".into())).unwrap();
    ui.wait_for(ROWS, "text field");
}

#[test]
fn a_pasted_image_is_read_and_a_broken_one_is_explained() {
    let desk = Desk::new();
    let window = desk.open(desk.command("zenity").args(["--info", "--text", "The harbour is closed today"])).window;
    let ui = Ui::start(&desk, &[]);
    ui.press(&[Ui::CONTROL, 'v']);
    ui.wait_for("//*[@role='alert']", "The clipboard holds no image");

    let frame = desk.desktop.capture(&window).unwrap().frame;
    let png = picture::png(&picture::resize(&frame, Size { width: 2 * frame.width(), height: 2 * frame.height() }));
    copy(&desk, "image/png", &png);
    ui.press(&[Ui::CONTROL, 'v']);
    ui.wait_for(ROWS, "The harbour is closed today");

    let cut = desk.folder().join("cut.png");
    std::fs::write(&cut, &png[..png.len() / 2]).unwrap();
    copy_files(&desk, &[cut]);
    ui.press(&[Ui::CONTROL, 'v']);
    ui.wait_for("//*[@role='alert']", "That image could not be read");
    ui.wait_for(ROWS, "The harbour is closed today");
}

#[test]
fn no_display_and_an_empty_goal_are_clear_errors() {
    for (args, words) in [(&[][..], "no display"), (&["--marker"], "no display"), (&[" "], "the goal is empty")] {
        let mut app = std::process::Command::new(bin("clicker-inspect"));
        let output = app.args(args).env_clear().env("GDK_BACKEND", "x11").output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(words), "{args:?}: {said}");
    }
}

#[test]
fn the_shortcut_captures_from_another_app_and_closing_the_window_ends_the_program() {
    let desk = Desk::new();
    let mut app = desk.sandbox.spawn(desk.command(bin("clicker-inspect"))).unwrap();
    eventually("the app", || (focused_title(&desk) == "Clicker").then_some(()));
    desk.open(desk.command("zenity").args(["--info", "--title", "Work"]));
    eventually("the other app", || (focused_title(&desk) == "Work").then_some(()));
    eventually("the app to come back with its capture", || {
        desk.run("xdotool", &["key", "ctrl+shift+F9"]);
        (focused_title(&desk) == "Clicker").then_some(())
    });
    desk.run("xdotool", &["key", "alt+F4"]);
    assert!(eventually("the program to end", || app.try_wait().unwrap()).success());
}

#[test]
fn when_the_hub_refuses_the_app_reads_with_tesseract_and_says_why() {
    let (desk, hub) = (Desk::new(), Site::new());
    desk.open(desk.command("zenity").args(["--info", "--text", "The harbour is closed today"]));
    let (empty, endpoint) = (desk.folder().display().to_string(), hub.url(""));
    let no_models = [("CLICKER_MODELS", &*empty), ("HF_HOME", &empty), ("HF_ENDPOINT", &endpoint)];
    let ui = Ui::start_with(&desk, &["--countdown", "0"], &no_models);
    ui.click(&named("Capture"));
    ui.wait_for("//footer", "OCR: tesseract, as a fallback");
    ui.wait_for("//main//*[@role='status']", "404");
    ui.wait_for(ROWS, "harbour is closed");
}
