//! What the remote classifier is sent, and what is made of a good reply.

use clicker_models::Classifier;
use clicker_tests::{Answer, Provider};

use super::*;

fn choosing(wanted: &'static [&str]) -> Provider {
    Provider::start(move |asked, _| Answer::Json(asked.choose(wanted)))
}

#[test]
fn a_reply_becomes_a_decision_with_confidence_from_its_probabilities() {
    let server = choosing(&["click_item", "'Save'"]);
    let decision = classifier(&server.url()).decide(&state(), &screener()).unwrap();
    let answers = &decision.probabilities;
    assert_eq!((answers.kind(), answers.item.pick()), (Kind::ClickItem, Some(2)));
    assert!((answers.confidence() - 0.925).abs() < 1e-9, "the server's own 0.9 is not used");
    assert_eq!((decision.usage.input_tokens, decision.usage.dollars, decision.left_out), (410, None, 0));

    let asked = &server.asked()[0];
    assert_eq!((&*asked.path, &asked.headers["authorization"]), ("/v1/systemone", &format!("Bearer {KEY}")));
}

#[test]
fn a_choice_of_one_is_answered_here_and_not_sent() {
    let server = choosing(&[]);
    let decision = classifier(&server.url()).decide(&state(), &screener()).unwrap();
    assert_eq!(decision.probabilities.site.ranked(), [("the open page", 1.0)]);
    assert!(server.asked()[0].body["questions"].as_object().unwrap().keys().eq(["kind", "item"]));
}

#[test]
fn options_keep_their_order_and_the_cap_says_how_many_were_left_out() {
    let server = choosing(&[]);
    let options = SystemOneOptions { max_options: 26, ..Default::default() };
    let keyless = Endpoint { key: None, ..endpoint(&server.url(), PATIENCE) };
    let state = State { items: items((1..=40).map(|number| format!("Row {number}"))), ..state() };
    let decision = SystemOne::new(keyless, options, Cancel::never()).decide(&state, &screener()).unwrap();

    let asked = &server.asked()[0];
    let offered = asked.body["questions"]["item"]["criteria"].as_object().unwrap();
    assert!(offered.keys().cloned().eq((1..=26).map(|index| index.to_string())));
    assert_eq!(decision.left_out, 14);
    assert!(!asked.headers.contains_key("authorization"));
}

#[test]
fn a_screen_too_wordy_for_one_request_loses_its_least_relevant_items() {
    let server = choosing(&["'Save'"]);
    let prose = std::iter::repeat_n("many other words ".repeat(30), 250);
    let state = State { items: items(prose.chain(["Save".to_owned()])), ..state() };
    let decision = classifier(&server.url()).decide(&state, &screener()).unwrap();
    assert!(server.asked()[0].body.to_string().len() < 82_000);
    assert!(decision.left_out > 100);
    assert_eq!(decision.probabilities.item.pick(), Some(251));
}

#[test]
fn an_option_whose_name_was_masked_is_still_the_one_that_was_meant() {
    let server = choosing(&["[masked]"]);
    let mut state = state();
    state.sites.push(Site { name: format!("a.example/?t={}", token()), url: None });
    let decision = classifier(&server.url()).decide(&state, &screener()).unwrap();
    assert!(!server.asked()[0].body.to_string().contains(&token()));
    assert_eq!(decision.probabilities.site.pick(), Some(state.sites[1].name.clone()));
}
