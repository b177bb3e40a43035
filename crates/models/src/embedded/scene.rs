//! The screen, ready to be compared with descriptions, and how well an item answers to one.

use clicker_screen::{Flag, Item, Past, Role, State};

use super::encoder::Encoder;
use super::intent::{Place, Target};
use super::lexicon::{DRAWERS, GRAVE, PAGERS, Shape, has};
use super::rank;
use super::words::Words;

/// From this likeness on, a label is taken to be the one that was meant.
pub const LIKE: f64 = 0.6;
/// A label this like its name leaves nothing for embeddings to add.
const SURE: f64 = 0.84;
/// The most labels that are embedded for one step, which bounds the time of a cold one.
pub const MAX_EMBEDDED: usize = 96;

pub struct Seen<'a> {
    pub item: &'a Item,
    pub offscreen: bool,
    pub label: Words,
    /// Its row and its group.
    context: Words,
}

impl<'a> Seen<'a> {
    pub fn new(item: &'a Item, offscreen: bool) -> Self {
        let context = item.group.iter().chain(&item.row).map(String::as_str).collect::<Vec<_>>().join(" ");
        // The count in "Inbox (3)" is no part of the name.
        let counted = item.text.strip_suffix(')').and_then(|text| text.rsplit_once(" ("));
        let name =
            counted.filter(|(_, count)| count.parse::<u32>().is_ok()).map_or(item.text.as_str(), |(name, _)| name);
        Self { item, offscreen, label: Words::new(name), context: Words::new(&context) }
    }

    /// Whether a click on it may do something. With no tree, any text may be a control.
    pub fn is_operable(&self) -> bool {
        let item = self.item;
        let flagged = [Flag::Pressable, Flag::Selectable, Flag::Expandable].iter().any(|&flag| item.is(flag));
        item.role.is_control() || flagged || matches!(item.role, Role::ListItem | Role::Menu)
    }

    /// Put away, as opposed to scrolled out of view.
    pub fn is_hidden(&self) -> bool {
        self.offscreen && self.item.bounds.is_empty()
    }

    pub fn is_switch(&self) -> bool {
        matches!(self.item.role, Role::Checkbox | Role::Toggle | Role::Radio)
    }

    pub fn is_on(&self) -> bool {
        let state =
            if self.is_switch() { &[Flag::Checked][..] } else { &[Flag::Checked, Flag::Selected, Flag::Expanded] };
        // A menu item is "selected" when the pointer is on it.
        let hovered = |flag: Flag| flag == Flag::Selected && matches!(self.item.role, Role::Menu | Role::MenuItem);
        state.iter().any(|&flag| self.item.is(flag) && !hovered(flag))
    }

    pub fn is_pager(&self) -> bool {
        let words = self.label.iter().collect::<Vec<_>>().join("_");
        self.is_operable() && has(PAGERS, &words)
    }

    /// Whether it holds further controls, as "More options" does.
    pub fn is_drawer(&self) -> bool {
        self.is_button() && !self.label.is_empty() && self.label.iter().all(|word| has(DRAWERS, word))
    }

    fn is_button(&self) -> bool {
        self.item.role == Role::Button || self.item.role == Role::Image && self.is_operable()
    }

    /// Whether the two are one control, seen at two times.
    pub fn is(&self, other: &Item) -> bool {
        let item = self.item;
        let named =
            !item.text.is_empty() && (item.row == other.row || item.bounds == other.bounds || item.role == Role::Tab);
        item.role == other.role
            && item.text == other.text
            && (named || item.bounds.intersection(other.bounds).is_some())
    }

    pub fn lies_in(&self, place: &Place) -> f64 {
        place.words.share_in(&self.context).max(place.words.share_in(&self.label))
    }

