//! Turns a goal's clauses into ordered intents, adding the steps that people leave unsaid.

use clicker_screen::{Kind, State};

use super::grammar::{self, Clause, Joint, Phrase, Token, join};
use super::intent::{Act, Entry, Intent, Pattern, Target};
use super::lexicon::{
    COMMITS, DISCARDS, EXCEPTIONS, FIELD_NAMES, MEANING, NAMING, NOTHING, PATTERNS, Rank, Shape, Verb, has,
};
use super::words::Words;
use super::{keypad, values};

/// A goal is a few sentences. Past this, reading on would only make each step slow.
const MAX_GOAL_CHARS: usize = 4000;
const UNSAVED: &str = "without saving";

pub fn intents(goal: &str, state: &State) -> Vec<Intent> {
    let goal: String = goal.chars().take(MAX_GOAL_CHARS).collect();
    let seen = state.items.iter().chain(&state.offscreen).chain(state.history.iter().flat_map(|past| &past.item));
    let labels = seen.filter(|item| item.role.is_control() || Shape::CHOICE.fits(item)).map(|item| item.text.as_str());
    let clauses = grammar::clauses(&goal, &labels.collect::<Vec<_>>());
    let mut plan = Plan { state, intents: Vec::new(), setting: Vec::new(), topic: Vec::new() };
    let mut rest = clauses.as_slice();
    while let [clause, after @ ..] = rest {
        let points = |clause: &Clause| matches!(clause.verb, Some(Verb::Point(_)));
        rest = after;
        match after.first() {
            Some(why) if why.joint == Joint::Purpose && points(clause) => plan.explained(clause, why),
            Some(how) if how.joint == Joint::Means => plan.explained(how, clause),
            next => {
                plan.add(clause, next.is_none());
                continue;
            }
        }
        rest = &after[1..];
    }
    plan.finish()
}

/// One object of a verb, with what is said around it.
struct Object {
    head: Phrase,
    around: Vec<Phrase>,
}

