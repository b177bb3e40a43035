//! The tools that send input. Each works out where it would land, is cleared by [`Tools::clear_to_act`], checks that
//! against the screen as it is then, and only then goes to the gate.

use std::sync::Arc;
use std::time::{Duration, Instant};

use clicker_desktop::{Button, Chord, Input, KillSwitch};
use clicker_screen::{Desk, Flag, Item, Kind, Point, Window};
use serde_json::json;

use super::catalog::{self, Click, Direction, Drag, Hotkey, Move, OneOrMany, RunGoal, Scroll};
use super::private::{self, KeyUse};
use super::review::{self, HeldCall, Verdict};
use super::sight::{Aim, Place, Sight};
use super::{Part, Refusal, Result, Tools};
use crate::browser::{self, Tab};
use crate::marker::Status;
use crate::run::{self, Operator, Options, Subject, find_again, scroll_point};
use crate::store::RunFolder;
use crate::{Perception, millis};

const MAX_TYPED: usize = 10_000;
const MAX_CLIPBOARD_READ: usize = 100_000;
const POLL: Duration = Duration::from_millis(10);

fn within<T: PartialOrd + std::fmt::Display>(name: &str, value: T, least: T, most: T) -> Result<T> {
    if value < least || value > most {
        return Err(Refusal::Arguments(format!("{name} is from {least} to {most}, not {value}")));
    }
    Ok(value)
}

impl Tools {
    pub(super) fn click(&mut self, request: Click, cancel: &KillSwitch) -> Result<Vec<Part>> {
        let count = within("count", request.count.unwrap_or(1), 1, 3)?;
        let (button, kind) = match (request.button, count) {
            (Some(catalog::Button::Right), _) => (Button::Right, Kind::RightClickItem),
            (_, 1) => (Button::Left, Kind::ClickItem),
            _ => (Button::Left, Kind::DoubleClickItem),
        };
        let place = Place::required(request.x, request.y, request.item)?;
        self.with_mouse(kind, [place], cancel, |[at]| Input::Click { at, button, count, extend: false })
    }

    pub(super) fn hover(&mut self, Move { x, y, item }: Move, cancel: &KillSwitch) -> Result<Vec<Part>> {
        self.with_mouse(Kind::HoverItem, [Place::required(x, y, item)?], cancel, |[at]| Input::Move(at))
    }

    pub(super) fn drag(&mut self, Drag { x, y, to_x, to_y }: Drag, cancel: &KillSwitch) -> Result<Vec<Part>> {
        let ends = [Place::at(x, y), Place::at(to_x, to_y)];
        self.with_mouse(Kind::ClickItem, ends, cancel, |[from, to]| Input::Drag { from, to })
    }

    pub(super) fn scroll(&mut self, request: Scroll, cancel: &KillSwitch) -> Result<Vec<Part>> {
        let notches = within("amount", request.amount.unwrap_or(3), 1, 50)?;
        let (down, right, kind) = match request.direction.unwrap_or(Direction::Down) {
            Direction::Down => (notches, 0, Kind::ScrollDown),
            Direction::Up => (-notches, 0, Kind::ScrollUp),
            Direction::Right => (0, notches, Kind::ScrollDown),
            Direction::Left => (0, -notches, Kind::ScrollUp),
        };
        let turn = |[at]: [Point<Desk>; 1]| Input::Scroll { at, down, right };
        if let Some(place) = Place::optional(request.x, request.y, request.item)? {
            return self.with_mouse(kind, [place], cancel, turn);
        }
        let seen = self.look_at_target()?;
        let aim = Aim { point: scroll_point(&seen).0, seen, item: None };
        self.sight.end_series();
        self.aimed(kind, [aim], cancel, turn)
    }

    fn with_mouse<const N: usize>(
        &mut self,
        kind: Kind,
        places: [Place; N],
        cancel: &KillSwitch,
        input: impl FnOnce([Point<Desk>; N]) -> Input,
    ) -> Result<Vec<Part>> {
        self.actor()?;
        let aims: Vec<_> = places.into_iter().map(|place| self.sight.aim(place)).collect::<Result<_>>()?;
        self.aimed(kind, std::array::from_fn(|at| aims[at].clone()), cancel, input)
    }

