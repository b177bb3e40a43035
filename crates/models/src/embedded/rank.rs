//! Picks among like items: the third, the last, the cheapest, the latest.

use std::sync::LazyLock;

use clicker_screen::{Flag, Item, Kind, Past, Role};
use regex::Regex;

use super::explore::{is_list, reveals};
use super::intent::{Place, Target};
use super::lexicon::{GRAVE, Measure, Rank, Shape};
use super::likeness::Fit;
use super::progress::was_tried;
use super::scene::Scene;
use super::seen::Seen;
use super::words::Words;
use super::{values, when};

/// Marks the items that have the target's rank, and rules out the rest.
pub fn apply(target: &Target, scene: &Scene, since: &[Past], fits: &mut [Fit]) {
    let Some(rank) = target.rank else { return };
    let seen = &scene.seen;
    let is_candidate = |&at: &usize| {
        let Seen { item, .. } = seen[at];
        item.in_content
            && (seen[at].is_operable() || item.node.is_none())
            && !seen[at].is_pager()
            && item.role != Role::ColumnHeader
    };
    let shaped: Vec<_> = (0..seen.len()).filter(is_candidate).filter(|&at| fits[at].shape != Some(false)).collect();
    let named = shaped.iter().copied().filter(|&at| {
        fits[at].is_hit() && fits[at].name > if target.deed.is_some() && rank != Rank::All { 0.7 } else { 0.0 }
    });
    let best = named.clone().map(|at| fits[at].name).fold(0.0, f64::max);
    let mut peers: Vec<_> = named.filter(|&at| fits[at].name > best - 0.25).collect();
    // A deed is ranked among the controls that every row has for it.
    let twins = |&at: &usize| {
        (peers.iter().filter(|&&other| seen[other].item.text == seen[at].item.text).count(), fits[at].name == best)
    };
    let first = peers.iter().copied().max_by_key(twins).filter(|_| target.deed.is_some());
    peers.retain(|&at| first.is_none_or(|first| seen[first].item.role == seen[at].item.role));
    peers.retain(|&at| !seen[at].item.role.holds_value() || target.shape.is_some());
    let is_described = !target.names.is_empty() || target.shape.is_some() || !target.patterns.is_empty();
    let rows = |at: &[usize]| match rank {
        Rank::Least(_) | Rank::Most(_) => {
            let is_pick =
                |&at: &usize| !seen[at].is_switch() || seen[at].item.role == Role::Radio || target.shape.is_some();
            at.iter().copied().filter(is_pick).filter(|&at| !seen[at].item.takes_text()).collect()
        }
        Rank::All => {
            at.iter().copied().filter(|&at| seen[at].is_switch() && (!is_described || peers.contains(&at))).collect()
        }
        Rank::Nth(_) | Rank::Last if since.iter().flat_map(|past| &past.item).any(is_list) => {
            let is_value = |&at: &usize| {
                seen[at].is_option() && !seen[at].is_switch() && !seen[at].label.mentions("choose select")
            };
            at.iter().copied().filter(is_value).collect()
        }
        Rank::Nth(_) | Rank::Last => series(seen, at),
    };

    // Where the rows have no control for the deed, the rank says which row to open first.
    let is_own = |&at: &usize| matches!(rank, Rank::Least(by) | Rank::Most(by) if measure(seen[at].item, by, target, scene).is_some());
    let is_indirect = target.deed.is_some() && peers.len() < 2 && rank != Rank::All && !peers.iter().any(is_own);
    if is_indirect {
        let opens_row = |past: &Past| {
            past.kind == Kind::ClickItem
                && past.changed
                && past.item.as_ref().is_some_and(|item| {
                    let seen = Seen::new(item, false);
                    !item.row.is_empty() && !seen.is_pager() && (!reveals(item) || seen.is_drawer())
                })
        };
        if since.iter().any(opens_row) {
            return;
        }
        let menus: Vec<_> =
            shaped.iter().copied().filter(|&at| seen[at].is_drawer() && !seen[at].item.row.is_empty()).collect();
        let openers: Vec<_> = shaped.iter().copied().filter(|&at| !seen[at].is_button()).collect();
        peers = if menus.len() > 1 { menus } else { rows(&openers) };
    } else if target.deed.is_none()
        && target.spelling.is_none()
        && (!is_described || peers.len() < 2 && !target.names.is_empty())
    {
        // "The latest post" names a sort of thing, and no label says "post".
        peers = rows(&shaped);
    }
    if let Rank::Least(by) | Rank::Most(by) = rank {
        let was_passed = |item: &Item| scene.state.passed.iter().any(|passed| passed.text == item.text);
        peers.retain(|&at| measure(seen[at].item, by, target, scene).is_some() || was_passed(seen[at].item));
    }
    // "The latest from the library" is the latest of those.
    let names = target.names.iter().filter(|_| target.deed.is_none());
    let kinds: Vec<_> =
        names.map(|words| Place { words: words.clone(), shape: None, strict: false, date: None }).collect();
    let is_placed = |seen: &Seen| target.places.iter().chain(&kinds).any(|place| seen.lies_in(place) > 0.75);
    let is_narrowed = peers.iter().any(|&at| is_placed(&seen[at]));
    peers.retain(|&at| !is_narrowed || is_placed(&seen[at]));
    if is_of_another_sort(target, scene) {
        peers.clear();
    }
    if peers.iter().any(|&at| seen[at].offscreen) {
        peers.sort_by_key(|&at| seen[at].item.node);
    }

    let is_like_peers =
        |item: &Item| peers.iter().any(|&at| seen[at].item.text == item.text && seen[at].item.role == item.role);
    // Rows that were dealt with may have left the list.
    let dealt = since
        .iter()
        .filter(|past| past.problem.is_none())
        .flat_map(|past| &past.item)
        .filter(|item| is_like_peers(item));
    let gone = dealt.filter(|item| !seen.iter().any(|seen| seen.is(item))).count();
    let count = target.count.map_or(1, |count| count.saturating_sub(gone));
    let chosen: Vec<_> = match rank {
        // A control whose row is out of view could not be told from one that was pressed before.
        Rank::All => {
            let is_known = |&at: &usize| {
                !seen[at].item.row.is_empty()
                    || peers.iter().all(|&other| {
                        other == at || seen[other].item.text != seen[at].item.text || seen[other].item.row.is_empty()
                    })
            };
            peers
                .iter()
                .copied()
                .filter(is_known)
                .filter(|&at| target.count.is_none() || !was_tried(&seen[at], since))
                .collect()
        }
        Rank::Last => peers.iter().copied().rev().skip(target.skip).take(count).collect(),
        Rank::Nth(nth) => {
            let pages = since.iter().filter(|past| past.changed).flat_map(|past| &past.item);
            let turned = pages.filter(|item| Seen::new(item, false).is_pager() && !item.text.contains("ore")).count();
            let start = nth.checked_sub(turned * peers.len()).unwrap_or(peers.len());
            peers.iter().copied().skip(start).take(count).collect()
        }
        Rank::Least(_) | Rank::Most(_) if has_more_below(target, scene, since) => Vec::new(),
        Rank::Least(by) | Rank::Most(by) => {
            let sign = if rank == Rank::Most(by) { -1.0 } else { 1.0 };
            // A control with a label of its own is known again, though its row is out of view by now.
            let earlier = |item: &Item| {
                let is_own = seen.iter().filter(|other| other.item.text == item.text).count() == 1;
                scene
                    .state
                    .passed
                    .iter()
                    .filter(|passed| is_own && passed.text == item.text)
                    .find_map(|passed| measure(passed, by, target, scene))
            };
            let key = |item: &Item| Some(sign * measure(item, by, target, scene).or_else(|| earlier(item))?);
            let is_rival = |item: &&Item| {
                let passed = Seen::new(item, false);
                let is_deed = target.deed.as_ref().is_none_or(|deed| deed.share_in(&passed.label) > 0.8);
                let is_like = is_like_peers(item) || is_deed && peers.iter().any(|&at| seen[at].item.role == item.role);
                is_like && (!is_narrowed || is_placed(&passed))
            };
            let rivals = scene.state.passed.iter().filter(is_rival);
            let mut keys: Vec<_> = peers.iter().map(|&at| seen[at].item).chain(rivals).filter_map(key).collect();
            keys.sort_by(f64::total_cmp);
            keys.dedup();
            let wanted: Vec<_> = keys.into_iter().skip(target.skip).take(count).collect();
            peers.iter().copied().filter(|&at| key(seen[at].item).is_some_and(|key| wanted.contains(&key))).collect()
        }
    };
    for (at, fit) in fits.iter_mut().enumerate() {
        let is_chosen = chosen.contains(&at);
        fit.rank = Some(is_chosen && !is_indirect);
        match is_indirect {
            true => fit.lead = if is_chosen { 1.0 } else { 0.0 },
            false if is_chosen => fit.name = fit.name.max(0.9),
            false if !peers.is_empty() => fit.lead = 0.0,
            false => {}
        }
    }
}

