use clicker_screen::{Item, Rect, Source};
use clicker_vision::annotate;

use crate::canvas::{Canvas, WHITE};

#[test]
fn sources_differ_in_both_colour_and_stroke() {
    let styles = [Source::Ocr, Source::Ax, Source::Both].map(|source| {
        let item = Item { index: 1, source, bounds: Rect::new(50, 30, 100, 20), ..Default::default() };
        let picture = annotate::items(&Canvas::new(200, 80).image, &[item]);
        let bottom: Vec<_> = (60..140).map(|x| picture[(x, 51)]).collect();
        (*bottom.iter().find(|&&pixel| pixel != WHITE).unwrap(), bottom.iter().map(|&p| p == WHITE).collect::<Vec<_>>())
    });
    for (a, b) in [(0, 1), (0, 2), (1, 2)] {
        assert!(styles[a].0 != styles[b].0 && styles[a].1 != styles[b].1);
    }
}

#[test]
fn numbers_keep_off_the_text_where_there_is_room() {
    let mut canvas = Canvas::new(200, 100);
    let rows = (0..4).map(|row| (row as u32 + 1, canvas.write(4, 4 + row * 22, "A row of a list")));
    let items: Vec<_> = rows.map(|(index, bounds)| Item { index, bounds, ..Default::default() }).collect();
    let picture = annotate::items(&canvas.image, &items);
    assert_ne!(picture, canvas.image);
    assert!(canvas.image.pixels().zip(picture.pixels()).all(|(before, after)| *before == WHITE || before == after));
}

#[test]
fn boxes_off_the_picture_draw_nothing() {
    let blank = Canvas::new(20, 20).image;
    let boxes = [Rect::new(i32::MIN, i32::MIN, 5, 5), Rect::new(i32::MAX, 0, i32::MAX, 9), Rect::default()];
    assert_eq!(annotate::items(&blank, &boxes.map(|bounds| Item { bounds, ..Default::default() })), blank);
}
