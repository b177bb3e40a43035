//! From settings to the clients that they configure, and the keys that those need.

use std::sync::Arc;

use clicker_models::{BaseUrl, Cancel, ChatWriter, Classifier, SystemOne, Writer};
use serde::{Deserialize, Serialize};
use specta::Type;

use super::providers::{Address, Key, Provider};
use super::{Consent, Error, Layer, Result, Settings, keychain};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ProviderRole {
    Classifier,
    Writer,
}

/// A configured provider, as it can be shown: where its key comes from, never the key.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct ProviderStatus {
    pub role: ProviderRole,
    pub base_url: String,
    pub models: Vec<String>,
    pub max_options: Option<u32>,
    /// In seconds.
    pub timeout: u32,
    /// Whether what it is sent stays on this machine.
    pub local: bool,
    /// The yes without which it is not used.
    pub awaits: Option<Consent>,
    /// The variable that chose it over the settings file.
    pub chosen_by: Option<String>,
    pub key: KeySource,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum KeySource {
    None { can_save: bool },
    Variable { name: String, layer: Layer },
    Keychain,
}

impl Settings {
    /// None unless one is configured and consented to.
    pub fn remote_classifier(&self, cancel: Cancel) -> Result<Option<Arc<dyn Classifier>>> {
        Ok(self.system_one(cancel)?.map(|client| Arc::new(client) as _))
    }

    /// Whether there would be one, without a trip to the keychain.
    pub fn has_remote_classifier(&self) -> bool {
        self.classifier.as_ref().is_some_and(|provider| self.awaited(&provider.address).is_none())
    }

    /// None unless one is configured and consented to.
    pub fn writer(&self, cancel: Cancel) -> Result<Option<Arc<dyn Writer>>> {
        Ok(self.chat_writer(cancel)?.map(|client| Arc::new(client) as _))
    }

    /// Sends the provider a made-up question, with nothing from the screen.
    pub fn test_connection(&self, role: ProviderRole) -> Result<()> {
        let checked = match role {
            ProviderRole::Classifier => self.system_one(Cancel::never())?.map(|client| client.check()),
            ProviderRole::Writer => self.chat_writer(Cancel::never())?.map(|client| client.check()),
        };
        Ok(checked.ok_or(Error::NoProvider)??)
    }

    pub fn providers(&self) -> Vec<ProviderStatus> {
        let classifier = self.classifier.iter().map(|provider| ProviderStatus {
            max_options: Some(provider.options.max_options as u32),
            ..self.status(ProviderRole::Classifier, provider, &[&provider.options.model])
        });
        let writer = self.writer.iter().map(|provider| {
            self.status(ProviderRole::Writer, provider, &[&provider.options.model, &provider.options.answer_model])
        });
        classifier.chain(writer).collect()
    }

    /// Puts a key in the system keychain, for this endpoint alone.
    pub fn save_key(&mut self, base: &BaseUrl, key: &str) -> Result<()> {
        keychain::set(
            base,
            &keychain::well_formed(key.trim()).map_err(|problem| Error::invalid("what you paste", problem))?,
        )?;
        self.remember(|remembered| remembered.keys.insert(base.to_string()))
    }

    pub fn forget_key(&mut self, base: &BaseUrl) -> Result<()> {
        keychain::delete(base)?;
        self.remember(|remembered| remembered.keys.remove(&base.to_string()))
    }

    fn system_one(&self, cancel: Cancel) -> Result<Option<SystemOne>> {
        let allowed = self.classifier.as_ref().filter(|_| self.has_remote_classifier());
        allowed.map(|provider| Ok(SystemOne::new(provider.endpoint()?, provider.options.clone(), cancel))).transpose()
    }

    fn chat_writer(&self, cancel: Cancel) -> Result<Option<ChatWriter>> {
        let allowed = self.writer.as_ref().filter(|provider| self.awaited(&provider.address).is_none());
        allowed.map(|provider| Ok(ChatWriter::new(provider.endpoint()?, provider.options.clone(), cancel))).transpose()
    }

    fn awaited(&self, address: &Address) -> Option<Consent> {
        address.consent().filter(|consent| self.pending.contains(consent))
    }

    fn status<T>(&self, role: ProviderRole, provider: &Provider<T>, models: &[&str]) -> ProviderStatus {
        let address = &provider.address;
        let key = match &address.key {
            Key::None => KeySource::None { can_save: address.takes_saved_key() },
            Key::Variable(variable) => KeySource::Variable { name: variable.name.into(), layer: variable.layer },
            Key::Keychain => KeySource::Keychain,
        };
        ProviderStatus {
            role,
            base_url: address.base.to_string(),
            models: models.iter().map(ToString::to_string).collect(),
            max_options: None,
            timeout: provider.timeout.as_secs() as u32,
            local: address.base.is_local(),
            awaits: self.awaited(address),
            chosen_by: address.chosen_by.as_ref().map(|variable| variable.name.into()),
            key,
        }
    }
}
