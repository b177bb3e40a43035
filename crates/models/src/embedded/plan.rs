//! Turns a goal's clauses into ordered intents, adding the steps that people leave unsaid.

use clicker_screen::{Item, Kind, Role, State};

use super::forms::{self, completed};
use super::grammar::{self, Clause, Joint};
use super::intent::{Act, Entry, Intent, Pattern, Target};
use super::joining::{joined, subject};
use super::lexicon::{COMMITS, DISCARDS, EXCEPTIONS, FIELD_NAMES, IDLE, NOTHING, PATTERNS, Rank, Shape, Verb, has};
use super::phrase::{Phrase, merged};
use super::seen::Seen;
use super::slots::Slots;
use super::targets::{Object, UNSAVED, aim, choose, deed, presses};
use super::tokens::join;
use super::words::Words;
use super::{keypad, values};

/// A goal is a few sentences. Past this, reading on would only make each step slow.
const MAX_GOAL_CHARS: usize = 4000;

pub fn intents(goal: &str, state: &State) -> Vec<Intent> {
    let goal: String = goal.chars().take(MAX_GOAL_CHARS).collect();
    let clauses = joined(grammar::clauses(&goal, state));
    let mut plan = Plan { state, slots: Slots::of(state), intents: Vec::new(), setting: Vec::new(), topic: Vec::new() };
    let mut rest = clauses.as_slice();
    while let [clause, after @ ..] = rest {
        let points = |clause: &Clause| matches!(clause.verb, Some(Verb::Point(_)));
        rest = after;
        let is_means = after.first().is_some_and(|next| next.joint == Joint::Purpose)
            || clause.phrases.iter().any(|phrase| phrase.shape.is_some());
        match after.first() {
            next if clause.said == "use" && !is_means => {
                plan.add(&Clause { verb: Some(Verb::Choose), ..clause.clone() }, next.is_none());
                continue;
            }
            Some(why) if why.joint == Joint::Purpose && points(clause) => plan.explained(clause, why),
            Some(how) if how.joint == Joint::Means => plan.explained(how, clause),
            // "The cruise offer is junk, report it"
            Some(next)
                if clause.verb.is_none()
                    && next.phrases.first().is_some_and(Phrase::is_pronoun)
                    && plan.slots.read(clause).is_none() =>
            {
                plan.setting.extend(subject(clause));
                continue;
            }
            next => {
                (0..clause.times).for_each(|_| plan.add(clause, next.is_none()));
                continue;
            }
        }
        rest = &after[1..];
    }
    plan.finish()
}

struct Plan<'a> {
    state: &'a State,
    slots: Slots<'a>,
    intents: Vec<Intent>,
    /// Where the next step happens, as "find the bill from Acme" or "in the View menu" said.
    setting: Vec<Phrase>,
    /// What "it" stands for.
    topic: Vec<Phrase>,
}

