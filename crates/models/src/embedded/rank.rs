//! Picks among like items: the third, the last, the cheapest, the latest.

use std::sync::LazyLock;

use clicker_screen::{Item, Past, Role};
use regex::Regex;

use super::intent::Target;
use super::lexicon::{Measure, Rank};
use super::scene::{Fit, Scene, Seen};

/// Marks the items that have the target's rank, and rules out the rest.
pub fn apply(target: &Target, scene: &Scene, since: &[Past], fits: &mut [Fit]) {
    let Some(rank) = target.rank else { return };
    let seen = &scene.seen;
    let is_candidate =
        |&at: &usize| seen[at].item.in_content && (seen[at].is_operable() || seen[at].item.node.is_none());
    let all: Vec<_> = (0..seen.len()).filter(is_candidate).filter(|&at| !seen[at].is_pager()).collect();
    let shaped: Vec<_> = all.iter().copied().filter(|&at| fits[at].shape != Some(false)).collect();
    let named = shaped.iter().copied().filter(|&at| fits[at].is_hit() && fits[at].name > 0.0);
    let best = named.clone().map(|at| fits[at].name).fold(0.0, f64::max);
    let mut peers: Vec<_> = named.filter(|&at| fits[at].name > best - 0.25).collect();
    let is_described = !target.names.is_empty() || target.shape.is_some() || !target.patterns.is_empty();
    // "The latest post" names a sort of thing, and no label says "post".
    if target.deed.is_none()
        && target.spelling.is_none()
        && (!is_described || peers.len() < 2 && !target.names.is_empty())
    {
        peers = match rank {
            Rank::Least(_) | Rank::Most(_) => shaped
                .into_iter()
                .filter(|&at| !seen[at].is_switch() || seen[at].item.role == Role::Radio || target.shape.is_some())
                .collect(),
            Rank::All => shaped.into_iter().filter(|&at| seen[at].is_switch()).collect(),
            Rank::Nth(_) | Rank::Last => series(seen, &shaped),
        };
    }
    // "The latest from the library" is the latest of those.
    let is_placed = |&at: &usize| target.places.iter().any(|place| seen[at].lies_in(place) > 0.75);
    if peers.iter().any(is_placed) {
        peers.retain(is_placed);
    }
    if peers.iter().any(|&at| seen[at].offscreen) {
        peers.sort_by_key(|&at| seen[at].item.node);
    }
    let chosen: Vec<_> = match rank {
        Rank::All => peers,
        Rank::Last => peers.pop().into_iter().collect(),
        Rank::Nth(nth) => {
            let pages = since.iter().filter(|past| past.changed).flat_map(|past| &past.item);
            let turned = pages.filter(|item| Seen::new(item, false).is_pager() && !item.text.contains("ore")).count();
            nth.checked_sub(turned * peers.len()).and_then(|nth| peers.get(nth).copied()).into_iter().collect()
        }
        Rank::Least(by) | Rank::Most(by) => {
            let sign = if rank == Rank::Most(by) { -1.0 } else { 1.0 };
            let keyed: Vec<_> = peers.iter().filter_map(|&at| Some((at, sign * measure(seen[at].item, by)?))).collect();
            let least = keyed.iter().map(|&(_, key)| key).fold(f64::INFINITY, f64::min);
            keyed.into_iter().filter(|&(_, key)| key == least).map(|(at, _)| at).collect()
        }
    };
    for (at, fit) in fits.iter_mut().enumerate() {
        fit.rank = Some(chosen.contains(&at));
        if chosen.contains(&at) {
            fit.name = fit.name.max(0.9);
        }
    }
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

/// The item's price, time, duration or number, from its own text or else its row.
fn measure(item: &Item, by: Measure) -> Option<f64> {
    fn pattern(text: &str) -> Regex {
        Regex::new(&text.replace("NUMBER", r"(\d+(?:[,.]\d+)*)")).expect("a valid pattern")
    }
    static PRICE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\p{Sc} ?NUMBER|NUMBER ?(?:\p{Sc}|USD|EUR|GBP)|\b[Ff]ree\b"));
    static CLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(\d{1,2}):(\d\d) ?([ap]m)?"));
    static SPAN: LazyLock<Regex> = LazyLock::new(|| pattern(r"NUMBER ?(h|m)(?:ours?|rs?|in\w*)?\b"));
    static AMOUNT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(-)?NUMBER ?([kKMG]i?B)?"));
    let mut texts = [&item.text].into_iter().chain(&item.row);
    match by {
        Measure::Price => texts.find_map(|text| {
            let found = PRICE.captures(text)?;
            found.get(1).or(found.get(2)).map_or(Some(0.0), |amount| number(amount.as_str()))
        }),
        Measure::Time => {
            let minutes = texts.find_map(|text| {
                let found = CLOCK.captures(text)?;
                let half = found.get(3).map(|half| if half.as_str().eq_ignore_ascii_case("pm") { 12.0 } else { 0.0 });
                let hour = number(&found[1])?;
                Some(half.map_or(hour, |half| hour % 12.0 + half) * 60.0 + number(&found[2])?)
            });
            item.date.map(|date| f64::from(date.days_from_today) * 1440.0 + minutes.unwrap_or(0.0)).or(minutes)
        }
        Measure::Duration => texts.find_map(|text| {
            let parts = SPAN
                .captures_iter(text)
                .filter_map(|part| Some(number(&part[1])? * if &part[2] == "h" { 60.0 } else { 1.0 }));
            parts.reduce(|a, b| a + b)
        }),
        Measure::Number => {
            let amounts: Vec<_> = texts.filter_map(|text| AMOUNT.captures(text)).collect();
            let found = amounts.iter().find(|found| found.get(3).is_some()).or(amounts.first())?;
            let unit = found.get(3).and_then(|unit| "KMG".find(&unit.as_str()[..1].to_uppercase()));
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
