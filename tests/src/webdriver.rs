//! Drives the real app through WebKitWebDriver. Elements are named by XPath; [`named`] writes the usual one.

use std::net::TcpListener;
use std::path::Path;
use std::process::Stdio;

use base64::Engine as _;
use reqwest::Method;
use reqwest::blocking::Client;
use serde_json::{Value, json};

use crate::{Desk, PATIENCE, bin, eventually};

/// The app on a desk. It ends with this value.
pub struct Ui {
    http: Client,
    session: String,
}

/// The button, tab or field that a user knows by this name.
pub fn named(name: &str) -> String {
    let is_named = format!("@aria-label={name:?} or normalize-space()={name:?} or text()={name:?}");
    format!("//main//*[self::button or self::input or self::select or self::textarea][{is_named}]")
}

/// The part of the page with this `aria-label`.
pub fn region(label: &str) -> String {
    format!("//*[@aria-label={label:?}]")
}

impl Ui {
    /// Special keys, for [`Self::type_in`] and [`Self::press`].
    pub const ENTER: char = '\u{e007}';
    pub const CONTROL: char = '\u{e009}';
    pub const DOWN: char = '\u{e015}';

    #[track_caller]
    pub fn start(desk: &Desk, args: &[&str]) -> Self {
        Self::start_with(desk, args, &[])
    }

