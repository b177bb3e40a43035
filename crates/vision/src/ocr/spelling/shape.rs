//! Whether some ink has the shape of some words: each as long as its letters make it, with a gap for each space.

use std::cmp::Ordering;
use std::ops::Range;

use clicker_screen::Rect;

use super::Caption;
use crate::ocr::reader::Span;

/// The size of a typeface, for each pixel of its ink's height: from a narrow one with brackets to capitals alone.
const SIZES: Range<f32> = 0.6..1.65;
/// The fewest words that are believed in the middle of a text, where there are many runs to choose from.
const FEWEST_ADRIFT: usize = 6;
/// How many pixels a letter may reach out of its box.
const LEAN: i32 = 2;

pub struct Text<'a> {
    pub bounds: Rect,
    words: Vec<&'a str>,
    /// By [`Face`], where each word would start and the last one end, with a space after each, in ems.
    starts: [Vec<f32>; 2],
}

/// The typeface is not known, but nearly all are close to one of these.
#[derive(Clone, Copy)]
enum Face {
    Proportional,
    Fixed,
}

const FACES: [Face; 2] = [Face::Proportional, Face::Fixed];

impl Face {
    fn ems(self, letter: char) -> f32 {
        match (self, letter) {
            (_, '\u{2e80}'..) | (Self::Proportional, '—' | '…') => 1.0,
            (Self::Fixed, _) => 0.6,
            (_, 'i' | 'l' | 'j' | 'I' | '.' | ',' | ':' | ';' | '\'' | '’' | '|' | '!' | ' ') => 0.27,
            (_, 'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '-' | '/' | '"' | '“' | '”') => 0.35,
            (_, 'm' | 'w' | 'M' | 'W' | '@' | '%') => 0.82,
            _ if letter.is_uppercase() => 0.67,
            _ => 0.54,
        }
    }
}

/// Words laid on ink.
#[derive(Default)]
pub struct Fit {
    pub words: Vec<Span>,
    /// How far their widths are from what their letters would make them, summed, in ems.
    pub error: f32,
    /// How many edges were found where they were due: the spaces, and any side of the box.
    pub proof: usize,
}

impl Fit {
    pub fn and(mut self, next: Self) -> Self {
        self.words.extend(next.words);
        Self { words: self.words, error: self.error + next.error, proof: self.proof + next.proof }
    }

    pub fn order(a: &Self, b: &Self) -> Ordering {
        (a.error / a.words.len() as f32).total_cmp(&(b.error / b.words.len() as f32))
    }
}

impl<'a> Text<'a> {
    pub fn of(Caption { text, bounds }: &'a Caption) -> Option<Self> {
        let words: Vec<_> = text.split_whitespace().collect();
        let starts = FACES.map(|face| {
            let mut starts = vec![0.0];
            for (at, word) in words.iter().enumerate() {
                starts.push(starts[at] + word.chars().chain([' ']).map(|letter| face.ems(letter)).sum::<f32>());
            }
            starts
        });
        (!words.is_empty()).then_some(Self { bounds: *bounds, words, starts })
    }

    pub fn is_on(&self, line: Rect) -> bool {
        self.bounds.intersection(line).is_some_and(|shared| shared.height * 3 > line.height * 2)
    }

    fn ems(&self, face: Face, words: Range<usize>) -> f32 {
        let starts = &self.starts[face as usize];
        starts[words.end] - starts[words.start] - face.ems(' ')
    }

    /// Whether it lies on this line alone and fills its box, but for a space at either end.
    pub fn is_snug_on(&self, line: Rect) -> bool {
        let (width, height) = (self.bounds.width as f32, self.bounds.height as f32);
        let margin = (line.y - self.bounds.y).max(self.bounds.bottom() - line.bottom());
        let fills = |ems: f32| (0.45 * ems * height..=(1.05 * ems + 1.1) * height).contains(&width);
        (margin as f32) < 0.48 * height && FACES.into_iter().any(|face| fills(self.ems(face, 0..self.words.len())))
    }

