//! The text that a goal wants typed: given in it, or pointed at and read off the screen.

use clicker_screen::{Item, Kind, Role, State};

use super::grammar::Clause;
use super::intent::{Entry, Target};
use super::lexicon::{Rank, Shape, Verb};
use super::phrase::Phrase;
use super::tokens::{Token, join};
use super::words::Words;

/// Stands for the user's own address, which only `type_email` knows.
pub const OWN_EMAIL: &str = "my email";

/// What the phrases call the text, and the text: `the city "Oslo"`, `hello world`, `the order number`.
pub fn to_write(phrases: &[&Phrase], state: &State) -> (String, Option<String>) {
    let Some(head) = phrases.first() else { return Default::default() };
    if let Some(quoted) = phrases.iter().find(|phrase| phrase.is_quoted()) {
        let read = (quoted != head && quoted.link == "of").then(|| read(&quoted.name(), state)).flatten();
        return (label(head), read.or(Some(quoted.name())));
    }
    let spoken = spoken(phrases);
    if let (Some(rank), [noun]) = (head.rank, head.core.as_slice())
        && noun.is("word")
    {
        let texts =
            state.items.iter().filter(|item| item.in_content && !item.role.is_control()).map(|item| item.text.clone());
        let text = held(phrases, state).or(texts.max_by_key(String::len)).unwrap_or_default();
        let mut words =
            text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()).to_owned());
        return (
            String::new(),
            if let Rank::Nth(nth) = rank { words.nth(nth) } else { words.next_back().filter(|_| rank == Rank::Last) },
        );
    }
    if let Some(held) = held(phrases, state) {
        return (String::new(), Some(held));
    }
    if !head.definite && !head.tokens[0].lower.ends_with("'s") {
        let (label, text) = if phrases.len() == 1 { split(head, state, false) } else { (String::new(), spoken) };
        return (label, Some(text));
    }
    let names = [spoken].into_iter().chain(phrases.iter().rev().map(|phrase| phrase.name()));
    let given =
        || head.literal().map(join).or_else(|| Some(split(head, state, true)).filter(|s| !s.0.is_empty()).map(|s| s.1));
    let own = || Words::new(&head.name()).mentions("email e").then(|| OWN_EMAIL.to_owned());
    let whose = phrases.get(1).map(|owner| owner.name()).or_else(|| head.literal().map(join));
    let in_table = whose.and_then(|whose| cell(&label(head), &whose, state));
    let mut read = names.filter_map(|name| read(&name, state));
    (label(head), in_table.or_else(|| read.next()).or_else(given).or_else(own))
}

/// The text "in capitals" or "in lower case". None if the phrase says no such thing.
pub fn recased(text: &str, phrase: &Phrase) -> Option<String> {
    let said = Words::new(&join(phrase.tokens.iter().filter(|token| !token.quoted)));
    let is = |case: &str| {
        phrase.link == "in" && (said.mentions(&format!("{case}case")) || said.mentions(case) && said.mentions("case"))
    };
    let is_upper = is("upper") || phrase.link == "in" && said.mentions("capitals caps");
    is_upper.then(|| text.to_uppercase()).or_else(|| is("lower").then(|| text.to_lowercase()))
}

/// For "fill in the form from the table": each field whose label the screen shows with a value.
pub fn to_copy(clause: &Clause, state: &State) -> Vec<Entry> {
    let fills = matches!(clause.verb, Some(Verb::Write | Verb::Set)) || clause.said == "copy";
    let is_wholesale = clause.rest.iter().any(|token| token.is("each every form fields values details"));
    if !fills || !is_wholesale || clause.rest.iter().any(|token| token.literal) {
        return Vec::new();
    }
    let entry = |field: &Item| {
        let is_its_own = |text: &String| field.value.as_ref() == Some(text) && typed(state).all(|typed| typed != text);
        let text = read(&field.text, state).filter(|text| !is_its_own(text))?;
        Some(Entry { text: Some(text), field: Target::named(&field.text) })
    };
    state.items.iter().filter(|item| item.in_content && item.takes_text()).filter_map(entry).collect()
}

pub fn typed(state: &State) -> impl Iterator<Item = &str> {
    state.history.iter().filter(|past| past.kind == Kind::TypeText).filter_map(|past| past.text.as_deref())
}

/// The phrases as they were said.
pub fn spoken(phrases: &[&Phrase]) -> String {
    let parts = phrases.iter().enumerate().map(|(at, phrase)| match (at, phrase.link.as_str()) {
        (0, _) => join(&phrase.tokens),
        (_, link) => {
            format!("{} {}{}", link.replace('_', " "), if phrase.definite { "the " } else { "" }, join(&phrase.tokens))
        }
    });
    parts.collect::<Vec<_>>().join(" ")
}

fn label(phrase: &Phrase) -> String {
    let literal = phrase.literal().unwrap_or_default();
    join(phrase.core.iter().filter(|token| !literal.contains(token)))
}

