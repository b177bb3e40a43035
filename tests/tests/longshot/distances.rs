//! Measured distances against what the app itself says.

use clicker_engine::browser::{Tab, checked};
use clicker_engine::longshot::ShotRecord;
use clicker_screen::Window;
use clicker_tests::{Desk, Site, eventually};

use crate::{editor, editor_positions, hands, page_reports};

const LAYOUTS: [&str; 7] = ["article", "fixed", "table", "smooth", "animation", "pane", "short"];

/// Every frame is at a position that the app reported, and the app has stayed on the last.
#[track_caller]
fn assert_within_a_pixel(case: &str, record: &ShotRecord, positions: impl Fn() -> Vec<f64>) {
    let measured: Vec<_> = record.frames.iter().map(|frame| frame.scroll_y.map_or(f64::NAN, f64::from)).collect();
    eprintln!("{case}: measured {measured:?} in {:?}; the app reported {:?}", record.area, positions());
    let is_near = |a: f64, b: f64| (a - b).abs() <= 1.0;
    assert!(measured.iter().all(|y| !y.is_nan()), "{case}");
    eventually(case, || is_near(*positions().last()?, *measured.last()?).then_some(()));
    assert!(measured[1..].iter().all(|&y| positions().iter().any(|&at| is_near(at, y))), "{case}");
}

fn measure_each_layout(desk: &Desk, site: &Site, window: &Window) {
    let hands = hands(desk);
    for layout in LAYOUTS {
        if layout != LAYOUTS[0] {
            let url = checked(&site.url(&format!("scrolling.html?{layout}"))).unwrap();
            hands.open_browser(None, Some(&url), Tab::Current).unwrap();
        }
        let page = site.wait_for(|report| report["layout"] == layout);
        let shot = hands.long_shot(window, 4, None, |_| {}).unwrap();
        if let Some(kept) = std::env::var_os("CLICKER_TEST_SHOTS") {
            shot.save(kept.as_ref()).unwrap();
        }
        let record = shot.record;
        let positions = || page_reports(site, layout).iter().filter_map(|report| report["y"].as_f64()).collect();
        assert_within_a_pixel(layout, &record, positions);
        assert_eq!((record.frames.len(), record.at_bottom), if layout == "short" { (2, true) } else { (4, false) });

        // Nothing hides under a fixed bar, and little is shown twice.
        let bars = if layout == "fixed" { 96.0 + 52.0 } else { 0.0 };
        let visible = page["height"].as_f64().unwrap() - bars;
        for travel in record.frames.iter().filter_map(|frame| frame.travel).filter(|_| layout != "short") {
            let share = f64::from(travel.distance.unwrap()) / visible;
            assert!((0.55..=0.92).contains(&share) && travel.gap == 0, "{layout} scrolled {share} of a screen");
        }
    }
}

#[test]
fn distances_are_within_a_pixel_of_scroll_y_in_chromium() {
    let (desk, site) = (Desk::new(), Site::new());
    let window = desk.chromium_with(&site.url("scrolling.html?article"), &["--enable-smooth-scrolling"]).window;
    measure_each_layout(&desk, &site, &window);
}

#[test]
fn distances_are_within_a_pixel_of_scroll_y_in_firefox() {
    let (desk, site) = (Desk::new(), Site::new());
    let window = desk.firefox(&site.url("scrolling.html?article"), &[]);
    measure_each_layout(&desk, &site, &window);
}

#[test]
fn distances_are_within_a_pixel_in_a_gtk_editor() {
    let desk = Desk::new();
    let record = hands(&desk).long_shot(&editor(&desk, 400), 4, None, |_| {}).unwrap().record;
    assert_eq!(record.frames.len(), 4);
    assert_within_a_pixel("editor", &record, || editor_positions(&desk));
}
