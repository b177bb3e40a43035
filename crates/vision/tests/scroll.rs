//! Measuring, sheets and panoramas, on drawn pages whose every pixel is known.

use clicker_screen::{Point, Rect, Size};
use clicker_vision::panorama::{Later, stitch};
use clicker_vision::scroll::{Motion, measure, reach, text_height};
use clicker_vision::sheet::{Layout, compose};
use clicker_vision::{annotate, picture};
use image::{Rgb, RgbImage, imageops};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PAPER: Rgb<u8> = Rgb([30, 30, 30]);
const SIDEBAR: Rgb<u8> = Rgb([20, 70, 140]);
const BARS: Rgb<u8> = Rgb([120, 20, 90]);

/// The part of the window that scrolls.
fn pane() -> Rect {
    Rect::new(100, 60, 380, 300)
}

fn page(mut line: impl FnMut(i32) -> String) -> RgbImage {
    let mut page = RgbImage::from_pixel(pane().width as u32, 1200, PAPER);
    for row in 0..50 {
        annotate::badge(&mut page, Point::new(10, row * 24 + 4), &line(row), 16, PAPER);
    }
    page
}

fn prose(seed: u64) -> RgbImage {
    let mut random = fastrand::Rng::with_seed(seed);
    page(|_| (0..random.usize(8..34)).map(|_| random.lowercase()).collect())
}

fn window(page: &RgbImage, scroll_y: u32) -> RgbImage {
    let mut window = RgbImage::from_pixel(480, 400, BARS);
    annotate::fill(&mut window, Rect::new(0, 60, 100, 300), SIDEBAR);
    annotate::badge(&mut window, Point::new(120, 20), "A header that stays", 20, BARS);
    annotate::badge(&mut window, Point::new(120, 370), "And a footer", 16, BARS);
    for y in [70, 94, 118] {
        annotate::badge(&mut window, Point::new(8, y), "Chapter", 16, SIDEBAR);
    }
    let shown = picture::crop(page, Rect::new(0, scroll_y as i32, pane().width, pane().height)).unwrap();
    imageops::replace(&mut window, &shown, pane().x.into(), pane().y.into());
    window
}

fn distance(before: &RgbImage, after: &RgbImage) -> Option<u32> {
    match measure(before, after, pane()) {
        Motion::Down { distance, .. } => Some(distance),
        Motion::Still => Some(0),
        Motion::Unknown => None,
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 24, ..Default::default() })]

    #[test]
    fn fixed_bars_and_a_sidebar_do_not_fool_the_measure(seed: u64, from in 0..600u32, by in 0..200u32) {
        let page = prose(seed);
        prop_assert_eq!(distance(&window(&page, from), &window(&page, from + by)), Some(by));
    }

    #[test]
    fn rows_that_differ_in_one_digit_do_not_fool_the_measure(from in 0..600u32, rows in 1..8u32, odd in 0..2u32) {
        let (page, by) = (page(|row| format!("{} Gravel, washed, in stock", 1000 + row)), rows * 24 + odd * 7);
        prop_assert_eq!(distance(&window(&page, from), &window(&page, from + by)), Some(by));
    }

    #[test]
    fn a_panorama_loses_and_repeats_no_row_and_has_each_bar_once(seed: u64, steps in prop::array::uniform3(1..200u32)) {
        let page = prose(seed);
        let at = [0, steps[0], steps[0] + steps[1], steps.iter().sum()];
        let frames = at.map(|y| window(&page, y));
        let later = frames.windows(2).map(|pair| match measure(&pair[0], &pair[1], pane()) {
            Motion::Down { distance, area } => Later { frame: &pair[1], distance, area },
            other => panic!("{other:?}"),
        });
        let (tall, added) = (stitch(&frames[0], &later.collect::<Vec<_>>()), at[3] as i32);
        let part = |image, x, y, width, height| picture::crop(image, Rect::new(x, y, width, height)).unwrap();
        prop_assert!(part(&tall, 100, 60, 380, 300 + added) == part(&page, 0, 0, 380, 300 + added));
        prop_assert!(part(&tall, 0, 0, 480, 360) == part(&frames[0], 0, 0, 480, 360));
        prop_assert!(part(&tall, 0, 360 + added, 480, 99) == part(&frames[0], 0, 360, 480, 40));
        prop_assert!(part(&tall, 0, 140, 100, 220 + added).pixels().all(|&pixel| pixel == SIDEBAR));
    }
}

