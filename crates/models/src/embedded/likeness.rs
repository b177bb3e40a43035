//! How well one item answers to a description, by its words alone.

use clicker_screen::Role;

use super::intent::Target;
use super::lexicon::{CONSENTS, REFUSALS, Rank, Shape, has};
use super::seen::Seen;
use super::words::Words;

/// From this likeness on, a label is taken to be the one that was meant.
pub const LIKE: f64 = 0.6;
/// A label this like its name leaves nothing for embeddings to add.
pub const SURE: f64 = 0.84;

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
    /// It is the target's choice, and so needs no other place.
    pub is_picked: bool,
}

impl Fit {
    pub fn likeness(&self) -> f64 {
        self.name.max(self.meaning)
    }

    pub fn is_hit(&self) -> bool {
        self.likeness() >= LIKE && !self.astray && !self.contrary && self.rank != Some(false)
    }
}

pub fn by_words(target: &Target, seen: &Seen) -> Fit {
    let item = seen.item;
    // A menu's entries go on from its name: Convert, To Uppercase.
    let path = item.group.as_ref().filter(|_| item.role == Role::MenuItem && target.said.share_in(&seen.label) > 0.3);
    let hint = item.placeholder.clone().or(path.map(|menu| format!("{menu} {}", item.text))).as_deref().map(Words::new);
    let labels = || [&seen.label].into_iter().chain(&hint);
    let likeness = target.names.iter().flat_map(|name| labels().map(|label| name.likeness(label))).fold(0.0, f64::max);
    // A box that says only "Select" is known by its row, and "all the errands" are known by theirs.
    let is_tick = matches!(item.role, Role::Checkbox | Role::Toggle);
    let picks = seen.is_button()
        && target.rank.is_none()
        && matches!(seen.label.iter().next(), Some("choose" | "select" | "pick"));
    let by_row =
        target.deed.is_none() && (picks || Shape::RowBox.fits(item) || is_tick && target.rank == Some(Rank::All));
    let in_row = target
        .names
        .iter()
        .filter(|_| by_row)
        .map(|name| name.share_in(&if picks { seen.surroundings() } else { seen.context.clone() }))
        .fold(0.0, f64::max);
    // A setting's label is often a sentence, in which its name is only a few words.
    let is_all_in = |name: &Words| name.len() > 1 && !name.is_vague() && name.share_in(&seen.label) > 0.9;
    let likeness = if is_tick && target.names.iter().any(is_all_in) { likeness.max(0.8) } else { likeness };
    // A price on a button is no part of its name.
    let is_priced = seen.is_button() && item.text.contains(['$', '£', '€', '¥']);
    let verb = seen.label.iter().next().filter(|_| is_priced).map(Words::new);
    let likeness = target.deed.iter().zip(&verb).map(|(deed, verb)| deed.likeness(verb)).fold(likeness, f64::max);
    // To agree to a thing, or to stop it, is to use the box that it is the label of.
    let is_ticked = seen.is_switch() && target.deed.as_ref().is_some_and(ticks);
    let as_object = target
        .places
        .iter()
        .filter(|_| is_ticked)
        .map(|place| 0.85 * place.words.share_in(&seen.label))
        .fold(0.0, f64::max);
    let likeness = likeness.max(if in_row > 0.7 { in_row } else { 0.0 }).max(as_object);
    // "The invoice of Acme" is what Acme's row opens.
    let is_plain =
        target.deed.is_none() && target.spelling.is_none() && target.shape.is_none() && target.rank.is_none();
    let is_its_row = is_plain
        && !target.places.is_empty()
        && seen.opens_row()
        && (item.role == Role::Link || target.names.iter().all(Words::is_vague))
        && target.places.iter().all(|place| place.words.share_in(&Words::new(&item.row.join(" "))) > 0.75);
    let likeness = likeness.max(if is_its_row { 0.8 } else { 0.0 });
    let mut name = if target.names.is_empty() { 1.0 } else { likeness };
    if target.loose {
        name = if seen.is_search() && !target.said.mentions("search") { 0.66 } else { 0.7 + 0.3 * name };
    }
    let is_box = Shape::RowBox.fits(item);
    // A link to the bin deletes nothing.
    let is_folder = item.role == Role::Link && target.deed.is_some() && has("bin trash", &item.text.to_lowercase());
    let is_barred = is_folder || if is_box { target.deed.is_some() } else { target.shape == Some(Shape::RowBox) };
    if is_barred || is_only_object(target, seen) || !target.patterns.iter().all(|pattern| pattern.fits(&item.text)) {
        name = 0.0;
    }
    let sorts = item.role == Role::ColumnHeader && target.said.mentions("sort order");
    let picked =
        target.choice.as_ref().filter(|_| seen.is_option() || sorts).map_or(0.0, |choice| choice.likeness(&seen.label));
    if picked >= SURE && !target.said.reverses(&seen.label) {
        return Fit {
            name: name.max(0.9 * picked),
            coverage: target.said.share_in(&seen.label),
            is_picked: true,
            ..Default::default()
        };
    }
    let spelling = target.spelling.as_ref().filter(|_| name > 0.0 && in_row <= 0.7).and_then(|spelling| {
        let spelt = Words::new(spelling);
        let differs = name < 1.0 && !spelt.iter().all(|word| seen.label.iter().any(|other| other == word));
        (*spelling == item.text).then_some(true).or(differs.then_some(false))
    });
    let is_excepted = target.except.iter().any(|except| except.likeness(&seen.label) >= SURE);
    // A column's header sorts, and is not one of the things in the column.
    let is_header = item.role == Role::ColumnHeader && !target.said.mentions("sort order click press column header");
    // "Close the dialog" and "reset the form" are not about the browser, whatever its buttons say.
    let is_browsers = !item.in_content
        && name > 0.0
        && !target.said.mentions("browser tab window page bar bookmark site url")
        && (name < 0.95 || target.deed.is_some() && target.said.len() > seen.label.len());
    let contrary = is_browsers || is_excepted || is_header || name > 0.0 && is_contrary(target, seen, name);
    // A list shows its choices as whatever it likes, as long as they can be clicked.
    let fits = |shape: Shape| {
        shape.fits(item)
            || shape == Shape::BUTTON && seen.is_button()
            || shape == Shape::CHOICE && !item.role.is_control() && seen.is_operable()
    };
    let coverage = if name > 0.0 && !target.loose { target.said.share_in(&seen.label) } else { 0.0 };

    Fit { name, coverage, spelling, shape: target.shape.map(fits), contrary, ..Default::default() }
}

