//! The exit codes that scripts depend on.

/// Any error is a fault of usage, input or set-up: what goes wrong later is an outcome.
pub type Result<T = Exit> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    /// The goal was not reached, or a test failed.
    Failure = 1,
    BadInput = 2,
    Blocked = 3,
    Aborted = 130,
}
