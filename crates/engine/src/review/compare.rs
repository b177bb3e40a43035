//! Lines two runs up, and shows how two steps differ.

use clicker_screen::{Distribution, Item};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use similar::{Algorithm, ChangeTag, DiffTag, TextDiff};
use specta::Type;

use super::{Changes, changes};
use crate::Result;
use crate::run::Step;
use crate::store::RunFolder;

/// One line of the alignment, by step numbers. A side is None where only the other run has a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Pair {
    pub left: Option<u32>,
    pub right: Option<u32>,
    /// Whether both took the same action.
    pub same: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Comparison {
    pub pairs: Vec<Pair>,
    /// The position in `pairs` where the runs first part.
    pub parts_at: Option<u32>,
}

pub fn compare(left: &[Step], right: &[Step]) -> Comparison {
    let actions = |steps: &[Step]| -> Vec<_> {
        steps
            .iter()
            .map(|step| (step.action(), step.item.as_ref().and_then(|item| item.row.first().cloned())))
            .collect()
    };
    let mut pairs = Vec::new();
    for span in similar::capture_diff_slices(Algorithm::Myers, &actions(left), &actions(right)) {
        let (left, right) = (&left[span.old_range()], &right[span.new_range()]);
        let number = |steps: &[Step], at: usize| steps.get(at).map(|step| step.number);
        let same = span.tag() == DiffTag::Equal;
        pairs.extend((0..left.len().max(right.len())).map(|at| Pair {
            left: number(left, at),
            right: number(right, at),
            same,
        }));
    }
    Comparison { parts_at: pairs.iter().position(|pair| !pair.same).map(|at| at as u32), pairs }
}

/// One option's probability on each side; None where it was not offered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Shift {
    pub question: String,
    pub option: String,
    pub left: Option<f64>,
    pub right: Option<f64>,
}

/// A line that only one side's payload has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct PayloadLine {
    pub is_left: bool,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct StepDifference {
    /// From left to right.
    pub items: Changes,
    pub payload: Vec<PayloadLine>,
    /// Largest first.
    pub shifts: Vec<Shift>,
}

pub fn compare_steps(left: (&RunFolder, u32), right: (&RunFolder, u32)) -> Result<StepDifference> {
    let sides = [left, right].map(|(run, step)| Ok::<_, crate::Error>((run.step(step)?, run.inputs(step)?)));
    let [left, right] = sides;
    let (left, right) = (left?, right?);

    // Options are matched by what they say, since the same item may have another number on the other side.
    let mut both: IndexMap<(&str, String), [Option<f64>; 2]> = IndexMap::new();
    for (side, (step, inputs)) in [&left, &right].into_iter().enumerate() {
        let (answers, state) = (&step.decision.probabilities, &inputs.state);
        let questions: [(_, &Distribution, &[Item]); 4] = [
            ("kind", &answers.kind, &[]),
            ("item", &answers.item, &state.items),
            ("site", &answers.site, &[]),
            ("offscreen", &answers.offscreen, &state.offscreen),
        ];
        for (question, distribution, items) in questions {
            for (option, p) in &distribution.0 {
                *both.entry((question, crate::decide::option_in_words(option, items))).or_default()[side]
                    .get_or_insert(0.0) += p;
            }
        }
    }
    let shifts = both.into_iter().map(|((question, option), [left, right])| Shift {
        question: question.into(),
        option,
        left,
        right,
    });
    let size = |shift: &Shift| (shift.left.unwrap_or(0.0) - shift.right.unwrap_or(0.0)).abs();
    let mut shifts: Vec<_> = shifts.filter(|shift| size(shift) >= 0.005).collect();
    shifts.sort_by(|a, b| size(b).total_cmp(&size(a)));

    let (old, new) = (format!("{:#}", left.1.payload), format!("{:#}", right.1.payload));
    let lines = TextDiff::from_lines(&old, &new);
    let differing = lines.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal);
    let payload = differing.map(|change| PayloadLine {
        is_left: change.tag() == ChangeTag::Delete,
        text: change.value().trim().to_owned(),
    });
    Ok(StepDifference { items: changes(&left.1.state.items, &right.1.state.items), payload: payload.collect(), shifts })
}