/// Whether the list that a least or a most is sought in goes on below the view, and has not been seen to its end.
pub fn has_more_below(target: &Target, scene: &Scene, since: &[Past]) -> bool {
    let Some(Rank::Least(by) | Rank::Most(by)) = target.rank else { return false };
    let is_over =
        since.iter().any(|past| past.kind == Kind::ScrollUp || past.kind == Kind::ScrollDown && !past.changed);
    let goes_on = |hidden: &Item| {
        let is_above = |item: &&Item| {
            let is_like = item.role == hidden.role && (item.text == hidden.text || item.bounds.x == hidden.bounds.x);
            is_like && item.bounds.y < hidden.bounds.y && !item.is(Flag::Covered)
        };
        let is_measured = |item: &Item| measure(item, by, target, scene).is_some();
        !is_measured(hidden) && scene.state.items.iter().filter(is_above).any(is_measured)
    };
    !is_over && scene.state.offscreen.iter().filter(|item| !item.bounds.is_empty()).any(goes_on)
}

/// Whether a grave deed is to be done to a sort of thing that the screen gives no sign of: "the newest newsletter" is
/// not the newest of whatever there is.
fn is_of_another_sort(target: &Target, scene: &Scene) -> bool {
    let texts = || scene.seen.iter().filter(|seen| seen.item.in_content);
    let is_shown = |place: &Place| {
        let is_near = |seen: &Seen| !seen.is_button() && scene.meaning(&place.words, &seen.label) > 0.4;
        place.words.is_empty()
            || scene.has_reached(place)
            || texts().any(|seen| seen.lies_in(place) >= 0.45)
            || Words::new("delete").share_in(&target.said) == 0.0
                && texts().take(super::scene::MAX_EMBEDDED).any(is_near)
    };
    (target.said.mentions(GRAVE) || target.shape == Some(Shape::RowBox))
        && !target.said.mentions("ticket item thing product")
        && !target.places.iter().all(is_shown)
}

