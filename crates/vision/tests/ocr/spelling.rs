use std::sync::Arc;

use clicker_screen::{Observation, Placement, Point, Reading, Rect, Scene};
use clicker_vision::guard::Guard;
use clicker_vision::ocr::{Caption, Ocr};

use crate::canvas::{Canvas, WHITE, ppocr};

const PARAGRAPH: [&str; 3] = [
    "The ferry leaves the north quay at seven, and calls",
    "at both of the islands if the weather will allow it to.",
    "Bicycles travel free of charge.",
];

fn caption(text: &str, bounds: Rect) -> Caption {
    Caption { text: text.into(), bounds }
}

fn read(ocr: &dyn Ocr, canvas: &Canvas, captions: &[Caption]) -> Reading {
    ocr.read_beside(&canvas.image, &|| captions.to_vec()).unwrap()
}

fn texts(reading: &Reading) -> Vec<(&str, bool)> {
    reading.lines.iter().map(|line| (line.text.as_str(), line.spelled)).collect()
}

fn paragraph(canvas: &mut Canvas) -> Caption {
    let lines = (0..).zip(PARAGRAPH).map(|(row, line)| canvas.write(10, 10 + 22 * row, line));
    caption(&PARAGRAPH.join(" "), lines.reduce(Rect::union).unwrap())
}

#[test]
fn wrapped_text_is_spelled_as_it_would_be_recognised_in_any_typeface() {
    for font in [dejavu::sans::regular(), dejavu::serif::regular(), dejavu::sans_mono::regular()] {
        let (ocr, mut canvas) = (ppocr(), Canvas { font, ..Canvas::new(520, 90) });
        let whole = paragraph(&mut canvas);
        let spelled = read(&*ocr, &canvas, &[whole]);
        assert_eq!(texts(&spelled), PARAGRAPH.map(|line| (line, true)));
        assert_eq!(spelled.reread, []);
        for (ours, theirs) in spelled.lines.iter().zip(canvas.lines(&*ocr)) {
            assert_eq!(ours.text, theirs.text);
            assert!(
                ours.words.iter().zip(&theirs.words).all(|(a, b)| a.bounds.share_in(b.bounds.inflate(2, 0)) == 1.0)
            );
        }
    }
}

#[test]
fn a_line_is_shared_among_the_nodes_on_it() {
    let (mut canvas, mut x) = (Canvas::new(400, 40), 10);
    let captions = ["Read the", "terms of carriage", "before you book"].map(|text| {
        let bounds = canvas.write(x, 10, text);
        x = bounds.right() + 5;
        caption(text, bounds)
    });
    let whole = "Read the terms of carriage before you book";
    assert_eq!(texts(&read(&*ppocr(), &canvas, &captions)), [(whole, true)]);
    assert_eq!(texts(&read(&*ppocr(), &canvas, &captions[..2])), [(whole, false)]);
}

#[test]
fn what_is_painted_over_the_trees_text_is_recognised() {
    let mut canvas = Canvas::new(520, 90);
    let whole = paragraph(&mut canvas);
    canvas.fill(Rect::new(0, 30, 520, 22), WHITE);
    canvas.write(10, 32, "Your subscription will be renewed automatically today");
    let reading = read(&*ppocr(), &canvas, &[whole]);
    assert_eq!(texts(&reading)[1], ("Your subscription will be renewed automatically today", false));
}

#[test]
fn words_as_long_as_the_trees_but_with_other_letters_are_recognised() {
    for (drawn, told) in [("Accept cookies", "Delete account"), ("Learn about", "Close project"), ("Paying", "Posted")]
    {
        let mut canvas = Canvas::new(200, 40);
        let bounds = canvas.write(10, 10, drawn);
        assert_eq!(texts(&read(&*ppocr(), &canvas, &[caption(told, bounds)])), [(drawn, false)]);
        assert_eq!(texts(&read(&*ppocr(), &canvas, &[caption(drawn, bounds)])), [(drawn, true)]);
    }
}

