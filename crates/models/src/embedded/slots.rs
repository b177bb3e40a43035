//! Reads a clause against the screen's own fields. Where it names one, what is left of it is the value, however the
//! sentence is built: "2 children", "a twin room", "first name Ada".

use std::ops::Range;

use clicker_screen::{Item, Role, State};

use super::grammar::Clause;
use super::intent::{Act, Entry, Intent, Target};
use super::lexicon::{self, DETERMINERS, GRAVE, IDLE, NAMING, PREPOSITIONS, PRONOUNS, Rank, SORTS, Shape, Verb, has};
use super::likeness::LIKE;
use super::tokens::{Token, join};
use super::words::Words;
use super::{pickers, when};

const MAX_NAME_WORDS: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Takes {
    Text,
    Number,
    Date,
    Choice,
    Tick,
}

/// Something that holds a value: a field, a list, a group of radio buttons, a date in parts or a box.
struct Slot<'a> {
    name: Words,
    takes: Takes,
    items: Vec<&'a Item>,
}

/// Those on the screen, and those that the run has used.
pub struct Slots<'a> {
    state: &'a State,
    all: Vec<Slot<'a>>,
}

impl<'a> Slots<'a> {
    pub fn of(state: &'a State) -> Self {
        let mut all: Vec<Slot> = Vec::new();
        let used = state.history.iter().flat_map(|past| &past.item);
        for item in state.items.iter().chain(&state.offscreen).chain(used).filter(|item| item.in_content) {
            let own = Words::new(&item.text);
            let group = || Words::new(item.group.as_deref().unwrap_or_default());
            let is_part = |other: &&Item| pickers::part(other).is_some() && other.group == item.group;
            let is_date =
                || own.mentions("date birthday datepicker") || when::form(item).is_some() || !item.takes_text();
            let (name, takes) = match item.role {
                _ if is_part(&item)
                    && (item.role == Role::SpinButton || state.items.iter().filter(is_part).count() > 1) =>
                {
                    (group(), Takes::Date)
                }
                _ if own.mentions("search filter") && item.takes_text() => continue,
                Role::Radio => (group(), Takes::Choice),
                Role::Checkbox | Role::Toggle => (own, Takes::Tick),
                Role::Slider | Role::SpinButton => (own, Takes::Number),
                Role::Dropdown if !item.takes_text() => (own, Takes::Choice),
                Role::TextField if is_date() => (own, Takes::Date),
                Role::TextField | Role::Dropdown => (own, Takes::Text),
                _ => continue,
            };
            match all.iter_mut().find(|slot| slot.name == name && slot.takes == takes) {
                Some(slot) if slot.items.iter().any(|other| other.text == item.text) => {}
                Some(slot) => slot.items.push(item),
                None => all.push(Slot { name, takes, items: vec![item] }),
            }
        }
        let counters = pickers::counters(&state.items).into_iter();
        all.extend(counters.map(|it| Slot { name: Words::new(&it.name), takes: Takes::Number, items: Vec::new() }));
        Self { state, all }
    }

    pub fn takes_dates(&self) -> bool {
        self.all.iter().any(|slot| slot.takes == Takes::Date)
    }

    /// The clause as a list of values for slots. None unless it gives at least one.
    pub fn read(&self, clause: &Clause) -> Option<Vec<Intent>> {
        let is_known = lexicon::verb(&clause.said).is_some();
        let is_command = |item: &Item| item.role.is_control() && item.text.to_lowercase().starts_with(&clause.said);
        let may_take = |takes: Takes, value: &[Token]| match clause.verb {
            Some(Verb::Set | Verb::Write) => true,
            Some(Verb::Do) if is_known => takes == Takes::Number && !has(GRAVE, &clause.said),
            None | Some(Verb::Do | Verb::Choose | Verb::Switch(true)) => takes != Takes::Text || value[0].literal,
            _ => false,
        };
        if has("clear empty erase", &clause.said)
            || has("delete remove", &clause.said) && clause.phrases.iter().any(|phrase| phrase.shape.is_some())
        {
            let (slot, span) =
                self.mention(&clause.rest).filter(|(slot, _)| matches!(slot.takes, Takes::Text | Takes::Date))?;
            let is_all = trimmed(&clause.rest[..span.start]).is_empty() && trimmed(&clause.rest[span.end..]).is_empty();
            return is_all.then(|| vec![Intent::write(Some(String::new()), Target::named(&slot.name.text))]);
        }
        if has("increase raise decrease lower reduce", &clause.said) {
            return self.shifted(clause).map(|intent| vec![intent]);
        }
        if clause.verb == Some(Verb::Do) && self.state.items.iter().any(is_command) {
            return None;
        }
        let parts = |token: &Token| !token.bound && token.is(", and but");
        let (mut intents, mut values): (Vec<Intent>, _) = (Vec::new(), 0);
        for tokens in clause.rest.split(parts).filter(|tokens| !tokens.is_empty()) {
            let (own, extra) = tokens.split_at(self.extra(tokens));
            if let Some(intent) = self.value(own, &may_take) {
                values += 1;
                intents.push(intent);
            } else if !own.is_empty() {
                let named = || Intent::new(Act::Switch(true), Target::named(&join(trimmed(own))));
                intents.push(self.tick(own).or_else(|| clause.verb.is_none().then(named))?);
            }
            intents.extend(self.tick(extra));
        }
        (values > 0).then_some(intents)
    }