/// The entries of the screen's main list: of those of one role that are stacked in a column, the most spread out.
fn series(seen: &[Seen], candidates: &[usize]) -> Vec<usize> {
    let is_entry = |item: &Item| item.role == Role::Link || !item.role.is_control() || item.role == Role::TreeItem;
    let entries = || candidates.iter().copied().filter(|&at| is_entry(seen[at].item));
    let column = |at: usize| -> Vec<usize> {
        let aligned = |a: &Item, b: &Item| a.role == b.role && (a.bounds.x - b.bounds.x).abs() <= 2;
        entries().filter(|&other| aligned(seen[at].item, seen[other].item)).collect()
    };
    let text = |column: &Vec<usize>| column.iter().map(|&at| seen[at].item.text.len()).sum::<usize>();
    entries().map(column).filter(|column| column.len() > 1).rev().max_by_key(text).unwrap_or_default()
}

/// The item's price, time, duration or number, from the column for it, or else its own text or its row.
fn measure(item: &Item, by: Measure, target: &Target, scene: &Scene) -> Option<f64> {
    fn pattern(text: &str) -> Regex {
        Regex::new(&text.replace("NUMBER", r"(\d+(?:[,.]\d+)*)")).expect("a valid pattern")
    }
    static PRICE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\p{Sc} ?NUMBER|NUMBER ?(?:\p{Sc}|USD|EUR|GBP)|\b[Ff]ree\b"));
    static AGO: LazyLock<Regex> = LazyLock::new(|| pattern(r"NUMBER ?(mo|[smhdwy])\w* ago"));
    static SPAN: LazyLock<Regex> = LazyLock::new(|| pattern(r"NUMBER ?(h|m)(?:ours?|rs?|in\w*)?\b"));
    static AMOUNT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(-)?NUMBER ?([kKMGT]i?B|k?g\b)?"));
    let name = if target.by.is_empty() { &Words::new(by.headers()) } else { &target.by };
    let all: Vec<_> = scene.state.items.iter().chain(&scene.state.passed).collect();
    let said =
        target.places.iter().map(|place| &place.words).chain(target.names.last().filter(|_| target.deed.is_none()));
    let is_fit = |cell: &&Item| {
        cell.text.contains(char::is_numeric) && (by != Measure::Time || cell.date.is_some() || cell.text.len() == 4)
    };
    let cells = [name]
        .into_iter()
        .chain(said.filter(|_| matches!(by, Measure::Time | Measure::Number)))
        .flat_map(|name| values::under(name, item, &all));
    let column = cells.into_iter().find(is_fit).filter(|_| !item.is(Flag::Offscreen));
    let date = column.map_or(item.date, |cell| cell.date);
    let mut texts: Vec<_> =
        column.map_or_else(|| [&item.text].into_iter().chain(&item.row).collect(), |cell| vec![&cell.text]);
    // With no column for them, "the most likes" are counted by the text that says "likes".
    if column.is_none() && (!target.by.is_empty() || by == Measure::Rating) {
        texts.retain(|text| {
            name.iter().any(|word| Words::new(word).share_in(&Words::new(text)) > 0.8) || text.contains('★')
        });
    }
    let mut texts = texts.into_iter();
    match by {
        Measure::Price if column.is_none() => texts.find_map(|text| {
            let found = PRICE.captures(text)?;
            found.get(1).or(found.get(2)).map_or(Some(0.0), |amount| number(amount.as_str()))
        }),
        Measure::Time if date.is_some() || column.is_none() => {
            let ago = texts.clone().find_map(|text| {
                let found = AGO.captures(text)?;
                let units =
                    [("s", 0.02), ("m", 1.0), ("h", 60.0), ("d", 1440.0), ("w", 1e4), ("mo", 4.4e4), ("y", 5.3e5)];
                Some(-number(&found[1])? * units.iter().find(|(unit, _)| *unit == &found[2])?.1)
            });
            let minutes = texts
                .find_map(|text| when::time(text))
                .map(|time| f64::from(time.hour()) * 60.0 + f64::from(time.minute()));
            date.map(|date| f64::from(date.days_from_today) * 1440.0 + minutes.unwrap_or(0.0)).or(minutes).or(ago)
        }
        Measure::Duration => texts.find_map(|text| {
            let parts = SPAN
                .captures_iter(text)
                .filter_map(|part| Some(number(&part[1])? * if &part[2] == "h" { 60.0 } else { 1.0 }));
            let clock = || text.split_once(':').and_then(|(whole, part)| Some(number(whole)? + number(part)? / 60.0));
            parts.reduce(|a, b| a + b).or_else(|| column.and_then(|_| clock()))
        }),
        _ => {
            let amounts: Vec<_> = texts.filter_map(|text| Some((text, AMOUNT.captures(text)?))).collect();
            // A number in a name or a date is the last to be taken for a measure.
            let (_, found) =
                amounts.iter().min_by_key(|(text, found)| (found.get(3).is_none(), text.len() > found[0].len() + 3))?;
            let unit = found
                .get(3)
                .and_then(|unit| "KMGT".find(&unit.as_str()[..1].to_uppercase()).filter(|_| unit.len() > 1));
            let sign = if found.get(1).is_some() { -1.0 } else { 1.0 };
            Some(sign * number(&found[2])? * unit.map_or(1.0, |power| 1e3_f64.powi(power as i32 + 1)))
        }
    }
}

/// Reads 1,299.50 and 1.299,50 alike: the last mark is the decimal one unless three digits follow it.
fn number(text: &str) -> Option<f64> {
    let (whole, fraction) = text.rsplit_once([',', '.']).filter(|(_, last)| last.len() != 3).unwrap_or((text, "0"));
    format!("{}.{fraction}", whole.replace([',', '.'], "")).parse().ok()
}