#[test]
fn lines_of_one_shape_are_never_taken_for_each_other() {
    let log: Vec<_> = (10..60).map(|n| format!("12:{n}:20 the order 8{n} has been sent out")).collect();
    for first in [0, 20] {
        let mut canvas = Canvas::new(400, 140);
        let shown = (0..6).map(|row| canvas.write(10, 5 + 22 * row, &log[(first + row) as usize]));
        let width = shown.map(|line| line.width).max().unwrap();
        let whole = caption(&log.join(" "), Rect::new(10, 5 - 22 * first, width, 22 * 50 - 5));
        let expected: Vec<_> = log[first as usize..][..6].iter().map(|line| (line.as_str(), first == 0)).collect();
        assert_eq!(texts(&read(&*ppocr(), &canvas, &[whole])), expected);
    }
}

#[test]
fn a_tree_that_lags_behind_a_scroll_puts_no_wrong_words_in_a_reading() {
    let mut draw = fastrand::Rng::with_seed(1);
    let words: Vec<_> = PARAGRAPH.iter().flat_map(|line| line.split(' ')).collect();
    let rows: Vec<_> = (0..40).map(|_| [(); 5].map(|()| *draw.choice(&words).unwrap()).join(" ")).collect();
    let page = |first: usize| {
        let mut canvas = Canvas::new(360, 450);
        let shown = (0..20).zip(&rows[first..]).map(|(at, row)| caption(row, canvas.write(10, 5 + 22 * at, row)));
        (shown.collect::<Vec<_>>(), canvas)
    };
    let (stale, _) = page(0);
    for first in [1, 7, 20] {
        let (fresh, canvas) = page(first);
        let spelled = |captions| read(&*ppocr(), &canvas, captions).lines.iter().filter(|line| line.spelled).count();
        assert_eq!(spelled(&stale), 0);
        assert!(spelled(&fresh) >= 18);
    }
}

#[test]
fn a_number_that_has_changed_before_the_tree_says_so_is_recognised() {
    let ocr = ppocr();
    for (drawn, told, expected) in [("412", "412", true), ("413", "412", false), ("413", "413", true)] {
        let mut canvas = Canvas::new(80, 40);
        let bounds = canvas.write(10, 10, drawn);
        let caption = caption(told, Rect::new(bounds.x, bounds.y, 28, bounds.height));
        assert_eq!(texts(&read(&*ocr, &canvas, &[caption])), [(drawn, expected)]);
    }
}

#[test]
fn the_guard_finds_a_secret_that_the_tree_spells_as_something_else() {
    let (ocr, mut canvas) = (ppocr(), Canvas { font: dejavu::sans_mono::regular(), ..Canvas::new(400, 40) });
    let bounds = canvas.write(10, 10, "4242 4242 4242 4242");
    let fooled = read(&*ocr, &canvas, &[caption("JUST FOUR MORE WORD", bounds)]);
    assert_eq!(texts(&fooled), [("JUST FOUR MORE WORD", true)]);

    let scene = Scene { placement: Some(Placement { origin: Point::new(0, 0), scale: 1.0 }), ..Scene::default() };
    let seen = Observation { frame: Arc::new(canvas.image), scene };
    let screener = Guard::new(move || Ok(ocr.clone()), false).screener_with_reading(seen, fooled, []);
    assert_eq!(screener.findings().unwrap().len(), 1);
}

#[test]
fn with_no_tree_it_is_a_plain_read_and_the_next_reading_is_none_the_different_for_that() {
    let (ocr, mut canvas) = (ppocr(), Canvas::new(520, 90));
    let whole = [paragraph(&mut canvas)];
    assert_eq!(read(&*ocr, &canvas, &[]).lines, canvas.lines(&*ppocr()));
    assert_eq!(read(&*ocr, &canvas, &whole).lines, read(&*ppocr(), &canvas, &whole).lines);
}
