//! The writer: a language model for free text. It never picks a click.

mod anthropic;
mod chat;
mod openai;
mod options;
mod prompt;

use clicker_screen::{State, Usage};
use clicker_vision::guard::Screener;
use serde::{Deserialize, Serialize};
use specta::Type;

pub use self::chat::ChatWriter;
pub use self::options::{WriterApi, WriterOptions};
use crate::Result;

pub trait Writer: Send + Sync {
    /// What to type into the focused field. None if the goal and the screen do not say.
    fn field_text(&self, state: &State, screener: &Screener) -> Result<(Option<String>, Usage)>;
    /// An address to open for the goal. The caller decides whether it is one that may be opened.
    fn url(&self, state: &State, screener: &Screener) -> Result<(Option<String>, Usage)>;
    fn review(&self, stop: &Handoff, screener: &Screener) -> Result<(Verdict, Usage)>;
}

/// Where things stand when the classifier stops.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Handoff {
    pub state: State,
    /// Why it stopped.
    pub reason: String,
    /// The text of each, oldest first.
    pub earlier_screens: Vec<String>,
    pub may_focus: bool,
    pub may_ask: bool,
}

/// `focus` and `question` come only if they were allowed, and never with `achieved`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Verdict {
    pub achieved: bool,
    pub answer: Option<String>,
    /// One next move, in words.
    pub focus: Option<String>,
    /// For the user.
    pub question: Option<String>,
}
