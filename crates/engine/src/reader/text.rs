//! Puts an image's lines in reading order, and finds words among them.

use clicker_screen::{Line, Rect, Word};

use super::report::{FindResult, TextMatch};

/// A score that an OCR slip or two still leaves.
const FOUND: f64 = 0.8;
const NEAR: f64 = 0.4;
const MOST_NEAR: usize = 3;

/// Top to bottom, and left to right among lines that are level.
pub fn by_rows(mut lines: Vec<Line>) -> Vec<Line> {
    lines.sort_by_key(|line| line.bounds.centre().y);
    for row in lines.chunk_by_mut(|above, below| above.bounds.is_level_with(below.bounds)) {
        row.sort_by_key(|line| line.bounds.x);
    }
    lines
}

/// Cuts along the widest empty band, across or down, and orders each side likewise: a title, then column by column.
pub fn by_blocks(lines: Vec<Line>) -> Vec<Line> {
    let extents: [fn(Rect) -> (i32, i32); 2] = [|area| (area.y, area.bottom()), |area| (area.x, area.right())];
    let (mut ordered, mut blocks) = (Vec::new(), vec![lines]);
    while let Some(block) = blocks.pop() {
        let bands = extents
            .into_iter()
            .filter_map(|extent| Some((widest_band(block.iter().map(|line| extent(line.bounds)).collect())?, extent)));
        match bands.max_by_key(|((width, _), _)| *width) {
            Some(((_, end), extent)) => {
                let (first, second) = block.into_iter().partition(|line| extent(line.bounds).0 < end);
                blocks.extend([second, first]);
            }
            None => ordered.extend(by_rows(block)),
        }
    }
    ordered
}

/// The width and the end of the widest gap between these extents.
fn widest_band(mut extents: Vec<(i32, i32)>) -> Option<(i32, i32)> {
    extents.sort_unstable();
    let mut reach = extents.first()?.1;
    let gaps = extents.into_iter().map(|(start, end)| {
        let gap = start - reach;
        reach = reach.max(end);
        (gap, start)
    });
    gaps.filter(|&(gap, _)| gap > 0).max()
}

/// Looks for `wanted` in each run of words, which may wrap from one of `lines` to the next.
pub fn find(lines: &[Line], wanted: &str) -> FindResult {
    let words: Vec<&Word> = lines.iter().flat_map(|line| &line.words).collect();
    let (count, wanted) = (wanted.split_whitespace().count(), plain(wanted));
    let runs = (count.saturating_sub(1).max(1)..=count + 1).flat_map(|length| words.windows(length));
    let mut matches: Vec<_> = runs
        .filter_map(|run| {
            let text = run.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
            let bounds = run.iter().map(|word| word.bounds).reduce(Rect::union)?;
            let score = score(&plain(&text), &wanted);
            (score >= NEAR).then_some(TextMatch { text, bounds, score })
        })
        .collect();
    matches.sort_by(|a, b| b.score.total_cmp(&a.score));

    let mut places: Vec<TextMatch> = Vec::new();
    for found in matches {
        if places.len() <= MOST_NEAR && places.iter().all(|place| place.bounds.intersection(found.bounds).is_none()) {
            places.push(found);
        }
    }
    let best = places.first().is_some_and(|first| first.score >= FOUND).then(|| places.remove(0));
    places.truncate(MOST_NEAR);
    FindResult { best, near: places }
}

fn plain(text: &str) -> String {
    text.split_whitespace().collect::<String>().to_lowercase()
}

fn score(text: &str, wanted: &str) -> f64 {
    if text.contains(wanted) {
        return 0.9 + 0.1 * wanted.len() as f64 / text.len() as f64;
    }
    let likeness = 0.95 * strsim::normalized_levenshtein(text, wanted);
    // Invoice 1048 is one slip from invoice 1043, and is another invoice.
    let same_digits = text.chars().filter(char::is_ascii_digit).eq(wanted.chars().filter(char::is_ascii_digit));
    if same_digits { likeness } else { likeness * FOUND }
}
