use clicker_engine::longshot::SavedShot;
use clicker_tests::webdriver::{Ui, named, region};
use clicker_tests::{Desk, Site, eventually};

use crate::await_marker;

const SHOTS: &str = "//*[@aria-label='Saved shots']//*[@role='option']";

/// Waits for the view to put the last frame where the page itself says that it is.
#[track_caller]
pub fn await_page_position(ui: &Ui, site: &Site) -> u64 {
    eventually("the measured distance to match the page's", || {
        let row = ui.texts("//*[@aria-label='Scrolling']//button").pop()?.replace(',', "");
        let (shown, actual) = (row.split(' ').nth(1)?.parse::<u64>().ok()?, site.reports().pop()?["y"].as_u64()?);
        (shown > 0 && shown.abs_diff(actual) <= 1 && row.ends_with("px overlap")).then_some(shown)
    })
}

#[test]
fn a_shot_is_taken_continued_reopened_and_deleted_only_after_a_yes() {
    let (desk, site) = (Desk::new(), Site::new());
    desk.chromium(&site.url("scrolling.html?fixed"));
    let ui = Ui::start(&desk, &["--countdown", "1"]);
    ui.show("Sheets");
    ui.click(&named("Take a shot"));
    let first = await_page_position(&ui, &site);
    await_marker(&desk, "gone", |at| at.is_none());
    ui.wait_for("//*[@role='tabpanel']", "1568 × 1000");
    ui.wait_for(&region("Tokens, estimated"), "62% saved This sheet 2,091 4 plain shots 5,572");
    ui.click(&named("Panorama"));
    ui.wait_for("//*[@role='tabpanel']", &format!("1280 × {}", 816 + first));
    ui.click("//*[@aria-label='Scrolling']//button[3]");
    ui.wait_for(&region("Frame 3 in the sheet"), "");
    ui.wait_for_picture();

    ui.choose("Pages", "2 pages");
    ui.click(&named("Continue"));
    ui.wait_for(SHOTS, "continued");
    assert!(await_page_position(&ui, &site) > first);
    drop(ui);

    let ui = Ui::start(&desk, &[]);
    ui.show("Sheets");
    ui.click(&format!("{SHOTS}[2]"));
    ui.wait_for("//*[@role='tabpanel']", "1568 × 1000");
    ui.click(&named("Delete this shot"));
    ui.click(&named("Keep"));
    ui.click(&named("Delete this shot"));
    assert_eq!(SavedShot::list(&desk.home()).len(), 2);
    ui.click(&named("Delete"));
    ui.wait_for(&region("shot list"), "1 saved shot");
    assert!(SavedShot::list(&desk.home()).pop().unwrap().unwrap().record.continued);
}

#[test]
fn the_corner_stops_a_shot_and_small_text_is_warned_of() {
    let (desk, site) = (Desk::new(), Site::new());
    desk.chromium(&site.url("scrolling.html?small"));
    let ui = Ui::start(&desk, &["--countdown", "0"]);
    ui.show("Sheets");
    ui.click(&named("Take a shot"));
    await_marker(&desk, "in the corner", |at| at == Some((0, 0)));
    // The wheel moves the pointer too, so one touch of the corner could go unseen.
    eventually("the shot to stop", || {
        desk.move_pointer(0, 0);
        ui.texts("//main//*[@role='status']").into_iter().find(|said| said.contains("stop corner ended the long shot"))
    });
    assert!(SavedShot::list(&desk.home()).is_empty());

    desk.move_pointer(600, 400);
    ui.click(&named("Take a shot"));
    ui.wait_for("//main//*[@role='status']", "The text is too small to read");
}
