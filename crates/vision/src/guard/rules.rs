//! Applies the rules in `rules.toml` to text.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex, RegexSet};
use serde::{Deserialize, Deserializer};

use super::shape::{self, LOOKALIKES};

/// Ends a key, though not a password.
pub const STOPS: &str = "\"'`,;&<>";

/// How many bytes before a label an exception may look at.
const CONTEXT: usize = 40;

/// A secret in a text, in bytes.
pub struct Hit {
    pub rule: &'static str,
    /// All that is hidden.
    pub span: Range<usize>,
    /// Where the secret proper starts, after any prefix that all of its kind share.
    pub body: usize,
}

#[derive(Deserialize)]
struct Rule {
    name: String,
    #[serde(flatten)]
    start: Start,
    #[serde(default)]
    check: Check,
    min: Option<usize>,
    #[serde(default)]
    length: usize,
    #[serde(default, deserialize_with = "pattern")]
    unless: Option<Regex>,
}

fn pattern<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Regex>, D::Error> {
    Regex::new(&expand(&String::deserialize(from)?)).map(Some).map_err(serde::de::Error::custom)
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Start {
    Prefix(String),
    Label(String),
    Pattern(String),
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Check {
    #[default]
    Random,
    Capitals,
    Password,
    Generated,
    Literal,
    Card,
    None,
}

struct Book {
    rules: Vec<(Rule, Regex)>,
    any: RegexSet,
    placeholder: Regex,
    not_a_value: Regex,
}

static BOOK: LazyLock<Book> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        placeholder: String,
        not_a_value: String,
        rule: Vec<Rule>,
    }
    let file: File = toml::from_str(include_str!("rules.toml")).expect("the rules are valid TOML");
    let compile = |pattern: &str| Regex::new(&expand(pattern)).expect("the rules hold valid patterns");
    let with_regex = |rule: Rule| {
        let (Start::Prefix(pattern) | Start::Label(pattern) | Start::Pattern(pattern)) = &rule.start;
        let regex = compile(pattern);
        (rule, regex)
    };
    let rules: Vec<_> = file.rule.into_iter().map(with_regex).collect();
    let any = RegexSet::new(rules.iter().map(|(_, regex)| regex.as_str())).expect("each pattern compiled alone");
    Book { rules, any, placeholder: compile(&file.placeholder), not_a_value: compile(&file.not_a_value) }
});

/// Spells out each `«literal»` as all that OCR might read for it.
fn expand(pattern: &str) -> String {
    let slips = |letter: char| match letter {
        '_' | '-' => r"[-_.\s]{1,3}".to_owned(),
        _ => {
            let mut class = LOOKALIKES.iter().find(|group| group.contains(letter)).unwrap_or(&"").to_string();
            class.push(letter);
            if "cjkopsuvwxyz".contains(letter.to_ascii_lowercase()) {
                class.extend([letter.to_ascii_lowercase(), letter.to_ascii_uppercase()]);
            }
            format!("[{}]", regex::escape(&class))
        }
    };
    let parts = pattern.split(['«', '»']).enumerate().map(|(index, part)| match index % 2 {
        0 => part.replace(r"\b", r"(?-u:\b)"),
        _ => format!("(?:{})", part.chars().map(slips).collect::<Vec<_>>().join(r"\s?")),
    });
    format!("(?x){}", parts.collect::<String>())
}

/// The secrets in a text that [`shape::fold`] has been applied to, by the order of the rules.
pub fn find(text: &str) -> Vec<Hit> {
    let mut hits: Vec<Hit> = Vec::new();
    for (rule, regex) in BOOK.any.matches(text).into_iter().map(|index| &BOOK.rules[index]) {
        let mut from = 0;
        while let Some(found) = regex.captures_at(text, from) {
            let hit = rule.judge(text, &found);
            from = found.get_match().end().max(hit.as_ref().map_or(0, |hit| hit.span.end));
            hits.extend(hit);
        }
    }
    hits
}

