//! Lays OCR over the tree. Each word goes to the node that it lies on, so that a line running across a toolbar is
//! shared out among its buttons; what no node accounts for becomes an item of its own.

use clicker_screen::{Flag, Item, Line, Rect, Role, Source, Tree, Word};

use super::draft::{Drafts, is_target};
use super::visibility::largest_part_outside;
use crate::bands::Bands;
use crate::text::{found_in, squash};

/// No letter that stands alone among taller text is this few pixels high.
const SPECK: i32 = 6;

/// Neighbouring words of one line that lie on the same node, or on none.
struct Run {
    text: String,
    bounds: Rect,
    node: Option<usize>,
    doubtful: bool,
}

pub fn merge(drafts: &mut Drafts, lines: &[Line], tree: &Tree) {
    let bands = drafts.bands();
    let spelled: Vec<_> = drafts.all.iter().map(|draft| squash(&all_text(&draft.item))).collect();
    let mut runs = Vec::new();
    for line in lines {
        let near = bands.near(line.bounds);
        let hosts: Vec<_> = line.words.iter().map(|word| (word, host(drafts, &near, &spelled, word))).collect();
        let groups: Vec<_> = hosts.chunk_by(|a, b| a.1 == b.1).collect();
        let run = |text, bounds, node| Run { text, bounds, node, doubtful: line.is_doubtful() };
        if groups.len() < 2 {
            runs.push(run(line.text.clone(), line.bounds, hosts.first().and_then(|first| first.1)));
            continue;
        }
        runs.extend(groups.into_iter().map(|words| {
            let text = words.iter().map(|(word, _)| word.text.as_str()).collect::<Vec<_>>().join(" ");
            run(text, words.iter().fold(words[0].0.bounds, |all, (word, _)| all.union(word.bounds)), words[0].1)
        }));
    }

    let mut heights: Vec<_> = lines.iter().map(|line| line.bounds.height).collect();
    heights.sort_unstable();
    let usual = heights.get(heights.len() / 2).copied().unwrap_or_default();
    let mut seen: Vec<Vec<Rect>> = vec![Vec::new(); spelled.len()];
    for Run { text, bounds, node, doubtful } in runs {
        let reason = node.and_then(|at| {
            let item = &mut drafts.all[at].item;
            let agrees = agreement(&text, item, &spelled[at]) >= 0.5;
            seen[at].extend(agrees.then_some(bounds));
            account_for(item, &text, bounds, agrees)
        });
        let is_speck =
            node.is_none() && text.len() == 1 && !squash(&text).is_empty() && bounds.height <= SPECK.min(2 * usual / 5);
        let reason = reason.or(is_speck.then(|| "a speck, such as a rounded corner".into()));
        let is_private = node.is_some_and(|at| drafts.all[at].item.role == Role::PasswordField);
        let draft = drafts.push_text(if is_private { String::new() } else { text }, bounds, doubtful);
        drafts.all[draft].dropped = reason;
    }

    for at in 0..seen.len() {
        if drafts.all[at].is_shown() && seen[at].is_empty() {
            for cover in painted_over_by(drafts, at, &bands, &seen) {
                // A control beside it in a page ends at its box, where a popup may reach far beyond its words.
                let (cover, item) = (drafts.all[cover].item.clone(), &mut drafts.all[at].item);
                let parent = |item: &Item| tree.nodes.get(item.node? as usize)?.parent;
                let is_sibling = tree.url.is_some() && cover.role == Role::Button && parent(&cover) == parent(item);
                match largest_part_outside(item.bounds, cover.bounds)
                    .filter(|_| is_sibling && item.role == Role::Button)
                {
                    Some(part) => item.bounds = part,
                    None => item.flags.extend([Flag::Covered]),
                }
            }
        }
        aim_at_words(&mut drafts.all[at].item, &seen[at]);
    }
}

/// A browser gives each bullet, and each comma between two links, a node of its own.
pub fn drop_punctuation(drafts: &mut Drafts) {
    let is_mark = |text: &str| text.chars().count() == 1 && ".,:;•◦▪■·|".contains(text);
    let marks = drafts.shown().filter(|(_, item)| item.node.is_some() && !is_target(item) && is_mark(&item.text));
    for at in marks.map(|(at, _)| at).collect::<Vec<_>>() {
        drafts.drop(at, "only punctuation");
    }
}

