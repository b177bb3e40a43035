//! Which intents are met, by what was done and by what the screen shows.

use clicker_screen::{Item, Kind, Past, Role};

use super::evidence::{is_called_for, is_shown, wants_on};
use super::intent::{Act, Intent, Target};
use super::lexicon::FAILURES;
use super::likeness::LIKE;
use super::scene::Scene;
use super::seen::Seen;
use super::words::Words;
use super::{explore, pickers, plan, when};

pub struct Progress<'a> {
    pub intents: Vec<Intent>,
    /// How many are met.
    pub met: usize,
    /// What was done since the last of those.
    pub since: &'a [Past],
    /// Whether the screen bears out the last of those.
    pub is_evident: bool,
}

impl<'a> Progress<'a> {
    /// Towards the writer's next move while that is open, and otherwise towards the goal.
    pub fn of(scene: &Scene<'a>) -> Self {
        let towards = |goal: &String| Self::along(plan::intents(goal, scene.state), scene);
        let focus = scene.state.focus.as_ref().map(towards).filter(|focus| focus.current().is_some());
        focus.unwrap_or_else(|| towards(&scene.state.goal))
    }

    pub fn current(&self) -> Option<&Intent> {
        self.intents.get(self.met)
    }

    fn along(intents: Vec<Intent>, scene: &Scene<'a>) -> Self {
        let (mut met, mut since, mut is_evident) = (0, scene.state.history.as_slice(), false);
        while let [intent, later @ ..] = &intents[met..] {
            let said = || later.iter().filter(|later| !later.act.is_implied());
            // What the screen showed to be so may have gone from it since, but then the run has moved on.
            let is_state = !matches!(intent.act, Act::Point(_) | Act::Key(_) | Act::Commit) || intent.many().is_none();
            let moves_on = |past: &Past| {
                let gets_ready = past.text.is_none() && past.item.as_ref().is_some_and(is_way);
                is_state && !gets_ready && said().any(|later| meets(later, past, scene))
            };
            let mut meeting = (0..since.len()).filter(|&at| meets(intent, &since[at], scene));
            let met_at = intent.many().and_then(|count| meeting.nth(count - 1));
            let turn = (0..since.len())
                .find(|&at| Some(at) == met_at || moves_on(&since[at]) && !meets(intent, &since[at], scene));
            if let Some(at) = turn.filter(|_| turn == met_at) {
                let past = &since[at];
                let is_named =
                    |next: &Intent| next.target.as_ref().is_some_and(|t| t.rank.is_none() && !t.names.is_empty());
                let serves_both =
                    intent.act.is_implied() && said().next().is_some_and(|n| is_named(n) && meets(n, past, scene));
                is_evident = match (past.kind, &past.text) {
                    (Kind::UseBrowser, Some(address)) => {
                        scene.state.url.as_ref().is_some_and(|url| bare(url).starts_with(bare(address)))
                    }
                    // A second press may change no more than a count.
                    _ if is_evident && met > 0 && intents[met - 1] == *intent => true,
                    _ => past.changed || past.kind == Kind::Wait || is_shown(intent, &[], scene),
                };
                since = &since[at + usize::from(!serves_both)..];
            } else if is_shown(intent, since, scene) {
                is_evident = true;
            } else if turn.is_none() && is_called_for(intent, later, since, scene) {
                break;
            }
            met += 1;
        }
        let has_failed = scene.seen.iter().any(|seen| seen.item.role == Role::Alert && seen.label.mentions(FAILURES));
        let is_whole = met < intents.len() || intents.iter().all(|intent| is_accounted_for(intent, scene));
        Self { intents, met, since, is_evident: is_evident && is_whole && !has_failed && !is_belied(scene) }
    }
}

/// Whether the slider that was just given a number shows another.
fn has_slipped(past: &Past, scene: &Scene) -> bool {
    let number = |text: &Option<String>| text.as_ref()?.parse::<f64>().ok();
    let is_it =
        |item: &&Item| item.role == Role::Slider && past.item.as_ref().is_some_and(|was| was.bounds == item.bounds);
    let is_latest = scene
        .state
        .history
        .iter()
        .rfind(|past| past.item.iter().any(|item| is_it(&item)))
        .is_some_and(|last| last.text == past.text);
    let held = scene.state.items.iter().find(is_it).and_then(|slider| number(&slider.value));
    is_latest && held.zip(number(&past.text)).is_some_and(|(held, wanted)| held != wanted)
}

/// Whether a dropdown holds something else than what was last picked from it.
fn is_belied(scene: &Scene) -> bool {
    let named = |name: &String| scene.state.items.iter().filter(|item| item.text == *name).count();
    scene.state.items.iter().filter(|item| item.role == Role::Dropdown && named(&item.text) == 1).any(|list| {
        let mut used = scene.state.history.iter().filter(|past| past.problem.is_none()).flat_map(|past| &past.item);
        let picked = used.rfind(|item| item.role == Role::MenuItem && item.group.as_ref() == Some(&list.text));
        let is_last = scene.state.history.last().is_some_and(|last| last.item.as_ref() == picked);
        picked.zip(list.value.as_ref()).is_some_and(|(picked, held)| is_last && *held != picked.text)
    })
}

