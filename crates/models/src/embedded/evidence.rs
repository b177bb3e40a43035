//! What the screen says of an intent: that it is met already, or that a step which the goal left unsaid is needed.

use clicker_screen::{Flag, Item, Kind, Past, Role};

use super::intent::{Act, Entry, Intent, Target};
use super::lexicon::{CONSENTS, REFUSALS, Shape};
use super::likeness::{Fit, LIKE};
use super::pickers::{self, Turn};
use super::progress::{meets, typed_into, was_tried};
use super::scene::Scene;
use super::seen::Seen;
use super::words::Words;

/// Whether the intent would leave this switch on. None if it only asks for a press.
pub fn wants_on(intent: &Intent, seen: &Seen) -> Option<bool> {
    let target = intent.target.as_ref().filter(|_| seen.is_switch() && !seen.item.is(Flag::Expandable))?;
    // To hide the toolbar is to tick "Hide toolbar".
    let is_its_label = |verb: Option<&str>| verb.is_some() && seen.label.iter().next() == verb;
    match (intent.act, &target.deed) {
        (Act::Switch(on), _) => Some(on || seen.label.mentions(REFUSALS) && is_its_label(target.said.iter().next())),
        (Act::Point(_), Some(deed)) if deed.share_in(&seen.label) > 0.8 || deed.mentions(CONSENTS) => Some(true),
        (Act::Point(_), Some(deed)) if deed.mentions(REFUSALS) => Some(false),
        _ => None,
    }
}

/// The items that answer to a target best, all equally well.
pub fn best<'s>(target: &Target, since: &[Past], scene: &'s Scene) -> Vec<(&'s Seen<'s>, Fit)> {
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
    hits.retain(|hit| merit(hit) >= top || target.many() != Some(1));
    hits
}

