//! What to try when the target is not on the screen: only what reveals more, and one thing at a time.

use clicker_screen::{Flag, Item, Kind, Past, Role};

use super::intent::{Act, Place, Target};
use super::lexicon::{DRAWERS, Rank, Shape, TWISTIES, has};
use super::likeness::{Fit, LIKE};
use super::options::Aim;
use super::progress::{Progress, meets, was_tried};
use super::scene::{MAX_EMBEDDED, Scene};
use super::seen::Seen;
use super::thesaurus::TOPICS;
use super::words::Words;
use super::{pickers, rank};

/// Whether a click on it shows more and changes nothing.
pub fn reveals(item: &Item) -> bool {
    let is_twisty =
        || item.is(Flag::Pressable) && item.text.split(' ').take(3).any(|word| has(TWISTIES, &word.to_lowercase()));
    let opens = item.is(Flag::Expandable) || item.is(Flag::HasPopup) || is_twisty() || is_list(item);
    !item.takes_text() && (opens || matches!(item.role, Role::Tab | Role::Menu | Role::Dropdown))
}

/// Whether it drops a list of values down. A home-made one is known by its arrow, or by what its author called it.
pub fn is_list(item: &Item) -> bool {
    let is_called = item.role == Role::Group && ["select", "dropdown"].iter().any(|word| item.text.contains(word));
    let has_arrow = item.text.ends_with(['▾', '▼', '⌄', '▿', '⏷', '˅']) && item.text.chars().count() > 1;
    item.role == Role::Dropdown
        || item.is(Flag::Pressable) && item.role != Role::ColumnHeader && (is_called || has_arrow)
}

