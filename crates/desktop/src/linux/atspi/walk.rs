//! One walk: find the window's app, wake it if it sleeps, then read what is drawn, and last what is hidden.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use atspi::{Role as Theirs, State};
use clicker_screen::{Capture, Flag, Role, Tree};

use super::bus::*;
use super::frames::{self, Fit};
use super::read::{Entry, Reader, Toolkit};
use super::search::nearest_hidden;
use super::{Accessibility, daemon};
use crate::prune::{self, Found, MAX_NODES};
use crate::stack::{Stack, Surface};

const NO_TREE: &str = "this app publishes no accessibility tree, so only OCR is used. For a browser, an Electron app or \
    a Qt app, run `gsettings set org.gnome.desktop.interface toolkit-accessibility true` and start it again, or start \
    it with ACCESSIBILITY_ENABLED=1";
const FROZEN: &str = "the app did not answer in time, so only OCR is used. It may be busy or frozen";

/// Read together, so that a walk that runs out of time still has whole nodes.
const BATCH: usize = 128;
/// Somewhat more than are offered, since some turn out to be nameless.
const MAX_HIDDEN: usize = 150;
/// Enough of a page to hold most kinds of node.
const FIRST_NODES: usize = 24;

/// How many boxes are asked for again.
const SAMPLE: usize = 16;

struct App {
    pid: u32,
    toolkit: Toolkit,
    frames: Vec<Entry>,
}

/// A top-level node, and all that was read under it.
struct Branch {
    root: Object,
    toolkit: Toolkit,
    fit: Fit,
    /// In document order.
    order: Vec<Object>,
    entries: HashMap<Object, Entry>,
}

/// The error is a note on why there is no tree.
pub fn tree(
    bus: &mut Bus,
    stack: &Stack,
    capture: &Capture,
    limit: Duration,
    memory: &Accessibility,
) -> Result<Tree, String> {
    let family = stack.family(capture.window.id).map_err(|error| error.to_string())?;
    let apps = apps(bus, &family);
    let mut branches: Vec<Branch> = Vec::new();
    for surface in &family {
        let is_front = stack.windows().find(|window| window.pid == surface.window.pid) == Some(&surface.window);
        let paired = apps.iter().filter(|app| Some(app.pid) == surface.window.pid).find_map(|app| {
            let free = app.frames.iter().filter(|frame| branches.iter().all(|branch| branch.root != frame.object));
            let (frame, fit) = frames::pair(surface, is_front, free)?;
            let root = frame.object.clone();
            Some(Branch { root, toolkit: app.toolkit, fit, order: Vec::new(), entries: HashMap::new() })
        });
        branches.extend(paired);
    }
    let main = branches.first().ok_or(if bus.late.get() { FROZEN } else { NO_TREE })?;
    let is_chromium = main.toolkit == Toolkit::Chromium;
    let is_browser = is_chromium || main.toolkit == Toolkit::Firefox;
    if is_browser && family[0].owner.is_none() && memory.browsers().woken.insert(main.root.app.clone()) {
        await_page(bus, main, limit);
    }
    let page = is_chromium.then(|| main.reader(bus).page(&main.root)).flatten();
    page.iter().for_each(|page| _ = main.reader(bus).hasten(page));
    memory.browsers().page = page;

    // What is in front matters most, if time runs out.
    let mut seen = HashSet::new();
    let searched: Vec<_> = branches.iter_mut().rev().map(|branch| branch.read_at_rest(bus, &mut seen)).collect();
    let url = branches[0].url(bus);
    let mut notes = Vec::from_iter(bus.late.get().then(|| prune::cut_short(limit)));
    if seen.len() >= MAX_NODES {
        notes.push(prune::too_many());
    }
    for (branch, searched) in branches.iter_mut().rev().zip(searched) {
        if searched {
            branch.order = branch.reader(bus).with_hidden(&branch.root, &branch.order, !capture.popups.is_empty());
        }
        branch.read_hidden(bus, &mut seen);
    }
    if notes.is_empty() && bus.late.get() {
        notes.push("there was no time to list all the controls that are off-screen".into());
    }
    let mut found = Vec::new();
    branches.into_iter().for_each(|branch| branch.append_to(&mut found, bus, capture));

    Ok(Tree { url, notes, ..prune::prune(&found, capture) })
}

