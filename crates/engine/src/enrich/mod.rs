//! Works out in code what a large model would have inferred from the picture, and puts it into words.

mod cards;
mod rows;

use std::collections::HashMap;

use clicker_screen::{DateFact, Flag, Item, Rect, Role, Scene, Size, Tree, dates};

use crate::text::{shorten, tidy};

pub fn enrich(items: &mut [Item], offscreen: &mut [Item], scene: &Scene) {
    let groups = groups(&scene.tree);
    let all: Vec<_> = items.iter().chain(&*offscreen).cloned().collect();
    let dates: Vec<_> = all.iter().map(|item| dates::first_in(&item.text, scene.clock)).collect();
    for ((at, item), row) in items.iter_mut().chain(&mut *offscreen).enumerate().zip(rows::rows(&all, scene)) {
        item.date = dates[at].or_else(|| row.iter().find_map(|&beside| dates[beside]));
        item.row = row.iter().map(|&beside| shorten(&all[beside].text, 80)).collect();
        item.group = item.node.and_then(|node| groups[node as usize].clone()).filter(|group| *group != item.text);
    }
    write_facts(items, offscreen, scene.size);
}

/// Puts each item's row, date, state and place into words.
pub fn write_facts(items: &mut [Item], offscreen: &mut [Item], size: Size) {
    let mut groups_by_text: HashMap<String, Vec<Option<String>>> = HashMap::new();
    for item in items.iter().chain(offscreen.iter()) {
        groups_by_text.entry(item.text.to_lowercase()).or_default().push(item.group.clone());
    }
    for item in items.iter_mut().chain(offscreen) {
        let namesakes = &groups_by_text[&item.text.to_lowercase()];
        let is_ambiguous = namesakes.len() > 1 || item.text.is_empty();
        let mut facts = Vec::new();
        if is_ambiguous && !item.row.is_empty() {
            let quoted: Vec<_> = item.row.iter().take(4).map(|text| format!("'{}'", shorten(text, 48))).collect();
            facts.push(format!("in the row of {}", quoted.join(", ")));
        }
        if namesakes.iter().any(|group| *group != item.group) {
            facts.extend(item.group.iter().map(|group| format!("under '{group}'")));
        }
        facts.extend(item.date.map(date_in_words));
        facts.extend(state_in_words(item));
        facts.extend(place_in_words(item, size));
        item.facts = facts;
    }
}

/// For each node, the name of the innermost named container around it or of the heading that it follows in there.
fn groups(tree: &Tree) -> Vec<Option<String>> {
    use Role::*;
    let name = |at: usize| Some(shorten(&tidy(&tree.nodes[at].name), 60)).filter(|name| !name.is_empty());
    let mut heading = None;
    let group = |at: usize| {
        let names_its_content = |&up: &usize| {
            let role = tree.nodes[up].role;
            matches!(role, Dialog | Dropdown | Group | List | Menu | MenuItem | ScrollPane | Table | TreeItem)
                && name(up).is_some()
        };
        let container = tree.ancestors(at).find(names_its_content);
        let page = tree.ancestors(at).find(|&up| tree.nodes[up].role == Document);
        let group = container.max(heading.filter(|&(_, its_page)| its_page == page).map(|(heading, _)| heading));
        if tree.nodes[at].role == Heading {
            heading = Some((at, page));
        }
        group.and_then(name)
    };
    (0..tree.nodes.len()).map(group).collect()
}

fn date_in_words(DateFact { date, days_from_today, ambiguous }: DateFact) -> String {
    let distance = match days_from_today {
        0 => "today".to_owned(),
        1 => "tomorrow".to_owned(),
        -1 => "yesterday".to_owned(),
        days @ 2.. => format!("in {days} days"),
        days => format!("{} days ago", -days),
    };
    format!("{date}, {distance}{}", if ambiguous { ", ambiguous: day and month read by the locale" } else { "" })
}

fn state_in_words(item: &Item) -> Vec<String> {
    let is_tick = matches!(item.role, Role::Checkbox | Role::Radio | Role::Toggle);
    let states = [
        (item.is(Flag::Checked), "checked"),
        (is_tick && !item.is(Flag::Checked), "not checked"),
        (item.is(Flag::Selected), "selected"),
        (item.is(Flag::Expanded), "expanded"),
        (item.is(Flag::Expandable) && !item.is(Flag::Expanded), "collapsed"),
        (item.is(Flag::Disabled), "disabled"),
        (item.is(Flag::Covered), "under a popup"),
    ];
    let value = item.value.as_deref().map(tidy).map(|value| match value.as_str() {
        "" => "empty".to_owned(),
        value => format!("holds '{}'", shorten(value, 80)),
    });
    states.into_iter().filter(|&(holds, _)| holds).map(|(_, state)| state.to_owned()).chain(value).collect()
}

fn place_in_words(item: &Item, size: Size) -> Option<String> {
    let (frame, centre) = (Rect::of((size.width, size.height)), item.bounds.centre());
    if item.is(Flag::Offscreen) {
        let is_known = !item.bounds.is_empty() && !frame.contains(centre);
        return is_known.then(|| if centre.y < 0 { "above the view" } else { "below or beside the view" }.to_owned());
    }
    let third = |at: i32, length: i32| (3 * at / length.max(1)).clamp(0, 2) as usize;
    let places =
        [["top left", "top", "top right"], ["left", "centre", "right"], ["bottom left", "bottom", "bottom right"]];
    Some(places[third(centre.y, frame.height)][third(centre.x, frame.width)].to_owned())
}
