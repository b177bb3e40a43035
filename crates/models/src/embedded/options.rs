//! Every move that can be made now, with its features.

use clicker_screen::{Flag, Kind, Past, Role};

use super::evidence::wants_on;
use super::explore;
use super::features::{Feature, Vector};
use super::intent::{Act, Entry, Intent, Target};
use super::lexicon::{GRAVE, Rank, Shape, has};
use super::likeness::{Fit, LIKE};
use super::pickers::{self, Turn};
use super::progress::{self, Progress, was_tried};
use super::scene::Scene;
use super::seen::Seen;
use super::values::OWN_EMAIL;
use super::words::Words;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Nothing,
    /// An index into the scene: the items, then the off-screen ones.
    Item(usize),
    Site(usize),
}

/// One option. The same action may be on offer twice, for different reasons.
#[derive(Debug, Clone)]
pub struct Move {
    pub kind: Kind,
    pub aim: Aim,
    pub features: Vector,
    /// How far it rests on a guess, from 0 to 1: the share of the goal's words that it does not account for.
    pub guess: f64,
}

impl Move {
    fn plain(kind: Kind, feature: Feature) -> Self {
        Self { kind, aim: Aim::Nothing, features: Vector::of(feature), guess: 0.0 }
    }
}

pub fn moves(scene: &Scene, progress: &Progress) -> Vec<Move> {
    let mut moves = vec![Move::plain(Kind::None, Feature::GiveUp)];
    match progress.current() {
        Some(intent) => Offer { scene, progress, intent, moves: &mut moves }.all(),
        None if progress.is_evident => {
            moves.push(Move { guess: unaccounted(scene), ..Move::plain(Kind::Done, Feature::Finished) })
        }
        None => {}
    }
    // To give up is a guess where the screen has the goal's words.
    if progress.current().is_some() || !progress.is_evident {
        let goal = Words::new(&scene.state.goal);
        let content = scene.seen.iter().filter(|seen| seen.item.in_content);
        moves[0].guess = content.map(|seen| goal.share_in(&seen.label)).fold(0.0, f64::max).sqrt();
    }
    moves.retain(|option| option.kind == Kind::None || scene.state.kinds.contains(&option.kind));

    // Of several good options any one will do, so they must not share the vote and look like doubt.
    let prior = Vector::prior();
    let scores: Vec<_> = moves.iter().map(|option| option.features.dot(&prior)).collect();
    let first = (1..moves.len()).rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
    for (at, option) in moves.iter_mut().enumerate().skip(1) {
        option.features = option.features.with(Feature::RunnerUp, Some(at) != first);
    }
    moves
}

/// The share of the goal's words that nothing which the run used or typed has.
fn unaccounted(scene: &Scene) -> f64 {
    let used = scene.state.history.iter().map(|past| {
        let item = past.item.iter().flat_map(|item| [&item.text].into_iter().chain(&item.group).chain(&item.row));
        Words::new(&item.chain(&past.text).cloned().collect::<Vec<_>>().join(" "))
    });
    Words::new(&scene.state.goal).rest_after(&used.collect::<Vec<_>>())
}

struct Offer<'a> {
    scene: &'a Scene<'a>,
    progress: &'a Progress<'a>,
    intent: &'a Intent,
    moves: &'a mut Vec<Move>,
}

