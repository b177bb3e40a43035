//! Finds the secrets of one screen in its pixels, tree and QR codes, and says which boxes to paint.

use std::ops::Range;

use clicker_screen::{Flag, Line, Node, Reading, Rect, Role, Scene};

use super::known::Known;
use super::layout::{Layout, Secret};
use super::qr::Code;
use super::{Finding, Labels, fields, rules, shape};

pub const PRIVATE_FIELD: &str = "private-field";
const UNREADABLE_QR: &str = "unreadable-qr-code";

/// A text of the tree or the window, with the box that it is drawn in. That is empty if it is not drawn.
struct Text<'a> {
    text: &'a str,
    bounds: Rect,
    /// It does not run on into the next, as in a table's cell.
    apart: bool,
}

impl Text<'_> {
    fn gap_before(&self, next: &Self) -> char {
        let (here, next) = (self.bounds, next.bounds);
        match next.y.saturating_sub(here.bottom()) {
            _ if self.apart => '\t',
            _ if next.is_level_with(here) => ' ',
            gap if gap <= here.height.min(next.height) / 2 => '\n',
            _ => '\t',
        }
    }
}

/// Teaches `known` the secrets that it finds, in each spelling that they have here.
pub fn screen(scene: &Scene, labels: &Labels, readings: &[Reading], codes: &[Code], known: &mut Known) -> Vec<Finding> {
    let texts = texts(scene);
    let gap = |index: usize| texts.get(index + 1).map_or('\t', |next| texts[index].gap_before(next));
    let tree = Layout::of_sequence(texts.iter().enumerate().map(|(index, text)| (text.text, gap(index))));
    let pixels = readings.iter().map(|reading| Layout::of_lines(&reading.lines));
    let layouts: Vec<_> = [tree].into_iter().chain(pixels).collect();

    let mut boxes = Boxes::default();
    let mut secrets: Vec<_> = layouts.iter().map(|layout| layout.secrets(rules::find)).collect();
    secrets.iter().flatten().for_each(|secret| known.learn_unless_word(secret.rule, &secret.body));
    for code in codes {
        boxes.extend(judge_code(code, known).map(|rule| (rule, code.bounds)));
    }
    for (at, node) in (0..).zip(&scene.tree.nodes) {
        let label = labels.get(&at).map_or("", String::as_str);
        if let Some(value) =
            node.value.as_deref().filter(|value| is_entered(value) && fields::holds_secret(node, label))
        {
            known.learn(PRIVATE_FIELD, value);
            boxes.push((PRIVATE_FIELD, drawn(node)));
        }
    }
    // What one source gave away is now looked for in all, where it may be spelt otherwise or have no label.
    for (layout, secrets) in layouts.iter().zip(&mut secrets).filter(|_| !known.is_empty()) {
        secrets.extend(layout.secrets(|text| known.find(text)));
    }
    let respelt = secrets.iter().flatten().filter(|secret| shape::is_scrambled(&secret.body));
    respelt.for_each(|secret| known.learn(secret.rule, &secret.body));

    let mut read = Vec::new();
    for (index, (reading, secrets)) in readings.iter().zip(&secrets[1..]).enumerate() {
        for (rule, line, characters) in parts(secrets) {
            let bounds = box_in_line(&reading.lines[line], &characters);
            boxes.push((rule, bounds));
            read.extend((index == 0).then_some((bounds, characters.len())));
        }
    }
    for in_text in parts(&secrets[0]).chunk_by(|a, b| a.1 == b.1) {
        // Where OCR has placed all its secrets, give or take a slip, the rest of a paragraph or terminal can stay.
        // Otherwise the whole node goes.
        let (rule, bounds) = (in_text[0].0, texts[in_text[0].1].bounds);
        let due: usize = in_text.iter().map(|(.., characters)| characters.len() - characters.len() / 20).sum();
        let here = read.iter().filter(|(part, _)| bounds.contains(part.centre()));
        if here.map(|(_, count)| count).sum::<usize>() < due {
            boxes.push((rule, bounds));
            let words = readings.iter().flat_map(|reading| &reading.lines).flat_map(|line| &line.words);
            let misread = words.filter(|word| bounds.contains(word.bounds.centre()) && shape::is_scrambled(&word.text));
            misread.for_each(|word| known.learn(rule, &word.text));
        }
    }
    findings(boxes)
}

