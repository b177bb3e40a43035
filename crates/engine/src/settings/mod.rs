//! What Clicker is set to do. A flag beats the environment, which beats `./.env`, which beats the settings file.
//!
//! Loading reads three small files and nothing else: no network, and no keychain until a provider needs its key.

mod connect;
mod disk;
mod error;
mod file;
mod keychain;
mod providers;
mod remembered;
mod variables;

use std::env;
use std::path::{Path, PathBuf};

use clicker_models::{SystemOneOptions, WriterOptions};
use clicker_screen::{OcrKind, Site};
use directories::ProjectDirs;

pub use self::connect::{KeySource, ProviderRole, ProviderStatus};
pub use self::error::{Error, Result};
pub use self::file::{ClassifierKind, ClassifierSection, SettingsFile, Shortcuts, WriterSection};
use self::providers::{Address, Provider, Resolver, filled};
pub use self::remembered::Consent;
use self::remembered::Remembered;
pub use self::variables::{Layer, VARIABLES};
use self::variables::{Variable, Variables};

/// The command line's flags.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    pub ocr: Option<OcrKind>,
    pub lang: Option<String>,
    pub classifier: Option<ClassifierKind>,
    /// A yes to everything that needs one, for this process only.
    pub allow_remote: bool,
}

#[derive(Debug, Clone)]
pub struct Settings {
    /// Where runs and fixtures go.
    pub home: PathBuf,
    /// A folder that is searched for models before the hub.
    pub models: Option<PathBuf>,
    pub ocr: OcrKind,
    pub lang: Option<String>,
    pub email: Option<String>,
    /// Never a program that still awaits a yes.
    pub browser: Option<String>,
    pub sites: Vec<Site>,
    pub weak_ocr_consent: bool,
    pub shortcuts: Shortcuts,
    /// What is configured but not in use, and why.
    pub notes: Vec<String>,
    classifier: Option<Provider<SystemOneOptions>>,
    writer: Option<Provider<WriterOptions>>,
    pending: Vec<Consent>,
    file: SettingsFile,
    remembered: Remembered,
    sources: Sources,
}

#[derive(Debug, Clone)]
struct Sources {
    overrides: Overrides,
    variables: Variables,
    /// Holds the settings file and the remembered consents. A `.env` cannot move it, or it could bring its own yes.
    folder: PathBuf,
    working_folder: PathBuf,
}

impl Settings {
    pub fn load(overrides: Overrides) -> Result<Self> {
        let environment = |name: &str| env::var_os(name).map(|value| value.to_string_lossy().into_owned());
        Self::load_from(overrides, environment, &env::current_dir().unwrap_or_default())
    }

    /// As if the process had this environment and working folder.
    pub fn load_from(
        overrides: Overrides,
        environment: impl Fn(&str) -> Option<String>,
        working_folder: &Path,
    ) -> Result<Self> {
        let variables = Variables::read(environment, working_folder)?;
        let folder = match variables.at("CLICKER_HOME", Layer::Environment) {
            Some(variable) => path_in(variable, working_folder)?,
            None => ProjectDirs::from("", "", "clicker").ok_or(Error::NoHome)?.data_local_dir().into(),
        };
        Sources { overrides, variables, folder, working_folder: working_folder.into() }.read()
    }

    /// What is configured and awaits a yes. Until then it is left out, and `notes` says so.
    pub fn pending_consent(&self) -> Vec<Consent> {
        self.pending.clone()
    }

    /// Every yes that is remembered.
    pub fn granted(&self) -> Vec<Consent> {
        self.remembered.allowed.iter().cloned().collect()
    }

    /// The names of the variables that are set, each with the layer whose value counts.
    pub fn variables(&self) -> Vec<(&'static str, Layer)> {
        VARIABLES.into_iter().filter_map(|name| Some((name, self.sources.variables.get(name)?.layer))).collect()
    }

    /// Remembers a yes, and takes up what was waiting for it.
    pub fn grant(&mut self, consent: &Consent) -> Result<()> {
        self.remember(|remembered| remembered.allowed.insert(consent.clone()))
    }

