//! Finds lines of text without a network, which works because screen text is level, sharp and on plain ground.
//!
//! Colour steps outline shapes; shapes that are not borders are glyphs; glyphs side by side are lines.

mod edges;
mod glyphs;

use clicker_screen::Rect;
use image::RgbImage;

use edges::{ACROSS, Edges, shapes};
use glyphs::Glyphs;

/// Anything lower is a dot, a dash or a speck.
const LOWEST: i32 = 6;

/// The box of the ink of each line.
pub fn lines(frame: &RgbImage) -> Vec<Rect> {
    let edges = Edges::of(frame);
    let glyphs = glyphs::glyphs(&edges);
    let rows = group(glyphs.sure.clone(), &edges).into_iter().flat_map(|row| unstack(row, &edges)).collect();
    let lines = attach_marks(rows, &glyphs, edges.bounds.height);
    // An edge is marked on the pixel after it, so outlines are one wider and taller than their ink.
    let ink = group(lines, &edges).into_iter().map(|line| Rect::new(line.x, line.y, line.width - 1, line.height - 1));
    ink.filter(|line| !is_bar(*line) && line.height <= glyphs::TALLEST).collect()
}

/// A caret, a divider or a scroll bar.
fn is_bar(ink: Rect) -> bool {
    ink.width <= 2 || ink.width * 5 < ink.height
}

/// Joins pieces into lines. A line reaches further as it grows taller, so this goes round until nothing joins.
fn group(mut pieces: Vec<Rect>, edges: &Edges) -> Vec<Rect> {
    loop {
        pieces.sort_unstable_by_key(|piece| (piece.x, piece.y, piece.width, piece.height));
        let mut lines: Vec<Rect> = Vec::new();
        let mut last_in_row: Vec<Option<usize>> = vec![None; edges.bounds.height as usize];
        for &piece in &pieces {
            let mut near: Vec<_> = last_in_row[rows(piece)].iter().flatten().copied().collect();
            near.dedup();
            let joined = near.into_iter().filter(|&line| belong_together(lines[line], piece, edges));
            let line = joined.max_by_key(|&line| shared_rows(lines[line], piece)).unwrap_or_else(|| {
                lines.push(piece);
                lines.len() - 1
            });
            lines[line] = lines[line].union(piece);
            last_in_row[rows(piece)].fill(Some(line));
        }
        if lines.len() == pieces.len() {
            return lines;
        }
        pieces = lines;
    }
}

fn rows(rect: Rect) -> std::ops::Range<usize> {
    rect.y as usize..rect.bottom() as usize
}

fn shared_rows(a: Rect, b: Rect) -> i32 {
    a.bottom().min(b.bottom()) - a.y.max(b.y)
}

fn gap(a: Rect, b: Rect) -> i32 {
    a.x.max(b.x) - a.right().min(b.right())
}

fn belong_together(a: Rect, b: Rect, edges: &Edges) -> bool {
    let (low, tall) = if a.height < b.height { (a, b) } else { (b, a) };
    if shared_rows(a, b) * 2 < low.height || gap(a, b) > tall.height.min(low.height.max(LOWEST) * 5 / 2) {
        return false;
    }
    let is_word = low.height > LOWEST && low.width > 2 * low.height;
    let dwarfed = if tall.width < 2 * tall.height && gap(a, b) > 2 { 18 } else { 28 };
    if is_word && tall.height * 10 > low.height * dwarfed {
        return false;
    }
    let both = a.union(b);
    let mut between = a.right().min(b.right())..a.x.max(b.x);
    !between.any(|x| edges.is_upright(x, both.y - 1..both.bottom()))
}