fn ticks(deed: &Words) -> bool {
    deed.mentions(CONSENTS) || deed.mentions(REFUSALS)
}

pub fn is_contrary(target: &Target, seen: &Seen, name: f64) -> bool {
    let is_unlike = |deed: &Words| deed.is_deed() && !deed.mentions("make") && deed.share_in(&seen.label) < 0.5;
    // "Save changes" changes nothing.
    if target.deed.as_ref().is_some_and(|deed| deed.text == "change")
        && seen.label.iter().skip(1).any(|word| word == "changes")
    {
        return true;
    }
    let is_other_deed = name < if seen.is_switch() { 0.5 } else { 0.8 }
        && (seen.label.is_deed() || seen.is_pager())
        && target.deed.as_ref().is_some_and(is_unlike);
    // A box labelled "Show hidden files" is also the way to hide them.
    let both_ways = seen.is_switch()
        && seen.item.role != Role::Radio
        && (target.deed.as_ref().is_some_and(ticks)
            || seen.label.mentions("show enable")
            || seen.label.is_deed() && !is_other_deed);
    !target.names.is_empty()
        && !both_ways
        && !seen.item.takes_text()
        && (target.said.is_contradicted_by(&seen.label) || target.said.reverses(&seen.label) || is_other_deed)
}

/// Whether it is what a deed is done to, and not what does it.
pub fn is_only_object(target: &Target, seen: &Seen) -> bool {
    let commands = matches!(seen.item.role, Role::Button | Role::MenuItem)
        || seen.is_switch() && target.deed.as_ref().is_some_and(ticks);
    if seen.item.role == Role::TextField && target.deed.as_ref().is_some_and(|deed| !deed.mentions("search find")) {
        return !target.places.iter().any(|place| place.words.share_in(&seen.label) > 0.8);
    }
    let is_object = || target.places.iter().any(|place| place.words.share_in(&seen.label) > 0.4);
    target.deed.as_ref().is_some_and(|deed| !commands && deed.share_in(&seen.label) < LIKE && is_object())
}
