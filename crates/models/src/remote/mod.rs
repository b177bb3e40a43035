//! Models behind an HTTP API, on this machine or off it.

mod endpoint;
mod system_one;

pub use endpoint::{BadUrl, BaseUrl, Endpoint};
pub use system_one::SystemOneOptions;
