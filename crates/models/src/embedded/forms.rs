//! A deed that comes with text, such as a search or a new folder: begin, fill in, commit.

use clicker_screen::{Item, Role, State};

use super::grammar::Clause;
use super::intent::{Act, Entry, Intent, Pattern, Target};
use super::lexicon::{COMMITS, KINDS, NAMING, Rank, Shape, Verb, has};
use super::phrase::Phrase;
use super::slots::Slots;
use super::tokens::join;
use super::values::{split, spoken, typed};
use super::when;
use super::words::Words;

/// Deeds whose form is a message.
pub const LETTERS: &str = "reply respond answer comment post compose send";

/// The steps around `entries`. `begin` is the deed's control.
pub fn steps(clause: &Clause, mut begin: Target, entries: Vec<Intent>) -> Vec<Intent> {
    // "The cheapest" can only be told once the form has brought up what there is.
    let is_picked = clause.verb == Some(Verb::Search) || has("book reserve", &clause.said);
    let pick = begin.rank.take_if(|_| is_picked).map(|rank| {
        Intent::click(Target {
            rank: Some(rank),
            places: Vec::new(),
            said: begin.deed.clone().unwrap_or_default(),
            ..begin.clone()
        })
    });
    begin.rank.take_if(|rank| *rank == Rank::All);
    let mut commit = Target {
        shape: Some(Shape::BUTTON),
        places: Vec::new(),
        deed: None,
        rank: None,
        count: None,
        choice: None,
        ..begin.clone()
    };
    let searches = clause.verb == Some(Verb::Search);
    let others: &[&str] = if searches || pick.is_some() { &["search", "go", "submit"] } else { &COMMITS };
    others.iter().for_each(|name| commit.name(name));
    if has("reply respond answer forward compose", &clause.said) {
        commit.name("send");
        commit.name("post");
        commit.name(&format!("send {}", clause.said));
    }
    if pick.is_some() {
        commit.name("find");
    }
    let names: Vec<_> = commit.names.iter().map(|name| name.text.as_str()).collect();
    commit.said = Words::new(&names.join(" "));
    // "Save" would not ask for the name that "save as" comes with.
    if begin.names.first().is_some_and(|name| name.text.ends_with(" as")) {
        begin.names.truncate(1);
    }
    if clause.said == "share" {
        begin.name("forward");
        commit.name("send");
    }
    if clause.said == "send" {
        begin.name("compose");
        begin.said = Words::new(&format!("{} compose", begin.said.text));
    }

    let entries = entries.into_iter().flat_map(|entry| if searches { vec![entry] } else { completed(entry) });
    let (begin, commit) = (Intent::new(Act::Begin, begin), Intent::new(Act::Commit, commit));
    [begin].into_iter().chain(entries).chain([commit]).chain(pick).collect()
}

/// The entry, and then the suggestion that its field may offer.
pub fn completed(write: Intent) -> Vec<Intent> {
    let completion = write.text().filter(|text| !text.is_empty()).map(|text| {
        let patterns = vec![Pattern::Contains(text.to_owned())];
        Target {
            patterns,
            shape: Some(Shape::CHOICE),
            loose: true,
            names: vec![Words::new(text)],
            ..Default::default()
        }
    });
    [write].into_iter().chain(completion.map(|target| Intent::new(Act::Complete, target))).collect()
}