type Boxes = Vec<(&'static str, Rect)>;

/// Each rule, piece and run of characters once, however many passages led to it.
fn parts(secrets: &[Secret]) -> Vec<(&'static str, usize, Range<usize>)> {
    let all =
        secrets.iter().flat_map(|secret| secret.parts.iter().map(|(piece, at)| (secret.rule, *piece, at.clone())));
    let mut all: Vec<_> = all.enumerate().collect();
    all.sort_by_key(|(_, (_, piece, at))| (*piece, at.start));
    all.dedup_by(|(order, (rule, piece, at)), (kept_order, (kept_rule, kept_piece, kept))| {
        let overlaps = piece == kept_piece && at.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(at.end);
            (*kept_order, *kept_rule) = (*kept_order, *kept_rule).min((*order, rule));
        }
        overlaps
    });
    all.into_iter().map(|(_, part)| part).collect()
}

/// One finding for each place, and one with no box for each rule that matched only where nothing is drawn.
fn findings(mut boxes: Boxes) -> Vec<Finding> {
    boxes.sort_by_key(|(_, bounds)| bounds.is_empty());
    let mut findings: Vec<Finding> = Vec::new();
    for (rule, bounds) in boxes {
        let same = |finding: &&mut Finding| match bounds.is_empty() {
            true => finding.rule == rule,
            false => bounds.share_in(finding.bounds).max(finding.bounds.share_in(bounds)) > 0.8,
        };
        match findings.iter_mut().find(same) {
            Some(finding) if !bounds.is_empty() => finding.bounds = finding.bounds.union(bounds),
            Some(_) => {}
            None => findings.push(Finding { rule: rule.to_owned(), bounds }),
        }
    }
    findings
}

fn judge_code(code: &Code, known: &mut Known) -> Option<&'static str> {
    let Some(payload) = code.payload.as_deref().map(shape::fold) else { return Some(UNREADABLE_QR) };
    let hits = rules::find(&payload);
    hits.iter().for_each(|hit| known.learn(hit.rule, &payload[hit.body..hit.span.end]));
    hits.into_iter().chain(known.find(&payload)).next().map(|hit| hit.rule)
}

/// As opposed to empty, or shown as dots.
fn is_entered(value: &str) -> bool {
    value.contains(char::is_alphanumeric)
}

fn drawn(node: &Node) -> Rect {
    // The name of a window or a page is its title, which is not what fills its box.
    let undrawn = node.is(Flag::Offscreen) || matches!(node.role, Role::Window | Role::Document | Role::Dialog);
    if undrawn { Rect::default() } else { node.bounds }
}

fn texts(scene: &Scene) -> Vec<Text<'_>> {
    let nodes = &scene.tree.nodes;
    let shown = nodes.iter().flat_map(|node| {
        let apart = node.role == Role::Cell;
        [&node.name].into_iter().chain(&node.value).map(move |text| Text { text, bounds: drawn(node), apart })
    });
    let mut texts: Vec<_> = shown.filter(|text| !text.text.trim().is_empty()).collect();
    // A link or a cell repeats the text inside it, whose box is the tighter.
    texts.dedup_by(|inner, outer| {
        let repeats = inner.text == outer.text && inner.bounds.share_in(outer.bounds) > 0.9;
        if repeats {
            outer.bounds = inner.bounds;
        }
        repeats
    });

    let details =
        nodes.iter().flat_map(|node| [&node.description].into_iter().chain(node.attributes.get("placeholder")));
    let unseen = [&scene.window.title].into_iter().chain(&scene.url).chain(&scene.tree.url).chain(details);
    let unseen = unseen.chain(scene.tree.pruned.iter().map(|node| &node.name)).filter(|text| !text.is_empty());
    // An empty text between them keeps each from being read as the rest of the one before.
    texts.extend(unseen.flat_map(|text| ["", text]).map(|text| Text { text, bounds: Rect::default(), apart: true }));
    texts
}

/// The whole words that these characters touch, with a margin for what OCR cut close.
fn box_in_line(line: &Line, characters: &Range<usize>) -> Rect {
    let solid = |count: usize| line.text.chars().take(count).filter(|letter| !letter.is_whitespace()).count();
    let (start, end) = (solid(characters.start), solid(characters.end));
    let (mut left, mut right) = (line.bounds.x, line.bounds.right());
    let mut at = 0;
    for word in &line.words {
        let next = at + word.text.chars().count();
        if next <= start {
            left = word.bounds.right().min(right);
        } else if at >= end {
            right = word.bounds.x.max(left);
            break;
        }
        at = next;
    }
    let height = line.bounds.height;
    let margin = |at_edge: bool| if at_edge { height / 2 } else { 1 };
    let (left, right) = (left - margin(left == line.bounds.x), right + margin(right == line.bounds.right()));
    Rect::from_edges(left, line.bounds.y, right, line.bounds.bottom()).inflate(0, 1 + height / 8)
}
