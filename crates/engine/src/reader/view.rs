//! Makes the picture and the text that were asked for out of a snapshot that has passed the guard.

use clicker_screen::{Line, Reading, Rect, Size};
use clicker_vision::guard::Screened;
use image::RgbImage;

use super::report::{ImageReport, TextLine};
use super::request::{Detail, ReadRequest};
use super::{Error, text};

/// Long edges: the most that models take unscaled, a sharper picture, and the most that a zoom may ask for.
const PLAIN_EDGE: u32 = 1568;
const SHARP_EDGE: u32 = 2576;
const ZOOM_EDGE: u32 = 4096;

const USUAL_ZOOM: f64 = 2.0;

/// Text in a picture scaled down further than this is seldom legible.
const LEGIBLE_SCALE: f64 = 0.4;

/// Fills in `report`. `reading` is needed only for text and find. There is no picture if a find found nothing.
pub fn view(
    image: &Screened<RgbImage>,
    reading: Option<&Reading>,
    request: &ReadRequest,
    report: &mut ImageReport,
) -> Result<Option<Screened<RgbImage>>, Error> {
    let size = Size { width: image.width(), height: image.height() };
    let whole = Rect::of(image.dimensions());
    let mut area = request.region.map_or(Some(whole), |region| region.within(size)).ok_or(Error::Outside(size))?;
    let lines_in = |area: Rect| {
        let lines = reading.iter().flat_map(|reading| &reading.lines);
        lines.filter(|line| line.bounds.intersection(area).is_some()).cloned().collect::<Vec<_>>()
    };

    if let Some(wanted) = &request.find {
        let mut lines = text::by_blocks(lines_in(area));
        lines.iter_mut().for_each(|line| line.words.retain(|word| area.contains(word.bounds.centre())));
        // A phrase runs along a row, as in a table, or wraps within its column.
        let results = [text::find(&text::by_rows(lines.clone()), wanted), text::find(&lines, wanted)];
        let [along, down] = results.each_ref().map(|result| result.best.as_ref().map_or(0.0, |best| best.score));
        let result = report.find.insert(results[usize::from(down > along)].clone());
        let Some(best) = &result.best else { return Ok(None) };
        let margin = (best.bounds.height * 2).clamp(60, 200);
        area = best.bounds.inflate(2 * margin, margin).intersection(whole).unwrap_or(whole);
    }
    if request.wants_text() {
        let order = if request.detail == Detail::Slide { text::by_blocks } else { text::by_rows };
        let as_reported = |line: Line| TextLine { doubtful: line.is_doubtful(), text: line.text, bounds: line.bounds };
        report.lines = order(lines_in(area)).into_iter().map(as_reported).collect();
        report.text = Some(report.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n"));
    }

    let (wanted, edge) = match (request.zoom, request.detail) {
        (Some(zoom), _) => (zoom, ZOOM_EDGE),
        (None, Detail::Chart | Detail::Slide) => (USUAL_ZOOM, SHARP_EDGE),
        (None, _) if area != whole => (USUAL_ZOOM, PLAIN_EDGE),
        (None, _) => (1.0, PLAIN_EDGE),
    };
    let scale = wanted.min(f64::from(edge) / f64::from(area.width.max(area.height)));
    if scale < LEGIBLE_SCALE || request.zoom.is_some() && scale < wanted {
        let percent = (scale * 100.0).ceil();
        report.notes.push(format!("Shown at {percent}% to fit {edge} pixels. Ask for a smaller region to see more."));
    }
    let picture =
        if area == whole { image.scale(scale) } else { image.crop(area).ok_or(Error::Outside(size))?.scale(scale) };
    (report.width, report.height, report.shown) = (Some(picture.width()), Some(picture.height()), Some(area));
    Ok(Some(picture))
}
