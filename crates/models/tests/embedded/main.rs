//! The embedded classifier, with its real model, on small screens.

mod rows;
mod screen;
mod values;

use clicker_models::{Example, Weights};
use clicker_screen::Kind;
use proptest::{prelude::*, test_runner::RngSeed};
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

#[test]
fn paraphrases_typos_and_acronyms_find_their_control() {
    check(
        "link:Pricing | link:Frequently asked questions | link:Contact us | link:Careers | link:Log in | button:Settings",
        &[
            ("open the setings", "Settings, done"),
            ("open preferences", "Settings, done"),
            ("go to the FAQ", "Frequently asked questions, done"),
            ("sign in", "Log in, done"),
            ("I want to see the job openings", "Careers, done"),
            ("get in touch with the company", "Contact us, done"),
            ("how much does it cost?", "Pricing, done"),
        ],
    );
}

#[test]
fn a_goal_that_the_screen_cannot_serve_leads_to_no_click() {
    let goals = [
        "order a pizza",
        "zoom out",
        "delete my account",
        "turn on dark mode",
        "click the \"Upload\" button",
        "book a flight to Paris",
        "log out",
        "type \"hello\" in the comment field",
        "don't click Print",
        "???",
    ];
    check(
        "button:Zoom In | button:Print | button:Create account | link:Log in | button:Download\ntext_field:Surname",
        &goals.map(|goal| (goal, "none")),
    );
}

#[test]
fn a_list_is_ticked_one_by_one_and_what_is_already_right_is_left() {
    check(
        "checkbox:Email\ncheckbox:Post+checked\ncheckbox:Terms and conditions\ncheckbox:SMS\nbutton:Continue",
        &[
            ("Tick Email, Post and SMS, then click Continue", "Email, SMS, Continue, done"),
            ("tick terms and conditions and sms", "Terms and conditions, SMS, done"),
            ("untick Post and Email", "Post, done"),
            ("turn post on", "done"),
            ("select nothing and press Continue", "Continue, done"),
            ("tick all the boxes except SMS", "Email, Terms and conditions, done"),
            ("check the last checkbox", "SMS, done"),
        ],
    );
}

#[test]
fn a_dropdown_is_opened_and_its_option_picked() {
    check(
        "dropdown:Size=Small\nSize> list_item:Medium\nSize> list_item:Large\n\
         dropdown:Country=Peru\nCountry> list_item:Niger\nCountry> list_item:Nigeria\nCountry> list_item:Isle of Man",
        &[
            ("set the size to large", "Size, Large, done"),
            ("Choose Nigeria as the country", "Country, Nigeria, done"),
            ("pick Isle of Man from the Country list", "Country, Isle of Man, done"),
            ("change country to Peru", "done"),
        ],
    );
}

const MENUS: &str = "menu_item:File+has_popup | menu_item:Edit+has_popup | menu_item:View+has_popup
    File> menu_item:Save
    File> menu_item:Save As...
    Edit> menu_item:Select All
    Edit> menu_item:Convert+has_popup
    Convert> menu_item:To Uppercase
    View> checkbox:Line Numbers
    Save As...> text_field:Name=Untitled
    Save As...> button:Cancel | button:OK
    text_field:+multiline+focused";

#[test]
fn menus_are_followed_or_searched() {
    check(
        MENUS,
        &[
            ("Edit > Convert > To Uppercase", "Edit, hover Convert, To Uppercase, done"),
            ("show line numbers", "View, Line Numbers, done"),
            ("In the Edit menu, click Select All", "Edit, Select All, done"),
            ("select all", "Edit, Select All, done"),
            ("type \"hi\" and save it as notes.txt", "type hi, File, Save As..., Name, type notes.txt, OK, done"),
        ],
    );
}

#[test]
fn tabs_and_trees_are_explored_until_the_target_shows() {
    check(
        "tab:Home+selected | tab:Garden | tab:Travel\nGarden> link:Invoice\nTravel> link:Invoices",
        &[("click the link \"Invoices\"", "Garden, Travel, Invoices, done"), ("open the Home tab", "done")],
    );
    check(
        "tree_item:Work+expandable\nWork> tree_item:Drafts+expandable\nDrafts> tree_item:plan.txt\ntree_item:todo.txt",
        &[("click the file named plan.txt", "Work, Drafts, plan.txt, done")],
    );
}