/// Parts lines that were joined where a descender touches the line below.
fn unstack(line: Rect, edges: &Edges) -> Vec<Rect> {
    let crossings = |y| edges.row(y, line.x..line.right()).iter().filter(|&mark| mark & ACROSS != 0).count();
    let profile: Vec<usize> = (line.y..line.bottom()).map(crossings).collect();
    // Over a long line chance dips even out, so a shallower one counts.
    let tenths = if line.width > 3 * line.height { 4 } else { 2 };
    let is_valley = |&row: &usize| {
        let peak = |part: &[usize]| part.iter().copied().max().unwrap_or(0);
        let (above, below) = (peak(&profile[..row]), peak(&profile[row..]));
        // Ascenders and descenders are never as long as a cursor or an icon that hangs on a line.
        let is_tail =
            |rows: usize, faint: usize, full: usize| rows * 20 >= profile.len() * 9 && faint * 10 <= full && faint > 0;
        (above.min(below) >= 12 && profile[row] * 10 <= above.min(below) * tenths)
            || (is_tail(profile.len() - row, below, above) && profile[row - 1] > below)
    };
    let margin = (profile.len() * 27 / 100).max(LOWEST as usize + 1);
    let inner = margin..profile.len().saturating_sub(margin);
    let Some(cut) = inner.filter(is_valley).min_by_key(|&row| profile[row]).filter(|_| line.width * 2 > line.height)
    else {
        return vec![line];
    };
    let cut = line.y + cut as i32;
    let halves = [(line.y, cut), (cut, line.bottom())].into_iter().flat_map(|(top, bottom)| {
        let half = Rect::from_edges(line.x, top, line.right(), bottom);
        let pieces = shapes(&edges.runs(half, ACROSS), 3).into_iter().map(|shape| shape.bounds);
        let outline = |piece: Rect| piece.union(piece.translate(0, 1)).intersection(line);
        group(pieces.filter_map(outline).collect(), edges)
    });
    halves.flat_map(|half| if half.height < line.height { unstack(half, edges) } else { vec![half] }).collect()
}

fn is_label_of(key: Rect, mark: Rect) -> bool {
    mark.share_in(key.inflate(-key.width * 3 / 10, -key.height / 4)) == 1.0
}

/// Gives dots, accents, underscores and unsure glyphs to the nearest line, and drops the specks that are near none.
fn attach_marks(pieces: Vec<Rect>, glyphs: &Glyphs, frame_height: i32) -> Vec<Rect> {
    let mut in_row = vec![Vec::new(); frame_height as usize];
    for (index, piece) in pieces.iter().enumerate().filter(|(_, piece)| piece.height >= LOWEST) {
        let reach =
            rows(*piece).start.saturating_sub(piece.height as usize / 2)..rows(*piece).end + piece.height as usize / 2;
        in_row.iter_mut().take(reach.end).skip(reach.start).for_each(|row| row.push(index));
    }
    let nearest = |mark: Rect, fits: &dyn Fn(Rect) -> bool| {
        let lines = in_row[mark.centre().y as usize].iter().copied().filter(|&line| fits(pieces[line]));
        lines.max_by_key(|&line| (shared_rows(pieces[line], mark), -gap(pieces[line], mark)))
    };
    let mut lines: Vec<_> = pieces.iter().map(|&piece| (piece.height >= LOWEST).then_some(piece)).collect();
    let mut signs: Vec<Option<Rect>> = vec![None; glyphs.keys.len()];
    for (index, &mark) in pieces.iter().enumerate() {
        let is_small = |line: Rect| mark.height * 5 <= line.height * 2 || mark.height < LOWEST.min(line.height);
        let is_dots = mark.height < LOWEST || mark.width < 2 * mark.height;
        let is_flat = mark.width >= 2 * mark.height;
        // Underscores hang below their line; dots and accents stand above theirs.
        let is_beside = |line: Rect| if is_flat { mark.bottom() > line.y } else { mark.y < line.bottom() };
        let fits = |line: Rect| is_dots && is_small(line) && is_beside(line) && gap(line, mark) <= line.height / 2;
        if let Some(line) = nearest(mark, &fits) {
            lines[line] = lines[line].map(|line| line.union(mark));
            lines[index] = None;
        } else if mark.height < LOWEST
            && let Some(key) = glyphs.keys.iter().position(|&key| is_label_of(key, mark))
        {
            signs[key] = Some(signs[key].unwrap_or(mark).union(mark));
        }
    }
    for &glyph in &glyphs.unsure {
        let fits = |line: Rect| shared_rows(line, glyph) >= glyph.height - 1 && gap(line, glyph) <= line.height / 4;
        if let Some(line) = nearest(glyph, &fits) {
            lines[line] = lines[line].map(|line| line.union(glyph));
        }
    }
    lines.into_iter().flatten().chain(signs.into_iter().flatten().map(|sign| sign.inflate(2, 3))).collect()
}
