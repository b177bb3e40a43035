//! Splits a goal into clauses, each a verb and its phrases. It knows English, and of the screen only which words
//! belong together as one label.

use clicker_screen::State;

use super::lexicon::{
    self, CODAS, DETERMINERS, EXCEPTIONS, FILLERS, IDLE, NEGATIONS, PREPOSITIONS, PRONOUNS, Rank, Shape, Verb,
};
use super::phrase::{Phrase, phrases};
use super::thesaurus::{DEED_NOUNS, IDIOMS};
use super::tokens::{self, Token, entry, join, listed};

fn without_fillers(mut tokens: &[Token]) -> &[Token] {
    while let Some(length) = listed(tokens, FILLERS).filter(|&length| length > 1 || verb(tokens).is_none()) {
        tokens = &tokens[length..];
    }
    tokens
}

fn without_coda(tokens: &[Token]) -> &[Token] {
    let is_coda = |&at: &usize| {
        let coda = &tokens[at..];
        listed(coda, CODAS) == Some(coda.len()) && !coda[0].literal && !coda.iter().any(|token| token.bound)
    };
    &tokens[..(tokens.len().saturating_sub(2).max(1)..tokens.len()).find(is_coda).unwrap_or(tokens.len())]
}

/// The tokens with the idiom that they start with put plainly: "throw it away" is "delete it".
fn plainly(tokens: &[Token]) -> Option<Vec<Token>> {
    const MAX_GAP: usize = 8;
    // How many tokens the words take up, unless they are a label on the screen.
    let length = |words: &str, tokens: &[Token]| {
        let is_next = |(at, word): (usize, &str)| {
            tokens.get(at).is_some_and(|token| !token.quoted && word.split('|').any(|form| form == token.lower))
        };
        let length = words.split_whitespace().count();
        (words.split_whitespace().enumerate().all(is_next) && !tokens[..length].iter().any(|token| token.bound))
            .then_some(length)
    };
    passive(tokens).or_else(|| by_noun(tokens)).or_else(|| {
        IDIOMS.iter().find_map(|(idiom, meaning)| {
            let (before, after) = idiom.split_once('*').unwrap_or((idiom, ""));
            // "Type it should be fine" has a verb already.
            let rest = &tokens[length(before, tokens).filter(|&length| length > 0 || verb(tokens).is_none())?..];
            let room = rest.iter().take(MAX_GAP).take_while(|token| !token.is(", . ; and then")).count();
            let mut gaps = if after.is_empty() { 0..=0 } else { 1..=room };
            let (gap, end) = gaps.find_map(|gap| Some((gap, gap + length(after, &rest[gap..])?)))?;
            // "Settings: turn on sync" goes on with a step, not with a value.
            if before.is_empty() && rest.len() > end + 1 && verb(&rest[end..]).is_some() && !rest[end].literal {
                return None;
            }
            let word = |word: &str| match word {
                "*" => rest[..gap].to_vec(),
                _ => vec![Token::word(word)],
            };
            Some(meaning.split(' ').flat_map(word).chain(rest[end..].iter().cloned()).collect())
        })
    })
}

/// "Ann's message should be deleted" and "(I want) it forwarded to Bob", with the verb first.
fn passive(tokens: &[Token]) -> Option<Vec<Token>> {
    const HELPERS: &str = "should must needs need has have to be get";
    let plain = |token: &Token| {
        let stem = token.lower.strip_suffix("ed").filter(|_| !token.literal && !token.bound)?;
        let forms = [stem.to_owned(), format!("{stem}e"), stem.get(..stem.len().checked_sub(1)?)?.to_owned()];
        forms.into_iter().find(|form| matches!(lexicon::verb(form), Some(Verb::Do | Verb::Form)))
    };
    let is_last = |at: usize| tokens.get(at + 1).is_none_or(|next| next.is("to as with") || tokens[at - 1].is("be"));
    let (at, deed) = (1..tokens.len()).filter(|&at| is_last(at)).find_map(|at| Some((at, plain(&tokens[at])?)))?;
    let end = tokens[..at].iter().rposition(|token| !token.is(HELPERS))? + 1;
    // "The tickets that I have booked" only says which.
    let is_wish = verb(tokens).is_none() && !tokens[end - 1].is("i we that is are was were");
    is_wish.then(|| [&[Token::word(&deed)], &tokens[..end], &tokens[at + 1..]].concat())
}

