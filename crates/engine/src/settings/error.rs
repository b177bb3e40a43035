//! What can be wrong with the settings. No message quotes a line of a file, since it may hold a key.

use std::io;
use std::path::PathBuf;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot find a folder for Clicker's files; set CLICKER_HOME")]
    NoHome,
    #[error("cannot read {path}: {cause}")]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot save {path}: {cause}")]
    Write { path: PathBuf, cause: io::Error },
    #[error("{path}, line {line}: {problem}")]
    Syntax { path: PathBuf, line: usize, problem: String },
    #[error("{path} has format {found}, from a newer Clicker; update Clicker, or set CLICKER_HOME to another folder")]
    Newer { path: PathBuf, found: u32 },
    #[error("{what} {problem}")]
    Invalid { what: String, problem: String },
    #[error("{provider} needs a key: set {variable}, or save one under Settings in the app")]
    NoKey { provider: String, variable: &'static str },
    #[error("the system keychain cannot be used ({0}); unlock or install one, or give the key in the environment")]
    Keychain(String),
    #[error("that provider is not configured, or not yet allowed")]
    NoProvider,
    #[error(transparent)]
    Connection(#[from] clicker_models::Error),
}

impl Error {
    pub(super) fn invalid(what: impl ToString, problem: impl ToString) -> Self {
        Self::Invalid { what: what.to_string(), problem: problem.to_string() }
    }
}