/// Parts a label from its value: in "year 1999" or "user bob", the word that the screen uses too is the label.
pub fn split(phrase: &Phrase, state: &State, by_any_text: bool) -> (String, String) {
    if let Some(literal) = phrase.literal().filter(|_| phrase.is_quoted() || by_any_text && phrase.link != "with") {
        return (label(phrase), join(literal));
    }
    let seen = state.items.iter().chain(state.history.iter().flat_map(|past| &past.item));
    let labels = seen.filter(|item| item.in_content && (by_any_text || item.takes_text()));
    let labels: Vec<_> = labels.map(|item| Words::new(&item.text)).filter(|label| label.len() < 4).collect();
    let is_label = |token: &&Token| {
        let word = Words::new(&token.text);
        token.is(": is") || labels.iter().any(|label| word.share_in(label) > 0.8)
    };
    let tokens = phrase.tokens.as_slice();
    let start = tokens.iter().take(tokens.len().saturating_sub(1)).take_while(is_label).count();
    let trailing =
        tokens.iter().skip(start + 1).rev().take_while(is_label).filter(|_| by_any_text && start == 0).count();
    let end = tokens.len() - trailing;
    (join(tokens[..start].iter().chain(&tokens[end..])), join(&tokens[start..end]))
}

/// What another field holds: "the billing address", "the text in the second box".
fn held(phrases: &[&Phrase], state: &State) -> Option<String> {
    let source = Target::of(phrases.iter().rfind(|phrase| phrase.shape.is_some()).unwrap_or(phrases.first()?));
    let is_pointed_at =
        phrases[0].definite && phrases.iter().all(|phrase| phrase.literal().is_none_or(|_| phrase.shape.is_some()));
    let is_filled = |item: &&Item| item.value.as_ref().is_some_and(|value| !value.trim().is_empty());
    let fields = state.items.iter().filter(|item| item.in_content && item.role.holds_value()).filter(is_filled);
    let fields = fields.filter(|item| source.shape.is_none_or(|shape| shape == Shape::Field || shape.fits(item)));
    let likeness =
        |item: &Item| source.names.iter().map(|name| name.likeness(&Words::new(&item.text))).fold(0.0, f64::max);
    let mut fields: Vec<_> = fields.collect();
    let field = match source.rank {
        Some(Rank::Nth(nth)) if source.shape.is_some() => fields.get(nth).copied(),
        Some(Rank::Last) if source.shape.is_some() => fields.pop(),
        _ if source.shape.is_some() && source.names.iter().all(Words::is_vague) => fields.first().copied(),
        _ => fields
            .into_iter()
            .rev()
            .filter(|item| likeness(item) > 0.6)
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b))),
    };
    field.filter(|_| is_pointed_at)?.value.clone()
}

/// In a table, what stands under this header in the row that has this name.
fn cell(header: &str, row: &str, state: &State) -> Option<String> {
    let row = Words::new(row);
    let name = state.items.iter().find(|item| item.in_content && row.likeness(&Words::new(&item.text)) > 0.75)?;
    Some(under(&Words::new(header), name, &state.items.iter().collect::<Vec<_>>())?.text.clone())
}

/// The item in the row of `item` that stands in the column with this header.
pub fn under<'a>(header: &Words, item: &Item, all: &[&'a Item]) -> Option<&'a Item> {
    let says = |other: &&Item| {
        let text = Words::new(&other.text);
        header.share_in(&text) > 0.7 || text.share_in(header) >= 0.5
    };
    let mut headers = all.iter().copied().filter(|other| other.role == Role::ColumnHeader && !header.is_empty());
    let column = headers.find(says)?.bounds;
    let is_below = |cell: &&Item| cell.bounds.x < column.right() && column.x < cell.bounds.right();
    let cells = all.iter().copied().filter(|cell| cell.bounds.is_level_with(item.bounds));
    cells.filter(|cell| cell.role != Role::ColumnHeader).find(is_below)
}

/// The value that the screen shows under this name: after it on its line, or in the next cell of its row.
fn read(name: &str, state: &State) -> Option<String> {
    let name = Words::new(name);
    let texts = || state.items.iter().filter(|item| item.in_content && !item.role.is_control());
    let values = texts().filter_map(|item| {
        let inline = item.text.split_once(": ").or_else(|| item.text.split_once(" is "));
        let (key, value) = inline.unwrap_or((&item.text, ""));
        let likeness = name.likeness(&Words::new(key));
        if likeness < 0.75 {
            return None;
        }
        let beside = state.items.iter().filter(|other| other.bounds.is_level_with(item.bounds));
        let next = beside.filter(|other| other.bounds.x >= item.bounds.right() - 2).min_by_key(|other| other.bounds.x);
        let next = next.and_then(|next| if next.role.is_control() { next.value.as_deref() } else { Some(&next.text) });
        let value = if inline.is_some() { value.trim_end_matches('.') } else { next? };
        (!value.is_empty()).then_some((likeness, value))
    });
    let best = values.reduce(|best, other| if other.0 > best.0 { other } else { best });
    best.map(|(_, value)| value.trim().to_owned())
}