/// Whether it is a link, tab or menu that says only what the target is about, as "Updates" does of "automatic updates".
pub fn is_only_topic(target: &Target, seen: &Seen) -> bool {
    let is_less = |name: &Words| name.share_in(&seen.label) < 0.75;
    (seen.item.role == Role::Link || reveals(seen.item) && !is_list(seen.item))
        && target.shape.is_none()
        && target.rank.is_none()
        && seen.label.share_in(&target.said) > 0.9
        && target.names.iter().all(is_less)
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
    let was_refused =
        last.is_some_and(|last| last.problem.as_ref().is_some_and(|problem| problem.contains("lies over")));
    let is_in_the_way = !covered.is_empty() && !covered.contains(&false) || was_refused;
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

    let has_hit = fits.iter().any(|fit| fit.is_hit() || fit.lead >= LIKE);
    if rank::has_more_below(target, scene, since) {
        return Some((Kind::ScrollDown, Aim::Nothing, 1.0));
    } else if matches!(target.rank, Some(Rank::Least(_) | Rank::Most(_))) && !has_hit {
        let mut scrolls = since.iter().filter(|past| matches!(past.kind, Kind::ScrollDown | Kind::ScrollUp));
        let goes_back = scrolls.next_back().is_some_and(|last| last.kind == Kind::ScrollDown || last.changed);
        if !scene.state.passed.is_empty() {
            return goes_back.then_some((Kind::ScrollUp, Aim::Nothing, 1.0));
        }
    }
    // Once some of several are dealt with, the rest are in the rows that follow.
    let intent = progress.current()?;
    let is_midway = intent.many() != Some(1)
        && (since.iter().any(|past| meets(intent, past, scene)) || fits.iter().any(|fit| fit.rank == Some(true)));

    let is_in_menus = since.iter().flat_map(|past| &past.item).any(|item| Seen::new(item, false).is_drawer());
    let is_page = scene.state.items.iter().any(|item| !item.in_content);
    if is_page
        && !scene.has_tree
        && !history.is_empty()
        && since.iter().filter(|past| past.kind == Kind::Wait).count() < 2
    {
        return Some((Kind::Wait, Aim::Nothing, 0.0));
    }
    // The list that has just dropped down may go on below its edge.
    let is_scroll = |past: &&Past| past.kind == Kind::ScrollDown && past.changed;
    let opened =
        since.iter().rfind(|past| !is_scroll(past)).filter(|past| past.changed).and_then(|past| past.item.as_ref());
    if opened.is_some_and(|item| is_list(item) && item.role != Role::Dropdown) {
        return Some((Kind::ScrollDown, Aim::Nothing, 0.5));
    }

    // An open list would swallow the next click.
    let is_open =
        scene.seen.iter().any(|seen| seen.item.role == Role::MenuItem && !seen.offscreen && !reveals(seen.item));
    if opened.is_some_and(|item| item.role == Role::Dropdown) && is_open && !has_hit {
        return key(Kind::PressEscape);
    }
    let ways = scene.seen.iter().enumerate().filter(|(_, seen)| seen.item.in_content || !is_page);
    let ways = ways.filter(|(_, seen)| !seen.item.is(Flag::Disabled) && !seen.item.is(Flag::Covered));
    // A second click would close what the last one opened.
    let opener = last.filter(|last| last.kind == Kind::ClickItem && last.changed).and_then(|last| last.item.as_ref());
    let ways =
        ways.filter(|(_, seen)| !opener.is_some_and(|item| seen.is(item)) && !is_for_another_row(target, seen, scene));
    let ways = ways.filter(|(_, seen)| {
        !is_midway || is_in_menus && seen.is_drawer() && !seen.offscreen && !seen.item.row.is_empty()
    });
    // With the list that the goal names at hand, no other holds the value.
    let field = intent.entry.as_ref().map(|entry| &entry.field);
    let is_named = |seen: &Seen| {
        field.is_some_and(|field| field.names.iter().any(|name| name.likeness(&title(seen, scene)) >= 0.7))
    };
    let is_at_hand =
        scene.seen.iter().any(|seen| (is_list(seen.item) || seen.item.role.holds_value()) && is_named(seen));
    let ways = ways.filter(|(_, seen)| !is_at_hand || is_named(seen));
    let ways = ways.filter_map(|(at, seen)| Some((at, seen, promise(act, target, seen, since, scene)?)));
    let ways = ways.take(MAX_EMBEDDED).map(|(at, seen, promise)| {
        (at, seen, promise, if is_named(seen) { 1.0 } else { relatedness(target, seen, scene) })
    });
    // Commands are kept in menus and under tabs. Elsewhere a deed is only looked for with some reason to expect it there.
    let is_blind = target.deed.is_some() && history.is_empty() && !target.places.iter().any(|place| place.strict);
    let is_menu = |seen: &Seen| {
        matches!(seen.item.role, Role::MenuItem | Role::Tab) || seen.label.mentions(DRAWERS) || is_list(seen.item)
    };
    let ways = ways.filter(|&(_, seen, _, related)| !is_blind || is_menu(seen) || related > 0.0 && !seen.is_pager());
    let best = ways.reduce(|best, other| if other.2 + other.3 > best.2 + best.3 { other } else { best });
    if let Some((at, seen, _, related)) = best {
        return Some((gesture(seen, scene), Aim::Item(at), related));
    }

    // What can be done to a selected thing is often only in its context menu.
    let is_object = |seen: &Seen| {
        seen.item.in_content
            && seen.item.role != Role::Tab
            && seen.item.is(Flag::Selected)
            && target.places.iter().any(|place| seen.is_place(place) > 0.8)
    };
    let asked = since.iter().any(|past| past.kind == Kind::RightClickItem);
    if let Some(at) = scene.seen.iter().position(is_object).filter(|_| target.deed.is_some() && !asked && !is_midway) {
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

    let is_missing = |place: &Place| {
        place.strict && scene.seen.iter().all(|seen| seen.lies_in(place) < 0.75) && !scene.has_reached(place)
    };
    let has_rows = has_rows
        || target.places.iter().any(is_missing) && scene.seen.iter().filter(|seen| seen.opens_row()).count() > 2;
    let may_go_on = has_rows
        || is_midway
        || !scene.has_tree && !since.is_empty()
        || scene.state.offscreen.iter().any(|item| !item.bounds.is_empty());
    let at_bottom = since.iter().any(|past| past.kind == Kind::ScrollDown && !past.changed);
    (may_go_on && (!is_blind || has_rows) && !at_bottom && scene.state.kinds.contains(&Kind::ScrollDown)).then_some((
        Kind::ScrollDown,
        Aim::Nothing,
        if is_midway { 1.0 } else { 0.0 },
    ))
}

/// Whether it is a menu that every row has, and the goal speaks of another row.
pub fn is_for_another_row(target: &Target, seen: &Seen, scene: &Scene) -> bool {
    let places = || target.places.iter().filter(|place| !place.words.is_empty());
    let twins = || scene.seen.iter().filter(|other| other.item.text == seen.item.text);
    let is_anothers = |place| seen.lies_in(place) < 0.45 && twins().any(|twin| twin.lies_in(place) > 0.75);
    let is_unsaid = match is_list(seen.item) {
        true => {
            target.rank.is_none()
                && places().all(|place| twins().all(|twin| twin.lies_in(place) >= seen.lies_in(place)))
        }
        false => places().next().is_some() && places().all(|place| seen.lies_in(place) < 0.45),
    };
    (seen.is_drawer() || seen.item.is(Flag::HasPopup))
        && twins().nth(1).is_some()
        && (is_unsaid || places().any(is_anothers))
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
fn promise(act: Act, target: &Target, seen: &Seen, since: &[Past], scene: &Scene) -> Option<f64> {
    let item = seen.item;
    if seen.is_pager() {
        let is_spent = since.iter().any(|past| !past.changed && past.item.as_ref().is_some_and(|item| seen.is(item)));
        let counts = matches!(target.rank, Some(Rank::Nth(_)));

        let is_named = target.spelling.is_some() || target.places.iter().any(|place| place.strict);
        let turns = scene.is_paged() && is_named || counts || seen.label.mentions("more page older");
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

    let is_here = || scene.state.items.iter().any(|other| other.role == Role::Heading && other.text == item.text);
    let is_setting = matches!(act, Act::Switch(_) | Act::Read) || target.deed.is_some();
    match item.role {
        _ if item.takes_text() => None,
        _ if is_list(item) => {
            let has_value = act == Act::Switch(true)
                && (target.rank.is_none()
                    || seen.label.share_in(&target.said) > 0.7
                    || target.places.iter().any(|place| seen.is_place(place) >= LIKE))
                && target.shape.is_none_or(|shape| shape == Shape::CHOICE);
            // A list with another name than the one that the goal says comes last.
            let is_other = |place: &Place| !place.words.is_empty() && scene.meaning(&place.words, &seen.label) < 0.45;
            let is_unlikely = target.deed.is_none() && target.places.first().is_some_and(is_other);
            (has_value || target.choice.is_some()).then_some(if is_unlikely { 0.02 } else { 0.6 })
        }
        // A date's own parts take its value.
        _ if seen.label.mentions("picker") => None,
        // The links beside a page of settings are its tabs. But a link may lead anywhere, so it takes good reason.
        Role::Link if is_setting && !reveals(item) => {
            let is_about = is_usual_place(target, seen) || seen.label.share_in(&target.said) > 0.9;
            let is_deed = target.deed.as_ref().is_some_and(|deed| deed.share_in(&seen.label) > 0.8);
            (is_about && !is_deed && !is_here() && !seen.label.is_deed() && scene.is_stacked(seen)).then_some(0.3)
        }
        // Finish with the menu that is open before going on to the next.
        Role::MenuItem if reveals(item) => Some(0.45),
        Role::Tab => Some(0.35),
        _ if reveals(item) => Some(0.3),
        _ => seen.is_drawer().then_some(0.2),
    }
    .map(|promise| if seen.offscreen { promise - 0.2 } else { promise })
}

/// Its label or, for a home-made list, which shows only its value, the text that names it.
fn title(seen: &Seen, scene: &Scene) -> Words {
    let is_nameless = is_list(seen.item) && seen.item.role != Role::Dropdown;
    let caption = pickers::caption(seen.item.bounds, &scene.state.items).filter(|_| is_nameless);
    caption.map_or_else(|| seen.label.clone(), |caption| Words::new(&caption.text))
}

fn is_usual_place(target: &Target, seen: &Seen) -> bool {
    let said = |holds| target.said.mentions(holds) || target.places.iter().any(|place| place.words.mentions(holds));
    seen.label.len() <= 3
        && TOPICS
            .iter()
            .any(|&(names, holds)| seen.label.iter().next().is_some_and(|first| has(names, first)) && said(holds))
}

fn relatedness(target: &Target, seen: &Seen, scene: &Scene) -> f64 {
    let usual = is_usual_place(target, seen) || !seen.label.is_vague() && seen.label.share_in(&target.said) > 0.9;
    let in_row =
        target.places.iter().any(|place| seen.lies_in(place) > 0.75 && (!scene.has_reached(place) || seen.is_drawer()));
    let by_name = if seen.label.is_empty() { 0.0 } else { scene.meaning(&target.said, &seen.label) };
    // Below this, nearness is noise, and reading order is the better guide.
    let by_name = if by_name < 0.45 { 0.0 } else { by_name };
    if in_row { 1.0 } else { by_name.max(0.9 * f64::from(usual)) }
}