/// The apps that own these surfaces. No other app is spoken to, so no other can hold the walk up.
fn apps(bus: &Bus, family: &[&Surface]) -> Vec<App> {
    let registry = Object::new("org.a11y.atspi.Registry", ROOT);
    let roots = registry.and_then(|registry| bus.children(&registry)).unwrap_or_default();
    let pids = bus.ask::<u32>(roots.iter().map(|root| daemon("GetConnectionUnixProcessID", &root.app)));
    let app = |(root, pid): (&Object, Option<u32>)| {
        let pid = pid.filter(|&pid| family.iter().any(|surface| surface.window.pid == Some(pid)))?;
        let toolkit = Toolkit::of(bus, root)?;
        bus.dial(root, &roots);
        // Chromium builds its tree only once it is asked something that only a screen reader would ask.
        bus.one::<HashMap<String, String>>(root.call(ACCESSIBLE, "GetAttributes", &()));
        let reader = Reader { bus, toolkit };
        let mut frames = reader.place(&bus.children(root)?);
        frames.retain(|frame| reader.is_drawn(&frame.states));
        Some(App { pid, toolkit, frames })
    };
    roots.iter().zip(pids).filter_map(app).collect()
}

/// A browser that has just been woken gets time of its own to build its page's tree, for as long as it answers.
fn await_page(bus: &mut Bus, browser: &Branch, limit: Duration) {
    let give_up = Instant::now() + (3 * limit).min(Duration::from_secs(15));
    let mut earlier = Vec::new();
    loop {
        let reader = browser.reader(bus);
        // Firefox fetches each kind of fact only after it was first asked for, so it is asked until it repeats itself.
        let mut has_facts = |page: &Object| {
            let sample = reader.showing(page).unwrap_or_default().into_iter().take(FIRST_NODES).collect::<Vec<_>>();
            let facts: Vec<_> = reader.describe(&sample).into_iter().map(|entry| (entry.extents, entry.node)).collect();
            std::mem::replace(&mut earlier, facts) == earlier && earlier.iter().any(|(extents, _)| !extents.is_empty())
        };
        let is_built = |page: Object| {
            let loaded = |page: &Entry| !page.states.has(State::Busy) && !page.node.name.is_empty();
            match bus.property::<i32>(page.get(ACCESSIBLE, "ChildCount")) > Some(0) {
                true => browser.toolkit != Toolkit::Firefox || has_facts(&page),
                false => reader.place(&[page]).iter().any(loaded),
            }
        };
        if reader.page(&browser.root).is_some_and(is_built) || bus.late.get() || Instant::now() > give_up {
            return;
        }
        std::thread::sleep(Duration::from_millis(15));
        bus.deadline = Instant::now() + limit;
    }
}

