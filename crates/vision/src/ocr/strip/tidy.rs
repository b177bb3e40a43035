//! Ink in a line that is not writing.

use std::ops::Range;

use image::GrayImage;

use super::PAPER;

/// The columns of a text caret: a lone thin bar, taller than the letters that it stands against.
pub fn caret(strip: &GrayImage) -> Option<Range<usize>> {
    let (width, height) = (strip.width() as usize, strip.height() as usize);
    let rows: Vec<&[u8]> = strip.chunks_exact(width).collect();
    let is_ink = |level: u8| level < PAPER - 24;
    // Slanted or round letters are not of one shade from top to bottom.
    let is_bar = |&x: &usize| is_ink(rows[0][x]) && rows.iter().all(|row| row[x].abs_diff(rows[0][x]) < 48);
    let bar = (0..width).find(is_bar)?..(0..width).rfind(is_bar)? + 1;
    if height < 11 || bar.len() > height / 12 + 1 {
        return None;
    }
    let ink_beside =
        |row: &&[u8]| row[..bar.start].iter().chain(&row[bar.end..]).filter(|&&level| is_ink(level)).count();
    let profile: Vec<usize> = rows.iter().map(ink_beside).collect();
    let peak = profile.iter().copied().max()?;
    let clears_letters =
        profile[0] == 0 && (profile[height - 1] == 0 || (profile[1] == 0 && profile[height - 1] * 6 <= peak));
    // A typed | has room on both sides.
    let near = bar.start.saturating_sub(3)..(bar.end + 3).min(width);
    let touches = near.filter(|x| !bar.contains(x)).any(|x| rows.iter().any(|row| is_ink(row[x])));
    (peak > 0 && clears_letters && (touches || bar.end == width)).then_some(bar)
}

/// Whether the dark pixels lie scattered, as in noise or dithering, and not in strokes.
pub fn is_speckle(strip: &GrayImage) -> bool {
    let (width, pixels) = (strip.width() as usize, strip.as_raw());
    let dark = (width + 1..pixels.len()).filter(|&at| pixels[at] < 128);
    let (count, joined) = dark.fold((0, 0), |(count, joined), at| {
        (count + 1, joined + usize::from(pixels[at - 1].min(pixels[at - width]) < 200))
    });
    count >= 40 && joined * 5 < count * 2
}

/// Erases level strokes that run under several letters, clear of them. They may skip descenders.
pub fn erase_underlines(strip: &mut GrayImage) {
    let (width, height) = (strip.width() as usize, strip.height() as usize);
    let pixels: &mut [u8] = strip;
    let is_ink = |level: &u8| *level < 200;
    // Letters need some rows of their own: the lower bar of = underlines nothing.
    for y in (height * 2 / 3).max(7)..height {
        let (above, row) = pixels[..(y + 1) * width].split_at_mut(y * width);
        let mut end = 0;
        let strokes = row.chunk_by(|a, b| is_ink(a) == is_ink(b)).filter_map(|run| {
            end += run.len();
            (is_ink(&run[0]) && run.len() >= 4).then_some(end - run.len()..end)
        });
        let strokes: Vec<_> = strokes.collect();
        for dashes in strokes.chunk_by(|a, b| b.start - a.end <= height * 2 / 3) {
            let span = dashes[0].start..dashes[dashes.len() - 1].end;
            let drawn: usize = dashes.iter().map(Range::len).sum();
            let ink_in = |y: usize| above[y * width..][span.clone()].iter().filter(|level| is_ink(level)).count();
            // Underscores in a row have no letters above them.
            let is_under_letters = ink_in(y - 1) * 5 < drawn * 2 && ink_in(y * 3 / 5) * 5 > span.len();
            let has_long = dashes.iter().any(|dash| dash.len() * 2 >= height * 3);
            if has_long && drawn * 5 >= span.len() * 3 && is_under_letters {
                dashes.iter().for_each(|dash| row[dash.clone()].fill(PAPER));
            }
        }
    }
}
