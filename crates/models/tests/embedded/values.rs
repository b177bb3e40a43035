//! Values for fields, lists and pickers, however the goal gives them.

use clicker_models::Weights;

use crate::check;
use crate::screen::Screen;

#[test]
fn what_is_left_of_a_clause_that_names_a_field_is_its_value() {
    check(
        "text_field:First name\ntext_field:Town=Hull\nspin_button:Children=1\ncheckbox:Breakfast included\n\
         dropdown:Room type=Single\nRoom type> list_item:Twin",
        &[
            ("fill in first name Ada, town Leeds", "First name, type Ada, Town, type Leeds, done"),
            ("two children, with breakfast", "Children, type 2, Breakfast included, done"),
            ("I'd like a twin room", "Room type, Twin, done"),
            ("increase children by 2", "Children, type 3, done"),
            ("clear the town", "Town, type, done"),
            ("copy the town into the first name field", "First name, type Hull, done"),
            ("type \"ada\" in capitals as the first name", "First name, type ADA, done"),
            ("set adults to 3", "Room type, none"),
        ],
    );
}

#[test]
fn a_date_is_given_in_the_form_or_the_parts_that_its_field_has() {
    check("text_field:Born (DD.MM.YYYY)", &[("set born to June 5, 1990", "Born (DD.MM.YYYY), type 05.06.1990, done")]);
    check(
        "spin_button:Month | spin_button:Day | spin_button:Year",
        &[("set the date to tomorrow", "Month, type 01, Day, type 03, Year, type 2027, done")],
    );
    check(
        "spin_button:Hours | spin_button:Minutes",
        &[("enter 3:30 pm as the time", "Hours, type 15, Minutes, type 30, done")],
    );
}

#[test]
fn a_calendar_is_turned_towards_the_month_before_a_day_is_picked() {
    let days = (1..=28).map(|day| format!("button:{day}{}", if day % 7 == 0 { "\n" } else { " | " }));
    let layout = format!("button:Previous | February 2027 | button:Next\n{}", days.collect::<String>());
    let first = |goal| Screen::new(goal, &layout).run().split(", ").next().map(str::to_owned);
    assert_eq!(Screen::new("pick 9 February 2027", &layout).run(), "9, done");
    assert_eq!(first("pick 9 April 2027").as_deref(), Some("Next"));
    assert_eq!(first("pick December 9, 2026").as_deref(), Some("Previous"));
}

#[test]
fn a_count_between_two_buttons_is_stepped_towards_the_number() {
    let run = |goal| Screen::new(goal, "Adults | button:− | 2 | button:+").run();
    assert!(run("set adults to 4").starts_with("+, +") && run("1 adult").starts_with('−'));
    assert_eq!(run("set adults to 2"), "done");
}

#[test]
fn only_these_clears_the_other_boxes() {
    check(
        "checkbox:Laptop\ncheckbox:Phone\ncheckbox:Printer+checked",
        &[("tick only Phone", "Phone, Printer, done"), ("the laptop, not the printer", "Laptop, Printer, done")],
    );
}

#[test]
fn weights_that_an_earlier_version_fitted_still_load() {
    let old = r#"{"act": -9.02, "doubt_acting": 0.013, "doubt_exploring": 0.522, "doubt_giving_up": 0.196}"#;
    let weights = serde_json::to_value(serde_json::from_str::<Weights>(old).unwrap()).unwrap();
    assert_eq!((weights["act"].as_f64(), weights["doubt_giving_up"].as_f64()), (Some(-9.02), Some(0.196)));
}

#[test]
fn a_step_is_looked_for_under_tabs_and_a_form_is_saved_by_its_own_button() {
    check(
        "tab:Visits+selected | tab:Account
        Account> text_field:Phone
        Account> checkbox:Monthly newsletter+checked
        Account> button:Update details",
        &[
            ("unsubscribe from the newsletter", "Account, Monthly newsletter, done"),
            (
                "on the Account tab set the phone to 5550134 and save",
                "Account, Phone, type 5550134, Update details, done",
            ),
        ],
    );
}
