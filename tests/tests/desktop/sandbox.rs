use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use clicker_desktop::{Address, Sandbox, connect};
use clicker_screen::Size;
use clicker_tests::{CHROMIUM, Desk, eventually};

use crate::{controls_page, start_helper, xterm};

/// The living processes that name the folder in their environment or arguments.
fn processes_of(folder: &Path) -> Vec<PathBuf> {
    let names = |file: PathBuf| {
        fs::read(file).is_ok_and(|all| String::from_utf8_lossy(&all).contains(folder.to_str().unwrap()))
    };
    let all = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    all.filter(|process| names(process.join("environ")) || names(process.join("cmdline"))).collect()
}

#[test]
fn a_dropped_sandbox_leaves_no_process_and_no_file() {
    let (desk, _site, _) = controls_page();
    desk.command("setsid").args(["--fork", "sleep", "1000"]).status().unwrap();
    let folder = desk.sandbox.folder().to_owned();
    assert!(processes_of(&folder).len() > 5);
    drop(desk);
    assert_eq!((processes_of(&folder), folder.exists()), (vec![], false));
}

pub fn own_as_another_process(file: &str) {
    let sandbox = Sandbox::start(Size { width: 300, height: 200 }).unwrap();
    let mut terminal = sandbox.spawn(sandbox.command("xterm")).unwrap();
    assert_eq!(Address::of_sandbox(None).unwrap().name(), Some(sandbox.name()));
    fs::write(file, format!("{}\n", sandbox.folder().display())).unwrap();
    terminal.wait().unwrap();
}

#[test]
fn others_can_attach_to_a_sandbox_and_it_ends_when_its_owner_is_killed() {
    let desk = Desk::new();
    let mut owner = start_helper(&desk, "own folder");
    let written = || Some(PathBuf::from(fs::read_to_string(desk.folder().join("folder")).ok()?.strip_suffix('\n')?));
    let folder = eventually("the sandbox", written);
    let name = folder.file_name().unwrap().to_str();
    let attached = connect(&Address::of_sandbox(name).unwrap()).unwrap();
    assert!(attached.address().is_private());
    assert_eq!(attached.capture_screen().unwrap().dimensions(), (300, 200));
    eventually("its terminal", || attached.target(None).ok());

    owner.kill().and_then(|()| owner.wait()).unwrap();
    eventually("it to be cleared away", || (processes_of(&folder).is_empty() && !folder.exists()).then_some(()));
    assert!(Address::of_sandbox(name).is_err() && attached.windows().is_err());
}

#[test]
fn a_sandbox_admits_its_own_user_alone_and_keeps_its_settings_apart() {
    let desk = Desk::new();
    let (hosts, user) = (desk.run("xhost", &[]), desk.run("id", &["-un"]));
    assert!(hosts.starts_with("access control enabled"));
    assert_eq!(hosts.lines().skip(1).collect::<Vec<_>>(), [format!("SI:localuser:{}", user.trim())]);
    let folder = desk.sandbox.folder();
    assert_eq!(fs::metadata(folder.parent().unwrap()).unwrap().permissions().mode() & 0o077, 0);
    for name in ["XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"] {
        assert!(desk.run("printenv", &[name]).contains(folder.to_str().unwrap()));
    }

    let second = Desk::sized(200, 200);
    xterm(&desk, "first", "white", "20x5");
    assert_eq!(second.desktop.windows().unwrap(), []);
}

#[test]
fn a_chromium_that_a_script_starts_gets_the_flags_of_a_direct_start() {
    let desk = Desk::new();
    let script = desk.open(desk.command("sh").args(["-c", r#"chromium "$@""#, "sh"]).args(CHROMIUM).arg("about:blank"));
    let arguments = fs::read(format!("/proc/{}/cmdline", script.window.pid.unwrap())).unwrap();
    assert!(String::from_utf8_lossy(&arguments).contains("--password-store=basic"));
}
