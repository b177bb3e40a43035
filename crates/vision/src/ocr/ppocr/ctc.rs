//! From the recogniser's guess at each step along a strip to words with their places.

use std::ops::Range;

use crate::ocr::reader::Span;
use crate::ocr::strip::Strip;

pub const BLANK: usize = 0;

/// The likeliest class at one step.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub class: usize,
    pub probability: f32,
    /// The column of the strip that the step is centred on.
    pub column: f32,
}

/// The best class among scores, and its share of their softmax.
pub fn likeliest(scores: &[f32]) -> (usize, f32) {
    const BLOCK: usize = 128;
    /// Scores this far below the best add nothing to the sum, and nearly all blocks hold only such.
    const NEGLIGIBLE: f32 = 12.0;
    let larger = |a: f32, b: f32| if b > a { b } else { a };
    let peak = |block: &[f32]| {
        let (lanes, rest) = block.as_chunks::<16>();
        let peaks = lanes.iter().fold([f32::MIN; 16], |peaks, lane| std::array::from_fn(|i| larger(peaks[i], lane[i])));
        peaks.iter().chain(rest).copied().fold(f32::MIN, larger)
    };
    let peaks: Vec<f32> = scores.chunks(BLOCK).map(peak).collect();
    let best = peak(&peaks);
    let (mut class, mut sum) = (BLANK, 0.0);
    for (index, block) in scores.chunks(BLOCK).enumerate().filter(|&(index, _)| peaks[index] > best - NEGLIGIBLE) {
        sum += block.iter().map(|score| (score - best).exp()).sum::<f32>();
        class = block.iter().position(|&score| score == best).map_or(class, |offset| index * BLOCK + offset);
    }
    (class, 1.0 / f32::max(sum, 1.0))
}

/// Joins the steps of overlapping windows. They meet where both see no character, so none is lost or doubled.
pub fn splice(mut left: Vec<Step>, right: &[Step], overlap: usize) -> Vec<Step> {
    let start = left.len().saturating_sub(overlap);
    let shared = left[start..].iter().zip(right).enumerate();
    let seam = shared.min_by_key(|(index, (a, b))| {
        let off_centre = index.abs_diff(overlap / 2);
        (off_centre > overlap / 4, a.class != BLANK || b.class != BLANK, a.class != b.class, off_centre)
    });
    let seam = seam.map_or(0, |(index, _)| index);
    left.truncate(start + seam);
    left.extend(&right[seam..]);
    left
}

pub fn words(steps: &[Step], alphabet: &[String], strip: &Strip) -> Vec<Span> {
    let characters: Vec<Step> = steps
        .chunk_by(|a, b| a.class == b.class)
        .filter_map(|same| same.iter().copied().max_by(|a, b| a.probability.total_cmp(&b.probability)))
        .filter(|step| step.class != BLANK)
        .collect();
    let inked = strip.inked_columns();
    // No character reaches further than this from its step.
    let reach = (strip.bounds.height as f32).max(10.0);
    // The network passes over an icon or a wide gap without always putting a space there.
    let mut pitches: Vec<f32> = characters.windows(2).map(|pair| pair[1].column - pair[0].column).collect();
    pitches.sort_by(f32::total_cmp);
    let far = pitches.get(pitches.len() / 2).map_or(0.0, |usual| 2.8 * usual).clamp(1.45 * reach, 2.2 * reach);
    let adjoin = |a: &Step, b: &Step| {
        b.column - a.column < far && (widest_gap(&inked, a.column, b.column).len() as f32) < 0.8 * reach
    };
    let is_space = |step: &Step| alphabet[step.class].trim().is_empty();
    let words: Vec<&[Step]> = characters.split(is_space).flat_map(|run| run.chunk_by(adjoin)).collect();

    let extent = |word: &[Step]| (word[0].column, word[word.len() - 1].column);
    let spans = words.iter().enumerate().map(|(index, word)| {
        let (first, last) = extent(word);
        let left = match index.checked_sub(1).map(|before| extent(words[before]).1) {
            None if first < 1.3 * reach => 0,
            before => widest_gap(&inked, before.unwrap_or(0.0).max(first - 1.3 * reach), first).end,
        };
        let right = match words.get(index + 1).map(|after| extent(after).0) {
            None if last + 1.3 * reach > inked.len() as f32 => inked.len() as i32,
            after => widest_gap(&inked, last, after.unwrap_or(f32::MAX).min(last + 1.3 * reach)).start,
        };
        let text = word.iter().map(|step| alphabet[step.class].as_str()).collect();
        let confidence = word.iter().map(|step| step.probability).sum::<f32>() / word.len() as f32;
        Span { text, columns: left..right, confidence }
    });
    spans.collect()
}

/// The longest stretch of paper between two columns, or the point halfway if there is none.
fn widest_gap(inked: &[bool], from: f32, to: f32) -> Range<i32> {
    let [from, to] = [from, to.max(from)].map(|column| (column as usize).min(inked.len()));
    let mut end = from as i32;
    let stretches = inked[from..to].chunk_by(|a, b| a == b).filter_map(|stretch| {
        end += stretch.len() as i32;
        (!stretch[0]).then_some(end - stretch.len() as i32..end)
    });
    let halfway = (from + to) as i32 / 2;
    stretches.max_by_key(Range::len).unwrap_or(halfway..halfway)
}
