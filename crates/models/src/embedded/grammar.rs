//! Splits a goal into clauses, each a verb and its phrases. It knows English, and of the screen only which words
//! belong together as one label.

use std::sync::LazyLock;

use regex::Regex;

use super::lexicon::{
    self, CODAS, DETERMINERS, EXCEPTIONS, FILLERS, IDIOMS, IDLE, NAMING, NEGATIONS, PREPOSITIONS, PRONOUNS, Rank,
    Shape, Verb, has,
};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Token {
    pub text: String,
    lower: String,
    pub quoted: bool,
    /// Quoted, a number, a file name or address, or capitalised in mid-sentence: to be taken as it stands.
    pub literal: bool,
    /// Continues a label on the screen, so nothing is split here.
    bound: bool,
    /// Where it starts in the goal.
    at: usize,
}

impl Token {
    pub fn is(&self, list: &str) -> bool {
        !self.quoted && has(list, &self.lower)
    }

    pub fn into_literal(self) -> Self {
        Self { literal: true, ..self }
    }
}

fn tokens(goal: &str, labels: &[&str]) -> Vec<Token> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let quoted = r#""([^"]*)"|“([^”]*)”|‘([^’]*)’|`([^`]*)`|\B'(.+?)'\B"#;
        Regex::new(&format!(r#"{quoted}|->|[>→\n]|[^\s>→"“]*[^\s>→"“,.;:!?]|[,.;:!?]"#)).expect("a valid pattern")
    });
    let mut tokens: Vec<Token> = Vec::new();
    for found in TOKEN.captures_iter(goal) {
        let (whole, inner) = (found.get_match(), found.iter().skip(1).flatten().next());
        let text = inner.unwrap_or(whole).as_str();
        let opens = tokens.last().is_none_or(|last| last.is(". ! ? ;") || last.text == "\n");
        let marked =
            text.len() > 1 && text.contains(['.', '@', '/', '_']) || text.contains(|c: char| c.is_ascii_digit());
        let literal = inner.is_some() || marked || !opens && text != "I" && text.contains(char::is_uppercase);
        let (lower, quoted) = (text.to_lowercase(), inner.is_some());
        tokens.push(Token { text: text.to_owned(), lower, quoted, literal, bound: false, at: whole.start() });
    }
    let lower = goal.to_ascii_lowercase();
    for label in labels.iter().map(|label| label.trim_end_matches(['.', '…', ':'])).filter(|label| label.contains(' '))
    {
        for (start, _) in lower.match_indices(&label.to_ascii_lowercase()) {
            let end = start + label.len();
            if tokens.iter().any(|token| token.at == start) && !lower[end..].starts_with(char::is_alphanumeric) {
                tokens
                    .iter_mut()
                    .filter(|token| (start + 1..end).contains(&token.at))
                    .for_each(|token| token.bound = true);
            }
        }
    }
    tokens
}

/// What `lookup` makes of the first two tokens or else the first, and how many it took.
fn entry<T>(tokens: &[Token], lookup: impl Fn(&str) -> Option<T>) -> Option<(T, usize)> {
    let first = tokens.first().filter(|token| !token.quoted)?;
    let pair =
        tokens.get(1).filter(|token| !token.quoted).and_then(|next| lookup(&format!("{}_{}", first.lower, next.lower)));
    pair.map(|found| (found, 2)).or_else(|| Some((lookup(&first.lower)?, 1)))
}

fn listed(tokens: &[Token], list: &str) -> Option<usize> {
    entry(tokens, |word| has(list, word).then_some(())).map(|(_, length)| length)
}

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
            _ => vec![Token { text: word.to_owned(), lower: word.to_owned(), ..Default::default() }],
        };
        Some(meaning.split(' ').flat_map(word).chain(rest[end..].iter().cloned()).collect())
    })
}