/// Whether the screen shows that there is nothing left to do for it.
pub fn is_shown(intent: &Intent, since: &[Past], scene: &Scene) -> bool {
    let for_all = intent.many() != Some(1);
    let has_begun = || since.iter().any(|past| meets(intent, past, scene));
    let is_at_end = since.iter().any(|past| past.kind == Kind::ScrollDown && !past.changed);
    if pickers::turn(intent, scene) == Some(Turn::There) {
        return true;
    }
    let holds = |target: &Target, is_so: &dyn Fn(&Seen) -> bool| {
        let best = best(target, since, scene);
        let mut sure = best.iter().map(|(seen, fit)| fit.likeness() >= 0.75 && is_so(seen));
        !best.is_empty() && if for_all { sure.all(|is_so| is_so) } else { sure.any(|is_so| is_so) }
    };
    if let Some(Entry { text: Some(text), field }) = &intent.entry {
        let is_ours = |seen: &Seen| typed_into(&scene.state.history).any(|item| seen.is(item));
        let has_it = |seen: &Seen| seen.item.value.as_ref().is_some_and(|value| value.trim() == text.trim());
        let fits = scene.fits(field, since);
        let fields = scene.seen.iter().zip(&fits);
        let top = fields
            .clone()
            .filter(|(seen, _)| seen.item.role.holds_value())
            .map(|(_, fit)| fit.likeness() + fit.place)
            .fold(0.0, f64::max);
        let mut fields = fields.filter(|(seen, fit)| {
            seen.item.role.holds_value()
                && fit.is_hit()
                && fit.shape != Some(false)
                && fit.likeness() + fit.place >= top
        });
        let is_filled = match for_all {
            true => !since.is_empty() && fields.all(|(seen, _)| has_it(seen) || !seen.item.in_content),
            false => fields.any(|(seen, _)| has_it(seen) && !is_ours(seen) && seen.item.in_content),
        };
        if is_filled {
            return true;
        }
    }
    let Some(target) = &intent.target else { return false };
    // "All of Ann's" may go on below the view, where nothing says whose a row is.
    let is_by_row = target.places.iter().any(|place| !place.words.is_empty()) || !target.names.is_empty();
    let is_whole = intent.many().is_some() || is_at_end || !is_by_row;
    let is_as_wanted = |seen: &Seen| wants_on(intent, seen) == Some(seen.is_on());
    match intent.act {
        _ if !is_whole => false,
        // Fewer than were asked for are not enough.
        _ if target.count.is_some() && target.rank == Some(super::lexicon::Rank::All) => false,
        Act::Switch(_) | Act::Point(_) if intent.many().is_none() && is_at_end && has_begun() => {
            best(target, since, scene)
                .iter()
                .all(|(seen, _)| was_tried(seen, since) && !seen.is_switch() || is_as_wanted(seen))
        }
        Act::Switch(true) => {
            let names = |value: &String| target.names.iter().any(|name| name.likeness(&Words::new(value)) >= 1.0);
            let dropdowns: Vec<_> = scene.seen.iter().filter(|seen| seen.item.role == Role::Dropdown).collect();
            let is_there = |seen: &Seen| {
                dropdowns.len() == 1
                    || target.places.iter().all(|place| seen.is_place(place).max(seen.lies_in(place)) >= LIKE)
            };
            dropdowns.iter().any(|seen| seen.item.value.as_ref().is_some_and(names) && is_there(seen) && !seen.is_on())
                || holds(target, &|seen| seen.is_on())
        }
        Act::Switch(false) => holds(target, &|seen| {
            let has_state = seen.is_switch() || seen.item.is(Flag::Expandable) || seen.item.is(Flag::Selectable);
            if seen.is_switch() && !seen.item.is(Flag::Expandable) {
                is_as_wanted(seen)
            } else {
                has_state && !seen.is_on() && seen.item.role != Role::MenuItem
            }
        }),
        Act::Open if target.places.iter().any(|place| place.strict && !scene.has_reached(place)) => false,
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
            // A cell answers with its whole row.
            let asked: Vec<_> =
                target.names.first().into_iter().chain(target.places.iter().map(|place| &place.words)).collect();
            let asked = Words::new(&asked.iter().map(|words| words.text.as_str()).collect::<Vec<_>>().join(" "));
            let headers =
                scene.state.items.iter().filter(|item| item.role == Role::ColumnHeader).map(|item| item.text.as_str());
            let headers = Words::new(&headers.collect::<Vec<_>>().join(" "));
            let says = |seen: &Seen| {
                let is_line = |name: &Words| !name.is_vague() && name.share_in(&seen.label) > 0.8;
                target.names.iter().any(is_line)
                    && target.places.iter().all(|place| !place.strict || seen.lies_in(place) > 0.75)
                    || !asked.is_vague()
                        && (asked.share_in(&seen.label) > LIKE
                            || seen.item.role == Role::Cell
                                && asked.share_in(&seen.surroundings()) > 0.3
                                && asked.rest_after(&[seen.surroundings(), headers.clone()]) < 0.4)
            };
            let is_text = |seen: &&Seen| {
                seen.item.in_content
                    && !seen.offscreen
                    && !seen.item.role.is_control()
                    && seen.item.role != Role::ColumnHeader
            };
            holds(target, &|seen| {
                !seen.offscreen && (seen.item.role.holds_value() || seen.is_switch() || !seen.is_operable())
                    || target.rank.is_some()
            }) || target.rank.is_none() && scene.seen.iter().filter(is_text).any(says)
        }
        Act::Point(_) if target.shape != Some(Shape::BUTTON) => holds(target, &is_as_wanted),
        _ => false,
    }
}

/// Whether a step that the goal left unsaid is needed on this screen. Those that it said always are.
pub fn is_called_for(intent: &Intent, later: &[Intent], since: &[Past], scene: &Scene) -> bool {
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
            let Some(Entry { field, .. }) = later.iter().find_map(|next| next.entry.as_ref()) else { return true };
            let commit = later.iter().find(|later| later.act == Act::Commit).and_then(|commit| commit.target.as_ref());
            let commit = commit.and_then(|commit| button(commit, 0.75));
            let fits = scene.fits(target, since);
            let is_elsewhere = fits.iter().any(|fit| fit.lead >= LIKE)
                && (target.places.iter().any(|p| p.strict) || target.rank.is_some());
            if later.first().is_some_and(|next| pickers::turn(next, scene).is_some()) {
                return false;
            }
            // A value with no name fits any field, but not one that was only come upon while looking for its form.
            let is_its_field = |fit: Fit| fit.name > 0.88 && (!field.names.is_empty() || since.is_empty());
            let is_form = |seen: &Seen| {
                let fit = scene.fit(field, seen);
                let is_above =
                    |commit: &Item| seen.item.bounds.y < commit.bounds.bottom() || commit.is(Flag::Offscreen);
                seen.item.role != Role::Slider
                    && (!seen.is_search() || field.said.mentions("search"))
                    && fit.shape != Some(false)
                    && (is_its_field(fit) || commit.is_some_and(is_above))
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
