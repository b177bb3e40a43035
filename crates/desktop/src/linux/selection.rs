//! The X11 clipboard of any display. There is no store: the last app to copy serves each paste itself.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xfixes::{ConnectionExt as _, SelectionEventMask};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, CreateWindowAux, EventMask, PropMode, Property,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, SelectionRequestEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::keyboard::focused_window;
use super::x11::X11;
use crate::{Address, Error, Result};

const PATIENCE: Duration = Duration::from_secs(5);
/// Larger contents travel in pieces of this size.
const PIECE: usize = 1 << 18;
/// An app may ask for the same paste several times over.
const QUIET: Duration = Duration::from_millis(100);
/// Names in the list of formats that are commands, not contents.
const COMMANDS: [&str; 7] =
    ["TARGETS", "TIMESTAMP", "MULTIPLE", "SAVE_TARGETS", "DELETE", "INSERT_SELECTION", "INSERT_PROPERTY"];

#[derive(Clone)]
struct Content {
    kind: Atom,
    bits: u8,
    bytes: Arc<[u8]>,
}

/// The contents of a clipboard, by format. It cannot be read or printed, only put back.
#[derive(Clone, Default)]
pub struct Saved(Vec<(Atom, Content)>);

#[derive(Default)]
struct State {
    offered: Saved,
    changes: u64,
    taken: Option<Instant>,
    /// What is left to send in pieces, by the window and property that they go to.
    sending: HashMap<(u32, Atom), (Content, usize)>,
}

struct Owner {
    x: X11,
    window: u32,
    state: Mutex<State>,
}

pub struct Selection {
    owner: Arc<Owner>,
    answers: Mutex<Receiver<Event>>,
}

impl Selection {
    pub fn connect(address: &Address) -> Result<Self> {
        let x = X11::connect(address)?;
        let window = x.conn.generate_id()?;
        let events = CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE | EventMask::STRUCTURE_NOTIFY);
        x.conn.create_window(0, window, x.root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &events)?;
        x.conn.xfixes_query_version(2, 0)?.reply()?;
        x.conn
            .xfixes_select_selection_input(window, x.atoms.CLIPBOARD, SelectionEventMask::SET_SELECTION_OWNER)?
            .check()?;
        let (owner, (sender, answers)) = (Arc::new(Owner { x, window, state: Mutex::default() }), mpsc::channel());
        let server = owner.clone();
        std::thread::spawn(move || server.serve(&sender));
        Ok(Self { owner, answers: Mutex::new(answers) })
    }

    /// Counts the times that others have copied.
    pub fn changes(&self) -> u64 {
        self.owner.state().changes
    }

    pub fn was_taken(&self) -> bool {
        self.owner.state().taken.is_some_and(|at| at.elapsed() > QUIET)
    }

    pub fn save(&self) -> Result<Saved> {
        let x = &self.owner.x;
        let Some(list) = self.fetch(x.atoms.CLIPBOARD, x.atoms.TARGETS)? else { return Ok(Saved::default()) };
        let mut saved = Vec::new();
        for format in list.bytes.as_chunks().0.iter().map(|&bytes| Atom::from_ne_bytes(bytes)) {
            if x.atom_name(format).is_some_and(|name| !COMMANDS.contains(&name.as_str())) {
                saved.extend(self.fetch(x.atoms.CLIPBOARD, format)?.map(|content| (format, content)));
            }
        }
        Ok(Saved(saved))
    }

    pub fn restore(&self, saved: Saved) -> Result<()> {
        let Owner { x, window, .. } = &*self.owner;
        let owner = if saved.0.is_empty() { NONE } else { *window };
        let mut state = self.owner.state();
        (state.offered, state.taken) = (saved, None);
        drop(state);
        Ok(x.conn.set_selection_owner(owner, x.atoms.CLIPBOARD, CURRENT_TIME)?.check()?)
    }

    pub fn text(&self) -> Result<Option<String>> {
        let atoms = &self.owner.x.atoms;
        Ok(self
            .fetch(atoms.CLIPBOARD, atoms.UTF8_STRING)?
            .map(|text| String::from_utf8_lossy(&text.bytes).into_owned()))
    }

    pub fn offer(&self, text: &str) -> Result<()> {
        let (atoms, bytes) = (&self.owner.x.atoms, Arc::<[u8]>::from(text.as_bytes()));
        let content = |kind, bytes| (kind, Content { kind, bits: 8, bytes });
        // The hint keeps it out of clipboard histories.
        let hint = content(atoms.PASSWORD_HINT, Arc::from(*b"secret"));
        self.restore(Saved(vec![content(atoms.UTF8_STRING, bytes.clone()), content(atoms.PLAIN_TEXT, bytes), hint]))
    }

    fn fetch(&self, selection: Atom, format: Atom) -> Result<Option<Content>> {
        let Owner { x, window, .. } = &*self.owner;
        let answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        answers.try_iter().for_each(drop);
        let next = || {
            answers.recv_timeout(PATIENCE).map_err(|_| Error::Clipboard("the app that holds it does not answer".into()))
        };
        let take =
            || Ok::<_, Error>(x.conn.get_property(true, *window, selection, AtomEnum::ANY, 0, u32::MAX / 4)?.reply()?);
        x.conn.convert_selection(*window, selection, format, selection, CURRENT_TIME)?.check()?;
        loop {
            match next()? {
                Event::SelectionNotify(answer) if answer.target == format && answer.property == NONE => {
                    return Ok(None);
                }
                Event::SelectionNotify(answer) if answer.target == format => break,
                _ => {}
            }
        }
        let mut piece = take()?;
        let mut bytes = std::mem::take(&mut piece.value);
        if piece.type_ == x.atoms.INCR {
            bytes.clear();
            loop {
                next()?;
                piece = take()?;
                if piece.value.is_empty() && piece.type_ != NONE {
                    break;
                }
                bytes.append(&mut piece.value);
            }
        }
        Ok((piece.type_ != NONE).then(|| Content { kind: piece.type_, bits: piece.format, bytes: bytes.into() }))
    }
}

