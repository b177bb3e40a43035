//! Checks all that a run needs, by trying it. No input is sent, and nothing from the screen leaves the machine.

use std::path::Path;
use std::sync::Arc;

use clicker_desktop::{Address, Desktop, KillSwitch, connect};
use clicker_vision::ocr::Content;
use image::RgbImage;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::store::{self, RunFolder};
use crate::{Engine, marker};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Ok,
    /// A run works, but less well.
    Warning,
    /// A run does not work.
    Failure,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Check {
    pub name: String,
    pub health: Health,
    /// What was found and, unless all is well, what to do about it.
    pub says: String,
}

fn check(name: &str, if_not: Health, found: Result<String, String>) -> Check {
    let health = if found.is_ok() { Health::Ok } else { if_not };
    Check { name: name.to_owned(), health, says: found.unwrap_or_else(|problem| problem) }
}

fn text(error: impl ToString) -> String {
    error.to_string()
}

impl Engine {
    /// Models that are missing are downloaded, since only that shows whether they can be.
    pub fn doctor(&self, address: &Address) -> Vec<Check> {
        let mut checks = match connect(address) {
            Ok(desktop) => desktop_checks(desktop),
            Err(error) => vec![check("Display", Health::Failure, Err(text(error)))],
        };
        checks.push(check("Stop marker", Health::Warning, marker_program()));
        checks.push(match self.ocr().and_then(|ocr| Ok(ocr.read(&RgbImage::new(64, 64), Content::Screen)?)) {
            Ok(reading) => check("OCR", Health::Warning, reading.fallback.map_or(Ok(text(reading.engine)), Err)),
            Err(error) => check("OCR", Health::Failure, Err(text(error))),
        });
        let classifier = self.classifier(clicker_models::Cancel::never());
        checks.push(check("Classifier", Health::Failure, classifier.map(|it| it.name()).map_err(text)));
        checks.extend(self.settings.notes.iter().map(|note| check("Settings", Health::Warning, Err(note.clone()))));
        checks.push(check("Run folders", Health::Failure, can_save(&RunFolder::root(&self.settings.home))));
        checks.extend(cfg!(target_os = "linux").then(|| check("Private desktop", Health::Warning, sandbox_programs())));
        checks
    }

    /// Sends each provider that is allowed a made-up question. Apart from the rest, since it may cost money.
    pub fn check_providers(&self) -> Vec<Check> {
        let allowed = self.settings.providers().into_iter().filter(|provider| provider.awaits.is_none());
        let answers =
            allowed.map(|it| self.settings.test_connection(it.role).map(|()| format!("{} answers", it.base_url)));
        answers.map(|answer| check("Provider", Health::Failure, answer.map_err(text))).collect()
    }
}

/// Puts the marker up for a moment, as a run from the command line does. None where there could be no shortcut anyway.
pub fn check_shortcuts() -> Option<Check> {
    connect(&Address::current()).and_then(|own| own.can_act()).ok()?;
    let trouble = marker::Marker::start(KillSwitch::new(), drop).ok()?.wait_until_shown();
    Some(check("Shortcuts", Health::Warning, trouble.map_or(Ok("no other program holds them".into()), Err)))
}

fn desktop_checks(desktop: Arc<dyn Desktop>) -> Vec<Check> {
    let monitors = desktop.monitors().map_err(text).map(|monitors| {
        monitors.iter().map(|monitor| format!("{}×{}", monitor.width, monitor.height)).collect::<Vec<_>>().join(", ")
    });
    let capture = desktop.windows().and_then(|windows| windows.first().map(|front| desktop.capture(front)).transpose());
    let captured = match &capture {
        Ok(Some(_)) => Ok("the front window was captured".into()),
        Ok(None) => Ok("not tried, since no other window is open".into()),
        Err(error) => Err(text(error)),
    };
    let tree = desktop.tree_trouble().map_or(Ok("apps are asked to publish it".into()), Err);
    let armed = desktop.can_act().and_then(|()| KillSwitch::new().watch_corners(desktop.clone()));
    vec![
        check("Display", Health::Failure, monitors),
        check("Capture", Health::Failure, captured),
        check("Accessibility tree", Health::Warning, tree),
        check("Kill switch", Health::Failure, armed.map(|_| "the top-left corner can be watched".into()).map_err(text)),
    ]
}

fn marker_program() -> Result<String, String> {
    let fix = "clicker-inspect is neither beside clicker nor on the PATH, so a run from the command line has no marker and no stop shortcut. Install both programs";
    marker::program().map(|path| text(path.display())).ok_or(fix.into())
}

fn sandbox_programs() -> Result<String, String> {
    let needed = [("Xvfb", "xvfb"), ("openbox", "openbox"), ("dbus-daemon", "dbus")];
    let missing: Vec<_> = needed.iter().filter(|(program, _)| which::which(program).is_err()).map(|it| it.1).collect();
    match missing.is_empty() {
        true => Ok("its programs are installed".into()),
        false => Err(format!("`clicker sandbox` cannot start. Install the packages {}", missing.join(", "))),
    }
}

fn can_save(root: &Path) -> Result<String, String> {
    let probe = root.join(format!(".probe-{}", std::process::id()));
    // About what one step takes.
    let saved = store::create_private(root).and_then(|()| store::write(&probe, &vec![1; 1 << 20]));
    let _ = std::fs::remove_file(&probe);
    saved
        .map(|()| text(root.display()))
        .map_err(|error| format!("{error}. Free some space, or set CLICKER_HOME to another folder"))
}
