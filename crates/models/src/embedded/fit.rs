//! Fits the weights to labelled states, and answers each state with weights that never saw its goal.

use clicker_screen::{Kind, Probabilities, State};

use super::features::Vector;
use super::model::{self, DOUBTS, Weights};
use super::options::{Aim, Move};

const FOLDS: usize = 5;
const ROUNDS: usize = 200;
const RATE: f64 = 0.05;
/// How far a weight is expected to lie from where it started. A handful of examples moves it little.
const SPREAD: f64 = 0.3;
/// The same for the logarithm of the one factor on all weights, which sets how sure the answers are.
const SHARPNESS_SPREAD: f64 = 0.1;
/// The chance that a label is wrong, or beyond the features. Without it, one such example would flatten every answer.
const SLIP: f64 = 0.05;
/// As if this many more examples for each doubt had been sure and right, and one wrong: a miss among few does not
/// bring much doubt, and fixtures that all pass do not bring certainty.
const CREDIT: f64 = 2.0;
const PASSES: usize = 6;

/// Moves beyond the best few have no probability to speak of, and would only slow the fitting.
const RIVALS: usize = 12;

/// A state, and what is right in it.
#[derive(Debug, Clone)]
pub struct Example {
    pub state: State,
    /// Each right kind, with the number of the item or off-screen control that it lands on if it needs one.
    pub right: Vec<(Kind, Option<u32>)>,
}

impl Example {
    pub fn is_answered_by(&self, answers: &Probabilities) -> bool {
        self.accepts(answers.kind(), answers.target_of(answers.kind()).and_then(|targets| targets.pick()))
    }

    pub fn accepts(&self, kind: Kind, target: Option<u32>) -> bool {
        self.right.iter().any(|right| right.0 == kind && (right.1.is_none() || right.1 == target))
    }
}

#[derive(Debug, Clone)]
pub struct Fitted {
    /// Fitted to all the examples.
    pub weights: Weights,
    /// The answers to each example with the weights that the fitting started from.
    pub before: Vec<Probabilities>,
    /// And with weights fitted to the other folds. The steps of one goal share a fold.
    pub held_out: Vec<Probabilities>,
}

/// The moves of one example that matter, the right ones first.
struct Lesson {
    fold: usize,
    moves: Vec<Move>,
    right: usize,
}

pub fn fit(start: Weights, examples: &[Example], moves: &[Vec<Move>]) -> Fitted {
    let mut goals: Vec<_> = examples.iter().map(|example| &example.state.goal).collect();
    goals.sort();
    goals.dedup();
    let fold = |example: &Example| goals.partition_point(|&goal| *goal < example.state.goal) % FOLDS;
    let all = || examples.iter().zip(moves);
    let lessons: Vec<_> = all().filter_map(|(example, moves)| lesson(start, fold(example), example, moves)).collect();
    let without = |held: usize| {
        let weights = descend(start, &lessons.iter().filter(|lesson| lesson.fold != held).collect::<Vec<_>>());
        calibrated(weights, all().filter(|(example, _)| fold(example) != held))
    };
    let by_fold: Vec<_> = (0..FOLDS).map(without).collect();
    Fitted {
        weights: without(FOLDS),
        before: all().map(|(example, moves)| start.answers(moves, &example.state)).collect(),
        held_out: all().map(|(example, moves)| by_fold[fold(example)].answers(moves, &example.state)).collect(),
    }
}

/// None if no right move was on offer, which no weights can mend.
fn lesson(start: Weights, fold: usize, example: &Example, moves: &[Move]) -> Option<Lesson> {
    let is_right = |option: &Move| {
        let index =
            if let Aim::Item(at) = option.aim { model::item(&example.state, at).map(|item| item.index) } else { None };
        example.accepts(option.kind, index)
    };
    let mut ranked = moves.to_vec();
    ranked.sort_by(|a, b| b.features.dot(&start.features).total_cmp(&a.features.dot(&start.features)));
    let (mut right, wrong): (Vec<_>, Vec<_>) = ranked.into_iter().partition(is_right);
    right.truncate(RIVALS);
    let count = right.len();
    right.extend(wrong.into_iter().take(RIVALS));
    (count > 0).then_some(Lesson { fold, moves: right, right: count })
}

/// Finds the likeliest `sharpness × (start + shift)`, by gradient steps that are scaled as in AdaGrad.
fn descend(start: Weights, lessons: &[&Lesson]) -> Weights {
    let count = start.features.0.len();
    // Each weight's shift, and then the logarithm of the sharpness.
    let (mut point, mut travelled) = (vec![0.0_f64; count + 1], vec![1.0; count + 1]);
    let weights = |point: &[f64]| {
        Weights::sure(Vector(std::array::from_fn(|at| point[count].exp() * (start.features.0[at] + point[at]))))
    };
    for _ in 0..ROUNDS {
        let now = weights(&point);
        let mut uphill = Vector::ZERO;
        for Lesson { moves, right, .. } in lessons {
            let joint = now.joint(moves);
            let mass: f64 = joint[..*right].iter().sum();
            for (at, (option, p)) in moves.iter().zip(joint).enumerate() {
                let pull = p * (f64::from(at < *right) - mass) / (mass + SLIP);
                uphill.0.iter_mut().zip(option.features.0).for_each(|(sum, value)| *sum += pull * value);
            }
        }
        let shifts = (0..count).map(|at| point[count].exp() * uphill.0[at] - point[at] / SPREAD.powi(2));
        let slopes: Vec<_> =
            shifts.chain([uphill.dot(&now.features) - point[count] / SHARPNESS_SPREAD.powi(2)]).collect();
        for ((value, travelled), slope) in point.iter_mut().zip(&mut travelled).zip(slopes) {
            *travelled += slope * slope / ROUNDS as f64;
            *value += (RATE * slope / travelled.sqrt()).clamp(-RATE, RATE);
        }
    }
    Weights::sure(Vector(weights(&point).features.0.map(rounded)))
}

/// The doubts under which it is likeliest that the answers were right and wrong as they were, found one at a time.
fn calibrated<'a>(weights: Weights, examples: impl Iterator<Item = (&'a Example, &'a Vec<Move>)>) -> Weights {
    let judged = |(example, moves): (&Example, &Vec<Move>)| {
        let answers = weights.answers(moves, &example.state);
        (weights.grounds(moves), answers.confidence(), example.is_answered_by(&answers))
    };
    let answers: Vec<_> = examples.map(judged).collect();
    let likelihood = |doubts: &[f64]| {
        let one = |&(grounds, sure, is_right): &([f64; DOUBTS.len()], f64, bool)| {
            let sure =
                sure * doubts.iter().zip(grounds).map(|(doubt, ground)| (1.0 - doubt).powf(ground)).product::<f64>();
            (if is_right { sure } else { 1.0 - sure }).max(1e-6).ln()
        };
        answers.iter().map(one).sum::<f64>()
            + doubts.iter().map(|doubt| CREDIT * (1.0 - doubt).ln() + doubt.max(1e-3).ln()).sum::<f64>()
    };
    let mut doubts = weights.doubts;
    for at in (0..DOUBTS.len()).cycle().take(PASSES * DOUBTS.len()) {
        let with = |hundredths: u8| {
            let mut doubts = doubts;
            doubts[at] = f64::from(hundredths) / 100.0;
            (likelihood(&doubts), doubts)
        };
        doubts = (0..90).map(with).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(doubts, |(_, best)| best);
    }
    Weights { doubts, ..weights }
}

fn rounded(weight: f64) -> f64 {
    (weight * 1e3).round() / 1e3
}