impl Offer<'_> {
    fn all(mut self) {
        let Self { scene, intent, .. } = self;
        let field = intent.entry.as_ref().map(|entry| (&entry.field, self.entries(entry)));
        let target = intent.target.as_ref().map(|target| (target, self.pointings(target)));
        match (intent.act, target.or(field)) {
            _ if let Some(Turn::Press(at)) = pickers::turn(intent, scene) => {
                let kind = explore::gesture(&scene.seen[at], scene);
                self.moves.push(Move { aim: Aim::Item(at), ..Move::plain(kind, Feature::Nearer) });
            }
            (Act::Key(kind), _) => self.moves.push(Move::plain(kind, Feature::Asked)),
            (Act::Commit, _) => self.moves.push(Move::plain(Kind::PressEnter, Feature::Commit)),
            // A field that will do is better than looking for one with a nearer name.
            _ if intent.target.is_none()
                && self.moves.iter().any(|option| option.features.dot(&Vector::prior()) > 1.5) => {}
            (act, Some((target, fits))) if !act.is_implied() => {
                self.leads(target, &fits);
                let is_misquoted = target.quoted && target.spelling.is_some() && fits.iter().all(|fit| fit.name < 1.0);
                // An app that is pressed through a hidden toolbar may stop answering, so its menus come first.
                let hits: Vec<_> = scene.seen.iter().zip(&fits).filter(|(_, fit)| fit.is_hit()).collect();
                let is_hidden = !hits.is_empty() && hits.iter().all(|(seen, _)| seen.is_hidden());
                let is_unseen = is_misquoted || is_hidden;
                if let Some((kind, aim, related)) = explore::next(act, target, &fits, self.progress, scene) {
                    // Menus, tabs and branches are made to hold controls, and a name that is spelt out is likely to be somewhere.
                    let is_holder = matches!(aim, Aim::Item(at) if !explore::is_list(scene.seen[at].item));
                    let is_named = target.spelling.is_some()
                        || target.places.iter().any(|place| place.strict)
                        || fits.iter().any(|fit| fit.astray && fit.name > 0.8);
                    let goes_on =
                        aim == Aim::Nothing && (kind != Kind::ScrollDown || !scene.state.offscreen.is_empty());
                    let is_usual = is_holder
                        || is_named
                        || goes_on
                        || self.progress.since.len() < scene.state.history.len()
                        || target.places.iter().any(|place| scene.has_reached(place));
                    self.moves.push(Move {
                        kind,
                        aim,
                        guess: (1.0 - related) * if is_usual { 0.4 } else { 1.0 },
                        features: Vector::of(Feature::Explore)
                            .with(Feature::Related, related)
                            .with(
                                Feature::Pursuing,
                                target.spelling.is_some() || target.rank.is_some() || !scene.state.history.is_empty(),
                            )
                            .with(Feature::Unseen, is_unseen && kind != Kind::ScrollDown),
                    });
                }
            }
            _ => {}
        }
    }

    /// Acting on each item as if it were the target.
    fn pointings(&mut self, target: &Target) -> Vec<Fit> {
        let Self { scene, intent, progress: Progress { since, .. }, .. } = *self;
        let fits = scene.fits(target, since);
        let mut likenesses: Vec<_> = fits.iter().map(Fit::likeness).collect();
        likenesses.sort_by(|a, b| b.total_cmp(a));
        let second = likenesses.get(1).copied().unwrap_or(0.0).max(0.4);
        // The button that brought a form up is not the one that finishes it.
        let since = if intent.act.is_implied() {
            &scene.state.history[scene.state.history.len().saturating_sub(6)..]
        } else {
            since
        };
        // If the very label was refused, one that is only like it is no stand-in.
        let refused = since.iter().filter(|past| past.problem.is_some()).flat_map(|past| &past.item);
        let refused: Vec<_> =
            scene.seen.iter().zip(&fits).filter(|(seen, _)| refused.clone().any(|item| seen.is(item))).collect();
        let is_refused = refused.iter().any(|(_, fit)| fit.is_hit() && fit.name >= 1.0);
        for (at, (seen, fit)) in scene.seen.iter().zip(&fits).enumerate() {
            // File views often keep their icons out of the tree.
            let is_icon = matches!(seen.item.role, Role::Cell | Role::Image | Role::Canvas)
                || scene.has_tree && seen.item.node.is_none();
            let is_file = is_icon && scene.state.url.is_none();
            let kind = match intent.act {
                Act::Point(kind) if kind != Kind::ClickItem && !seen.offscreen => kind,
                Act::Open if is_file && !seen.offscreen => Kind::DoubleClickItem,
                _ => explore::gesture(seen, scene),
            };
            // To put the cursor in a field sets nothing.
            let is_idle = matches!(intent.act, Act::Switch(_)) && seen.item.takes_text() && target.shape.is_none();
            // To see a thing is not to tick a box that has a part of its name, or to drop down a list that has none.
            let is_tick = matches!(seen.item.role, Role::Checkbox | Role::Radio);
            let is_mere_look = intent.act == Act::Open
                && (is_tick && fit.name < 0.9 || seen.item.role.holds_value() && fit.name == 0.0);
            let is_needless = is_idle || is_mere_look || wants_on(intent, seen) == Some(seen.is_on());
            let is_setting = matches!(intent.act, Act::Switch(_));
            // Each row's menu has the same entries.
            let is_anew = intent.many() != Some(1) && seen.item.role == Role::MenuItem;
            let since = if is_anew { &[] } else { since };
            let is_twin = |(other, its): (&Seen, &Fit)| {
                let is_like = other.item.text == seen.item.text && other.item.role == seen.item.role && its.is_hit();
                is_like && other.item.row != seen.item.row && its.place >= fit.place
            };
            let is_twin = (target.deed.is_some() || intent.act == Act::Commit)
                && target.rank.is_none()
                && fit.is_hit()
                && scene.seen.iter().zip(&fits).any(is_twin);
            let features = describe(target, seen, fit, since, scene)
                .with(Feature::Needless, is_needless || intent.entry.is_some() && seen.item.role.holds_value())
                .with(Feature::Margin, (fit.likeness() - second).max(0.0))
                .with(Feature::Contrary, fit.contrary || is_refused && fit.name < 1.0)
                .with(Feature::Twin, is_twin)
                .with(
                    Feature::Role,
                    fit.shape.unwrap_or(is_setting && fit.name >= 0.75 && (seen.is_switch() || seen.is_option())),
                );
            // A link has no state to be turned off.
            let is_stateless =
                intent.act == Act::Switch(false) && seen.item.role == Role::Link && !seen.item.is(Flag::Expandable);
            let features =
                if is_stateless && fit.coverage < 0.9 { features.with(Feature::Contrary, true) } else { features };
            let is_dead = (is_setting || intent.act == Act::Open)
                && scene.state.url.is_some()
                && seen.item.node.is_some()
                && !seen.is_operable();
            let is_box = !is_setting && target.shape.is_none() && Shape::RowBox.fits(seen.item) && fit.coverage == 0.0;
            if !(is_dead || is_box || is_setting && explore::is_only_topic(target, seen)) {
                let guess = if fit.likeness() > 0.0 { guess(target, seen, fit) } else { 1.0 };
                self.moves.push(Move { kind, aim: Aim::Item(at), features, guess });
            }
        }
        for (at, site) in scene.state.sites.iter().enumerate().filter(|_| intent.act == Act::Open) {
            let forms = [&site.name].into_iter().chain(&site.url);
            let name = forms.map(|form| progress::is_site(target, form)).fold(0.0, f64::max);
            let features = Vector::of(Feature::Act).with(Feature::Name, name).with(Feature::Offscreen, true);
            self.moves.push(Move { kind: Kind::UseBrowser, aim: Aim::Site(at), features, guess: 0.0 });
        }
        fits
    }

    /// Typing into each field, or first putting the cursor there.
    fn entries(&mut self, Entry { text, field }: &Entry) -> Vec<Fit> {
        let Self { scene, progress, .. } = *self;
        let fits = scene.fits(&Target { shape: field.shape.or(Some(Shape::Field)), ..field.clone() }, progress.since);
        // A writer or the user may know what the goal and the screen do not say.
        let is_known = text.is_some() || !scene.state.replies.is_empty() || scene.state.focus.is_some();
        let others = progress.intents[progress.met + 1..].iter().filter_map(|other| other.entry.as_ref());
        let others: Vec<_> = others.map(|other| &other.field).filter(|other| !other.names.is_empty()).collect();
        // A value for a dropdown goes into no field with a name less like.
        let lists =
            scene.seen.iter().zip(&fits).filter(|(seen, _)| explore::is_list(seen.item) && !field.names.is_empty());
        let listed = lists.map(|(_, fit)| fit.name).filter(|&name| name > 0.9).fold(0.0, f64::max);
        let is_date = text.as_ref().is_some_and(|text| super::when::date(text, scene.state).is_some());
        for (at, (seen, fit)) in scene.seen.iter().zip(&fits).enumerate().filter(|_| is_known) {
            // A field that takes no typing may open a calendar.
            let may_open = is_date && seen.item.role == Role::TextField && !was_tried(seen, progress.since);
            let is_figure = |text: &String| text.contains(char::is_numeric) || has("minimum maximum AM PM", text);
            let is_unfit =
                matches!(seen.item.role, Role::Slider | Role::SpinButton) && !text.as_ref().is_none_or(is_figure);
            if !seen.item.takes_text() && !may_open || is_unfit || fit.name < listed {
                continue;
            }
            let fit = &Fit { shape: if seen.item.takes_text() { fit.shape } else { Some(true) }, ..*fit };
            let is_focused = seen.item.is(Flag::Focused) && seen.item.takes_text();
            let kind = match text.as_deref() {
                Some(OWN_EMAIL) if is_focused => Kind::TypeEmail,
                _ if is_focused => Kind::TypeText,
                _ => explore::gesture(seen, scene),
            };
            let is_ours = progress::typed_into(&scene.state.history).any(|item| seen.is(item));
            let is_named =
                !field.names.is_empty() && fit.name > 0.9 || field.rank.is_some_and(|rank| rank != Rank::All);
            let is_anothers = others.iter().any(|other| scene.fit(other, seen).name > fit.name.max(0.85));
            let failures =
                progress.since.iter().filter(|past| past.kind == kind && (past.problem.is_some() || !past.changed));
            let failures = failures.filter(|past| past.item.as_ref().is_some_and(|item| seen.is(item))).count();
            let features = describe(field, seen, fit, &[], scene)
                .with(Feature::Focused, is_focused)
                .with(Feature::Taken, !is_named && (is_ours || is_anothers))
                .with(Feature::Tried, failures > 1);
            self.moves.push(Move { kind, aim: Aim::Item(at), features, guess: 1.0 - fit.name });
        }
        fits
    }

    /// Going to where the goal says that the target is.
    fn leads(&mut self, target: &Target, fits: &[Fit]) {
        let Self { scene, progress: Progress { since, .. }, .. } = *self;
        let is_field = |(seen, fit): (&Seen, &Fit)| seen.item.role.holds_value() && fit.lead >= LIKE;
        let has_field = self.intent.entry.is_some() && scene.seen.iter().zip(fits).any(is_field);
        // The row's own menu is nearer than whatever its link opens.
        let is_its_menu = |seen: &Seen| {
            seen.is_drawer() && !was_tried(seen, since) && target.places.iter().any(|place| seen.lies_in(place) > 0.75)
        };
        if target.deed.is_some()
            && target.rank.is_none()
            && scene.state.url.is_some()
            && scene.seen.iter().any(is_its_menu)
        {
            return;
        }
        for (at, (seen, fit)) in scene.seen.iter().zip(fits).enumerate() {
            let changes_things =
                seen.is_switch() || seen.is_button() && (seen.label.mentions(GRAVE) || seen.label.is_deed());
            // Where the tree says what can be pressed, plain text in a page leads nowhere.
            let is_dead = scene.state.url.is_some()
                && (seen.item.node.is_some() || seen.item.text.len() < 3)
                && !seen.is_operable()
                || seen.item.role == Role::ColumnHeader;
            let is_detour = seen.item.role == Role::Link && has_field;
            if fit.lead >= LIKE
                && !is_detour
                && !is_dead
                && !explore::is_for_another_row(target, seen, scene)
                && !changes_things
                && !seen.item.takes_text()
                && !seen.item.is(Flag::Expanded)
            {
                let features = describe(target, seen, &Fit::default(), since, scene).with(Feature::Lead, fit.lead);
                // An object is often plain text in a row that can be clicked.
                let features = if target.deed.is_some() {
                    features.with(Feature::Inert, 0.1 * f64::from(!seen.is_operable()))
                } else {
                    features
                };
                let guess = guess(target, seen, &Fit { name: fit.lead, ..*fit });
                self.moves.push(Move { kind: explore::gesture(seen, scene), aim: Aim::Item(at), features, guess });
            }
        }
    }
}

