//! Whether some ink has the shape of some words: each as long as its letters make it, with a gap for each space, and
//! rising and hanging where its letters do.

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::Range;

use clicker_screen::Rect;

use super::Caption;
use super::ink::Ink;
use super::letters::{FACES, Face, is_deep, is_tall};
use crate::ocr::reader::Span;

/// The size of a typeface, for each pixel of its ink's height: from a narrow one with brackets to capitals alone.
const SIZES: Range<f32> = 0.6..1.65;

pub struct Text<'a> {
    pub bounds: Rect,
    /// The first word that no line has taken yet. None once one of its lines could not be spelled.
    pub next: Cell<Option<usize>>,
    words: Vec<&'a str>,
    /// By [`Face`], where each word would start and the last one end, with a space after each, in ems.
    starts: [Vec<f32>; 2],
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
        (!words.is_empty()).then_some(Self { bounds: *bounds, next: Cell::new(Some(0)), words, starts })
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

    /// The run of its words that is most like the ink, and the word after it. The run goes on from the line above, or else is
    /// what the box shows it to be: the start on the top line, or the end on the bottom one. It is never searched for
    /// in between, where another line may well have the same shape.
    pub fn part_like(&self, ink: &Ink) -> Option<(Fit, usize)> {
        let (count, room, line) = (self.words.len(), self.bounds.inflate(2, 0), ink.line);
        let (is_top, is_bottom) = (line.y - room.y < line.height, room.bottom() - line.bottom() < line.height);
        let (indent, spare) = (line.x + ink.columns.start - room.x, room.right() - line.x - ink.columns.end);
        // Where it does not start or end, it reaches that end of the line.
        let reaches = (is_top || ink.columns.start == 0) && (is_bottom || ink.columns.end == line.width);
        (indent.min(spare) >= 0 && reaches).then_some(())?;
        let first = self.next.get().filter(|&next| next > 0 || is_top);
        let part = |length: usize| match first {
            Some(first) => Some(first..first + length).filter(|part| part.end <= count),
            None => Some(count.checked_sub(length)?..count).filter(|_| is_bottom),
        };
        let parts = (1..=ink.gaps.len() + 1).map_while(part).filter(|part| !is_bottom || part.end == count);
        let fits = parts.filter_map(|part| Some((self.fit(ink, part.clone())?, part.end)));
        let (fit, end) = fits.min_by(|a, b| Fit::order(&a.0, &b.0))?;
        Some((Fit { proof: fit.proof + usize::from(indent <= 2 + line.height / 4), ..fit }, end))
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
        are_spaces.then_some(())?;
        let words = self.words[part].iter().zip(columns);
        let words: Vec<_> =
            words.map(|(word, columns)| Span { text: word.to_string(), columns, confidence: 1.0 }).collect();

        let letters: Vec<_> = words.iter().flat_map(|word| letters(word, face)).collect();
        let has_tall = letters.iter().any(|(letter, _)| is_tall(*letter) == Some(true));
        let agree = |marked: &[i32], has_mark| marks_agree(&letters, marked, has_mark, 0.2 * em);
        // Among short letters alone, all reach as high as any.
        let is_like = agree(&ink.deep, is_deep) && (!has_tall || agree(&ink.tall, is_tall));
        is_like.then_some(Fit { words, error, proof })
    }
}

/// Each letter with the columns that it would have.
fn letters(word: &Span, face: Face) -> impl Iterator<Item = (char, Range<f32>)> {
    let em = word.columns.len() as f32 / word.text.chars().map(|letter| face.ems(letter)).sum::<f32>();
    word.text.chars().scan(word.columns.start as f32, move |right, letter| {
        let left = std::mem::replace(right, *right + face.ems(letter) * em);
        Some((letter, left..*right))
    })
}

/// Whether the marked columns lie under the letters that have that mark, and under no letter that lacks it.
fn marks_agree(letters: &[(char, Range<f32>)], marked: &[i32], has_mark: fn(char) -> Option<bool>, slack: f32) -> bool {
    let covers = |place: &Range<f32>, column: i32| (place.start - slack..place.end + slack).contains(&(column as f32));
    let is_explained =
        |&column: &i32| letters.iter().any(|(c, place)| has_mark(*c) != Some(false) && covers(place, column));
    let mut due = letters.iter().filter(|(letter, _)| has_mark(*letter) == Some(true));
    due.all(|(_, place)| marked.iter().any(|&column| covers(place, column))) && marked.iter().all(is_explained)
}
