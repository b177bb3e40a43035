//! The path that all engines share: find the lines, and recognise those whose pixels are new.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use clicker_screen::{Line, OcrKind, Reading, Rect, Word};
use image::RgbImage;
use lru::LruCache;

use super::spelling::{Caption, Speller};
use super::strip::Strip;
use super::{Content, Ocr, finder, uneven};
use crate::{Result, picture};

/// Some forty dense screens, in a few megabytes.
const REMEMBERED: NonZeroUsize = NonZeroUsize::new(8192).unwrap();
/// Below this an engine is guessing at an icon or a texture.
const GUESS: f32 = 0.5;
/// The same for one or two characters, which any shape may resemble.
const SHORT_GUESS: f32 = 0.65;
/// A picture whose shorter side is longer is scaled down to this for the detector.
const DETECTED_SIDE: u32 = 1440;

/// A word as an engine read it.
#[derive(Debug, Clone)]
pub struct Span {
    pub text: String,
    /// In pixels of the strip.
    pub columns: Range<i32>,
    pub confidence: f32,
}

pub trait Engine: Send + Sync {
    const KIND: OcrKind;

    /// The words of each strip, in reading order.
    fn recognise(&self, strips: &[&Strip]) -> Result<Vec<Vec<Span>>>;

    /// The boxes of lines as the engine's own detector sees them, in these areas at least.
    fn detect(&self, frame: &RgbImage, areas: &[Rect]) -> Result<Vec<Rect>>;
}

pub struct Reader<E> {
    engine: E,
    remembered: Mutex<LruCache<u128, Arc<[Span]>>>,
    speller: Speller,
    /// The last tree spelled too little to be worth waiting for, so the next one probably will too.
    was_unaided: AtomicBool,
}

impl<E: Engine> Reader<E> {
    pub fn new(engine: E) -> Self {
        let (remembered, speller) = (Mutex::new(LruCache::new(REMEMBERED)), Speller::new(REMEMBERED));
        Self { engine, remembered, speller, was_unaided: AtomicBool::new(false) }
    }

    fn detect(&self, frame: &RgbImage, areas: &[Rect]) -> Result<Vec<Rect>> {
        let (width, height) = frame.dimensions();
        let factor = f64::from(DETECTED_SIDE) / f64::from(width.min(height));
        if areas.is_empty() {
            return Ok(Vec::new());
        } else if factor >= 1.0 {
            return self.engine.detect(frame, areas);
        }
        let smaller = picture::scale(frame, factor);
        let found = self.engine.detect(&smaller, &areas.iter().map(|area| area.scale(factor)).collect::<Vec<_>>())?;
        Ok(found.into_iter().map(|line| line.scale(1.0 / factor)).collect())
    }

    fn remembered(&self) -> MutexGuard<'_, LruCache<u128, Arc<[Span]>>> {
        self.remembered.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read_strips(&self, strips: &[Strip], reread: &mut Vec<Rect>) -> Result<Vec<Line>> {
        let strips: Vec<_> = strips.iter().map(|strip| (strip.key(), strip)).collect();
        // The lock is not held while the engine works, so a second caller is never kept waiting.
        let mut known = HashMap::new();
        known.extend(strips.iter().filter_map(|(key, _)| Some((*key, self.remembered().get(key)?.clone()))));

        let mut new: Vec<_> = strips.iter().filter(|(key, _)| !known.contains_key(key)).collect();
        reread.extend(new.iter().map(|(_, strip)| strip.bounds));
        new.sort_by_key(|(key, _)| *key);
        new.dedup_by_key(|(key, _)| *key);
        if !new.is_empty() {
            let read = self.engine.recognise(&new.iter().map(|(_, strip)| *strip).collect::<Vec<_>>())?;
            for ((key, _), spans) in new.into_iter().zip(read) {
                let spans: Arc<[Span]> = spans.into();
                self.remembered().put(*key, spans.clone());
                known.insert(*key, spans);
            }
        }
        let read = strips.iter().filter_map(|(key, strip)| Some((strip, known.get(key)?)));
        Ok(read.flat_map(|(strip, spans)| lines(strip, spans)).collect())
    }

    fn reading(mut lines: Vec<Line>, reread: Vec<Rect>) -> Reading {
        doubt_lone_ideographs(&mut lines);
        lines.sort_by_key(|line| (line.bounds.y, line.bounds.x));
        Reading { engine: E::KIND, fallback: None, lines, reread }
    }
}

