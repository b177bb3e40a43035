//! What a run tells its listeners, and what they can tell it.

use std::path::PathBuf;

use clicker_screen::Kind;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Breakpoint, Step, Summary};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case", tag = "event", content = "data")]
pub enum Event {
    Started {
        folder: PathBuf,
    },
    /// Something that the user should know, said once.
    Note(String),
    /// The step is saved, and no input has been sent for it. The run waits for the listener to return.
    Decided(Box<Step>),
    /// The step was saved again, with more known: how its action went, or the hand-off that followed.
    Updated(Box<Step>),
    /// Held before an action, for this reason, until a [`Control`] lets it go.
    Paused(String),
    Resumed,
    /// Held until [`Control::Confirm`].
    Confirm(String),
    /// Held until [`Control::Reply`].
    Question(String),
    Finished(Summary),
}

/// Stopping is not among these: it goes through the kill switch, which does not wait for the loop to listen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case", tag = "control", content = "data")]
pub enum Control {
    /// Hold before the next action.
    Pause,
    /// Take the held action, and hold before the next.
    Step,
    Continue,
    /// Take this in place of the held action. `item` is an off-screen index for `press_offscreen`.
    Overrule {
        kind: Kind,
        item: Option<u32>,
    },
    /// Put this in place of the held action, and go on holding.
    Aim {
        kind: Kind,
        item: Option<u32>,
    },
    /// [`Self::Aim`] at the next likeliest option, and after the last at the classifier's pick again.
    AimNext,
    Breakpoints(Vec<Breakpoint>),
    Confirm(bool),
    /// An empty reply declines.
    Reply(String),
}
