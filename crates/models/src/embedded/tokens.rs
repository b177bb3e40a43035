//! The words of a goal, each with what its spelling and the screen say of it.

use std::sync::LazyLock;

use clicker_screen::{Role, State};
use jiff::civil::Date;
use regex::Regex;

use super::lexicon::{NUMBERS, Shape, has};
use super::when;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Token {
    pub text: String,
    pub lower: String,
    pub quoted: bool,
    /// Quoted, a number, a file name or address, or capitalised in mid-sentence: to be taken as it stands.
    pub literal: bool,
    /// Continues a label on the screen, so nothing is split here.
    pub bound: bool,
    /// A button's label starts with it, or adds to it, so it may be a verb.
    pub commands: bool,
    pub date: Option<Date>,
    /// Where it starts in the goal.
    at: usize,
}

impl Token {
    pub fn word(word: &str) -> Self {
        Self { text: word.to_owned(), lower: word.to_owned(), ..Default::default() }
    }

    pub fn is(&self, list: &str) -> bool {
        !self.quoted && has(list, &self.lower)
    }

    pub fn into_literal(self) -> Self {
        Self { literal: true, ..self }
    }

    /// As many as somebody might want a thing done, in figures or in words.
    pub fn count(&self) -> Option<usize> {
        let number = NUMBERS.split(' ').position(|word| word == self.lower).or(self.lower.parse().ok());
        number.filter(|number| (1..=50).contains(number) && !self.quoted)
    }
}

/// A quotation, a date and a time are one token each.
pub fn of(goal: &str, state: &State) -> Vec<Token> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let quoted = r#""([^"]*)"|“([^”]*)”|‘([^’]*)’|`([^`]*)`|\B'(.+?)'\B"#;
        let pattern = format!(r#"{quoted}|{}|->|[>→\n]|[^\s>→"“]*[^\s>→"“,.;:!?]|[,.;:!?]"#, when::spelt_out());
        Regex::new(&pattern).expect("a valid pattern")
    });
    let mut tokens: Vec<Token> = Vec::new();
    for found in TOKEN.captures_iter(goal) {
        let (whole, inner) = (found.get_match(), found.iter().skip(1).flatten().next());
        let text = inner.unwrap_or(whole).as_str();
        let (lower, quoted) = (text.to_lowercase().replace('’', "'"), inner.is_some());
        let opens = tokens.last().is_none_or(|last| last.is(". ! ? ;") || last.text == "\n");
        let is_owner = lower.ends_with("'s") && !has("let's what's it's that's there's where's who's", &lower);
        let is_name = (!opens || is_owner) && !has("i i'd i'm i've i'll", &lower) && text.contains(char::is_uppercase);
        let marked =
            text.len() > 1 && text.contains(['.', '@', '/', '_']) || text.contains(|c: char| c.is_ascii_digit());
        let (literal, date) = (quoted || marked || is_name, when::date(text, state));
        let (text, at) = (text.to_owned(), whole.start());
        tokens.push(Token { text, lower, quoted, literal, date, at, ..Default::default() });
    }

    let lower = goal.to_ascii_lowercase();
    let seen = state.items.iter().chain(&state.offscreen).chain(state.history.iter().flat_map(|past| &past.item));
    for item in seen.filter(|item| item.role.is_control() || item.role == Role::Image || Shape::CHOICE.fits(item)) {
        let label = item.text.trim_end_matches(['.', '…', ':']).to_ascii_lowercase();
        if item.in_content && matches!(item.role, Role::Button | Role::Toggle | Role::MenuItem | Role::Image) {
            let verbs = [label.split(' ').next(), label.strip_prefix("add to ")];
            tokens
                .iter_mut()
                .filter(|token| verbs.contains(&Some(&token.lower)))
                .for_each(|token| token.commands = true);
        }
        for (start, _) in lower.match_indices(&label).filter(|_| label.contains(' ')) {
            let end = start + label.len();
            if tokens.iter().any(|token| token.at == start) && !lower[end..].starts_with(char::is_alphanumeric) {
                let inside = tokens.iter_mut().filter(|token| (start + 1..end).contains(&token.at));
                inside.for_each(|token| token.bound = true);
            }
        }
    }
    tokens
}

pub fn join<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> String {
    tokens.into_iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ").replace(" ,", ",")
}

/// What `lookup` makes of the first two tokens or else the first, and how many it took.
pub fn entry<T>(tokens: &[Token], lookup: impl Fn(&str) -> Option<T>) -> Option<(T, usize)> {
    let first = tokens.first().filter(|token| !token.quoted)?;
    let pair =
        tokens.get(1).filter(|token| !token.quoted).and_then(|next| lookup(&format!("{}_{}", first.lower, next.lower)));
    pair.map(|found| (found, 2)).or_else(|| Some((lookup(&first.lower)?, 1)))
}

pub fn listed(tokens: &[Token], list: &str) -> Option<usize> {
    entry(tokens, |word| has(list, word).then_some(())).map(|(_, length)| length)
}
