//! The flags that commands share, and the engine and desktop that they come to.

use std::path::Path;
use std::sync::Arc;

use clicker_desktop::{Address, KillSwitch, Stop};
use clicker_engine::Engine;
use clicker_engine::hands::Hands;
use clicker_engine::marker::{Marker, ToMarker};
use clicker_engine::run::Control;
use clicker_engine::settings::{ClassifierKind, Overrides, Settings};
use clicker_engine::store::RunFolder;
use clicker_screen::{OcrKind, Window};

use crate::exit::Result;
use crate::terminal::{self, say};

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// Print one JSON value; progress goes to standard error
    #[arg(long, global = true)]
    pub json: bool,
    /// The window with this in its title, in place of the front one
    #[arg(long, global = true, value_name = "TITLE")]
    pub window: Option<String>,
    /// Work on the running private desktop, or on the one with this name
    #[arg(long, global = true, value_name = "NAME", require_equals = true)]
    sandbox: Option<Option<String>>,
    /// Allow endpoints off this machine, and programs that ./.env names, without asking
    #[arg(long, global = true)]
    allow_remote: bool,
    /// The OCR engine: ppocr, ocrs or tesseract
    #[arg(long, global = true, value_name = "ENGINE")]
    ocr: Option<OcrKind>,
    /// The language on the screen, such as en, ja or ko
    #[arg(long, global = true, value_name = "CODE")]
    lang: Option<String>,
    /// Who picks each action: embedded or typesafe
    #[arg(long, global = true, value_name = "NAME")]
    pub classifier: Option<ClassifierKind>,
}

impl Common {
    pub fn settings(&self) -> Result<Settings> {
        let Self { ocr, classifier, allow_remote, .. } = *self;
        Ok(Settings::load(Overrides { ocr, lang: self.lang.clone(), classifier, allow_remote })?)
    }

    pub fn engine(&self) -> Result<Engine> {
        Ok(Engine::new(self.settings()?, terminal::download_progress()))
    }

    /// For a command that may call a provider: first asks for any yes that is missing, if somebody is there.
    pub fn engine_with_consent(&self) -> Result<Engine> {
        let mut settings = self.settings()?;
        for consent in settings.pending_consent().iter().filter(|_| terminal::is_attended()) {
            say(format_args!("Allow Clicker to {consent}? This is remembered. [y/N]"));
            if terminal::is_yes(&terminal::read_line()) {
                settings.grant(consent)?;
            }
        }
        Ok(Engine::new(settings, terminal::download_progress()))
    }

    pub fn address(&self) -> Result<Address> {
        Ok(self.sandbox.as_ref().map_or_else(|| Ok(Address::current()), |name| Address::of_sandbox(name.as_deref()))?)
    }
}

/// A kill switch that Ctrl-C trips. A second Ctrl-C does not wait for the run to be saved.
pub fn kill_switch() -> Result<KillSwitch> {
    let kill = KillSwitch::new();
    let tripped = kill.clone();
    ctrlc::set_handler(move || match tripped.tripped() {
        Some(Stop::Interrupt) => std::process::exit(crate::exit::Exit::Aborted as i32),
        _ => tripped.trip(Stop::Interrupt),
    })?;
    Ok(kill)
}

/// Hands, and the corner marker that shows the user that they are at work.
pub struct Acting {
    pub hands: Hands,
    marker: Arc<Option<Marker>>,
}

impl Acting {
    pub fn start(address: Address, kill: KillSwitch, control: impl Fn(Control) + Send + 'static) -> Result<Self> {
        let marker = Marker::start(kill.clone(), control);
        let (missing, marker) = (marker.as_ref().err().map(Marker::missing), Arc::new(marker.ok()));
        let moved = marker.clone();
        let hands = Hands::new(address, kill, move |area| {
            moved.iter().for_each(|marker| marker.send(&ToMarker::StepAside(area)))
        })?;
        missing.inspect(|note| say(format_args!("note: {note}")));
        Ok(Self { hands, marker })
    }

    /// Returns once the marker is up, so that no input comes before it.
    pub fn show(&self, status: &clicker_engine::marker::Status) {
        if let Some(marker) = &*self.marker {
            marker.send(&ToMarker::Status(status.clone()));
            marker.wait_until_shown().inspect(|note| say(format_args!("note: {note}")));
        }
    }
}

/// A run by its folder, or by that folder's name among the saved runs.
pub fn open_run(settings: &Settings, run: &Path) -> Result<RunFolder> {
    let saved = RunFolder::root(&settings.home).join(run);
    let folder = [run, &saved].into_iter().find(|folder| folder.exists());
    let missing = || format!("{} is neither a folder nor a saved run. `clicker runs` lists those", run.display());
    Ok(RunFolder::open(folder.ok_or_else(missing)?)?)
}

impl clicker_engine::tools::Actor for Acting {
    fn hands(&self) -> &Hands {
        &self.hands
    }

    fn show(&self, status: &clicker_engine::marker::Status) {
        self.show(status);
    }
}

/// What stands in for the window when the screen is a file.
pub fn window_of_file(path: &Path, app: Option<&str>) -> Window {
    let title = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Window { app: app.unwrap_or_default().to_owned(), title, ..Window::default() }
}
