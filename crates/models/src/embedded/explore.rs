//! What to try when the target is not on the screen: only what reveals more, and one thing at a time.

use clicker_screen::{Flag, Item, Kind, Past, Role};

use super::intent::{Act, Target};
use super::lexicon::{DRAWERS, MENUS, Rank, TWISTIES, has};
use super::options::Aim;
use super::progress::{Progress, was_tried};
use super::scene::{Fit, MAX_EMBEDDED, Scene, Seen};
use super::words::Words;

/// Whether a click on it shows more and changes nothing.
pub fn reveals(item: &Item) -> bool {
    let is_twisty =
        || item.is(Flag::Pressable) && item.text.split(' ').take(3).any(|word| has(TWISTIES, &word.to_lowercase()));
    // A home-made dropdown is known only by what its author called it.
    let is_picker = || item.role == Role::Group && ["select", "dropdown"].iter().any(|word| item.text.contains(word));
    let opens = item.is(Flag::Expandable) || item.is(Flag::HasPopup) || is_twisty() || is_picker();
    !item.takes_text() && (opens || matches!(item.role, Role::Tab | Role::Menu | Role::Dropdown))
}

/// The most promising move that has not been made for this target, and how related to it that is, from 0 to 1.
pub fn next(act: Act, target: &Target, fits: &[Fit], progress: &Progress, scene: &Scene) -> Option<(Kind, Aim, f64)> {
    let since = progress.since;
    let history = &scene.state.history;
    let last = history.last();
    let made = |kind: Kind| last.is_some_and(|last| last.kind == kind);
    let can = |kind: Kind| scene.state.kinds.contains(&kind) && !made(kind);
    let key = |kind: Kind| can(kind).then_some((kind, Aim::Nothing, 0.0));

    // Submenus and suggestions come after a pause in which the screen looks settled.
    let is_coming = made(Kind::HoverItem) && last.is_some_and(|last| !last.changed)
        || made(Kind::TypeText) && !target.patterns.is_empty();
    if is_coming || scene.state.items.iter().any(|item| item.is(Flag::Busy)) && !made(Kind::Wait) {
        return key(Kind::Wait);
    }
    let hits = scene.seen.iter().zip(fits).filter(|(seen, fit)| fit.is_hit() && fit.name > 0.8 && seen.item.in_content);
    let covered: Vec<_> = hits.map(|(seen, _)| seen.item.is(Flag::Covered)).collect();
    let is_in_the_way = !covered.is_empty() && !covered.contains(&false);
    if (is_in_the_way || target.backs_out()) && can(Kind::PressEscape) {
        return key(Kind::PressEscape);
    }
    let field = last.filter(|_| made(Kind::TypeText)).and_then(|last| last.item.as_ref());
    if field.is_some_and(|field| Words::new(&format!("{} {:?}", field.text, field.placeholder)).mentions("search find"))
    {
        return key(Kind::PressEnter);
    }
    if target.names.is_empty() && target.rank.is_none() && target.shape.is_none() {
        return None;
    }

    let is_page = scene.state.items.iter().any(|item| !item.in_content);
    if is_page
        && !scene.has_tree
        && !history.is_empty()
        && since.iter().filter(|past| past.kind == Kind::Wait).count() < 2
    {
        return Some((Kind::Wait, Aim::Nothing, 0.0));
    }
    let is_numbered = scene.seen.iter().any(|seen| seen.is_operable() && seen.item.text == "2");
    let ways = scene.seen.iter().enumerate().filter(|(_, seen)| seen.item.in_content || !is_page);
    let ways = ways.filter(|(_, seen)| !seen.item.is(Flag::Disabled) && !seen.item.is(Flag::Covered));
    // A second click would close what the last one opened.
    let opener = last.filter(|last| last.kind == Kind::ClickItem && last.changed).and_then(|last| last.item.as_ref());
    let ways =
        ways.filter(|(_, seen)| !opener.is_some_and(|item| seen.is(item)) && !is_for_another_row(target, seen, scene));
    let ways = ways.filter_map(|(at, seen)| Some((at, seen, promise(act, target, seen, since, is_numbered)?)));
    let ways = ways.take(MAX_EMBEDDED).map(|(at, seen, promise)| (at, seen, promise, relatedness(target, seen, scene)));
    // Commands are kept in menus. Elsewhere a deed is only looked for with some reason to expect it there.
    let is_blind = target.deed.is_some() && history.is_empty() && !target.places.iter().any(|place| place.strict);
    let is_menu = |seen: &Seen| seen.item.role == Role::MenuItem || seen.label.mentions(DRAWERS);
    let ways = ways.filter(|&(_, seen, _, related)| !is_blind || is_menu(seen) || related > 0.0 && !seen.is_pager());
    let best = ways.reduce(|best, other| if other.2 + other.3 > best.2 + best.3 { other } else { best });
    if let Some((at, seen, _, related)) = best {
        return Some((gesture(seen, scene), Aim::Item(at), related));
    }

    // What can be done to a selected thing is often only in its context menu.
    let is_object =
        |seen: &Seen| seen.item.is(Flag::Selected) && target.places.iter().any(|place| seen.is_place(place) > 0.8);
    let asked = since.iter().any(|past| past.kind == Kind::RightClickItem);
    if let Some(at) = scene.seen.iter().position(is_object).filter(|_| target.deed.is_some() && !asked) {
        return Some((Kind::RightClickItem, Aim::Item(at), 0.0));
    }
    // A dialog that has served an earlier step is in the way of the next.
    let can_close = !is_page
        && scene.seen.iter().any(|seen| seen.item.role == Role::Button && !seen.offscreen && seen.item.text == "Close");
    if can_close && progress.met > 0 && !history.is_empty() && since.iter().all(|past| past.kind != Kind::PressEscape) {
        return key(Kind::PressEscape);
    }
    // Where other rows have the control or a menu, the right row may be further down.
    let has_rows = fits.iter().filter(|fit| fit.astray && fit.name > 0.8).nth(1).is_some()
        || scene.seen.iter().any(|seen| is_for_another_row(target, seen, scene));
    let may_go_on = has_rows
        || !scene.has_tree && !since.is_empty()
        || scene.state.offscreen.iter().any(|item| !item.bounds.is_empty());
    let at_bottom = since.iter().any(|past| past.kind == Kind::ScrollDown && !past.changed);
    (may_go_on && !is_blind && !at_bottom && scene.state.kinds.contains(&Kind::ScrollDown)).then_some((
        Kind::ScrollDown,
        Aim::Nothing,
        0.0,
    ))
}

