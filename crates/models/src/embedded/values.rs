//! The text that a goal wants typed: given in it, or pointed at and read off the screen.

use clicker_screen::{Item, Kind, State};

use super::grammar::{Clause, Phrase, Token, join};
use super::intent::{Entry, Target};
use super::lexicon::{KINDS, NAMING, Shape, Verb, has};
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
    if !head.definite {
        let (label, text) = if phrases.len() == 1 { split(head, state, false) } else { (String::new(), spoken) };
        return (label, Some(text));
    }
    let names = [spoken].into_iter().chain(phrases.iter().rev().map(|phrase| phrase.name()));
    let given =
        || head.literal().map(join).or_else(|| Some(split(head, state, true)).filter(|s| !s.0.is_empty()).map(|s| s.1));
    let own = || Words::new(&head.name()).mentions("email e").then(|| OWN_EMAIL.to_owned());
    let mut read = names.filter_map(|name| read(&name, state));
    (label(head), read.next().or_else(given).or_else(own))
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

/// The texts that a deed comes with, and the phrases that are left to say which thing it is done to.
pub fn for_form(clause: &Clause, state: &State) -> (Vec<Entry>, Vec<Phrase>) {
    let entry = |label: &str, text| Entry { text: Some(text), field: Target { loose: true, ..Target::named(label) } };
    let fields: Vec<_> = state.items.iter().filter(|item| item.in_content && item.takes_text()).collect();
    let searches = clause.verb == Some(Verb::Search);
    if searches {
        let start = clause.phrases.iter().position(|phrase| has("for by", &phrase.link)).unwrap_or(0);
        let query = clause.phrases[start..].iter().take_while(|phrase| phrase.shape.is_none() || phrase.link == "for");
        let query: Vec<_> = query.collect();
        let has_search_box = fields.iter().any(|field| Words::new("search").share_in(&Words::new(&field.text)) > 0.8);
        let quoted: Vec<_> = query.iter().filter(|phrase| phrase.is_quoted()).collect();
        let text = if let [only] = quoted.as_slice() { only.name() } else { spoken(&query) };
        let in_parts = typed(state).any(|typed| typed != text && query.iter().any(|p| join(&p.tokens).contains(typed)));
        if query.len() < 2
            || typed(state).any(|typed| typed == text)
            || !in_parts && (fields.len() < 2 || has_search_box)
        {
            return (Vec::from_iter((!text.is_empty()).then(|| entry("search", text))), Vec::new());
        }
    }
    let (mut entries, mut others, mut link) = (Vec::new(), Vec::new(), "");
    for (at, phrase) in clause.phrases.iter().enumerate() {
        link = if phrase.listed && phrase.link.is_empty() { link } else { &phrase.link };
        // Of "Italian restaurants", a field that asks for the kind takes only "Italian".
        let kind = fields.iter().find(|field| searches && at == 0 && Words::new(&field.text).mentions(KINDS));
        let (label, text) = match (kind, phrase.tokens.as_slice()) {
            (Some(field), [kind @ .., things]) if !kind.is_empty() && !things.literal && things.text.ends_with('s') => {
                (field.text.clone(), join(kind))
            }
            (_, tokens)
                if clause.said == "name"
                    && !phrase.is_quoted()
                    && let Some(start) = tokens.iter().position(|token| token.literal) =>
            {
                ("name".to_owned(), join(&tokens[start..]))
            }
            _ => split(phrase, state, true),
        };
        let role = match link {
            "saying" | "says" => "message",
            _ if has(NAMING, link) => "name",
            _ => link,
        };
        let label = Words::new(&format!("{role} {label}"));
        let says = |item: &&Item| label.likeness(&Words::new(&item.text)) > 0.7;
        let is_shown = || state.items.iter().any(|item| !item.takes_text() && item.text == text);
        let was_aimed_at = || state.history.iter().flat_map(|past| &past.item).any(|item| item.text == text);
        let is_value = searches
            || clause.said == "name" && phrase.literal().is_some()
            || typed(state).any(|typed| typed == text)
            || has("with as using", link) && (phrase.literal().is_some() || !phrase.definite)
            || has(NAMING, link) && (at + 1 == clause.phrases.len() || clause.phrases[at + 1].link != "to")
            || link == "to"
                && at > 0
                && has("rename forward send", &clause.said)
                && !phrase.tokens[0].is("someone somebody")
            || phrase.literal().is_some() && fields.iter().any(says)
            || phrase.is_quoted() && !is_shown() && !was_aimed_at();
        if is_value {
            let mut entry = entry(&label.text, text);
            entry.field.names.retain(|name| !name.is_empty());
            if !label.is_empty() {
                entry.field.name(&format!("{} {}", clause.said, label.text));
            }
            entry.field.shape = (!has("reply respond comment post compose send", &clause.said)).then_some(Shape::Line);
            entries.push(entry);
        } else {
            others.push(phrase.clone());
        }
    }
    (entries, others)
}

fn typed(state: &State) -> impl Iterator<Item = &str> {
    state.history.iter().filter(|past| past.kind == Kind::TypeText).filter_map(|past| past.text.as_deref())
}

/// The phrases as they were said.
fn spoken(phrases: &[&Phrase]) -> String {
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
fn split(phrase: &Phrase, state: &State, by_any_text: bool) -> (String, String) {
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
