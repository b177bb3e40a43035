//! What each item belongs with: the rest of its table row, list entry or card.

use std::collections::HashMap;

use clicker_screen::{Flag, Item, Rect, Role, Scene};

use super::cards;
use crate::bands::Bands;

/// A container of more items is a section, not a row.
pub const MAX_ROW: usize = 16;
const NEAREST: usize = 9;
/// How far a card goes above its button, in heights of the button.
const REACH: i32 = 6;

/// For each item, the positions in `items` of the nearest others in its row, in reading order.
pub fn rows(items: &[Item], scene: &Scene) -> Vec<Vec<usize>> {
    let tree = &scene.tree;
    // Only in a page does the order of the tree follow the layout.
    let cards = if scene.url.is_some() { cards::of(items) } else { HashMap::new() };
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let is_tool = |item: &Item| is_button(item) || item.role == Role::Checkbox || item.role.holds_value();
    items.iter().filter(|item| is_tool(item)).for_each(|item| *counts.entry(&item.text).or_default() += 1);
    let is_in_every_row = |item: &Item| is_tool(item) && counts[item.text.as_str()] > 1;
    let containers = |item: &Item| {
        let is_row = |&up: &usize| matches!(tree.nodes[up].role, Role::Row | Role::ListItem | Role::Group);
        item.node.into_iter().flat_map(|node| tree.ancestors(node as usize)).filter(is_row).collect::<Vec<_>>()
    };
    let mut members: HashMap<usize, Vec<usize>> = HashMap::new();
    for (at, item) in items.iter().enumerate() {
        containers(item).into_iter().for_each(|container| members.entry(container).or_default().push(at));
    }
    let is_placed = |item: &Item| !item.bounds.is_empty() && item.bounds.height < 2000;
    let bands = Bands::new(items.iter().map(|item| item.bounds).enumerate().filter(|&(at, _)| is_placed(&items[at])));

    let row_of = |(at, item): (usize, &Item)| {
        let is_other = |&other: &usize| other != at && !items[other].text.is_empty();
        let is_twin =
            |&other: &usize| other != at && items[other].role == item.role && wording(&items[other]) == wording(item);
        let by_tree = containers(item).into_iter().find_map(|container| {
            let (members, is_table_row) = (&members[&container], tree.nodes[container].role == Role::Row);
            let fits = is_table_row || (members.len() <= MAX_ROW && !members.iter().any(is_twin));
            // A cluster of buttons says nothing about which row it is; the text beside it does.
            let tells = members.iter().any(|other| is_other(other) && !is_button(&items[*other]));
            (fits && tells).then(|| members.clone())
        });
        let is_listed = containers(item).iter().any(|&up| tree.nodes[up].role != Role::Group);
        let card =
            cards.get(&at).filter(|card| by_tree.as_ref().is_none_or(|row| !is_listed && 2 * card.len() <= row.len()));
        let known = card.cloned().or(by_tree);
        let mut row = known.unwrap_or_else(|| {
            // A link beside a table is no part of the row that it is level with.
            let is_apart = |&other: &usize| {
                item.role == Role::Link && containers(&items[other]).iter().any(|&up| tree.nodes[up].role == Role::Row)
            };
            let level = if is_placed(item) { by_eye(items, at, &bands) } else { Vec::new() };
            level.into_iter().filter(|other| !is_apart(other)).collect()
        });
        // Boxes that stand side by side say nothing of one another.
        let is_peer = |other: &Item| item.role == Role::Checkbox && other.role == Role::Checkbox;
        row.retain(|other| is_other(other) && !is_twin(other));
        row.retain(|&other| !is_in_every_row(&items[other]) && !is_peer(&items[other]));
        // The first cell usually names the row, however far away it is.
        let first = row.first().copied();
        row.sort_by_key(|&other| (Some(other) != first, other.abs_diff(at)));
        row.truncate(NEAREST);
        row.sort_unstable();
        row
    };
    items.iter().enumerate().map(row_of).collect()
}

/// Its text, but the same for "Buy for $5" and "Buy for $12".
pub fn wording(item: &Item) -> String {
    let has_words = is_button(item) && item.text.contains(char::is_alphabetic);
    item.text.replace(|c: char| has_words && (c.is_ascii_digit() || c == '.' || c == ','), "")
}

pub fn is_button(item: &Item) -> bool {
    item.role == Role::Button || item.role == Role::Image && item.is(Flag::Pressable)
}

/// The items level with this one or, where its twins stand side by side as on cards, those above it.
fn by_eye(items: &[Item], at: usize, bands: &Bands) -> Vec<usize> {
    let item = &items[at];
    let within = |area: Rect| {
        bands.near(area).into_iter().filter(move |&other| {
            let other = &items[other];
            other.in_content == item.in_content
                && [Flag::Covered, Flag::Offscreen].iter().all(|&flag| other.is(flag) == item.is(flag))
        })
    };
    let is_beside = |other: Rect| other.is_level_with(item.bounds) && other.height <= 5 * item.bounds.height;
    // What OCR makes of a scroll bar or a border is no neighbour of a button.
    let is_speck = |other: &Item| is_button(item) && other.node.is_none() && other.text.chars().count() < 2;
    let level: Vec<_> =
        within(item.bounds).filter(|&other| is_beside(items[other].bounds) && !is_speck(&items[other])).collect();
    let twins = level.iter().filter(|&&other| items[other].text == item.text).count();
    // A strip of buttons that repeats down the page belongs to the text above it.
    // OCR may read an icon as text, so only what the tree knows counts.
    let strip: Vec<_> = level.iter().map(|&other| &items[other]).filter(|other| other.node.is_some()).collect();
    let repeats = |button: &&Item| items.iter().filter(|other| other.label() == button.label()).nth(1).is_some();
    if twins == 1 && strip.iter().all(|other| is_button(other)) && strip.iter().any(repeats) {
        let span = strip.iter().fold(item.bounds, |span, other| span.union(other.bounds));
        let column = Rect::from_edges(span.x, span.y.saturating_sub(REACH * span.height), span.right(), span.y);
        let above: Vec<_> =
            within(column).filter(|&other| items[other].bounds.intersection(column).is_some()).collect();
        let is_in_strip = |&other: &usize| strip.iter().any(|button| button.text == items[other].text);
        let card = above.rsplit(is_in_strip).next().unwrap_or_default();
        return if card.is_empty() { level } else { card.to_vec() };
    }
    if !item.role.is_control() || (twins == 1 && level.len() > 1) {
        return level;
    }
    // Its card reaches as far left as the twin before it, and holds what is level with it there.
    let twins_before = level
        .iter()
        .map(|&other| &items[other])
        .filter(|other| other.text == item.text && other.bounds.x < item.bounds.x);
    let edge = twins_before.map(|twin| twin.bounds.right()).max().unwrap_or(i32::MIN);
    let own: Vec<_> =
        level.iter().copied().filter(|&other| (edge..item.bounds.x).contains(&items[other].bounds.x)).collect();
    let left = own.iter().map(|&other| items[other].bounds.x).min().unwrap_or(item.bounds.x);
    let (right, reach) = (item.bounds.right(), REACH * item.bounds.height);
    let column = Rect::from_edges(left, item.bounds.y.saturating_sub(reach), right, item.bounds.y);
    let above: Vec<_> = within(column).filter(|&other| items[other].bounds.intersection(column).is_some()).collect();
    let card = above.rsplit(|&other| items[other].text == item.text).next().unwrap_or_default();
    if card.is_empty() && own.is_empty() { level } else { [card, &own].concat() }
}
