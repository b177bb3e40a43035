use clicker_screen::Rect;
use clicker_vision::ocr::{self, Content};
use image::{Rgb, RgbImage};

use crate::canvas::{BLACK, Canvas, WHITE, models, ppocr};

#[test]
fn text_reads_from_small_print_to_headlines() {
    let ocr = ppocr();
    for size in [11.0, 13.0, 16.0, 26.0, 48.0, 120.0] {
        let mut canvas = Canvas { size, ..Canvas::new(1400, 180) };
        canvas.write(10, 10, "Paying 47 invoices");
        canvas.assert_reads(&*ocr, &["Paying 47 invoices"]);
    }
}

#[test]
fn text_reads_in_any_colours() {
    let ocr = ppocr();
    let colours =
        [([240; 3], [20; 3]), ([190; 3], [255; 3]), ([255; 3], [26, 115, 232]), ([220, 40, 40], [40, 130, 40])];
    for (ink, ground) in colours {
        let mut canvas = Canvas { ink: Rgb(ink), ..Canvas::new(240, 60) };
        canvas.fill(Rect::new(10, 10, 200, 36), Rgb(ground));
        canvas.write(24, 20, "Search the archive");
        canvas.assert_reads(&*ocr, &["Search the archive"]);
    }
}

#[test]
fn each_cell_of_a_tight_grid_is_a_line_of_its_own() {
    let cells = ["Harbour", "40218", "paying", "Quarter", "77.50", "Bergen", "Apples", "19364", "Monday"];
    let mut canvas = Canvas::new(240, 90);
    for (index, cell) in (0..).zip(cells) {
        let (x, y) = (10 + index % 3 * 62, 10 + index / 3 * 20);
        canvas.border(Rect::new(x, y, 63, 21));
        canvas.write(x + 3, y + 2, cell);
    }
    canvas.assert_reads(&*ppocr(), &cells);
}

#[test]
fn lone_characters_on_keys_are_read() {
    let keys = ["7", "8", "1", "0", "C", "%", "+"];
    let mut canvas = Canvas { size: 18.0, ..Canvas::new(400, 60) };
    for (index, key) in (0..).zip(keys) {
        canvas.border(Rect::new(8 + index * 46, 8, 42, 42));
        canvas.write(22 + index * 46, 18, key);
    }
    canvas.assert_reads(&*ppocr(), &keys);
}

#[test]
fn tightly_stacked_lines_and_neighbouring_columns_stay_apart() {
    let lines = ["Typography gypsy", "Hold the black kettle", "jumpy piggy bank", "Fetch the label"];
    let mut canvas = Canvas::new(400, 90);
    for (index, line) in (0..).zip(lines) {
        canvas.write(10, 10 + index * 14, line);
        canvas.write(180, 10 + index * 14, line);
    }
    canvas.assert_reads(&*ppocr(), &lines.repeat(2));
}

#[test]
fn an_underline_is_not_read_but_an_underscore_is() {
    let mut canvas = Canvas::new(300, 70);
    let link = canvas.write(10, 10, "Read the manual");
    canvas.fill(Rect::new(link.x, link.y + 15, link.width, 1), BLACK);
    canvas.write(10, 40, "MAX_LINE_COUNT");
    canvas.assert_reads(&*ppocr(), &["Read the manual", "MAX_LINE_COUNT"]);
}

#[test]
fn a_caret_is_not_read() {
    let ocr = ppocr();
    for text in ["Amsterdam", "some", "Typing"] {
        let mut canvas = Canvas::new(200, 50);
        canvas.border(Rect::new(5, 5, 180, 30));
        let typed = canvas.write(12, 12, text);
        canvas.fill(Rect::new(typed.right() + 1, typed.y, 1, typed.height), BLACK);
        canvas.assert_reads(&*ocr, &[text]);
    }
}

#[test]
fn each_word_has_its_own_box() {
    let mut canvas = Canvas::new(400, 40);
    let mut x = 10;
    let words = ["Home", "Products", "my", "basket", "Help"].map(|word| {
        let bounds = canvas.write(x, 10, word);
        x = bounds.right() + 6;
        (word, bounds)
    });
    let [line] = &canvas.lines(&*ppocr())[..] else { panic!("not one line") };
    assert_eq!(line.words.len(), words.len());
    for (read, (text, bounds)) in line.words.iter().zip(words) {
        assert_eq!(read.text, text);
        assert!((read.bounds.x - bounds.x).abs() <= 2 && (read.bounds.right() - bounds.right()).abs() <= 2, "{read:?}");
    }
}

