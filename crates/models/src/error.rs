pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the call was cancelled")]
    Cancelled,
    #[error("could not download {local} from {repo}: {reason}. Try again, or put the file under CLICKER_MODELS")]
    Download { local: &'static str, repo: &'static str, reason: String },
    #[error("{why}. Tesseract cannot stand in: {tesseract}")]
    NoOcr { why: String, tesseract: clicker_vision::Error },
    #[error(transparent)]
    Remote(#[from] crate::RemoteError),
    #[error(transparent)]
    Vision(#[from] clicker_vision::Error),
}