/// "Put a star on it", "make it important" and "send her a reply", with the deed as the verb.
fn by_noun(tokens: &[Token]) -> Option<Vec<Token>> {
    let first = tokens.first()?;
    let is_light = first.is("make put give set send write leave add");
    let deed = |(at, token): (usize, &Token)| {
        let is_control =
            tokens.get(at + 1).is_some_and(|next| Shape::named(&next.lower).is_some() || next.is("box icon"));
        let is_said_of_it = tokens[at - 1].is("a is as to in") || first.is("make");
        let (_, deed) = DEED_NOUNS.iter().find(|(nouns, _)| token.is(nouns))?;
        (is_said_of_it && !is_control && !token.literal && !token.bound).then_some((at, *deed))
    };
    let (at, deed) = tokens.iter().enumerate().skip(1).find_map(deed).filter(|_| is_light || verb(tokens).is_none())?;
    let before = &tokens[usize::from(is_light)..at - usize::from(tokens[at - 1].is("a is as to in"))];
    let after = &tokens[at + 1..];
    let after = &after[usize::from(after.len() > 1 && after[0].is("on that"))..];
    Some([&[Token::word(deed)], before, after].concat())
}

/// The verb that the tokens start with: a known one, or any word with an object after it.
fn verb(tokens: &[Token]) -> Option<(Verb, usize)> {
    let first = tokens.first()?;
    if tokens.get(1).is_some_and(|next| next.is("> -> →") || next.is(":") && first.is("name comment")) {
        return None;
    }
    let next = tokens.get(1);
    let has_object = next.is_some_and(|next| next.is("the it them my this a an") && !next.bound)
        || first.commands
            && Rank::named(&first.lower).is_none()
            && next.is_some_and(|next| !next.bound && !next.is(": is should on off"));
    let plain = ![FILLERS, PREPOSITIONS, DETERMINERS, NEGATIONS, EXCEPTIONS, IDLE, "all both no not"]
        .iter()
        .any(|list| first.is(list));
    let unknown = (has_object && plain && !first.lower.contains('\'') && !first.literal && first.text.len() > 2)
        .then_some((Verb::Do, 1));
    // "Check-in" and "order number" are nouns when they are a label that goes on with a value.
    let is_subject = tokens.iter().skip(1).find(|token| !token.bound).is_some_and(|next| next.is("is should must :"))
        || tokens.iter().take(8).take_while(|token| !token.is(", . and that which")).any(|token| token.is("should"));
    let known = entry(tokens, lexicon::verb).filter(|&(verb, _)| !is_subject || !matches!(verb, Verb::Do | Verb::Form));
    known.or(unknown)
}

/// How a clause hangs on the one before.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Joint {
    Then,
    /// "… to delete it"
    Purpose,
    /// "… by clicking Close"
    Means,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Clause {
    pub joint: Joint,
    pub verb: Option<Verb>,
    /// The verb as it was said.
    pub said: String,
    /// All that follows the verb.
    pub rest: Vec<Token>,
    pub phrases: Vec<Phrase>,
    /// "Twice" is 2.
    pub times: usize,
    pub is_question: bool,
}

impl Clause {
    fn new(joint: Joint, tokens: &[Token]) -> Option<Self> {
        let tokens = without_fillers(tokens);
        let meant = tokens
            .first()
            .filter(|first| !first.literal && !first.commands && tokens.len() > 1 && !tokens[1].bound)
            .and_then(|first| lexicon::misspelt_verb(&first.lower));
        let mended = meant.map(|verb| [&[Token::word(verb)], &tokens[1..]].concat());
        let tokens = mended.as_deref().unwrap_or(tokens);
        // "To Ann reply yes" is "reply yes to Ann".
        let is_verb = |&at: &usize| {
            !tokens[at].literal
                && !tokens[at].bound
                && (tokens[at - 1].literal || tokens[at - 1].is("tab page menu section dialog"))
                && entry(&tokens[at..], lexicon::verb).is_some()
        };
        let fronted = (2..tokens.len().saturating_sub(1))
            .find(is_verb)
            .filter(|_| tokens[0].is(PREPOSITIONS) && verb(tokens).is_none());
        let turned = fronted.map(|at| [&tokens[at..], &tokens[..at]].concat());
        let tokens = turned.as_deref().unwrap_or(tokens);
        let plain = plainly(tokens);
        let tokens = plain.as_deref().unwrap_or(tokens);
        // What is to be typed is left as it was said.
        let tokens =
            if matches!(verb(tokens), Some((Verb::Write | Verb::Search, _))) { tokens } else { without_coda(tokens) };
        if tokens.is_empty() || listed(tokens, NEGATIONS).is_some() {
            return None;
        }
        let (tokens, times) = match tokens {
            [step @ .., last] if last.is("twice") && !step.is_empty() => (step, 2),
            [step @ .., count, last] if last.is("times") && !step.is_empty() => {
                count.count().map_or((tokens, 1), |times| (step, times))
            }
            _ => (tokens, 1),
        };
        let (mut verb, length) = verb(tokens).map_or((None, 0), |(verb, length)| (Some(verb), length));
        let (said, mut rest) = tokens.split_at(length);
        // "Send Bob the report" is "send the report to Bob".
        let turned;
        if let [whom, thing @ ..] = rest
            && said.first().is_some_and(|verb| verb.is("send forward"))
            && whom.literal
            && !whom.quoted
            && !whom.lower.ends_with("'s")
            && thing.first().is_some_and(|next| next.is("the this that my all") || next.lower.ends_with("'s"))
        {
            turned = [thing, &[Token::word("to"), whom.clone()]].concat();
            rest = &turned;
        }
        // "Find trains" on a button is a deed, whatever "find" is elsewhere.
        if verb == Some(Verb::Locate) && rest.first().is_some_and(|next| next.bound) {
            verb = Some(Verb::Form);
        }
        if verb.is_none() && rest.len() > 1 && rest[0].is("no not") && !rest[1].bound {
            (verb, rest) = (Some(Verb::Switch(false)), &rest[1..]);
        }
        // "Turn it off", "dark mode on"
        if let [object @ .., last] = rest
            && last.is("on off")
            && !last.bound
            && matches!(verb, None | Some(Verb::Switch(_) | Verb::Open | Verb::Set | Verb::Point(_)))
        {
            (verb, rest) = (Some(Verb::Switch(last.is("on"))), object);
        }
        // "Sign me out"
        let rest = if rest.first().is_some_and(|first| first.is("me") && !first.bound) { &rest[1..] } else { rest };
        Some(Self {
            joint,
            verb,
            said: join(said).to_lowercase(),
            rest: rest.to_vec(),
            phrases: phrases(rest),
            times,
            is_question: false,
        })
    }
}