/// Whether it is a menu that every row has, and the goal speaks of another row.
fn is_for_another_row(target: &Target, seen: &Seen, scene: &Scene) -> bool {
    let mut places = target.places.iter().filter(|place| !place.words.is_empty()).peekable();
    (seen.is_drawer() || seen.item.is(Flag::HasPopup))
        && places.peek().is_some()
        && places.all(|place| seen.lies_in(place) < 0.45)
        && scene.seen.iter().filter(|other| other.item.text == seen.item.text).nth(1).is_some()
}

/// How to open or press an item. A submenu opens to the pointer, where a click might choose its parent.
pub fn gesture(seen: &Seen, scene: &Scene) -> Kind {
    let hovered = scene
        .state
        .history
        .iter()
        .rev()
        .take(2)
        .filter(|past| past.kind == Kind::HoverItem)
        .flat_map(|past| &past.item);
    // The entries of a menu are stacked, while those of a menu bar stand side by side and want a click.
    let (own, near) = (seen.item.bounds, seen.item.bounds.inflate(0, 16));
    let is_stacked = |other: &Item| {
        let is_aligned = (other.bounds.x - own.x).abs() <= 2 && (other.bounds.width - own.width).abs() <= 2;
        other.role == Role::MenuItem && is_aligned && other.bounds != own && other.bounds.intersection(near).is_some()
    };
    let is_parent = seen.item.role == Role::MenuItem && reveals(seen.item) && scene.state.items.iter().any(is_stacked);
    if seen.offscreen {
        Kind::PressOffscreen
    } else if is_parent && !hovered.into_iter().any(|item| seen.is(item)) {
        Kind::HoverItem
    } else {
        Kind::ClickItem
    }
}

/// How likely an item of its sort is to hide the target. None if it hides nothing, or has been looked into.
fn promise(act: Act, target: &Target, seen: &Seen, since: &[Past], is_numbered: bool) -> Option<f64> {
    let item = seen.item;
    if seen.is_pager() {
        let is_spent = since.iter().any(|past| !past.changed && past.item.as_ref().is_some_and(|item| seen.is(item)));
        let counts = matches!(target.rank, Some(Rank::Nth(_)));
        // With no page numbers beside it, "Next" is as often a step of a form or another chapter.
        let is_named = target.spelling.is_some() || target.places.iter().any(|place| place.strict);
        let turns = is_numbered && is_named || counts || seen.label.mentions("more page older");
        return (!is_spent && turns).then_some(if counts { 2.0 } else { 0.0 });
    }
    // The tab that was open at the start is likely among those that were passed over.
    let is_left = item.role == Role::Tab
        && since.iter().flat_map(|past| &past.item).any(|tried| {
            tried.role == Role::Tab && tried.bounds.is_level_with(item.bounds) && tried.bounds.x > item.bounds.x
        });
    if is_left {
        return (!was_tried(seen, since) && !seen.is_on()).then_some(0.05);
    }
    if was_tried(seen, since) || seen.is_on() && item.role != Role::TreeItem || item.is(Flag::Expanded) {
        return None;
    }

    match item.role {
        Role::Dropdown => matches!(act, Act::Switch(true)).then_some(0.6),
        // Finish with the menu that is open before going on to the next.
        Role::MenuItem if reveals(item) => Some(0.45),
        Role::Tab => Some(0.35),
        _ if reveals(item) => Some(0.3),
        _ => seen.is_drawer().then_some(0.2),
    }
    .map(|promise| if seen.offscreen { promise - 0.2 } else { promise })
}

fn relatedness(target: &Target, seen: &Seen, scene: &Scene) -> f64 {
    let label = seen.label.text.to_lowercase();
    let usual = MENUS.iter().any(|&(menu, holds)| menu == label && target.said.mentions(holds));
    let in_row = target.places.iter().any(|place| seen.lies_in(place) > 0.75 && !scene.has_reached(place));
    let by_name = if seen.label.is_empty() { 0.0 } else { scene.meaning(&target.said, &seen.label) };
    // Below this, nearness is noise, and reading order is the better guide.
    let by_name = if by_name < 0.45 { 0.0 } else { by_name };
    if in_row { 1.0 } else { by_name.max(0.9 * f64::from(usual)) }
}
