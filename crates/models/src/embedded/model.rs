//! From features to answers: a weighted sum for each option, a softmax over all, and its marginals.

use std::path::Path;

use clicker_screen::{Distribution, Item, Kind, Probabilities, Reason, Share, State};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::features::{FEATURES, Feature, Vector};
use super::options::{Aim, Move};
use crate::{Error, Result};

/// Reasons to doubt the best move, whatever its score. Each stance has one for all its moves, and one that counts as
/// far as the move rests on a guess.
pub(super) const DOUBTS: [&str; 8] = [
    "doubt_acting",
    "doubt_acting_on_a_guess",
    "doubt_looking",
    "doubt_looking_on_a_guess",
    "doubt_finishing",
    "doubt_finishing_on_a_guess",
    "doubt_giving_up",
    "doubt_giving_up_on_a_guess",
];
/// In older files. It was of a look being the very best one, and would now stop runs from looking at all.
const RETIRED: &str = "doubt_exploring";
const EXPLAINED_OPTIONS: usize = 5;
/// Far beyond any fitted weight, and small enough that no score overflows.
const MAX_WEIGHT: f64 = 1e3;

/// A weight for each feature. As a file, a JSON object by feature name; one left out keeps its starting weight.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "IndexMap<String, f64>", into = "IndexMap<String, f64>")]
pub struct Weights {
    pub(super) features: Vector,
    /// The chance that the goal was misread, which no feature can know. This much of each answer is spread evenly.
    pub(super) doubts: [f64; DOUBTS.len()],
}

impl Weights {
    /// Those fitted to the project's own fixtures.
    pub fn shipped() -> Self {
        serde_json::from_str(include_str!("weights.json")).expect("the shipped weights are valid")
    }

    /// Those that the features were designed with.
    pub fn unfitted() -> Self {
        Self::sure(Vector::prior())
    }

    pub(super) fn sure(features: Vector) -> Self {
        Self { features, doubts: Default::default() }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let bad = |why: String| Error::Weights { path: path.to_owned(), why };
        serde_json::from_slice(&std::fs::read(path).map_err(|e| bad(e.to_string()))?).map_err(|e| bad(e.to_string()))
    }

    /// The probability of each move.
    pub(super) fn joint(&self, moves: &[Move]) -> Vec<f64> {
        let scores: Vec<_> = moves.iter().map(|option| option.features.dot(&self.features)).collect();
        let top = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let total: f64 = scores.iter().map(|score| (score - top).exp()).sum();
        scores.iter().map(|score| (score - top).exp() / total).collect()
    }

    /// How far each of the doubts bears on the best move.
    pub(super) fn grounds(&self, moves: &[Move]) -> [f64; DOUBTS.len()] {
        let score = |option: &Move| option.features.dot(&self.features);
        let mut grounds = [0.0; DOUBTS.len()];
        if let Some(best) = moves.iter().max_by(|a, b| score(a).total_cmp(&score(b))) {
            let stance = match best.kind {
                Kind::Done => 2,
                Kind::None => 3,
                _ => usize::from(best.features.0[Feature::Explore as usize] > 0.0),
            };
            (grounds[2 * stance], grounds[2 * stance + 1]) = (1.0, best.guess);
        }
        grounds
    }

