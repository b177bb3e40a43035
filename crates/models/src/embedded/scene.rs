//! The screen, ready to be compared with descriptions, and how well each of its items answers to one.

use clicker_screen::{Flag, Past, Role, State};

use super::encoder::Encoder;
use super::intent::{Place, Target};
use super::lexicon::{GRAVE, Rank, Shape};
use super::likeness::{Fit, LIKE, SURE, by_words, is_contrary, is_only_object};
use super::rank;
use super::seen::Seen;
use super::words::Words;

/// The most labels that are embedded for one step, which bounds the time of a cold one.
pub const MAX_EMBEDDED: usize = 96;

pub struct Scene<'a> {
    pub state: &'a State,
    pub seen: Vec<Seen<'a>>,
    /// Whether the app says what its controls are.
    pub has_tree: bool,
    encoder: Option<&'a Encoder>,
    /// What the screen as a whole is about: its title, headings and selection.
    subject: Vec<Words>,
}

impl<'a> Scene<'a> {
    /// With no encoder, only words are compared.
    pub fn new(state: &'a State, encoder: Option<&'a Encoder>) -> Self {
        let visible = state.items.iter().map(|item| Seen::new(item, false));
        let seen: Vec<_> = visible.chain(state.offscreen.iter().map(|item| Seen::new(item, true))).collect();
        let headings = state.items.iter().filter(|item| item.role == Role::Heading).take(1);
        let chosen = state.items.iter().filter(|item| item.is(Flag::Selected)).chain(headings).map(|item| &item.text);
        let subject = chosen.chain([&state.window, &state.app]).map(|text| Words::new(text)).collect();
        let has_tree = state.items.iter().any(|item| item.in_content && item.node.is_some());
        Self { state, seen, has_tree, encoder, subject }
    }

    /// Nearness in meaning, on the scale of [`Words::likeness`].
    pub fn meaning(&self, a: &Words, b: &Words) -> f64 {
        self.encoder.map_or(0.0, |encoder| (encoder.similarity(a, b) * 1.5 - 0.05).clamp(0.0, 0.86))
    }

    /// Whether it is one of several pages. With no number beside it, "Next" is as often a step of a form or a chapter.
    pub fn is_paged(&self) -> bool {
        let is_number = |seen: &Seen| seen.is_operable() && seen.item.text.parse::<u8>().is_ok();
        let pagers = self.seen.iter().filter(|seen| seen.is_pager());
        pagers.into_iter().any(|pager| {
            self.seen.iter().any(|seen| is_number(seen) && seen.item.bounds.is_level_with(pager.item.bounds))
        })
    }

    /// Whether another of its sort stands straight above or below it, as in a list or a side bar.
    pub fn is_stacked(&self, seen: &Seen) -> bool {
        let (role, own) = (seen.item.role, seen.item.bounds);
        self.state.items.iter().any(|other| other.role == role && other.bounds.x == own.x && other.bounds.y != own.y)
    }

    /// Whether the run has been to the place, or is there.
    pub fn has_reached(&self, place: &Place) -> bool {
        let visited = self
            .state
            .history
            .iter()
            .filter(|past| past.problem.is_none() && (past.changed || self.state.url.is_none()))
            .flat_map(|past| &past.item);
        let mut visited = visited.map(|item| Seen::new(item, false));
        // The menu that a row's button opens is about that row, wherever it is drawn.
        let is_its_menu =
            |seen: &Seen| (seen.is_drawer() || seen.item.is(Flag::HasPopup)) && seen.lies_in(place) > 0.75;
        self.subject.iter().any(|subject| place.words.share_in(subject) > 0.9)
            || visited.any(|seen| {
                seen.is_place(place) >= LIKE || is_its_menu(&seen) || seen.opens_row() && seen.lies_in(place) > 0.7
            })
    }

