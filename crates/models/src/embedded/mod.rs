//! The classifier that needs no key: a pure function of [`State`].
//!
//! The goal is split into clauses ([`grammar`]) and those, read against the fields on the screen
//! ([`slots`]), into ordered intents ([`plan`]). History and the screen say
//! which is in hand ([`progress`]). Every move that could serve it gets the same features ([`options`]), and fitted
//! weights turn those into one distribution, whose marginals answer the questions ([`model`]).

pub(crate) mod encoder;
mod evidence;
mod explore;
mod features;
mod fit;
mod forms;
mod grammar;
mod intent;
mod joining;
mod keypad;
mod lexicon;
mod likeness;
mod model;
mod options;
mod phrase;
mod pickers;
mod plan;
mod progress;
mod rank;
mod scene;
mod seen;
mod slots;
mod targets;
mod text;
mod thesaurus;
mod tokens;
mod values;
mod when;
mod words;

use std::path::Path;

use clicker_screen::{Decision, State, Why};
use clicker_vision::guard::Screener;

use self::encoder::Encoder;
pub use self::fit::{Example, Fitted};
pub use self::model::Weights;
use self::progress::Progress;
use self::scene::Scene;
pub use self::text::{bearing_lines, field_text};
use crate::{Classifier, Hub, Result};

pub struct Embedded {
    encoder: Encoder,
    weights: Weights,
}

impl Embedded {
    /// With the weights in that file if it exists, and else the shipped ones.
    pub fn load(hub: &Hub, weights: Option<&Path>) -> Result<Self> {
        let weights = weights.filter(|path| path.exists()).map_or_else(|| Ok(Weights::shipped()), Weights::read)?;
        Ok(Self { encoder: Encoder::load(hub)?, weights })
    }

    pub fn weights(&self) -> Weights {
        self.weights
    }

    /// Features do not depend on weights, so each example is read once.
    pub fn fit(&self, start: Weights, examples: &[Example]) -> Fitted {
        let moves = |example: &Example| {
            let scene = Scene::new(&example.state, Some(&self.encoder));
            options::moves(&scene, &Progress::of(&scene))
        };
        fit::fit(start, examples, &examples.iter().map(moves).collect::<Vec<_>>())
    }

    pub fn choose(&self, state: &State) -> Decision {
        let scene = Scene::new(state, Some(&self.encoder));
        let progress = Progress::of(&scene);
        let moves = options::moves(&scene, &progress);
        let why = Why {
            intents: progress.intents.iter().map(ToString::to_string).collect(),
            met: progress.met as u32,
            options: self.weights.reasons(&moves, state),
        };
        Decision { probabilities: self.weights.answers(&moves, state), why: Some(why), ..Default::default() }
    }
}

impl Classifier for Embedded {
    fn name(&self) -> String {
        "embedded".to_owned()
    }

    fn decide(&self, state: &State, _: &Screener) -> Result<Decision> {
        Ok(self.choose(state))
    }
}
