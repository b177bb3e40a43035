//! The environment and `./.env`, kept apart: a `.env` comes with whatever folder one is in, and is trusted less.
//!
//! Dotenv libraries fill in `$NAME` from the environment, which would let a file hand the user's own key to an endpoint
//! of its choosing. So values are taken literally here, and nothing is ever put into the process's environment.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use specta::Type;

use super::disk::{self, UNREADABLE};
use super::{Error, Result};

/// Every variable that Clicker takes a setting from. Other lines of a `.env` are another program's business.
pub const VARIABLES: [&str; 18] = [
    "CLICKER_HOME",
    "CLICKER_MODELS",
    "CLICKER_EMAIL",
    "CLICKER_BROWSER",
    "TYPESAFE_API_KEY",
    "TYPESAFE_BASE_URL",
    "TYPESAFE_DEFAULT_MODEL",
    "CLICKER_MAX_OPTIONS",
    "CLICKER_CLASSIFIER_TIMEOUT",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_BASE_URL",
    "CLICKER_WRITER_BASE_URL",
    "CLICKER_WRITER_API",
    "CLICKER_WRITER_API_KEY",
    "CLICKER_WRITER_MODEL",
    "CLICKER_ANSWER_MODEL",
    "CLICKER_WRITER_VISION",
    "CLICKER_WRITER_TIMEOUT",
];

/// Strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    Environment,
    Dotenv,
}

/// One variable as one layer sets it.
#[derive(Debug, Clone)]
pub struct Variable {
    pub name: &'static str,
    pub layer: Layer,
    value: SecretString,
    /// Where to go to change it.
    place: String,
}

impl Variable {
    pub fn text(&self) -> Result<&str> {
        match self.value.expose_secret() {
            text if self.layer == Layer::Environment => Ok(text),
            text if text.contains(UNREADABLE) => Err(self.invalid("is not UTF-8 text; save the file as UTF-8")),
            text if text.starts_with('$') || text.contains("${") => {
                Err(self.invalid("refers to another variable, which Clicker does not fill in; write the value out"))
            }
            text => Ok(text),
        }
    }

    pub fn parse<T, E: Display>(&self, parse: impl FnOnce(&str) -> Result<T, E>) -> Result<T> {
        parse(self.text()?).map_err(|problem| self.invalid(problem))
    }

    pub fn invalid(&self, problem: impl Display) -> Error {
        Error::invalid(self, problem)
    }
}

impl Display for Variable {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} ({})", self.name, self.place)
    }
}

#[derive(Debug, Clone)]
pub struct Variables {
    pub dotenv: PathBuf,
    set: BTreeMap<(&'static str, Layer), Variable>,
}

impl Variables {
    /// A variable with an empty value counts as not set. Of two lines for one name, the later wins.
    pub fn read(environment: impl Fn(&str) -> Option<String>, folder: &Path) -> Result<Self> {
        let dotenv = folder.join(".env");
        // Python's virtual environments are often folders of this name.
        let text = if dotenv.is_file() { disk::read_text(&dotenv)? } else { String::new() };
        let mut found = Vec::new();
        for (line, text) in (1..).zip(text.lines()) {
            let parsed = parse_line(text).map_err(|problem| Error::Syntax { path: dotenv.clone(), line, problem })?;
            let place = || format!("{}, line {line}", dotenv.display());
            found.extend(parsed.map(|(name, value)| (name, Layer::Dotenv, value.to_owned(), place())));
        }
        let exported = |name| Some((name, Layer::Environment, environment(name)?, "in the environment".into()));
        found.extend(VARIABLES.into_iter().filter_map(exported));

        let mut set = BTreeMap::new();
        for (name, layer, value, place) in found {
            match value.trim() {
                "" => set.remove(&(name, layer)),
                value => set.insert((name, layer), Variable { name, layer, value: value.into(), place }),
            };
        }
        Ok(Self { dotenv, set })
    }

    pub fn at(&self, name: &'static str, layer: Layer) -> Option<&Variable> {
        debug_assert!(VARIABLES.contains(&name));
        self.set.get(&(name, layer))
    }

    pub fn get(&self, name: &'static str) -> Option<&Variable> {
        self.at(name, Layer::Environment).or(self.at(name, Layer::Dotenv))
    }

    pub fn text(&self, name: &'static str) -> Result<Option<String>> {
        self.get(name).map(|variable| variable.text().map(str::to_owned)).transpose()
    }

    pub fn parse<T, E: Display>(&self, name: &'static str, parse: impl Fn(&str) -> Result<T, E>) -> Result<Option<T>> {
        self.get(name).map(|variable| variable.parse(parse)).transpose()
    }
}

/// The name and value, if the line sets one of ours.
fn parse_line(line: &str) -> Result<Option<(&'static str, &str)>, String> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\s*(?:export\s+)?([A-Z_0-9]+)\s*(.*)").unwrap());
    static VALUE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^=(?:\s*"([^"]*)"\s*(?:#.*)?|\s*'([^']*)'\s*(?:#.*)?|(|\s*[^\s"'“‘].*?)(?:\s+#.*|\s*))$"#)
            .unwrap()
    });
    let Some((_, [name, rest])) = NAME.captures(line).map(|found| found.extract()) else { return Ok(None) };
    let Some(name) = VARIABLES.into_iter().find(|&known| known == name) else { return Ok(None) };
    match VALUE.captures(rest).map(|found| found.extract()) {
        Some((_, [value])) => Ok(Some((name, value))),
        None => Err(format!("write it as {name}=value, with a pair of plain quotes or none")),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn value(rest: &str) -> Result<String, String> {
        parse_line(&format!("CLICKER_BROWSER{rest}")).map(|set| set.unwrap().1.trim().to_owned())
    }

    #[test]
    fn a_value_is_taken_as_written_without_its_quotes_and_comment() {
        for rest in ["=Google Chrome", " = 'Google Chrome' ", "=\"Google Chrome\"# mine", "=Google Chrome\t# mine"] {
            assert_eq!(value(rest).unwrap(), "Google Chrome", "{rest}");
        }
        assert_eq!(value(r"=C:\new\O'Neil#1.exe").unwrap(), r"C:\new\O'Neil#1.exe");
        assert_eq!(value("= # none yet").unwrap(), "");
    }

    #[test]
    fn a_broken_line_is_an_error_only_if_it_is_ours() {
        for rest in [": chromium", "=\"chromium", "=“chromium”", ""] {
            assert!(value(rest).is_err(), "{rest}");
        }
        for line in ["OTHER=\"open", "# CLICKER_BROWSER=x", "CLICKER_BROWSER_2=x", "some words"] {
            assert_eq!(parse_line(line), Ok(None));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn any_quoted_value_comes_back_whole(text in "[^'\r\n]*", comment in "( #[ -~]*)?") {
            let line = format!("export CLICKER_EMAIL='{text}'{comment}");
            prop_assert_eq!(parse_line(&line), Ok(Some(("CLICKER_EMAIL", text.as_str()))));
        }
    }
}
