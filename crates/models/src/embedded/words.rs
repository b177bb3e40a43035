//! How alike two texts are by their words: stems, synonyms, typos and acronyms.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::lexicon::{self, DETERMINERS, IDLE, PREPOSITIONS, PRONOUNS, SORTS, Verb};
use super::thesaurus::{OPPOSITES, SYNONYMS};

/// A paragraph is no label, and comparing all of it would only take time.
const MAX_WORDS: usize = 48;
const SORT_WEIGHT: f64 = 0.3;

#[derive(Debug, Clone, PartialEq)]
struct Word {
    text: String,
    stem: String,
    /// One bit for each set of synonyms that it is in.
    senses: u128,
    weight: f64,
}

/// The senses and weight of each stem that the lexicon knows.
static KNOWN: LazyLock<HashMap<String, (u128, f64)>> = LazyLock::new(|| {
    let mut known = HashMap::new();
    for (list, weight) in
        [(SORTS, SORT_WEIGHT), (PREPOSITIONS, 0.15), (PRONOUNS, 0.02), (DETERMINERS, 0.02), (IDLE, 0.02)]
    {
        known.extend(list.split_ascii_whitespace().map(|word| (word.to_owned(), (0, weight))));
    }
    for (bit, set) in SYNONYMS.iter().enumerate() {
        for word in set.split(' ') {
            known.entry(word.to_owned()).or_insert((0, 1.0)).0 |= 1 << bit;
        }
    }
    known
});

impl Word {
    fn new(text: &str) -> Self {
        let singular = text.strip_suffix('s').filter(|rest| rest.len() > 2);
        let known = [Some(text), singular, text.strip_suffix("es").filter(|rest| rest.ends_with('x'))]
            .into_iter()
            .flatten()
            .filter_map(|word| KNOWN.get(word));
        let (senses, weight) = known.fold((0, 1.0_f64), |all, one| (all.0 | one.0, all.1.min(one.1)));
        // A number singles a thing out more than a word does.
        let weight = if text.len() > 2 && text.bytes().all(|c| c.is_ascii_digit()) { 2.0 } else { weight };
        Self { text: text.to_owned(), stem: stem(text), senses, weight }
    }

    fn likeness(&self, other: &Self) -> f64 {
        let (a, b) = (&self.text, &other.text);
        let shorter = a.len().min(b.len());
        let spelt = || !a.bytes().chain(b.bytes()).any(|c| c.is_ascii_digit());
        let slips = if shorter >= 8 { 2 } else { 1 };
        if a == b {
            1.0
        } else if self.stem == other.stem {
            0.95
        } else if self.senses & other.senses != 0 {
            0.85
        } else if shorter < 4 || a.as_bytes()[0] != b.as_bytes()[0] || !spelt() {
            0.0
        } else if a.len().max(b.len()) > 4 && a.len().abs_diff(b.len()) <= slips && strsim::osa_distance(a, b) <= slips
        {
            0.85
        } else if a.starts_with(b) || b.starts_with(a) {
            0.6
        } else {
            0.0
        }
    }
}

fn stem(word: &str) -> String {
    let digits = word.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']);
    if let Ok(number) = digits.parse::<u32>() {
        return number.to_string();
    }
    let ends = ["ally", "ations", "ation", "ings", "ing", "ions", "ion", "ies", "ors", "or", "ed", "es", "s", "e", "y"];
    let cut = ends.iter().find_map(|end| word.strip_suffix(end).filter(|rest| rest.len() >= 3));
    // "Starred" and "wrapping" double their last letter.
    let is_doubled =
        |cut: &&str| matches!(cut.as_bytes(), [.., a, b] if a == b && b"gmnprt".contains(b)) && cut.len() > 4;
    let cut = cut.filter(is_doubled).map(|cut| &cut[..cut.len() - 1]).or(cut).unwrap_or(word);
    cut.strip_suffix("at").filter(|rest| rest.len() >= 4).unwrap_or(cut).to_owned()
}

