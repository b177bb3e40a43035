//! Tells random strings from language, and finds where one ends when spaces and line breaks have got into it.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

/// Plain spelling, one character for one, so that places in the result are places in `text`.
pub fn fold(text: &str) -> String {
    let plain = |letter: char| match letter {
        '\r' => '\n',
        '‐'..='―' | '−' => '-',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        // A slashed or dotted zero.
        'θ' | 'Θ' | '∅' => '0',
        '…' => letter,
        _ if letter.is_ascii() => letter,
        _ => std::iter::once(letter).nfkc().next().unwrap_or(letter),
    };
    text.chars().map(plain).collect()
}

/// The characters that OCR takes for one another. Each group's first stands for the group.
pub const LOOKALIKES: [&str; 6] = ["o0OQ", "l1Ii|!", "s5S", "b8B6", "z2Z", "g9q"];

/// What is left of a letter or digit when case and look-alikes are ignored. None for spaces and punctuation.
pub fn bare(letter: char) -> Option<char> {
    let group = |letter: char| LOOKALIKES.iter().find(|group| group.contains(letter))?.chars().next();
    let lower = letter.to_lowercase().next()?;
    letter.is_alphanumeric().then(|| group(letter).or_else(|| group(lower)).unwrap_or(lower))
}

/// Splits at punctuation, between letters and digits, and at the humps of camel case.
fn segments(text: &str) -> impl Iterator<Item = &[u8]> {
    let joined = |a: &u8, b: &u8| match (a, b) {
        (b'0'..=b'9', b'0'..=b'9') | (b'A'..=b'Z', b'A'..=b'Z') => true,
        _ => a.is_ascii_alphabetic() && b.is_ascii_lowercase(),
    };
    text.as_bytes().chunk_by(joined).filter(|segment| segment[0].is_ascii_alphanumeric())
}

fn is_pronounceable(segment: &[u8]) -> bool {
    let is_vowel = |letter: &u8| b"aeiouy".contains(&letter.to_ascii_lowercase());
    let capitals = segment.iter().filter(|letter| letter.is_ascii_uppercase()).count();
    let vowels = segment.iter().filter(|letter| is_vowel(letter)).count();
    segment.len() <= if vowels * 3 > segment.len() { 24 } else { 16 }
        && (capitals <= 1 || capitals == segment.len())
        && vowels * 6 >= segment.len()
        && segment.split(is_vowel).all(|consonants| consonants.len() <= 4)
}

/// The share of its letters and digits that lie in something like a word, less a little for each number that
/// has letters on both sides.
pub fn wordiness(text: &str) -> f32 {
    let words: usize = segments(text).filter(|s| s.len() >= 3 && is_pronounceable(s)).map(<[u8]>::len).sum();
    let kinds: Vec<_> = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect();
    let is_inside = |[before, number, after]: &&[&[u8]; 3]| {
        number[0].is_ascii_digit() && before[before.len() - 1].is_ascii_alphabetic() && after[0].is_ascii_alphabetic()
    };
    let numbers = kinds.array_windows().filter(is_inside).count();
    words as f32 / segments(text).map(<[u8]>::len).sum::<usize>().max(1) as f32 - 0.1 * numbers as f32
}

/// One word of a language, give or take punctuation around it.
pub fn is_word(text: &str) -> bool {
    let word = text.trim_matches(|letter: char| !letter.is_alphanumeric());
    let mut segments = segments(word);
    let whole = segments.next().is_some_and(|first| first.len() == word.len() && is_pronounceable(first));
    whole || word.chars().filter(|letter| !letter.is_ascii()).count() * 2 >= word.chars().count()
}

fn is_caption(text: &str) -> bool {
    let capitalised = matches!(text.as_bytes(), [b'A'..=b'Z', b'a'..=b'z', _, ..]);
    capitalised && is_word(text) || ["OK", "Ok", "No", "Go"].contains(&text)
}

/// Letters, perhaps with digits, in no order that a person would choose.
pub fn is_scrambled(text: &str) -> bool {
    let letters = text.bytes().filter(u8::is_ascii_alphabetic).count();
    let longest = longest_stretch(text);
    letters > 0 && longest >= 4 && !is_word(text) && wordiness(text) < if longest >= 16 { 0.8 } else { 0.6 }
}

/// The most characters of base64 in a row.
pub fn longest_stretch(text: &str) -> usize {
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && !"+/".contains(letter))
        .map(str::len)
        .max()
        .unwrap_or(0)
}

/// Where the value that starts at `start` ends. It goes on past spaces and line breaks for as long as what follows
/// looks like more of it, or is needed to reach its usual `length`.
pub fn end_of_value(text: &str, start: usize, length: usize, stops: &str) -> usize {
    let mut chunks = chunks(text, start, stops);
    let Some(first) = chunks.next() else { return start };
    let (mut end, mut read) = (first.end, first.end);
    let mut count = first.len();
    if !first.is_empty() && is_word(&text[first]) && text[end..].starts_with(' ') {
        return end;
    }
    for place in chunks {
        let (gap, chunk) = (&text[read..place.start], &text[place.clone()]);
        let starts_something_else = chunk.ends_with(':') || chunk.trim_end_matches('=').contains('=');
        if chunk.is_empty() || starts_something_else || chunk.contains("://") {
            break;
        }
        count += chunk.len();
        let wrapped = gap.contains('\n');
        let solid = longest_stretch(chunk) * 2 > chunk.len() && chunk.contains(char::is_alphanumeric);
        let missing = count - chunk.len() < length && count <= length + 2;
        let completes = missing && (!is_word(chunk) || chunk.len() == 1 || wrapped && count + 2 >= length);
        // What stands alone under a long value is its tail, unless it is written like a button.
        let alone = wrapped && !text[place.end..].starts_with(' ') && count - chunk.len() >= 12;
        if is_scrambled(chunk) || solid && (completes || alone && !is_caption(chunk)) {
            end = place.end;
        } else if end != read || chunk.len() > 5 {
            // One short piece that looks like a word is bridged if more of the value follows it.
            break;
        }
        read = place.end;
    }
    end
}

/// The runs between white space from `start` on, up to the first of `stops`. The first may be empty.
fn chunks(text: &str, start: usize, stops: &str) -> impl Iterator<Item = Range<usize>> {
    let chunk = move |from: usize| {
        let length = text[from..].find(|letter: char| letter.is_whitespace() || stops.contains(letter));
        from..length.map_or(text.len(), |length| from + length)
    };
    std::iter::successors(Some(chunk(start)), move |last| {
        let next = text.len() - text[last.end..].trim_start().len();
        (next > last.end).then(|| chunk(next))
    })
}
