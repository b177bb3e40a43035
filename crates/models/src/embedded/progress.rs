//! Which intents are met, by what was done and by what the screen shows.

use clicker_screen::{Flag, Item, Kind, Past, Role};

use super::intent::{Act, Entry, Intent, Target};
use super::lexicon::{FAILURES, Rank};
use super::scene::{Fit, LIKE, Scene, Seen};
use super::words::Words;
use super::{explore, plan};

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
            let is_state = !matches!(intent.act, Act::Point(_) | Act::Key(_) | Act::Commit) || is_for_all(intent);
            let moves_on = |past: &Past| {
                let gets_ready = past.text.is_none() && past.item.as_ref().is_some_and(is_way);
                is_state && !gets_ready && said().any(|later| meets(later, past, scene))
            };
            let is_met_by = |past: &Past| !is_for_all(intent) && meets(intent, past, scene);
            let turn = since.iter().position(|past| is_met_by(past) || moves_on(past));
            if let Some(at) = turn.filter(|&at| is_met_by(&since[at])) {
                let past = &since[at];
                let is_named =
                    |next: &Intent| next.target.as_ref().is_some_and(|t| t.rank.is_none() && !t.names.is_empty());
                let serves_both =
                    intent.act.is_implied() && said().next().is_some_and(|n| is_named(n) && meets(n, past, scene));
                is_evident = match (past.kind, &past.text) {
                    (Kind::UseBrowser, Some(address)) => {
                        scene.state.url.as_ref().is_some_and(|url| bare(url).starts_with(bare(address)))
                    }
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
        Self { intents, met, since, is_evident: is_evident && !has_failed }
    }
}

fn is_for_all(intent: &Intent) -> bool {
    let field = intent.entry.as_ref().map(|entry| &entry.field);
    intent.target.iter().chain(field).any(|target| target.rank == Some(Rank::All))
}