/// Whether each number that the goal says of a control was on something that the run used, or is on the screen. One
/// that is nowhere was a value, and has not been given.
fn is_accounted_for(intent: &Intent, scene: &Scene) -> bool {
    let Some(target) = intent.target.as_ref().filter(|target| intent.entry.is_none() && target.rank.is_none()) else {
        return true;
    };
    let used = scene.state.history.iter().flat_map(|past| &past.item);
    let texts = || {
        used.clone().chain(&scene.state.items).flat_map(|item| item.row.iter().chain([&item.text]).chain(&item.value))
    };
    let is_there = |number: &str| texts().chain([&scene.state.window]).any(|text| text.contains(number));
    target
        .places
        .iter()
        .filter(|place| place.date.is_none())
        .map(|place| &place.words)
        .chain(target.names.first().filter(|_| target.deed.is_none()))
        .flat_map(Words::numbers)
        .all(is_there)
}

pub fn meets(intent: &Intent, past: &Past, scene: &Scene) -> bool {
    if past.problem.is_some() {
        return false;
    }
    match (past.kind, intent.act) {
        (kind, Act::Key(key)) => kind == key,
        (Kind::PressEscape, _) => intent.target.as_ref().is_some_and(Target::backs_out),
        (Kind::PressEnter, act) => act == Act::Commit,
        (Kind::TypeEmail, _) => intent.text() == Some(super::values::OWN_EMAIL),
        (Kind::TypeText, _) if has_slipped(past, scene) => false,
        (Kind::TypeText, _) => intent.entry.as_ref().is_some_and(|entry| {
            // A writer may word it differently, and what was read off the screen may have gone from it.
            let says = |text: &String| {
                let text = past.item.as_ref().map_or(text.clone(), |field| when::as_typed(text, field, scene.state));
                past.text.as_ref().is_some_and(|typed| {
                    *typed == text
                        || !text.is_empty() && !typed.is_empty() && (typed.contains(&text) || text.contains(typed))
                })
            };
            let is_field =
                |item| scene.fit(&entry.field, &Seen::new(item, false)).name > 0.9 && !entry.field.names.is_empty();
            entry.text.as_ref().is_none_or(says) || past.item.as_ref().is_some_and(is_field)
        }),
        (Kind::UseBrowser, Act::Open) => {
            let address = past.text.as_deref().unwrap_or("browser");
            intent.target.as_ref().is_some_and(|target| is_site(target, address) >= LIKE)
        }
        (kind, act) => {
            let date = intent.text().and_then(|text| when::date(text, scene.state));
            if date.zip(past.item.as_ref()).is_some_and(|(date, item)| pickers::is_day(item, date, scene.state)) {
                return true;
            }
            let (Some(target), Some(item)) = (&intent.target, &past.item) else { return false };
            let seen = Seen::new(item, false);
            let is_gesture = match act {
                Act::Point(wanted) if wanted != Kind::ClickItem => kind == wanted,
                Act::Switch(_) if let Some(on) = wants_on(intent, &seen) => past.changed && seen.is_on() != on,
                Act::Switch(_) if explore::is_only_topic(target, &seen) => false,
                _ => kind != Kind::RightClickItem,
            };
            is_gesture && was_meant(target, &seen, scene) && (intent.entry.is_none() || !item.role.holds_value())
        }
    }
}

/// Whether a click on it may only be getting ready.
fn is_way(item: &Item) -> bool {
    explore::reveals(item) || item.role.holds_value()
}

/// Whether an item that was acted on was the target, and not just a way to it.
fn was_meant(target: &Target, seen: &Seen, scene: &Scene) -> bool {
    let fit = scene.fit(target, seen);
    let is_way = is_way(seen.item) || seen.is_pager();
    if target.deed.is_none() && target.spelling.is_none() && (target.rank.is_some() || target.names.is_empty()) {
        let is_of_sort = fit.name > 0.0 || target.patterns.is_empty() && target.many() == Some(1);
        let is_of_sort = is_of_sort
            && (target.shape != Some(super::lexicon::Shape::RowBox)
                || target.places.iter().all(|place| !place.strict || seen.lies_in(place) > 0.75));
        return is_of_sort && !seen.is_pager() && fit.shape.unwrap_or(!is_way);
    }
    if fit.is_picked {
        return true;
    }
    let lead = target.places.iter().map(|place| seen.is_place(place)).fold(0.0, f64::max);
    let is_misspelt = is_way && fit.spelling == Some(false);
    let least = match is_way {
        // "Sort" only opens the menu in which "by size" is.
        true if target.deed.is_some() && target.places.iter().any(|place| seen.lies_in(place) < LIKE) => return false,
        true if target.deed.is_some() => 1.0,
        true if lead >= LIKE => 0.95,
        true => 0.7,
        false => lead.min(0.8),
    };
    fit.is_hit() && !is_misspelt && fit.likeness() >= least
}

fn bare(address: &str) -> &str {
    address.split_once("://").map_or(address, |(_, rest)| rest).trim_start_matches("www.").trim_end_matches('/')
}

/// How well a target names a site, given by its name or address.
pub fn is_site(target: &Target, site: &str) -> f64 {
    let address = bare(site);
    let host = address.split('/').next().unwrap_or_default();
    let forms = [site, address, host, host.rsplit('.').nth(1).unwrap_or_default()].map(Words::new);
    target.names.iter().flat_map(|name| forms.iter().map(|form| name.likeness(form))).fold(0.0, f64::max)
}

pub fn typed_into(history: &[Past]) -> impl Iterator<Item = &Item> {
    history
        .iter()
        .filter(|past| matches!(past.kind, Kind::TypeText | Kind::TypeEmail) && past.problem.is_none())
        .flat_map(|past| &past.item)
}

pub fn was_tried(seen: &Seen, since: &[Past]) -> bool {
    let mut tries = since.iter().filter(|past| past.item.as_ref().is_some_and(|item| seen.is(item)));
    // An action that was refused once, as when the screen moved under it, is worth another try.
    tries.next().is_some_and(|first| first.problem.is_none() || tries.next().is_some())
}