impl Rule {
    fn judge(&'static self, text: &str, found: &Captures) -> Option<Hit> {
        let lead = found.get_match().range();
        let stops =
            if matches!(self.check, Check::Password | Check::Generated | Check::Literal) { "\"'`" } else { STOPS };
        let body = match self.start {
            Start::Pattern(_) => found.iter().skip(1).flatten().next()?.range(),
            _ => lead.end..shape::end_of_value(text, lead.end, self.length, stops),
        };
        let context = &text[text.floor_char_boundary(lead.start.saturating_sub(CONTEXT))..body.end];
        if self.unless.as_ref().is_some_and(|unless| unless.is_match(context)) {
            return None;
        }
        let start = if matches!(self.start, Start::Prefix(_)) { lead.start } else { body.start };
        self.accepts(&text[body.clone()]).then_some(Hit { rule: &self.name, span: start..body.end, body: body.start })
    }

    fn accepts(&self, written: &str) -> bool {
        let value: String = written.split_whitespace().collect();
        let count = |test: fn(&u8) -> bool| value.bytes().filter(test).count();
        let labelled = matches!(self.start, Start::Label(_));
        let shaped = match self.check {
            Check::Random if labelled => shape::longest_stretch(&value) >= 10 && shape::wordiness(&value) < 0.75,
            Check::Random => shape::longest_stretch(&value) >= 10 && shape::wordiness(&value) < 0.85,
            Check::Capitals => count(u8::is_ascii_lowercase) * 3 < value.len() && shape::longest_stretch(written) > 7,
            Check::Generated if shape::wordiness(&value) >= 0.6 => false,
            Check::Password | Check::Generated => {
                let inner = value.trim_end_matches(['.', ',', ';', ':', '?', ')']);
                let marked = inner.contains(|letter: char| letter.is_ascii_digit() || "!@#$%^&*+".contains(letter));
                let is_prose = written.split_once(char::is_whitespace).is_some_and(|(first, _)| shape::is_word(first));
                !is_prose
                    && count(u8::is_ascii_alphabetic) > 1
                    && (marked || inner.len() >= 10 && shape::is_scrambled(inner))
            }
            Check::Card => !is_list_of_numbers(written) && is_card(&value),
            Check::Literal | Check::None => true,
        };
        shaped
            && value.chars().count() >= self.min.unwrap_or(16)
            && (self.check == Check::None || !BOOK.placeholder.is_match(&value))
            && !(labelled && BOOK.not_a_value.is_match(&value))
    }
}

/// Numbers in a column, or two side by side, pass for a card too often.
fn is_list_of_numbers(written: &str) -> bool {
    written.matches('\n').count() > 1 || written.split_whitespace().map(str::len).eq([8, 8])
}

/// An issuer's prefix at that issuer's length, with a right check digit.
fn is_card(value: &str) -> bool {
    let as_digit = |letter: char| LOOKALIKES.iter().find(|group| group.contains(letter))?.chars().nth(1)?.to_digit(10);
    let digits: Vec<u32> =
        value.chars().filter_map(|letter| letter.to_digit(10).or_else(|| as_digit(letter))).collect();
    let prefix = digits.iter().take(4).fold(0, |number, digit| number * 10 + digit);
    let issued = match digits.len() {
        14 => matches!(prefix, 3000..=3059 | 3600..=3699 | 3800..=3899),
        15 => matches!(prefix, 3400..=3499 | 3700..=3799),
        16 => matches!(prefix, 2200..=2720 | 3528..=3589 | 4000..=5599 | 6011 | 6200..=6299 | 6440..=6599),
        _ => false,
    };
    let weighed = digits.iter().rev().enumerate().map(|(place, digit)| digit << (place % 2)).map(|n| n / 10 + n % 10);
    issued && weighed.sum::<u32>() % 10 == 0
}
