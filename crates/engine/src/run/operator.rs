//! The person at the controls: holding the run for them, and asking them things.

use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;

use clicker_desktop::KillSwitch;
use clicker_screen::{Kind, State};
use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Control, Event, Step};
use crate::Result;

const POLL: Duration = Duration::from_millis(10);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case", tag = "on", content = "value")]
pub enum Breakpoint {
    ConfidenceUnder(f64),
    Kind(Kind),
    /// Anywhere among the items, in any case.
    Text(String),
    Handoff,
}

impl Breakpoint {
    /// Why it holds this action, if it does.
    pub fn hit(&self, kind: Kind, confidence: f64, items: &[clicker_screen::Item], hands_off: bool) -> Option<String> {
        let shows = |text: &str| items.iter().any(|item| item.text.to_lowercase().contains(&text.to_lowercase()));
        match self {
            Self::ConfidenceUnder(limit) => {
                (confidence < *limit).then(|| format!("Confidence is under {:.0}%", limit * 100.0))
            }
            Self::Kind(wanted) => (kind == *wanted).then(|| format!("The action is {wanted}")),
            Self::Text(text) => shows(text).then(|| format!("'{text}' is on the screen")),
            Self::Handoff => hands_off.then(|| "The classifier is about to stop".to_owned()),
        }
    }
}

/// The run's two-way line to whoever started it.
pub struct Operator<'a> {
    pub listener: Box<dyn FnMut(&Event) + 'a>,
    pub controls: Receiver<Control>,
    pub kill: KillSwitch,
    /// Whether somebody is there to answer a question.
    pub attended: bool,
    /// Hold before every action.
    pub stepping: bool,
    pub breakpoints: Vec<Breakpoint>,
}

impl<'a> Operator<'a> {
    pub fn new(kill: KillSwitch, controls: Receiver<Control>, listener: impl FnMut(&Event) + 'a) -> Self {
        Self { listener: Box::new(listener), controls, kill, attended: false, stepping: false, breakpoints: Vec::new() }
    }

    pub(super) fn emit(&mut self, event: Event) {
        (self.listener)(&event);
    }

    /// Why the step is to be held, if it is.
    pub(super) fn reason_to_hold(&mut self, step: &Step, state: &State, hands_off: bool) -> Option<String> {
        self.catch_up();
        let hit =
            self.breakpoints.iter().find_map(|stop| stop.hit(step.kind, step.confidence, &state.items, hands_off));
        hit.or_else(|| self.stepping.then(|| "Paused".to_owned()))
    }

    /// None if there is nobody to ask.
    pub(super) fn confirm(&mut self, question: String) -> Result<Option<bool>> {
        self.prompt(
            Event::Confirm(question),
            |control| if let Control::Confirm(yes) = control { Some(yes) } else { None },
        )
    }

    /// None if there is nobody to ask, or they decline.
    pub(super) fn ask(&mut self, question: String) -> Result<Option<String>> {
        let reply = |control| if let Control::Reply(text) = control { Some(text) } else { None };
        let reply = self.prompt(Event::Question(question), reply)?;
        Ok(reply.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()))
    }

    fn prompt<T>(&mut self, event: Event, answer: impl Fn(Control) -> Option<T>) -> Result<Option<T>> {
        if !self.attended {
            return Ok(None);
        }
        // A yes that was sent before the question is not an answer to it.
        self.catch_up();
        self.emit(event);
        self.wait(answer)
    }

    fn catch_up(&mut self) {
        while let Ok(control) = self.controls.try_recv() {
            self.note(&control);
        }
    }

    fn note(&mut self, control: &Control) {
        match control {
            Control::Pause | Control::Step | Control::Overrule { .. } => self.stepping = true,
            Control::Continue => self.stepping = false,
            Control::Breakpoints(breakpoints) => self.breakpoints = breakpoints.clone(),
            Control::Aim { .. } | Control::AimNext | Control::Confirm(_) | Control::Reply(_) => {}
        }
    }

    /// None if the other end has gone.
    pub(super) fn wait<T>(&mut self, answer: impl Fn(Control) -> Option<T>) -> Result<Option<T>> {
        loop {
            match self.controls.try_recv() {
                Ok(control) => {
                    self.note(&control);
                    if let Some(answer) = answer(control) {
                        return Ok(Some(answer));
                    }
                }
                Err(TryRecvError::Empty) => self.kill.sleep(POLL)?,
                Err(TryRecvError::Disconnected) => return Ok(None),
            }
        }
    }

    /// Does slow work on another thread, and walks away from it if the kill switch trips.
    pub(super) fn abortable<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let (done, result) = std::sync::mpsc::channel();
        let worker = std::thread::spawn(move || drop(done.send(work())));
        loop {
            self.kill.check()?;
            match result.recv_timeout(POLL) {
                Ok(value) => return Ok(value),
                Err(std::sync::mpsc::RecvTimeoutError::Timeout) => {}
                Err(_) => std::panic::resume_unwind(worker.join().expect_err("only a panic keeps it from sending")),
            }
        }
    }
}
