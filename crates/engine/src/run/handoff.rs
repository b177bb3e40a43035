//! When the classifier stops: the writer's turn, or with no writer an account of where things stand.

use clicker_models::bearing_lines;
use clicker_screen::{Item, Reply, State};

use super::{Ending, Handoff, Outcome, Run, Stalls};
use crate::Result;
use crate::text::{shorten, words};

const MAX_QUESTIONS: u32 = 3;
const EARLIER_SCREENS: usize = 8;

impl Run<'_> {
    /// Returns how the run ends, or None if the classifier is to go on.
    pub(super) fn hand_off(&mut self, mut reason: Outcome, state: State) -> Result<Option<Ending>> {
        if reason == Outcome::Stalled && self.progress.is_stuck() {
            reason = Outcome::Stuck;
        }
        let Some(writer) = self.writer.clone() else { return Ok(Some(self.where_things_stand(reason, &state))) };

        let may_return = self.hands.is_some()
            && self.calls.handoffs < self.options.handoffs
            && self.has_steps_left()
            && reason != Outcome::Stuck;
        let may_ask = may_return && self.operator.attended && self.calls.questions < MAX_QUESTIONS;
        let earlier_screens = self.earlier_screens.clone();
        let stop = clicker_models::Handoff {
            state,
            reason: reason.in_words().into(),
            earlier_screens,
            may_focus: may_return,
            may_ask,
        };
        let verdict = self.write(move |screener| writer.review(&stop, screener))?;

        let filled = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let mut handoff = Handoff {
            reason,
            achieved: verdict.achieved,
            answer: filled(verdict.answer),
            focus: filled(verdict.focus).filter(|_| may_return && !verdict.achieved),
            question: filled(verdict.question).filter(|_| !verdict.achieved),
            reply: None,
        };
        if let Some(question) = handoff.question.clone().filter(|_| may_ask) {
            self.calls.questions += 1;
            handoff.reply = self.operator.ask(question.clone())?;
            self.context.replies.extend(handoff.reply.clone().map(|answer| Reply { question, answer }));
        }
        self.update(|step| step.handoff = Some(handoff.clone()))?;

        if handoff.focus.is_some() || handoff.reply.is_some() {
            self.calls.handoffs += 1;
            self.context.focus = handoff.focus;
            self.progress.stalls = Stalls::default();
            return Ok(None);
        }
        let outcome = match reason {
            _ if handoff.achieved => Outcome::Done,
            Outcome::Done => Outcome::None,
            reason => reason,
        };
        let said: Vec<_> = handoff.answer.into_iter().chain(handoff.question).collect();
        Ok(Some((outcome, if said.is_empty() { format!("{}.", outcome.in_words()) } else { said.join("\n") })))
    }

    /// Keeps the text of the screen that is being left, since the answer may have been on it.
    pub(super) fn remember_screen(&mut self, state: &State) {
        let lines = state.items.iter().filter(|item| item.in_content).map(|item| item.text.as_str());
        let text = shorten(&[state.window.as_str()].into_iter().chain(lines).collect::<Vec<_>>().join("\n"), 4000);
        self.earlier_screens.retain(|earlier| *earlier != text);
        self.earlier_screens.push(text);
        self.earlier_screens.drain(..self.earlier_screens.len().saturating_sub(EARLIER_SCREENS));
    }

    fn where_things_stand(&self, reason: Outcome, state: &State) -> Ending {
        let lines = bearing_lines(state);
        let doubt = self.doubt(state, &lines).filter(|_| reason == Outcome::Done);
        let outcome = if doubt.is_some() { Outcome::None } else { reason };
        let mut answer = format!("{}. Now in '{}'", doubt.as_deref().unwrap_or(reason.in_words()), state.window);
        answer.extend(state.history.last().map(|last| format!(", after {}", last.describe())));
        answer.push('.');
        answer.extend(lines.iter().map(|line| format!("\n  {line}")));
        (outcome, answer)
    }

    /// Why the screen does not bear out a `done`, if it does not.
    fn doubt(&self, state: &State, bearing: &[String]) -> Option<String> {
        const GESTURES: [&str; 7] = ["click", "press", "tap", "hit", "focus", "hover", "double"];
        let goal = words(&state.goal);
        let Some(before) = self.earlier_screens.last() else {
            return bearing.is_empty().then(|| "Nothing on the screen shows the goal as reached".into());
        };
        // A new page may speak of errors as it likes. A message is a line or two that came on the old one.
        let new: Vec<_> = state.items.iter().filter(|item| item.in_content && !before.contains(&item.text)).collect();
        let is_complaint = |item: &&&Item| {
            let said = words(&item.text);
            let complains = |word: &&str| said.iter().any(|it| it == word) && !goal.iter().any(|it| it == word);
            !item.role.is_control()
                && ["error", "failed", "invalid", "incorrect", "denied", "unable"].iter().any(complains)
        };
        if let Some(complaint) = new.iter().find(is_complaint).filter(|_| new.len() <= 3) {
            return Some(format!("The app says '{}'", shorten(&complaint.text, 160)));
        }
        let asks_only_for_gesture = goal.iter().any(|word| GESTURES.contains(&word.as_str()));
        let was_made = state.history.iter().any(|past| past.problem.is_none());
        let has_evidence = self.progress.any_had_effect || (asks_only_for_gesture && was_made);
        (!has_evidence).then(|| "The action was taken, but the screen shows no effect".into())
    }
}