#[test]
fn a_soft_photo_with_no_edges_is_measured_too() {
    let mut random = fastrand::Rng::with_seed(4);
    let blots = RgbImage::from_fn(8, 24, |_, _| Rgb([random.u8(60..200); 3]));
    let photo = picture::resize(&blots, Size { width: 380, height: 1200 });
    assert_eq!(distance(&window(&photo, 100), &window(&photo, 263)), Some(163));
}

#[test]
fn a_hop_within_reach_can_be_measured_where_the_page_goes_blank() {
    let mut page = prose(5);
    annotate::fill(&mut page, Rect::new(0, 150, 380, 400), PAPER);
    let by = reach(&window(&page, 0), pane());
    assert!((90..150).contains(&by), "{by}");
    assert_eq!(distance(&window(&page, 0), &window(&page, by)), Some(by));
}

#[test]
fn a_ticker_on_a_page_at_rest_is_not_scrolling() {
    let with_ticker = |y| {
        let mut frame = window(&prose(1), 0);
        annotate::fill(&mut frame, Rect::new(300, 100, 150, 100), SIDEBAR);
        annotate::badge(&mut frame, Point::new(310, y), "News", 16, SIDEBAR);
        frame
    };
    assert_eq!(distance(&with_ticker(170), &with_ticker(120)), Some(0));
}

#[test]
fn a_distance_that_cannot_be_measured_is_not_guessed() {
    let page = prose(2);
    assert_eq!(distance(&window(&page, 0), &window(&page, 700)), None, "no overlap");
    let same_rows = self::page(|_| "Gravel, washed, in stock".into());
    assert_eq!(distance(&window(&same_rows, 0), &window(&same_rows, 55)), None, "any row could be any other");
}

#[test]
fn four_frames_of_1280_by_816_give_1568_by_1000_and_2091_tokens_against_5572() {
    let (size, frame) = (Size { width: 1280, height: 816 }, RgbImage::new(1280, 816));
    assert_eq!(compose(&[&frame; 4]).dimensions(), (1568, 1000));
    assert_eq!((Layout::new(size, 4).tokens(), Layout::new(size, 1).tokens() * 4), (2091, 5572));
}

#[test]
fn two_frames_sit_side_by_side_and_more_in_a_grid_with_grey_seams_and_white_on_red_numbers() {
    let frames = [10, 20, 30].map(|shade| RgbImage::from_pixel(200, 100, Rgb([shade; 3])));
    assert_eq!(compose(&[&frames[0], &frames[1]]).dimensions(), (404, 100));
    let sheet = compose(&frames.each_ref());
    assert_eq!(sheet.dimensions(), (404, 204));
    let shades = [(199, 99), (200, 50), (203, 50), (204, 99), (50, 100), (50, 103), (199, 104), (300, 150)];
    assert_eq!(shades.map(|at| sheet[at][0]), [10, 128, 128, 20, 128, 128, 30, 128]);
    for (x, y) in [(0, 0), (204, 0), (0, 104)] {
        let number = picture::crop(&sheet, Rect::new(x, y, 30, 26)).unwrap();
        assert!(number[(0, 0)][0] > 200 && number[(0, 0)][1] < 50 && number.pixels().any(|pixel| pixel[1] > 240));
    }
}

#[test]
fn the_height_of_text_follows_its_size() {
    let page = prose(3);
    let height = |image: &RgbImage| text_height(image, Rect::of(image.dimensions()));
    assert!((10..=15).contains(&height(&page).unwrap()));
    assert!((20..=30).contains(&height(&picture::scale(&page, 2.0)).unwrap()));
    assert_eq!(height(&RgbImage::new(99, 99)), None);
}
