//! Which classifier and writer are configured, and which key belongs to which endpoint.

use std::ops::RangeInclusive;
use std::time::Duration;

use clicker_models::{BaseUrl, Endpoint, SystemOneOptions, WriterApi, WriterOptions};
use secrecy::SecretString;

use super::file::{ClassifierKind, ClassifierSection, WriterSection, in_file};
use super::remembered::{Consent, Remembered};
use super::variables::{Layer, Variable, Variables};
use super::{Error, Result, keychain};

/// A pair of variables for an endpoint and its key, and where that key belongs when no address is given.
struct Service {
    url: &'static str,
    key: &'static str,
    maker: Option<&'static str>,
}

const TYPESAFE: Service =
    Service { url: "TYPESAFE_BASE_URL", key: "TYPESAFE_API_KEY", maker: Some(SystemOneOptions::MAKER) };
const ANTHROPIC: Service =
    Service { url: "ANTHROPIC_BASE_URL", key: "ANTHROPIC_API_KEY", maker: Some(WriterOptions::MAKER) };
const ANY_WRITER: Service = Service { url: "CLICKER_WRITER_BASE_URL", key: "CLICKER_WRITER_API_KEY", maker: None };

/// The `kind` question alone can have 16.
const OPTIONS: RangeInclusive<u32> = 16..=255;
const SECONDS: RangeInclusive<u32> = 1..=3600;

#[derive(Debug, Clone)]
pub enum Key {
    None,
    Variable(Variable),
    /// Not fetched until a call needs it.
    Keychain,
}

/// An endpoint, with the one key that may go to it.
#[derive(Debug, Clone)]
pub struct Address {
    pub base: BaseUrl,
    pub key: Key,
    /// None if the settings file chose it.
    pub chosen_by: Option<Variable>,
    /// The variable to set, if it is known to refuse calls without a key.
    needs: Option<&'static str>,
}

#[derive(Debug, Clone)]
pub struct Provider<Options> {
    pub address: Address,
    pub timeout: Duration,
    pub options: Options,
}

impl Address {
    pub fn consent(&self) -> Option<Consent> {
        (!self.base.is_local()).then(|| Consent::Endpoint { origin: self.base.origin() })
    }

    pub fn takes_saved_key(&self) -> bool {
        self.chosen_by.as_ref().is_none_or(|variable| variable.layer == Layer::Environment)
    }

    fn fetch_key(&self) -> Result<Option<SecretString>> {
        let key = match &self.key {
            Key::None => None,
            Key::Variable(variable) => Some(variable.parse(keychain::well_formed)?),
            Key::Keychain => keychain::get(&self.base)?,
        };
        match (key, self.needs) {
            (None, Some(variable)) => Err(Error::NoKey { provider: self.base.origin(), variable }),
            (key, _) => Ok(key),
        }
    }
}

impl<Options> Provider<Options> {
    pub fn endpoint(&self) -> Result<Endpoint> {
        Ok(Endpoint { base: self.address.base.clone(), key: self.address.fetch_key()?, timeout: self.timeout })
    }
}

pub struct Resolver<'a> {
    pub variables: &'a Variables,
    pub remembered: &'a Remembered,
    pub notes: &'a mut Vec<String>,
}

impl<'a> Resolver<'a> {
    pub fn classifier(
        &mut self,
        flag: Option<ClassifierKind>,
        section: &ClassifierSection,
    ) -> Result<Option<Provider<SystemOneOptions>>> {
        if flag == Some(ClassifierKind::Embedded) {
            return Ok(None);
        }
        let filed = self.filed(&TYPESAFE, "classifier.base_url", section.base_url.as_deref())?;
        let wanted = flag.unwrap_or(section.kind) == ClassifierKind::Typesafe;
        let Some(address) = self.named(&TYPESAFE)?.or(filed.clone().filter(|_| wanted)) else { return Ok(None) };
        // The file's model and limits are for the file's endpoint.
        let section = if filed.is_some_and(|filed| filed.base == address.base) { section } else { &Default::default() };

        let defaults = SystemOneOptions::default();
        let cap = self.number("CLICKER_MAX_OPTIONS", "classifier.max_options", section.max_options, OPTIONS)?;
        let options = SystemOneOptions {
            model: self.text("TYPESAFE_DEFAULT_MODEL", &section.model)?.unwrap_or(defaults.model),
            max_options: cap.map_or(defaults.max_options, |cap| cap as usize),
        };
        let seconds = self.number("CLICKER_CLASSIFIER_TIMEOUT", "classifier.timeout", section.timeout, SECONDS)?;
        Ok(Some(Provider { address, options, timeout: Duration::from_secs(seconds.unwrap_or(10).into()) }))
    }

