//! What a page may do beyond the content security policy and `capabilities/`, which covers only Tauri's own commands.

use tauri::ipc::Invoke;
use tauri::plugin::{Builder, TauriPlugin};
use tauri::{Url, Wry};

use crate::app::MAIN;
use crate::overlay;

/// The main window may call every command, the marker those on its bar, and the practice page none.
pub fn commands(handler: impl Fn(Invoke) -> bool + Send + Sync) -> impl Fn(Invoke) -> bool + Send + Sync {
    move |invoke| may_call(invoke.message.webview_ref().label(), invoke.message.command()) && handler(invoke)
}

fn may_call(window: &str, command: &str) -> bool {
    window == MAIN || (window.starts_with(overlay::LABEL) && ["control", "overlay_loaded", "stop"].contains(&command))
}

/// No window ever leaves the app's own pages, as it would for a link that is dropped on it.
pub fn navigation() -> TauriPlugin<Wry> {
    let is_own = |url: &Url| url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost");
    Builder::new("confine").on_navigation(move |_, url| is_own(url) || url.as_str() == "about:blank").build()
}

#[cfg(test)]
mod tests {
    use super::may_call;

    #[test]
    fn only_the_main_window_reaches_runs_files_and_keys() {
        assert!(may_call("main", "save_key") && may_call("overlay-1", "stop"));
        assert!(!may_call("overlay-0", "start_run") && !may_call("practice", "stop"));
    }
}