/// The texts that a deed comes with, and the phrases that are left to say which thing it is done to.
pub fn entries(clause: &Clause, slots: &Slots, state: &State) -> (Vec<Intent>, Vec<Phrase>) {
    let entry = |label: &str, text| Entry { text: Some(text), field: Target { loose: true, ..Target::named(label) } };
    let write = |Entry { text, field }| Intent::write(text, field);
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
        if query.len() < 2 && clause.said != "find"
            || typed(state).any(|typed| typed == text)
            || !in_parts && clause.said != "find" && (fields.len() < 2 || has_search_box)
        {
            return (Vec::from_iter((!text.is_empty()).then(|| write(entry("search", text)))), Vec::new());
        }
    }
    // "Add milk" has nothing to pick on a screen that does not say milk, and has a field beside its Add button.
    let is_new = |phrase: &Phrase| {
        let name = Words::new(&phrase.name());
        let adds = |item: &Item| {
            let is_beside = fields.iter().any(|field| field.bounds.is_level_with(item.bounds));
            item.role == Role::Button && item.text.to_lowercase().starts_with(&clause.said) && is_beside
        };
        let says = |item: &Item| !item.takes_text() && name.share_in(&Words::new(&item.text)) > 0.8;
        !name.is_vague() && state.items.iter().any(adds) && !state.items.iter().any(says)
    };
    // Where each row has a button for the deed, "with Ann" says which row.
    let does_it =
        |item: &&Item| item.role == Role::Button && !item.row.is_empty() && item.text.to_lowercase() == clause.said;
    let is_by_row = state.items.iter().filter(does_it).count() > 1
        || state.history.iter().flat_map(|past| &past.item).any(|item| does_it(&item));
    let mut ticks = Vec::new();
    let (mut entries, mut others, mut link) = (Vec::<Intent>::new(), Vec::new(), "");
    for (at, phrase) in clause.phrases.iter().enumerate() {
        link = if phrase.listed && phrase.link.is_empty() { link } else { &phrase.link };
        // "Portland, OR" is one value.
        let goes_on = phrase.listed
            && phrase.link.is_empty()
            && phrase
                .tokens
                .iter()
                .all(|token| token.literal && token.text.starts_with(char::is_uppercase) && !token.quoted);
        let last = entries.last_mut().and_then(|last| last.entry.as_mut()?.text.as_mut());
        if let Some(text) = last.filter(|_| goes_on && has("from to in at near", link)) {
            *text = format!("{text}, {}", join(&phrase.tokens));
            continue;
        }
        let is_extra = at > 0
            && (has("with for", link) || phrase.listed && phrase.tokens[0].count().is_some())
            && !phrase.is_quoted();
        if let Some(given) = slots.given(&phrase.tokens).or_else(|| slots.tick(&phrase.tokens)).filter(|_| is_extra) {
            entries.push(given);
            continue;
        }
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
            _ if has(NAMING, link) && !phrase.is_quoted() => (String::new(), join(&phrase.tokens)),
            _ if phrase.literal().is_none() && at == 0 && !searches => (String::new(), join(&phrase.tokens)),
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
        let is_subject = at == 0 && phrase.link.is_empty() && phrase.literal().is_none() && clause.said == "find";
        let is_value = searches && !is_subject
            || clause.said == "name" && phrase.literal().is_some()
            || typed(state).any(|typed| typed.split(", ").next() == Some(&text) || typed == text)
            || (phrase.date().is_some() || when::time(&text).is_some()) && slots.takes_dates()
            || at == 0 && !phrase.definite && is_new(phrase)
            || has("with as using", link)
                && !(is_by_row && link == "with" && !has(LETTERS, &clause.said))
                && phrase.rank.is_none()
                && (phrase.literal().is_some() || !phrase.definite)
            || has(NAMING, link) && (at + 1 == clause.phrases.len() || clause.phrases[at + 1].link != "to")
            || link == "to"
                && at > 0
                && has("rename forward send", &clause.said)
                && !phrase.tokens[0].is("someone somebody")
            || phrase.literal().is_some() && !(phrase.definite && at == 0) && fields.iter().any(says)
            || phrase.is_quoted() && !is_shown() && !was_aimed_at();
        if is_value {
            let mut entry = entry(&label.text, text);
            entry.field.names.retain(|name| !name.is_empty());
            if !label.is_empty() {
                entry.field.name(&format!("{} {}", clause.said, label.text));
            }
            if entry.text.as_ref().is_some_and(|text| text.contains('@') && !text.contains(' ')) {
                entry.field.name("email");
            }
            if clause.said == "replace" && at == 0 {
                entry.field = Target { loose: true, ..Target::named("search for") };
            }
            entry.field.shape = (!has(LETTERS, &clause.said)).then_some(Shape::Line);
            entries.push(write(entry));
            // In `tell Ann "no"`, the name says to whom.
            let names: Vec<_> = phrase.core.iter().filter(|token| token.literal && !token.quoted).cloned().collect();
            if phrase.is_quoted() && !names.is_empty() && has("reply respond answer", &clause.said) {
                others.push(Phrase { tokens: names.clone(), core: names, ..phrase.clone() });
            }
        } else {
            // "A public list" asks for the box that makes it so.
            let qualities = phrase
                .core
                .iter()
                .rev()
                .skip(1)
                .filter(|word| at == 0 && !word.literal && has("create add book reserve find", &clause.said));
            ticks.extend(slots.given(&phrase.tokens).filter(|_| at == 0 && has("book reserve", &clause.said)));
            ticks.extend(qualities.filter_map(|word| slots.tick(std::slice::from_ref(word))));
            others.push(phrase.clone());
        }
    }
    if !entries.is_empty() {
        entries.extend(ticks);
    }
    (entries, others)
}
