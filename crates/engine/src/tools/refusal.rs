//! Why a call was not carried out. These are read by a model, so each says what to do instead.

use std::collections::BTreeSet;

use clicker_desktop::Stop;
use clicker_screen::Size;

use crate::{Error, reader};

pub type Result<T, E = Refusal> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("Bad call: {0}. Check the tool's schema and call it again.")]
    Arguments(String),
    #[error(
        "This server only looks, and that would send input. Use screenshot with pages 1, or ask the user to start \
         it with `clicker mcp --act`."
    )]
    NotActing,
    #[error(
        "Input was stopped by {0} and stays off. Do not try again: tell the user, who can restart the server to \
         allow it."
    )]
    Stopped(Stop),
    #[error("pages above 1 cannot go with grid or region. Take a plain screenshot for those.")]
    SheetWithGrid,
    #[error("There is no current picture to aim by. Take a plain screenshot first, or call items.")]
    NoPicture,
    #[error(
        "The last picture was a long-shot sheet, which is no coordinate system. Take a plain screenshot first, and \
         aim by that."
    )]
    Sheet,
    #[error("That lies outside the screenshot, which is {}×{}. Give a place inside it.", .0.width, .0.height)]
    Outside(Size),
    #[error("There is no item {0} in a current list. Call items, and use a number from it.")]
    NoItem(u32),
    #[error("Nothing was sent: {0}. Take a plain screenshot or call items, and aim again.")]
    Stale(&'static str),
    #[error("That item is under a popup. Close the popup first, as with the hotkey escape.")]
    Covered,
    #[error(
        "Clicker never types or pastes into a password, card or one-time-code field, and the keyboard may be in \
         one ('{label}'). {typed} characters were sent. Ask the user to fill it in."
    )]
    PrivateField { label: String, typed: usize },
    #[error("Nothing has been copied in this connection. Copy first, or set the text with the clipboard tool.")]
    NothingToPaste,
    #[error("What was copied is a password or the like, so it cannot be read. Paste it with the hotkey mod+v.")]
    PasteOnly,
    #[error(
        "No window has {wanted:?} in its title. Give part of a title, or one of the open apps: {:?}.",
        Vec::from_iter(apps)
    )]
    NoSuchWindow { wanted: String, apps: BTreeSet<String> },
    #[error("The user denied this call in Clicker's app, so nothing was sent. Do not repeat it; ask them. {0}")]
    Denied(String),
    #[error("The call was cancelled, so no more was sent.")]
    Cancelled,
    #[error(transparent)]
    Reader(#[from] reader::Error),
    #[error(transparent)]
    Engine(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::Desktop(clicker_desktop::Error::Stopped(stop)) => Self::Stopped(stop),
            other => Self::Engine(other),
        }
    }
}

impl From<clicker_desktop::Error> for Refusal {
    fn from(error: clicker_desktop::Error) -> Self {
        Error::from(error).into()
    }
}

impl From<clicker_vision::Error> for Refusal {
    fn from(error: clicker_vision::Error) -> Self {
        Error::from(error).into()
    }
}
