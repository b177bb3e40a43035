//! Live captures: each source of text, and what happens when screening cannot be trusted.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use clicker_screen::{Flag, Item, Node, Observation, OcrKind, Reading, Rect, Role, State};
use clicker_vision::Error;
use clicker_vision::guard::{Guard, MASK, Screener};
use clicker_vision::ocr::{Content, Ocr};
use image::RgbImage;

use crate::samples::{leaks, secret};
use crate::{Scripted, blank, captured, guard_reading, guard_with, reading};

fn with_nodes(nodes: Vec<Node>) -> Observation {
    let mut observation = captured(blank());
    observation.scene.tree.nodes = nodes;
    observation
}

fn node(name: &str, bounds: Rect) -> Node {
    Node { role: Role::Text, name: name.into(), bounds, ..Default::default() }
}

/// What a classifier would be told of items with these texts.
fn items(screener: &Screener, texts: &[&str]) -> Vec<String> {
    let items = texts.iter().map(|text| Item { text: (*text).into(), ..Default::default() }).collect();
    let state = screener.text(&State { items, ..Default::default() }).unwrap();
    state.items.iter().map(|item| item.text.clone()).collect()
}

fn is_painted(screener: &Screener, x: u32, y: u32) -> bool {
    screener.image().unwrap()[(x, y)].0 != [255; 3]
}

#[test]
fn a_wrapped_secret_is_masked_in_every_part_and_its_neighbours_stay() {
    let token = secret("ghp_{a36}");
    for cut in [4, 9, 20, 37] {
        let (first, rest) = (format!("Your token {}", &token[..cut]), format!("{} expires soon", &token[cut..]));
        let lines =
            [(10, 10, "Sidebar"), (200, 10, &*first), (10, 28, "Profile"), (200, 28, &*rest), (200, 60, "Copy")];
        let screener = guard_reading(&lines).screener(captured(blank()));
        let after = items(&screener, &[&rest, "Profile", "Copy"]);
        assert_eq!(after, ["[masked] expires soon", "Profile", "Copy"], "cut at {cut}");
        assert!(cut == 4 || items(&screener, &[&first]) == ["Your token [masked]"]);
        assert!(is_painted(&screener, 300, 15) && is_painted(&screener, 205, 35));
        assert!(!is_painted(&screener, 210, 15) && !is_painted(&screener, 20, 35) && !is_painted(&screener, 210, 66));
    }
}

#[test]
fn a_card_split_over_boxes_and_a_value_far_from_its_label_are_found() {
    let key = secret("{h32}");
    let lines = [
        (10, 10, "5555"),
        (55, 10, "5555"),
        (100, 10, "5555"),
        (145, 10, "4444"),
        (10, 99, "API key"),
        (300, 99, &key),
    ];
    let screener = guard_reading(&lines).screener(captured(blank()));
    assert_eq!(items(&screener, &["5555", "4444", "API key", &key]), [MASK, MASK, "API key", MASK]);
    assert_eq!(screener.findings().unwrap().len(), 5);
}

#[test]
fn a_table_of_numbers_is_no_card() {
    let cells = ["5555", "5555", "5555", "4444"].into_iter().zip(0..);
    let across: Vec<_> = cells.clone().map(|(text, column)| (10 + 90 * column, 10, text)).collect();
    let down: Vec<_> = cells.clone().map(|(text, row)| (500, 100 + 18 * row, text)).collect();
    let nodes = cells.map(|(text, at)| Node { role: Role::Cell, ..node(text, Rect::new(90 * at, 0, 90, 30)) });
    let screener = guard_reading(&[across, down].concat()).screener(with_nodes(nodes.collect()));
    assert_eq!(screener.findings().unwrap(), []);
}

#[test]
fn a_secret_that_only_the_tree_has_is_masked_and_its_node_painted() {
    let token = secret("sk-{a48}");
    let field = Node { value: Some(token.clone()), ..node("Notes", Rect::new(100, 100, 200, 30)) };
    let screener = guard_reading(&[]).screener(with_nodes(vec![field]));
    let observation = screener.observation().unwrap();
    assert_eq!(observation.scene.tree.nodes[0].value.as_deref(), Some(MASK));
    assert!(observation.frame[(150, 110)].0 != [255; 3] && observation.frame[(150, 140)].0 == [255; 3]);
    assert!(!leaks(&token, &serde_json::to_string(&screener.findings().unwrap()).unwrap()));
}

#[test]
fn a_secret_split_over_nodes_is_masked_in_each() {
    let token = secret("ghp_{a36}");
    let parts = [&token[..12], &token[12..26], &token[26..]];
    let nodes = parts.iter().zip(0..).map(|(part, at)| node(part, Rect::new(120 * at, 0, 120, 20)));
    let screener = guard_reading(&[]).screener(with_nodes(nodes.collect()));
    assert_eq!(items(&screener, &parts), [MASK; 3]);
    assert_eq!(screener.findings().unwrap().len(), 3);
}

