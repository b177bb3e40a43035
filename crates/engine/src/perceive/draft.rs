//! Items in the making, and the record of what was left out on the way.

use clicker_screen::{Flag, Item, Rect, Role, Source};

use super::Dropped;
use crate::bands::Bands;
use crate::text::words;

pub struct Draft {
    pub item: Item,
    /// Why it will not be an item after all.
    pub dropped: Option<String>,
}

impl Draft {
    /// Whether it has pixels and is still in the running.
    pub fn is_shown(&self) -> bool {
        self.dropped.is_none() && !self.item.is(Flag::Offscreen)
    }
}

/// The tree's drafts in document order, then those from OCR.
#[derive(Default)]
pub struct Drafts {
    pub all: Vec<Draft>,
    /// Where the page lies, in a browser.
    pub page: Option<Rect>,
}

/// Whether clicking it is meant to do something.
pub fn is_target(item: &Item) -> bool {
    item.role.is_control() || item.is(Flag::Pressable) || item.is(Flag::Selectable) || item.is(Flag::Editable)
}

impl Drafts {
    pub fn push(&mut self, item: Item) -> usize {
        self.all.push(Draft { item, dropped: None });
        self.all.len() - 1
    }

    pub fn push_text(&mut self, text: String, bounds: Rect, doubtful: bool) -> usize {
        let in_content = self.page.is_none_or(|page| page.contains(bounds.centre()));
        self.push(Item { source: Source::Ocr, role: Role::Text, text, bounds, doubtful, in_content, ..Item::default() })
    }

    pub fn drop(&mut self, draft: usize, reason: impl Into<String>) {
        self.all[draft].dropped.get_or_insert(reason.into());
    }

    pub fn shown(&self) -> impl Iterator<Item = (usize, &Item)> {
        self.all.iter().enumerate().filter(|(_, draft)| draft.is_shown()).map(|(at, draft)| (at, &draft.item))
    }

    pub fn bands(&self) -> Bands {
        Bands::new(self.shown().map(|(at, item)| (at, item.bounds)))
    }

    /// Keeps the labelled, pressable off-screen controls that the goal names, then those nearest to the frame.
    /// Returns a note if some went.
    pub fn cap_offscreen(&mut self, limit: usize, frame: Rect, goal: &str) -> Option<String> {
        let mut kept = Vec::new();
        for draft in self.all.iter_mut().filter(|draft| draft.dropped.is_none() && draft.item.is(Flag::Offscreen)) {
            if is_target(&draft.item) && !draft.item.text.is_empty() && !draft.item.is(Flag::Disabled) {
                kept.push(draft);
            } else {
                draft.dropped = Some("has no pixels, and is not a labelled control that can be pressed".into());
            }
        }
        let wanted: Vec<_> = words(goal).into_iter().filter(|word| word.len() > 3).collect();
        kept.sort_by_cached_key(|Draft { item, .. }| {
            let is_named = words(&item.text).iter().any(|word| wanted.contains(word));
            (!is_named, item.bounds.centre().y.abs_diff(frame.centre().y))
        });
        let over = kept.len().checked_sub(limit).filter(|&over| over > 0)?;
        let reason = format!("off-screen, and not among the nearest {limit}");
        kept.into_iter().skip(limit).for_each(|draft| draft.dropped = Some(reason.clone()));
        Some(format!("{over} more off-screen controls are not listed: only the nearest {limit} are."))
    }

    /// The items in reading order, the off-screen controls in document order, and all the rest.
    pub fn finish(self) -> (Vec<Item>, Vec<Item>, Vec<Dropped>) {
        let (mut items, mut offscreen, mut dropped) = (Vec::new(), Vec::new(), Vec::new());
        for draft in self.all {
            match (draft.dropped, draft.item) {
                (Some(reason), Item { source, role, text, bounds, .. }) => {
                    dropped.push(Dropped { source, role, text, bounds, reason })
                }
                (None, item) if item.is(Flag::Offscreen) => offscreen.push(item),
                (None, item) => items.push(item),
            }
        }
        sort_for_reading(&mut items);
        for list in [&mut items, &mut offscreen] {
            (1..).zip(list).for_each(|(index, item)| item.index = index);
        }
        (items, offscreen, dropped)
    }
}

/// Rows from top to bottom, each from left to right.
fn sort_for_reading(items: &mut [Item]) {
    // A tall item belongs to the row that it starts in.
    let head = |item: &Item| Rect::<()>::new(0, item.bounds.y, 1, item.bounds.height.min(48));
    items.sort_by_key(|item| head(item).centre().y);
    let mut rest = items;
    while let Some(first) = rest.first().map(head) {
        let is_level =
            |item: &&Item| head(item).centre().y - first.centre().y <= first.height.min(head(item).height) / 2;
        let length = rest.iter().take_while(is_level).count();
        let (row, below) = rest.split_at_mut(length);
        row.sort_by_key(|item| item.bounds.x);
        rest = below;
    }
}
