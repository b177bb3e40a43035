use std::sync::Arc;

use clicker_screen::{Flag, Line, Node, Point, Scene, Size, Word};
use image::{Rgb, RgbImage};
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

const LETTER: i32 = 8;

/// A made-up screen with pixels everywhere.
#[derive(Debug, Default)]
struct Screen {
    scene: Scene,
    lines: Vec<Line>,
}

impl Screen {
    fn node(
        &mut self,
        parent: Option<u32>,
        role: Role,
        name: &str,
        [x, y, w, h]: [i32; 4],
        flags: &[Flag],
    ) -> Option<u32> {
        let (name, bounds, flags) = (name.to_owned(), Rect::new(x, y, w, h), flags.iter().copied().collect());
        self.scene.tree.nodes.push(Node { parent, role, name, bounds, flags, ..Node::default() });
        Some(self.scene.tree.nodes.len() as u32 - 1)
    }

    fn text(&mut self, text: &str, x: i32, y: i32) {
        let width = |text: &str| text.chars().count() as i32 * LETTER;
        let words = text.split(' ').scan(x, |left, word| {
            let bounds = Rect::new(*left, y, width(word), 14);
            *left = bounds.right() + LETTER;
            Some(Word { text: word.to_owned(), bounds })
        });
        let (words, bounds) = (words.collect(), Rect::new(x, y, width(text), 14));
        self.lines.push(Line { text: text.to_owned(), bounds, confidence: 0.99, words, spelled: false });
    }

    fn on(&self, frame: RgbImage, goal: &str) -> Perception {
        let scene = Scene { size: Size { width: frame.width(), height: frame.height() }, ..self.scene.clone() };
        let reading = Reading { lines: self.lines.clone(), ..Reading::default() };
        Perception::new(Observation { frame: Arc::new(frame), scene }, reading, goal)
    }

    fn perceive(&self, goal: &str) -> Perception {
        let stripes = (0..=250).cycle().take(600 * 400 * 3).collect();
        self.on(RgbImage::from_raw(600, 400, stripes).unwrap(), goal)
    }

    fn listed(&self, goal: &str) -> Vec<String> {
        self.perceive(goal).items.iter().map(|item| format!("{} {}", item.source, item.label())).collect()
    }
}

#[test]
fn a_speck_that_reads_as_a_letter_is_no_item_but_a_lone_letter_and_a_small_sign_are() {
    let mut screen = Screen::default();
    for (row, text) in (0..).zip(["Plan", "Tickets", "7", "A", "."]) {
        screen.text(text, 10, 30 * row);
    }
    for line in &mut screen.lines[3..] {
        (line.bounds.width, line.bounds.height) = (6, 5);
    }
    assert_eq!(screen.listed(""), ["Plan", "Tickets", "7", "."].map(|text| format!("ocr text '{text}'")));
}

#[test]
fn one_thing_is_one_item_whichever_sensors_found_it() {
    let mut screen = Screen::default();
    let tab = screen.node(None, Role::Tab, "Orders", [10, 10, 90, 24], &[]);
    let link = screen.node(tab, Role::Link, "Orders", [12, 12, 60, 20], &[]);
    screen.node(link, Role::Text, "Orders", [14, 14, 48, 14], &[]);
    screen.text("0rders", 14, 14);
    screen.node(None, Role::Button, "Bookmark", [200, 10, 24, 24], &[]);
    screen.text("☆", 208, 14);
    screen.text("Drawn on a canvas", 10, 100);
    assert_eq!(screen.listed(""), ["ax+ocr tab 'Orders'", "ax button 'Bookmark'", "ocr text 'Drawn on a canvas'"]);

    let why = screen.perceive("").explain(Point::new(210, 20));
    assert_eq!((why.item, why.dropped[0].reason.as_str()), (Some(2), "the icon of button 'Bookmark'"));
}

#[test]
fn a_line_across_several_controls_is_shared_out_among_them() {
    let mut screen = Screen::default();
    screen.node(None, Role::MenuItem, "File", [6, 8, 40, 20], &[]);
    screen.node(None, Role::MenuItem, "Edit", [46, 8, 40, 20], &[]);
    screen.text("File Edit unsaved changes", 10, 10);
    assert_eq!(screen.listed(""), ["ax+ocr menu_item 'File'", "ax+ocr menu_item 'Edit'", "ocr text 'unsaved changes'"]);
}