/// The verb that the tokens start with: a known one, or any word with an object after it.
fn verb(tokens: &[Token]) -> Option<(Verb, usize)> {
    let first = tokens.first()?;
    if tokens.get(1).is_some_and(|next| next.is("> -> →") || next.is(":") && first.is("name comment")) {
        return None;
    }
    let has_object = tokens.get(1).is_some_and(|next| next.is("the it them my this") && !next.bound);
    let plain = ![FILLERS, PREPOSITIONS, DETERMINERS, NEGATIONS, EXCEPTIONS, IDLE, "all both"]
        .iter()
        .any(|list| first.is(list));
    let unknown = (has_object && plain && !first.literal && first.text.len() > 2).then_some((Verb::Do, 1));
    entry(tokens, lexicon::verb).filter(|_| !first.is("like") || has_object || tokens.len() == 1).or(unknown)
}

pub fn join<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> String {
    tokens.into_iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ").replace(" ,", ",")
}

/// A thing spoken of: `into the 2nd "Name" field`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Phrase {
    /// The preposition before it. Empty for the verb's object.
    pub link: String,
    /// It follows a comma or "and": the next in a list.
    pub listed: bool,
    pub shape: Option<Shape>,
    pub rank: Option<Rank>,
    /// It starts with "the" or "my", so it may point at a value instead of being one.
    pub definite: bool,
    /// All of it but a leading article.
    pub tokens: Vec<Token>,
    /// What is left without the shape and the rank.
    pub core: Vec<Token>,
}

impl Phrase {
    fn new(link: String, listed: bool, tokens: &[Token]) -> Self {
        let article = tokens.len() > 1 && tokens[0].is(DETERMINERS) && !tokens[0].literal;
        let definite = article && tokens[0].is("the my that this");
        let tokens = &tokens[usize::from(article)..];
        let mut phrase = Self { link, listed, definite, tokens: tokens.to_vec(), ..Default::default() };
        let is_date = tokens.iter().any(|token| token.is(lexicon::MONTHS)) && tokens.len() == 2;
        let mut rest = tokens;
        while let Some(token) = rest.first() {
            let in_label = token.bound || rest.get(1).is_some_and(|next| next.bound);
            let free = !in_label && !token.text.starts_with(char::is_uppercase) && !has(NAMING, &phrase.link);
            // In `a text control` or `a "radio" element`, the word before the noun is the sort of control.
            let sort = rest.get(1).filter(|next| next.is("widget control element"));
            let sort = sort.and_then(|_| Shape::named(&token.lower).or((token.lower == "text").then_some(Shape::Line)));
            let mut taken = 1;
            if let Some((rank, length)) = entry(rest, Rank::named).filter(|_| free && phrase.rank.is_none() && !is_date)
            {
                (phrase.rank, taken) = (Some(rank), length);
            } else if let Some((shape, length)) =
                sort.map(|sort| (sort, 2)).or(entry(rest, Shape::named).filter(|_| free))
            {
                (phrase.shape, taken) = (Some(shape), length);
            } else if !token.is(":") && (token.literal || in_label || !token.is(IDLE) && !token.is(PRONOUNS)) {
                phrase.core.push(token.clone());
            }
            rest = &rest[taken..];
        }
        phrase
    }

    pub fn is_pronoun(&self) -> bool {
        matches!(self.tokens.as_slice(), [only] if only.is(PRONOUNS))
    }

    pub fn is_quoted(&self) -> bool {
        self.core.iter().any(|token| token.quoted)
    }

    /// The quoted part, or else the stretch from its first literal to its last.
    pub fn literal(&self) -> Option<&[Token]> {
        let marked = |token: &Token| if self.is_quoted() { token.quoted } else { token.literal };
        let (first, last) = (self.core.iter().position(marked), self.core.iter().rposition(marked));
        Some(&self.core[first?..=last?]).or(has(NAMING, &self.link).then_some(&self.core))
    }

