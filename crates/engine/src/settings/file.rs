//! `settings.toml`, which the app edits. It holds no key and no consent to upload.

use std::collections::BTreeMap;
use std::str::FromStr;

use clicker_screen::{OcrKind, Site};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use specta::Type;
use url::Url;

use super::disk::FORMAT;
use super::{Error, Result};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct SettingsFile {
    pub format: u32,
    pub ocr: OcrKind,
    pub lang: Option<String>,
    pub email: Option<String>,
    pub browser: Option<String>,
    /// Whether pixels may be sent when only a weaker OCR engine than `ppocr` has screened them.
    pub weak_ocr_consent: bool,
    pub classifier: ClassifierSection,
    pub writer: WriterSection,
    pub shortcuts: Shortcuts,
    /// Name and address of each site that `use_browser` can open.
    pub sites: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ClassifierKind {
    #[default]
    Embedded,
    Typesafe,
}

impl FromStr for ClassifierKind {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct ClassifierSection {
    pub kind: ClassifierKind,
    pub base_url: Option<String>,
    pub model: Option<String>,
    pub max_options: Option<u32>,
    /// In seconds.
    pub timeout: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct WriterSection {
    /// None for no writer.
    pub api: Option<clicker_models::WriterApi>,
    pub base_url: Option<String>,
    pub model: Option<String>,
    pub answer_model: Option<String>,
    pub vision: Option<bool>,
    /// In seconds.
    pub timeout: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct Shortcuts {
    pub capture: String,
    pub stop: String,
    pub pause: String,
    pub step: String,
    pub overrule: String,
}

impl Default for Shortcuts {
    /// Function keys, because Ctrl+Alt with a letter types a character on many keyboards.
    fn default() -> Self {
        let [overrule, capture, step, pause, stop] = [8, 9, 10, 11, 12].map(|number| format!("Ctrl+Shift+F{number}"));
        Self { capture, stop, pause, step, overrule }
    }
}

impl Default for SettingsFile {
    fn default() -> Self {
        let sites = [
            ("Amazon", "https://www.amazon.com/"),
            ("GitHub", "https://github.com/"),
            ("Gmail", "https://mail.google.com/"),
            ("Google", "https://www.google.com/"),
            ("Google Calendar", "https://calendar.google.com/"),
            ("Google Maps", "https://maps.google.com/"),
            ("Wikipedia", "https://www.wikipedia.org/"),
            ("YouTube", "https://www.youtube.com/"),
        ];
        Self {
            format: FORMAT,
            ocr: OcrKind::default(),
            lang: None,
            email: None,
            browser: None,
            weak_ocr_consent: false,
            classifier: ClassifierSection::default(),
            writer: WriterSection::default(),
            shortcuts: Shortcuts::default(),
            sites: sites.map(|(name, url)| (name.into(), url.into())).into(),
        }
    }
}

impl SettingsFile {
    pub(super) fn catalog(&self) -> Result<Vec<Site>> {
        let site = |(name, url): (&String, &String)| match Url::parse(url) {
            Ok(parsed) if matches!(parsed.scheme(), "http" | "https") => {
                Ok(Site { name: name.clone(), url: Some(url.clone()) })
            }
            _ => Err(Error::invalid(
                in_file(&format!("the site {name:?}")),
                "needs an address that starts with https://",
            )),
        };
        self.sites.iter().map(site).collect()
    }
}

pub(super) const NAME: &str = "settings.toml";

pub(super) fn in_file(field: &str) -> String {
    format!("{field} in {NAME}")
}
