//! Spells a line from the tree's text, where its ink has the shape of that text. That is hundreds of times cheaper than
//! recognising it.
//!
//! The tree is never simply believed: it lists text that is painted over, and lags behind a scroll or a change. In any
//! doubt the line is recognised.

mod ink;
mod letters;
mod shape;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use clicker_screen::Rect;
use lru::LruCache;

use self::ink::{Ink, Outline};
use self::shape::{Fit, Text};
use super::reader::Span;
use super::strip::Strip;

/// How many edges must be where they are due for a line to be believed. A snug box has two.
const PROOF: usize = 2;

/// Text that the tree says is drawn in a box. It may wrap, and share its first and last lines with others.
#[derive(Debug, Clone)]
pub struct Caption {
    pub text: String,
    pub bounds: Rect,
}

pub struct Speller {
    /// For what the tree has said of a place, the strip that was there then.
    claims: Mutex<LruCache<u64, u128>>,
}

impl Speller {
    pub fn new(remembered: NonZeroUsize) -> Self {
        Self { claims: Mutex::new(LruCache::new(remembered)) }
    }

    /// The words of each strip whose ink the captions wholly account for.
    pub fn spell(&self, strips: &[Strip], captions: &[Caption]) -> Vec<Option<Vec<Span>>> {
        let texts: Vec<_> = captions.iter().filter_map(Text::of).collect();
        let (mut spelled, mut claimed) = (vec![None; strips.len()], 0);
        for (at, strip) in in_reading_order(strips) {
            let on_line: Vec<_> = texts.iter().filter(|text| text.is_on(strip.bounds)).collect();
            claimed += usize::from(!on_line.is_empty());
            spelled[at] = words(strip, &on_line).filter(|words| self.is_fresh(strip, &on_line, words));
            if spelled[at].is_none() {
                on_line.iter().for_each(|text| text.next.set(None));
            }
        }
        // Where most of the tree is out of step with the pixels, the rest fits only by chance.
        if spelled.iter().flatten().count() * 3 < claimed {
            spelled.fill(None);
        }
        spelled
    }

    /// A tree that says of new ink what it said of the old has not caught up.
    fn is_fresh(&self, strip: &Strip, texts: &[&Text], words: &[Span]) -> bool {
        let mut claim = DefaultHasher::new();
        texts.iter().for_each(|text| text.bounds.hash(&mut claim));
        words.iter().for_each(|word| word.text.hash(&mut claim));
        let mut claims = self.claims.lock().unwrap_or_else(PoisonError::into_inner);
        *claims.get_or_insert(claim.finish(), || strip.key()) == strip.key()
    }
}

fn in_reading_order(strips: &[Strip]) -> Vec<(usize, &Strip)> {
    let mut ordered: Vec<_> = strips.iter().enumerate().collect();
    ordered.sort_by_key(|(_, strip)| strip.bounds.centre().y);
    let rows = ordered.chunk_by_mut(|a, b| a.1.bounds.is_level_with(b.1.bounds));
    rows.for_each(|row| row.sort_by_key(|(_, strip)| strip.bounds.x));
    ordered
}

fn words(strip: &Strip, texts: &[&Text]) -> Option<Vec<Span>> {
    texts.first()?;
    let (line, outline) = (strip.bounds, Outline::of(strip));
    let (mut snug, wrapped): (Vec<&Text>, Vec<&Text>) = texts.iter().partition(|text| text.is_snug_on(line));
    snug.sort_by_key(|text| text.bounds.x);

    // The snug boxes cut the line into pieces. Between them, wrapped texts end and begin.
    let (mut whole, mut done) = (Fit::default(), 0);
    for next in snug.iter().map(Some).chain([None]) {
        let left = next.map_or(line.width, |text| text.bounds.x - line.x);
        if let Some(between) = outline.ink(done..left) {
            whole = whole.and(take_wrapped(&outline, &between, &wrapped)?);
        }
        let Some(text) = next else { break };
        // Two texts in one place cannot both be what is drawn.
        (done == 0 || left + 2 >= done).then_some(())?;
        done = text.bounds.right() - line.x;
        let ink = outline.ink(left..done)?;
        let fills = (ink.columns.start - left).max(done - ink.columns.end) * 5 <= text.bounds.height * 4;
        whole = whole.and(Fit { proof: PROOF, ..text.all_like(&ink).filter(|_| fills)? });
    }
    (whole.proof >= PROOF).then_some(whole.words)
}

/// The words that one wrapped text has on this ink, or two that meet at a space, and moves those texts on.
fn take_wrapped(outline: &Outline, ink: &Ink, texts: &[&Text]) -> Option<Fit> {
    let best = |ink: &Ink| {
        let parts = texts.iter().filter_map(|text| Some((text.part_like(ink)?, text)));
        parts.min_by(|a, b| Fit::order(&a.0.0, &b.0.0))
    };
    let halves = |gap: &Range<i32>| {
        let first = best(&outline.ink(ink.columns.start..gap.end)?)?;
        Some(vec![first, best(&outline.ink(gap.start..ink.columns.end)?)?])
    };
    let shared = || ink.gaps.iter().filter(|gap| texts.len() > 1 && gap.len() > 2).find_map(halves);
    let parts = best(ink).map(|part| vec![part]).or_else(shared)?;
    Some(parts.into_iter().fold(Fit::default(), |whole, ((fit, end), text)| {
        text.next.set(Some(end));
        whole.and(fit)
    }))
}
