use clicker_screen::Rect;
use clicker_vision::ocr::Content;

use crate::canvas::{BLACK, Canvas, ppocr};

/// Six rows of a list from `first` on, in which the row `edited` has another amount.
fn list(first: i32, edited: i32) -> Canvas {
    let mut canvas = Canvas::new(260, 150);
    for row in first..first + 6 {
        let amount = if row == edited { 83 } else { 88 };
        canvas.write(10, 8 + first + (row - first) * 22, &format!("Order {row} costs {amount}"));
    }
    canvas
}

#[test]
fn only_new_pixels_are_read_and_the_result_is_that_of_a_fresh_read() {
    let ocr = ppocr();
    for (screen, new_lines) in [(list(1, 0), 6), (list(1, 0), 0), (list(3, 0), 2), (list(3, 5), 1), (list(1, 0), 0)] {
        let reading = ocr.read(&screen.image, Content::Screen).unwrap();
        assert_eq!(reading.reread.len(), new_lines);
        assert_eq!(reading.lines, screen.lines(&*ppocr()));
    }
}

#[test]
fn a_blinking_caret_causes_no_new_read() {
    let (ocr, mut canvas) = (ppocr(), Canvas::new(200, 40));
    let typed = canvas.write(10, 10, "Amsterdam");
    let without = canvas.lines(&*ocr);
    canvas.fill(Rect::new(typed.right() + 1, typed.y, 1, typed.height), BLACK);
    let with = ocr.read(&canvas.image, Content::Screen).unwrap();
    assert_eq!((with.lines, with.reread), (without, Vec::new()));
}

#[test]
fn threads_that_read_at_once_each_get_their_own_screen() {
    let (ocr, screens) = (ppocr(), [list(1, 2), list(2, 4), list(1, 3)]);
    let together = std::thread::scope(|scope| {
        screens.each_ref().map(|screen| scope.spawn(|| screen.lines(&*ocr))).map(|thread| thread.join().unwrap())
    });
    let alone = ppocr();
    assert_eq!(together, screens.map(|screen| screen.lines(&*alone)));
}
