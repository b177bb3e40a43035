//! What the objects of a clause say of the control to use.

use super::forms::LETTERS;
use super::grammar::Clause;
use super::intent::{Act, Entry, Intent, Target};
use super::lexicon::{self, ADDS, DISCARDS, MEANING, Rank, Shape, Verb, has};
use super::phrase::Phrase;
use super::tokens::join;
use super::words::Words;

pub const UNSAVED: &str = "without saving";

/// One object of a verb, with what is said around it.
#[derive(Clone)]
pub struct Object {
    pub head: Phrase,
    pub around: Vec<Phrase>,
}

/// The object is the control. A label may also take in the verb or the words around: "Show in folder".
pub fn aim(clause: &Clause, Object { head, around }: &Object) -> Target {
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
    if target.rank.is_some() && has("tick check untick uncheck", &clause.said) {
        target.shape = target.shape.or(Shape::named("checkbox"));
    }
    target.said = Words::new(&format!("{} {}", clause.said, if alone { &whole } else { &target.said.text }));
    target
}

/// A value to pick, or else to type where the goal says that it goes.
pub fn choose(clause: &Clause, object: &Object) -> Intent {
    let field = object.around.first().map(Target::of).filter(|field| field.rank.is_none());
    let field = field
        .or(object.head.date().map(|_| Target::named("date")))
        .filter(|_| object.head.rank.is_none() && object.head.count.is_none());
    let entry = field.map(|field| Entry { text: Some(object.head.name()), field });
    Intent { entry, ..Intent::new(Act::Switch(true), aim(clause, object)) }
}

/// The verb is the control, and the object says which one, or what to select first.
pub fn deed(clause: &Clause, Object { head, around }: &Object) -> Target {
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
        if Words::new(&state).likeness(&Words::new("complete")) > 0.8 {
            target.deed = Some(Words::new("complete"));
        }
    } else {
        let links = clause.phrases.iter().filter(|phrase| phrase.link == "as").map(|_| format!("{} as", clause.said));
        links.chain([format!("{verb} {object}"), whole, verb]).for_each(|name| target.name(&name));
    }
    let around: Vec<_> = head.into_iter().chain(around).collect();
    let choice = around.iter().position(|phrase| has("to by through via using into", &phrase.link));
    target.choice = choice.filter(|_| !has(ADDS, &clause.said) && !has(LETTERS, &clause.said)).map(|start| {
        let words = around[start..].iter().map(|phrase| join(&phrase.tokens));
        Words::new(&words.collect::<Vec<_>>().join(" "))
    });
    // The basket is where the thing goes, and no place to look for it.
    let is_goal =
        |phrase: &Phrase| has(ADDS, &clause.said) && has("to into in", &phrase.link) && phrase.literal().is_none();
    let (goals, around): (Vec<_>, Vec<_>) = around.into_iter().partition(|phrase| is_goal(phrase));
    goals.iter().for_each(|goal| target.name(&format!("{} to {}", clause.said, goal.name())));
    target.within(around.into_iter().filter(|phrase| !join(&phrase.tokens).contains(UNSAVED)))
}

/// The presses that a deed takes. "Add two of them" is the same press twice, where "delete two of them" is not.
pub fn presses(clause: &Clause, object: &Object) -> Vec<Intent> {
    let mut object = object.clone();
    let Object { head, .. } = &mut object;
    let mut times = 1;
    if has(ADDS, &clause.said) && !matches!(head.rank, Some(Rank::Nth(_) | Rank::Last)) {
        let leading = head.core.first().and_then(|first| first.count()).filter(|_| head.core.len() > 1);
        if leading.is_some() && head.core.last().is_some_and(|noun| noun.lower.ends_with('s') && !noun.bound) {
            head.count = leading;
            let number = head.core.remove(0);
            head.tokens.retain(|token| *token != number);
        }
        times = head.count.take().unwrap_or(1);
    }
    // `Describe it as "broken"` may as well be about a field.
    let text = object
        .around
        .iter()
        .find(|phrase| phrase.link == "as" && phrase.is_quoted() && lexicon::verb(&clause.said).is_none());
    let entry = text.map(|text| Entry { text: Some(text.name()), field: Target::named(&clause.said) });
    vec![Intent { entry, ..Intent::click(deed(clause, &object)) }; times]
}
