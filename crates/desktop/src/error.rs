//! What can go wrong on a desktop, and what to do about it.

use crate::Stop;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("stopped by {0}")]
    Stopped(Stop),
    #[error(
        "no display: {0}. Run this in a desktop session, or on a private desktop with `clicker sandbox -- COMMAND`"
    )]
    NoDisplay(String),
    #[error(
        "on Wayland, Clicker cannot watch the pointer for its kill switch, so it does not act on this desktop. \
         Use a private desktop (`clicker sandbox -- COMMAND`), or log in to an X11 session"
    )]
    Wayland,
    #[error(
        "on Wayland, Clicker can see only windows that use XWayland, and none is open. Use a private desktop \
         (`clicker sandbox -- COMMAND`), or open a screenshot"
    )]
    WaylandWindows,
    #[error("{0} is not supported on this system")]
    Unsupported(&'static str),
    #[error(
        "Clicker lacks the {0} permission. In System Settings > Privacy & Security > {0}, allow Clicker, or the \
         terminal or MCP client that starts it, then start that again"
    )]
    Permission(&'static str),
    #[error("no window is open apart from Clicker and its terminal. Open the app to work on")]
    NoWindow,
    #[error("no window has {wanted:?} in its title. The open windows are {titles:?}")]
    NoSuchWindow { wanted: String, titles: Vec<String> },
    #[error("the window was closed or hidden. Look at the screen again")]
    WindowGone,
    #[error("the click would not reach its target: {0}. Look at the screen again")]
    Covered(String),
    #[error("the keyboard is not with the target window, so no more was typed. Bring the window to the front")]
    FocusLost,
    #[error("the app does not respond. Wait for it, or restart it")]
    NotResponding,
    #[error("the pointer rests in the stop corner. Move it away from the top left of the screen, then start again")]
    PointerInCorner,
    #[error("the point is in the stop corner, where Clicker never aims")]
    AimsAtCorner,
    #[error("{chord:?} is not a key combination: {problem}. Write it like enter, alt+left or ctrl+shift+t")]
    BadChord { chord: String, problem: String },
    #[error("the text holds the control character {0:?}, which cannot be typed. Send it as a key combination")]
    Untypable(char),
    #[error("the control cannot be reached through the accessibility tree: {0}. Look at the screen again")]
    Node(String),
    #[error("the clipboard failed: {0}")]
    Clipboard(String),
    #[error("cannot start {program}: {source}. Check that it is installed")]
    Start { program: String, source: std::io::Error },
    #[error("private desktop: {0}")]
    Sandbox(String),
    #[error("the desktop refused a request: {0}")]
    System(String),
    #[error("cannot use Clicker's folder of running desktops: {0}")]
    Io(#[from] std::io::Error),
}

impl Error {
    pub(crate) fn system(cause: impl ToString) -> Self {
        Self::System(cause.to_string())
    }
}

impl From<enigo::InputError> for Error {
    fn from(cause: enigo::InputError) -> Self {
        Self::system(cause)
    }
}
