//! One item, with what can be told of it alone.

use clicker_screen::{Flag, Item, Role};

use super::intent::Place;
use super::lexicon::{DRAWERS, PAGERS, Shape, has};
use super::words::Words;

pub struct Seen<'a> {
    pub item: &'a Item,
    pub offscreen: bool,
    pub label: Words,
    /// Its row and its group.
    pub context: Words,
}

impl<'a> Seen<'a> {
    pub fn new(item: &'a Item, offscreen: bool) -> Self {
        let context = item.group.iter().chain(&item.row).map(String::as_str).collect::<Vec<_>>().join(" ");
        // The count in "Inbox (3)" is no part of the name.
        let counted = item.text.strip_suffix(')').and_then(|text| text.rsplit_once(" ("));
        let name =
            counted.filter(|(_, count)| count.parse::<u32>().is_ok()).map_or(item.text.as_str(), |(name, _)| name);
        Self { item, offscreen, label: Words::new(name), context: Words::new(&context) }
    }

    /// Whether a click on it may do something. With no tree, any text may be a control.
    pub fn is_operable(&self) -> bool {
        let item = self.item;
        let flagged = [Flag::Pressable, Flag::Selectable, Flag::Expandable].iter().any(|&flag| item.is(flag));
        item.role.is_control() || flagged || matches!(item.role, Role::ListItem | Role::Menu)
    }

    /// Put away, as opposed to scrolled out of view.
    pub fn is_hidden(&self) -> bool {
        self.offscreen && self.item.bounds.is_empty()
    }

    pub fn is_switch(&self) -> bool {
        matches!(self.item.role, Role::Checkbox | Role::Toggle | Role::Radio)
    }

    pub fn is_on(&self) -> bool {
        let state =
            if self.is_switch() { &[Flag::Checked][..] } else { &[Flag::Checked, Flag::Selected, Flag::Expanded] };
        // A menu item is "selected" when the pointer is on it.
        let hovered = |flag: Flag| flag == Flag::Selected && matches!(self.item.role, Role::Menu | Role::MenuItem);
        state.iter().any(|&flag| self.item.is(flag) && !hovered(flag))
    }

    pub fn is_pager(&self) -> bool {
        let words = self.label.iter().collect::<Vec<_>>().join("_");
        self.is_operable() && has(PAGERS, &words)
    }

    /// Whether it holds further controls, as "More options" does.
    pub fn is_drawer(&self) -> bool {
        self.is_button() && !self.label.is_empty() && self.label.iter().all(|word| has(DRAWERS, word))
    }

    pub fn is_button(&self) -> bool {
        self.item.role == Role::Button || self.item.role == Role::Image && self.is_operable()
    }

    /// Whether the two are one control, seen at two times.
    pub fn is(&self, other: &Item) -> bool {
        let item = self.item;
        // Scrolling cuts a row short, and a press may change a count in it. But when a row goes, the next takes its place.
        let longest = |item: &'_ Item| item.row.iter().max_by_key(|text| text.len()).cloned();
        let is_within = |a: &Item, b: &Item| !a.row.is_empty() && a.row.iter().all(|text| b.row.contains(text));
        let is_same_row = item.row == other.row || is_within(item, other) || is_within(other, item);
        let is_repeated = self.is_button() || Shape::RowBox.fits(item);
        let is_in_place =
            item.bounds.intersection(other.bounds).is_some() && (!is_repeated || longest(item) == longest(other));
        // A press may turn "Like" into "Unlike".
        let is_relabelled = is_repeated
            && !item.row.is_empty()
            && is_same_row
            && (item.bounds.x - other.bounds.x).abs() <= 2
            && (item.bounds.y == other.bounds.y || item.text.contains(&other.text));
        let is_alike = item.text == other.text
            && (is_in_place || !item.text.is_empty() && (is_same_row || item.role == Role::Tab));
        item.role == other.role && (is_alike || is_relabelled && !item.role.holds_value())
    }

    pub fn is_search(&self) -> bool {
        self.item.takes_text() && self.label.mentions("search filter")
    }

    /// Whether it is one entry of a list or a menu, or one of a group of radio buttons.
    pub fn is_option(&self) -> bool {
        matches!(self.item.role, Role::MenuItem | Role::Radio)
            || self.item.role == Role::ListItem && self.item.is(Flag::Selectable)
    }

    /// Whether a click on it opens what its row stands for.
    pub fn opens_row(&self) -> bool {
        let item = self.item;
        let is_plain = !item.role.is_control()
            && item.role != Role::Canvas
            && !self.is_button()
            && item.is(Flag::Pressable)
            && item.role != Role::ColumnHeader;
        // The entries of a list have dates, sums or numbers, which those of a bar of links have not.
        let is_listed = item.row.iter().any(|text| text.contains(char::is_numeric)) && !self.label.is_deed();
        item.in_content && (item.role == Role::Link && is_listed || is_plain && !item.row.is_empty())
    }

    /// Its label, row and group.
    pub fn surroundings(&self) -> Words {
        Words::new(&format!("{} {}", self.label.text, self.context.text))
    }

    pub fn lies_in(&self, place: &Place) -> f64 {
        let by_words = place.words.share_in(&self.context).max(place.words.share_in(&self.label));
        let has_no_year = place.words.numbers().count() == 1;
        match (place.date, self.item.date) {
            (Some(date), Some(its)) if date == its.date => 1.0,
            // "29 January" is that day of whichever year the list is for.
            (Some(date), Some(its))
                if has_no_year && (date.month(), date.day()) == (its.date.month(), its.date.day()) =>
            {
                1.0
            }
            (Some(_), Some(_)) if place.words.iter().any(|word| word.contains(char::is_numeric)) => 0.0,
            _ => by_words,
        }
    }

    /// How well it is the place itself, and so the way to what is in it.
    pub fn is_place(&self, place: &Place) -> f64 {
        let shaped = place.shape.map(|shape| shape.fits(self.item));
        match shaped {
            // "Create account" is no way to the account.
            _ if self.item.role.is_control()
                && (self.label.is_deed() || self.label.iter().next() == Some("new"))
                && self.label.share_in(&place.words) < 0.8 =>
            {
                0.0
            }
            Some(fits) if place.words.is_empty() => 0.8 * f64::from(fits),
            _ => place.words.likeness(&self.label) * if shaped == Some(false) { 0.8 } else { 1.0 },
        }
    }
}