fn all_text(item: &Item) -> String {
    [Some(&item.text), item.value.as_ref(), item.placeholder.as_ref()].into_iter().flatten().cloned().collect()
}

fn agreement(read: &str, item: &Item, spelled: &str) -> f64 {
    match squash(read).as_str() {
        "" => f64::from(item.text.contains(read.trim())),
        letters => found_in(letters, spelled).max(found_in(spelled, letters) - 0.25),
    }
}

/// Boxes overlap where text wraps, so the node that spells the word wins, and only then the smallest.
fn host(drafts: &Drafts, near: &[usize], spelled: &[String], word: &Word) -> Option<usize> {
    let under = near.iter().map(|&at| (at, &drafts.all[at].item));
    let under =
        under.filter(|(_, item)| !item.is(Flag::Covered) && item.bounds.inflate(2, 1).contains(word.bounds.centre()));
    let fit = |&(at, item): &(usize, &Item)| (agreement(&word.text, item, &spelled[at]) >= 0.5, -item.bounds.area());
    under.max_by_key(fit).map(|(at, _)| at)
}

/// Gives the text to the item that it lies on and says why, unless it is a thing of its own.
fn account_for(item: &mut Item, text: &str, bounds: Rect, agrees: bool) -> Option<String> {
    let is_pictured = !item.text.is_empty() || matches!(item.role, Role::Image | Role::Group);
    let is_symbol = squash(text).is_empty() || (text.chars().count() <= 2 && !agrees && is_pictured);
    let is_snug = item.bounds.height <= 4 * bounds.height;
    let is_page_of_text =
        item.role == Role::Terminal || (item.is(Flag::Multiline) && item.is(Flag::Editable) && !is_snug);
    if is_page_of_text {
        return None;
    }
    if !agrees && is_symbol && (is_target(item) || is_snug) {
        return Some(format!("the icon of {}", item.label()));
    }
    if !(agrees || (is_snug && is_target(item))) {
        return None;
    }
    item.source = Source::Both;
    match (agrees, item.role) {
        (true, _) | (_, Role::PasswordField) => {}
        // No word fits on an icon.
        (_, Role::Image) if item.bounds.width < 2 * item.bounds.height && item.bounds.height < 32 => {}
        (_, role) if item.text.is_empty() && !role.holds_value() => item.text = text.to_owned(),
        // What a control shows may differ from its name, and a goal can use either.
        _ if !item.takes_text() => item.value = item.value.take().or_else(|| Some(text.to_owned())),
        _ => {}
    }
    Some(format!("merged into {}", item.label()))
}

/// A popup with no role of its own gives itself away by its words: they are read where this node's should be.
fn painted_over_by(drafts: &Drafts, at: usize, bands: &Bands, seen: &[Vec<Rect>]) -> Vec<usize> {
    let item = &drafts.all[at].item;
    let covers = |&other: &usize| {
        let cover = drafts.all[other].item.bounds;
        let shared = cover.intersection(item.bounds.inflate(-3, -3)).filter(|_| cover.share_in(item.bounds) <= 0.9);
        let mut words_on_it = seen[other].iter().filter_map(|words| words.intersection(shared?));
        words_on_it.any(|words| words.width >= 16 && words.height >= 5)
    };
    let has_words = !item.text.is_empty() && !item.takes_text();
    bands.near(item.bounds).into_iter().filter(|other| has_words && covers(other)).collect()
}

/// The middle of a link that wraps is some other text, so its longest line stands for it.
fn aim_at_words(item: &mut Item, lines: &[Rect]) {
    let wraps = lines.iter().any(|line| !line.is_level_with(lines[0]));
    let is_inline = item.role == Role::Link || (item.role == Role::Text && is_target(item));
    if let Some(&longest) = lines.iter().max_by_key(|line| line.width).filter(|_| wraps && is_inline) {
        item.bounds = longest.intersection(item.bounds).unwrap_or(item.bounds);
    }
}