    /// "Increase the quantity by 2" counts from what the field held before the run touched it.
    fn shifted(&self, clause: &Clause) -> Option<Intent> {
        let (slot, _) = self.mention(&clause.rest).filter(|(slot, _)| slot.takes == Takes::Number)?;
        let step = clause.phrases.iter().find(|phrase| phrase.link == "by")?.tokens[0].count()? as f64;
        let mut fields = self.state.history.iter().flat_map(|past| &past.item).chain(slot.items.iter().copied());
        let held: f64 = fields.find(|item| item.text == slot.name.text)?.value.as_ref()?.parse().ok()?;
        let wanted = if has("increase raise", &clause.said) { held + step } else { held - step };
        Some(Intent::set(&wanted.to_string(), &slot.name.text))
    }

    /// Where "with breakfast" starts, or else the end.
    fn extra(&self, tokens: &[Token]) -> usize {
        let starts = |&at: &usize| tokens[at].is("with without") && self.tick(&tokens[at..]).is_some();
        (0..tokens.len()).find(starts).unwrap_or(tokens.len())
    }

    /// The box or radio button that the words name, ticked unless they say no.
    pub fn tick(&self, tokens: &[Token]) -> Option<Intent> {
        let is_no = |token: &&Token| token.is("no without not");
        let name = Words::new(&join(trimmed(tokens).iter().filter(|token| !is_no(token))));
        let switches = self.all.iter().flat_map(|slot| &slot.items).filter(|item| !item.role.holds_value());
        let fits = |item: &&&Item| !name.is_vague() && name.share_in(&Words::new(&item.text)) > 0.8;
        let label = &switches.clone().find(fits).filter(|_| tokens.iter().all(|token| !token.quoted))?.text;
        Some(Intent::new(Act::Switch(!tokens.iter().any(|token| is_no(&token))), Target::named(label)))
    }

    /// The slot that the words name, with the rest of them as its value.
    pub fn given(&self, tokens: &[Token]) -> Option<Intent> {
        self.value(tokens, &|takes, _| takes != Takes::Text)
    }

    fn value(&self, tokens: &[Token], may_take: &dyn Fn(Takes, &[Token]) -> bool) -> Option<Intent> {
        let whole = Words::new(&join(tokens));
        let is_label = |item: &Item| {
            !item.role.holds_value() && item.role.is_control() && whole.likeness(&Words::new(&item.text)) > 0.9
        };
        let (slot, span) = self.mention(tokens).filter(|_| !self.state.items.iter().any(is_label))?;
        let (before, after) = (trimmed(&tokens[..span.start]), trimmed(&tokens[span.end..]));
        let quoted = tokens.iter().position(|token| token.quoted).map(|at| &tokens[at..=at]);
        let value = quoted.unwrap_or(if after.is_empty() { before } else { after });
        let answers = |word: &str| slot.items.iter().any(|item| item.text.eq_ignore_ascii_case(word));
        if value.is_empty() {
            // A question with Yes and No under it.
            return answers("yes")
                .then(|| Intent::set("Yes", &slot.name.text))
                .filter(|_| may_take(slot.takes, tokens));
        }
        // More is said than a name and a value, so this is not all that is meant.
        let is_more = quoted.is_none() && !before.is_empty() && !after.is_empty();
        let is_pointer = value.iter().any(|token| !token.literal && Rank::named(&token.lower).is_some());
        let text = match (slot.takes, value) {
            (Takes::Number, [only]) => only.count().map_or(only.text.clone(), |count| count.to_string()),
            _ => join(value),
        };
        let suits = match slot.takes {
            Takes::Number => value.len() <= 2 && text.contains(|c: char| c.is_ascii_digit()),
            Takes::Date => when::date(&text, self.state).is_some() || when::time(&text).is_some(),
            _ => !is_more && !is_pointer && (value[0].literal || !Words::new(&text).is_vague()),
        };
        (suits && may_take(slot.takes, value)).then(|| Intent::set(&text, &slot.name.text))
    }