#[test]
fn only_the_secret_is_painted_in_a_large_node_that_ocr_could_read() {
    let line = secret("export KEY=ghp_{a36}");
    let terminal = node(&format!("$ ls\nnotes\n{line}\n$"), Rect::new(0, 0, 1000, 400));
    let screener = guard_reading(&[(10, 10, "notes"), (10, 28, &line)]).screener(with_nodes(vec![terminal]));
    assert!(is_painted(&screener, 200, 35) && !is_painted(&screener, 20, 12) && !is_painted(&screener, 500, 300));
}

#[test]
fn a_node_is_painted_whole_when_ocr_placed_only_one_of_its_secrets() {
    let (read, unread) = (secret("sk-{a48}"), secret("AKIA{u16}"));
    let terminal = node(&format!("{read}\nand then\n{unread}"), Rect::new(0, 0, 1000, 400));
    assert!(is_painted(&guard_reading(&[(10, 10, &read)]).screener(with_nodes(vec![terminal])), 500, 300));
}

#[test]
fn titles_and_addresses_are_masked_and_painted_where_they_show() {
    let body = secret("{a32}");
    let mut observation =
        with_nodes(vec![Node { role: Role::Window, ..node(&format!("token={body}"), Rect::of((1000, 400))) }]);
    observation.scene.window.title = format!("{body} - Browser");
    observation.scene.url = Some(format!("https://example.com/?token={body}"));
    let screener = guard_reading(&[(10, 10, &body[..14])]).screener(observation);
    let scene = &screener.observation().unwrap().into_inner().scene;
    assert_eq!(scene.window.title, "[masked] - Browser");
    assert_eq!(scene.url.as_deref(), Some("https://example.com/?token=[masked]"));
    assert!(is_painted(&screener, 50, 15) && !is_painted(&screener, 500, 300));
}

#[test]
fn a_secret_is_masked_in_the_spelling_of_the_source_that_slipped() {
    let body = secret("{a36}");
    let (exact, slipped) = (format!("ghp_{body}"), format!("yno-{}#{}", &body[..17], &body[18..]));
    let place = Rect::new(10, 10, 330, 14);
    let by_tree = guard_reading(&[(10, 10, &slipped)]).screener(with_nodes(vec![node(&exact, place)]));
    assert_eq!(items(&by_tree, &[&slipped]), [MASK]);
    assert!(!leaks(&body, &serde_json::to_string(&by_tree.reading().unwrap()).unwrap()));

    let by_ocr = guard_reading(&[(10, 10, "Password: Wint3r-Gardem!")]);
    let by_ocr = by_ocr.screener(with_nodes(vec![node("Wint3r-Garden!", Rect::new(90, 10, 120, 14))]));
    assert_eq!(items(&by_ocr, &["Wint3r-Garden!", "Winter garden tours"]), [MASK, "Winter garden tours"]);
}

#[test]
fn what_a_private_field_holds_is_masked_whatever_it_looks_like() {
    let field = |name, value: &str, y| Node {
        value: Some(value.into()),
        flags: [Flag::Editable].into(),
        ..node(name, Rect::new(10, y, 200, 20))
    };
    let fields = vec![field("Password", "opensesame", 10), field("CVC", "737", 50), field("Town", "Lisbon", 90)];
    let screener = guard_reading(&[]).screener(with_nodes(fields));
    assert_eq!(items(&screener, &["opensesame", "737", "Lisbon", "17370"]), [MASK, MASK, "Lisbon", "17370"]);
    assert!(is_painted(&screener, 20, 20) && is_painted(&screener, 20, 60) && !is_painted(&screener, 20, 100));
}

#[test]
fn a_text_area_is_masked_if_it_is_named_for_a_secret_and_not_if_it_speaks_of_one() {
    let area = |name, value: &str, y| Node {
        value: Some(value.into()),
        flags: [Flag::Editable, Flag::Multiline].into(),
        ..node(name, Rect::new(10, y, 200, 20))
    };
    let areas =
        vec![area("Password", "purple monkey dish", 10), area("Describe your password problem", "It broke", 90)];
    let screener = guard_reading(&[]).screener(with_nodes(areas));
    assert_eq!(items(&screener, &["purple monkey dish", "It broke"]), [MASK, "It broke"]);
    assert!(is_painted(&screener, 20, 20) && !is_painted(&screener, 20, 100));
}

