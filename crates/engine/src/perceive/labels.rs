//! Names for controls: the label beside a field belongs to the field, and a control with no name at all is
//! described by what the tree knows of it.

use clicker_screen::{Flag, Item, Node, Rect, Role, Source, Tree};

use super::draft::{Draft, Drafts, is_target};
use crate::bands::Bands;
use crate::text::{found_in, shorten, squash, tidy, words};

const MAX_LABEL: usize = 48;

pub fn attach(drafts: &mut Drafts, tree: &Tree) {
    let bands = drafts.bands();
    show_hidden_ticks(drafts, &bands);
    find_sliders(drafts, tree);
    let takes_label = |item: &Item| item.role.holds_value() || is_tick(item);
    let mut controls: Vec<_> = drafts.shown().filter(|(_, item)| takes_label(item)).map(|(at, _)| at).collect();
    // Named controls claim their own labels first, so that a nameless neighbour cannot take them.
    controls.sort_by_key(|&at| drafts.all[at].item.text.is_empty());
    label_from_below(drafts, &controls);
    for at in controls {
        drop_label_pieces(drafts, &bands, at);
        let control = &mut drafts.all[at].item;
        if let Some(header) = column_header(control, tree).filter(|_| control.text.is_empty() && !is_tick(control)) {
            control.text = header;
            continue;
        }
        let control = &drafts.all[at].item;
        let near = bands.near(control.bounds.inflate(0, 40)).into_iter().filter(|&near| drafts.all[near].is_shown());
        let labels = near.filter_map(|near| Some((distance(control, &drafts.all[near].item)?, near)));
        let Some((_, found)) = labels.min() else { continue };
        let label = drafts.all[found].item.clone();
        let control = &mut drafts.all[at].item;
        if control.text.is_empty() {
            control.text = label.text.trim_end_matches([':', ' ']).to_owned();
        }
        if label.source != Source::Ax {
            control.source = Source::Both;
        }
        let reason = format!("the label of {}", control.label());
        drafts.drop(found, reason);
    }

    caption_links(drafts);
    for draft in drafts.all.iter_mut().filter(|draft| draft.is_shown() && draft.item.text.is_empty()) {
        draft.item.text = draft.item.node.map(|at| describe(&tree.nodes[at as usize])).unwrap_or_default();
    }
}

/// Labels stand under their fields if each nameless field has one there, and the first has none elsewhere.
fn label_from_below(drafts: &mut Drafts, controls: &[usize]) {
    let item = |at: usize| &drafts.all[at].item;
    let fields: Vec<_> =
        controls.iter().copied().filter(|&at| item(at).text.is_empty() && !is_tick(item(at))).collect();
    let below = |&at: &usize| {
        let field = item(at).bounds;
        let is_under = |text: &Item| {
            (-4..=text.bounds.height).contains(&(text.bounds.y - field.bottom()))
                && (text.bounds.x - field.x).abs() <= 8
        };
        drafts
            .shown()
            .find(|(_, text)| !is_target(text) && is_under(text) && text.text.len() <= MAX_LABEL)
            .map(|(_, text)| text.text.clone())
    };
    let is_bare = |&first: &usize| drafts.shown().all(|(_, text)| distance(item(first), text).is_none());
    if fields.len() > 1 && fields.first().is_some_and(is_bare) {
        let labels: Option<Vec<_>> = fields.iter().map(below).collect();
        fields.into_iter().zip(labels.unwrap_or_default()).for_each(|(at, label)| drafts.all[at].item.text = label);
    }
}

/// A home-made slider is known by what its author called it, and by the number that follows it.
fn find_sliders(drafts: &mut Drafts, tree: &Tree) {
    let shown: Vec<_> = drafts.shown().filter(|(_, item)| item.node.is_some()).map(|(at, _)| at).collect();
    for pair in shown.windows(2) {
        let (track, number) = (&drafts.all[pair[0]].item, drafts.all[pair[1]].item.text.clone());
        let is_called =
            track.node.is_some_and(|node| words(&describe(&tree.nodes[node as usize])).contains(&"slider".into()));
        if track.role == Role::Group && is_called && number.parse::<f64>().is_ok() {
            let track = &mut drafts.all[pair[0]].item;
            (track.role, track.value) = (Role::Slider, Some(number));
            drafts.drop(pair[1], "the value of a slider");
        }
    }
}

/// In "Phone: 555 0100", the link is the phone number.
fn caption_links(drafts: &mut Drafts) {
    let shown: Vec<_> = drafts.shown().filter(|(_, item)| item.node.is_some()).map(|(at, _)| at).collect();
    for pair in shown.windows(2) {
        let (caption, link) = (&drafts.all[pair[0]].item, &drafts.all[pair[1]].item);
        let name = caption.text.strip_suffix(':').filter(|name| !is_target(caption) && name.len() <= MAX_LABEL);
        if let Some(name) = name.filter(|_| link.role == Role::Link).map(str::to_owned) {
            drafts.all[pair[1]].item.placeholder = Some(name);
        }
    }
}

