//! What a goal asks for, one step at a time: the representation that everything after the grammar works on.

use std::fmt;

use clicker_screen::Kind;
use jiff::civil::Date;

use super::lexicon::{EXCEPTIONS, FIELD_NAMES, Measure, PATTERNS, Rank, SORTS, Shape, has};
use super::phrase::Phrase;
use super::tokens::join;
use super::words::Words;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Act {
    Point(Kind),
    /// Go there, by a click, a double click or the browser, unless already there.
    Open,
    /// Leave it on or off, chosen or not.
    Switch(bool),
    Key(Kind),
    /// Have it on the screen.
    Read,
    /// Bring up the form that the next intents fill in, unless it is up already.
    Begin,
    /// Finish that form, by its button or else by Enter.
    Commit,
    /// Take the completion that a field offers for what was typed, if it offers one.
    Complete,
    /// Confirm what was entered or chosen, if the screen asks for no more than that.
    Confirm,
    /// Say yes, if the screen asks whether the deed was meant.
    Affirm,
}

impl Act {
    /// Whether the goal left it unsaid, so that one action may meet both it and the intent that says it.
    pub fn is_implied(self) -> bool {
        matches!(self, Self::Commit | Self::Complete | Self::Confirm | Self::Affirm)
    }
}

/// Where a target is, or whose: a row, a group, a menu.
#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    pub words: Words,
    pub shape: Option<Shape>,
    /// A proper name: a target that is not there is the wrong one.
    pub strict: bool,
    /// The day that it stands for, however the screen spells that.
    pub date: Option<Date>,
}

/// A part of a label, in any case.
#[derive(Debug, Clone, PartialEq)]
pub enum Pattern {
    Starts(String),
    Ends(String),
    Contains(String),
}

impl Pattern {
    pub fn fits(&self, label: &str) -> bool {
        let label = label.to_lowercase();
        match self {
            Self::Starts(part) => label.starts_with(&part.to_lowercase()),
            Self::Ends(part) => label.ends_with(&part.to_lowercase()),
            Self::Contains(part) => label.contains(&part.to_lowercase()),
        }
    }
}

/// A description of an item.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Target {
    /// What its label may be. With none, any label will do.
    pub names: Vec<Words>,
    /// The label, where the goal spells it out.
    pub spelling: Option<String>,
    /// That spelling is in quotes, so a near miss is the last resort.
    pub quoted: bool,
    /// The names are only a hint, and another label will do.
    pub loose: bool,
    /// The goal says that the label is another word for it.
    pub is_akin: bool,
    /// What it is to do, where the goal says that instead of which gesture to make.
    pub deed: Option<Words>,
    /// All that the goal says of it, to notice a label that says otherwise.
    pub said: Words,
    pub shape: Option<Shape>,
    pub rank: Option<Rank>,
    /// What it is ranked by, where the goal says: "the most likes".
    pub by: Words,
    /// How many come before it in that rank.
    pub skip: usize,
    /// How many are meant, if several but not all.
    pub count: Option<usize>,
    /// An entry of a list that would do the deed by being picked: "ship it to Norway".
    pub choice: Option<Words>,
    pub places: Vec<Place>,
    pub patterns: Vec<Pattern>,
    pub except: Vec<Words>,
}

impl Target {
    pub fn named(name: &str) -> Self {
        Self { names: vec![Words::new(name)], said: Words::new(name), ..Default::default() }
    }

    /// The thing that a phrase speaks of.
    pub fn of(phrase: &Phrase) -> Self {
        let (name, whole) = (phrase.name(), join(&phrase.tokens));
        let mut target = Self { shape: phrase.shape, said: Words::new(&whole), ..Default::default() };
        target.rank_as(phrase);
        let literal = phrase.literal().map(join);
        // "The third search result" is found by counting, whatever it says.
        let counted =
            phrase.rank.is_some_and(|rank| rank != Rank::All) && phrase.core.last().is_some_and(|noun| noun.is(SORTS));
        let is_field = matches!(phrase.shape, Some(Shape::Field | Shape::Line | Shape::Area));
        let is_field_name = is_field && phrase.rank.is_none() && Words::new(&name).mentions(FIELD_NAMES);
        if literal.is_some() || is_field_name || !(counted || Words::new(&name).is_vague()) {
            target.name(&name);
            if !phrase.is_quoted() {
                target.name(&whole);
                // "The pricing page" is labelled "Pricing".
                if let [name @ .., sort] = phrase.core.as_slice()
                    && (sort.is(SORTS) || phrase.rank.is_some() && sort.lower.ends_with('s'))
                    && !Words::new(&join(name)).is_vague()
                {
                    target.name(&join(name));
                }
            }
            if let Some(last) = phrase.core.iter().rposition(|word| !word.is(SORTS)).filter(|_| !phrase.is_quoted()) {
                target.name(&join(&phrase.core[..=last]));
            }
            target.is_akin = phrase.is_akin;
            target.spelling = literal.filter(|literal| *literal == name);
            target.quoted = phrase.is_quoted();
        } else if phrase.core.iter().any(|noun| noun.is("section panel")) {
            target.shape = target.shape.or(Some(Shape::Fold));
        } else if target.shape.is_none() && target.rank.is_none() {
            target.name(&whole);
        }
        target
    }

    /// The first rank that is said holds. "Three of them" are any three.
    fn rank_as(&mut self, phrase: &Phrase) {
        self.count = self.count.or(phrase.count);
        if self.rank.is_none_or(|rank| rank == Rank::All && self.count.is_some()) {
            (self.rank, self.skip) = (phrase.rank.or(self.count.map(|_| Rank::All)), phrase.skip);
        }
    }