    /// How well it is the place itself, and so the way to what is in it.
    pub fn is_place(&self, place: &Place) -> f64 {
        let shaped = place.shape.map(|shape| shape.fits(self.item));
        match shaped {
            // "Create account" is no way to the account.
            _ if self.item.role.is_control() && self.label.is_deed() && self.label.share_in(&place.words) < 0.8 => 0.0,
            Some(fits) if place.words.is_empty() => 0.8 * f64::from(fits),
            _ => place.words.likeness(&self.label) * if shaped == Some(false) { 0.8 } else { 1.0 },
        }
    }
}

/// How an item answers to a target. Shares run from 0 to 1.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fit {
    pub name: f64,
    pub meaning: f64,
    /// How much of all that was said is in its label.
    pub coverage: f64,
    /// Whether the label is as the goal spells it, letter for letter; false if it differs by more than case.
    pub spelling: Option<bool>,
    pub shape: Option<bool>,
    pub place: f64,
    /// It is not where the goal says, or not yet about the thing that the goal names.
    pub astray: bool,
    pub contrary: bool,
    pub rank: Option<bool>,
    /// How well it is one of the target's places.
    pub lead: f64,
}

impl Fit {
    pub fn likeness(&self) -> f64 {
        self.name.max(self.meaning)
    }

    pub fn is_hit(&self) -> bool {
        self.likeness() >= LIKE && !self.astray && !self.contrary && self.rank != Some(false)
    }
}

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

    /// Whether the run has been to the place, or is there.
    pub fn has_reached(&self, place: &Place) -> bool {
        let visited = self.state.history.iter().filter(|past| past.problem.is_none()).flat_map(|past| &past.item);
        let mut visited = visited.map(|item| Seen::new(item, false));
        // The menu that a row's button opens is about that row, wherever it is drawn.
        let is_its_menu =
            |seen: &Seen| (seen.is_drawer() || seen.item.is(Flag::HasPopup)) && seen.lies_in(place) > 0.75;
        self.subject.iter().any(|subject| place.words.share_in(subject) > 0.9)
            || visited.any(|seen| seen.is_place(place) >= LIKE || is_its_menu(&seen))
    }

    /// The fit of every item, in order. `since` is what was done since the target came to be looked for.
    pub fn fits(&self, target: &Target, since: &[Past]) -> Vec<Fit> {
        let mut fits: Vec<_> = self.seen.iter().map(|seen| by_words(target, seen)).collect();
        let is_sure = |(fit, seen): (&Fit, &Seen)| fit.name >= SURE && seen.item.in_content && seen.is_operable();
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
            && !seen.label.is_empty()
            && !is_only_object(target, seen)
        {
            // All verbs are near one another, so a deed is compared along with its object.
            let names =
                target.names.iter().filter(|&name| target.names.len() == 1 || Some(name) != target.deed.as_ref());
            fit.meaning = names.map(|name| self.meaning(name, &seen.label)).fold(0.0, f64::max);
            fit.contrary |= fit.meaning >= LIKE && is_contrary(target, seen, fit.name);
        }
    }

    fn place(&self, target: &Target, fits: &mut [Fit]) {
        let has_twins = fits.iter().filter(|fit| fit.name >= LIKE).count() > 1;
        let open: Vec<_> = target.places.iter().filter(|place| !self.has_reached(place)).collect();
        for (fit, seen) in fits.iter_mut().zip(&self.seen) {
            fit.lead = open.iter().map(|place| seen.is_place(place)).fold(0.0, f64::max);
        }
        let is_elsewhere = self.seen.iter().zip(&*fits).any(|(seen, fit)| fit.lead >= LIKE && seen.is_operable());
        let places: Vec<_> = target.places.iter().filter(|place| !place.words.is_empty()).collect();
        for (fit, seen) in fits.iter_mut().zip(&self.seen).filter(|(fit, _)| fit.likeness() > LIKE / 2.0) {
            fit.place = places.iter().map(|place| seen.lies_in(place) / places.len() as f64).sum();
            // Doing a thing to the wrong object does harm, while a label that is there only once is rarely wrong.
            let acts = target.deed.is_some() || seen.label.is_deed();
            let is_in = |place: &&Place, least: f64| !open.contains(place) || seen.lies_in(place) >= least;
            let lacks_name = (acts || has_twins) && places.iter().any(|place| place.strict && !is_in(place, 0.75));
            // Of "a ticket for the jazz night", the row need only say a part.
            let lacks_all =
                target.rank.is_none() && !places.is_empty() && !places.iter().any(|place| is_in(place, 0.45));
            fit.astray = lacks_name || lacks_all && acts && (has_twins || is_elsewhere || seen.label.mentions(GRAVE));
        }
    }
}

