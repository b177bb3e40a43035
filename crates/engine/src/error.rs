use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Desktop(#[from] clicker_desktop::Error),
    #[error(transparent)]
    Vision(#[from] clicker_vision::Error),
    #[error(transparent)]
    Models(#[from] clicker_models::Error),
    #[error(transparent)]
    Settings(#[from] crate::settings::Error),
    #[error("the goal is empty. Say what to do, such as \"open the settings\"")]
    EmptyGoal,
    #[error(
        "this run holds an MCP client's calls, so Clicker decided nothing in it to replay. See it with `clicker report`, or in the app"
    )]
    ClientsRun,
    #[error("{}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("{}: {source}", path.display())]
    Picture { path: PathBuf, source: clicker_vision::Error },
    #[error("{} is damaged: {reason}", path.display())]
    Damaged { path: PathBuf, reason: String },
    #[error("{} has format {found}, from a newer Clicker; this one reads up to {known}. Upgrade to open it", path.display())]
    NewerFormat { path: PathBuf, found: u32, known: u32 },
    #[error("{} already holds files. Give a new or empty folder", .0.display())]
    FolderInUse(PathBuf),
    #[error("{} is not among Clicker's saved runs, so Clicker does not delete it", .0.display())]
    NotASavedRun(PathBuf),
    #[error("{} is still being written. Stop the run first", .0.display())]
    StillRunning(PathBuf),
    #[error("{} has {found} fixtures that label a decision, and fitting needs {}. Add some with `clicker fixture add`", path.display(), crate::fixture::MIN_DECISIONS)]
    TooFewFixtures { path: PathBuf, found: u32 },
    #[error("the run has no step {0}. Steps count from 1")]
    NoSuchStep(u32),
    #[error("the step has no item {0}. Items count from 1")]
    NoSuchItem(u32),
    #[error("no remote classifier is set up and allowed. See Settings, or set TYPESAFE_API_KEY")]
    NoRemoteClassifier,
    #[error("'{0}' is not an address that Clicker opens: it takes https with a host, or http on this machine")]
    RefusedUrl(String),
    #[error("another Clicker window is already attached to MCP servers. Detach it first")]
    Attached,
    #[error("a long shot has 1 to 4 pages, not {0}")]
    Pages(u32),
    #[error("the window changed size during the long shot. Take it again once the window rests")]
    Resized,
    #[error("the browser's address bar did not take the keyboard. Click it, or leave this page")]
    NoAddressBar,
    #[error("no browser could be started ({0}). Open one, or name its program in CLICKER_BROWSER")]
    NoBrowser(String),
}

impl Error {
    /// For `map_err`, since an I/O error does not say which file it is about.
    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { path: path.to_owned(), source }
    }
}