    /// What it calls the thing.
    pub fn name(&self) -> String {
        join(self.literal().filter(|_| self.is_quoted()).unwrap_or(&self.core))
    }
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
}

impl Clause {
    fn new(joint: Joint, tokens: &[Token]) -> Option<Self> {
        let tokens = without_fillers(tokens);
        let plain = plainly(tokens);
        let tokens = plain.as_deref().unwrap_or(tokens);
        // What is to be typed is left as it was said.
        let tokens =
            if matches!(verb(tokens), Some((Verb::Write | Verb::Search, _))) { tokens } else { without_coda(tokens) };
        if tokens.is_empty() || listed(tokens, NEGATIONS).is_some() {
            return None;
        }
        let (mut verb, length) = verb(tokens).map_or((None, 0), |(verb, length)| (Some(verb), length));
        let (said, mut rest) = tokens.split_at(length);
        // "Find trains" on a button is a deed, whatever "find" is elsewhere.
        if verb == Some(Verb::Locate) && rest.first().is_some_and(|next| next.bound) {
            verb = Some(Verb::Form);
        }
        // "Turn it off", "dark mode on"
        if let [object @ .., last] = rest
            && last.is("on off")
            && !last.bound
            && matches!(verb, None | Some(Verb::Switch(_) | Verb::Open | Verb::Set | Verb::Point(_)))
        {
            (verb, rest) = (Some(Verb::Switch(last.is("on"))), object);
        }
        Some(Self {
            joint,
            verb,
            said: join(said).to_lowercase(),
            rest: rest.iter().filter(|token| !token.is("me")).cloned().collect(),
            phrases: phrases(rest),
        })
    }
}

fn phrases(tokens: &[Token]) -> Vec<Phrase> {
    let (mut phrases, mut link, mut in_list, mut start, mut at) = (Vec::new(), String::new(), false, 0, 0);
    while at < tokens.len() {
        let (token, rest) = (&tokens[at], &tokens[at..]);
        let comma = token.is(", and & > -> →") && link != "about";
        let free = !(token.literal || token.bound && rest.get(1).is_some_and(|next| next.bound));
        let pattern = listed(rest, lexicon::PATTERNS);
        let preposition =
            pattern.or(listed(rest, PREPOSITIONS)).or(listed(rest, EXCEPTIONS)).filter(|_| at + 1 < tokens.len());
        let Some(length) = preposition.or(comma.then_some(1)).filter(|_| free) else {
            at += 1;
            continue;
        };
        // In "films directed by", the participle says what the next phrase is.
        let participle =
            token.is("by") && at > start + 1 && tokens[at - 1].lower.ends_with("ed") && !tokens[at - 1].literal;
        let end = at - usize::from(participle);
        if end > start {
            phrases.push(Phrase::new(std::mem::take(&mut link), std::mem::take(&mut in_list), &tokens[start..end]));
        }
        if comma {
            in_list = true;
        } else {
            link = join(&tokens[end..at + length]).to_lowercase().replace(' ', "_");
        }
        at += length;
        start = at;
    }
    if start < tokens.len() {
        phrases.push(Phrase::new(link, in_list, &tokens[start..]));
    }
    phrases
}

/// `labels` are those of the controls seen so far: "Find and Replace" is one thing if the screen says so.
pub fn clauses(goal: &str, labels: &[&str]) -> Vec<Clause> {
    let tokens = tokens(goal, labels);
    let (mut clauses, mut joint, mut start) = (Vec::new(), Joint::Then, 0);
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| !token.bound && !token.quoted) {
        let after = &tokens[at + 1..];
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
            "to" if acts.is_some() && has_object && at > start && is_step() => Joint::Purpose,
            "by" if matches!(acts, Some(Verb::Point(_))) => Joint::Means,
            _ => continue,
        };
        let end = tokens[start..at].iter().rposition(|token| !token.is(", and")).map_or(start, |last| start + last + 1);
        clauses.extend(Clause::new(joint, &tokens[start..end]));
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
