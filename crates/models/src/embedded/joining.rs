//! Clauses that only make sense together.

use super::forms::LETTERS;
use super::grammar::Clause;
use super::lexicon::{Verb, has};
use super::phrase::{Phrase, merged, phrases};

/// What a statement is about: the words before its "is".
pub fn subject(clause: &Clause) -> Vec<Phrase> {
    let end = clause.rest.iter().skip(1).position(|token| token.is("is are was were looks")).map(|at| at + 1);
    merged(&phrases(&clause.rest[..end.unwrap_or(clause.rest.len())]))
}

/// Makes one clause of two that are one step, and gives each the verb that its control would have.
pub fn joined(clauses: Vec<Clause>) -> Vec<Clause> {
    let mut joined: Vec<Clause> = Vec::new();
    for mut clause in clauses {
        let is_quote = clause.phrases.iter().any(Phrase::is_quoted);
        let says = is_quote && has("tell say write type", &clause.said);
        match joined.last_mut() {
            // "Copy the code and paste it into the field"
            Some(last)
                if last.said == "copy"
                    && clause.verb == Some(Verb::Write)
                    && clause.phrases.iter().any(|phrase| has("in into", &phrase.link)) =>
            {
                last.phrases.extend(clause.phrases.into_iter().filter(|phrase| !phrase.link.is_empty()));
                last.verb = Some(Verb::Write);
                continue;
            }
            // `Find "cat" and replace it with "dog"`
            Some(last)
                if last.said == "find"
                    && clause.said == "replace"
                    && clause.phrases.first().is_some_and(Phrase::is_pronoun) =>
            {
                clause.phrases.splice(..1, std::mem::take(&mut last.phrases));
                *last = clause;
                continue;
            }
            // "Reply to Ann and tell her …"
            Some(last) if says && has(LETTERS, &last.said) && !last.phrases.iter().any(Phrase::is_quoted) => {
                let quotes = clause.phrases.into_iter().filter(Phrase::is_quoted);
                last.phrases.extend(quotes.map(|phrase| Phrase { link: "saying".into(), ..phrase }));
                continue;
            }
            _ => {}
        }
        // What is sent may be there already.
        let is_there =
            |phrase: &Phrase| phrase.link == "from" || phrase.tokens[0].lower.ends_with("'s") || phrase.is_pronoun();
        let is_passed_on = !is_quote
            && clause.phrases.iter().any(is_there)
            && clause.phrases.iter().any(|p| p.link == "to" && p.literal().is_some());
        match clause.said.as_str() {
            "tell" if is_quote => (clause.said, clause.verb) = ("reply".into(), Some(Verb::Form)),
            "send" | "give" | "get" | "pass" if is_passed_on => {
                (clause.said, clause.verb) = ("forward".into(), Some(Verb::Form))
            }
            _ => {}
        }
        joined.push(clause);
    }
    joined
}
