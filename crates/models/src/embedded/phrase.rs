//! The things that a clause speaks of, each with the preposition before it.

use super::lexicon::{
    self, DETERMINERS, EXCEPTIONS, IDLE, MEANING, Measure, NAMING, PREPOSITIONS, PRONOUNS, Rank, SORTS, Shape, has,
};
use super::tokens::{Token, entry, join, listed};

/// A thing spoken of: `into the 2nd "Name" field`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Phrase {
    /// The preposition before it. Empty for the verb's object.
    pub link: String,
    /// It follows a comma or "and": the next in a list.
    pub listed: bool,
    pub shape: Option<Shape>,
    pub rank: Option<Rank>,
    /// How many come before it in that rank: 1 for "the second cheapest".
    pub skip: usize,
    /// "Three messages"
    pub count: Option<usize>,
    /// It starts with "the" or "my", so it may point at a value instead of being one.
    pub definite: bool,
    /// It starts with "their" or "his", so it is not the thing that was spoken of, but something of it.
    pub is_owned: bool,
    /// "Similar to" went before it, or before the list that it is in.
    pub is_akin: bool,
    /// All of it but a leading article.
    pub tokens: Vec<Token>,
    /// What is left without the shape and the rank.
    pub core: Vec<Token>,
}

impl Phrase {
    fn new(link: String, listed: bool, tokens: &[Token]) -> Self {
        let article = tokens.len() > 1 && tokens[0].is(DETERMINERS) && !tokens[0].literal;
        let definite = article && tokens[0].is("the my that this");
        let is_owned = article && tokens[0].is("their his its");
        let tokens = &tokens[usize::from(article)..];
        let mut phrase = Self { link, listed, definite, is_owned, tokens: tokens.to_vec(), ..Default::default() };
        // In "the tab width", the tab is no control.
        let is_noun = |next: &Token| {
            !next.literal
                && !next.is(IDLE)
                && !next.is(SORTS)
                && !next.is(PREPOSITIONS)
                && Shape::named(&next.lower).is_none()
                && next.text.len() > 2
                && next.count().is_none()
        };
        let mut rest = tokens;
        while let Some(token) = rest.first() {
            let in_label = token.bound || rest.get(1).is_some_and(|next| next.bound);
            let free = !in_label && !token.text.starts_with(char::is_uppercase) && !has(NAMING, &phrase.link);
            // In `a text control` or `a "radio" element`, the word before the noun is the sort of control.
            let sort = rest.get(1).filter(|next| next.is("widget control element"));
            let sort = sort.and_then(|_| Shape::named(&token.lower).or((token.lower == "text").then_some(Shape::Line)));
            let mut taken = 1;
            let is_sort = |word: &Token| {
                word.lower
                    .strip_suffix(if token.count() == Some(1) { "" } else { "s" })
                    .is_some_and(|one| has(SORTS, one))
            };
            let counts = phrase.rank.is_some() || rest.iter().skip(1).take(2).any(is_sort);
            let rank = entry(rest, Rank::named).filter(|_| free);
            if let Some((rank, length)) = rank.filter(|(rank, _)| match phrase.rank {
                None | Some(Rank::Nth(1..)) => true,
                Some(_) => matches!(rank, Rank::Least(_) | Rank::Most(_)) && phrase.rank != Some(Rank::All),
            }) {
                phrase.skip = if let Some(Rank::Nth(nth)) = phrase.rank { nth } else { 0 };
                // "Whichever is due first" goes by time.
                let is_when = rest.len() == 1
                    && tokens.len() > 2
                    && phrase.rank.is_none()
                    && tokens.iter().any(|token| token.is("whichever whatever that which"));
                let rank = match rank {
                    Rank::Nth(0) if is_when => Rank::Least(Measure::Time),
                    Rank::Last if is_when => Rank::Most(Measure::Time),
                    rank => rank,
                };
                (phrase.rank, taken) = (Some(rank), length);
            } else if let Some(count) = token.count().filter(|&count| free && counts && (count > 1 || token.literal)) {
                phrase.count = Some(count).filter(|&count| count > 1);
                phrase.tokens.retain(|other| other != token);
            } else if token.is("to") && phrase.rank.is_some() {
                // "The second to last"
            } else if let Some((shape, length)) = sort
                .map(|sort| (sort, 2))
                .or(entry(rest, Shape::named).filter(|&(_, length)| free && !rest.get(length).is_some_and(is_noun)))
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

    pub fn date(&self) -> Option<jiff::civil::Date> {
        self.core.iter().find_map(|token| token.date)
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

pub fn phrases(tokens: &[Token]) -> Vec<Phrase> {
    let (mut phrases, mut link, mut in_list, mut start, mut at) = (Vec::new(), String::new(), false, 0, 0);
    while at < tokens.len() {
        let (token, rest) = (&tokens[at], &tokens[at..]);
        let comma = token.is(", and & > -> →") && link != "about";
        let free = !(token.literal || token.bound && rest.get(1).is_some_and(|next| next.bound));
        let pattern = listed(rest, lexicon::PATTERNS);
        let preposition =
            pattern.or(listed(rest, PREPOSITIONS)).or(listed(rest, EXCEPTIONS)).filter(|_| at + 1 < tokens.len());
        // What something says is taken whole.
        let is_said = has("saying says", &link) && !tokens[start].quoted;
        let is_rank = token.is("to") && rest.get(1).is_some_and(|next| next.is("last"));
        let free = free && !is_said && !is_rank;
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

/// Makes one phrase of "the folder named Bills", of "two of the posts" and of "the topics related to travel".
pub fn merged(phrases: &[Phrase]) -> Vec<Phrase> {
    let mut merged: Vec<Phrase> = Vec::new();
    for phrase in phrases {
        match merged.last_mut() {
            Some(last) if has(NAMING, &phrase.link) => {
                last.core = phrase.core.iter().cloned().map(Token::into_literal).collect();
                last.tokens.clone_from(&last.core);
            }
            // "Two of the posts", "the last of them"
            Some(last)
                if phrase.link == "of"
                    && last.core.iter().all(|word| word.count().is_some())
                    && last.shape.is_none() =>
            {
                let count = last.core.first().and_then(Token::count).filter(|&count| count > 1).or(last.count);
                let (link, rank) = (last.link.clone(), last.rank.or(phrase.rank));
                *last = Phrase { link, listed: last.listed, rank, skip: last.skip, count, ..phrase.clone() };
            }
            Some(last) if has(MEANING, &phrase.link) => {
                (last.core, last.tokens, last.is_akin) = (phrase.core.clone(), phrase.tokens.clone(), true);
            }
            Some(last) if phrase.listed && last.is_akin => merged.push(Phrase { is_akin: true, ..phrase.clone() }),
            _ => merged.push(phrase.clone()),
        }
    }
    merged
}
