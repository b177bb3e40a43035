//! Spells a number or a sum out as keys, on a screen that has a keypad.

use std::sync::LazyLock;

use clicker_screen::State;
use regex::Regex;

use super::grammar::Clause;
use super::intent::Target;
use super::lexicon::{Shape, Verb, has};
use super::tokens::join;

/// What each operation is called in a sentence, and on a key.
const OPERATIONS: &[(&str, &str)] = &[
    ("+ plus add sum", "+ plus add"),
    ("- − minus subtract", "- − minus subtract"),
    ("* × x times multiply multiplied product", "* × x multiply times"),
    ("/ ÷ over divide divided", "/ ÷ divide"),
    ("sqrt root √", "sqrt √"),
];

pub fn keys(clause: &Clause, state: &State) -> Option<Vec<Target>> {
    static PART: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+(\.\d+)?|\pL+|\S").expect("a valid pattern"));
    let is_key = |digit: u32| state.items.iter().any(|item| Shape::BUTTON.fits(item) && item.text == digit.to_string());
    if !(0..10).all(is_key) {
        return None;
    }
    let text = format!("{} {}", clause.said, join(&clause.rest)).to_lowercase();
    let parts: Vec<_> = PART.find_iter(&text).map(|part| part.as_str()).collect();
    let is_number = |part: &str| part.starts_with(|c: char| c.is_ascii_digit());
    let mut numbers: Vec<_> = parts.iter().copied().filter(|part| is_number(part)).collect();
    let operation = |part: &&str| OPERATIONS.iter().find(|(said, _)| has(said, part)).map(|&(_, key)| key);
    let operations: Vec<_> = parts.iter().filter_map(operation).filter(|_| clause.said != "dial").collect();
    let enters = clause.verb == Some(Verb::Write) || clause.said == "dial";
    if numbers.is_empty() || matches!(clause.verb, Some(Verb::Point(_))) || operations.is_empty() && !enters {
        return None;
    }
    if clause.said == "subtract" && parts.contains(&"from") {
        numbers.reverse();
    }
    let key = |labels: &str| {
        let mut key = Target { shape: Some(Shape::BUTTON), ..Target::named(labels) };
        key.names.clear();
        labels.split(' ').for_each(|label| key.name(label));
        key
    };
    // "Add 3" goes on from what is shown, so its operation comes first.
    let continues = numbers.len() == 1 && operations.first().is_some_and(|keys| !keys.contains('√'));
    let mut keys = Vec::from_iter(continues.then(|| key(operations[0])));
    for (at, number) in numbers.iter().enumerate() {
        keys.extend(number.chars().map(|digit| key(&digit.to_string())));
        let between = operations.get(at).or(operations.last().filter(|_| at + 1 < numbers.len()));
        keys.extend(between.filter(|_| !continues).map(|labels| key(labels)));
    }
    keys.extend((!operations.is_empty() && !enters).then(|| key("= equals")));
    Some(keys)
}
