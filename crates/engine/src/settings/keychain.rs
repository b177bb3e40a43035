//! Keys in the system keychain, each filed under the address of its endpoint so that it can reach no other.

use clicker_models::BaseUrl;
use keyring::Entry;
use secrecy::{ExposeSecret, SecretString};

use super::{Error, Result};

fn entry(base: &BaseUrl) -> Result<Entry> {
    Entry::store_status().as_ref().map_err(|cause| Error::Keychain(cause.to_string()))?;
    Entry::new("clicker", &base.to_string()).map_err(unusable)
}

fn unusable(cause: keyring::Error) -> Error {
    Error::Keychain(cause.to_string())
}

fn unless_missing<T>(result: keyring::Result<T>) -> Result<Option<T>> {
    match result {
        Err(keyring::Error::NoEntry) => Ok(None),
        other => other.map(Some).map_err(unusable),
    }
}

pub fn get(base: &BaseUrl) -> Result<Option<SecretString>> {
    Ok(unless_missing(entry(base)?.get_password())?.map(SecretString::from))
}

pub fn set(base: &BaseUrl, key: &SecretString) -> Result<()> {
    entry(base)?.set_password(key.expose_secret()).map_err(unusable)
}

pub fn delete(base: &BaseUrl) -> Result<()> {
    unless_missing(entry(base)?.delete_credential()).map(drop)
}

/// Catches a key that was pasted with something else, before it would fail as an HTTP header.
pub fn well_formed(key: &str) -> Result<SecretString, &'static str> {
    if !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic()) {
        Ok(key.into())
    } else {
        Err("must be the key alone, with no spaces or special characters")
    }
}