    fn aimed<const N: usize>(
        &mut self,
        kind: Kind,
        mut aims: [Aim; N],
        cancel: &KillSwitch,
        input: impl FnOnce([Point<Desk>; N]) -> Input,
    ) -> Result<Vec<Part>> {
        let window = aims[0].seen.observation.scene.window.clone();
        self.look(&window)?;
        let is_retargeted = self.clear_to_act(kind, &mut aims, cancel)?;
        let now = self.in_front(&window)?;
        let mut points = [Point::default(); N];
        for (point, aim) in points.iter_mut().zip(&aims) {
            *point = self.still_there(aim, &now)?;
        }
        let mut parts = self.perform(&now, |tools| tools.send(&window, &input(points), KeyUse::Other))?;
        if is_retargeted {
            parts.push(self.say("The user moved this to another place than you gave. Look at the screen again.")?);
        }
        Ok(parts)
    }

    /// Where the aim lies on the desktop, if it still means what it did.
    fn still_there(&self, aim: &Aim, now: &Perception) -> Result<Point<Desk>> {
        let (then, scene) = (&aim.seen.observation.scene, &now.observation.scene);
        let (placement, point) = match &aim.item {
            Some(item) => {
                let step = run::Step { item: Some(item.clone()), ..self.journal.step.clone() };
                let found = find_again(&step, &aim.seen, now).map_err(Refusal::Stale)?;
                let item = found.filter(|item| !item.is(Flag::Covered)).ok_or(Refusal::Covered)?;
                (scene.placement, self.actor()?.hands().aim_at(now, &item)?)
            }
            None if then.url != scene.url => return Err(Refusal::Stale("the page has changed since the screenshot")),
            None => (then.placement.filter(|_| then.window.bounds == scene.window.bounds), aim.point),
        };
        Ok(placement.ok_or(Refusal::Stale("the window has moved or changed size"))?.to_desk(point))
    }

