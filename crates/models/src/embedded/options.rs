//! Every move that can be made now, with its features.

use clicker_screen::{Flag, Kind, Past, Role};

use super::explore;
use super::features::{Feature, Vector};
use super::intent::{Act, Entry, Intent, Target};
use super::lexicon::{GRAVE, Rank};
use super::progress::{self, Progress, was_tried};
use super::scene::{Fit, LIKE, Scene, Seen};
use super::values::OWN_EMAIL;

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
}

impl Move {
    fn plain(kind: Kind, feature: Feature) -> Self {
        Self { kind, aim: Aim::Nothing, features: Vector::of(feature) }
    }
}

pub fn moves(scene: &Scene, progress: &Progress) -> Vec<Move> {
    let mut moves = vec![Move::plain(Kind::None, Feature::GiveUp)];
    match progress.current() {
        Some(intent) => Offer { scene, progress, intent, moves: &mut moves }.all(),
        None if progress.is_evident => moves.push(Move::plain(Kind::Done, Feature::Finished)),
        None => {}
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
            (Act::Key(kind), _) => self.moves.push(Move::plain(kind, Feature::Asked)),
            (Act::Commit, _) => self.moves.push(Move::plain(Kind::PressEnter, Feature::Commit)),
            // A field that will do is better than looking for one with a nearer name.
            _ if intent.target.is_none()
                && self.moves.iter().any(|option| option.features.dot(&Vector::prior()) > 2.0) => {}
            (act, Some((target, fits))) if !act.is_implied() => {
                self.leads(target, &fits);
                let is_misquoted = target.quoted && target.spelling.is_some() && fits.iter().all(|fit| fit.name < 1.0);
                // An app that is pressed through a hidden toolbar may stop answering, so its menus come first.
                let hits: Vec<_> = scene.seen.iter().zip(&fits).filter(|(_, fit)| fit.is_hit()).collect();
                let is_hidden = !hits.is_empty() && hits.iter().all(|(seen, _)| seen.is_hidden());
                let is_unseen = is_misquoted || is_hidden;
                if let Some((kind, aim, related)) = explore::next(act, target, &fits, self.progress, scene) {
                    self.moves.push(Move {
                        kind,
                        aim,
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
            let is_needless = matches!(intent.act, Act::Switch(on) if seen.is_switch() && seen.is_on() == on);
            let is_twin = |(other, its): (&Seen, &Fit)| {
                let is_like = other.item.text == seen.item.text && other.item.role == seen.item.role && its.is_hit();
                is_like && other.item.row != seen.item.row && its.place >= fit.place
            };
            let is_twin = target.deed.is_some()
                && target.rank.is_none()
                && fit.is_hit()
                && scene.seen.iter().zip(&fits).any(is_twin);
            let features = describe(target, seen, fit, since, scene)
                .with(Feature::Needless, is_needless || intent.entry.is_some() && seen.item.role.holds_value())
                .with(Feature::Margin, (fit.likeness() - second).max(0.0))
                .with(Feature::Contrary, fit.contrary || is_refused && fit.name < 1.0)
                .with(Feature::Twin, is_twin);
            self.moves.push(Move { kind, aim: Aim::Item(at), features });
        }
        for (at, site) in scene.state.sites.iter().enumerate().filter(|_| intent.act == Act::Open) {
            let forms = [&site.name].into_iter().chain(&site.url);
            let name = forms.map(|form| progress::is_site(target, form)).fold(0.0, f64::max);
            let features = Vector::of(Feature::Act).with(Feature::Name, name).with(Feature::Offscreen, true);
            self.moves.push(Move { kind: Kind::UseBrowser, aim: Aim::Site(at), features });
        }
        fits
    }

    /// Typing into each field, or first putting the cursor there.
    fn entries(&mut self, Entry { text, field }: &Entry) -> Vec<Fit> {
        let Self { scene, progress, .. } = *self;
        let fits = scene.fits(
            &Target { shape: field.shape.or(Some(super::lexicon::Shape::Field)), ..field.clone() },
            progress.since,
        );
        // A writer or the user may know what the goal and the screen do not say.
        let is_known = text.is_some() || !scene.state.replies.is_empty() || scene.state.focus.is_some();
        let others = progress.intents[progress.met + 1..].iter().filter_map(|other| other.entry.as_ref());
        let others: Vec<_> = others.map(|other| &other.field).filter(|other| !other.names.is_empty()).collect();
        for (at, (seen, fit)) in
            scene.seen.iter().zip(&fits).enumerate().filter(|(_, (seen, _))| seen.item.takes_text() && is_known)
        {
            let is_focused = seen.item.is(Flag::Focused);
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
            self.moves.push(Move { kind, aim: Aim::Item(at), features });
        }
        fits
    }

    /// Going to where the goal says that the target is.
    fn leads(&mut self, target: &Target, fits: &[Fit]) {
        let Self { scene, progress: Progress { since, .. }, .. } = *self;
        for (at, (seen, fit)) in scene.seen.iter().zip(fits).enumerate() {
            let changes_things = seen.is_switch() || seen.label.mentions(GRAVE) && seen.item.role == Role::Button;
            if fit.lead >= LIKE && !changes_things && !seen.item.takes_text() && !seen.item.is(Flag::Expanded) {
                let features = describe(target, seen, &Fit::default(), since, scene).with(Feature::Lead, fit.lead);
                // An object is often plain text in a row that can be clicked.
                let features = if target.deed.is_some() {
                    features.with(Feature::Inert, 0.3 * f64::from(!seen.is_operable()))
                } else {
                    features
                };
                self.moves.push(Move { kind: explore::gesture(seen, scene), aim: Aim::Item(at), features });
            }
        }
    }
}

fn describe(target: &Target, seen: &Seen, fit: &Fit, since: &[Past], scene: &Scene) -> Vector {
    let item = seen.item;
    let is_misfit = fit.shape == Some(false);
    // With no name to go by, the sort of control is all that there is.
    let name = if is_misfit && (target.names.is_empty() || target.loose) { 0.0 } else { fit.name };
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
        .with(Feature::Place, fit.place)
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
