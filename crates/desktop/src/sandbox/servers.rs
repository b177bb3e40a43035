//! Starts the servers that a private desktop is made of, and sees that they end.

use std::fs::{self, DirBuilder, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use clicker_screen::Size;
use rustix::process::{Pid, WaitOptions, waitpgid};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt as _, Family, HostMode};
use x11rb::reexports::x11rb_protocol::parse_display::ConnectAddress;
use x11rb::rust_connection::{DefaultStream, RustConnection};

use crate::{Address, Error, Result, browsers, system};

const COOKIE_KIND: &[u8] = b"MIT-MAGIC-COOKIE-1";
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Servers {
    folder: PathBuf,
    undertaker: Child,
    /// The process group of everything on the desktop, which the X server leads.
    group: Option<Pid>,
}

fn start(command: &mut Command) -> Result<Child> {
    command.spawn().map_err(|source| Error::Start { program: command.get_program().display().to_string(), source })
}

/// A server that prints to a closed pipe gets SIGPIPE, on which openbox quits. It prints when a keyboard layout changes.
fn drain(mut output: impl Read + Send + 'static) {
    std::thread::spawn(move || std::io::copy(&mut output, &mut std::io::sink()));
}

impl Servers {
    pub fn start(size: Size) -> Result<(Self, Address)> {
        let folder = tempfile::Builder::new().prefix("desk-").rand_bytes(5).tempdir_in(system::runtime_folder()?)?;
        let mut undertaker = Command::new("sh");
        undertaker.args(["-c", include_str!("undertaker.sh"), "sh"]).arg(folder.path()).process_group(0);
        let undertaker = start(undertaker.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()))?;
        let mut servers = Self { folder: folder.keep(), undertaker, group: None };
        for part in ["bin", "run", "tmp", "config", "firefox"] {
            DirBuilder::new().mode(0o700).create(servers.folder.join(part))?;
        }
        fs::write(servers.folder.join("firefox/user.js"), browsers::FIREFOX_PREFERENCES)?;
        browsers::write_launchers(&servers.folder.join("bin"))?;

        let bus = format!("unix:path={}/run/bus", servers.folder.display());
        let mut address = Address {
            display: None,
            session_bus: Some(bus.clone()),
            wayland: false,
            sandbox: Some(servers.folder.clone()),
            ..Address::current()
        };
        address.display = Some(servers.start_display(&address, size)?);
        let ready = servers.folder.join("ready");
        let mut manager = address.command("openbox");
        manager.args(["--sm-disable", "--startup", &format!("touch {}", ready.display())]);
        let mut manager = servers.serve(&mut manager)?;
        manager.stdout.take().into_iter().for_each(drain);
        let mut daemon = address.command("dbus-daemon");
        daemon.args(["--session", "--nofork", "--print-address", "--address", &bus]);
        let daemon = servers.serve(&mut daemon)?;
        servers.first_line(daemon, "dbus-daemon")?;
        enable_accessibility(&bus)
            .map_err(|error| Error::Sandbox(format!("accessibility did not start ({error}). Install at-spi2-core")))?;

        let deadline = Instant::now() + PATIENCE;
        while !ready.exists() {
            if manager.try_wait()?.is_some() || Instant::now() > deadline {
                return Err(servers.failure("openbox"));
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        Ok((servers, address))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn spawn(&self, command: &mut Command) -> Result<Child> {
        start(command.process_group(Pid::as_raw(self.group)))
    }

    fn serve(&self, command: &mut Command) -> Result<Child> {
        let log = File::options().create(true).append(true).open(self.folder.join("log"))?;
        self.spawn(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log))
    }

    /// What a server prints once it is listening.
    fn first_line(&self, mut server: Child, name: &str) -> Result<String> {
        let mut output = server.stdout.take().map(BufReader::new);
        let line = output.as_mut().and_then(|output| output.lines().next()?.ok());
        output.into_iter().for_each(drain);
        line.ok_or_else(|| self.failure(name))
    }

    fn failure(&self, name: &str) -> Error {
        let log = fs::read_to_string(self.folder.join("log")).unwrap_or_default();
        Error::Sandbox(format!("{name} did not start: {}", log.trim()))
    }

    /// Only this user gets in: by the cookie, or with none by who they are.
    fn start_display(&mut self, address: &Address, size: Size) -> Result<String> {
        let mut cookie = [0; 16];
        File::open("/dev/urandom")?.read_exact(&mut cookie)?;
        let authority = self.folder.join("authority");
        let any_display = [0xff, 0xff, 0, 0, 0, 0];
        fs::write(
            &authority,
            [&any_display, &[0, COOKIE_KIND.len() as u8][..], COOKIE_KIND, &[0, 16], &cookie].concat(),
        )?;

        let mut server = address.command("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-auth"]).arg(authority);
        let server = self.serve(server.args(["-screen", "0", &format!("{}x{}x24", size.width, size.height)]))?;
        self.group = Some(Pid::from_child(&server));
        self.undertaker.stdin.iter_mut().try_for_each(|orders| writeln!(orders, "{}", server.id()))?;
        let number = self.first_line(server, "Xvfb")?;

        let (stream, _) = DefaultStream::connect(&ConnectAddress::Socket(format!("/tmp/.X11-unix/X{number}")))?;
        let conn = RustConnection::connect_to_stream_with_auth_info(stream, 0, COOKIE_KIND.into(), cookie.into())
            .map_err(Error::system)?;
        let user = Command::new("id").arg("-un").output()?.stdout;
        let entry = [b"localuser\0", user.trim_ascii()].concat();
        conn.change_hosts(HostMode::INSERT, Family::SERVER_INTERPRETED, &entry)?.check()?;
        // Far from the stop corner, and hovering over nothing.
        let (root, right, bottom) = (conn.setup().roots[0].root, size.width as i16 - 1, size.height as i16 - 1);
        conn.warp_pointer(x11rb::NONE, root, 0, 0, 0, 0, right, bottom)?.check()?;
        Ok(format!(":{number}"))
    }
}

fn enable_accessibility(bus: &str) -> zbus::Result<()> {
    let connect = |bus: &str| zbus::blocking::connection::Builder::address(bus)?.method_timeout(PATIENCE).build();
    let (bus, launcher) = (connect(bus)?, Some("org.a11y.Bus"));
    let setting = ("org.a11y.Status", "IsEnabled", zbus::zvariant::Value::from(true));
    bus.call_method(launcher, "/org/a11y/bus", Some("org.freedesktop.DBus.Properties"), "Set", &setting)?;
    // Any call starts the registry, which Qt 5 only joins if it is running already.
    let address: String =
        bus.call_method(launcher, "/org/a11y/bus", launcher, "GetAddress", &())?.body().deserialize()?;
    connect(&address)?.call_method(
        Some("org.a11y.atspi.Registry"),
        "/",
        Some("org.freedesktop.DBus.Peer"),
        "Ping",
        &(),
    )?;
    Ok(())
}

impl Drop for Servers {
    fn drop(&mut self) {
        // Waiting closes its input first, which is its signal.
        self.undertaker.wait().ok();
        while let Some(Ok(Some(_))) = self.group.map(|group| waitpgid(group, WaitOptions::NOHANG)) {}
    }
}
