//! Controls that are made of several items: a date or a time in parts, a calendar, and a count between − and +.

use std::cmp::Ordering;

use clicker_screen::{Flag, Item, Rect, Role, State, dates};
use jiff::civil::Date;

use super::intent::{Entry, Intent};
use super::lexicon::{BACK, FORTH};
use super::likeness::LIKE;
use super::scene::Scene;
use super::seen::Seen;
use super::when;
use super::words::Words;

/// How far above its days a calendar says the month, in heights of a day.
const HEADER_REACH: i32 = 6;

/// Which part of a date or a time a field is for.
pub fn part(field: &Item) -> Option<&'static str> {
    let first = field.text.split([' ', ':']).next()?.to_lowercase();
    let parts = ["day", "month", "year", "hour", "minute", "am/pm"];
    parts.into_iter().find(|&part| field.role.holds_value() && first.trim_end_matches('s') == part)
}

/// What goes into each of the fields that make up one date or time. None if the text is not of their sort.
pub fn in_parts<'a>(text: &str, fields: &[&'a Item], state: &State) -> Option<Vec<(&'a Item, String)>> {
    let has = |wanted| fields.iter().any(|field| part(field) == Some(wanted));
    let date = when::date(text, state).filter(|_| has("day") && has("month"));
    let time = when::time(text).filter(|_| has("hour") && has("minute"));
    let value = |&field: &&'a Item| {
        let is_list = field.role == Role::Dropdown;
        let text = match part(field)? {
            "day" => date?.strftime(if is_list { "%-d" } else { "%d" }),
            "month" => date?.strftime(if is_list { "%B" } else { "%m" }),
            "year" => date?.strftime("%Y"),
            "hour" => time?.strftime(if has("am/pm") { "%I" } else { "%H" }),
            "minute" => time?.strftime("%M"),
            _ => time?.strftime("%p"),
        };
        Some((field, text.to_string()))
    };
    Some(fields.iter().filter_map(value).collect()).filter(|parts: &Vec<_>| !parts.is_empty())
}

/// The text that names a control with no name of its own: the nearest above it, or before it on its line.
pub fn caption(control: Rect, items: &[Item]) -> Option<&Item> {
    let distance = |text: Rect| match text.is_level_with(control) {
        true => Some((control.x - text.right()) / 8).filter(|_| text.x < control.x),
        false => Some(control.y - text.bottom())
            .filter(|gap| (0..=2 * text.height).contains(gap) && text.x < control.right() && control.x < text.right()),
    };
    let texts = items.iter().filter(|item| !item.role.is_control() && !item.is(Flag::Pressable));
    let texts = texts.filter(|item| item.text.contains(char::is_alphabetic));
    texts.filter_map(|item| Some((distance(item.bounds)?, item))).min_by_key(|&(gap, _)| gap).map(|(_, item)| item)
}

/// A number that only the buttons on either side of it can change. These are positions among the items.
pub struct Counter {
    pub name: String,
    pub holds: f64,
    less: usize,
    more: usize,
}

pub fn counters(items: &[Item]) -> Vec<Counter> {
    let counter = |(at, three): (usize, &[Item])| {
        let [less, number, more] = three else { return None };
        let holds = number.text.parse().ok().filter(|_| !number.role.is_control())?;
        let says = |item: &Item, list| Seen::new(item, false).is_operable() && Words::new(&item.text).mentions(list);
        let whole = less.bounds.union(more.bounds);
        let name = more.text.split_once(' ').map(|(_, what)| what).or_else(|| Some(&caption(whole, items)?.text))?;
        (says(less, BACK) && says(more, FORTH)).then(|| Counter {
            name: name.to_owned(),
            holds,
            less: at,
            more: at + 2,
        })
    };
    items.windows(3).enumerate().filter_map(counter).collect()
}

/// How near a picker is to the value that an intent wants.
#[derive(PartialEq)]
pub enum Turn {
    /// A press on the item at this position brings it nearer, or picks it.
    Press(usize),
    There,
}