impl<E: Engine> Ocr for Reader<E> {
    fn kind(&self) -> OcrKind {
        E::KIND
    }

    fn read(&self, frame: &RgbImage, content: Content) -> Result<Reading> {
        let mut reread = Vec::new();
        let mut lines = self.read_strips(&cut(frame, finder::lines(frame)), &mut reread)?;
        if content == Content::Photo {
            let mut missed = self.detect(frame, &uneven::areas(frame, &lines))?;
            missed.retain(|&found| !is_read(found, &lines));
            let more = self.read_strips(&cut(frame, missed), &mut reread)?;
            lines.retain(|line| !more.iter().any(|better| line.bounds.share_in(better.bounds) > 0.5));
            lines.extend(more);
        }
        Ok(Self::reading(lines, reread))
    }

    fn read_beside(&self, frame: &RgbImage, captions: &dyn Fn() -> Vec<Caption>) -> Result<Reading> {
        let (strips, mut reread) = (cut(frame, finder::lines(frame)), Vec::new());
        if self.was_unaided.load(Relaxed) {
            self.read_strips(&strips, &mut reread)?;
        }
        let (mut read, mut rest) = (Vec::new(), Vec::new());
        // Even a remembered line is spelled, so that a reading does not depend on what was read before it.
        for (spelled, strip) in self.speller.spell(&strips, &captions()).into_iter().zip(strips) {
            match spelled {
                Some(words) => read.extend(lines(&strip, &words).map(|line| Line { spelled: true, ..line })),
                None => rest.push(strip),
            }
        }
        self.was_unaided.store(read.len() * 4 < rest.len(), Relaxed);
        read.extend(self.read_strips(&rest, &mut reread)?);
        Ok(Self::reading(read, reread))
    }
}

fn cut(frame: &RgbImage, boxes: Vec<Rect>) -> Vec<Strip> {
    boxes.into_iter().filter_map(|ink| Strip::cut(frame, ink)).collect()
}

/// Whether sure lines already span nearly all of a box.
fn is_read(area: Rect, lines: &[Line]) -> bool {
    let sure = lines.iter().filter(|line| !line.is_doubtful() && line.bounds.is_level_with(area));
    let spanned: i32 = sure.filter_map(|line| line.bounds.intersection(area)).map(|part| part.width).sum();
    spanned >= area.width - area.height * 3 / 2 && spanned > 0
}

/// What an icon or a border held together in one strip comes apart here.
fn lines<'a>(strip: &'a Strip, spans: &'a [Span]) -> impl Iterator<Item = Line> + 'a {
    let gap = |a: &Span, b: &Span| a.columns.start.max(b.columns.start) - a.columns.end.min(b.columns.end);
    spans.chunk_by(move |a, b| gap(a, b) * 3 <= strip.bounds.height.max(10) * 4).filter_map(|spans| line(strip, spans))
}

/// Signs and icons look like lone Chinese characters. Those are believed only where there is other Chinese or Japanese.
fn doubt_lone_ideographs(lines: &mut Vec<Line>) {
    let ideographs = |line: &Line| line.text.chars().filter(|c| ('\u{3040}'..='\u{9fff}').contains(c)).count();
    if lines.iter().all(|line| ideographs(line) < 2) {
        for line in lines.iter_mut() {
            let signs = [("一", "-"), ("二", "="), ("十", "+"), ("米", "*")];
            if let Some((_, sign)) = signs.iter().find(|(ideograph, _)| *ideograph == line.text) {
                (line.text, line.words[0].text) = (sign.to_string(), sign.to_string());
            }
        }
        lines.retain(|line| ideographs(line) != line.text.chars().count());
    }
}

fn line(strip: &Strip, spans: &[Span]) -> Option<Line> {
    let length = |span: &Span| span.text.chars().count() as f32;
    let confidence =
        spans.iter().map(|span| span.confidence * length(span)).sum::<f32>() / spans.iter().map(length).sum::<f32>();
    let words: Vec<_> =
        spans.iter().map(|span| Word { text: span.text.clone(), bounds: strip.place(&span.columns) }).collect();
    let bounds = words.iter().map(|word| word.bounds).reduce(Rect::union)?;
    let text = words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
    let least = match text.chars().count() {
        ..=2 => SHORT_GUESS,
        3..12 => GUESS,
        // No icon is this long. It is text that is in no dictionary, such as a key, and stays as a doubtful line.
        _ => 0.0,
    };
    (confidence >= least).then_some(Line { text, bounds, confidence, words, spelled: false })
}
