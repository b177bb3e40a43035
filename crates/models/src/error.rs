pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the call was cancelled")]
    Cancelled,
    #[error("could not download {local} from {repo}: {reason}. Try again, or put the file under CLICKER_MODELS")]
    Download { local: &'static str, repo: &'static str, reason: String },
    #[error("{why}. Tesseract cannot stand in: {tesseract}")]
    NoOcr { why: String, tesseract: clicker_vision::Error },
    #[error("{} is not the embedding model that is needed: {why}. Delete it to have it downloaded again", path.display())]
    Embedder { path: std::path::PathBuf, why: String },
    #[error("the classifier's weights in {} cannot be read: {why}. Delete the file to use the shipped ones", path.display())]
    Weights { path: std::path::PathBuf, why: String },
    #[error(transparent)]
    Remote(#[from] crate::RemoteError),
    #[error(transparent)]
    Vision(#[from] clicker_vision::Error),
}
