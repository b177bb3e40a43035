//! Remote classifiers, writers and their settings, against servers on loopback. No real provider is ever contacted.

mod faults;
mod llama;
mod program;
mod settings;
mod system_one;
mod wire;
mod writer;

use std::sync::Arc;
use std::time::Duration;

use clicker_models::{Cancel, ChatWriter, Endpoint, Handoff, SystemOne, SystemOneOptions, WriterApi, WriterOptions};
use clicker_screen::{Flag, Item, Kind, Observation, OcrKind, Reading, Role, Scene, Site, State};
use clicker_tests::PATIENCE;
use clicker_vision::guard::{Guard, Screener};
use clicker_vision::ocr::{Content, Ocr};
use image::RgbImage;

const KEY: &str = "made-up-key-7Qx2";
const APIS: [WriterApi; 2] = [WriterApi::Anthropic, WriterApi::Openai];

/// In two parts, so that scanners of this repository see no token.
fn token() -> String {
    ["ghp", "R7tKw3XbN9mQz4VhC2dYf8LpA6sEu5JgT3nB"].join("_")
}

fn endpoint(url: &str, timeout: Duration) -> Endpoint {
    Endpoint { base: url.parse().unwrap(), key: Some(KEY.into()), timeout }
}

fn classifier(url: &str) -> SystemOne {
    SystemOne::new(endpoint(url, PATIENCE), SystemOneOptions::default(), Cancel::never())
}

fn writer(url: &str, api: WriterApi) -> ChatWriter {
    let endpoint = endpoint(url, PATIENCE);
    let options = WriterOptions::new(api, &endpoint.base, None, None, true);
    ChatWriter::new(endpoint, options, Cancel::never())
}

fn items(texts: impl IntoIterator<Item = impl Into<String>>) -> Vec<Item> {
    let button = |(index, text): (u32, String)| Item { index, role: Role::Button, text, ..Default::default() };
    (1..).zip(texts.into_iter().map(Into::into)).map(button).collect()
}

/// A form with the cursor in its one field.
fn state() -> State {
    let mut items = items(["City", "Save", "Discard"]);
    (items[0].role, items[0].flags) = (Role::TextField, [Flag::Editable, Flag::Focused].into());
    State {
        goal: "set the city to Lisbon and save".into(),
        items,
        kinds: vec![Kind::TypeText, Kind::ClickItem, Kind::Done, Kind::None],
        sites: vec![Site { name: "the open page".into(), url: None }],
        ..Default::default()
    }
}

fn stop() -> Handoff {
    Handoff { state: state(), reason: "low confidence".into(), may_focus: true, may_ask: true, ..Default::default() }
}

/// Reads a blank frame as the named engine would.
struct Blank(OcrKind);

impl Ocr for Blank {
    fn kind(&self) -> OcrKind {
        self.0
    }

    fn read(&self, _: &RgbImage, _: Content) -> clicker_vision::Result<Reading> {
        Ok(Reading { engine: self.0, ..Default::default() })
    }
}

fn screener_with(engine: Result<OcrKind, &'static str>) -> Screener {
    let guard = Guard::new(move || Ok(Arc::new(Blank(engine?)) as _), false);
    guard.screener(Observation { frame: Arc::new(RgbImage::new(64, 48)), scene: Scene::default() })
}

fn screener() -> Screener {
    screener_with(Ok(OcrKind::Ppocr))
}
