//! The seam between a step and whatever picks its action.

use clicker_screen::{Decision, State};
use clicker_vision::guard::Screener;
use serde_json::{Value, json};

use crate::{Payload, Result};

pub trait Classifier: Send + Sync {
    /// "embedded", or the remote model's name.
    fn name(&self) -> String;

    /// Exactly what it is given: the state in words or, if that is sent somewhere, the body of the request.
    fn payload(&self, state: &State, _screener: &Screener) -> Result<Value> {
        Ok(json!(Payload::new(state, usize::MAX)))
    }

    /// Only a classifier that sends the state somewhere uses the screener.
    fn decide(&self, state: &State, screener: &Screener) -> Result<Decision>;
}
