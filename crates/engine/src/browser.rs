//! Which addresses may be opened, and how the browser is brought to one.

use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use clicker_desktop::Input;
use clicker_screen::{Flag, Role, Site, Window};
use url::{Host, Url};

use crate::hands::Hands;
use crate::text::{squash, words};
use crate::{Error, Result};

/// The option that only brings the browser forward.
pub const OPEN_PAGE: &str = "the page that is already open";
/// The option for which the writer supplies the address.
pub const WRITERS_SITE: &str = "another site";

/// How the names of their apps begin, on any system.
const BROWSERS: [&str; 8] =
    ["chrom", "google-chrome", "firefox", "brave", "microsoft-edge", "msedge", "vivaldi", "safari"];
const FOCUS_LIMIT: Duration = Duration::from_secs(5);
const START_LIMIT: Duration = Duration::from_secs(30);

pub(crate) fn is_browser(app: &str) -> bool {
    BROWSERS.iter().any(|name| squash(app).starts_with(&squash(name)))
}

/// Takes https with a host, or http on loopback. A password in the address is a way to disguise its host.
pub fn checked(address: &str) -> Result<Url> {
    let is_allowed = |url: &Url| {
        let is_loopback = match url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(ip)) => ip.is_loopback(),
            Some(Host::Ipv6(ip)) => ip.is_loopback(),
            None => return false,
        };
        let is_plain = url.username().is_empty() && url.password().is_none();
        is_plain && (url.scheme() == "https" || (url.scheme() == "http" && is_loopback))
    };
    Url::parse(address.trim()).ok().filter(is_allowed).ok_or_else(|| Error::RefusedUrl(address.to_owned()))
}

/// The options of the `site` question: the addresses that the user spelled out, the catalog, and the open page.
pub fn sites<'a>(asked: impl Iterator<Item = &'a str>, catalog: &[Site]) -> Vec<Site> {
    let named = asked.flat_map(str::split_whitespace).filter_map(|word| {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric() && c != '/');
        Some(Site { name: word.to_owned(), url: Some(address_in(word)?.into()) })
    });
    let mut sites: Vec<Site> = Vec::new();
    for site in named.chain(catalog.iter().cloned()).chain([Site { name: OPEN_PAGE.into(), url: None }]) {
        if !sites.iter().any(|known| known.name == site.name) {
            sites.push(site);
        }
    }
    sites
}

fn address_in(word: &str) -> Option<Url> {
    if word.contains("://") {
        return checked(word).ok();
    }
    // `notes.txt` is a file, so without a scheme only the endings that mostly mean a site count.
    const ENDINGS: [&str; 16] =
        ["com", "org", "net", "io", "dev", "app", "edu", "gov", "co", "uk", "de", "fr", "jp", "ca", "eu", "ai"];
    let secure = checked(&format!("https://{word}")).ok().filter(|url| {
        url.domain().and_then(|domain| domain.rsplit_once('.')).is_some_and(|(_, ending)| ENDINGS.contains(&ending))
    });
    secure.or_else(|| checked(&format!("http://{word}")).ok().filter(|url| url.port().is_some()))
}

/// Starts the preferred browser, or with none the first that `spawn` can.
pub fn start(preferred: Option<&str>, spawn: impl Fn(&str) -> Option<Child>) -> Result<Child> {
    let programs = preferred.map_or_else(clicker_desktop::browsers, |program| vec![program.into()]);
    programs
        .iter()
        .find_map(|program| spawn(program))
        .ok_or_else(|| Error::NoBrowser(format!("tried {}", programs.join(", "))))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    New,
    Current,
}

impl Hands {
    /// Brings the browser forward, on `url` if there is one, and starts it if none is open.
    pub fn open_browser(&self, preferred: Option<&str>, url: Option<&Url>, tab: Tab) -> Result<Window> {
        let Some(window) = self.find_browser(preferred)? else { return self.start_browser(preferred, url) };
        self.send(&window, &Input::Activate)?;
        if let Some(url) = url {
            self.focus_address_bar(&window)?;
            self.send(&window, &Input::Type(url.to_string()))?;
            // Or Enter would accept whatever the address bar has added from its history.
            self.press(&window, "delete")?;
            // Not a new tab first: its page takes the keyboard as it loads.
            let in_new_tab = if cfg!(target_os = "macos") { "mod+enter" } else { "alt+enter" };
            self.press(&window, if tab == Tab::New { in_new_tab } else { "enter" })?;
        }
        Ok(window)
    }

    /// A page can keep the shortcut for itself, and would then be typed into.
    fn focus_address_bar(&self, window: &Window) -> Result<()> {
        self.press(window, "mod+l")?;
        let deadline = Instant::now() + FOCUS_LIMIT;
        loop {
            self.settle(window, None)?;
            let tree = self.desktop.tree(&self.desktop.capture(window)?);
            let in_page = |at| tree.ancestors(at).any(|up| tree.nodes[up].role == Role::Document);
            let is_bar =
                |at: usize| tree.nodes[at].is(Flag::Focused) && tree.nodes[at].is(Flag::Editable) && !in_page(at);
            if tree.url.is_none() || (0..tree.nodes.len()).any(is_bar) {
                return Ok(());
            }
            if Instant::now() > deadline {
                return Err(Error::NoAddressBar);
            }
        }
    }

    fn find_browser(&self, preferred: Option<&str>) -> Result<Option<Window>> {
        let program = preferred.map(|program| program.rsplit(['/', '\\']).next().unwrap_or(program));
        let is_wanted = |window: &Window| match program {
            Some(program) => words(program).iter().any(|word| word != "browser" && words(&window.app).contains(word)),
            None => is_browser(&window.app),
        };
        Ok(self.desktop.windows()?.into_iter().find(is_wanted))
    }

    fn start_browser(&self, preferred: Option<&str>, url: Option<&Url>) -> Result<Window> {
        self.kill.check()?;
        let mut child = start(preferred, |program| {
            let mut command = self.address.command(program);
            command.args(url.map(Url::as_str));
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
        })?;
        std::thread::spawn(move || child.wait());
        let deadline = Instant::now() + START_LIMIT;
        while Instant::now() < deadline {
            if let Some(window) = self.find_browser(preferred)?.or(self.find_browser(None)?) {
                return Ok(window);
            }
            self.kill.sleep(Duration::from_millis(100))?;
        }
        Err(Error::NoBrowser("it opened no window".into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_https_and_loopback_are_opened() {
        for good in ["https://example.org/a?b", "http://127.0.0.1:8000/", "http://localhost/", "http://[::1]:1/"] {
            assert!(checked(good).is_ok(), "{good}");
        }
        let bad = ["http://example.org", "file:///etc/hosts", "javascript:alert(1)", "--flag", "https://a.org@b.org"];
        for bad in bad.into_iter().chain(["http://localhost.example.org", "chrome://settings", ""]) {
            assert!(checked(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_browser_is_known_by_its_name_on_each_system() {
        assert!(["Chromium", "firefox-esr", "Google Chrome", "Safari", "chrome", "msedge"].into_iter().all(is_browser));
        assert!(!["Mousepad", "explorer"].into_iter().any(is_browser));
    }

    #[test]
    fn a_goal_names_sites_but_not_files_or_mail_addresses() {
        let goal = "Open example.org/docs, then (localhost:3000) and mail notes.txt to kim@example.com.";
        let urls: Vec<_> = sites([goal].into_iter(), &[]).into_iter().filter_map(|site| site.url).collect();
        assert_eq!(urls, ["https://example.org/docs", "http://localhost:3000/"]);
    }
}
