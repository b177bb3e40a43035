//! Which desktop is meant. One process may hold the user's desktop and a private one at once, so nothing but
//! [`Address::current`] reads the environment, and nothing changes it.

use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Result, sandbox, system};

const TREE_LIMIT: Duration = Duration::from_millis(600);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Address {
    pub(crate) display: Option<String>,
    pub(crate) session_bus: Option<String>,
    pub(crate) wayland: bool,
    /// The folder of a private desktop.
    pub(crate) sandbox: Option<PathBuf>,
    pub(crate) tree_limit: Duration,
}

impl Address {
    /// The desktop that this process was started on.
    pub fn current() -> Self {
        let var = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let tree_limit = var("CLICKER_TREE_MS").and_then(|ms| ms.parse::<u32>().ok());
        Self {
            display: var("DISPLAY"),
            session_bus: var("DBUS_SESSION_BUS_ADDRESS"),
            wayland: var("WAYLAND_DISPLAY").is_some() || var("XDG_SESSION_TYPE").as_deref() == Some("wayland"),
            sandbox: None,
            tree_limit: tree_limit.map_or(TREE_LIMIT, |ms| Duration::from_millis(ms.into())),
        }
    }

    /// The running private desktop with this name or display, or else the only one.
    pub fn of_sandbox(name: Option<&str>) -> Result<Self> {
        Ok(sandbox::find(name)?.with_tree_limit(Self::current().tree_limit))
    }

    /// The private desktops that are running for this `CLICKER_HOME`.
    pub fn sandboxes() -> Vec<Self> {
        sandbox::listed()
    }

    /// How long a walk of the accessibility tree may take.
    #[must_use]
    pub fn with_tree_limit(self, tree_limit: Duration) -> Self {
        Self { tree_limit, ..self }
    }

    /// Whether this is a private desktop seen from outside, where the user's own mouse stays free.
    pub fn is_private(&self) -> bool {
        self.sandbox.is_some()
    }

    /// What [`Address::of_sandbox`] knows a private desktop by.
    pub fn name(&self) -> Option<&str> {
        self.sandbox.as_ref()?.file_name()?.to_str()
    }

    /// Whether it is a Wayland session, in which no program can watch the pointer or hold a global shortcut.
    pub fn is_wayland(&self) -> bool {
        self.wayland
    }

    /// The X11 display, such as `:1`.
    pub fn display(&self) -> Option<&str> {
        self.display.as_deref()
    }

    /// A command whose windows open on this desktop, with accessibility on.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let program = program.as_ref();
        let is_bundle = cfg!(target_os = "macos") && program.to_string_lossy().ends_with(".app");
        let mut command = Command::new(if is_bundle { "open".as_ref() } else { program });
        command.args(["-a".as_ref(), program].iter().filter(|_| is_bundle));
        command.env("ACCESSIBILITY_ENABLED", "1");
        command.envs(self.display.iter().map(|display| ("DISPLAY", display)));
        command.envs(self.session_bus.iter().map(|bus| ("DBUS_SESSION_BUS_ADDRESS", bus)));
        if let Some(folder) = &self.sandbox {
            sandbox::confine(&mut command, folder);
        }
        command
    }

    /// Where all of this user's processes queue for input to this desktop, however they came by its address.
    pub(crate) fn queue_folder(&self) -> Result<PathBuf> {
        let number = self.display_number();
        let private = || sandbox::running().find(|other| other.display_number() == number)?.sandbox;
        Ok(match self.sandbox.clone().or_else(private) {
            Some(folder) => folder.join("gate"),
            None => system::runtime_folder()?.join(format!("gate-{number}")),
        })
    }

    /// `:1`, `:1.0` and `unix:1` are one desktop.
    fn display_number(&self) -> u32 {
        self.display().and_then(|display| display.rsplit(':').next()?.split('.').next()?.parse().ok()).unwrap_or(0)
    }
}
