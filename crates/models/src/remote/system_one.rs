//! The classifier over the System One API: TypeSafe's own, or any server that speaks it.

use std::collections::HashMap;

use clicker_screen::{Decision, Distribution, Flag, Item, Kind, Probabilities, State, Usage};
use clicker_vision::guard::{Screened, Screener};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::price::{self, Tokens};
use super::{Endpoint, Fault, Http, Protocol, rules_only};
use crate::{Cancel, Classifier, Payload, Question, Result};

/// The state and any one question may take 32k tokens. Labels and numbers run to little more than 2.5 bytes a token.
const MAX_BYTES: usize = 80_000;
/// Servers round each probability.
const SUM_TOLERANCE: f64 = 0.03;

#[derive(Debug, Clone, PartialEq)]
pub struct SystemOneOptions {
    pub model: String,
    /// The most options that the server takes in one choice.
    pub max_options: usize,
}

impl SystemOneOptions {
    pub const MAKER: &str = "https://api.typesafe.ai";
}

impl Default for SystemOneOptions {
    fn default() -> Self {
        Self { model: "jev-latest".into(), max_options: 255 }
    }
}

pub struct SystemOne {
    http: Http,
    options: SystemOneOptions,
}

impl SystemOne {
    pub fn new(endpoint: Endpoint, options: SystemOneOptions, cancel: Cancel) -> Self {
        Self { http: Http::new("classifier", endpoint, cancel), options }
    }

    /// Asks one made-up question, to show that the address, key and model work.
    pub fn check(&self) -> Result<()> {
        let state = State { goal: "wait a moment".into(), kinds: vec![Kind::Wait, Kind::None], ..Default::default() };
        self.ask(&rules_only(&Payload::new(&state, self.options.max_options))?).map(drop)
    }

    fn ask(&self, payload: &Screened<Payload>) -> Result<Answers> {
        if payload.questions.values().any(is_open) {
            self.http.ask(self, payload, None)
        } else {
            Ok(Answers::default())
        }
    }
}

impl Classifier for SystemOne {
    fn name(&self) -> String {
        self.options.model.clone()
    }

    fn payload(&self, state: &State, screener: &Screener) -> Result<Value> {
        Ok(self.body(&*screener.text(&payload_that_fits(state, self.options.max_options))?, None))
    }

    fn decide(&self, state: &State, screener: &Screener) -> Result<Decision> {
        let payload = payload_that_fits(state, self.options.max_options);
        let answers = self.ask(&screener.text(&payload)?)?;
        // Options are matched by position, since the guard may have masked a name.
        let distribution = |name: &str| match payload.questions.get(name) {
            Some(question) => {
                let shares = answers.shares.get(name).map_or(&[1.0][..], Vec::as_slice);
                let fits = shares.len() == question.criteria.len();
                question.criteria.keys().zip(shares.iter().copied()).filter(|_| fits).collect()
            }
            None => Distribution::default(),
        };
        let [kind, item, site, offscreen] = ["kind", "item", "site", "offscreen"].map(distribution);
        let left_out = (state.items.len() + state.offscreen.len()).saturating_sub(item.0.len() + offscreen.0.len());
        let probabilities = Probabilities { kind, item, site, offscreen };
        Ok(Decision { probabilities, left_out: left_out as u32, usage: answers.usage, why: None })
    }
}

/// Some servers refuse a choice of one, and its answer is known.
fn is_open(question: &Question) -> bool {
    question.criteria.len() > 1
}

/// On a screen with too much text for one request, the least relevant items go until it fits.
fn payload_that_fits(state: &State, max_options: usize) -> Payload {
    let size = |payload: &Payload| {
        let longest = payload.questions.values().map(|question| json!(question).to_string().len()).max();
        payload.state.to_string().len() + longest.unwrap_or(0)
    };
    let mut payload = Payload::new(state, max_options);
    let mut count = state.items.len().max(state.offscreen.len()).min(255);
    while size(&payload) > MAX_BYTES && count > 2 {
        count = count * 3 / 4;
        let offered = Payload::new(state, count).questions;
        let kept = |name: &str, items: &[Item]| {
            let stays =
                |item: &&Item| item.is(Flag::Focused) || offered[name].criteria.contains_key(&item.index.to_string());
            items.iter().filter(stays).cloned().collect()
        };
        let (items, offscreen) = (kept("item", &state.items), kept("offscreen", &state.offscreen));
        payload = Payload::new(&State { items, offscreen, ..state.clone() }, max_options);
    }
    payload
}

#[derive(Deserialize)]
pub struct Reply {
    answers: HashMap<String, Choice>,
    usage: Option<Tokens>,
}

/// Its `confidence` is passed over, because servers work that out in different ways.
#[derive(Deserialize)]
struct Choice {
    choice: String,
    probabilities: HashMap<String, f64>,
}

#[derive(Default)]
pub struct Answers {
    /// For each question that was sent, the probability of each option in the order offered.
    shares: HashMap<String, Vec<f64>>,
    usage: Usage,
}

impl Protocol for SystemOne {
    type Content = Payload;
    type Reply = Reply;
    type Answer = Answers;

    fn route(&self) -> &'static str {
        "/v1/systemone"
    }

    fn body(&self, payload: &Payload, _: Option<&str>) -> Value {
        let questions: IndexMap<_, _> = payload.questions.iter().filter(|(_, question)| is_open(question)).collect();
        json!({"model": self.options.model, "state": payload.state, "questions": questions})
    }

    fn answer(&self, payload: &Payload, reply: Reply) -> Result<Answers, Fault> {
        let checked = payload.questions.iter().filter(|(_, question)| is_open(question)).map(|(name, question)| {
            let shares = reply.answers.get(name).ok_or("there is none".into()).and_then(|it| it.shares(question));
            Ok((name.clone(), shares.map_err(|problem| Fault::Unusable(format!("to `{name}`, {problem}")))?))
        });
        let shares = checked.collect::<Result<_, Fault>>()?;
        Ok(Answers { shares, usage: price::usage(reply.usage, &self.http.endpoint.base, &self.options.model) })
    }
}

impl Choice {
    fn shares(&self, question: &Question) -> Result<Vec<f64>, String> {
        let mut named = [&self.choice].into_iter().chain(self.probabilities.keys());
        if let Some(stranger) = named.find(|&option| !question.criteria.contains_key(option)) {
            return Err(format!("{stranger:?} was never offered"));
        }
        let share = |option: &String| self.probabilities.get(option).copied().unwrap_or(0.0);
        let shares: Vec<_> = question.criteria.keys().map(share).collect();
        let sum: f64 = shares.iter().sum();
        if shares.iter().any(|&share| share < 0.0) {
            Err("a probability is negative".into())
        } else if (sum - 1.0).abs() > SUM_TOLERANCE {
            Err(format!("the probabilities add up to {sum:.2}, not 1"))
        } else if shares.iter().any(|&other| other > share(&self.choice)) {
            Err(format!("the choice {:?} is not the likeliest option", self.choice))
        } else {
            // Rounding must never add to the confidence.
            Ok(shares.iter().map(|share| share / sum.max(1.0)).collect())
        }
    }
}
