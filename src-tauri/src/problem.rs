//! Errors as the UI gets them: a code to act on, and a message that names the fix.

use serde::{Deserialize, Serialize};
use specta::Type;
use tauri::AppHandle;
use tauri_specta::Event;

pub type Result<T, E = Problem> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Busy,
    /// The user called it off, so there is nothing to tell them.
    Cancelled,
    Desktop,
    /// It cannot be done on the desktop in use, but can on a private one.
    Elsewhere,
    Engine,
    Image,
    Internal,
    Model,
    Settings,
    Shortcut,
    /// The kill switch ended it part way.
    Stopped,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    pub code: Code,
    pub message: String,
}

/// A problem that did not fail any command.
#[derive(Debug, Clone, Serialize, Deserialize, Type, Event)]
pub struct Trouble(Problem);

impl Problem {
    pub fn new(code: Code, message: impl ToString) -> Self {
        Self { code, message: message.to_string() }
    }

    /// Shows it as a notice.
    pub fn report(&self, app: &AppHandle) {
        if Trouble(self.clone()).emit(app).is_err() {
            eprintln!("{self}");
        }
    }
}

impl From<clicker_desktop::Error> for Problem {
    fn from(error: clicker_desktop::Error) -> Self {
        match error {
            clicker_desktop::Error::Stopped(_) => Self::new(Code::Cancelled, error),
            clicker_desktop::Error::Wayland
            | clicker_desktop::Error::WaylandWindows
            | clicker_desktop::Error::NoDisplay(_) => Self::new(Code::Elsewhere, error),
            _ => Self::new(Code::Desktop, error),
        }
    }
}

impl From<clicker_vision::Error> for Problem {
    fn from(error: clicker_vision::Error) -> Self {
        Self::new(if matches!(error, clicker_vision::Error::Picture(_)) { Code::Image } else { Code::Model }, error)
    }
}

impl From<clicker_engine::Error> for Problem {
    fn from(error: clicker_engine::Error) -> Self {
        match error {
            clicker_engine::Error::Desktop(error) => error.into(),
            clicker_engine::Error::Vision(error) => error.into(),
            clicker_engine::Error::Models(error) => Self::new(Code::Model, error),
            error => Self::new(Code::Engine, error),
        }
    }
}

impl From<clicker_engine::settings::Error> for Problem {
    fn from(error: clicker_engine::settings::Error) -> Self {
        Self::new(Code::Settings, error)
    }
}

impl From<tauri::Error> for Problem {
    fn from(error: tauri::Error) -> Self {
        Self::new(Code::Internal, error)
    }
}