    pub fn revoke(&mut self, consent: &Consent) -> Result<()> {
        self.remember(|remembered| remembered.allowed.remove(consent))
    }

    /// Replaces the settings file, unless the new one would not load.
    pub fn save(&mut self, file: SettingsFile) -> Result<()> {
        let file = SettingsFile { format: disk::FORMAT, ..file };
        let changed = self.sources.clone().resolve(file)?;
        disk::write_toml(&self.path(), &changed.file)?;
        *self = changed;
        Ok(())
    }

    /// Takes up what another process or an editor has changed in the settings file and the consents.
    pub fn reload(&mut self) -> Result<()> {
        *self = self.sources.clone().read()?;
        Ok(())
    }

    /// The settings file as it was read, before any flag or variable.
    pub fn file(&self) -> &SettingsFile {
        &self.file
    }

    pub fn path(&self) -> PathBuf {
        self.sources.folder.join(file::NAME)
    }

    fn remember<T>(&mut self, change: impl FnOnce(&mut Remembered) -> T) -> Result<()> {
        Remembered::change(&self.sources.folder, change)?;
        self.reload()
    }
}

impl Sources {
    fn read(self) -> Result<Settings> {
        let file = disk::read_toml(&self.folder.join(file::NAME))?;
        self.resolve(file)
    }

    fn resolve(self, file: SettingsFile) -> Result<Settings> {
        let Self { overrides, variables, folder, working_folder } = &self;
        let remembered = Remembered::read(folder)?;
        let mut notes = Vec::new();
        let mut resolver = Resolver { variables, remembered: &remembered, notes: &mut notes };
        let classifier = resolver.classifier(overrides.classifier, &file.classifier)?;
        let writer = resolver.writer(&file.writer)?;

        let mut pending = Vec::new();
        let mut awaits = |consent: Option<Consent>, meanwhile: &str| {
            let Some(consent) = consent.filter(|it| !overrides.allow_remote && !remembered.allowed.contains(it)) else {
                return false;
            };
            notes.push(format!(
                "{meanwhile}: Clicker is not yet allowed to {consent}. \
                 Say yes when asked or under Settings in the app, or pass --allow-remote."
            ));
            if !pending.contains(&consent) {
                pending.push(consent);
            }
            true
        };
        let consent = |address: Option<&Address>| address.and_then(Address::consent);
        awaits(consent(classifier.as_ref().map(|it| &it.address)), "The classifier stays local");
        awaits(consent(writer.as_ref().map(|it| &it.address)), "Writing stays local");

        let owned = |text: &Option<String>| filled(text.as_deref()).map(str::to_owned);
        let dotenv = variables.get("CLICKER_BROWSER").filter(|variable| variable.layer == Layer::Dotenv);
        let browser = variables.text("CLICKER_BROWSER")?.filter(|program| {
            let named =
                |_| Consent::Program { program: program.clone(), dotenv: variables.dotenv.display().to_string() };
            !awaits(dotenv.map(named), "Using the usual browser")
        });
        let path = |name| variables.get(name).map(|variable| path_in(variable, working_folder)).transpose();
        Ok(Settings {
            home: path("CLICKER_HOME")?.unwrap_or(folder.clone()),
            models: path("CLICKER_MODELS")?,
            ocr: overrides.ocr.unwrap_or(file.ocr),
            lang: overrides.lang.clone().or(owned(&file.lang)),
            email: variables.text("CLICKER_EMAIL")?.or(owned(&file.email)),
            browser: browser.or(owned(&file.browser)),
            sites: file.catalog()?,
            weak_ocr_consent: file.weak_ocr_consent,
            shortcuts: file.shortcuts.clone(),
            notes,
            classifier,
            writer,
            pending,
            file,
            remembered,
            sources: self,
        })
    }
}

/// No shell has seen a `.env`, so `~` is filled in here.
fn path_in(variable: &Variable, working_folder: &Path) -> Result<PathBuf> {
    let path = Path::new(variable.text()?);
    Ok(match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => working_folder.join(path),
    })
}