    pub fn writer(&mut self, section: &WriterSection) -> Result<Option<Provider<WriterOptions>>> {
        let service = if section.api == Some(WriterApi::Anthropic) { &ANTHROPIC } else { &ANY_WRITER };
        let filed = self.filed(service, "writer.base_url", section.base_url.as_deref())?;
        let mut api = self.variables.parse("CLICKER_WRITER_API", writer_api)?;
        let mut named = self.named(&ANY_WRITER)?;
        // An address alone selects nothing here: other programs read ANTHROPIC_BASE_URL too.
        if named.is_none() && api != Some(WriterApi::Openai) && self.variables.get(ANTHROPIC.key).is_some() {
            (named, api) = (self.named(&ANTHROPIC)?, Some(WriterApi::Anthropic));
        }
        let Some(address) = named.or(section.api.and(filed.clone())) else {
            if api.or(section.api) == Some(WriterApi::Openai) {
                self.notes.push("There is no writer: the OpenAI-compatible one has no base URL.".into());
            }
            return Ok(None);
        };
        let section = if filed.is_some_and(|filed| filed.base == address.base) { section } else { &Default::default() };

        let options = WriterOptions::new(
            api.or(section.api).unwrap_or(WriterApi::Anthropic),
            &address.base,
            self.text("CLICKER_WRITER_MODEL", &section.model)?,
            self.text("CLICKER_ANSWER_MODEL", &section.answer_model)?,
            self.variables.parse("CLICKER_WRITER_VISION", yes_or_no)?.or(section.vision).unwrap_or(true),
        );
        let seconds = self.number("CLICKER_WRITER_TIMEOUT", "writer.timeout", section.timeout, SECONDS)?;
        Ok(Some(Provider { address, options, timeout: Duration::from_secs(seconds.unwrap_or(90).into()) }))
    }

    /// The endpoint that the variables name, by an address or by a key alone.
    fn named(&mut self, service: &Service) -> Result<Option<Address>> {
        let any_key = self.variables.get(service.key);
        let (base, chosen_by, key) = match (self.variables.get(service.url), service.maker.zip(any_key)) {
            (Some(url), _) => {
                let base = url.parse(str::parse)?;
                let key = self.key_for(service, &base, url.layer);
                (Some(base), Some(url), key)
            }
            (None, Some((maker, key))) => (maker.parse().ok(), Some(key), Some(key)),
            (None, None) => (None, None, None),
        };
        if let (Some(unused), None) = (any_key, key) {
            self.notes
                .push(format!("{unused} is not used: set {} in the same place to say where it goes.", service.url));
        }
        Ok(base.map(|base| self.address(service, base, chosen_by, key)))
    }

    /// A key never goes to an address from a weaker layer, nor away from the address that was set beside it.
    fn key_for(&self, service: &Service, base: &BaseUrl, from: Layer) -> Option<&'a Variable> {
        let variables = self.variables;
        let agrees = |url: &Variable| url.parse(str::parse::<BaseUrl>).is_ok_and(|beside| beside == *base);
        [Layer::Environment, Layer::Dotenv]
            .into_iter()
            .filter(|&layer| layer >= from && variables.at(service.url, layer).is_none_or(agrees))
            .find_map(|layer| variables.at(service.key, layer))
    }

    /// The endpoint in the settings file, whether or not it is switched on.
    fn filed(&self, service: &Service, field: &str, url: Option<&str>) -> Result<Option<Address>> {
        let base = filled(url).or(service.maker).map(str::parse).transpose();
        let base = base.map_err(|problem| Error::invalid(in_file(field), problem))?;
        Ok(base.map(|base| self.address(service, base, None, None)))
    }

    fn address(&self, service: &Service, base: BaseUrl, by: Option<&Variable>, key: Option<&Variable>) -> Address {
        let needs = (service.maker == Some(&base.origin())).then_some(service.key);
        let mut address = Address { base, key: Key::None, chosen_by: by.cloned(), needs };
        if let Some(variable) = key {
            address.key = Key::Variable(variable.clone());
        } else if address.takes_saved_key() && self.remembered.keys.contains(&address.base.to_string()) {
            address.key = Key::Keychain;
        }
        address
    }

    fn text(&self, name: &'static str, filed: &Option<String>) -> Result<Option<String>> {
        Ok(self.variables.text(name)?.or(filled(filed.as_deref()).map(str::to_owned)))
    }

    fn number(
        &self,
        name: &'static str,
        field: &str,
        filed: Option<u32>,
        range: RangeInclusive<u32>,
    ) -> Result<Option<u32>> {
        let problem = format!("must be a whole number from {} to {}", range.start(), range.end());
        let check = |number: Option<u32>| number.filter(|number| range.contains(number)).ok_or(&problem);
        let filed = filed.map(|number| check(Some(number))).transpose();
        let filed = filed.map_err(|problem| Error::invalid(in_file(field), problem))?;
        Ok(self.variables.parse(name, |text| check(text.parse().ok()))?.or(filed))
    }
}

/// A field left as `""` counts as not set.
pub fn filled(text: Option<&str>) -> Option<&str> {
    text.map(str::trim).filter(|text| !text.is_empty())
}

fn writer_api(text: &str) -> Result<WriterApi, &'static str> {
    match text.to_lowercase().as_str() {
        "anthropic" => Ok(WriterApi::Anthropic),
        "openai" => Ok(WriterApi::Openai),
        _ => Err("must be anthropic or openai"),
    }
}

fn yes_or_no(text: &str) -> Result<bool, &'static str> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err("must be true or false"),
    }
}