    /// How many items it stands for. None for all that there are.
    pub fn many(&self) -> Option<usize> {
        self.count.or((self.rank != Some(Rank::All)).then_some(1))
    }

    pub fn name(&mut self, name: &str) {
        let name = Words::new(name);
        if !name.is_empty() && !self.names.contains(&name) {
            self.names.push(name);
        }
    }

    /// Whether it asks only to back out, which Escape does where no button says so.
    pub fn backs_out(&self) -> bool {
        self.said.text == "cancel"
    }

    /// Narrows it by what is said around it: "in the Bills folder", "that ends in .pdf", "except Spam".
    pub fn within<'a>(mut self, phrases: impl IntoIterator<Item = &'a Phrase>) -> Self {
        for phrase in phrases {
            let name = phrase.name();
            if has(PATTERNS, &phrase.link) {
                let pattern = match phrase.link.as_bytes()[0] {
                    b'e' => Pattern::Ends,
                    b'c' => Pattern::Contains,
                    _ => Pattern::Starts,
                };
                self.patterns.push(pattern(name));
                self.names.retain(|name| !name.is_vague());
            } else if has(EXCEPTIONS, &phrase.link) {
                self.except.push(Words::new(&name));
            } else if matches!(phrase.rank, Some(Rank::Least(Measure::Number) | Rank::Most(Measure::Number))) {
                self.rank_as(phrase);
                self.by =
                    Some(Words::new(&name)).filter(|by| !by.is_vague() || name.ends_with('s')).unwrap_or_default();
            } else {
                self.rank_as(phrase);
                let literal = phrase.literal().map(join);
                let words = Words::new(literal.as_ref().unwrap_or(&name));
                let words = if literal.is_none() && words.is_vague() { Words::default() } else { words };
                // Of "the Oak dowel" only "Oak" is sure to be a name, but the rest tells it from the Oak shelf.
                let whole = Words::new(&name);
                let is_longer = literal.is_some() && phrase.date().is_none() && whole.share_in(&words) < 0.7;
                let whole = is_longer.then_some(Place { words: whole, shape: phrase.shape, strict: false, date: None });
                self.places.extend(whole);
                if !words.is_empty() || phrase.shape.is_some() {
                    self.places.push(Place {
                        words,
                        shape: phrase.shape,
                        strict: literal.is_some(),
                        date: phrase.date(),
                    });
                }
            }
        }
        self
    }
}

/// Text that belongs in a field.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    /// None if the goal points at something that is not to be read on the screen.
    pub text: Option<String>,
    pub field: Target,
}

/// One step. It is met by acting on the target or by making the entry, whichever the screen allows.
#[derive(Debug, Clone, PartialEq)]
pub struct Intent {
    pub act: Act,
    pub target: Option<Target>,
    pub entry: Option<Entry>,
}

impl Intent {
    pub fn new(act: Act, target: Target) -> Self {
        Self { act, target: Some(target), entry: None }
    }

    pub fn click(target: Target) -> Self {
        Self::new(Act::Point(Kind::ClickItem), target)
    }

    pub fn key(kind: Kind) -> Self {
        Self { act: Act::Key(kind), target: None, entry: None }
    }

    pub fn write(text: Option<String>, field: Target) -> Self {
        Self { act: Act::Switch(true), target: None, entry: Some(Entry { text, field }) }
    }

    /// A value for the field or list of this name.
    pub fn set(value: &str, field: &str) -> Self {
        let place = Place { words: Words::new(field), shape: None, strict: false, date: None };
        let choice = Target { shape: Some(Shape::CHOICE), places: vec![place], ..Target::named(value) };
        Self { target: Some(choice), ..Self::write(Some(value.to_owned()), Target::named(field)) }
    }

    /// How many actions meet it. None if it is for all that there are.
    pub fn many(&self) -> Option<usize> {
        let field = self.entry.as_ref().map(|entry| &entry.field);
        self.target.as_ref().or(field).map_or(Some(1), Target::many)
    }

    pub fn text(&self) -> Option<&str> {
        self.entry.as_ref()?.text.as_deref()
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = self.names.first().unwrap_or(&self.said);
        match self.many() {
            Some(1) => {}
            Some(count) => write!(f, "{count} of ")?,
            None => write!(f, "all of ")?,
        }
        if name.is_empty() {
            write!(f, "what fits")?
        } else {
            write!(f, "'{}'", name.text)?
        }
        let mut places = self.places.iter().filter(|place| !place.words.is_empty());
        places.try_for_each(|place| write!(f, " at '{}'", place.words.text))
    }
}

impl fmt::Display for Intent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.act, &self.entry, &self.target) {
            (Act::Key(kind), ..) => write!(f, "{}", kind.to_string().replace('_', " ")),
            (Act::Complete, ..) => write!(f, "take the suggestion, if there is one"),
            (Act::Confirm | Act::Affirm, ..) => write!(f, "confirm, if asked to"),
            (_, Some(Entry { text, field }), _) => write!(f, "put '{}' in {field}", text.as_deref().unwrap_or("?")),
            (_, _, None) => Ok(()),
            (Act::Point(kind), _, Some(target)) => write!(f, "{} {target}", kind.to_string().replace("_item", "")),
            (Act::Open, _, Some(target)) => write!(f, "open {target}"),
            (Act::Switch(true), _, Some(target)) => write!(f, "choose {target}"),
            (Act::Switch(false), _, Some(target)) => write!(f, "turn off {target}"),
            (Act::Read, _, Some(target)) => write!(f, "find {target}"),
            (Act::Begin, _, Some(target)) => write!(f, "begin {target}"),
            (Act::Commit, _, Some(target)) => write!(f, "finish {target}"),
        }
    }
}