    /// The fit of every item, in order. `since` is what was done since the target came to be looked for.
    pub fn fits(&self, target: &Target, since: &[Past]) -> Vec<Fit> {
        let target = &self.in_screens_words(target);
        let mut fits: Vec<_> = self.seen.iter().map(|seen| by_words(target, seen)).collect();
        // The very words on the screen, though not on a field, leave no other field to be the one that is meant.
        let is_field = matches!(target.shape, Some(Shape::Field | Shape::Line | Shape::Area));
        let is_sure =
            |(fit, seen): (&Fit, &Seen)| fit.name >= SURE && seen.item.in_content && (seen.is_operable() || is_field);
        if !fits.iter().zip(&self.seen).any(is_sure) {
            let plausible = |seen: &Seen, fit: &Fit| seen.is_operable() && fit.shape != Some(false) || !self.has_tree;
            let mut order: Vec<_> = (0..fits.len()).filter(|&at| plausible(&self.seen[at], &fits[at])).collect();
            order.sort_by_key(|&at| (fits[at].name == 0.0, !self.seen[at].item.in_content, self.seen[at].offscreen));
            for at in order.into_iter().take(MAX_EMBEDDED) {
                self.by_meaning(target, &self.seen[at], &mut fits[at]);
            }
        }
        self.place(target, &mut fits);
        rank::apply(target, self, since, &mut fits);
        fits
    }

    /// The target with each place that no text has a word of put as the text that clearly means it: "the dentist" as
    /// "Elm Street Dental".
    fn in_screens_words(&self, target: &Target) -> Target {
        let mut target = target.clone();
        let texts = || self.seen.iter().filter(|seen| seen.item.in_content && !seen.offscreen);
        for place in target.places.iter_mut().filter(|place| !place.strict && !place.words.is_empty()) {
            if target.deed.is_none() && !target.names.is_empty()
                || target.rank.is_some()
                || self.has_reached(place)
                || texts().any(|seen| seen.lies_in(place) >= 0.45)
            {
                continue;
            }
            let in_rows = texts()
                .filter(|seen| !seen.item.row.is_empty() && !seen.is_button() && !seen.item.role.holds_value())
                .take(MAX_EMBEDDED);
            let near: Vec<_> = in_rows.map(|seen| (self.meaning(&place.words, &seen.label), seen)).collect();
            let Some(&(most, best)) = near.iter().max_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
            let is_rival = |(near, seen): &(f64, &Seen)| {
                *near > most - 0.12 && seen.item.text != best.item.text && !best.item.row.contains(&seen.item.text)
            };
            if most >= 0.7 && !near.iter().any(is_rival) {
                place.words = best.label.clone();
            }
        }
        target
    }

    /// The fit of an item that is no longer on the screen, so by its own label alone.
    pub fn fit(&self, target: &Target, seen: &Seen) -> Fit {
        let mut fit = by_words(target, seen);
        if fit.name < SURE {
            self.by_meaning(target, seen, &mut fit);
        }
        fit
    }

    fn by_meaning(&self, target: &Target, seen: &Seen, fit: &mut Fit) {
        if target.spelling.is_none()
            && target.patterns.is_empty()
            && !seen.label.is_vague()
            && !matches!(seen.item.role, Role::Slider | Role::SpinButton)
            && !is_only_object(target, seen)
            && !Shape::RowBox.fits(seen.item)
            && !(target.deed.is_some() && seen.label.len() == 1 && seen.label.mentions("bin trash"))
        {
            // All verbs are near one another, so a deed is compared along with its object.
            let names =
                target.names.iter().filter(|&name| target.names.len() == 1 || Some(name) != target.deed.as_ref());
            fit.meaning = names.map(|name| self.meaning(name, &seen.label)).fold(0.0, f64::max);
            // Told that one of the boxes means it, the nearest will do.
            fit.meaning = (fit.meaning + 0.25 * f64::from(target.is_akin && seen.is_switch())).min(0.86);
            fit.contrary |= fit.meaning >= LIKE / 2.0
                && (is_contrary(target, seen, fit.name) || !seen.item.in_content && fit.name == 0.0);
        }
    }

