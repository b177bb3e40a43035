//! Exact typing on X11.
//!
//! X11 sends key codes, not characters. A character that the layout lacks is bound to a spare code for a moment.
//! An app looks a code up only when it gets round to the event, so no binding changes until the app has caught up.

use std::collections::HashMap;
use std::thread;
use std::time::{Duration, Instant};

use enigo::{Direction, Enigo, Key, Keyboard as _};
use x11rb::connection::Connection;
use x11rb::protocol::xkb::{self, ConnectionExt as _, Group};
use x11rb::protocol::xproto::{ConnectionExt as _, Keycode, Keysym, ModMask};
use xkeysym::key;

use super::ping::{self, IDLE_POLLS, POLL};
use super::process;
use super::x11::X11;
use crate::desktop::Proceed;
use crate::{Address, Chord, Error, Result};

/// How far typing may run ahead of the app, which bounds what still arrives after a stop.
const BURST: usize = 32;
const MANAGER_PATIENCE: Duration = Duration::from_secs(2);
const KEYBOARD: u16 = 0x100;

#[derive(Clone, Copy)]
struct Stroke {
    code: Keycode,
    shift: bool,
}

/// The keyboard with its locks off and its first layout on. Dropping it puts all back.
pub struct Keyboard<'a> {
    x: X11,
    enigo: &'a mut Enigo,
    proceed: Proceed<'a>,
    window: u32,
    layout: HashMap<Keysym, Stroke>,
    spare: Vec<Keycode>,
    /// What the first of the spare codes stand for now.
    bound: Vec<Keysym>,
    locks: xkb::GetStateReply,
}

/// The top-level window that has the focus.
pub fn focused_window(x: &X11) -> Result<Option<u32>> {
    let mut top = None;
    for window in x.lineage(x.conn.get_input_focus()?.reply()?.focus) {
        top = Some(window);
        if x.numbers(window, x.atoms.WM_STATE).is_ok_and(|state| !state.is_empty()) {
            break;
        }
    }
    Ok(top)
}

fn keysym(character: char) -> Keysym {
    match character {
        '\n' => key::Return,
        '\t' => key::Tab,
        ..='\u{ff}' => character.into(),
        _ => 0x0100_0000 | u32::from(character),
    }
}

impl<'a> Keyboard<'a> {
    pub fn borrow(address: &Address, enigo: &'a mut Enigo, proceed: Proceed<'a>) -> Result<Self> {
        let x = X11::connect(address)?;
        let conn = &x.conn;
        let window = focused_window(&x)?.ok_or(Error::FocusLost)?;
        conn.xkb_use_extension(1, 0)?.reply()?;

        // The server passes on no key for code 8.
        let codes = conn.setup().min_keycode.max(9)..=conn.setup().max_keycode;
        let map = conn.get_keyboard_mapping(*codes.start(), codes.len() as u8)?.reply()?;
        let keys: Vec<_> = codes.zip(map.keysyms.chunks(map.keysyms_per_keycode.max(1).into())).collect();
        let mut layout = HashMap::new();
        for level in 0..2 {
            for (code, symbol) in keys.iter().filter_map(|(code, symbols)| Some((*code, *symbols.get(level)?))) {
                layout.entry(symbol).or_insert(Stroke { code, shift: level == 1 });
            }
        }
        let spare = keys.iter().filter(|(_, symbols)| symbols.iter().all(|&s| s == 0)).map(|&(code, _)| code).collect();

        let (down, modifiers) = (conn.query_keymap()?.reply()?.keys, conn.get_modifier_mapping()?.reply()?.keycodes);
        for code in modifiers.into_iter().filter(|&code| down[usize::from(code / 8)] & (1 << (code % 8)) != 0) {
            enigo.raw(code.into(), Direction::Release)?;
        }
        let locks = conn.xkb_get_state(KEYBOARD)?.reply()?;
        let keyboard = Self { x, enigo, proceed, window, layout, spare, bound: Vec::new(), locks };
        keyboard.lock(ModMask::default(), Group::M1)?;
        Ok(keyboard)
    }

    pub fn write(mut self, text: &str) -> Result<()> {
        let symbols: Vec<_> = text.chars().map(keysym).collect();
        let mut rest = &symbols[..];
        while !rest.is_empty() {
            let burst;
            (burst, rest) = rest.split_at(self.bind(&rest[..rest.len().min(BURST)])?);
            for &symbol in burst {
                (self.proceed)()?;
                if focused_window(&self.x)? != Some(self.window) {
                    return Err(Error::FocusLost);
                }
                self.strike(&[], symbol)?;
            }
            self.catch_up()?;
        }
        self.finish()
    }