fn guess(target: &Target, seen: &Seen, fit: &Fit) -> f64 {
    (1.0 - fit.name).max(target.said.rest_after(&[seen.surroundings()]))
}

fn describe(target: &Target, seen: &Seen, fit: &Fit, since: &[Past], scene: &Scene) -> Vector {
    let item = seen.item;
    let is_misfit = fit.shape == Some(false);
    // With no name to go by, the sort of control is all that there is.
    let name = if is_misfit && (target.names.is_empty() || target.loose) { 0.0 } else { fit.name };
    // The links of a navigation bar are each other's row, which says nothing for one that shares no word with the goal.
    let is_far_fetched = item.role == Role::Link && fit.name == 0.0;
    Vector::of(Feature::Act)
        .with(Feature::Name, name)
        .with(Feature::Meaning, (fit.meaning - fit.name).max(0.0))
        .with(Feature::Spelt, fit.spelling == Some(true))
        .with(Feature::Misspelt, fit.spelling == Some(false))
        .with(Feature::Role, fit.shape == Some(true))
        .with(Feature::OtherRole, is_misfit)
        .with(
            Feature::Inert,
            f64::from(scene.has_tree && !seen.is_operable()) * if item.node.is_some() { 1.0 } else { 0.5 },
        )
        .with(Feature::Coverage, fit.coverage)
        // The right row makes no wrong control right.
        .with(Feature::Place, if fit.likeness() >= LIKE && !is_far_fetched { fit.place } else { 0.0 })
        .with(Feature::Astray, fit.astray)
        .with(Feature::Rank, fit.rank == Some(true))
        .with(Feature::OtherRank, fit.rank == Some(false))
        .with(Feature::Contrary, fit.contrary)
        .with(Feature::Tried, was_tried(seen, since))
        .with(Feature::Blocked, item.is(Flag::Disabled) || item.is(Flag::Covered))
        .with(Feature::Offscreen, seen.offscreen)
        .with(Feature::Hidden, seen.is_hidden())
        .with(Feature::Chrome, !item.in_content)
        .with(Feature::Doubtful, item.doubtful)
}