    /// The slot whose name some words in a row are most like, and where they are.
    fn mention(&self, tokens: &[Token]) -> Option<(&Slot<'a>, Range<usize>)> {
        let ends = |start: usize| (start + 1..=tokens.len().min(start + MAX_NAME_WORDS)).map(move |end| start..end);
        let is_tight = |span: &Range<usize>| {
            let words = &tokens[span.clone()];
            !is_glue(&words[0]) && !words.iter().any(|token| token.quoted || token.text.contains('@'))
        };
        let mut best = None;
        for span in (0..tokens.len()).flat_map(ends).filter(is_tight) {
            let said = Words::new(&join(&tokens[span.clone()]));
            for slot in self.all.iter().filter(|slot| slot.takes != Takes::Tick) {
                let likeness = said.likeness(&slot.name);
                let is_part = likeness >= 0.85 || likeness >= LIKE && said.share_in(&slot.name) >= 0.8;
                if is_part && best.as_ref().is_none_or(|&(most, _, _)| likeness > most) {
                    best = Some((likeness, slot, span.clone()));
                }
            }
        }
        best.map(|(_, slot, span)| (slot, span))
    }

    /// An entry as its slot takes it: a date in its parts, a choice from its list, a number without its unit.
    /// `used` are the slots that earlier entries went to.
    pub fn fitted(&self, intent: Intent, used: &mut Vec<usize>) -> Vec<Intent> {
        let Some(Entry { text: Some(text), field }) = &intent.entry else { return vec![intent] };
        let fit = |slot: &Slot| field.names.iter().map(|name| name.likeness(&slot.name)).fold(0.0, f64::max);
        let slots = || self.all.iter().enumerate().filter(|(_, slot)| slot.takes != Takes::Tick);
        let named = slots().rev().filter(|(_, slot)| fit(slot) >= LIKE).max_by(|a, b| fit(a.1).total_cmp(&fit(b.1)));
        let parts = |slot: &Slot<'a>| pickers::in_parts(text, &slot.items, self.state);
        let is_dated = |slot: &Slot<'a>| {
            let is_whole = slot.items.iter().all(|item| pickers::part(item).is_none());
            slot.takes == Takes::Date && (parts(slot).is_some() || is_whole && when::date(text, self.state).is_some())
        };
        let is_open = field.loose || field.names.iter().all(|name| name.is_vague() || name.mentions("date time day"));
        let free = || slots().find(|(at, slot)| is_open && is_dated(slot) && !used.contains(at));
        let Some((at, slot)) = named.filter(|(_, slot)| fit(slot) > 0.9).or_else(free).or(named) else {
            return vec![intent];
        };
        used.push(at);
        match (slot.takes, parts(slot)) {
            (Takes::Date, Some(parts)) => {
                let part = |(item, text): (&Item, String)| match item.role {
                    Role::Dropdown => Intent::set(&text, &item.text),
                    _ => Intent::write(Some(text), Target::named(&item.text)),
                };
                parts.into_iter().map(part).collect()
            }
            (Takes::Date, None) if is_dated(slot) => {
                vec![Intent::write(Some(text.clone()), Target::named(&slot.name.text))]
            }
            (Takes::Choice, _) if intent.target.is_none() && !field.loose => vec![Intent::set(text, &slot.name.text)],
            (Takes::Number, _) => {
                let number = text.trim_matches(|c: char| !c.is_ascii_digit() && c != '-');
                let end = [("max maximum full", "maximum"), ("min minimum", "minimum")]
                    .into_iter()
                    .find(|(said, _)| has(said, text));
                let text =
                    end.map(|(_, end)| end.to_owned()).or(Token::word(text).count().map(|count| count.to_string()));
                vec![Intent::write(text.or(Some(number.to_owned()).filter(|number| !number.is_empty())), field.clone())]
            }
            _ => vec![intent],
        }
    }
}

/// Whether it only joins a name to its value.
fn is_glue(token: &Token) -> bool {
    let is_listed =
        [DETERMINERS, PREPOSITIONS, PRONOUNS, IDLE, NAMING, ": = should must"].iter().any(|list| token.is(list));
    is_listed && !token.literal
}

fn trimmed(tokens: &[Token]) -> &[Token] {
    let is_idle = |token: &Token| {
        is_glue(token)
            || !token.literal && (token.is(SORTS) || token.is("date") || Shape::named(&token.lower).is_some())
    };
    let start = tokens.iter().position(|token| !is_idle(token)).unwrap_or(tokens.len());
    &tokens[start..tokens.iter().rposition(|token| !is_idle(token)).map_or(start, |last| last + 1)]
}