/// A text, ready to be compared.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Words {
    pub text: String,
    words: Vec<Word>,
    /// The words with nothing between, so that "Wi-Fi" is "wifi" and "log in" is "Login".
    joined: Option<Word>,
}

impl Words {
    pub fn new(text: &str) -> Self {
        let plain: String = text.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect();
        // "1920x1080" is two numbers.
        static TIMES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\d)x(\d)").expect("a valid pattern"));
        let plain = TIMES.replace_all(&plain, "$1 $2");
        let mut parts: Vec<_> = plain.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).collect();
        if parts.is_empty() {
            parts = plain.split_whitespace().collect();
        }
        parts.truncate(MAX_WORDS);
        let joined = (!parts.is_empty()).then(|| Word::new(&parts.concat()));
        let mut words: Vec<_> = parts.into_iter().map(Word::new).collect();
        // At the end a preposition is part of the verb: "Save As" is not "Save".
        if let Some(last) = words.last_mut().filter(|last| lexicon::has(PREPOSITIONS, &last.text)) {
            last.weight = 1.0;
        }
        Self { text: text.trim().to_owned(), words, joined }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// In lower case and without accents.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|word| word.text.as_str())
    }

    /// Whether it says no more than "the item" does.
    pub fn is_vague(&self) -> bool {
        self.words.iter().all(|word| word.weight <= SORT_WEIGHT)
    }

    /// Whether it starts with a verb that does something, as "Delete all" does.
    pub fn is_deed(&self) -> bool {
        matches!(self.iter().next().and_then(lexicon::verb), Some(Verb::Do | Verb::Form))
    }

    pub fn mentions(&self, list: &str) -> bool {
        self.words.iter().any(|word| lexicon::has(list, &word.text))
    }

    pub fn numbers(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|word| word.stem.as_str()).filter(|stem| stem.bytes().all(|c| c.is_ascii_digit()))
    }

    /// How much of this text is said in `other`, from 0 to 1.
    pub fn share_in(&self, other: &Self) -> f64 {
        let found = |word: &Word| other.words.iter().map(|o| word.likeness(o)).fold(0.0, f64::max);
        let total: f64 = self.words.iter().map(|word| word.weight).sum();
        self.words.iter().map(|word| word.weight * found(word)).sum::<f64>() / total.max(f64::EPSILON)
    }

    /// How much of this text none of the others say, verbs of pointing and words for sorts of control aside.
    pub fn rest_after(&self, others: &[Self]) -> f64 {
        let is_plain = |word: &&Word| {
            let is_gesture = lexicon::verb(&word.text).is_some_and(|verb| !matches!(verb, Verb::Do | Verb::Form));
            let is_known = lexicon::Shape::named(&word.text).is_some() || lexicon::Rank::named(&word.text).is_some();
            word.weight > SORT_WEIGHT
                && !is_gesture
                && !is_known
                && ![lexicon::FILLERS, PREPOSITIONS].iter().any(|list| lexicon::has(list, &word.text))
        };
        let is_said =
            |word: &Word| others.iter().flat_map(|other| &other.words).any(|other| word.likeness(other) > 0.8);
        let plain = self.words.iter().filter(is_plain);
        plain.clone().filter(|word| !is_said(word)).count() as f64 / plain.count().max(1) as f64
    }

    /// How well this name fits a label, from 0 to 1. Words that the label lacks count for more than words that it adds.
    pub fn likeness(&self, label: &Self) -> f64 {
        let (Some(a), Some(b)) = (&self.joined, &label.joined) else { return 0.0 };
        if self.abbreviates(label) || label.abbreviates(self) {
            return 0.85;
        }
        let whole = if self.len() == label.len() && a.senses & b.senses == 0 { 0.0 } else { a.likeness(b) };
        let recall = self.share_in(label);
        let by_word = if recall > 0.0 { recall.powf(0.7) * label.share_in(self).powf(0.3) } else { 0.0 };
        by_word.max(if whole > 0.6 { whole } else { 0.0 })
    }

    fn abbreviates(&self, long: &Self) -> bool {
        let [short] = self.words.as_slice() else { return false };
        let initials =
            |least: f64| long.words.iter().filter(move |w| w.weight > least).filter_map(|w| w.text.chars().next());
        let marked = short.text.len() > 2 || self.text.chars().all(|c| !c.is_lowercase());
        long.len() > 1
            && short.text.len() > 1
            && marked
            && [0.0, 0.2].iter().any(|&w| initials(w).eq(short.text.chars()))
    }

    /// Whether the label has both of two opposites that this text has, the other way round: "high to low".
    pub fn reverses(&self, label: &Self) -> bool {
        let order = |text: &Self, &(a, b): &(&str, &str)| {
            let at = |word| text.iter().position(|other| other.starts_with(word));
            Some(at(a)? < at(b)?)
        };
        [("low", "high"), ("old", "new"), ("small", "large")]
            .iter()
            .any(|pair| order(self, pair).zip(order(label, pair)).is_some_and(|(a, b)| a != b))
    }

    /// Whether a label says something against this text: the opposite, another number, or another deed.
    pub fn is_contradicted_by(&self, label: &Self) -> bool {
        let only = |text: &'_ Self, other: &'_ Self| -> Vec<String> {
            let unmatched = text.words.iter().filter(|word| other.words.iter().all(|o| word.likeness(o) < 0.85));
            unmatched.map(|word| word.text.clone()).collect()
        };
        let (said, shown) = (only(self, label), only(label, self));
        let opposed = |a: &str, b: &str| OPPOSITES.contains(&(a, b)) || a.strip_prefix("un") == Some(b);
        let number = |word: &str| word.bytes().all(|c| c.is_ascii_digit());
        // "5ft" is another number than 6, but "6ft" is not.
        let differs = |a: &str, b: &str| {
            let digits = b.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
            number(a) && !digits.is_empty() && digits != a
        };
        let clash = |a: &String| shown.iter().any(|b| opposed(a, b) || opposed(b, a) || differs(a, b));
        let deed = |word: &Word| {
            shown.contains(&word.text)
                && (word.text == "new" || matches!(lexicon::verb(&word.text), Some(Verb::Do | Verb::Search)))
        };
        let shares_verb = self.words.first().is_some_and(|verb| !said.contains(&verb.text) && self.is_deed());
        // "Save As" and "Delete all" do more than the verb alone asks.
        let goes_further =
            |word: &String| word == "as" && label.len() == 2 || word == "all" && label.mentions(lexicon::GRAVE);
        // "Start over" resets, and "Move to bin" deletes.
        let mut ends = label.joined.iter().chain(label.words.last().filter(|_| label.mentions("move")));
        let is_idiom = ends.any(|end| self.words.iter().any(|word| word.senses & end.senses != 0));
        said.iter().any(clash)
            || shown.iter().any(goes_further)
            || label.len() > 1 && label.words.first().is_some_and(deed) && !shares_verb && !is_idiom
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn likeness(name: &str, label: &str) -> f64 {
        Words::new(name).likeness(&Words::new(label))
    }

    #[test]
    fn spelling_variants_typos_synonyms_and_acronyms_are_alike() {
        let pairs =
            [("wifi", "Wi-Fi"), ("log in", "Sign in"), ("setings", "Settings"), ("remove", "Delete"), ("cafe", "Café")];
        for (name, label) in pairs.into_iter().chain([("FAQ", "Frequently asked questions")]) {
            assert!(likeness(name, label) >= 0.8, "{name} / {label}");
        }
    }

    #[test]
    fn a_number_is_never_a_typo_of_another() {
        assert_eq!(likeness("10452", "10453"), 0.0);
    }

    #[test]
    fn opposites_and_other_deeds_contradict() {
        for (goal, label) in [("zoom in", "Zoom Out"), ("subscribe", "Unsubscribe"), ("my account", "Delete account")] {
            assert!(Words::new(goal).is_contradicted_by(&Words::new(label)), "{goal} / {label}");
        }
        assert!(!Words::new("remove the account").is_contradicted_by(&Words::new("Delete account")));
    }
}
