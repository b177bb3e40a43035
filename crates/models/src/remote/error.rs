//! How a call to a provider fails.

use std::fmt;
use std::time::Duration;

/// What went wrong in one attempt.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("cannot be reached ({0}); check the address, and that the server is running")]
    Unreachable(String),
    #[error("did not answer within {} s; if it is merely slow, raise its timeout in the settings", .0.as_secs_f32())]
    Timeout(Duration),
    #[error("answered HTTP {status}{}; {}", quoted(.detail), advice(*.status))]
    Status { status: u16, detail: String, retry_after: Option<Duration> },
    #[error("broke off in the middle of its reply")]
    CutOff,
    #[error("sent a reply of more than {0} MB")]
    TooLarge(u64),
    #[error("gave an answer that cannot be used: {0}")]
    Unusable(String),
    #[error("declined to answer")]
    Declined,
    #[error("ran out of tokens before its answer was complete; try a model that thinks less or has a longer context")]
    OutOfTokens,
}

impl Fault {
    /// Whether the same request may fare better a moment later.
    pub(super) fn may_pass(&self) -> bool {
        match self {
            Self::Status { status, .. } => matches!(status, 408 | 429 | 500 | 502..),
            Self::Unreachable(_) | Self::Timeout(_) | Self::CutOff | Self::Unusable(_) => true,
            Self::TooLarge(_) | Self::Declined | Self::OutOfTokens => false,
        }
    }

    /// The part that the other side had a hand in.
    pub(super) fn words_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Unreachable(words) | Self::Unusable(words) | Self::Status { detail: words, .. } => Some(words),
            _ => None,
        }
    }
}

fn quoted(detail: &str) -> String {
    if detail.is_empty() { String::new() } else { format!(" ({detail})") }
}

fn advice(status: u16) -> &'static str {
    match status {
        300..=399 => "Clicker follows no redirect, so set the base URL to the final address",
        401 | 403 => "check the API key",
        402 => "check the account's credit",
        404 | 405 => "check the base URL and the model's name",
        413 => "the request is too large for it, so lower the option cap or turn vision off",
        429 => "the rate limit is reached, so try again later",
        500.. => "the service is overloaded or failing, so try again later",
        _ => "check the model's name and the provider's limits, such as its option cap",
    }
}

/// A call that was given up.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub struct RemoteError {
    /// "classifier" or "writer".
    pub role: &'static str,
    pub origin: String,
    pub attempts: u32,
    /// Of the last attempt.
    pub fault: Fault,
}

impl fmt::Display for RemoteError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.attempts > 1 {
            write!(f, "after {} tries, ", self.attempts)?;
        }
        write!(f, "the {} at {} {}", self.role, self.origin, self.fault)?;
        match self.fault {
            Fault::Status { retry_after: Some(wait), .. } => {
                write!(f, " (it asks for {} s)", wait.as_secs_f32().ceil())
            }
            _ => Ok(()),
        }
    }
}