#[test]
fn what_is_out_of_view_is_pressed_through_the_tree() {
    check("link:Home\nlink:Imprint+offscreen", &[("open the imprint", "press_offscreen Imprint, done")]);
}

#[test]
fn a_suggestion_is_taken_after_typing() {
    check(
        "text_field:City\nCity> list_item:Bergen\nCity> list_item:Berlin\nbutton:Go",
        &[
            ("enter a city that begins with \"Ber\" and ends with \"in\"", "City, type Ber, Berlin, done"),
            ("type Berlin as the city, then press Go", "City, type Berlin, Berlin, Go, done"),
        ],
    );
}

#[test]
fn values_go_to_the_fields_that_they_are_for() {
    check(
        "heading:Book search\ntext_field:Year\ntext_field:Author\ntext_field:Subject\nbutton:Submit",
        &[
            (
                "search for history books by author Beard from year 2015",
                "Subject, type history, Author, type Beard, Year, type 2015, Submit, done",
            ),
            ("set the year to 1999 and the subject to modern art", "Year, type 1999, Subject, type modern art, done"),
            (
                "fill in the form with author Ada Lovelace and year 1843",
                "Author, type Ada Lovelace, Year, type 1843, Submit, done",
            ),
            ("enter \"x\" into the second text box", "Author, type x, done"),
            ("put 7 in every field", "Year, type 7, Author, type 7, Subject, type 7, Submit, done"),
        ],
    );
}

#[test]
fn a_value_that_the_goal_points_at_is_read_off_the_screen() {
    check(
        "Order number | A-1042\nTracking code: ZX 77\ntext_field:Reference",
        &[
            ("enter the order number in the reference field", "Reference, type A-1042, done"),
            ("copy the tracking code into the Reference field", "Reference, type ZX 77, done"),
            ("enter the invoice total in the reference field", "none"),
        ],
    );
}

#[test]
fn a_search_is_typed_sent_and_its_results_counted_across_pages() {
    check(
        "text_field:Search | button:Go\nGo> link:Red kite\nGo> link:Barn owl\nGo> link:Next",
        &[("search for birds of prey and open the second result", "Search, type birds of prey, Go, Barn owl, done")],
    );
    check(
        "link:Red kite\nlink:Barn owl\nx | link:Next",
        &[("open the 3rd result", "Next, Red kite, done"), ("open the last result", "Barn owl, done")],
    );
}

#[test]
fn the_control_in_the_right_row_is_used() {
    check(
        "Jazz night | $30 | 20:00 | button:Buy\nFolk evening | $12.50 | 9:30 pm | button:Buy\nOpera gala | $1,200 | 6:00 pm | button:Buy",
        &[
            ("buy a ticket for the folk evening", "Buy@2.4, done"),
            ("click Buy next to Opera gala", "Buy@3.4, done"),
            ("purchase the cheapest ticket", "Buy@2.4, done"),
            ("buy the most expensive one", "Buy@3.4, done"),
            ("buy a ticket for the earliest show", "Buy@3.4, done"),
            ("book the latest", "Buy@2.4, done"),
            ("buy a ticket", "none"),
        ],
    );
}

#[test]
fn a_row_that_is_not_in_view_is_scrolled_for_and_no_other_is_used() {
    let mut screen = Screen::new("buy a ticket for Metallica", "Jazz night | button:Buy\nFolk evening | button:Buy");
    assert_eq!(screen.run(), "scroll_down, none");
}

#[test]
fn a_row_must_have_all_that_the_goal_names() {
    check(
        "cell:Jazz night | cell:15 May | button:Buy\ncell:Jazz night | cell:29 May | button:Buy\ncell:Quiz | cell:29 May | button:Buy",
        &[("Buy a ticket for Jazz night on 29 May", "Buy@2.3, done")],
    );
}