#[test]
fn a_nameless_field_takes_the_label_beside_it_and_a_tick_the_one_after_it() {
    let mut screen = Screen::default();
    screen.text("City:", 10, 14);
    screen.node(None, Role::TextField, "", [80, 10, 150, 22], &[Flag::Editable]);
    screen.node(None, Role::Checkbox, "", [10, 60, 14, 14], &[]);
    screen.text("Red", 30, 60);
    screen.node(None, Role::Checkbox, "", [70, 60, 14, 14], &[]);
    screen.text("Blue", 90, 60);
    assert_eq!(screen.listed(""), ["ax+ocr text_field 'City'", "ax+ocr checkbox 'Red'", "ax+ocr checkbox 'Blue'"]);
}

#[test]
fn a_nameless_clickable_node_is_described_by_its_attributes_and_its_row() {
    let mut screen = Screen::default();
    for (y, sender) in [(10, "Kim"), (50, "Ola")] {
        screen.text(sender, 10, y);
        let icon = screen.node(None, Role::Group, "", [300, y, 16, 16], &[Flag::Pressable]).unwrap();
        screen.scene.tree.nodes[icon as usize].attributes.insert("class".into(), "trash-icon x1f".into());
    }
    let last = screen.perceive("").items.pop().unwrap();
    assert_eq!((last.text.as_str(), last.facts[0].as_str()), ("trash icon", "in the row of 'Ola'"));
}

#[test]
fn twins_are_told_apart_by_row_and_date() {
    let mut screen = Screen::default();
    screen.scene.clock.now = jiff::civil::date(2027, 1, 2).at(9, 0, 0, 0);
    for (y, event, date) in [(10, "Jazz night", "29 Jan 2027"), (50, "Quiz", "5 Jan 2027")] {
        screen.text(event, 10, y);
        screen.text(date, 200, y);
        screen.node(None, Role::Button, "Buy", [500, y - 4, 50, 22], &[]);
    }
    let option = screen.perceive("").items[2].option_text();
    assert_eq!(option, "button 'Buy' (in the row of 'Jazz night', '29 Jan 2027'; 2027-01-29, in 27 days; top right)");
}

#[test]
fn a_control_under_a_popup_is_marked_and_one_partly_under_it_shrinks() {
    let mut screen = Screen::default();
    let window = screen.node(None, Role::Window, "", [0, 0, 600, 400], &[]);
    screen.node(window, Role::Button, "Hidden", [110, 110, 60, 20], &[]);
    screen.node(window, Role::Button, "Half", [60, 150, 80, 20], &[]);
    let dialog = screen.node(window, Role::Dialog, "Cookies", [100, 100, 200, 200], &[]);
    screen.node(dialog, Role::Button, "Accept", [110, 250, 60, 20], &[]);
    let items = screen.perceive("").items;
    assert_eq!(items.iter().map(|item| item.is(Flag::Covered)).collect::<Vec<_>>(), [true, false, false]);
    assert_eq!(items[1].bounds, Rect::new(60, 150, 40, 20));
}

#[test]
fn a_control_with_no_pixels_is_off_screen_and_120_at_most_are_listed() {
    let mut screen = Screen::default();
    screen.node(None, Role::Button, "Transparent", [10, 10, 60, 20], &[]);
    for n in 0..130 {
        screen.node(None, Role::Link, &format!("Link {n}"), [10, 500 + 30 * n, 60, 20], &[]);
    }
    let seen = screen.on(RgbImage::from_pixel(600, 400, Rgb([255; 3])), "");
    assert_eq!((seen.items.len(), seen.offscreen.len(), seen.offscreen[0].text.as_str()), (0, 120, "Transparent"));
    assert!(seen.notes[0].starts_with("11 more") && seen.notes[1].contains("all one colour"));
}

#[test]
fn a_line_that_repeats_the_goal_is_dropped_but_what_a_short_goal_names_is_kept() {
    let mut screen = Screen::default();
    screen.text("$ clicker 'Save' --act", 10, 10);
    screen.text("Save", 10, 50);
    screen.text("please open the monthly", 10, 90);
    screen.text("sales report", 10, 110);
    assert_eq!(screen.listed("save")[0], "ocr text 'Save'");
    assert_eq!(screen.listed("Please open the monthly sales report.").len(), 2);
}

