//! The embedded classifier, with its real model, on small screens.

mod screen;

use screen::Screen;

/// Runs each goal afresh on the screen, and reports all that went otherwise than expected.
#[track_caller]
fn check(layout: &str, cases: &[(&str, &str)]) {
    let runs = cases.iter().map(|&(goal, expected)| (goal, expected, Screen::new(goal, layout).run()));
    let wrong = runs.filter(|(_, expected, steps)| steps != expected).map(|(goal, expected, steps)| {
        let why = screen::CLASSIFIER.choose(&Screen::new(goal, layout).state).why.unwrap();
        format!("{goal}\n  expected: {expected}\n  got:      {steps}\n  intents:  {}", why.intents.join("; "))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn steps_are_taken_in_order_and_then_it_stops() {
    check(
        "button:Back | button:Preview | button:Publish",
        &[("Click Preview, then click Back.", "Preview, Back, done"), ("press \"Publish\"", "Publish, done")],
    );
}

#[test]
fn a_labelled_field_is_clicked_and_then_filled() {
    check(
        "text_field:Name\ntext_field:City\nbutton:Submit",
        &[("Type \"Oslo\" into the city field and press Submit", "City, type Oslo, Submit, done")],
    );
}
