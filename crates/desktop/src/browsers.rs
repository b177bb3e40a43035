//! The browsers that each system has, and what they need to be told on a private desktop.

use std::env;
use std::path::Path;

const CHROMIUMS: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/// The programs to try, in order, for [`crate::Address::command`].
pub fn browsers() -> Vec<String> {
    let installed = |folders: Vec<String>, programs: &[&str]| {
        let paths =
            programs.iter().flat_map(|program| folders.iter().map(move |folder| Path::new(folder).join(program)));
        paths.filter(|path| path.exists()).map(|path| path.display().to_string()).collect()
    };
    if cfg!(target_os = "macos") {
        let apps = ["Google Chrome.app", "Firefox.app", "Brave Browser.app", "Microsoft Edge.app", "Safari.app"];
        installed(vec!["/Applications".into()], &apps)
    } else if cfg!(windows) {
        let folders = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].into_iter().flat_map(env::var);
        let programs = [
            r"Google\Chrome\Application\chrome.exe",
            r"Mozilla Firefox\firefox.exe",
            r"Microsoft\Edge\Application\msedge.exe",
        ];
        installed(folders.collect(), &programs)
    } else {
        let others = ["firefox", "firefox-esr", "brave-browser", "microsoft-edge", "vivaldi"];
        CHROMIUMS.into_iter().chain(others).map(String::from).collect()
    }
}

/// With no flags, it would open on a welcome page and ask for a keyring. None for any other program.
pub(crate) fn private_flags(program: &Path) -> Vec<&'static str> {
    if !CHROMIUMS.iter().any(|name| program.file_name().is_some_and(|own| own.to_string_lossy().starts_with(name))) {
        return Vec::new();
    }
    let flags = ["--no-first-run", "--no-default-browser-check", "--password-store=basic", "--start-maximized"];
    // As root it does not start with its own sandbox; the second flag hides the warning bar about the first.
    #[cfg(target_os = "linux")]
    if rustix::process::geteuid().is_root() {
        return [&flags[..], &["--no-sandbox", "--test-type"]].concat();
    }
    flags.into()
}

/// For a new profile, which would otherwise open on a welcome page and a notice in place of what was asked for.
#[cfg(target_os = "linux")]
pub(crate) const FIREFOX_PREFERENCES: &str = r#"
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("browser.shell.checkDefaultBrowser", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("termsofuse.bypassNotification", true);
"#;

/// Fills a folder that goes first on the `PATH`, so that a Chromium started by a script gets those flags too.
#[cfg(target_os = "linux")]
pub(crate) fn write_launchers(folder: &Path) -> std::io::Result<()> {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    for (name, real) in CHROMIUMS.iter().filter_map(|name| Some((name, which::which(name).ok()?))) {
        let quoted = real.to_string_lossy().replace('\'', r"'\''");
        let (launcher, flags) = (folder.join(name), private_flags(&real).join(" "));
        // The real one may be a script that looks for its own name again.
        let leave_path = r#"PATH=${PATH#"${0%/*}":}"#;
        fs::write(&launcher, format!("#!/bin/sh\n{leave_path}\nexec '{quoted}' {flags} \"$@\"\n"))?;
        fs::set_permissions(launcher, fs::Permissions::from_mode(0o700))?;
    }
    Ok(())
}