    pub fn chord(mut self, chord: &Chord) -> Result<()> {
        let symbol = |&key: &Key| match key {
            Key::Unicode(character) => keysym(character),
            named => xkeysym::Keysym::from(named).raw(),
        };
        self.bind(&[symbol(&chord.key)])?;
        (self.proceed)()?;
        self.strike(&chord.modifiers.iter().map(symbol).collect::<Vec<_>>(), symbol(&chord.key))?;
        if !self.bound.is_empty() {
            self.catch_up()?;
        }
        self.finish()
    }

    /// The window manager reloads its shortcuts at each binding, and holds up clicks until it has done so.
    fn finish(mut self) -> Result<()> {
        if self.bound.is_empty() {
            return Ok(());
        }
        self.unbind();
        let manager = self
            .x
            .numbers(self.x.root, self.x.atoms._NET_SUPPORTING_WM_CHECK)?
            .pop()
            .and_then(|window| self.x.pid(window));
        let deadline = Instant::now() + MANAGER_PATIENCE;
        let mut idle = 0;
        while idle < IDLE_POLLS && Instant::now() < deadline {
            idle = if manager.is_some_and(process::is_busy) { 0 } else { idle + 1 };
            (self.proceed)()?;
            thread::sleep(POLL);
        }
        Ok(())
    }

    fn unbind(&mut self) {
        for (_, &code) in self.bound.drain(..).zip(&self.spare) {
            self.x.conn.change_keyboard_mapping(1, code, 2, &[0, 0]).ok();
        }
    }

    fn stroke(&self, symbol: Keysym) -> Result<Stroke> {
        let bound = || Some(Stroke { code: self.spare[self.bound.iter().position(|&s| s == symbol)?], shift: false });
        self.layout.get(&symbol).copied().or_else(bound).ok_or_else(|| Error::system("the keyboard lacks a needed key"))
    }

    /// If this fails halfway, enigo releases what is held when the turn ends.
    fn strike(&mut self, modifiers: &[Keysym], symbol: Keysym) -> Result<()> {
        let stroke = self.stroke(symbol)?;
        let held = modifiers.iter().chain(stroke.shift.then_some(&key::Shift_L));
        let held = held.map(|&modifier| Ok(self.stroke(modifier)?.code.into())).collect::<Result<Vec<u16>>>()?;
        held.iter().try_for_each(|&code| self.enigo.raw(code, Direction::Press))?;
        self.enigo.raw(stroke.code.into(), Direction::Click)?;
        Ok(held.iter().rev().try_for_each(|&code| self.enigo.raw(code, Direction::Release))?)
    }

    /// Makes as many of these typable as the spare codes allow, from the start, and says how many that is.
    fn bind(&mut self, symbols: &[Keysym]) -> Result<usize> {
        let mut wanted = Vec::new();
        let fits = |symbol: &&Keysym| {
            if !self.layout.contains_key(symbol) && !wanted.contains(*symbol) {
                wanted.push(**symbol);
            }
            wanted.len() <= self.spare.len()
        };
        let count = symbols.iter().take_while(fits).count();
        if count == 0 {
            return Err(Error::system("the keyboard has no spare key for a character that its layout lacks"));
        }
        wanted.truncate(self.spare.len());
        let missing: Vec<_> = wanted.iter().filter(|symbol| !self.bound.contains(symbol)).collect();
        for &&symbol in &missing {
            let place = self.bound.iter().position(|old| !wanted.contains(old)).unwrap_or(self.bound.len());
            self.bound.resize(self.bound.len().max(place + 1), symbol);
            self.bound[place] = symbol;
            // Given once, a capital would be taken for a letter with two cases.
            self.x.conn.change_keyboard_mapping(1, self.spare[place], 2, &[symbol, symbol])?;
        }
        if !missing.is_empty() {
            self.catch_up()?;
        }
        Ok(count)
    }

    fn catch_up(&self) -> Result<()> {
        ping::catch_up(&self.x, self.window, self.proceed)
    }

    /// Num Lock is left alone: it changes only the keypad, which is never used.
    fn lock(&self, locked: ModMask, group: Group) -> Result<()> {
        let (affected, none) = (ModMask::LOCK | ModMask::SHIFT, ModMask::default());
        let locked = ModMask::from(u16::from(locked) & u16::from(affected));
        Ok(self.x.conn.xkb_latch_lock_state(KEYBOARD, affected, locked, true, group, none, false, 0)?.check()?)
    }
}

impl Drop for Keyboard<'_> {
    fn drop(&mut self) {
        self.unbind();
        self.lock(self.locks.locked_mods, self.locks.locked_group).ok();
    }
}