impl Drop for Selection {
    /// Hands what is on offer to the desktop's clipboard manager, if there is one, so that it outlasts this process.
    fn drop(&mut self) {
        let Owner { x, window, .. } = &*self.owner;
        let holder = || x.conn.get_selection_owner(x.atoms.CLIPBOARD).ok()?.reply().ok();
        if holder().is_some_and(|holder| holder.owner == *window) {
            self.fetch(x.atoms.CLIPBOARD_MANAGER, x.atoms.SAVE_TARGETS).ok();
        }
        x.conn.destroy_window(*window).map(|request| request.check()).ok();
    }
}

impl Owner {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self, answers: &Sender<Event>) {
        while let Ok(event) = self.x.conn.wait_for_event() {
            // An app that asks and then vanishes is no concern.
            match event {
                Event::DestroyNotify(_) => return,
                Event::XfixesSelectionNotify(change) => {
                    self.state().changes += u64::from(![self.window, NONE].contains(&change.owner));
                }
                Event::SelectionRequest(request) => drop(self.answer(request)),
                Event::PropertyNotify(change) if change.state == Property::DELETE => {
                    self.send_piece(change.window, change.atom).ok();
                }
                Event::PropertyNotify(change) if change.window != self.window => {}
                Event::PropertyNotify(_) | Event::SelectionNotify(_) => drop(answers.send(event)),
                _ => {}
            }
            self.x.conn.flush().ok();
        }
    }

    fn answer(&self, request: SelectionRequestEvent) -> Result<()> {
        let SelectionRequestEvent { requestor, selection, target, time, mut property, .. } = request;
        let (conn, atoms, mut state) = (&self.x.conn, &self.x.atoms, self.state());
        if target == atoms.TARGETS {
            let formats: Vec<_> = state.offered.0.iter().map(|(format, _)| *format).chain([target]).collect();
            conn.change_property32(PropMode::REPLACE, requestor, property, AtomEnum::ATOM, &formats)?;
        } else if let Some((_, content)) = state.offered.0.iter().find(|(format, _)| *format == target).cloned() {
            // A clipboard manager takes everything at once, which is not the paste.
            if self.x.pid(requestor) == focused_window(&self.x)?.and_then(|window| self.x.pid(window)) {
                state.taken = Some(Instant::now());
            }
            if content.bytes.len() <= PIECE {
                self.put(requestor, property, &content, &content.bytes)?;
            } else {
                if requestor != self.window {
                    let reads = ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE);
                    conn.change_window_attributes(requestor, &reads)?;
                }
                conn.change_property32(
                    PropMode::REPLACE,
                    requestor,
                    property,
                    atoms.INCR,
                    &[content.bytes.len() as u32],
                )?;
                state.sending.insert((requestor, property), (content, 0));
            }
        } else {
            property = NONE;
        }
        let response_type = SELECTION_NOTIFY_EVENT;
        let done = SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target, property };
        conn.send_event(false, requestor, EventMask::NO_EVENT, done)?;
        Ok(())
    }

    /// An empty piece is the last.
    fn send_piece(&self, window: u32, property: Atom) -> Result<()> {
        let mut state = self.state();
        let Some((content, start)) = state.sending.remove(&(window, property)) else { return Ok(()) };
        let end = content.bytes.len().min(start + PIECE);
        self.put(window, property, &content, &content.bytes[start..end])?;
        state.sending.extend((start < end).then_some(((window, property), (content, end))));
        Ok(())
    }

    fn put(&self, window: u32, property: Atom, content: &Content, bytes: &[u8]) -> Result<()> {
        let count = bytes.len() as u32 * 8 / u32::from(content.bits.max(8));
        self.x.conn.change_property(PropMode::REPLACE, window, property, content.kind, content.bits, count, bytes)?;
        Ok(())
    }
}
