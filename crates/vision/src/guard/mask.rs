//! Takes secrets out of values and pixels.

use std::collections::HashMap;

use clicker_screen::{Reading, Rect};
use image::{Rgb, RgbImage};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::known::Known;
use super::{Finding, rules, shape};

/// Stands in for a secret in text.
pub const MASK: &str = "[masked]";

/// Shows on light and dark screens alike.
const PAINT: Rgb<u8> = Rgb([128, 128, 128]);

pub fn value<T: Serialize + DeserializeOwned>(value: &T, known: &Known) -> serde_json::Result<T> {
    let value = serde_json::to_value(value)?;
    // A secret that one string gives away is masked in the others too, but it was on no screen and is not kept.
    let mut here = Known::default();
    let value = map_strings(value, "", &mut |key, text| {
        let labelled = shape::fold(&format!("{key}: {text}"));
        rules::find(&labelled)
            .iter()
            .for_each(|hit| here.learn_unless_word(hit.rule, &labelled[hit.body..hit.span.end]));
        text
    });

    // A password such as "text" or "button" may spell a field or a variant of `T`. Those are not data and have to
    // stay, and they show by `T` not loading without them.
    let mut is_part_of_type = HashMap::new();
    let mut stays = |key: &str, name: &str| {
        let only_this = |k: &str, text: String| if (k, &*text) == (key, name) { MASK.to_owned() } else { text };
        let breaks = || serde_json::from_value::<T>(map_strings(value.clone(), "", &mut { only_this })).is_err();
        name.bytes().all(|letter| letter.is_ascii_lowercase() || b"_+".contains(&letter))
            && *is_part_of_type.entry((key.to_owned(), name.to_owned())).or_insert_with(breaks)
    };
    serde_json::from_value(map_strings(value.clone(), "", &mut |key, text| match masked(&text, [known, &here]) {
        masked if masked == text || stays(key, &text) => text,
        masked => masked,
    }))
}

/// Changes every string and key. `change` is also told the key that a string is under.
fn map_strings(value: Value, key: &str, change: &mut impl FnMut(&str, String) -> String) -> Value {
    match value {
        Value::String(text) => change(key, text).into(),
        Value::Array(values) => values.into_iter().map(|value| map_strings(value, key, change)).collect(),
        Value::Object(fields) => {
            let field = |(key, value): (String, Value)| {
                let value = map_strings(value, &key, change);
                (change("", key), value)
            };
            Value::Object(fields.into_iter().map(field).collect())
        }
        other => other,
    }
}

fn masked(text: &str, known: [&Known; 2]) -> String {
    let folded = shape::fold(text);
    let mut hidden = vec![false; folded.len()];
    for hit in rules::find(&folded).into_iter().chain(known.iter().flat_map(|known| known.find(&folded))) {
        hidden[hit.span].fill(true);
    }
    let mut masked = String::new();
    for (letter, (at, _)) in text.chars().zip(folded.char_indices()) {
        if !hidden[at] {
            masked.push(letter);
        } else if at == 0 || !hidden[at - 1] {
            masked += MASK;
        }
    }
    masked
}

pub fn painted(frame: &RgbImage, findings: &[Finding]) -> RgbImage {
    let mut image = frame.clone();
    for area in findings.iter().filter_map(|finding| finding.bounds.intersection(Rect::of(frame.dimensions()))) {
        for y in area.y..area.bottom() {
            (area.x..area.right()).for_each(|x| image.put_pixel(x as u32, y as u32, PAINT));
        }
    }
    image
}

/// The reading with each word masked that lies under paint, however it was spelt.
pub fn painted_words(reading: &Reading, findings: &[Finding]) -> Reading {
    let is_painted = |bounds: Rect| findings.iter().any(|finding| finding.bounds.contains(bounds.centre()));
    let mut reading = reading.clone();
    for line in reading.lines.iter_mut().filter(|line| line.words.iter().any(|word| is_painted(word.bounds))) {
        line.words.iter_mut().filter(|word| is_painted(word.bounds)).for_each(|word| word.text = MASK.to_owned());
        line.text = line.words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
    }
    reading
}
