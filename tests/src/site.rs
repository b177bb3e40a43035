//! Serves pages on loopback, and records what they pass to `report(value)`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use serde_json::Value;
use tiny_http::{Header, Request, Response, Server};

use crate::{eventually, repo};

/// Reports are sent one after another, so that they arrive in order.
const HOOK: &str = "<script>
  let reported = Promise.resolve();
  window.report = value => {
    const body = JSON.stringify(value ?? null);
    reported = reported.then(() => fetch('/_report', { method: 'POST', body, keepalive: true }));
  };
</script>";

pub struct Site {
    server: Arc<Server>,
    reports: Arc<Mutex<Vec<Value>>>,
}

impl Default for Site {
    fn default() -> Self {
        Self::new()
    }
}

impl Site {
    /// Serves the practice pages.
    pub fn new() -> Self {
        Self::serving(repo("fixtures/pages"))
    }

    pub fn serving(root: impl Into<PathBuf>) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").expect("a free port"));
        let site = Self { server: server.clone(), reports: Arc::default() };
        let (root, reports) = (root.into(), site.reports.clone());
        thread::spawn(move || server.incoming_requests().for_each(|request| answer(request, &root, &reports)));
        site
    }

    pub fn url(&self, page: &str) -> String {
        format!("http://{}/{}", self.server.server_addr(), page.trim_start_matches('/'))
    }

    /// Everything reported so far, oldest first.
    pub fn reports(&self) -> Vec<Value> {
        self.reports.lock().expect("the server has not panicked").clone()
    }

    /// Waits for the first report that `matches`.
    #[track_caller]
    pub fn wait_for(&self, matches: impl Fn(&Value) -> bool) -> Value {
        eventually("a report from the page", || self.reports().into_iter().find(&matches))
    }

    pub fn clear(&self) {
        self.reports.lock().expect("the server has not panicked").clear();
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn answer(mut request: Request, root: &Path, reports: &Mutex<Vec<Value>>) {
    let path = request.url().split('?').next().unwrap_or_default().trim_start_matches('/').to_owned();
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    let body = if path == "_report" {
        reports.lock().expect("no test has panicked").extend(serde_json::from_reader(request.as_reader()).ok());
        Some(Vec::new())
    } else if path.contains("..") {
        None
    } else if path.ends_with(".html") {
        fs::read_to_string(root.join(path)).ok().map(|page| with_hook(page).into_bytes())
    } else {
        fs::read(root.join(path)).ok()
    };
    let status = if body.is_some() { 200 } else { 404 };
    let kind = Header::from_bytes("Content-Type", kind).expect("a valid header");
    request.respond(Response::from_data(body.unwrap_or_default()).with_status_code(status).with_header(kind)).ok();
}

/// The hook goes before the page's own scripts, but after the doctype.
fn with_hook(mut page: String) -> String {
    let doctype = page.find('>').filter(|_| page.starts_with("<!"));
    page.insert_str(doctype.map_or(0, |end| end + 1), HOOK);
    page
}