#[test]
fn a_long_unbroken_token_loses_no_character() {
    let mut random = fastrand::Rng::with_seed(7);
    let ocr = ppocr();
    for font in [dejavu::sans_mono::regular(), dejavu::sans::regular()] {
        let token: String =
            (0..300).map(|_| char::from(*random.choice(b"abdefghmnqrtABDEFGHLMNQRT2345678").unwrap())).collect();
        let mut canvas = Canvas { font, ..Canvas::new(3200, 40) };
        canvas.write(10, 10, &token);
        canvas.assert_reads(&*ocr, &[&token]);
    }
}

fn noise(width: u32, height: u32, level: impl Fn(u8) -> u8) -> RgbImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbImage::from_fn(width, height, |_, _| Rgb([level(random.u8(..)); 3]))
}

#[test]
fn text_over_a_texture_is_found_in_a_photo_even_across_tiles() {
    let image = noise(960, 120, |level| 50 + level / 4);
    let mut canvas = Canvas { image, size: 28.0, ink: WHITE, ..Canvas::new(0, 0) };
    canvas.write(520, 40, "Summer harbour festival");
    let reading = ppocr().read(&canvas.image, Content::Photo).unwrap();
    assert!(reading.lines.iter().any(|line| line.text == "Summer harbour festival"), "{:?}", reading.lines);
}

#[test]
fn a_plain_screenshot_needs_no_detector() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(models().join("rec.onnx"), folder.path().join("rec.onnx")).unwrap();
    let mut canvas = Canvas::new(300, 60);
    let label = canvas.write(20, 20, "Nothing but text");
    canvas.border(label.inflate(8, 8));
    let ocr = ocr::ppocr(folder.path().to_owned()).unwrap();
    assert_eq!(ocr.read(&canvas.image, Content::Photo).unwrap().lines[0].text, "Nothing but text");
}

#[test]
fn blank_and_degenerate_images_hold_no_text() {
    let ocr = ppocr();
    let sizes = [(0, 0), (0, 5), (1, 1), (1, 3000), (3000, 1), (2, 2)];
    let images = sizes.map(|(width, height)| noise(width, height, |level| level));
    for image in images.into_iter().chain([RgbImage::new(3840, 2160)]) {
        for content in [Content::Screen, Content::Photo] {
            assert_eq!(ocr.read(&image, content).unwrap().lines, []);
        }
    }
}

#[test]
fn noise_gives_the_network_next_to_nothing_to_read() {
    let ocr = ppocr();
    for darkest in [2, 12, 40, 128] {
        let speckles = noise(1920, 1080, |level| if level < darkest { 0 } else { 255 });
        let reading = ocr.read(&speckles, Content::Screen).unwrap();
        let columns: i32 = reading.reread.iter().map(|strip| strip.width).sum();
        assert!(columns < 1920, "{columns} columns at {darkest}");
    }
}

#[test]
fn boxes_stay_on_the_image_whatever_is_drawn() {
    let (ocr, mut random) = (ppocr(), fastrand::Rng::with_seed(3));
    for _ in 0..60 {
        let mut canvas = Canvas::new(random.u32(1..90), random.u32(1..70));
        for _ in 0..random.u8(1..6) {
            let area = Rect::new(random.i32(-20..80), random.i32(-20..60), random.i32(1..70), random.i32(1..50));
            match random.u8(..3) {
                0 => canvas.border(area),
                1 => canvas.fill(area, Rgb([random.u8(..); 3])),
                _ => _ = canvas.write(area.x, area.y, "Wig_4"),
            }
        }
        for line in canvas.lines(&*ocr) {
            assert_eq!(line.bounds.share_in(Rect::of(canvas.image.dimensions())), 1.0);
            assert!(line.words.iter().all(|word| word.bounds.share_in(line.bounds) == 1.0));
            assert!((0.0..=1.0).contains(&line.confidence));
        }
    }
}
