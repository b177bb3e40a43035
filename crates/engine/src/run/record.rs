//! What is kept of a run. These types are the stored format; see docs/formats.md before changing one.

use std::fmt;
use std::path::PathBuf;

use clicker_screen::{Decision, Item, Kind, Point, Reading, Scene, State, Usage};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::decide::Context;
use crate::perceive::Timing;

/// What a step was decided from, besides its capture.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Inputs {
    pub scene: Scene,
    pub reading: Reading,
    pub context: Context,
    /// What the three above came to at the time.
    pub state: State,
    #[specta(type = specta_typescript::Unknown)]
    pub payload: serde_json::Value,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Step {
    pub number: u32,
    pub kind: Kind,
    /// What was aimed at or typed into.
    pub item: Option<Item>,
    /// What was typed, or the address that was opened.
    pub text: Option<String>,
    pub confidence: f64,
    pub decision: Decision,
    /// A person chose `kind` and `item`, and not the classifier.
    pub overruled: bool,
    /// Whether input was sent.
    pub acted: bool,
    /// Why the action was refused or did not take.
    pub problem: Option<String>,
    /// Whether the screen was another one afterwards, once that is known.
    pub changed: Option<bool>,
    pub stalls: Stalls,
    pub handoff: Option<Handoff>,
    pub notes: Vec<String>,
    pub timing_ms: StepTiming,
    pub perceive_ms: Timing,
    /// For a step that an MCP client took. `kind` is then only the nearest to it, and there is no decision.
    pub call: Option<ToolCall>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct ToolCall {
    pub tool: String,
    #[specta(type = specta_typescript::Unknown)]
    pub arguments: serde_json::Value,
    /// Where it aimed in the step's capture: one point, or the two ends of a drag.
    pub points: Vec<Point>,
    /// The text that the client was given. None until the call has ended.
    pub result: Option<String>,
    /// The pictures that it was given, as paths inside the run folder.
    pub pictures: Vec<PathBuf>,
    /// The folder of the long shot that it took, or of the run that it started.
    pub shot: Option<PathBuf>,
    pub run: Option<PathBuf>,
}

impl Step {
    /// A step of which only the classifier's answer is known so far.
    pub fn decided(number: u32, item: Option<Item>, decision: Decision) -> Self {
        Self {
            number,
            kind: decision.probabilities.kind(),
            item,
            text: None,
            confidence: decision.probabilities.confidence(),
            decision,
            overruled: false,
            acted: false,
            problem: None,
            changed: None,
            stalls: Stalls::default(),
            handoff: None,
            notes: Vec::new(),
            timing_ms: StepTiming::default(),
            perceive_ms: Timing::default(),
            call: None,
        }
    }

    /// `click_item button 'Buy'`
    pub fn action(&self) -> String {
        let item = self.item.iter().map(Item::label);
        let text = self.text.iter().map(|text| format!("with '{text}'"));
        let name = self.call.as_ref().map_or_else(|| self.kind.to_string(), |call| call.tool.clone());
        [name].into_iter().chain(item).chain(text).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct StepTiming {
    pub perceive: u32,
    pub decide: u32,
    pub act: u32,
    pub settle: u32,
}

/// How many of the latest actions in a row changed nothing, and how many had been tried on their screen before.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Stalls {
    pub unchanged: u32,
    pub repeated: u32,
}

/// The classifier stopped after this step, and this is what the writer made of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Handoff {
    pub reason: Outcome,
    pub achieved: bool,
    pub answer: Option<String>,
    pub focus: Option<String>,
    pub question: Option<String>,
    pub reply: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Done,
    None,
    LowConfidence,
    Stalled,
    Stuck,
    StepLimit,
    NeedsConfirmation,
    DryRun,
    Aborted,
    Failed,
}

impl Outcome {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Done => "The screen shows the goal as reached",
            Self::None => "Nothing on the screen serves the goal",
            Self::LowConfidence => "No action was likely enough to take",
            Self::Stalled => "The last actions led nowhere new",
            Self::Stuck => "The run stalled three times among the same pages",
            Self::StepLimit => "The step limit was reached",
            Self::NeedsConfirmation => "The next action needs a person's yes",
            Self::DryRun => "This was a dry run, so no input was sent",
            Self::Aborted => "The run was stopped",
            Self::Failed => "The run failed",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Summary {
    pub outcome: Outcome,
    /// The writer's answer or where things stand; for a failure, its cause.
    pub answer: String,
    pub folder: PathBuf,
    pub calls: Calls,
    /// [`Calls`] in one line.
    pub calls_line: String,
}

/// Who did the work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Calls {
    pub classifier: u32,
    pub writer: u32,
    pub handoffs: u32,
    pub questions: u32,
    pub classifier_ms: u32,
    pub writer_ms: u32,
    /// The cost of the calls whose price is known.
    pub dollars: Option<f64>,
}

impl Calls {
    pub(super) fn charge(&mut self, usage: Usage) {
        self.dollars = self.dollars.into_iter().chain(usage.dollars).reduce(|a, b| a + b);
    }
}

impl fmt::Display for Calls {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let all = f64::from((self.classifier + self.writer).max(1));
        let work = |calls, ms| format!("{calls} ({:.0}%, {:.1}s)", 100.0 * f64::from(calls) / all, f64::from(ms) / 1e3);
        let (classifier, writer) = (work(self.classifier, self.classifier_ms), work(self.writer, self.writer_ms));
        write!(
            f,
            "calls: classifier {classifier}  writer {writer}  handoffs {}  questions {}",
            self.handoffs, self.questions
        )?;
        self.dollars.map_or(Ok(()), |dollars| write!(f, "  cost ${dollars:.5}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closing_line_says_who_did_the_work_and_the_cost_where_known() {
        let mut calls = Calls {
            classifier: 14,
            writer: 3,
            handoffs: 1,
            classifier_ms: 3900,
            writer_ms: 21_400,
            ..Calls::default()
        };
        let line = "calls: classifier 14 (82%, 3.9s)  writer 3 (18%, 21.4s)  handoffs 1  questions 0";
        assert_eq!(calls.to_string(), line);
        for dollars in [Some(0.002), None, Some(0.0005)] {
            calls.charge(Usage { dollars, ..Usage::default() });
        }
        assert_eq!(calls.to_string(), format!("{line}  cost $0.00250"));
    }
}