struct Plan<'a> {
    state: &'a State,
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
        let link = clause.phrases.first().map_or("", |phrase| &phrase.link);
        let object = clause.phrases.first().cloned().unwrap_or_default();
        let noun = Words::new(&object.name());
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
                if clause.said == "write" && object.literal().is_none() && noun.mentions("email message") =>
            {
                self.form(&Clause { said: "compose".to_owned(), verb: Some(Verb::Form), ..clause.clone() });
            }
            Some(Verb::Key(kind)) => {
                self.intents.pop_if(|last| last.act == Act::Commit && kind == Kind::PressEnter);
                self.intents.push(Intent::key(kind));
            }
            // Looking through things is what happens anyway when a target is not in view.
            Some(Verb::Open | Verb::Locate | Verb::Search) if has("through between", link) && !is_last => {}
            Some(Verb::Locate) if !is_last => self.setting.extend(merged(&clause.phrases)),
            None if !link.is_empty() && !is_last => self.setting.extend(merged(&clause.phrases)),
            Some(Verb::Locate) => self.each(clause, |_, object| vec![Intent::new(Act::Read, aim(clause, object))]),
            Some(Verb::Point(kind)) => self.each(clause, |_, o| vec![Intent::new(Act::Point(kind), aim(clause, o))]),
            None => self.each(clause, |_, object| vec![Intent::click(aim(clause, object))]),
            Some(Verb::Open) => self.each(clause, |_, object| vec![Intent::new(Act::Open, aim(clause, object))]),
            Some(Verb::Switch(on)) => self.each(clause, |_, o| vec![Intent::new(Act::Switch(on), aim(clause, o))]),
            Some(Verb::Choose) => self.each(clause, |_, object| vec![choose(clause, object)]),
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
            Some(Verb::Set | Verb::Form | Verb::Search) => self.form(clause),
            Some(Verb::Do) => self.each(clause, |_, object| vec![Intent::click(deed(clause, object))]),
        }
    }

    /// Adds what `intents` makes of each of the clause's objects.
    fn each(&mut self, clause: &Clause, intents: impl Fn(&Self, &Object) -> Vec<Intent>) {
        for object in self.objects(&merged(&clause.phrases)) {
            let is_nothing = matches!(object.head.tokens.as_slice(), [only] if only.is(NOTHING));
            if !is_nothing {
                self.intents.extend(intents(self, &object));
            }
        }
        // After typing, "it" is the document or the form.
        if clause.verb == Some(Verb::Write) {
            self.topic.clear();
        }
    }

    fn objects(&mut self, phrases: &[Phrase]) -> Vec<Object> {
        let mut setting = std::mem::take(&mut self.setting);
        let mut phrases = phrases.to_vec();
        let is_bare = |phrase: &Phrase| {
            phrase.shape.is_none()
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
        let is_field = |phrase: &&Phrase| has("in into inside to on as for", &phrase.link) || phrase.shape.is_some();
        let wanted = Target::default().within(around.iter().filter(|phrase| has(PATTERNS, &phrase.link)));
        let mut field = around.iter().rfind(is_field).map(Target::of).unwrap_or_default();
        field.names.retain(|name| !name.is_vague() || field.shape.is_some() || name.mentions(FIELD_NAMES));
        if let Some(Pattern::Starts(part) | Pattern::Contains(part)) = wanted.patterns.first() {
            let completion = Target { shape: Some(Shape::CHOICE), ..wanted.clone() };
            return vec![Intent::write(Some(part.clone()), field), Intent::click(completion)];
        }
        let source: Vec<_> = [head].into_iter().chain(around.iter().take_while(|phrase| !is_field(phrase))).collect();
        let (label, text) = values::to_write(&source, self.state);
        if field.names.is_empty() && field.rank.is_none() && !Words::new(&label).is_empty() {
            field.name(&label);
            field.loose = true;
        }
        completed(Intent::write(text, field))
    }

    /// "Set the size to Large"
    fn set(&self, clause: &Clause, object: &Object) -> Vec<Intent> {
        let Some(at) = object.around.iter().rposition(|phrase| has("to with as", &phrase.link)) else {
            return vec![Intent::click(deed(clause, object))];
        };
        let mut around = object.around.clone();
        let value = around.remove(at);
        let text = if value.is_quoted() { value.name() } else { join(&value.tokens) };
        let mut intent = Intent::write(Some(text), Target::of(&object.head).within(&around));
        intent.target =
            Some(Target { shape: Some(Shape::CHOICE), ..Target::of(&value) }.within([&object.head]).within(&around));
        vec![intent]
    }

    /// A deed that comes with text, such as a search or a new folder: begin, fill in, commit.
    fn form(&mut self, clause: &Clause) {
        let (entries, others) = values::for_form(clause, self.state);
        let objects = self.objects(&merged(&others));
        let deeds = objects.iter().map(|object| deed(clause, object));
        let Some(mut begin) = deeds.clone().next().filter(|_| !entries.is_empty()) else {
            return self.intents.extend(deeds.map(Intent::click));
        };
        // "The cheapest" can only be told once the form has brought up what there is.
        let pick = begin.rank.take().map(|rank| Intent::click(Target { rank: Some(rank), ..begin.clone() }));
        let mut commit = Target { shape: Some(Shape::BUTTON), places: Vec::new(), deed: None, ..begin.clone() };
        let searches = clause.verb == Some(Verb::Search);
        let others: &[&str] = if searches || pick.is_some() { &["search", "go", "submit"] } else { &COMMITS };
        others.iter().for_each(|name| commit.name(name));
        if has("reply respond forward compose", &clause.said) {
            commit.name("send");
            commit.name(&format!("send {}", clause.said));
        }
        commit.said = Words::new(&format!("{} {}", commit.said.text, others.join(" ")));
        // "Save" would not ask for the name that "save as" comes with.
        if begin.names.first().is_some_and(|name| name.text.ends_with(" as")) {
            begin.names.truncate(1);
        }
        if clause.said == "send" {
            begin.name("compose");
            begin.said = Words::new(&format!("{} compose", begin.said.text));
        }
        self.intents.push(Intent::new(Act::Begin, begin));
        for Entry { text, field } in entries {
            let intent = Intent::write(text, field);
            self.intents.extend(if searches { vec![intent] } else { completed(intent) });
        }
        self.intents.push(Intent::new(Act::Commit, commit));
        self.intents.extend(pick);
    }

    /// Ends with the confirmation that a screen may ask for after the last step.
    fn finish(mut self) -> Vec<Intent> {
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

fn completed(write: Intent) -> Vec<Intent> {
    let patterns = write.text().map(|text| vec![Pattern::Contains(text.to_owned())]);
    let completion = patterns.map(|patterns| Target { patterns, shape: Some(Shape::CHOICE), ..Default::default() });
    [write].into_iter().chain(completion.map(|target| Intent::new(Act::Complete, target))).collect()
}

/// Makes one phrase of "the folder named Bills", and of "the topics related to travel".
fn merged(phrases: &[Phrase]) -> Vec<Phrase> {
    let mut merged: Vec<Phrase> = Vec::new();
    for phrase in phrases {
        match merged.last_mut() {
            Some(last) if has(NAMING, &phrase.link) => {
                last.core = phrase.core.iter().cloned().map(Token::into_literal).collect();
                last.tokens.clone_from(&last.core);
            }
            Some(last) if has(MEANING, &phrase.link) => {
                (last.core, last.tokens) = (phrase.core.clone(), phrase.tokens.clone());
            }
            _ => merged.push(phrase.clone()),
        }
    }
    merged
}

/// The object is the control. A label may also take in the verb or the words around: "Show in folder".
fn aim(clause: &Clause, Object { head, around }: &Object) -> Target {
    let mut target = Target::of(head).within(around);
    let whole = join(&clause.rest);
    // "The one about design" is known by what it is about.
    around
        .iter()
        .filter(|phrase| phrase.link == "about" && head.literal().is_none())
        .for_each(|phrase| target.name(&phrase.name()));
    let alone = !clause.phrases.iter().any(|phrase| phrase.listed || has(MEANING, &phrase.link));
    if alone && !head.is_quoted() && target.rank.is_none() && target.patterns.is_empty() && target.shape.is_none() {
        target.name(&whole);
        if !matches!(clause.verb, Some(Verb::Point(_))) {
            target.name(&format!("{} {whole}", clause.said));
        }
    }
    target.said = Words::new(&format!("{} {}", clause.said, if alone { &whole } else { &target.said.text }));
    target
}

/// A value to pick, or else to type where the goal says that it goes.
fn choose(clause: &Clause, object: &Object) -> Intent {
    let field = object.around.first().map(Target::of).filter(|field| field.rank.is_none());
    let entry = field.map(|field| Entry { text: Some(object.head.name()), field });
    Intent { entry, ..Intent::new(Act::Switch(true), aim(clause, object)) }
}

/// The verb is the control, and the object says which one, or what to select first.
fn deed(clause: &Clause, Object { head, around }: &Object) -> Target {
    let particle = clause.rest.first().filter(|token| token.is("in out up on off as")).map(|token| &token.text);
    let verb = particle.map_or(clause.said.clone(), |particle| format!("{} {particle}", clause.said));
    let whole = format!("{} {}", clause.said, join(&clause.rest));
    let mut target = Target { deed: Some(Words::new(&verb)), said: Words::new(&whole), ..Default::default() };
    if whole.contains(UNSAVED) {
        [clause.said.as_str()].into_iter().chain(DISCARDS).for_each(|name| target.name(name));
    }
    let is_particle = matches!(head.tokens.as_slice(), [only] if Some(&only.text) == particle);
    let head = Some(head).filter(|_| !is_particle);
    let object = head.map(|head| join(&head.tokens)).unwrap_or_default();
    // "Mark it as spam" may be labelled "Mark as spam" or "Spam".
    let (states, around): (Vec<_>, Vec<_>) =
        around.iter().partition(|phrase| phrase.link == "as" && has("mark flag", &clause.said));
    if let Some(state) = states.first().map(|state| state.name()) {
        target.name(&format!("{verb} as {state}"));
        target.name(&state);
    } else {
        let links = clause.phrases.iter().filter(|phrase| phrase.link == "as").map(|_| format!("{} as", clause.said));
        links.chain([format!("{verb} {object}"), whole, verb]).for_each(|name| target.name(&name));
    }
    target.within(head.into_iter().chain(around))
}