    pub(super) fn type_text(&mut self, text: &str, cancel: &KillSwitch) -> Result<Vec<Part>> {
        within("the length of text", text.chars().count(), 1, MAX_TYPED)?;
        if let Some(control) = text.chars().find(|c| c.is_control() && !matches!(c, '\n' | '\r' | '\t')) {
            return Err(clicker_desktop::Error::Untypable(control).into());
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let (window, mut now) = self.ready_for_keys(Kind::TypeText, cancel)?;
        self.perform(&now.clone(), |tools| {
            let mut rest = text.as_str();
            loop {
                let typed = text.chars().count() - rest.chars().count();
                tools.refuse_private_field(&now, typed)?;
                cancel.check().map_err(|_| Refusal::Cancelled)?;
                let piece;
                (piece, rest) = private::up_to_focus_change(rest, &now);
                tools.send(&window, &Input::Type(piece.to_owned()), KeyUse::Other)?;
                if rest.is_empty() {
                    return Ok(());
                }
                now = tools.after_focus_change(&window, &now)?;
            }
        })
    }

    /// A busy app goes on reporting the old field for a while, and the new one may be private.
    fn after_focus_change(&mut self, window: &Window, before: &Perception) -> Result<Arc<Perception>> {
        let (deadline, had_focus) = (Instant::now() + private::PATIENCE, private::focus(before));
        loop {
            let (now, _) = self.look(window)?;
            if had_focus.is_none() || private::focus(&now) != had_focus || Instant::now() > deadline {
                return Ok(now);
            }
            self.actor()?.hands().kill.sleep(5 * POLL)?;
        }
    }

    pub(super) fn hotkey(&mut self, Hotkey { keys }: Hotkey, cancel: &KillSwitch) -> Result<Vec<Part>> {
        let chord: Chord = match keys {
            OneOrMany::One(keys) => keys.parse()?,
            OneOrMany::Many(keys) => keys.join("+").parse()?,
        };
        let (purpose, name) = (KeyUse::of(&chord), chord.to_string());
        let kind = match name.as_str() {
            "enter" => Kind::PressEnter,
            "escape" => Kind::PressEscape,
            _ => Kind::TypeText,
        };
        let (window, now) = self.ready_for_keys(kind, cancel)?;
        if purpose.enters_text() {
            self.refuse_private_field(&now, 0)?;
        }
        self.perform(&now, |tools| tools.send(&window, &Input::Keys(chord), purpose))
    }

    fn ready_for_keys(&mut self, kind: Kind, cancel: &KillSwitch) -> Result<(Window, Arc<Perception>)> {
        let seen = self.look_at_target()?;
        // Keys were meant for the window that the agent last saw, not for one that has come up since.
        if *self.expected.get_or_insert(seen.window_id()) != seen.window_id() {
            return Err(Refusal::Stale("another window has come up since the screenshot"));
        }
        self.journal.step.item = seen.items.iter().find(|item| item.is(Flag::Focused)).cloned();
        self.clear_to_act(kind, &mut [], cancel)?;
        let window = seen.observation.scene.window.clone();
        self.in_front(&window).map(|now| (window, now))
    }

    fn refuse_private_field(&mut self, now: &Perception, typed: usize) -> Result<()> {
        let Some(label) = private::field_in_focus(now) else { return Ok(()) };
        self.journal.forget_arguments();
        Err(Refusal::PrivateField { label, typed })
    }

    pub(super) fn use_clipboard(&mut self, catalog::Clipboard { text }: catalog::Clipboard) -> Result<Vec<Part>> {
        self.actor()?;
        if let Some(text) = text {
            self.clipboard.set(text);
            return Ok(vec![self.say("The clipboard is set. Paste it with the hotkey mod+v.")?]);
        }
        // Masked before it is cut, or half a secret might pass.
        let text = self.engine.guard().text(self.clipboard.read()?)?;
        let mut parts = vec![self.say(text.chars().take(MAX_CLIPBOARD_READ).collect::<String>())?];
        if text.chars().count() > MAX_CLIPBOARD_READ {
            parts.push(self.say(format!("These are the first {MAX_CLIPBOARD_READ} characters. Copy less at a time."))?);
        }
        Ok(parts)
    }

    pub(super) fn open(&mut self, address: &str, tab: Tab, cancel: &KillSwitch) -> Result<Vec<Part>> {
        let (actor, url) = (self.actor()?, browser::checked(address)?);
        self.journal.step.text = Some(url.to_string());
        self.clear_to_act(Kind::UseBrowser, &mut [], cancel)?;
        (self.sight, self.journal.step.acted) = (Sight::Nothing, true);
        let window = actor.hands().open_browser(self.engine.settings.browser.as_deref(), Some(&url), tab)?;
        actor.hands().settle(&self.pin(window.clone())?, None)?;
        let (seen, _) = self.look(&window)?;
        self.expected = Some(window.id);
        let scene = &seen.observation.scene;
        Ok(vec![self.say(json!({"done": self.journal.call.tool, "window": scene.window.title, "url": scene.url}))?])
    }

    pub(super) fn run_goal(&mut self, RunGoal { goal, steps }: RunGoal, cancel: &KillSwitch) -> Result<Vec<Part>> {
        let options = Options { steps: within("steps", steps.unwrap_or(25), 1, 100)?, ..Options::new(goal) };
        let (actor, window) = (self.actor()?, self.look_at_target()?.observation.scene.window.clone());
        self.clear_to_act(Kind::None, &mut [], cancel)?;
        self.expected.get_or_insert(window.id);
        (self.sight, self.journal.step.acted) = (Sight::Nothing, true);
        let (hands, window, mut status) = (actor.hands(), self.pin(window)?, Status::default());
        // The run ends on `cancel`, which a trip of the real switch is passed on to.
        let operator = Operator::new(cancel.clone(), self.setup.remote.relay(), |event| {
            status.follow(event).then(|| actor.show(&status));
        });
        let (finished, subject) = (KillSwitch::new(), Subject::Act { hands, window });
        let summary = std::thread::scope(|scope| {
            scope.spawn(|| {
                while finished.sleep(POLL).is_ok() {
                    hands.kill.tripped().inspect(|&stop| cancel.trip(stop));
                }
            });
            let summary = run::run(&self.engine, subject, &options, operator);
            finished.trip(clicker_desktop::Stop::Interrupt);
            summary
        });
        self.journal.call.run = summary.as_ref().ok().map(|summary| summary.folder.clone());
        hands.kill.check()?;
        let summary = summary?;

        let steps = RunFolder::open(&summary.folder)?.steps().collect::<crate::Result<Vec<_>>>()?;
        let step = |step: &run::Step| json!({"action": step.action(), "sent": step.acted, "problem": step.problem});
        let steps: Vec<_> = steps.iter().map(step).collect();
        Ok(vec![self.say(json!({"outcome": summary.outcome, "answer": summary.answer, "steps": steps}))?])
    }

    fn look_at_target(&mut self) -> Result<Arc<Perception>> {
        self.actor()?;
        let window = self.target(None)?;
        Ok(self.look(&window)?.0)
    }

    /// The one place that every call passes before any input: it is saved, shown on the marker, held while the user
    /// has paused, and put to the app if one is attached. Returns whether the user changed the first aim.
    pub(super) fn clear_to_act(&mut self, kind: Kind, aims: &mut [Aim], cancel: &KillSwitch) -> Result<bool> {
        let actor = self.actor()?;
        let proceed = || -> Result<()> {
            actor.hands().kill.check()?;
            cancel.check().map_err(|_| Refusal::Cancelled)
        };
        self.journal.step.kind = kind;
        self.journal.aim(aims);
        let (folder, step) = self.journal.save()?;
        let mut status = Status { step: step.number, action: step.action(), ..Status::default() };
        while !self.setup.remote.lets_one_pass() {
            if !std::mem::replace(&mut status.paused, true) {
                actor.show(&status);
            }
            proceed()?;
            std::thread::sleep(POLL);
        }
        actor.show(&Status { paused: self.setup.remote.is_paused(), ..status });

        let seen = self.journal.seen.clone();
        let held = HeldCall { folder, step, items: seen.as_ref().map(|seen| seen.items.clone()).unwrap_or_default() };
        let verdict = review::ask(&self.engine.settings.home, &held, &proceed)?;
        proceed()?;
        match (verdict, aims.first_mut().zip(seen)) {
            (Verdict::Approve, _) => Ok(false),
            (Verdict::Deny(reason), _) => Err(Refusal::Denied(reason)),
            (Verdict::Retarget(_), None) => Err(Refusal::Denied("They pointed at another place.".into())),
            (Verdict::Retarget(point), Some((aim, seen))) => {
                *aim = Aim { item: item_at(&seen, point).filter(|item| item.bounds.centre() == point), seen, point };
                self.journal.step.overruled = true;
                self.journal.aim(aims);
                Ok(true)
            }
        }
    }

    /// A last look, with the window in front: only then does its tree say where the focus is.
    fn in_front(&mut self, window: &Window) -> Result<Arc<Perception>> {
        let actor = self.actor()?;
        let (hands, earlier) = (actor.hands(), self.journal.seen.clone());
        let was_in_front = hands.desktop.windows()?.first().is_some_and(|front| front.id == window.id);
        hands.send(&self.pin(window.clone())?, &Input::Activate)?;
        if !was_in_front {
            hands.settle(window, None)?;
        }
        let (now, _) = self.look(window)?;
        earlier
            .filter(|_| was_in_front)
            .map(|then| hands.note_restless(&then.observation.frame, &now.observation.frame));
        Ok(now)
    }

    /// Sends the input and waits for its effect, with the user's clipboard kept out of it.
    fn send(&mut self, window: &Window, input: &Input, purpose: KeyUse) -> Result<()> {
        let (actor, step) = (self.actor()?, &mut self.journal.step);
        let hands = actor.hands();
        let copied = self.clipboard.around(purpose, || {
            let (before, start) = (hands.desktop.capture(window)?.frame, Instant::now());
            let sent = hands.send(window, input);
            // Typing that is cut short has still typed something.
            step.acted |= sent.is_ok() || matches!(input, Input::Type(_));
            step.timing_ms.act += millis(start);
            let (settled, ms) = crate::timed(|| sent.and_then(|()| hands.settle(window, Some(&before))));
            step.timing_ms.settle += ms;
            Ok(settled?)
        })?;
        if let Some(count) = copied {
            self.clipboard.copied_from(step.item.as_ref().zip(self.journal.seen.as_deref()), self.engine.guard())?;
            step.notes.push(format!("{count} characters were copied; read them with clipboard."));
        }
        Ok(())
    }

    /// Says what came of the input.
    fn perform(&mut self, before: &Perception, input: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<Part>> {
        input(self)?;
        let (desktop, before) = (self.desktop()?, &before.observation);
        let next = self.pinned.as_ref().and_then(|(window, known)| desktop.follow(window, known).ok());
        let after = next.and_then(|window| self.look(&window).ok()).map(|(after, _)| after);
        let after = after.as_ref().map(|after| &after.observation);
        let step = &mut self.journal.step;
        step.changed = Some(after.is_none_or(|after| after.frame != before.frame));
        match after {
            None => step.notes.push("The window has closed.".into()),
            Some(after) if after.scene.window.id != before.scene.window.id => {
                step.notes.push("Another window is now the target. Take a screenshot of it.".into());
                self.sight = Sight::Nothing;
            }
            Some(_) => {}
        }
        let said = json!({
            "done": self.journal.call.tool, "on": step.item.as_ref().map(Item::label), "pixels_changed": step.changed,
            "window": after.map(|after| &after.scene.window.title), "notes": step.notes,
        });
        Ok(vec![self.say(said)?])
    }
}

/// The smallest item there.
pub(super) fn item_at(seen: &Perception, point: Point) -> Option<Item> {
    let there = seen.items.iter().filter(|item| item.bounds.contains(point) && !item.is(Flag::Covered));
    there.min_by_key(|item| item.bounds.area()).cloned()
}