    pub(super) fn answers(&self, moves: &[Move], state: &State) -> Probabilities {
        let mut kinds = vec![0.0; state.kinds.len()];
        let mut items = vec![0.0; state.items.len() + state.offscreen.len()];
        let mut sites = vec![0.0; state.sites.len()];
        for (option, p) in moves.iter().zip(self.joint(moves)) {
            if let Some(at) = state.kinds.iter().position(|&kind| kind == option.kind) {
                kinds[at] += p;
            }
            match option.aim {
                Aim::Item(at) if option.kind.aims_at_item() || option.kind == Kind::PressOffscreen => items[at] += p,
                Aim::Site(at) => sites[at] += p,
                _ => {}
            }
        }

        let (visible, hidden) = items.split_at(state.items.len());
        let trusts = self.doubts.iter().zip(self.grounds(moves)).map(|(doubt, ground)| (1.0 - doubt).powf(ground));
        let doubt = 1.0 - trusts.product::<f64>();
        Probabilities {
            kind: normalised(&state.kinds, &kinds, doubt),
            item: normalised(state.items.iter().map(|item| item.index), visible, doubt),
            site: normalised(state.sites.iter().map(|site| &site.name), &sites, doubt),
            offscreen: normalised(state.offscreen.iter().map(|item| item.index), hidden, doubt),
        }
    }

    pub(super) fn reasons(&self, moves: &[Move], state: &State) -> Vec<Reason> {
        let mut ranked: Vec<_> = moves.iter().zip(self.joint(moves)).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let reason = |(option, probability): (&Move, f64)| {
            let terms =
                FEATURES.iter().zip(option.features.0).zip(self.features.0).filter(|&((_, value), _)| value != 0.0);
            let share = |((&(name, _, meaning), value), weight): ((&(&str, f64, &str), f64), f64)| Share {
                feature: name.to_owned(),
                meaning: meaning.to_owned(),
                value,
                share: value * weight,
            };
            let mut shares: Vec<_> = terms.map(share).collect();
            shares.sort_by(|a, b| b.share.abs().total_cmp(&a.share.abs()));
            let (target, label) = match option.aim {
                Aim::Nothing => None,
                Aim::Item(at) => item(state, at).map(|item| (item.index.to_string(), item.label())),
                Aim::Site(at) => Some((state.sites[at].name.clone(), state.sites[at].name.clone())),
            }
            .unzip();
            Reason { kind: option.kind, target, label, probability, score: option.features.dot(&self.features), shares }
        };
        ranked.into_iter().take(EXPLAINED_OPTIONS).map(reason).collect()
    }
}

pub(super) fn item(state: &State, at: usize) -> Option<&Item> {
    state.items.iter().chain(&state.offscreen).nth(at)
}

/// The shares of a total, or an even spread if no move bears on the question.
fn normalised(keys: impl IntoIterator<Item = impl ToString>, masses: &[f64], doubt: f64) -> Distribution {
    let total: f64 = masses.iter().sum();
    let even = 1.0 / masses.len() as f64;
    let shares = masses.iter().map(|mass| if total > 0.0 { (1.0 - doubt) * mass / total + doubt * even } else { even });
    keys.into_iter().zip(shares).collect()
}

impl TryFrom<IndexMap<String, f64>> for Weights {
    type Error = String;

    fn try_from(mut named: IndexMap<String, f64>) -> Result<Self, String> {
        named.shift_remove(RETIRED);
        let doubts = DOUBTS.map(|name| named.shift_remove(name).unwrap_or(0.0));
        if let Some(at) = doubts.iter().position(|doubt| !(0.0..1.0).contains(doubt)) {
            return Err(format!("'{}' is a chance, from 0 to below 1", DOUBTS[at]));
        }
        let mut weights = Vector::prior();
        for (name, weight) in named {
            let at = FEATURES
                .iter()
                .position(|feature| feature.0 == name)
                .ok_or(format!("no feature is called '{name}'"))?;
            if weight.abs() > MAX_WEIGHT {
                return Err(format!("the weight of '{name}' is beyond ±{MAX_WEIGHT}"));
            }
            weights.0[at] = weight;
        }
        Ok(Self { features: weights, doubts })
    }
}

impl From<Weights> for IndexMap<String, f64> {
    fn from(weights: Weights) -> Self {
        FEATURES
            .iter()
            .map(|feature| feature.0.to_owned())
            .zip(weights.features.0)
            .chain(DOUBTS.map(str::to_owned).into_iter().zip(weights.doubts))
            .collect()
    }
}
