//! One action from decision to witness: find its text, get a yes if it needs one, check that the screen is still
//! the one that was decided on, act, and look again.

use clicker_desktop::Error::{Covered, WindowGone};
use clicker_desktop::Input;
use clicker_screen::{Flag, Item, Kind, State, Window};

use super::progress::Signature;
use super::{Ending, Outcome, Run, Step, act, risk, typing};
use crate::browser::{self, Tab};
use crate::hands::Hands;
use crate::{Error, Result, timed};

impl Run<'_> {
    /// Returns how the run ends, if it ends here.
    pub(super) fn take_action(&mut self, hands: &Hands, mut step: Step, state: &State) -> Result<Option<Ending>> {
        step.text = self.text_for(&step, state)?;
        step.problem = refusal(&step, state);
        if let Some(why) = risk::needs_confirmation(state, step.kind, step.item.as_ref())
            .filter(|_| step.problem.is_none() && !step.overruled)
        {
            let answer = self.operator.confirm(format!("{why}. Go ahead?"))?;
            if answer != Some(true) {
                let said = if answer.is_some() { "You said no" } else { "There was nobody to ask" };
                self.update(|saved| saved.problem = Some(why.clone()))?;
                return Ok(Some((Outcome::NeedsConfirmation, format!("{why}. {said}, so it was not pressed."))));
            }
        }

        let decided_on = Signature::of(&self.seen);
        let known: Vec<_> = hands.desktop.windows()?.iter().map(|window| window.id).collect();
        let mut window = self.seen.observation.scene.window.clone();
        if step.problem.is_none() {
            let (result, ms) = timed(|| self.act(hands, &mut step, state, &mut window));
            step.timing_ms.act = ms;
            // Saved at once, so that a run that is killed while it settles still shows what it did.
            self.update(|saved| *saved = step.clone()).and(match result {
                Err(Error::Desktop(error @ (Covered { .. } | WindowGone))) => {
                    step.problem = Some(error.to_string());
                    Ok(())
                }
                other => other,
            })?;
        }

        let (still_open, ms) = timed(|| self.await_effect(hands, &step, window, &known));
        let still_open = still_open?;
        step.timing_ms.settle = if still_open { ms.saturating_sub(self.seen.timing.total) } else { ms };
        if !still_open {
            self.update(|saved| *saved = Step { changed: Some(true), ..step.clone() })?;
            return Ok(Some(closed_by(&step, state)));
        }
        step.changed = Some(self.progress.record(decided_on, &step, &Signature::of(&self.seen)));
        step.stalls = self.progress.stalls;
        self.last_acted = step.acted.then_some(step.number);
        self.remember_screen(state);
        self.context.leave(state, step.kind);
        self.update(|saved| *saved = step).map(|()| None)
    }

    fn act(&mut self, hands: &Hands, step: &mut Step, state: &State, window: &mut Window) -> Result<()> {
        if step.kind == Kind::UseBrowser {
            let url = step.text.as_deref().map(browser::checked).transpose()?;
            step.acted = true;
            *window = hands.open_browser(self.engine.settings.browser.as_deref(), url.as_ref(), Tab::New)?;
            return Ok(());
        }

        hands.send(window, &Input::Activate)?;
        let (then, now) = (self.seen.clone(), hands.desktop.capture(window)?);
        let mut aimed = step.clone();
        if hands.note_restless(&then.observation.frame, &now.frame)
            || Some(now.placement) != then.observation.scene.placement
        {
            self.look_again(window.clone())?;
            match act::find_again(step, &then, &self.seen) {
                Ok(item) => aimed.item = item,
                Err(moved) => {
                    step.problem = Some(moved.into());
                    return Ok(());
                }
            }
        }
        let performed = act::perform(hands, &self.seen, state, &aimed);
        step.acted = !matches!(performed, Err(Error::Desktop(Covered { .. } | WindowGone)));
        step.problem = performed?;
        Ok(())
    }

    /// The text to type or the address to open. Only here may the writer have a say in an action.
    fn text_for(&mut self, step: &Step, state: &State) -> Result<Option<String>> {
        let site = step.decision.probabilities.site.pick::<String>();
        let site = state.sites.iter().find(|offered| Some(&offered.name) == site.as_ref());
        let asked = state.clone();
        match (step.kind, self.writer.clone()) {
            (Kind::TypeText, _) if !state.kinds.contains(&Kind::TypeText) => Ok(None),
            (Kind::TypeText, Some(writer)) => {
                Ok(self.write(move |screener| writer.field_text(&asked, screener))?.filter(|text| !text.is_empty()))
            }
            (Kind::TypeText, None) => Ok(clicker_models::field_text(state)),
            (Kind::TypeEmail, _) => Ok(self.engine.settings.email.clone()),
            (Kind::UseBrowser, Some(writer)) if site.is_some_and(|site| site.name == browser::WRITERS_SITE) => {
                Ok(Some(self.write(move |screener| writer.url(&asked, screener))?.unwrap_or_default()))
            }
            (Kind::UseBrowser, _) => Ok(site.and_then(|site| site.url.clone())),
            _ => Ok(None),
        }
    }
}

/// Why the step cannot be taken as it stands.
fn refusal(step: &Step, state: &State) -> Option<String> {
    let is_press = step.kind.aims_at_item() || step.kind == Kind::PressOffscreen;
    let is_covered = is_press && step.item.as_ref().is_some_and(|item| item.is(Flag::Covered));
    let place = |item: &Option<Item>| item.as_ref().map(|item| item.bounds);
    let went_astray = state.history.iter().any(|past| {
        let was_typed = past.problem.as_ref().is_some_and(|problem| problem.starts_with(typing::NOT_TAKEN));
        was_typed && (&past.text, place(&past.item)) == (&step.text, place(&step.item))
    });
    let why = match (step.kind, step.text.as_deref()) {
        (kind, _) if !state.kinds.contains(&kind) => "it cannot be done on this screen",
        _ if is_covered => "it is under a popup, which has to go first",
        _ if went_astray => "this text did not stay in this field before, so it is not typed again",
        (Kind::TypeText, None) => "neither the goal nor the screen says what to type",
        (Kind::UseBrowser, Some(address)) => return browser::checked(address).err().map(|error| error.to_string()),
        _ => return None,
    };
    Some(why.to_owned())
}

/// With the window gone, its going is the only evidence: enough if the goal named the control, or asked for it.
fn closed_by(step: &Step, state: &State) -> Ending {
    let goal = crate::text::words(&state.goal);
    let names_control = step.item.as_ref().is_some_and(|item| {
        let label = crate::text::words(&item.text);
        !label.is_empty() && label.iter().all(|word| goal.contains(word))
    });
    let asks_to_close = goal.iter().any(|word| ["close", "quit", "exit", "dismiss"].contains(&word.as_str()));
    let outcome = if step.acted && (names_control || asks_to_close) { Outcome::Done } else { Outcome::None };
    (outcome, format!("'{}' closed {} {}.", state.window, if step.acted { "after" } else { "before" }, step.action()))
}
