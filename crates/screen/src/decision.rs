//! What a classifier answers.

use std::fmt;
use std::str::FromStr;

use indexmap::IndexMap;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    ClickItem,
    DoubleClickItem,
    RightClickItem,
    HoverItem,
    PressOffscreen,
    UseBrowser,
    TypeText,
    TypeEmail,
    PressEnter,
    PressEscape,
    GoBack,
    ScrollDown,
    ScrollUp,
    Wait,
    Done,
    None,
}

impl Kind {
    /// Whether the `item` question says where it lands.
    pub fn aims_at_item(self) -> bool {
        matches!(self, Self::ClickItem | Self::DoubleClickItem | Self::RightClickItem | Self::HoverItem)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Kind {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

/// The probability of each option of one question, in the order offered. Empty if it was not asked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Distribution(pub IndexMap<String, f64>);

impl Distribution {
    /// The options from most to least likely; equals keep the order that they were offered in.
    pub fn ranked(&self) -> Vec<(&str, f64)> {
        let mut options: Vec<_> = self.0.iter().map(|(option, &p)| (option.as_str(), p)).collect();
        options.sort_by(|a, b| b.1.total_cmp(&a.1));
        options
    }

    /// The likeliest option, as the kind, number or name that it stands for.
    pub fn pick<T: FromStr>(&self) -> Option<T> {
        self.ranked().first()?.0.parse().ok()
    }

    /// `(p_max − 1/n) / (1 − 1/n)`: 0 for an even spread, 1 for certainty.
    pub fn confidence(&self) -> f64 {
        let p_max = self.0.values().copied().fold(0.0, f64::max);
        let even = 1.0 / self.0.len() as f64;
        if self.0.len() < 2 { p_max } else { ((p_max - even) / (1.0 - even)).clamp(0.0, 1.0) }
    }
}

impl<K: ToString> FromIterator<(K, f64)> for Distribution {
    fn from_iter<I: IntoIterator<Item = (K, f64)>>(options: I) -> Self {
        Self(options.into_iter().map(|(option, p)| (option.to_string(), p)).collect())
    }
}

/// Keyed by kind name, item index, site name and off-screen index.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Probabilities {
    pub kind: Distribution,
    pub item: Distribution,
    pub site: Distribution,
    pub offscreen: Distribution,
}

impl Probabilities {
    pub fn kind(&self) -> Kind {
        self.kind.pick().unwrap_or(Kind::None)
    }

    /// The question that says where `kind` lands, if it needs one.
    pub fn target_of(&self, kind: Kind) -> Option<&Distribution> {
        match kind {
            Kind::PressOffscreen => Some(&self.offscreen),
            Kind::UseBrowser => Some(&self.site),
            _ => kind.aims_at_item().then_some(&self.item),
        }
    }

    /// An action is only as sure as the least sure of the answers that it rests on.
    pub fn confidence(&self) -> f64 {
        self.kind.confidence().min(self.target_of(self.kind()).map_or(1.0, Distribution::confidence))
    }
}

/// What one call to a model took.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Usage {
    pub input_tokens: u32,
    pub output_tokens: u32,
    /// Where the price is known.
    pub dollars: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Decision {
    pub probabilities: Probabilities,
    /// How many items were not offered because of the provider's option cap.
    pub left_out: u32,
    pub usage: Usage,
    /// From a classifier that can give its reasons.
    #[serde(default)]
    pub why: Option<Why>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Why {
    /// The steps that the goal was taken to ask for, in words.
    pub intents: Vec<String>,
    /// How many of them are met, which makes the next the one in hand.
    pub met: u32,
    /// The likeliest options, best first.
    pub options: Vec<Reason>,
}

/// One option, and what its score is made of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Reason {
    pub kind: Kind,
    /// Its key in the question that says where `kind` lands.
    pub target: Option<String>,
    /// `button 'Buy'`, or a site's name.
    pub label: Option<String>,
    pub probability: f64,
    /// The sum of the shares. One point more makes an option e times as likely.
    pub score: f64,
    /// Largest first, for or against.
    pub shares: Vec<Share>,
}

/// What one feature adds to a score: its value times its weight.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Share {
    pub feature: String,
    /// What the feature says of an option, in words.
    pub meaning: String,
    pub value: f64,
    pub share: f64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_is_as_confident_as_the_weaker_of_kind_and_item() {
        let kind = [(Kind::ClickItem, 0.9), (Kind::None, 0.1)].into_iter().collect();
        let item = [(1, 0.5), (2, 0.25), (3, 0.25)].into_iter().collect();
        let mut answers = Probabilities { kind, item, ..Default::default() };
        assert!((answers.confidence() - 0.25).abs() < 1e-9);

        answers.kind = [(Kind::ClickItem, 0.1), (Kind::ScrollDown, 0.9)].into_iter().collect();
        assert!((answers.confidence() - 0.8).abs() < 1e-9);
    }

    #[test]
    fn a_click_with_no_item_answer_has_no_confidence() {
        let kind = [(Kind::ClickItem, 1.0), (Kind::None, 0.0)].into_iter().collect();
        assert_eq!(Probabilities { kind, ..Default::default() }.confidence(), 0.0);
    }
}
