//! Models behind an HTTP API, on this machine or off it.

mod endpoint;
mod error;
mod http;
pub(crate) mod price;
mod system_one;

use clicker_vision::guard::{Guard, Screened};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::endpoint::{BadUrl, BaseUrl, Endpoint};
pub use self::error::{Fault, RemoteError};
pub(crate) use self::http::{Http, Protocol};
pub use self::system_one::{SystemOne, SystemOneOptions};

/// Screens the made-up text of a connection test, which comes with no screen.
pub(crate) fn rules_only<T: Serialize + DeserializeOwned>(value: &T) -> crate::Result<Screened<T>> {
    Ok(Guard::new(|| Err("a connection test reads no screen".into()), false).text(value)?)
}