#[test]
fn a_thing_is_selected_before_a_deed_is_done_to_it() {
    check(
        "button:Move to Trash | button:Rename\ncell:notes.txt\ncell:tax return\n\
         Rename> text_field:New name=notes.txt\nRename> button:Cancel | button:OK\n\
         Move to Trash> Are you sure?\nMove to Trash> button:No | button:Yes",
        &[
            ("delete the tax return", "tax return, Move to Trash, Yes, done"),
            ("rename notes.txt to old.txt", "notes.txt, Rename, New name, type old.txt, OK, done"),
            ("open notes.txt", "double notes.txt, done"),
            ("delete the holiday photos", "none"),
        ],
    );
}

#[test]
fn a_row_has_a_menu_of_its_own() {
    let layout = "Budget | button:More\nMinutes | button:More\nMore> menu_item:Duplicate\nMore> menu_item:Delete";
    check(
        layout,
        &[
            ("delete the minutes", "Minutes, More@2.2, Delete, done"),
            ("click Duplicate for Budget", "More@1.2, Duplicate, done"),
        ],
    );
}

#[test]
fn a_form_is_filled_from_what_the_screen_shows() {
    check(
        "Town | Leeds\nPhone | 555 0100\nFloor | 3\ntext_field:Phone\ntext_field:Town\nbutton:Save",
        &[(
            "fill in the form from the table and save when done",
            "Phone@4.1, type 555 0100, Town@5.1, type Leeds, Save, done",
        )],
    );
}

#[test]
fn everyday_wordings_come_to_the_plain_ones() {
    check(
        "button:Reply | button:Forward | button:Delete | button:Mark as unread | button:Star | button:Cancel",
        &[
            ("get rid of this message please", "Delete, done"),
            ("throw it away", "Delete, done"),
            ("pass this on", "Forward, done"),
            ("write back to them", "Reply, done"),
            ("mark it as unread", "Mark as unread, done"),
            ("mark this message as important", "Star, done"),
            ("cancel, I don't want to delete it", "Cancel, done"),
            ("I don't want to delete it", "none"),
        ],
    );
    check(
        "Jazz night | $24 | button:Reserve\nFolk trio | $15 | button:Reserve\nbutton:Join the waiting list",
        &[
            ("reserve a seat for the folk trio", "Reserve@2.3, done"),
            ("put me on the waiting list", "Join the waiting list, done"),
            ("sign me up for the waiting list", "Join the waiting list, done"),
        ],
    );
    check(
        "Tent | button:Add to basket\nSleeping bag | button:Add to basket\nspin_button:Quantity=1\nradio:Standard delivery+checked\nradio:Express delivery",
        &[
            ("put the sleeping bag in my cart", "Add to basket@2.2, done"),
            ("increase the quantity to 3", "Quantity, type 3, done"),
            ("go with express delivery instead", "Express delivery, done"),
            ("I want express shipping", "Express delivery, done"),
        ],
    );
    check(
        "text_field:Name\ntext_field:Email\ndropdown:Language=English\nLanguage> list_item:German\n\
         checkbox:Weekly summary+checked\ncheckbox:Cars\ncheckbox:Cooking",
        &[
            ("my name is Ada and my email is ada@example.org", "Name, type Ada, Email, type ada@example.org, done"),
            ("switch the language to German", "Language, German, done"),
            ("the language should be German", "Language, German, done"),
            ("stop sending me the weekly summary", "Weekly summary, done"),
            ("opt out of the weekly summary", "Weekly summary, done"),
            ("unsubscribe from the weekly summary", "Weekly summary, done"),
            ("tick the topics related to automobiles and recipes", "Cars, Cooking, done"),
            ("type Ada in the email field", "Email, type Ada, done"),
            (
                "fill in the form with name: Ada, email: a@example.org",
                "Name, type Ada, Email, type a@example.org, press_enter, done",
            ),
            ("use Ada as the name", "Name, type Ada, done"),
            ("name: Ada, email: ada@example.org", "Name, type Ada, Email, type ada@example.org, done"),
            ("fill the name field with Ada", "Name, type Ada, done"),
            (
                "enter Ada for the name and ada@example.org for the email",
                "Name, type Ada, Email, type ada@example.org, done",
            ),
            ("in the Email field, type ada@example.org", "Email, type ada@example.org, done"),
            ("fill in Ada as the name", "Name, type Ada, done"),
            ("make sure Cars is ticked", "Cars, done"),
            ("make sure the weekly summary is enabled", "done"),
        ],
    );
}

