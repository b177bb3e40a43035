//! From the recogniser's guess at each step along a strip to words with their places.

use std::ops::Range;

use crate::ocr::reader::Span;

pub const BLANK: usize = 0;

/// The likeliest class at one step.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub class: usize,
    pub probability: f32,
    /// The column of the strip that the step is centred on.
    pub column: f32,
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

/// `inked` says which columns of the strip hold ink; words end where it does.
pub fn words(steps: &[Step], alphabet: &[String], inked: &[bool]) -> Vec<Span> {
    let characters: Vec<Step> = steps
        .chunk_by(|a, b| a.class == b.class)
        .filter_map(|same| same.iter().copied().max_by(|a, b| a.probability.total_cmp(&b.probability)))
        .filter(|step| step.class != BLANK)
        .collect();
    let is_space = |step: &Step| alphabet[step.class].trim().is_empty();
    let words: Vec<&[Step]> = characters.split(is_space).filter(|word| !word.is_empty()).collect();
    let mut left = 0;
    let spans = words.iter().enumerate().map(|(index, word)| {
        let end = inked.len() as i32;
        let space = words.get(index + 1).map_or(end..end, |next| widest_gap(inked, word[word.len() - 1], next[0]));
        let columns = std::mem::replace(&mut left, space.end)..space.start;
        let text = word.iter().map(|step| alphabet[step.class].as_str()).collect();
        let confidence = word.iter().map(|step| step.probability).sum::<f32>() / word.len() as f32;
        Span { text, columns, confidence }
    });
    spans.collect()
}

/// The longest stretch of paper between two characters, or the point halfway if an underline leaves none.
fn widest_gap(inked: &[bool], before: Step, after: Step) -> Range<i32> {
    let [from, to] = [before, after].map(|step| (step.column.max(0.0) as usize).min(inked.len()));
    let mut end = from as i32;
    let stretches = inked[from..to].chunk_by(|a, b| a == b).filter_map(|stretch| {
        end += stretch.len() as i32;
        (!stretch[0]).then_some(end - stretch.len() as i32..end)
    });
    let halfway = (from + to) as i32 / 2;
    stretches.max_by_key(Range::len).unwrap_or(halfway..halfway)
}
