//! The marker's Pause, Step and Continue, which hold an agent's calls as they hold a run's steps.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::run::Control;

#[derive(Clone, Default)]
pub struct Remote(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    paused: bool,
    may_step: bool,
    run: Option<Sender<Control>>,
}

impl Remote {
    pub fn press(&self, control: Control) {
        let mut state = self.state();
        let is_taken = state.run.as_ref().is_some_and(|run| run.send(control.clone()).is_ok());
        match control {
            Control::Pause => (state.paused, state.may_step) = (true, false),
            Control::Step => (state.paused, state.may_step) = (true, !is_taken),
            Control::Continue => state.paused = false,
            _ => {}
        }
    }

    pub(super) fn is_paused(&self) -> bool {
        self.state().paused
    }

    pub(super) fn lets_one_pass(&self) -> bool {
        let mut state = self.state();
        std::mem::take(&mut state.may_step) || !state.paused
    }

    /// For a run that a call starts.
    pub(super) fn relay(&self) -> Receiver<Control> {
        let ((run, controls), mut state) = (mpsc::channel(), self.state());
        if state.paused {
            run.send(Control::Pause).ok();
        }
        state.run = Some(run);
        controls
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_holds_every_call_and_a_step_lets_one_pass() {
        let remote = Remote::default();
        let passes_after = |control| {
            remote.press(control);
            [remote.lets_one_pass(), remote.lets_one_pass()]
        };
        let passes = [Control::Pause, Control::Step, Control::Continue].map(passes_after);
        assert_eq!(passes, [[false, false], [true, false], [true, true]]);
    }
}
