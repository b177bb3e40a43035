//! Decides a saved step again, as it was or with something changed. It is the run's own code, called again.

use clicker_models::Cancel;
use clicker_screen::{Flag, Item, State};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::decide::Preview;
use crate::enrich::write_facts;
use crate::run::Step;
use crate::settings::ClassifierKind;
use crate::store::RunFolder;
use crate::{Engine, Error, Result};

/// What enrichment adds, in the parts that can be switched off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    Rows,
    Dates,
    /// Checked, selected, expanded, disabled, and what a field holds.
    States,
    History,
}

impl std::str::FromStr for Fact {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::IntoDeserializer::into_deserializer(name))
    }
}

/// The default changes nothing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct WhatIf {
    pub goal: Option<String>,
    pub focus: Option<String>,
    pub without_facts: Vec<Fact>,
    /// By their numbers in the saved step.
    pub without_items: Vec<u32>,
    pub classifier: Option<ClassifierKind>,
}

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct Replayed {
    pub then: Step,
    pub now: Preview,
    /// What `now` was decided from. Items keep their numbers when others are switched off.
    pub state: State,
    /// Whether every probability is exactly what it was.
    pub identical: bool,
}

impl Engine {
    pub fn replay(&self, run: &RunFolder, step: u32, what_if: &WhatIf) -> Result<Replayed> {
        let (then, inputs) = (run.step(step)?, run.inputs(step)?);
        // Perceived for the old goal, since it is the old goal that the screen may repeat.
        let mut seen = run.perception(step, &inputs)?;
        let mut context = inputs.context;
        context.goal = what_if.goal.as_ref().map_or(context.goal, |goal| goal.trim().to_owned());
        context.focus = what_if.focus.clone().or(context.focus).filter(|focus| !focus.trim().is_empty());
        if context.goal.is_empty() {
            return Err(if run.about.client.is_some() { Error::ClientsRun } else { Error::EmptyGoal });
        }

        for &index in &what_if.without_items {
            let gone = inputs.state.items.iter().find(|item| item.index == index).ok_or(Error::NoSuchItem(index))?;
            seen.items.retain(|item| (item.bounds, &item.text) != (gone.bounds, &gone.text));
        }
        for &fact in &what_if.without_facts {
            seen.items.iter_mut().chain(&mut seen.offscreen).for_each(|item| forget(item, fact));
            context.history.retain(|_| fact != Fact::History);
            context.passed.retain(|_| fact != Fact::History);
        }
        write_facts(&mut seen.items, &mut seen.offscreen, seen.observation.scene.size);

        let classifier = match what_if.classifier {
            None => self.classifier(Cancel::never())?,
            Some(ClassifierKind::Embedded) => self.embedded()?,
            Some(ClassifierKind::Typesafe) => {
                self.settings.remote_classifier(Cancel::never())?.ok_or(Error::NoRemoteClassifier)?
            }
        };
        if what_if.classifier != Some(ClassifierKind::Embedded) && !self.settings.providers().is_empty() {
            self.learn_secrets(run, step)?;
        }
        let state = context.state(&seen);
        let now = self.ask(&*classifier, &seen, &state)?;
        Ok(Replayed { identical: now.decision.probabilities == then.decision.probabilities, then, now, state })
    }

    /// A step's history quotes earlier screens, so the guard must have seen those, as it had in the run itself.
    pub(crate) fn learn_secrets(&self, run: &RunFolder, before_step: u32) -> Result<()> {
        for step in run.step_numbers().take_while(|&step| step < before_step) {
            self.screener(&run.perception(step, &run.inputs(step)?)?);
            self.guard().text(&())?;
        }
        Ok(())
    }
}

fn forget(item: &mut Item, fact: Fact) {
    match fact {
        Fact::Rows => (item.row, item.group) = (Vec::new(), None),
        Fact::Dates => item.date = None,
        Fact::States => {
            item.flags.retain(|flag| !matches!(flag, Flag::Checked | Flag::Selected | Flag::Expanded | Flag::Disabled));
            item.value = None;
        }
        Fact::History => {}
    }
}