    /// Each run of its words that has the shape of the ink. Its top line starts it and its bottom line ends it; where
    /// it does not start or end, it reaches that end of the line.
    pub fn parts_like(&self, ink: &Ink) -> impl Iterator<Item = Fit> {
        let (count, room, line) = (self.words.len(), self.bounds.inflate(2, 0), ink.line);
        let (is_top, is_bottom) = (line.y - room.y < line.height, room.bottom() - line.bottom() < line.height);
        let (indent, spare) = (line.x + ink.columns.start - room.x, room.right() - line.x - ink.columns.end);
        let may_be = indent.min(spare) >= 0
            && (is_top || ink.columns.start == 0)
            && (is_bottom || ink.columns.end == line.width);
        let fewest = if is_top || is_bottom { 1 } else { FEWEST_ADRIFT };
        let most_ems = ink.columns.len() as f32 / (SIZES.start * line.height as f32) + 1.0;
        let firsts = (0..if is_top { 1 } else { count }).filter(move |_| may_be);
        let parts = firsts.flat_map(move |first| {
            let parts = (first + fewest..=count).map(move |end| first..end);
            parts.take_while(move |part| self.ems(Face::Proportional, part.clone()) <= most_ems)
        });
        let fits = parts.filter(move |part| !is_bottom || part.end == count).filter_map(|part| self.fit(ink, part));
        fits.map(move |fit| Fit { proof: fit.proof + usize::from(indent <= 2 + line.height / 4), ..fit })
    }

    pub fn all_like(&self, ink: &Ink) -> Option<Fit> {
        self.fit(ink, 0..self.words.len())
    }

    fn fit(&self, ink: &Ink, part: Range<usize>) -> Option<Fit> {
        FACES.into_iter().filter_map(|face| self.lay(face, part.clone(), ink)).min_by(Fit::order)
    }

    /// The ink must have gaps where the words have spaces, and none as wide elsewhere.
    fn lay(&self, face: Face, part: Range<usize>, ink: &Ink) -> Option<Fit> {
        let (width, height, space) = (ink.columns.len() as f32, ink.line.height as f32, face.ems(' '));
        let ems = self.ems(face, part.clone());
        let em = (width / ems).clamp(SIZES.start * height, SIZES.end * height);
        ((width - ems * em).abs() <= em / 2.0).then_some(())?;

        let (mut columns, mut left, mut error, mut spaces) = (Vec::new(), ink.columns.start, 0.0, 0);
        for word in part.clone() {
            // Letters stand a little clear of their neighbours.
            let due = self.ems(face, word..word + 1) - 0.1;
            let off = |right: i32| (right - left) as f32 / em - due;
            let allowed = 0.2 + space / 2.0 + 0.08 * due;
            let gap = if word + 1 < part.end {
                let near = ink.gaps.iter().skip_while(|gap| gap.start <= left || off(gap.start) < -allowed);
                let widest = near.take_while(|gap| off(gap.start) <= allowed).max_by_key(|gap| gap.len());
                widest.filter(|gap| gap.len() as f32 >= (0.42 * space * em).max(2.0))?.clone()
            } else {
                Some(ink.columns.end..ink.columns.end).filter(|end| off(end.start).abs() <= allowed)?
            };
            columns.push(left..gap.start);
            (error, spaces) = (error + off(gap.start).abs(), spaces + gap.len());
            left = gap.end;
        }
        let proof = part.len() - 1;
        let usual = if proof == 0 { 1.2 * space * em } else { spaces as f32 / proof as f32 };
        let mut wide = ink.gaps.iter().filter(|gap| gap.len() as f32 > usual);
        let are_spaces = usual >= 0.7 * space * em && wide.all(|gap| columns.iter().any(|word| word.end == gap.start));
        let span = |(word, columns): (&&str, _)| Span { text: word.to_string(), columns, confidence: 1.0 };
        are_spaces.then(|| Fit { words: self.words[part].iter().zip(columns).map(span).collect(), error, proof })
    }
}

/// A piece of a line, from its first inked column to its last.
pub struct Ink {
    line: Rect,
    pub columns: Range<i32>,
    pub gaps: Vec<Range<i32>>,
}

impl Ink {
    pub fn of(inked: &[bool], within: Range<i32>, line: Rect) -> Option<Self> {
        let is_ink = |column: i32| usize::try_from(column).is_ok_and(|column| inked.get(column) == Some(&true));
        // Boxes are rounded outwards, and a neighbour's letters lean into them.
        let leaning = |edge: i32, inwards: i32| {
            let reach = (0..=LEAN).take_while(|step| is_ink(edge + step * inwards)).count() as i32;
            if reach <= LEAN && is_ink(edge - inwards) { reach } else { 0 }
        };
        let (start, end) = (within.start + leaning(within.start, 1), within.end - leaning(within.end - 1, -1));
        let marks: Vec<_> = (start.max(0)..end.min(line.width)).filter(|&column| is_ink(column)).collect();
        let gaps = marks.array_windows().map(|[a, b]| a + 1..*b).filter(|gap| !gap.is_empty()).collect();
        Some(Self { line, columns: *marks.first()?..marks.last()? + 1, gaps })
    }
}