#[test]
fn a_button_under_its_neighbour_keeps_what_shows_but_one_under_a_banners_button_is_covered() {
    for is_neighbour in [true, false] {
        let mut screen = Screen::default();
        screen.scene.tree.url = Some("https://example.org/".into());
        let page = screen.node(None, Role::Document, "", [0, 0, 600, 400], &[]);
        screen.node(page, Role::Button, "Back", [100, 100, 50, 40], &[]);
        let holder = if is_neighbour { page } else { screen.node(page, Role::Group, "", [0, 90, 600, 90], &[]) };
        screen.node(holder, Role::Button, "Front", [104, 112, 50, 40], &[]);
        screen.text("Front", 108, 120);
        let back = screen.perceive("").items.into_iter().find(|item| item.text == "Back").unwrap();
        assert_eq!((back.is(Flag::Covered), back.bounds.height), if is_neighbour { (false, 12) } else { (true, 40) });
    }
}

#[test]
fn text_behind_a_modal_dialog_is_covered_and_a_label_read_in_pieces_is_its_ticks() {
    let mut screen = Screen::default();
    let dialog = screen.node(None, Role::Dialog, "Calendar", [100, 100, 400, 200], &[Flag::Modal]);
    screen.node(dialog, Role::Checkbox, "Start week on Monday", [110, 150, 14, 14], &[]);
    screen.text("Drafts", 10, 10);
    screen.text("Start", 130, 150);
    screen.text("week on Monday", 190, 150);
    assert_eq!(screen.listed(""), ["ocr text 'Drafts'", "ax+ocr checkbox 'Start week on Monday'"]);
    assert!(screen.perceive("").items[0].is(Flag::Covered));
}

#[test]
fn nothing_of_a_password_is_kept() {
    let mut screen = Screen::default();
    let field = screen.node(None, Role::PasswordField, "Password", [10, 10, 200, 22], &[Flag::Editable]).unwrap();
    screen.scene.tree.nodes[field as usize].value = Some("hunter2".into());
    screen.text("hunter2", 14, 14);
    let seen = screen.perceive("");
    assert_eq!(seen.items.len(), 1);
    assert!(!format!("{:?}", (&seen.items, &seen.dropped)).contains("hunter2"));
}

fn any_screen() -> impl Strategy<Value = Screen> {
    use Role::*;
    let role = prop::sample::select(vec![Button, Link, Text, Group, Cell, Row, TextField, Checkbox, Dialog, Document]);
    let flags = prop::sample::subsequence(vec![Flag::Pressable, Flag::Offscreen, Flag::Editable, Flag::Modal], 0..2);
    let nodes = prop::collection::vec(
        (prop::option::of(0..30u32), role, "[ab ]{0,6}", [-50..650, -50..450, 0..200, 0..60], flags),
        0..30,
    );
    let lines = prop::collection::vec(("[ab]{1,4}( [ab]{1,4}){0,3}", 0..400, 0..380), 0..20);
    (nodes, lines).prop_map(|(nodes, lines)| {
        let mut screen = Screen::default();
        nodes
            .into_iter()
            .for_each(|(parent, role, name, bounds, flags)| _ = screen.node(parent, role, &name, bounds, &flags));
        lines.into_iter().for_each(|(text, x, y)| screen.text(&text, x, y));
        screen
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 96, ..Default::default() })]

    #[test]
    fn every_node_and_word_ends_as_an_item_or_with_a_reason(screen in any_screen()) {
        let seen = screen.perceive("a b a b");
        let from_tree = seen.items.iter().chain(&seen.offscreen).filter(|item| item.node.is_some()).count();
        let dropped_nodes = seen.dropped.iter().filter(|dropped| dropped.source != Source::Ocr).count();
        prop_assert_eq!(from_tree + dropped_nodes, screen.scene.tree.nodes.len());

        let read = seen.items.iter().filter(|item| item.source == Source::Ocr).map(|item| &item.text);
        let read = read.chain(seen.dropped.iter().filter(|d| d.source == Source::Ocr).map(|d| &d.text));
        let words: usize = screen.lines.iter().map(|line| line.words.len()).sum();
        prop_assert_eq!(read.map(|text| text.split(' ').count()).sum::<usize>(), words);

        for (index, item) in (1..).zip(&seen.items) {
            prop_assert_eq!((item.index, item.bounds.share_in(Rect::of((600, 400)))), (index, 1.0));
        }
    }
}