#[test]
fn closing_without_saving_answers_the_prompt_with_no() {
    check(
        "button:Close\nClose> Save the changes?\nClose> button:Yes | button:No",
        &[("close without saving", "Close, No, done")],
    );
}

#[test]
fn a_sum_is_spelt_out_on_a_keypad() {
    check(
        "button:1 | button:2 | button:3 | button:4 | button:5 | button:6 | button:7 | button:8 | button:9 | button:0\n\
         button:+ | button:- | button:× | button:÷ | button:=",
        &[("what is 11 times 7?", "1, 1, ×, 7, =, done"), ("subtract 2 from 9", "9, -, 2, =, done")],
    );
}

#[test]
fn a_click_that_changed_nothing_is_no_evidence_of_done() {
    let mut screen = Screen::new("click Publish", "button:Publish");
    assert_eq!(screen.run(), "Publish, done");
    screen.state.history[0].changed = false;
    assert_eq!(screen.run(), "none");
}

#[test]
fn a_label_that_was_refused_is_not_replaced_by_one_like_it() {
    let mut screen = Screen::new("choose Large", "list_item:Large\nlist_item:Very large");
    assert_eq!(screen.run(), "Large, done");
    screen.state.history[0].problem = Some("covered".into());
    screen.state.history.push(screen.state.history[0].clone());
    assert_eq!(screen.run(), "none");
}

#[test]
fn a_site_is_opened_in_the_browser() {
    let mut screen = Screen::new("go to wikipedia", "button:Print");
    let site = |name: &str| clicker_screen::Site { name: name.into(), url: Some(format!("https://{name}.org/")) };
    screen.state.sites = vec![site("openstreetmap"), site("wikipedia")];
    assert_eq!(screen.run(), "use_browser wikipedia, done");
    screen.state.url = Some("https://example.org/".into());
    assert_eq!(screen.run(), "none");
}

#[test]
fn the_lines_that_bear_on_a_question_come_with_their_row() {
    let mut screen = Screen::new("what is the delivery date?", "Order total | $40\nDelivery date | 3 May");
    assert_eq!(clicker_models::bearing_lines(&screen.state), ["Delivery date  3 May"]);
    assert_eq!(screen.run(), "done");
}

#[test]
fn fitting_learns_what_the_labels_say_and_shows_it_on_goals_held_out() {
    // These users want nothing explored.
    let example = |n| Example {
        state: Screen::new(&format!("open the quarterly thing {n}"), "tab:Home+selected | tab:Garden").state,
        right: vec![(Kind::None, None)],
    };
    let examples: Vec<_> = (0..100).map(example).collect();
    let fitted = screen::CLASSIFIER.fit(Weights::unfitted(), &examples);
    let right = |answers: &[_]| examples.iter().zip(answers).filter(|(example, it)| example.is_answered_by(it)).count();
    assert_eq!((right(&fitted.before), right(&fitted.held_out)), (0, 100));
}

#[test]
fn the_shares_of_an_option_add_up_to_its_score_and_a_cold_decision_equals_a_warm_one() {
    let state = Screen::new("get in touch", "link:Contact us | link:Careers").state;
    let decision = screen::CLASSIFIER.choose(&state);
    assert_eq!(screen::CLASSIFIER.choose(&state), decision);
    let best = &decision.why.unwrap().options[0];
    assert_eq!(best.label.as_deref(), Some("link 'Contact us'"));
    assert!(best.shares.iter().any(|share| share.feature == "meaning" && share.share > 0.0));
    assert!((best.shares.iter().map(|share| share.share).sum::<f64>() - best.score).abs() < 1e-9);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_goal_gives_a_distribution(
        goal in "((click|type|set|find|save|search|the|to|in|by|with|and|then|it|on|all|3rd|named|starts with|File|[,.>\"']|\\PC{1,3}) ?){0,12}"
    ) {
        let state = Screen::new(&goal, MENUS).state;
        let answers = screen::CLASSIFIER.choose(&state).probabilities;
        prop_assert!((answers.kind.0.values().sum::<f64>() - 1.0).abs() < 1e-9);
        clicker_models::field_text(&state);
    }
}
