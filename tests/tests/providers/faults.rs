//! Every fault ends in a bounded retry or a clear error, and never in an answer.

use std::net::TcpListener;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use clicker_models::{Classifier, Error, Writer};
use clicker_tests::{Answer, Asked, Provider, eventually};
use serde_json::{Value, json};

use super::*;

pub struct Case {
    pub name: &'static str,
    pub answer: fn(&Asked) -> Answer,
    pub tries: usize,
    pub message: &'static str,
}

/// A reply that would click Save, but for this answer to `item`.
fn with_item(asked: &Asked, choice: &str, probabilities: Value) -> Answer {
    let mut reply = asked.choose(&["click_item"]);
    reply["answers"]["item"] =
        json!({"type": "choice", "choice": choice, "confidence": 1, "probabilities": probabilities});
    Answer::Json(reply)
}

pub fn cases() -> Vec<Case> {
    let case = |name, tries, message, answer| Case { name, answer, tries, message };
    vec![
        case("a bad key", 1, "HTTP 401 (wrong key [key]); check the API key", |_| {
            Answer::status(401, json!({"detail": format!("wrong\u{1b}key {KEY}")}))
        }),
        case("a rate limit", 3, "HTTP 429 (slow down)", |_| Answer::rate_limited(0)),
        case("a long rate limit", 1, "it asks for 3600 s", |_| Answer::rate_limited(3600)),
        case("overload", 3, "HTTP 529; the service is overloaded", |_| Answer::status(529, "<html>Busy</html>")),
        case("a refused request", 1, "HTTP 422 (too many options)", |_| {
            Answer::status(422, json!({"detail": [{"loc": ["body"], "msg": "too many options", "type": "x"}]}))
        }),
        case("silence", 3, "did not answer within 1 s", |_| Answer::Hang),
        case("a trickle", 3, "did not answer within 1 s", |_| Answer::Trickle),
        case("a cut connection", 3, "broke off", |_| Answer::CutOff),
        case("cut JSON", 3, "broke off", |asked| Answer::status(200, &asked.choose(&[]).to_string()[..90])),
        case("a web page", 3, "it is not JSON", |_| Answer::status(200, "<html>Sign in</html>")),
        case("an error sent as success", 3, "no credit", |_| Answer::Json(json!({"error": {"message": "no credit"}}))),
        case("a flood", 1, "more than 4 MB", |_| Answer::status(200, " ".repeat(5 << 20))),
        case("no answers", 3, "to `kind`, there is none", |_| Answer::Json(json!({"answers": {}}))),
        case("an unoffered choice", 3, r#""999" was never offered"#, |it| with_item(it, "999", json!({"2": 1}))),
        case("an unoffered share", 3, "never offered", |it| with_item(it, "2", json!({"2": 0.9, "999": 0.1}))),
        case("too much", 3, "add up to 1.70", |it| with_item(it, "2", json!({"1": 0.8, "2": 0.9}))),
        case("too little", 3, "add up to 0.60", |it| with_item(it, "2", json!({"2": 0.6}))),
        case("a negative share", 3, "negative", |it| with_item(it, "2", json!({"1": -0.5, "2": 1.5}))),
        case("two minds", 3, "not the likeliest", |it| with_item(it, "1", json!({"1": 0.1, "2": 0.9}))),
    ]
}

impl Case {
    pub fn server(&self) -> Provider {
        let answer = self.answer;
        Provider::start(move |asked, _| answer(asked))
    }

    /// Short only where running out of it is the point.
    pub fn timeout(&self) -> Duration {
        if self.message.contains("within") { Duration::from_secs(1) } else { PATIENCE }
    }

    #[track_caller]
    pub fn check(&self, server: &Provider, error: &str) {
        assert!(error.contains(self.message) && error.contains(&server.url()), "{}: {error}", self.name);
        let asked = eventually(self.name, || Some(server.asked().len()).filter(|&asked| asked >= self.tries));
        assert_eq!(asked, self.tries, "{}", self.name);
    }
}

#[test]
fn a_lasting_fault_ends_in_an_error_that_names_it() {
    thread::scope(|scope| {
        for case in cases() {
            scope.spawn(move || {
                let server = case.server();
                let client =
                    SystemOne::new(endpoint(&server.url(), case.timeout()), Default::default(), Cancel::never());
                case.check(&server, &client.decide(&state(), &screener()).expect_err(case.name).to_string());
            });
        }
    });
}

#[test]
fn a_passing_fault_is_retried_no_sooner_than_the_server_asks() {
    let server = Provider::start(|asked, before| match before {
        0 => Answer::rate_limited(2),
        1 => Answer::status(529, ""),
        _ => Answer::Json(asked.choose(&["done"])),
    });
    let decision = classifier(&server.url()).decide(&state(), &screener()).unwrap();
    assert_eq!(decision.probabilities.kind(), Kind::Done);
    let asked = server.asked();
    assert!(asked[1].at - asked[0].at >= Duration::from_secs(2));
}

#[test]
fn a_server_that_hangs_up_is_named() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || listener.incoming().for_each(drop));
    let error = classifier(&url).check().unwrap_err().to_string();
    assert!(error.starts_with(&format!("after 3 tries, the classifier at {url} cannot be reached")), "{error}");
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Provider::start(|asked, _| Answer::Json(asked.choose(&[])));
    let location = format!("Location: {}/v1/systemone\r\n", elsewhere.url());
    let server = Provider::start(move |_, _| Answer::Raw(307, location.clone(), String::new()));
    let error = classifier(&server.url()).decide(&state(), &screener()).unwrap_err();
    assert!(error.to_string().contains("follows no redirect"), "{error}");
    assert!(elsewhere.asked().is_empty());
}

#[test]
fn a_cancelled_call_is_not_tried_again() {
    static CANCELLED: AtomicBool = AtomicBool::new(false);
    let server = Provider::start(|_, _| {
        CANCELLED.store(true, Ordering::SeqCst);
        Answer::rate_limited(25)
    });
    let cancel = Cancel::when(|| CANCELLED.load(Ordering::SeqCst));
    let client = SystemOne::new(endpoint(&server.url(), PATIENCE), Default::default(), cancel);
    assert!(matches!(client.decide(&state(), &screener()), Err(Error::Cancelled)));
    assert_eq!(server.asked().len(), 1);
}

#[test]
fn when_screening_fails_nothing_is_sent() {
    let (server, blind) = (Provider::start(|_, _| Answer::status(400, "")), screener_with(Err("no models")));
    let writer = writer(&server.url(), WriterApi::Openai);
    assert!(classifier(&server.url()).decide(&state(), &blind).is_err());
    assert!(writer.field_text(&state(), &blind).is_err() && writer.review(&stop(), &blind).is_err());
    assert!(server.asked().is_empty());
}