fn by_words(target: &Target, seen: &Seen) -> Fit {
    let item = seen.item;
    // A menu's entries go on from its name: Convert, To Uppercase.
    let path = item.group.as_ref().filter(|_| item.role == Role::MenuItem && target.said.share_in(&seen.label) > 0.3);
    let hint = item.placeholder.clone().or(path.map(|menu| format!("{menu} {}", item.text))).as_deref().map(Words::new);
    let labels = || [&seen.label].into_iter().chain(&hint);
    let likeness = target.names.iter().flat_map(|name| labels().map(|label| name.likeness(label))).fold(0.0, f64::max);
    let mut name = if target.names.is_empty() { 1.0 } else { likeness };
    if target.loose {
        name = 0.7 + 0.3 * name;
    }
    if is_only_object(target, seen) || !target.patterns.iter().all(|pattern| pattern.fits(&item.text)) {
        name = 0.0;
    }
    let spelling = target.spelling.as_ref().filter(|_| name > 0.0).and_then(|spelling| {
        let spelt = Words::new(spelling);
        let differs = name < 1.0 && !spelt.iter().all(|word| seen.label.iter().any(|other| other == word));
        (*spelling == item.text).then_some(true).or(differs.then_some(false))
    });
    let is_excepted = target.except.iter().any(|except| except.likeness(&seen.label) >= SURE);
    // A column's header sorts, and is not one of the things in the column.
    let is_header = item.role == Role::ColumnHeader && !target.said.mentions("sort order click press column header");
    let contrary = is_excepted || is_header || name > 0.0 && is_contrary(target, seen, name);
    // A list shows its choices as whatever it likes, as long as they can be clicked.
    let fits = |shape: Shape| {
        shape.fits(item)
            || shape == Shape::BUTTON && seen.is_button()
            || shape == Shape::CHOICE && !item.role.is_control() && seen.is_operable()
    };
    let coverage = if name > 0.0 && !target.loose { target.said.share_in(&seen.label) } else { 0.0 };
    Fit { name, coverage, spelling, shape: target.shape.map(fits), contrary, ..Default::default() }
}

fn is_contrary(target: &Target, seen: &Seen, name: f64) -> bool {
    let is_unlike = |deed: &Words| deed.is_deed() && !deed.mentions("make") && deed.share_in(&seen.label) < 0.5;
    let is_other_deed = name < if seen.is_switch() { 0.5 } else { 0.8 }
        && (seen.label.is_deed() || seen.is_pager())
        && target.deed.as_ref().is_some_and(is_unlike);
    // A box labelled "Show hidden files" is also the way to hide them.
    let both_ways = seen.is_switch()
        && seen.item.role != Role::Radio
        && (seen.label.mentions("show enable") || seen.label.is_deed() && !is_other_deed);
    !target.names.is_empty()
        && !both_ways
        && !seen.item.takes_text()
        && (target.said.is_contradicted_by(&seen.label) || is_other_deed)
}

/// Whether it is what a deed is done to, and not what does it.
fn is_only_object(target: &Target, seen: &Seen) -> bool {
    let commands = matches!(seen.item.role, Role::Button | Role::MenuItem) || seen.is_switch();
    let is_object = || target.places.iter().any(|place| place.words.share_in(&seen.label) > 0.4);
    target.deed.as_ref().is_some_and(|deed| !commands && deed.share_in(&seen.label) < LIKE && is_object())
}
