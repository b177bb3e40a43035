//! Our requests and our stand-in's replies, held against the makers' Python SDKs.

use std::env;
use std::process::Command;

use clicker_models::{Classifier, Writer};
use clicker_tests::{Answer, Asked, Provider, repo};
use serde_json::{Value, json};

use super::*;

fn reply(asked: &Asked) -> Value {
    match asked.body.get("questions") {
        Some(_) => asked.choose(&[]),
        None => asked.say(json!({"text": "Lisbon", "achieved": true})),
    }
}

#[test]
#[ignore = "needs the SDKs: run scripts/check-wire"]
fn requests_and_replies_fit_the_wire_types_of_the_sdks() {
    let server = Provider::start(|asked, _| Answer::Json(reply(asked)));
    let mut state = State { offscreen: items(["Help", "Legal"]), ..state() };
    state.sites.push(Site { name: "Example".into(), url: Some("https://a.example".into()) });
    classifier(&server.url()).check().unwrap();
    classifier(&server.url()).decide(&state, &screener()).unwrap();
    for writer in APIS.map(|api| writer(&server.url(), api)) {
        writer.field_text(&state, &screener()).unwrap();
        writer.url(&state, &screener()).unwrap();
        writer.review(&stop(), &screener()).unwrap();
    }

    let exchange = |it: &Asked| json!({"path": it.path, "headers": it.headers, "body": it.body, "reply": reply(it)});
    let exchanges: Vec<_> = server.asked().iter().map(exchange).collect();
    let log = tempfile::NamedTempFile::new().unwrap();
    serde_json::to_writer(&log, &json!({"key": KEY, "exchanges": exchanges})).unwrap();
    let mut python = Command::new(env::var_os("WIRE_PYTHON").expect("WIRE_PYTHON names a Python with the SDKs"));
    assert!(python.arg(repo("tests/tests/providers/wire.py")).arg(log.path()).status().unwrap().success());
}
