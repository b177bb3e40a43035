//! A private desktop: its own X server, window manager, session bus and settings. It separates input, not files.

mod registry;
#[cfg_attr(not(target_os = "linux"), path = "elsewhere.rs")]
mod servers;

use std::env;
use std::ffi::OsStr;
use std::fs::File;
use std::path::Path;
use std::process::{Child, Command};

use clicker_screen::Size;
pub(crate) use registry::{find, listed, running};
use servers::Servers;

use crate::{Address, Error, Result, browsers};

/// Ends, with every program on it, when it is dropped or its owner dies.
pub struct Sandbox {
    // Dropped first, so that nobody attaches to a desktop that is going.
    _listing: File,
    address: Address,
    servers: Servers,
}

impl Sandbox {
    pub fn start(size: Size) -> Result<Self> {
        if ![size.width, size.height].iter().all(|side| (64..=8192).contains(side)) {
            return Err(Error::Sandbox("its width and height must be from 64 to 8192".into()));
        }
        let (servers, address) = Servers::start(size)?;
        Ok(Self { _listing: registry::list(servers.folder(), &address)?, address, servers })
    }

    pub fn address(&self) -> Address {
        self.address.clone()
    }

    /// What other processes attach to it by.
    pub fn name(&self) -> &str {
        self.address.name().unwrap_or_default()
    }

    /// A folder that goes when the desktop does.
    pub fn folder(&self) -> &Path {
        self.servers.folder()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        self.address.command(program)
    }

    /// Starts a program in the background, out of reach of the terminal's keys.
    pub fn spawn(&self, mut command: impl std::borrow::BorrowMut<Command>) -> Result<Child> {
        self.servers.spawn(command.borrow_mut())
    }
}

/// Keeps a program away from the user's own session, settings and browser profile.
pub(crate) fn confine(command: &mut Command, folder: &Path) {
    const FOLDERS: [(&str, &str); 7] = [
        ("TMPDIR", "tmp"),
        ("XDG_RUNTIME_DIR", "run"),
        ("XDG_CONFIG_HOME", "config"),
        ("XDG_CACHE_HOME", "cache"),
        ("XDG_STATE_HOME", "state"),
        ("XRE_PROFILE_PATH", "firefox"),
        ("XAUTHORITY", "authority"),
    ];
    const SET: [(&str, &str); 5] = [
        ("XDG_SESSION_TYPE", "x11"),
        ("GDK_BACKEND", "x11"),
        ("QT_QPA_PLATFORM", "xcb"),
        ("GSETTINGS_BACKEND", "memory"),
        ("GNOME_ACCESSIBILITY", "1"),
    ];
    const UNSET: [&str; 13] = [
        "AT_SPI_BUS_ADDRESS",
        "CHROME_CONFIG_HOME",
        "CHROME_USER_DATA_DIR",
        "GTK_A11Y",
        "GTK_IM_MODULE",
        "MOZ_ENABLE_WAYLAND",
        "NO_AT_BRIDGE",
        "QT_IM_MODULE",
        "SESSION_MANAGER",
        "WAYLAND_DISPLAY",
        "WINDOWID",
        "XDG_CURRENT_DESKTOP",
        "XMODIFIERS",
    ];
    command.env("CLICKER_SANDBOX_FOLDER", folder).envs(SET).envs(FOLDERS.map(|(name, part)| (name, folder.join(part))));
    for name in UNSET {
        command.env_remove(name);
    }
    let command_name = command.get_program().to_owned();
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([folder.join("bin")].into_iter().chain(env::split_paths(&path)));
    command.envs(path.map(|path| ("PATH", path))).args(browsers::private_flags(command_name.as_ref()));
}