    fn place(&self, target: &Target, fits: &mut [Fit]) {
        let is_paged = self.is_paged();
        let is_many = target.rank == Some(Rank::All);
        let has_twins = fits.iter().filter(|fit| fit.name >= LIKE).count() > 1;
        let open: Vec<_> = target.places.iter().filter(|place| !self.has_reached(place)).collect();
        for (fit, seen) in fits.iter_mut().zip(&self.seen) {
            fit.lead = open.iter().map(|place| seen.is_place(place)).fold(0.0, f64::max);
        }
        // A row is opened by its link, whichever of its cells the goal names it by.
        let is_led = self.seen.iter().zip(&*fits).any(|(seen, fit)| fit.lead >= 0.7 && seen.is_operable());
        for (fit, seen) in fits
            .iter_mut()
            .zip(&self.seen)
            .filter(|(_, seen)| !is_led && target.deed.is_some() && seen.opens_row() && self.is_stacked(seen))
        {
            fit.lead =
                open.iter().map(|place| if seen.lies_in(place) > 0.7 { 0.9 } else { 0.0 }).fold(fit.lead, f64::max);
        }
        let is_elsewhere = self.seen.iter().zip(&*fits).any(|(seen, fit)| fit.lead >= LIKE && seen.is_operable());
        let places: Vec<_> = target.places.iter().filter(|place| !place.words.is_empty()).collect();
        for (fit, seen) in
            fits.iter_mut().zip(&self.seen).filter(|(fit, _)| fit.likeness() > LIKE / 2.0 && !fit.is_picked)
        {
            fit.place = places.iter().map(|place| seen.lies_in(place) / places.len() as f64).sum();
            // Doing a thing to the wrong object does harm, while a label that is there only once is rarely wrong.
            let is_box = target.shape == Some(Shape::RowBox);
            let acts = target.deed.is_some() || seen.label.is_deed() || is_box || is_many;
            // Having been to one row makes the controls of the others no more that row's.
            let is_rows = |place: &Place| {
                let mut twins = self
                    .seen
                    .iter()
                    .filter(|other| other.item.text == seen.item.text && other.item.row != seen.item.row);
                is_many && !seen.is_option() && twins.clone().next().is_some()
                    || twins.any(|twin| twin.lies_in(place) >= 0.75)
            };
            let acts = acts || target.names.iter().all(Words::is_vague) && seen.opens_row();
            let is_in =
                |place: &&Place, least: f64| seen.lies_in(place) >= least || !open.contains(place) && !is_rows(place);
            let lacks_name =
                (acts || has_twins || is_paged) && places.iter().any(|place| place.strict && !is_in(place, 0.75));
            // Of "the bread book" the row need only say "bread", but "shelf" is too little of "the glass shelf".
            let has_part = |place: &&Place| {
                let first = Words::new(place.words.iter().next().unwrap_or_default());
                let is_telling =
                    first.share_in(&seen.surroundings()) > 0.8 || place.words.share_in(&seen.label) >= 0.45;
                // Before a grave deed, the rest must at least be what the screen is about.
                let around: Vec<_> = self.subject.iter().cloned().chain([seen.surroundings()]).collect();
                let is_safe = || !seen.label.mentions(GRAVE) || place.words.rest_after(&around) < 0.4;
                is_in(place, LIKE) || is_in(place, 0.45) && is_telling && is_safe()
            };
            let lacks_all = (target.rank.is_none() || is_many) && !places.is_empty() && !places.iter().any(has_part);
            // A guess at the label is not enough where nothing bears out the rest of what was said.
            let is_guess = match seen.item.role {
                Role::Link | Role::Tab => {
                    target.deed.is_some()
                        && fit.coverage < 0.6
                        && (self.is_stacked(seen) || fit.name < 1.0 && fit.meaning < 0.8)
                }
                _ => seen.is_switch() && fit.name < 0.5,
            };
            fit.astray = lacks_name
                || lacks_all && (is_guess || acts && (has_twins || is_elsewhere || seen.label.mentions(GRAVE)));
        }
    }
}