/// "Find and Replace" is one thing if a control on the screen, or in the history, says so.
pub fn clauses(goal: &str, state: &State) -> Vec<Clause> {
    let tokens = tokens::of(goal, state);
    let (mut clauses, mut joint, mut start) = (Vec::new(), Joint::Then, 0);
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| !token.bound && !token.quoted) {
        let after = &tokens[at + 1..];
        // What comes before ", so" is only a reason.
        if token.is("so") && at > start && tokens[at - 1].is(",") {
            start = at + 1;
            continue;
        }
        let next = if token.is(", and") { without_fillers(after) } else { after };
        // A verb that starts a label, as in "tick Alerts and show previews", still starts a step of its own.
        // What follows "with" is a list of values, however it is worded.
        let is_values = || tokens[start..at].iter().any(|token| token.is("with"));
        let plain = (token.is(", and but") && !is_values()).then(|| plainly(next)).flatten();
        let acts = verb(plain.as_deref().unwrap_or(next)).filter(|_| !next[0].literal).map(|(verb, _)| verb);
        // In "I don't want to delete it" and "similar to reply", what follows "to" is no step.
        let is_step = || {
            listed(without_fillers(&tokens[start..at]), NEGATIONS).is_none()
                && listed(&tokens[at - 1..], lexicon::MEANING).is_none()
        };
        let has_object =
            next.get(1).is_some_and(|word| word.is(DETERMINERS) || word.is(PRONOUNS) || word.literal || word.is("and"));
        let new_joint = match token.lower.as_str() {
            "." | ";" | "!" | "?" | "\n" | "then" => Joint::Then,
            "," | "and" | "but" if acts.is_some() || listed(next, NEGATIONS).is_some() => Joint::Then,
            // "Turn Wi-Fi on and Bluetooth off"
            "," | "and" if at > start && tokens[at - 1].is("on off") => Joint::Then,
            "to" if acts.is_some() && has_object && at > start && is_step() => Joint::Purpose,
            "by" if matches!(acts, Some(Verb::Point(_))) => Joint::Means,
            _ => continue,
        };
        let end = tokens[start..at].iter().rposition(|token| !token.is(", and")).map_or(start, |last| start + last + 1);
        let is_question = token.is("?");
        clauses.extend(Clause::new(joint, &tokens[start..end]).map(|clause| Clause { is_question, ..clause }));
        (joint, start) = (new_joint, at + 1);
    }
    clauses.extend(Clause::new(joint, &tokens[start..]));
    // In "open the inbox, then the first message", the verb carries over.
    for at in 1..clauses.len() {
        let is_bare =
            clauses[at].verb.is_none() && clauses[at].phrases.first().is_some_and(|first| first.link.is_empty());
        if is_bare && matches!(clauses[at - 1].verb, Some(Verb::Open | Verb::Switch(_) | Verb::Choose | Verb::Do)) {
            (clauses[at].verb, clauses[at].said) = (clauses[at - 1].verb, clauses[at - 1].said.clone());
        }
    }
    clauses
}
