//! Looking again, and knowing when: code notices loading, since classifiers almost never pick `wait`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use clicker_desktop::Error::WindowGone;
use clicker_screen::{Flag, Item, Kind, Role, Window};

use super::progress::Signature;
use super::{Run, Step};
use crate::hands::Hands;
use crate::text::words;
use crate::{Error, Perception, Result};

const LOADING_LIMIT: Duration = Duration::from_secs(15);
const LOADING_POLL: Duration = Duration::from_millis(150);
/// Suggestions under a field, tips and submenus come only after a pause.
const DEBOUNCE: Duration = Duration::from_millis(350);
const SECOND_LOOK_AFTER: Duration = Duration::from_millis(600);

impl Run<'_> {
    pub(super) fn look_again(&mut self, window: Window) -> Result<()> {
        let Some(hands) = self.hands else { return Ok(()) };
        let (engine, desktop, goal) = (self.engine.clone(), hands.desktop.clone(), self.context.goal.clone());
        self.seen = Arc::new(self.operator.abortable(move || engine.look(&*desktop, &window, &goal))??);
        self.screener = self.engine.screener(&self.seen);
        Ok(())
    }

    /// A busy app often answers at the second asking, and input is best not aimed by half a tree.
    pub(super) fn complete_the_look(&mut self) -> Result<()> {
        let scene = &self.seen.observation.scene;
        let was_late = scene.tree.notes.iter().any(|note| note.contains("not all read") || note.contains("in time"));
        if was_late { self.look_again(scene.window.clone()) } else { Ok(()) }
    }

    /// Waits for what the step did to show, and looks at it. Returns false if no window of the app is left.
    pub(super) fn await_effect(
        &mut self,
        hands: &Hands,
        step: &Step,
        mut window: Window,
        known: &[u32],
    ) -> Result<bool> {
        let before = self.seen.clone();
        let is_debounced = step.acted && matches!(step.kind, Kind::TypeText | Kind::TypeEmail | Kind::HoverItem);
        hands.kill.sleep(self.options.delay + if is_debounced { DEBOUNCE } else { Duration::ZERO })?;
        hands.settle(&window, Some(&before.observation.frame))?;
        let deadline = Instant::now() + LOADING_LIMIT;
        loop {
            let looked = hands.desktop.follow(&window, known).map_err(Error::from).and_then(|next| {
                if next.id != window.id {
                    hands.settle(&next, None)?;
                }
                window = next;
                self.look_again(window.clone())
            });
            match looked {
                // It closed between being found and being read, so look for what it left behind.
                Err(Error::Desktop(WindowGone))
                    if Instant::now() < deadline && hands.desktop.follow(&window, known).is_ok() => {}
                Err(Error::Desktop(WindowGone)) => return Ok(false),
                Err(error) => return Err(error),
                Ok(()) if Instant::now() > deadline || !began_loading(&before, &self.seen) => return Ok(true),
                Ok(()) => {}
            }
            hands.kill.sleep(LOADING_POLL)?;
            hands.settle(&window, Some(&self.seen.observation.frame))?;
        }
    }

    /// Before stopping just after an action, gives the app a little longer. Returns whether that showed something new.
    pub(super) fn changes_on_second_look(&mut self, hands: &Hands) -> Result<bool> {
        let is_settled = |step: &Step| step.overruled || (step.kind == Kind::Done && self.progress.last_had_effect);
        let Some(step) = self.step.as_ref().filter(|step| !is_settled(step)) else {
            return Ok(false);
        };
        // Once per action, so that a screen that never rests cannot put off the stop for ever.
        if self.last_acted.take() != Some(step.number - 1) {
            return Ok(false);
        }
        let (before, window) = (Signature::of(&self.seen), self.seen.observation.scene.window.clone());
        let known: Vec<_> = hands.desktop.windows()?.iter().map(|window| window.id).collect();
        hands.kill.sleep(SECOND_LOOK_AFTER)?;
        self.look_again(hands.desktop.follow(&window, &known)?)?;
        let after = Signature::of(&self.seen);
        self.progress.any_had_effect |= before != after;
        Ok(before != after)
    }
}

/// A sign of loading counts only if the action brought it: one that was there before may be there for good.
fn began_loading(before: &Perception, now: &Perception) -> bool {
    signs_of_loading(now) > signs_of_loading(before)
}

fn signs_of_loading(seen: &Perception) -> usize {
    const WAITING: [&str; 8] =
        ["loading", "wait", "searching", "saving", "processing", "connecting", "sending", "working"];
    let says_so = |item: &&Item| {
        let said = words(&item.text);
        let trails_off = item.text.ends_with(['…', '.']) || said.len() == 1 || said.starts_with(&["please".into()]);
        said.len() <= 4 && trails_off && said.iter().take(2).any(|word| WAITING.contains(&word.as_str()))
    };
    let nodes = seen.observation.scene.tree.nodes.iter().filter(|node| !node.is(Flag::Offscreen));
    let is_busy =
        |node: &&clicker_screen::Node| node.is(Flag::Busy) || (node.role == Role::ProgressBar && node.value.is_none());
    nodes.filter(is_busy).count() + seen.items.iter().filter(|item| !item.role.holds_value()).filter(says_so).count()
}
