//! Goals about the rows of a list: which, how many, and by what measure.

use crate::check;

const POSTS: &str = "ann | Slugs again | 4 likes | button:Like | button:Delete
    bob | Honey for sale | 31 likes | button:Like | button:Delete
    ann | Spare seedlings | 17 likes | button:Like | button:Delete";

#[test]
fn a_deed_is_done_to_all_or_to_as_many_as_are_asked_for() {
    check(
        POSTS,
        &[
            ("like all posts by ann", "Like@1.4, Like@3.4, scroll_down, done"),
            ("like the first two posts", "Like@1.4, Like@2.4, done"),
            ("delete two of the posts from ann", "Delete@1.5, Delete@3.5, done"),
            ("like 3 posts by ann", "Like@1.4, Like@3.4, scroll_down, none"),
            ("delete the second to last post", "Delete@2.5, done"),
        ],
    );
}

#[test]
fn adding_two_of_a_thing_presses_its_button_twice() {
    check(
        "Tent | $90 | button:Add to basket\nTorch | $12 | button:Add to basket\nlink:Basket",
        &[("add two of the cheapest thing to the basket", "Add to basket@2.3, Add to basket@2.3, done")],
    );
}

#[test]
fn a_most_or_a_least_is_read_from_the_column_or_the_text_that_names_it() {
    check(POSTS, &[("like the post with the most likes", "Like@2.4, done")]);
    check(
        "column_header:Part | column_header:Stock | column_header:Weight
        cell:Hinge | cell:120 | cell:2 kg | button:Reorder
        cell:Dowel | cell:300 | cell:12 g | button:Reorder
        cell:Knob | cell:8 | cell:900 g | button:Reorder",
        &[
            ("reorder the part with the lowest stock", "Reorder@4.4, done"),
            ("reorder the heaviest part", "Reorder@2.4, done"),
            ("reorder the second lightest one", "Reorder@4.4, done"),
            ("what is the weight of the dowel?", "done"),
        ],
    );
}

#[test]
fn nothing_is_deleted_for_being_the_newest_of_another_sort() {
    check(
        "Your bill | 29 Dec 2026 | button:Delete\nBooks are due | 2 Jan 2027 | button:Delete",
        &[
            ("get rid of the newest message", "Delete@2.3, done"),
            ("delete yesterday's message", "scroll_down, none"),
            ("get rid of the newest newsletter", "none"),
        ],
    );
}

#[test]
fn one_button_for_a_list_gets_the_rows_that_are_meant_and_no_others() {
    check(
        "button:Archive\ncheckbox:Select+checked | link:Minutes\ncheckbox:Select | link:Budget\ncheckbox:Select | link:Plan",
        &[("archive Budget and Plan", "Select@2.1, Select@3.1, Select@4.1, Archive, done")],
    );
}

#[test]
fn a_deed_with_no_control_is_not_done_with_another_in_the_same_row() {
    check(
        "checkbox:Book a dentist visit | button:Duplicate\ncheckbox:Buy milk | button:Duplicate",
        &[("postpone the dentist", "none"), ("mark Buy milk as done", "Buy milk, done")],
    );
}

#[test]
fn with_names_a_row_where_each_row_has_the_deed_and_is_never_typed_into_some_other_form() {
    check(
        "tab:Visits+selected | tab:Profile
        Dr Okafor | $45 | button:Book\nDr Patel | $65 | button:Book
        Profile> text_field:Full name | button:Update profile",
        &[("book an appointment with dr patel", "Book@3.3, done")],
    );
}
