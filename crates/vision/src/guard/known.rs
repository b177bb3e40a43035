//! The secrets seen so far, so that a part of one is recognised by itself, and in another spelling.

use std::collections::HashMap;
use std::ops::Range;

use super::rules::{Hit, STOPS};
use super::shape;

/// This many characters in a row give a random secret away, and do not match by chance.
const RUN: usize = 8;

/// Anything shorter is recognised only as spelt, or it would match ordinary words.
const SHORT: usize = 6;

/// A longer run of letters is several words, which no ordinary text repeats.
const LONGEST_WORD: usize = 10;

/// Each maps to the rule that found it.
#[derive(Default)]
pub struct Known {
    /// Every run of a random secret, in [`shape::bare`] characters.
    runs: HashMap<[char; RUN], &'static str>,
    /// Passwords that people chose and brief parts of random secrets, in bare characters.
    words: HashMap<Vec<char>, &'static str>,
    short: HashMap<String, &'static str>,
}

impl Known {
    pub fn learn(&mut self, rule: &'static str, secret: &str) {
        let secret = shape::fold(secret);
        let joined: String = secret.split_whitespace().collect();
        if !shape::is_scrambled(&joined) && joined.contains(char::is_alphabetic) {
            // Runs of a chosen password would match the words that it is made of.
            return secret.split(['\n', '\t']).chain([&*joined]).for_each(|part| self.learn_whole(rule, part.trim()));
        }
        self.runs.extend(bare(&joined).array_windows().map(|run| (*run, rule)));
        secret.split_whitespace().filter(|part| part.len() < 2 * RUN).for_each(|part| self.learn_whole(rule, part));
    }

    /// As [`Self::learn`], for what a text rule found. A plain word, as in `POSTGRES_PASSWORD=postgres`, is a secret
    /// only where it is assigned.
    pub fn learn_unless_word(&mut self, rule: &'static str, secret: &str) {
        let is_plain = secret.len() <= LONGEST_WORD && secret.bytes().all(|letter| letter.is_ascii_alphabetic());
        if !(is_plain && shape::is_word(secret)) {
            self.learn(rule, secret);
        }
    }

    fn learn_whole(&mut self, rule: &'static str, part: &str) {
        let word = bare(part);
        let is_small_number = part.len() < 3 && part.bytes().all(|digit| digit.is_ascii_digit());
        if word.len() >= SHORT {
            self.words.insert(word, rule);
        } else if part.len() > 1 && !word.is_empty() && !is_small_number {
            self.short.insert(part.to_owned(), rule);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty() && self.words.is_empty() && self.short.is_empty()
    }

    /// The known secrets, and parts of them, in a text that [`shape::fold`] has been applied to.
    pub fn find(&self, text: &str) -> Vec<Hit> {
        if self.is_empty() {
            return Vec::new();
        }
        let (places, letters): (Vec<_>, Vec<_>) =
            text.char_indices().filter_map(|(at, c)| Some((at..at + c.len_utf8(), shape::bare(c)?))).unzip();
        let span = |first: usize, count: usize| places[first].start..places[first + count - 1].end;
        let mut hits: Vec<Hit> = Vec::new();
        let hit = |rule, span: Range<usize>| Hit { rule, body: span.start, span };

        for (first, run) in letters.array_windows().enumerate() {
            let run_span = span(first, RUN);
            if hits.last().is_none_or(|last| last.span.end < run_span.end) {
                let rule = self.runs.get(run).filter(|_| !grazes_a_word(text, &run_span));
                hits.extend(rule.map(|rule| hit(*rule, whole_token(text, run_span))));
            }
        }
        for (word, rule) in &self.words {
            let exact = letters.windows(word.len()).enumerate().filter(|(_, here)| here == word);
            let exact = exact.map(|(first, _)| span(first, word.len()));
            hits.extend(exact.filter(|span| stands_alone(text, span, "")).map(|span| hit(*rule, span)));
        }
        for token in text.split_whitespace().filter(|token| token.len() >= SHORT && !shape::is_word(token)) {
            let (start, spelt) = (token.as_ptr().addr() - text.as_ptr().addr(), bare(token));
            let slipped = self.words.iter().find(|(word, _)| is_slip_of(word, &spelt));
            hits.extend(slipped.map(|(_, rule)| hit(*rule, start..start + token.len())));
        }
        for (part, rule) in &self.short {
            let spans = text.match_indices(part).map(|(start, _)| start..start + part.len());
            hits.extend(spans.filter(|span| stands_alone(text, span, "-_:./")).map(|span| hit(*rule, span)));
        }
        hits
    }
}

fn bare(text: &str) -> Vec<char> {
    text.chars().filter_map(shape::bare).collect()
}

fn is_slip_of(word: &Vec<char>, spelt: &Vec<char>) -> bool {
    let allowed = word.len() / 7;
    word.len().abs_diff(spelt.len()) <= allowed && strsim::generic_levenshtein(word, spelt) <= allowed
}

/// Widens a matched run to the token around it, and on to where that wraps: OCR may have slipped in the rest.
fn whole_token(text: &str, run: Range<usize>) -> Range<usize> {
    let start = text[..run.start].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "-_+|".contains(c)).len();
    let last_chunk = text[..run.end].trim_end_matches(|c: char| c.is_ascii_alphanumeric()).len();
    let end = shape::end_of_value(text, last_chunk, 0, STOPS);
    start..text[..end].trim_end_matches(['.', ':', ')', ']']).len().max(run.end)
}

/// Whether a run starts or ends inside a word beside it, whose last or first letter it matches by chance.
fn grazes_a_word(text: &str, run: &Range<usize>) -> bool {
    let start = text[..run.start].trim_end_matches(char::is_alphanumeric).len();
    let end = text.len() - text[run.end..].trim_start_matches(char::is_alphanumeric).len();
    let mut tokens = text[start..end].split_whitespace();
    let (Some(first), Some(last)) = (tokens.next(), tokens.next_back()) else { return false };
    start < run.start && shape::is_word(first) || run.end < end && shape::is_word(last)
}

/// Whether no letter or digit touches it, directly or through one of `links`, as in a date.
fn stands_alone(text: &str, span: &Range<usize>, links: &str) -> bool {
    let touches = |side: &mut dyn Iterator<Item = char>| {
        side.take(2).find(|letter| !links.contains(*letter)).is_some_and(|letter| letter.is_ascii_alphanumeric())
    };
    !touches(&mut text[..span.start].chars().rev()) && !touches(&mut text[span.end..].chars())
}
