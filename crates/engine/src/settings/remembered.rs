//! `remembered.toml`: what the user has said yes to, and which endpoints have a key in the keychain.
//!
//! It is apart from the settings so that copying those to another machine switches no upload on.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use specta::Type;

use super::Result;
use super::disk::{self, FORMAT};

const NAME: &str = "remembered.toml";

/// Something that takes one yes. Displays as the end of "Allow Clicker to …?".
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Consent {
    Endpoint { origin: String },
    Program { program: String, dotenv: String },
}

impl fmt::Display for Consent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Endpoint { origin } => write!(f, "send what is on screen, with secrets masked, to {origin}"),
            Self::Program { program, dotenv } => write!(f, "start {program:?}, the browser that {dotenv} names"),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Remembered {
    format: u32,
    /// Knowing these spares a trip to the keychain, and its unlock prompt, for a server that takes no key.
    pub keys: BTreeSet<String>,
    pub allowed: BTreeSet<Consent>,
}

impl Default for Remembered {
    fn default() -> Self {
        Self { format: FORMAT, keys: BTreeSet::new(), allowed: BTreeSet::new() }
    }
}

impl Remembered {
    pub fn read(folder: &Path) -> Result<Self> {
        disk::read_toml(&folder.join(NAME))
    }

    /// Starts from what is on disk now, so that a yes given to another process is kept.
    pub fn change<T>(folder: &Path, change: impl FnOnce(&mut Self) -> T) -> Result<()> {
        let mut remembered = Self::read(folder)?;
        change(&mut remembered);
        disk::write_toml(&folder.join(NAME), &remembered)
    }
}