fn meets(intent: &Intent, past: &Past, scene: &Scene) -> bool {
    if past.problem.is_some() {
        return false;
    }
    match (past.kind, intent.act) {
        (kind, Act::Key(key)) => kind == key,
        (Kind::PressEscape, _) => intent.target.as_ref().is_some_and(Target::backs_out),
        (Kind::PressEnter, act) => act == Act::Commit,
        (Kind::TypeEmail, _) => intent.text() == Some(super::values::OWN_EMAIL),
        (Kind::TypeText, _) => intent.entry.as_ref().is_some_and(|entry| {
            // A writer may word it differently, and what was read off the screen may have gone from it.
            let says =
                |text: &String| past.text.as_ref().is_some_and(|typed| typed.contains(text) || text.contains(typed));
            let is_field =
                |item| scene.fit(&entry.field, &Seen::new(item, false)).name > 0.9 && !entry.field.names.is_empty();
            entry.text.as_ref().is_none_or(says) || past.item.as_ref().is_some_and(is_field)
        }),
        (Kind::UseBrowser, Act::Open) => {
            let address = past.text.as_deref().unwrap_or("browser");
            intent.target.as_ref().is_some_and(|target| is_site(target, address) >= LIKE)
        }
        (kind, act) => {
            let (Some(target), Some(item)) = (&intent.target, &past.item) else { return false };
            let seen = Seen::new(item, false);
            let is_gesture = match act {
                Act::Point(wanted) if wanted != Kind::ClickItem => kind == wanted,
                Act::Switch(on) if seen.is_switch() => past.changed && seen.is_on() != on,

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
        let is_of_sort = fit.name > 0.0 || target.patterns.is_empty();
        return is_of_sort && !seen.is_pager() && fit.shape.unwrap_or(!is_way);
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

/// The items that answer to a target best, all equally well.
fn best<'s>(target: &Target, since: &[Past], scene: &'s Scene) -> Vec<(&'s Seen<'s>, Fit)> {
    let merit = |(seen, fit): &(&Seen, Fit)| {
        let marks = [fit.spelling == Some(true), fit.shape == Some(true), seen.is_operable(), seen.item.in_content];
        fit.likeness() + fit.place + 0.1 * fit.coverage + 0.2 * marks.iter().filter(|&&mark| mark).count() as f64
    };
    let fits = scene.seen.iter().zip(scene.fits(target, since));
    let mut hits: Vec<_> = fits.filter(|(_, fit)| fit.is_hit() && fit.spelling != Some(false)).collect();
    if hits.iter().any(|(seen, _)| !seen.item.is(Flag::Covered)) {
        hits.retain(|(seen, _)| !seen.item.is(Flag::Covered));
    }
    let top = hits.iter().map(merit).fold(0.0, f64::max);
    hits.retain(|hit| merit(hit) >= top);
    hits
}

/// Whether the screen shows that there is nothing left to do for it.
fn is_shown(intent: &Intent, since: &[Past], scene: &Scene) -> bool {
    let for_all = is_for_all(intent);
    let holds = |target: &Target, is_so: &dyn Fn(&Seen) -> bool| {
        let best = best(target, since, scene);
        let mut sure = best.iter().map(|(seen, fit)| fit.likeness() >= 0.75 && is_so(seen));
        !best.is_empty() && if for_all { sure.all(|is_so| is_so) } else { sure.any(|is_so| is_so) }
    };
    if let Some(Entry { text: Some(text), field }) = &intent.entry {
        let is_ours = |seen: &Seen| typed_into(&scene.state.history).any(|item| seen.is(item));
        let has_it = |seen: &Seen| seen.item.value.as_ref().is_some_and(|value| value.trim() == text);
        let fields = scene.seen.iter().zip(scene.fits(field, since));
        let mut fields =
            fields.filter(|(seen, fit)| seen.item.role.holds_value() && fit.is_hit() && fit.shape != Some(false));
        let is_filled = match for_all {
            true => !since.is_empty() && fields.all(|(seen, _)| has_it(seen) || !seen.item.in_content),
            false => fields.any(|(seen, _)| has_it(seen) && !is_ours(seen) && seen.item.in_content),
        };
        if is_filled {
            return true;
        }
    }
    let Some(target) = &intent.target else { return false };
    match intent.act {
        Act::Switch(true) => {
            let names = |value: &String| target.names.iter().any(|name| name.likeness(&Words::new(value)) >= 1.0);
            let dropdowns: Vec<_> = scene.seen.iter().filter(|seen| seen.item.role == Role::Dropdown).collect();
            let is_there =
                |seen: &Seen| dropdowns.len() == 1 || target.places.iter().all(|place| seen.is_place(place) >= LIKE);
            dropdowns.iter().any(|seen| seen.item.value.as_ref().is_some_and(names) && is_there(seen) && !seen.is_on())
                || holds(target, &|seen| seen.is_on())
        }
        Act::Switch(false) => holds(target, &|seen| {
            let has_state = seen.is_switch() || seen.item.is(Flag::Expandable) || seen.item.is(Flag::Selectable);
            has_state && !seen.is_on() && seen.item.role != Role::MenuItem
        }),
        Act::Open => {
            let title = scene.state.window.split(['—', '–', '|', '·']).flat_map(|part| part.split(" - ")).next();
            let title = Words::new(title.unwrap_or_default());
            target.rank.is_none()
                && target.shape.is_none()
                && target.names.iter().any(|name| name.likeness(&title) > 0.9)
                || best(target, since, scene).iter().any(|(seen, fit)| {
                    seen.item.role == Role::Heading
                        && !seen.is_operable()
                        && (fit.likeness() > 0.75 || !since.is_empty())
                })
                || holds(target, &|seen| seen.item.role == Role::Tab && seen.is_on() || seen.item.is(Flag::Expanded))
        }
        Act::Read => {
            let says =
                |seen: &Seen| target.names.iter().any(|name| !name.is_vague() && name.share_in(&seen.label) > 0.8);
            let is_text = |seen: &&Seen| seen.item.in_content && !seen.offscreen && !seen.item.role.is_control();
            holds(target, &|seen| {
                !seen.offscreen && (seen.item.role.holds_value() || !seen.is_operable()) || target.rank.is_some()
            }) || scene.seen.iter().filter(is_text).any(says)
        }
        Act::Point(_) if for_all => {
            !since.is_empty() && best(target, since, scene).iter().all(|(seen, _)| was_tried(seen, since))
        }
        _ => false,
    }
}

/// Whether a step that the goal left unsaid is needed on this screen. Those that it said always are.
fn is_called_for(intent: &Intent, later: &[Intent], since: &[Past], scene: &Scene) -> bool {
    let Some(target) = &intent.target else { return true };
    let last = scene.state.history.iter().rfind(|past| past.kind != Kind::Wait).and_then(|past| past.item.as_ref());
    let fields = || scene.seen.iter().filter(|seen| seen.item.in_content && seen.item.takes_text());
    let button = |target: &Target, least: f64| {
        let found = best(target, since, scene).into_iter();
        found
            .filter(|(seen, fit)| {
                fit.name >= least
                    && seen.is_operable()
                    && seen.item.in_content
                    && seen.item.role != Role::MenuItem
                    && !seen.item.bounds.is_empty()
            })
            .map(|(seen, _)| seen.item)
            .next_back()
    };
    let is_empty = |seen: &Seen| seen.item.value.as_ref().is_none_or(|value| value.trim().is_empty());
    match intent.act {
        Act::Begin => {
            let Some(Entry { field, .. }) = later.first().and_then(|next| next.entry.as_ref()) else { return true };
            let commit = later.iter().find(|later| later.act == Act::Commit).and_then(|commit| commit.target.as_ref());
            let commit = commit.and_then(|commit| button(commit, 0.75));
            let is_elsewhere =
                scene.fits(target, since).iter().any(|fit| fit.lead >= LIKE) && target.places.iter().any(|p| p.strict);
            let is_form = |seen: &Seen| {
                let fit = scene.fit(field, seen);
                let is_above =
                    |commit: &Item| seen.item.bounds.y < commit.bounds.bottom() || commit.is(Flag::Offscreen);
                fit.shape != Some(false) && (fit.name > 0.88 || commit.is_some_and(is_above))
            };
            is_elsewhere || !fields().any(is_form)
        }
        Act::Complete => {
            let is_under = |item: &Item, field: &Item| item.bounds.intersection(field.bounds.inflate(0, 300)).is_some();
            let offers = |field: &Item, item: &Item| {
                let is_suggestion = matches!(item.role, Role::ListItem | Role::MenuItem) && item.in_content;
                is_suggestion && item.bounds.y > field.bounds.y && is_under(item, field)
            };
            let best = best(target, since, scene);
            since.is_empty() && last.is_some_and(|field| best.iter().any(|(seen, _)| offers(field, seen.item)))
        }
        Act::Confirm => {
            let follows = |button: &Item| {
                last.is_some_and(|last| {
                    button.bounds.bottom() > last.bounds.y || last.is(Flag::Offscreen) || !last.takes_text()
                })
            };
            // An empty field with a label of its own is something that the form still asks for.
            let is_wanting = |seen: &Seen| is_empty(seen) && last.is_some_and(|last| last.text != seen.item.text);
            button(target, 0.95).is_some_and(follows) && !fields().any(is_wanting)
        }
        Act::Affirm => {
            let asks = scene.state.items.iter().any(|item| item.text.contains('?') && !item.role.is_control());
            // A prompt leaves little else to press.
            let usable = scene
                .state
                .items
                .iter()
                .filter(|item| item.in_content && item.role.is_control() && !item.is(Flag::Covered));
            let can_refuse = || ["cancel", "no"].iter().any(|name| button(&Target::named(name), 1.0).is_some());
            asks && last.is_some() && button(target, 0.65).is_some() && (usable.count() <= 4 || can_refuse())
        }
        _ => true,
    }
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
