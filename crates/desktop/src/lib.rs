//! Eyes and hands. All code that talks to an operating system's desktop is here.
//!
//! [`connect`] gives a [`Desktop`] to look at. Input reaches it only through a [`Gate`], which obeys a [`KillSwitch`].

mod address;
mod browsers;
mod chord;
mod clipboard;
mod desktop;
mod error;
mod gate;
mod kill;
mod mouse;
mod prune;
mod queue;
mod sandbox;
mod stack;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
use linux as system;
#[cfg(not(target_os = "linux"))]
mod native;
#[cfg(not(target_os = "linux"))]
use native as system;
#[cfg(all(test, target_os = "linux"))]
#[path = "native/rules.rs"]
mod native_rules;

pub use address::Address;
pub use browsers::browsers;
pub use chord::Chord;
pub use clipboard::Clipboard;
pub use desktop::{Desktop, connect};
pub use error::{Error, Result};
pub use gate::{Gate, Input};
pub use kill::{CornerWatch, KillSwitch, Stop, in_stop_corner};
pub use mouse::Button;
pub use sandbox::Sandbox;
pub use system::Saved;

/// The title of the one window of Clicker's that may be a target: the page that its tour works on.
pub const PRACTICE_TITLE: &str = "Practice page";