    #[track_caller]
    pub fn start_with(desk: &Desk, args: &[&str], variables: &[(&str, &str)]) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).expect("a free port").port();
        let mut driver = desk.command("WebKitWebDriver");
        driver.arg(format!("--port={port}")).env("TAURI_WEBVIEW_AUTOMATION", "true").envs(variables.iter().copied());
        #[expect(clippy::zombie_processes, reason = "it ends with the desk")]
        desk.sandbox.spawn(driver.stdout(Stdio::null())).expect("WebKitWebDriver starts");

        let http = Client::builder().no_proxy().timeout(PATIENCE).build().expect("a client");
        eventually("WebKitWebDriver", || http.get(format!("http://127.0.0.1:{port}/status")).send().ok());
        let mut ui = Self { http, session: format!("http://127.0.0.1:{port}/session") };
        let browser = json!({"webkitgtk:browserOptions": {"binary": bin("clicker-inspect"), "args": args}});
        let session = ui.post("", json!({"capabilities": {"alwaysMatch": browser}})).expect("the app starts");
        ui.session = format!("{}/{}", ui.session, session["sessionId"].as_str().expect("a session has an id"));
        ui.wait_for("//main", "");
        ui
    }

    fn send(&self, method: Method, path: &str, body: Option<Value>) -> Result<Value, String> {
        let request = self.http.request(method, format!("{}{path}", self.session));
        let response =
            body.iter().fold(request, |request, body| request.json(body)).send().map_err(|e| e.to_string())?;
        let succeeded = response.status().is_success();
        let value = response.json::<Value>().map_err(|e| e.to_string())?["value"].take();
        if succeeded { Ok(value) } else { Err(value.to_string()) }
    }

    fn post(&self, path: &str, body: Value) -> Result<Value, String> {
        self.send(Method::POST, path, Some(body))
    }

    /// Runs the body of a function, which gets `arguments`.
    #[track_caller]
    pub fn script(&self, script: &str, arguments: Value) -> Value {
        self.post("/execute/sync", json!({"script": script, "args": arguments})).expect("the script runs")
    }

    /// The text of each element that matches now, with single spaces between its parts.
    #[track_caller]
    pub fn texts(&self, xpath: &str) -> Vec<String> {
        let script =
            "const found = document.evaluate(arguments[0], document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
            return Array.from({ length: found.snapshotLength }, (_, at) => found.snapshotItem(at).innerText ?? '');";
        let texts: Vec<String> = serde_json::from_value(self.script(script, json!([xpath]))).expect("strings");
        texts.iter().map(|text| text.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    }

    /// Waits for a match that holds `part`, and gives its whole text.
    #[track_caller]
    pub fn wait_for(&self, xpath: &str, part: &str) -> String {
        eventually(&format!("{part:?} in {xpath}"), || self.texts(xpath).into_iter().find(|text| text.contains(part)))
    }

    /// Waits for the element to be there, enabled, and to take the command.
    #[track_caller]
    fn act(&self, xpath: &str, command: &str, body: Value) {
        let enabled = json!({"using": "xpath", "value": format!("({xpath})[not(@disabled)]")});
        eventually(&format!("{xpath} to take a {command}"), || {
            let element = self.post("/element", enabled.clone()).ok()?;
            let id = element.as_object()?.values().next()?.as_str()?;
            self.post(&format!("/element/{id}/{command}"), body.clone()).ok()
        });
    }

    #[track_caller]
    pub fn click(&self, xpath: &str) {
        self.act(xpath, "click", json!({}));
    }

    /// Opens a view from the rail.
    #[track_caller]
    pub fn show(&self, view: &str) {
        self.click(&format!("//nav/button[normalize-space()={view:?}]"));
    }

    /// Replaces what the field holds.
    #[track_caller]
    pub fn type_in(&self, xpath: &str, text: &str) {
        self.click(xpath);
        self.press(&[Self::CONTROL, 'a']);
        self.act(xpath, "value", json!({"text": text}));
    }

    /// Presses these keys together.
    #[track_caller]
    pub fn press(&self, keys: &[char]) {
        let down = keys.iter().map(|key| json!({"type": "keyDown", "value": key}));
        let up = keys.iter().rev().map(|key| json!({"type": "keyUp", "value": key}));
        self.perform(json!({"type": "key", "id": "keyboard", "actions": down.chain(up).collect::<Vec<_>>()}));
    }

    /// Picks an option of the list with this name.
    #[track_caller]
    pub fn choose(&self, list: &str, option: &str) {
        self.click(&format!("{}/option[.={option:?}]", named(list)));
    }

    /// Waits until the first picture on show has loaded.
    #[track_caller]
    pub fn wait_for_picture(&self) {
        self.move_to_pixel((0, 0));
    }

    /// Clicks the picture that is shown, at one of its own pixels.
    #[track_caller]
    pub fn click_pixel(&self, x: i32, y: i32) {
        self.drag_pixels((x, y), (x, y));
    }

    #[track_caller]
    pub fn drag_pixels(&self, from: (i32, i32), to: (i32, i32)) {
        let button = |action| json!({"type": action, "button": 0});
        let actions = [self.move_to_pixel(from), button("pointerDown"), self.move_to_pixel(to), button("pointerUp")];
        self.perform(json!({"type": "pointer", "id": "mouse", "actions": actions}));
    }

    /// The action, not yet performed.
    #[track_caller]
    fn move_to_pixel(&self, (x, y): (i32, i32)) -> Value {
        // A picture follows its pane's size only once a frame has been drawn.
        let script = "const [x, y, done] = arguments;
            requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(() => {
                const image = document.querySelector('.picture img');
                if (!image?.naturalWidth) return done(null);
                const box = image.getBoundingClientRect(), scale = box.width / image.naturalWidth;
                done([box.x + x * scale, box.y + y * scale].map(Math.round));
            })));";
        let measure = || self.post("/execute/async", json!({"script": script, "args": [x, y]}));
        let at = eventually("the picture", || measure().ok().filter(Value::is_array));
        json!({"type": "pointerMove", "x": at[0], "y": at[1]})
    }

    #[track_caller]
    fn perform(&self, source: Value) {
        self.post("/actions", json!({"actions": [source]})).expect("the input is taken");
    }

    #[track_caller]
    pub fn screenshot(&self, path: impl AsRef<Path>) {
        let png = self.send(Method::GET, "/screenshot", None).expect("a screenshot");
        let png = base64::prelude::BASE64_STANDARD.decode(png.as_str().unwrap_or_default()).expect("base64");
        std::fs::write(path, png).expect("it is saved");
    }
}

impl Drop for Ui {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let shown = self.post("/execute/sync", json!({"script": "return document.body.innerText", "args": []}));
            eprintln!("The app showed: {shown:?}");
        }
        self.send(Method::DELETE, "", None).ok();
    }
}