impl Branch {
    fn reader<'a>(&self, bus: &'a Bus) -> Reader<'a> {
        Reader { bus, toolkit: self.toolkit }
    }

    /// True if the app can search its own tree.
    fn read_drawn(&mut self, bus: &Bus, seen: &mut HashSet<Object>) -> bool {
        let reader = self.reader(bus);
        let searched = reader.showing(&self.root);
        let can_search = searched.is_some();
        let (showing, all) = searched.map_or_else(|| reader.walk(&self.root), |showing| (showing.clone(), showing));
        self.order = all;
        self.read(bus, [self.root.clone()].into_iter().chain(showing), seen);
        can_search
    }

    /// Whether news of a scroll came while it was being read, so that its boxes are from two moments.
    fn has_moved(&self, bus: &Bus) -> bool {
        let reader = self.reader(bus);
        let read: Vec<_> = self.order.iter().filter_map(|object| self.entries.get(object)).collect();
        let sample: Vec<_> = read.iter().step_by(read.len() / SAMPLE + 1).copied().collect();
        let is_elsewhere = |(entry, now): (&&Entry, Option<_>)| now.is_some_and(|now| now != entry.extents);
        read.iter().any(|entry| !reader.is_drawn(&entry.states))
            || sample.iter().zip(reader.extents(sample.iter().copied())).any(is_elsewhere)
    }

    /// As [`Self::read_drawn`], and once more if there is need and time.
    fn read_at_rest(&mut self, bus: &Bus, seen: &mut HashSet<Object>) -> bool {
        let (before, start) = (seen.clone(), Instant::now());
        let can_search = self.read_drawn(bus, seen);
        let has_time = Instant::now() + start.elapsed() < bus.deadline;
        if !(self.toolkit == Toolkit::Chromium && has_time && self.has_moved(bus)) {
            return can_search;
        }
        (*seen, self.entries) = (before, HashMap::new());
        self.read_drawn(bus, seen)
    }

    fn read_hidden(&mut self, bus: &Bus, seen: &mut HashSet<Object>) {
        let hidden = nearest_hidden(&self.order, |object| seen.contains(object), MAX_HIDDEN);
        self.read(bus, hidden.into_iter(), seen);
    }

    /// Reads these, and the outline of any ancestors that they lack.
    fn read(&mut self, bus: &Bus, objects: impl Iterator<Item = Object>, seen: &mut HashSet<Object>) {
        let (reader, room) = (self.reader(bus), MAX_NODES.saturating_sub(seen.len()));
        let objects: Vec<_> = objects.filter(|object| seen.insert(object.clone())).take(room).collect();
        for batch in objects.chunks(BATCH).take_while(|_| !bus.late.get()) {
            let mut entries = reader.describe(batch);
            while !entries.is_empty() {
                let parents = entries.iter().filter(|entry| entry.object != self.root).filter_map(|e| e.parent.clone());
                let mut missing: HashSet<_> = parents.collect();
                self.entries.extend(entries.into_iter().map(|entry| (entry.object.clone(), entry)));
                missing.retain(|parent| !self.entries.contains_key(parent));
                entries = reader.outline(&Vec::from_iter(missing));
                entries.retain(|entry| entry.theirs != Theirs::Application);
            }
        }
    }

    /// The address of the largest page, as the others are side panels and frames.
    fn url(&self, bus: &Bus) -> Option<String> {
        let pages = self.order.iter().rev().filter_map(|object| self.entries.get(object));
        let page = pages.filter(|entry| entry.theirs == Theirs::DocumentWeb).max_by_key(|page| page.extents.area())?;
        let mut facts: HashMap<String, String> = bus.one(page.object.call(DOCUMENT, "GetAttributes", &()))?;
        facts.remove("URI").or_else(|| facts.remove("DocURL")).filter(|url| !url.is_empty())
    }

    /// Chromium counts in scaled units around a page, and in pixels within it.
    fn fit_of(&self, entry: &Entry) -> Fit {
        let lineage = std::iter::successors(Some(entry), |child| self.entries.get(child.parent.as_ref()?));
        let in_page =
            self.toolkit == Toolkit::Chromium && lineage.take(MAX_NODES).any(|e| e.theirs == Theirs::DocumentWeb);
        if in_page { Fit::SAME } else { self.fit }
    }

    fn append_to(self, found: &mut Vec<Found>, bus: &Bus, capture: &Capture) {
        // An ancestor that no search named takes its place just before its first descendant.
        let (mut order, mut places) = (Vec::new(), HashMap::new());
        for object in [&self.root].into_iter().chain(&self.order) {
            let mut next = self.entries.get(object);
            while let Some(entry) = next.filter(|entry| !places.contains_key(&entry.object)) {
                places.insert(&entry.object, (found.len() + order.len()) as u32);
                order.push(entry);
                next = entry.parent.as_ref().and_then(|parent| self.entries.get(parent));
            }
        }
        let reader = self.reader(bus);
        for entry in order {
            let mut node = entry.node.clone();
            let parent = entry.parent.as_ref().and_then(|parent| places.get(parent)).or(places.get(&self.root));
            node.parent = parent.copied().filter(|_| entry.object != self.root);
            // GTK puts what it has not laid out at the far end of the number line.
            if entry.extents.x > i32::MIN / 2 && entry.extents.y > i32::MIN / 2 {
                node.bounds = capture.placement.to_pixels(self.fit_of(entry).apply(entry.extents));
            }
            // In GTK, an entry that opens a menu is itself called a menu.
            if node.role == Role::Menu && entry.states.has(State::Selectable) && !node.name.is_empty() {
                node.flags.insert(Flag::HasPopup);
                node.role = Role::MenuItem;
            }
            if !entry.states.has(State::Visible) {
                node.flags.remove(&Flag::Pressable);
            }
            found.push(Found { node, showing: reader.is_drawn(&entry.states) });
        }
    }
}
