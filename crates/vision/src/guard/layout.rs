//! Joins lines and tree nodes into the passages that a person would read, so that a secret is found when it wraps,
//! is split over items, or stands apart from its label.

use std::collections::BTreeSet;
use std::iter::successors;
use std::ops::Range;

use clicker_screen::{Line, Rect};

use super::rules::Hit;
use super::shape;

/// Enough for the longest private key.
const MOST_LINES: usize = 200;

/// The next piece, and what stands between: a space, a line break, or a tab for a gap too wide for either.
type Link = Option<(usize, char)>;

struct Piece {
    text: String,
    right: Link,
    below: Link,
}

pub struct Layout(Vec<Piece>);

pub struct Secret {
    pub rule: &'static str,
    /// Without its prefix.
    pub body: String,
    /// Each piece that it lies in, with the characters there.
    pub parts: Vec<(usize, Range<usize>)>,
}

impl Layout {
    pub fn of_lines(lines: &[Line]) -> Self {
        let nearest = |gap: &dyn Fn(Rect) -> Option<i32>| {
            let gaps = lines.iter().enumerate().filter_map(|(index, line)| Some((gap(line.bounds)?, index)));
            gaps.min_by_key(|&(gap, index)| (gap, lines[index].bounds.x))
        };
        let piece = |line: &Line| {
            let (here, height) = (line.bounds, line.bounds.height);
            let right =
                nearest(&|other| (other.is_level_with(here) && other.x > here.x).then(|| other.x - here.right()));
            let below = nearest(&|other| {
                let overlaps = other.x < here.right() && here.x < other.right();
                (overlaps && other.y > here.y && !other.is_level_with(here)).then(|| other.y - here.bottom())
            });
            let link = |found: Option<(i32, usize)>, near: char, reach: i32| {
                let (gap, index) = found.filter(|&(gap, _)| gap <= reach * height)?;
                Some((index, if gap * 2 <= height * 3 { near } else { '\t' }))
            };
            Piece { text: shape::fold(&line.text), right: link(right, ' ', 30), below: link(below, '\n', 3) }
        };
        Self(lines.iter().map(piece).collect())
    }

    /// Texts in document order, each with what stands between it and the next.
    pub fn of_sequence<'a>(texts: impl ExactSizeIterator<Item = (&'a str, char)>) -> Self {
        let count = texts.len();
        let piece = |(index, (text, gap)): (usize, (&str, char))| {
            let below = (index + 1 < count).then_some((index + 1, gap));
            Piece { text: shape::fold(text), right: None, below }
        };
        Self(texts.enumerate().map(piece).collect())
    }

    pub fn secrets(&self, find: impl Fn(&str) -> Vec<Hit>) -> Vec<Secret> {
        let mut secrets = Vec::new();
        for passage in (0..self.0.len()).flat_map(|first| self.passages(first)) {
            let mut text = String::new();
            let mut places = Vec::new();
            for (index, gap) in passage {
                text.extend((!text.is_empty()).then_some(gap));
                places.push((index, text.len()..text.len() + self.0[index].text.len()));
                text += &self.0[index].text;
            }
            for hit in find(&text) {
                let part = |(index, place): &(usize, Range<usize>)| {
                    let (start, end) = (hit.span.start.max(place.start), hit.span.end.min(place.end));
                    let characters = |to: usize| text[place.start..to].chars().count();
                    (start < end).then(|| (*index, characters(start)..characters(end)))
                };
                let parts = places.iter().filter_map(part).collect();
                secrets.push(Secret { rule: hit.rule, body: text[hit.body..hit.span.end].to_owned(), parts });
            }
        }
        secrets
    }

    /// The ways to read on from a piece: some way along its row, then down from where that began or ended.
    fn passages(&self, first: usize) -> BTreeSet<Vec<(usize, char)>> {
        let row: Vec<_> = successors(Some((first, ' ')), |&(index, _)| self.0[index].right).take(5).collect();
        let rows = [1, 2, 5].map(|length| &row[..length.min(row.len())]);
        // Past a wide gap lies another column, whose text does not wrap back into this one.
        let margin = |row: &[(usize, char)]| row.iter().rfind(|(_, gap)| *gap == '\t').map_or(first, |piece| piece.0);
        let ways = rows.into_iter().flat_map(|row| [(row, margin(row)), (row, row[row.len() - 1].0)]);
        let ways = ways.chain(self.explanation_under(first).map(|sentence| (&row[..1], sentence)));
        ways.map(|(row, from)| row.iter().copied().chain(self.column(from)).collect()).collect()
    }

    /// A sentence that stands between a heading and a random value, which the heading still labels.
    fn explanation_under(&self, heading: usize) -> Option<usize> {
        let (sentence, _) = self.0[heading].below?;
        let value = self.0[self.0[sentence].below?.0].text.split_whitespace().next()?;
        let words = |index: usize| self.0[index].text.split_whitespace().count();
        (words(heading) <= 4 && words(sentence) >= 3 && value.len() >= 16 && shape::is_scrambled(value))
            .then_some(sentence)
    }

    /// The pieces under one, as far as a secret could reach: up to the first that ends in a word.
    fn column(&self, top: usize) -> impl Iterator<Item = (usize, char)> {
        let mut depth = 0;
        let next = move |&(index, _): &(usize, char)| {
            let Piece { text, below, .. } = &self.0[index];
            depth += 1;
            let last = text.split_whitespace().next_back()?;
            let goes_on = if depth < 5 { !shape::is_word(last) } else { text.len() >= 16 && shape::is_scrambled(text) };
            below.filter(|_| goes_on)
        };
        successors(self.0[top].below, next).take(MOST_LINES)
    }
}