/// What the column is called that a field of a table stands in.
fn column_header(field: &Item, tree: &Tree) -> Option<String> {
    let table = tree.ancestors(field.node? as usize).find(|&up| tree.nodes[up].role == Role::Table)?;
    let is_over = |node: &&Node| {
        let spans = (node.bounds.x..node.bounds.right()).contains(&field.bounds.centre().x);
        node.role == Role::ColumnHeader && spans && node.bounds.y < field.bounds.y
    };
    let header = tree.nodes[table..field.node? as usize].iter().find(is_over)?;
    Some(tidy(&header.name)).filter(|name| !name.is_empty())
}

/// A browser gives a tick's label no node of its own, and OCR may read it in pieces.
fn drop_label_pieces(drafts: &mut Drafts, bands: &Bands, at: usize) {
    let tick = drafts.all[at].item.clone();
    let (name, line) = (squash(&tick.text), tick.bounds.height.max(16));
    let label = Rect::new(tick.bounds.right(), tick.bounds.y, line * tick.text.chars().count() as i32, line);
    for near in bands.near(label).into_iter().filter(|_| is_tick(&tick)) {
        let piece = &drafts.all[near].item;
        let says = squash(&piece.text);
        if piece.source == Source::Ocr
            && label.contains(piece.bounds.centre())
            && says.len() > 2
            && found_in(&says, &name) > 0.8
        {
            drafts.all[at].item.source = Source::Both;
            drafts.drop(near, format!("the label of {}", tick.label()));
        }
    }
}

/// A styled checkbox is an input with no pixels inside its label. The label is what can be seen and clicked.
fn show_hidden_ticks(drafts: &mut Drafts, bands: &Bands) {
    for at in 0..drafts.all.len() {
        let Draft { item: tick, dropped: None } = &drafts.all[at] else { continue };
        if !is_tick(tick) || !tick.is(Flag::Offscreen) || tick.text.is_empty() {
            continue;
        }
        let around = Rect::new(tick.bounds.x, tick.bounds.y, 1, 1).inflate(80, 24);
        let is_its_label = |&near: &usize| {
            let text = &drafts.all[near].item;
            !text.role.is_control()
                && text.bounds.intersection(around).is_some()
                && squash(&text.text) == squash(&tick.text)
        };
        if let Some(label) = bands.near(around).into_iter().find(is_its_label) {
            drafts.all[at].item.bounds = drafts.all[label].item.bounds;
            drafts.all[at].item.flags.remove(&Flag::Offscreen);
            let is_seen = drafts.all[label].item.source != Source::Ax;
            drafts.all[at].item.source = if is_seen { Source::Both } else { Source::Ax };
            drafts.drop(label, format!("the label of {}", drafts.all[at].item.label()));
        }
    }
}

fn is_tick(item: &Item) -> bool {
    matches!(item.role, Role::Checkbox | Role::Radio | Role::Toggle)
}

/// How far `text` is from where this control's label would be, or None if it cannot be its label.
fn distance(control: &Item, text: &Item) -> Option<i32> {
    let is_plain = !text.role.is_control() && text.is(Flag::Covered) == control.is(Flag::Covered);
    let fits = match control.text.as_str() {
        "" => !is_target(text) && text.text.chars().count() <= MAX_LABEL && !squash(&text.text).is_empty(),
        name => squash(name) == squash(&text.text),
    };
    if !is_plain || !fits || text.in_content != control.in_content {
        return None;
    }
    let (c, t): (Rect, Rect) = (control.bounds, text.bounds);
    let shares_columns = t.x < c.right() && c.x < t.right();
    // A tick's label follows it; a field's comes before it, or else above.
    let (before, after) = if is_tick(control) { (100, 0) } else { (0, 300) };
    let gap = match (c.is_level_with(t), shares_columns) {
        (true, true) if control.is(Flag::Multiline) => return None,
        (true, true) => 0,
        // The last row of a table does not name the field below it.
        (false, _) if text.role == Role::Cell && control.text.is_empty() => return None,
        (true, false) if t.x < c.x => (c.x - t.right()) / 8 + before,
        (true, false) => (t.x - c.right()) + after,
        (false, true) if (-4..=t.height).contains(&(c.y - t.bottom())) && !is_tick(control) => c.y - t.bottom() + 30,
        _ => return None,
    };
    (gap <= 200 || !control.text.is_empty()).then_some(gap)
}

/// `trash icon`, from a tooltip, a placeholder, or the id, class and picture file that its author gave it.
fn describe(node: &Node) -> String {
    let told = [node.description.as_str(), node.attribute("placeholder").unwrap_or_default()];
    if let Some(text) = told.into_iter().map(tidy).find(|text| !text.is_empty()) {
        return shorten(&text, 120);
    }
    let file = node.attribute("src").filter(|src| !src.starts_with("data:"));
    let stem = file.and_then(|src| src.split(['?', '#']).next()?.rsplit('/').next()?.split('.').next());
    let mut hints = Vec::new();
    for word in [node.attribute("id"), node.attribute("class"), stem].into_iter().flatten().flat_map(words) {
        if word.len() > 1 && word.chars().all(char::is_alphabetic) && !hints.contains(&word) {
            hints.push(word);
        }
    }
    shorten(&hints.join(" "), MAX_LABEL)
}
