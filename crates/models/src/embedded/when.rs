//! Dates and times as a goal says them, and as a field wants them.

use std::sync::LazyLock;

use clicker_screen::{Item, State, dates};
use jiff::ToSpan;
use jiff::civil::{Date, Time};
use regex::Regex;

const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// A pattern, with no groups, for the dates and times that take several words.
pub fn spelt_out() -> String {
    let month = "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|\
        oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
    let (day, year, weekday) = (r"\d{1,2}(?:st|nd|rd|th)?", r"(?:,? \d{4})?", WEEKDAYS.join("|"));
    format!(
        r"(?i:(?:{day}(?: of)? {month}{year}|{month} {day}{year}|(?:next|this) (?:{weekday})|\d{{1,2}}(?::\d\d)? [ap]m)\b)"
    )
}

/// The day that a short text stands for. A weekday is the next of its name.
pub fn date(text: &str, state: &State) -> Option<Date> {
    let lower = text.to_lowercase();
    let word = lower.trim_end_matches("'s").trim_start_matches("next ").trim_start_matches("this ");
    let near = ["yesterday", "today", "tomorrow"].iter().position(|&day| day == word).map(|at| at as i64 - 1);
    let today = i64::from(state.today.weekday().to_monday_zero_offset());
    let ahead = WEEKDAYS.iter().position(|&day| day == word).map(|at| (at as i64 - today + 6) % 7 + 1);
    match near.or(ahead) {
        Some(days) => state.today.checked_add(days.days()).ok(),
        None if text.split(' ').count() > 4 => None,
        None => dates::first_in(text, state.clock()).map(|fact| fact.date),
    }
}

/// The first time of day in a text.
pub fn time(text: &str) -> Option<Time> {
    static CLOCK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\b(\d{1,2})(?::(\d\d)(?: ?([ap])m)?| ?([ap])m\b)").expect("a valid pattern"));
    let found = CLOCK.captures(text)?;
    let (hour, minute) = (found[1].parse::<i8>().ok()?, found.get(2).map_or(Some(0), |it| it.as_str().parse().ok())?);
    let half = found.get(3).or(found.get(4)).map(|half| if half.as_str().eq_ignore_ascii_case("p") { 12 } else { 0 });
    Time::new(half.map_or(hour, |half| hour % 12 + half), minute, 0, 0).ok()
}

/// The form of date that a field asks for, as `dd/mm/yyyy`.
pub fn form(field: &Item) -> Option<String> {
    static FORM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:dd|mm|yyyy)(?:[-/.](?:dd|mm|yyyy|yy)){2}").expect("a valid pattern"));
    let mut hints = field.placeholder.iter().chain([&field.text]);
    hints.find_map(|hint| Some(FORM.find(&hint.to_lowercase())?.as_str().to_owned()))
}

/// A date in the form that the field asks for, and any other text as it is.
pub fn as_typed(text: &str, field: &Item, state: &State) -> String {
    // 05/06/1990 is taken to be in that form already, whatever the locale would make of it.
    let is_ambiguous = dates::first_in(text, state.clock()).is_some_and(|fact| fact.ambiguous);
    let (Some(form), Some(date)) = (form(field), date(text, state).filter(|_| !is_ambiguous)) else {
        return text.to_owned();
    };
    let parts = [("yyyy", "%Y"), ("yy", "%y"), ("mm", "%m"), ("dd", "%d")];
    date.strftime(&parts.iter().fold(form, |form, (part, code)| form.replace(part, code))).to_string()
}