impl Plan<'_> {
    /// A gesture, with a clause that says what it is for and so what its control may be called.
    fn explained(&mut self, gesture: &Clause, purpose: &Clause) {
        self.add(gesture, false);
        if let Some(target) = self.intents.last_mut().and_then(|intent| intent.target.as_mut())
            && matches!(purpose.verb, Some(Verb::Do | Verb::Form))
            && target.rank.is_none()
        {
            target.name(&purpose.said);
            target.said = Words::new(&format!("{} {}", target.said.text, purpose.said));
            target.spelling = None;
            *target = target.clone().within(purpose.phrases.iter().filter(|phrase| phrase.literal().is_some()));
        }
    }

    fn add(&mut self, clause: &Clause, is_last: bool) {
        if let Some(keys) = keypad::keys(clause, self.state) {
            return self.intents.extend(keys.into_iter().map(Intent::click));
        }
        let copies = values::to_copy(clause, self.state);
        if !copies.is_empty() {
            return self.intents.extend(copies.into_iter().map(|Entry { text, field }| Intent::write(text, field)));
        }
        // Where the sentence itself parts the field from the value, it is believed.
        let is_parted = match clause.verb {
            Some(Verb::Set) => clause.phrases.iter().skip(1).any(|phrase| has("to with as for", &phrase.link)),
            Some(Verb::Write) => clause.phrases.iter().any(|phrase| !phrase.link.is_empty() || phrase.definite),
            Some(Verb::Choose) => clause.phrases.iter().any(|phrase| has("from in as for", &phrase.link)),
            _ => false,
        };
        if let Some(given) = self.slots.read(clause).filter(|_| !is_parted && self.setting.is_empty()) {
            return self.intents.extend(given);
        }
        let link = clause.phrases.first().map_or("", |phrase| &phrase.link);
        let object = clause.phrases.first().cloned().unwrap_or_default();
        let noun = Words::new(&object.name());
        let first = self.intents.len();
        let is_menu = object.shape == Shape::named("menu");
        match clause.verb {
            _ if is_menu && object.core.is_empty() && has("close dismiss", &clause.said) => {
                self.intents.push(Intent::key(Kind::PressEscape))
            }
            _ if is_menu && object.name() == "context" && clause.phrases.len() > 1 => {
                self.intents.push(Intent::new(Act::Point(Kind::RightClickItem), Target::of(&clause.phrases[1])));
            }
            // "Write an email" gives no text to type.
            Some(Verb::Write)
                if clause.said == "write"
                    && object.literal().is_none()
                    && (noun.mentions("email message") || clause.phrases.len() == 1 && clause.rest[0].is("a an")) =>
            {
                self.form(&Clause { said: "compose".to_owned(), verb: Some(Verb::Form), ..clause.clone() });
            }
            // "Go back to the inbox" says where to, which may not be where the run has been.
            Some(Verb::Key(Kind::GoBack)) if link == "to" && !noun.is_vague() && !noun.mentions("page screen") => {
                self.each(clause, |_, object| vec![Intent::new(Act::Open, Target::of(&object.head))]);
            }
            Some(Verb::Key(kind)) => {
                self.intents.pop_if(|last| last.act == Act::Commit && kind == Kind::PressEnter);
                self.intents.push(Intent::key(kind));
            }
            // Looking through things is what happens anyway when a target is not in view.
            Some(Verb::Open | Verb::Locate | Verb::Search) if has("through between", link) && !is_last => {}
            // "Find flights from Oslo to Rome", where there are fields for that.
            None | Some(Verb::Locate | Verb::Open | Verb::Search)
                if ["from", "to"].iter().all(|end| self.asks(end, clause)) =>
            {
                self.form(&Clause { said: "find".to_owned(), verb: Some(Verb::Search), ..clause.clone() });
            }
            Some(Verb::Locate)
                if is_last && (clause.said == "find" || clause.said == "look for") && self.takes_a_search(&noun) =>
            {
                self.form(&Clause { said: "search".to_owned(), verb: Some(Verb::Search), ..clause.clone() });
            }
            // "Search for Ann's message" describes it, and gives no words to type.
            Some(Verb::Search)
                if !is_last
                    && clause.phrases.iter().any(|p| p.link == "from" || p.tokens[0].lower.ends_with("'s"))
                    && noun.mentions("email message mail") =>
            {
                self.setting.extend(merged(&clause.phrases))
            }
            Some(Verb::Locate) if !is_last => self.setting.extend(merged(&clause.phrases)),
            None if (clause.is_question || !link.is_empty()) && !is_last => {
                self.setting.extend(merged(&clause.phrases))
            }
            None if clause.is_question && clause.rest.first().is_some_and(|first| first.is(IDLE)) => {
                self.each(clause, |_, object| vec![Intent::new(Act::Read, aim(clause, object))])
            }
            Some(Verb::Locate) => self.each(clause, |_, object| vec![Intent::new(Act::Read, aim(clause, object))]),
            Some(Verb::Point(kind)) => self.each(clause, |_, o| vec![Intent::new(Act::Point(kind), aim(clause, o))]),
            None => self.each(clause, |_, object| vec![Intent::new(Act::Switch(true), aim(clause, object))]),
            Some(Verb::Open) => self.each(clause, |_, object| vec![Intent::new(Act::Open, aim(clause, object))]),
            Some(Verb::Switch(on)) => self.each(clause, |_, o| vec![Intent::new(Act::Switch(on), aim(clause, o))]),
            Some(Verb::Choose) => self.each(clause, |plan, object| {
                let mut intent = choose(clause, object);
                if let Some((entry, text)) = intent.entry.as_mut().zip(plan.pointed_at(&object.head)) {
                    entry.text = Some(text);
                }
                vec![intent]
            }),
            Some(Verb::Write) => self.each(clause, Self::write),
            Some(Verb::Do) if clause.said == "copy" && clause.phrases.iter().any(|p| p.link == "into") => {
                self.each(clause, Self::write)
            }
            // "Fill in Ada as the name" starts with the value.
            Some(Verb::Set)
                if clause.said == "fill in"
                    && object.literal().is_some()
                    && clause.phrases.get(1).is_some_and(|next| has("as for", &next.link)) =>
            {
                self.each(clause, Self::write)
            }
            Some(Verb::Set) if clause.phrases.len() > 1 && (!noun.is_vague() || noun.mentions(FIELD_NAMES)) => {
                self.each(clause, |plan, object| plan.set(clause, object));
            }
            // What saves a form that was filled in goes by several names.
            Some(Verb::Form)
                if clause.said == "save"
                    && noun.is_vague()
                    && self.intents.last().is_some_and(|last| last.entry.is_some()) =>
            {
                self.form(clause);
                self.intents[first..]
                    .iter_mut()
                    .flat_map(|intent| &mut intent.target)
                    .for_each(|save| save.name("update"));
            }
            Some(Verb::Set | Verb::Form | Verb::Search) => self.form(clause),
            Some(Verb::Do) => self.deeds(clause, &clause.phrases),
        }
        if clause.rest.iter().any(|token| token.is("only"))
            && matches!(clause.verb, Some(Verb::Choose | Verb::Switch(true)))
        {
            self.no_others(first);
        }
    }

    /// What is on the screen, and what the run has used.
    fn known(&self) -> impl Iterator<Item = &Item> {
        self.state.items.iter().chain(self.state.history.iter().flat_map(|past| &past.item))
    }

    /// Whether there is a box to search in, and the thing is not in plain sight.
    fn takes_a_search(&self, thing: &Words) -> bool {
        let texts = || self.state.items.iter().filter(|item| item.in_content);
        let is_in_sight = texts().any(|item| thing.share_in(&Words::new(&item.text)) > 0.7);
        values::typed(self.state).any(|typed| thing.share_in(&Words::new(typed)) > 0.9)
            || !thing.is_vague() && !is_in_sight && texts().any(|item| Seen::new(item, false).is_search())
    }

    /// After "only these", the other boxes of their group are cleared.
    fn no_others(&mut self, first: usize) {
        let except: Vec<_> =
            self.intents[first..].iter().filter_map(|intent| intent.target.as_ref()?.names.first().cloned()).collect();
        let is_named = |item: &&Item| {
            item.role == Role::Checkbox && except.iter().any(|name| name.likeness(&Words::new(&item.text)) > 0.8)
        };
        let Some(group) = self.known().find(is_named).map(|item| item.group.clone()) else { return };
        let is_other = |item: &&Item| item.role == Role::Checkbox && item.group == group && !is_named(item);
        let others = self.state.items.iter().chain(&self.state.offscreen).filter(is_other);
        self.intents.extend(others.map(|item| Intent::new(Act::Switch(false), Target::named(&item.text))));
    }

    /// Whether the clause says something for a field that is named by a preposition.
    fn asks(&self, link: &str, clause: &Clause) -> bool {
        let is_field = |item: &Item| item.takes_text() && Words::new(&item.text).mentions(link);
        clause.phrases.iter().any(|phrase| phrase.link == link) && self.known().any(is_field)
    }

    fn deeds(&mut self, clause: &Clause, phrases: &[Phrase]) {
        let was_chosen = phrases.first().is_some_and(|first| first.is_pronoun() || first.name().starts_with("select"))
            && self.intents.last().is_some_and(|last| last.act == Act::Switch(true) && last.entry.is_none());
        let objects = self.objects(&merged(phrases));
        // One button for a whole list does its deed to the rows that are ticked.
        let verb = Words::new(&clause.said);
        let does_it = |item: &&Item| item.role == Role::Button && verb.share_in(&Words::new(&item.text)) > 0.8;
        let is_one = |item: &Item| self.state.items.iter().filter(|other| other.text == item.text).count() < 2;
        let button = self.known().filter(|item| item.in_content).find(does_it).filter(|item| is_one(item));
        let button = button.filter(|_| self.known().any(|item| Shape::RowBox.fits(item))).map(|item| item.text.clone());
        let rows: Vec<_> = objects.iter().map(|object| deed(clause, object)).collect();
        let is_row = |row: &Target| {
            let is_label = |name: &Words| {
                button.as_ref().is_some_and(|label| name.len() > 1 && name.likeness(&Words::new(label)) > 0.9)
            };
            (row.rank.is_some() || !row.places.is_empty()) && !row.names.iter().any(is_label)
        };
        match &button {
            Some(label) if was_chosen || rows.iter().all(is_row) && !has("compose create add make", &clause.said) => {
                let boxes = |row: Target| Target {
                    names: Vec::new(),
                    shape: Some(Shape::RowBox),
                    deed: None,
                    choice: None,
                    ..row
                };
                if !was_chosen {
                    let others = Target { rank: Some(Rank::All), ..Target::default() };
                    self.intents.push(Intent::new(Act::Switch(false), boxes(others)));
                    self.intents.extend(rows.into_iter().map(|row| Intent::new(Act::Switch(true), boxes(row))));
                }
                self.intents.push(Intent::click(Target { deed: Some(verb), ..Target::named(label) }));
            }
            _ => self.intents.extend(objects.iter().flat_map(|object| presses(clause, object))),
        }
    }

    fn form(&mut self, clause: &Clause) {
        let (entries, others) = forms::entries(clause, &self.slots, self.state);
        if entries.is_empty() {
            return self.deeds(clause, &others);
        }
        let begin = deed(clause, &self.objects(&merged(&others))[0]);
        self.intents.extend(forms::steps(clause, Target { choice: None, ..begin }, entries));
    }

    /// Adds what `intents` makes of each of the clause's objects.
    fn each(&mut self, clause: &Clause, intents: impl Fn(&Self, &Object) -> Vec<Intent>) {
        for object in self.objects(&merged(&clause.phrases)) {
            let is_nothing = matches!(object.head.tokens.as_slice(), [only] if only.is(NOTHING));
            // "A and B, not C"
            let is_no = object.head.core.len() > 1 && object.head.core[0].is("no not") && !object.head.core[1].bound;
            if is_no && matches!(clause.verb, None | Some(Verb::Choose | Verb::Switch(true))) {
                self.intents.push(Intent::new(Act::Switch(false), Target::named(&join(&object.head.core[1..]))));
            } else if !is_nothing {
                self.intents.extend(intents(self, &object));
            }
        }
        // After typing, "it" is the document or the form.
        if matches!(clause.verb, Some(Verb::Write | Verb::Set)) {
            self.topic.clear();
        }
    }

    fn objects(&mut self, phrases: &[Phrase]) -> Vec<Object> {
        let mut setting = std::mem::take(&mut self.setting);
        let mut phrases = phrases.to_vec();
        let is_bare = |phrase: &Phrase| {
            !phrase.is_owned
                && phrase.shape.is_none()
                && phrase.rank.is_none()
                && phrase.literal().is_none()
                && Words::new(&phrase.name()).is_vague()
        };
        if phrases.first().is_some_and(Phrase::is_pronoun) || phrases.iter().all(is_bare) && !setting.is_empty() {
            let meant = if setting.is_empty() { self.topic.clone() } else { std::mem::take(&mut setting) };
            phrases.splice(..phrases.len().min(1), meant);
        }
        self.topic = if setting.is_empty() { phrases.clone() } else { setting.clone() };
        self.topic.retain(|phrase| !phrase.core.is_empty() && Rank::named(&phrase.name()).is_none());
        let mut objects: Vec<Object> = Vec::new();
        for mut phrase in phrases {
            let exception =
                objects.last().and_then(|object| object.around.last()).filter(|last| has(EXCEPTIONS, &last.link));
            if let Some(exception) = exception.filter(|_| phrase.link.is_empty()) {
                phrase.link = exception.link.clone();
            }
            match objects.last_mut() {
                Some(object) if !phrase.link.is_empty() => object.around.push(phrase),
                _ => objects.push(Object { head: phrase, around: Vec::new() }),
            }
        }
        if objects.is_empty() {
            objects.push(Object { head: Phrase::default(), around: Vec::new() });
        }
        // In "A, B and C from the list", the list is that of all three.
        let shared = objects.last().map(|object| object.around.clone()).unwrap_or_default();
        for object in &mut objects {
            if object.around.is_empty() {
                object.around.clone_from(&shared);
            }
            object.around.extend(setting.iter().cloned());
        }
        objects
    }

    fn write(&self, Object { head, around }: &Object) -> Vec<Intent> {
        let (cases, around): (Vec<_>, Vec<_>) =
            around.iter().cloned().partition(|phrase| values::recased("", phrase).is_some());
        let is_field = |phrase: &&Phrase| has("in into inside to on as for", &phrase.link) || phrase.shape.is_some();
        let wanted = Target::default().within(around.iter().filter(|phrase| has(PATTERNS, &phrase.link)));
        let into = around
            .iter()
            .rposition(|phrase| has("into inside", &phrase.link))
            .or(around.iter().rposition(|phrase| is_field(&phrase)));
        let mut field = into
            .map(|at| {
                Target::of(&around[at]).within(around[at + 1..].iter().filter(|phrase| phrase.literal().is_some()))
            })
            .unwrap_or_default();
        field.names.retain(|name| !name.is_vague() || field.shape.is_some() || name.mentions(FIELD_NAMES));
        if let Some(Pattern::Starts(part) | Pattern::Contains(part)) = wanted.patterns.first() {
            let completion = Target { shape: Some(Shape::CHOICE), ..wanted.clone() };
            return vec![Intent::write(Some(part.clone()), field), Intent::click(completion)];
        }
        let source: Vec<_> = [head]
            .into_iter()
            .chain(
                around[..into.unwrap_or(around.len())].iter().take_while(|phrase| head.definite || !is_field(phrase)),
            )
            .collect();
        let (label, text) = values::to_write(&source, self.state);
        let text = text.map(|text| cases.first().and_then(|case| values::recased(&text, case)).unwrap_or(text));
        if field.names.is_empty() && field.rank.is_none() && !Words::new(&label).is_empty() {
            field.name(&label);
            field.loose = true;
        }
        // "Put the phone in flight mode" has nothing to type.
        let target = (text.is_none() && field.shape.is_none() && !field.loose).then(|| field.clone());
        completed(Intent { target, ..Intent::write(text, field) })
    }

    /// The text on the screen that "the billing address" stands for.
    fn pointed_at(&self, value: &Phrase) -> Option<String> {
        let points = value.definite && value.literal().is_none() && value.rank.is_none();
        points.then(|| values::to_write(&[value], self.state).1)?
    }

    /// "Set the size to Large"
    fn set(&self, clause: &Clause, object: &Object) -> Vec<Intent> {
        let Some(at) = object.around.iter().rposition(|phrase| has("to with as", &phrase.link)) else {
            return vec![Intent::click(deed(clause, object))];
        };
        let mut around = object.around.clone();
        let value = around.remove(at);
        let text = if value.is_quoted() { value.name() } else { join(&value.tokens) };
        let text = self.pointed_at(&value).unwrap_or(text);
        let mut intent = Intent::write(Some(text), Target::of(&object.head).within(&around));
        intent.target =
            Some(Target { shape: Some(Shape::CHOICE), ..Target::of(&value) }.within([&object.head]).within(&around));
        vec![intent]
    }

    /// Ends with the confirmation that a screen may ask for after the last step.
    fn finish(mut self) -> Vec<Intent> {
        let mut used = Vec::new();
        let fitted = |intent| self.slots.fitted(intent, &mut used);
        self.intents = std::mem::take(&mut self.intents).into_iter().flat_map(fitted).collect();
        let Some(last) = self.intents.last() else { return self.intents };
        let target = last.target.clone().unwrap_or_default();
        let (act, names) = match target.deed {
            Some(_) if target.said.text.contains(UNSAVED) => {
                (Act::Affirm, DISCARDS.into_iter().chain(["no"]).map(Words::new).collect())
            }
            Some(deed) => (Act::Affirm, vec![deed, Words::new("yes"), Words::new("ok")]),
            None if last.entry.is_some() || target.shape == Some(Shape::CHOICE) => {
                (Act::Confirm, COMMITS.map(Words::new).into())
            }
            // A box that was ticked is no form that was filled in.
            None if matches!(last.act, Act::Switch(_)) => {
                (Act::Confirm, ["apply", "ok", "save"].map(Words::new).into())
            }
            None => return self.intents,
        };
        let said = Words::new(&names.iter().map(|name| name.text.as_str()).collect::<Vec<_>>().join(" "));
        self.intents.push(Intent::new(act, Target { names, said, shape: Some(Shape::BUTTON), ..Default::default() }));
        self.intents
    }
}