pub fn turn(intent: &Intent, scene: &Scene) -> Option<Turn> {
    let Entry { text, field } = intent.entry.as_ref()?;
    if let Some(date) = when::date(text.as_ref()?, scene.state) {
        return towards(date, scene).map(Turn::Press);
    }
    let wanted: f64 = text.as_ref()?.parse().ok()?;
    let fit = |counter: &Counter| {
        let (name, seen) = (Words::new(&counter.name), &scene.seen[counter.more]);
        let place = field.places.iter().map(|place| seen.lies_in(place).max(place.words.likeness(&name)));
        field.names.iter().map(|said| said.likeness(&name)).chain(place).fold(0.0, f64::max)
    };
    let named = counters(&scene.state.items).into_iter().filter(|counter| fit(counter) >= LIKE);
    let counter = named.max_by(|a, b| fit(a).total_cmp(&fit(b)))?;
    let (button, other) = match counter.holds.total_cmp(&wanted) {
        Ordering::Equal => return Some(Turn::There),
        Ordering::Less => (counter.more, counter.less),
        Ordering::Greater => (counter.less, counter.more),
    };
    // It has come to its end, or stepped over the number.
    let is_spent = scene.state.history.last().is_some_and(|last| {
        last.item.as_ref().is_some_and(|item| {
            let is = |at: usize| scene.seen[at].item.bounds == item.bounds;
            is(other) || is(button) && !last.changed
        })
    });
    (!is_spent).then_some(Turn::Press(button))
}

/// Whether the item is that day in a calendar, if the calendar shows the right month.
pub fn is_day(item: &Item, date: Date, state: &State) -> bool {
    let is_dated = || item.date.is_some() && when::date(&item.text, state) == Some(date);
    !item.role.holds_value() && (item.text == date.day().to_string() || is_dated())
}

/// In a calendar that is open: the day, or else the button that turns towards its month.
fn towards(date: Date, scene: &Scene) -> Option<usize> {
    let items = &scene.state.items;
    let day = |item: &Item| {
        let dated = || item.date.and_then(|_| when::date(&item.text, scene.state)).map(|date| date.day());
        item.text.parse().ok().or_else(dated).filter(|_| item.node.is_some() && !item.is(Flag::Covered))
    };
    let mut days: Vec<_> = scene.seen.iter().enumerate().filter_map(|(at, seen)| Some((at, day(seen.item)?))).collect();
    days.sort_by_key(|&(at, _)| scene.seen[at].item.node);
    let months = days.chunk_by(|a, b| b.1 == a.1 + 1).filter(|days| days.len() >= 14);

    let mut turn = None;
    for days in months {
        let first = scene.seen[days[0].0].item.bounds;
        let grid = days.iter().map(|&(at, _)| scene.seen[at].item.bounds).reduce(Rect::union)?;
        let reach = HEADER_REACH * first.height;
        let head = Rect::new(grid.x, grid.y - reach, grid.width, reach).inflate(first.height, 0);
        let above = || items.iter().enumerate().rev().filter(|(_, item)| head.contains(item.bounds.centre()));
        let said =
            above().map(|(_, item)| item.value.as_ref().filter(|_| item.role == Role::Dropdown).unwrap_or(&item.text));
        let said = Words::new(&said.cloned().collect::<Vec<_>>().join(" "));
        let month = said.iter().filter(|word| word.len() > 2).find_map(dates::month_named)?;
        let year = said.iter().filter(|word| word.len() == 4).find_map(|word| word.parse().ok()).unwrap_or(date.year());
        let list = match (year, month).cmp(&(date.year(), date.month())) {
            Ordering::Equal => return days.iter().find(|&&(_, day)| day == date.day()).map(|&(at, _)| at),
            Ordering::Less => FORTH,
            Ordering::Greater => BACK,
        };
        let is_far = (date.year() - year).abs() > 1;
        let buttons = above().filter(|&(at, _)| scene.seen[at].is_operable() && scene.seen[at].label.mentions(list));
        let leaps = |at: usize| scene.seen[at].label.mentions("year « »");
        turn = turn.or(buttons.map(|(at, _)| at).min_by_key(|&at| leaps(at) != is_far));
    }
    turn
}
