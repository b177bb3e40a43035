//! A private desktop that plays the user's, with a home of its own.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use clicker_desktop::{Address, Desktop, Gate, KillSwitch, Sandbox, connect};
use clicker_screen::{Size, Window};

use crate::{bin, eventually};

/// A busy machine would otherwise cut the walk short.
const TREE_LIMIT: Duration = Duration::from_secs(20);

/// Flags that keep Chromium on loopback.
pub const CHROMIUM: [&str; 7] = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--test-type",
];

/// These keep Firefox on loopback, and its window the same in a container.
const FIREFOX: [(&str, &str); 3] = [
    ("network.dns.disabled", "true"),
    ("network.proxy.type", "0"),
    ("security.sandbox.warn_unprivileged_namespaces", "false"),
];

pub struct Desk {
    pub desktop: Arc<dyn Desktop>,
    pub sandbox: Sandbox,
}

/// A program on a desk, which ends with the desk.
pub struct App {
    pub child: std::process::Child,
    pub window: Window,
}

impl Default for Desk {
    fn default() -> Self {
        Self::new()
    }
}

impl Desk {
    pub fn new() -> Self {
        Self::sized(1280, 816)
    }

    pub fn sized(width: u32, height: u32) -> Self {
        let sandbox = Sandbox::start(Size { width, height }).expect("a private desktop starts");
        let desktop = connect(&sandbox.address().with_tree_limit(TREE_LIMIT)).expect("it can be reached");
        let desk = Self { desktop, sandbox };
        fs::create_dir_all(desk.home()).expect("it has a home");
        desk
    }

    pub fn address(&self) -> Address {
        self.desktop.address().clone()
    }

    /// The working folder and `HOME` of every command.
    pub fn folder(&self) -> PathBuf {
        self.sandbox.folder().join("home")
    }

    /// The `CLICKER_HOME` of every command.
    pub fn home(&self) -> PathBuf {
        self.folder().join("clicker")
    }

    /// A command on this desk, with none of the user's settings or keys. Only the models are shared.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.sandbox.command(program);
        for name in env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
            let is_setting = ["CLICKER_", "TYPESAFE_", "ANTHROPIC_"].iter().any(|prefix| name.starts_with(prefix));
            if is_setting && !["CLICKER_MODELS", "CLICKER_SANDBOX_FOLDER"].contains(&name.as_str()) {
                command.env_remove(name);
            }
        }
        let hub_cache = env::var_os("HF_HOME").or_else(|| Some(env::home_dir()?.join(".cache/huggingface").into()));
        command.envs(hub_cache.map(|cache| ("HF_HOME", cache))).env_remove("XDG_DATA_HOME");
        command.env("HOME", self.folder()).env("CLICKER_HOME", self.home()).env("LANG", "C.UTF-8");
        command.env("CLICKER_TREE_MS", TREE_LIMIT.as_millis().to_string());
        command.current_dir(self.folder()).stdin(Stdio::null());
        command
    }

    pub fn clicker(&self) -> Command {
        self.command(bin("clicker"))
    }

    /// Runs a program to its end, and gives what it printed.
    #[track_caller]
    pub fn run(&self, program: &str, args: &[&str]) -> String {
        let output = self.command(program).args(args).output().expect(program);
        assert!(output.status.success(), "{program} failed: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// Starts a program in the background. It ends with the desk.
    #[track_caller]
    pub fn start(&self, command: &mut Command) -> std::process::Child {
        self.sandbox.spawn(command.stdout(Stdio::null()).stderr(Stdio::null())).expect("it starts")
    }

    /// Starts a program and waits for a new window.
    #[track_caller]
    pub fn open(&self, command: &mut Command) -> App {
        let windows = || self.desktop.windows().expect("windows are listed");
        let known: Vec<_> = windows().iter().map(|window| window.id).collect();
        let child = self.start(command);
        App { child, window: eventually("a new window", || windows().into_iter().find(|w| !known.contains(&w.id))) }
    }

    /// A maximised Chromium with a fresh profile, once the page has loaded.
    #[track_caller]
    pub fn chromium(&self, url: &str) -> Window {
        self.chromium_with(url, &[]).window
    }

    #[track_caller]
    pub fn chromium_with(&self, url: &str, flags: &[&str]) -> App {
        let profile = tempfile::tempdir_in(self.folder()).expect("a profile").keep();
        let mut command = self.command("chromium");
        command.args(CHROMIUM).args(flags).arg(format!("--user-data-dir={}", profile.display())).arg(url);
        let app = self.open(&mut command);
        let window = eventually("the page to load", || {
            let capture = self.desktop.capture(&app.window).ok()?;
            let title = &capture.window.title;
            (title.contains(" - ") && !title.starts_with("Untitled")).then_some(capture.window)
        });
        App { window, ..app }
    }

    /// Firefox with a fresh profile and these further preferences, once the page has a title. It reaches only loopback.
    #[track_caller]
    pub fn firefox(&self, url: &str, preferences: &[(&str, &str)]) -> Window {
        let lines = FIREFOX.iter().chain(preferences).map(|(name, value)| format!("user_pref({name:?}, {value});\n"));
        let file = self.sandbox.folder().join("firefox/user.js");
        fs::write(&file, fs::read_to_string(&file).expect("a profile") + &lines.collect::<String>())
            .expect("it is saved");
        let height = (self.desktop.monitors().expect("a monitor")[0].height - 26).to_string();
        self.open(self.command("firefox-esr").args(["--width", "1280", "--height", &height, url]));
        self.window(" — Mozilla Firefox")
    }

    /// Waits for a window with this in its title.
    #[track_caller]
    pub fn window(&self, title: &str) -> Window {
        eventually(&format!("a window called {title:?}"), || self.desktop.target(Some(title)).ok())
    }

    /// A gate with a switch that nothing trips.
    pub fn gate(&self) -> Gate {
        Gate::new(self.desktop.clone(), KillSwitch::new()).expect("a private desktop takes input")
    }

    /// Moves the pointer as the user would, past the gate.
    pub fn move_pointer(&self, x: i32, y: i32) {
        self.run("xdotool", &["mousemove", &x.to_string(), &y.to_string()]);
    }
}
