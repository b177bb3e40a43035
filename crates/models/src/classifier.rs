//! The seam between a step and whatever picks its action.

use clicker_screen::{Decision, State};
use clicker_vision::guard::Screener;

use crate::Result;

pub trait Classifier: Send + Sync {
    /// "embedded", or the remote model's name.
    fn name(&self) -> String;

    /// The most options that it takes in one question.
    fn max_options(&self) -> usize {
        usize::MAX
    }

    /// Only a classifier that sends the state somewhere uses the screener.
    fn decide(&self, state: &State, screener: &Screener) -> Result<Decision>;
}