#[test]
fn a_secret_that_spells_a_name_in_the_data_does_not_stop_the_run() {
    for word in ["window", "text", "button", "0000"] {
        let guard = guard_reading(&[]);
        guard.keep_secret(word);
        let screener = guard.screener(captured(blank()));
        let item = Item { role: Role::Button, text: format!("is {word}"), ..Default::default() };
        let state = screener.text(&State { items: vec![item], ..Default::default() }).unwrap();
        assert_eq!((state.items[0].role, &*state.items[0].text), (Role::Button, "is [masked]"));
    }
}

#[test]
fn history_is_masked_even_if_its_screen_was_never_screened() {
    let key = secret("{a32}");
    let guard = guard_reading(&[]);
    drop(guard.screener_with_reading(captured(blank()), reading(&[(10, 10, "API key"), (10, 30, &key)]), []));
    assert_eq!(items(&guard.screener(captured(blank())), &[&key[5..20]]), [MASK]);
}

#[test]
fn a_screen_is_read_once_and_only_when_it_is_needed() {
    struct Counting(AtomicUsize);
    impl Ocr for Counting {
        fn kind(&self) -> OcrKind {
            OcrKind::Ppocr
        }
        fn read(&self, _: &RgbImage, _: Content) -> clicker_vision::Result<Reading> {
            self.0.fetch_add(1, Ordering::Relaxed);
            Ok(Reading::default())
        }
    }
    let ocr = Arc::new(Counting(AtomicUsize::new(0)));
    let screener = guard_with(ocr.clone(), false).screener(captured(blank()));
    assert_eq!(ocr.0.load(Ordering::Relaxed), 0);
    assert_eq!(*screener.clone().image().unwrap(), blank());
    screener.observation().unwrap();
    assert_eq!(ocr.0.load(Ordering::Relaxed), 1);
}

#[test]
fn with_ocr_missing_failing_or_panicking_nothing_passes() {
    struct Broken(fn() -> clicker_vision::Result<Reading>);
    impl Ocr for Broken {
        fn kind(&self) -> OcrKind {
            OcrKind::Ppocr
        }
        fn read(&self, _: &RgbImage, _: Content) -> clicker_vision::Result<Reading> {
            self.0()
        }
    }
    for guard in [
        Guard::new(|| Err("no model".into()), true),
        guard_with(Arc::new(Broken(|| Err(Error::NoTesseract))), true),
        guard_with(Arc::new(Broken(|| panic!("out of bounds"))), true),
    ] {
        let screener = guard.screener(captured(blank()));
        assert!(matches!(screener.image(), Err(Error::Screening(_))));
        assert!(screener.text(&"hello".to_owned()).is_err() && screener.observation().is_err());
        assert!(screener.reading().is_err() && screener.findings().is_err() && guard.file(blank()).is_err());
    }
}

#[test]
fn pixels_read_by_a_weaker_engine_take_consent_and_text_does_not() {
    let weak = Arc::new(Scripted(Reading { engine: OcrKind::Tesseract, ..Default::default() }));
    let guard = guard_with(weak.clone(), false);
    let screener = guard.screener(captured(blank()));
    assert!(matches!(screener.image(), Err(Error::WeakOcr(OcrKind::Tesseract))));
    assert!(screener.observation().is_err() && guard.file(blank()).is_err());
    assert_eq!(*screener.text(&"hello".to_owned()).unwrap(), "hello");
    assert!(guard_with(weak, true).screener(captured(blank())).image().is_ok());
}

#[test]
fn a_field_is_private_by_the_label_that_perception_found_beside_it() {
    let field =
        Node { value: Some("737".into()), flags: [Flag::Editable].into(), ..node("", Rect::new(10, 10, 200, 20)) };
    let item = Item { role: Role::TextField, text: "CVV".into(), node: Some(0), ..Default::default() };
    let screener = guard_reading(&[]).screener_with_reading(with_nodes(vec![field]), reading(&[]), [&item]);
    assert_eq!(items(&screener, &["holds '737'"]), ["holds '[masked]'"]);
    assert!(is_painted(&screener, 20, 20));
}

#[test]
fn a_plain_word_is_masked_only_where_it_is_assigned() {
    let screener = guard_reading(&[(10, 10, "DB_PASSWORD=postgres"), (10, 90, "postgres")]).screener(captured(blank()));
    let after = items(&screener, &["beside 'DB_PASSWORD=postgres'", "Start postgres"]);
    assert_eq!(after, ["beside 'DB_PASSWORD=[masked]'", "Start postgres"]);
    assert!(is_painted(&screener, 140, 15) && !is_painted(&screener, 20, 95));
}

#[test]
fn a_heading_labels_a_random_value_across_a_sentence() {
    let key = secret("{a32}");
    for (heading, after) in [("API key", MASK), ("Build", &key)] {
        let lines = [(10, 10, heading), (10, 40, "It will not be shown again."), (10, 70, &key)];
        assert_eq!(items(&guard_reading(&lines).screener(captured(blank())), &[&key]), [after]);
    }
}
