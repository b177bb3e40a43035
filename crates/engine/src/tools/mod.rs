//! The tools that an outside agent drives a desktop with, as one connection has them. Nothing here knows of MCP.
//!
//! [`catalog`] says what there is. `look` and `input` do it, `sight` keeps what the agent's coordinates mean, `journal`
//! saves each call as a step of a run, and [`review`] lets a person hold one. All that goes back is [`Screened`].

pub mod catalog;
mod input;
mod journal;
mod look;
mod private;
mod refusal;
mod remote;
pub mod review;
mod sight;

use std::path::PathBuf;
use std::sync::Arc;

use clicker_desktop::{Address, Desktop, KillSwitch, connect};
use clicker_screen::Window;
use clicker_vision::guard::{Screened, Screener};
use image::RgbImage;
use serde_json::{Value, json};

use self::catalog::Call;
use self::journal::Journal;
use self::private::PrivateClipboard;
use self::refusal::{Refusal, Result};
pub use self::remote::Remote;
use self::sight::Sight;
use crate::hands::Hands;
use crate::marker::Status;
use crate::{Engine, Perception, reader};

/// Hands, with the marker that shows the user that they are at work.
pub trait Actor: Send + Sync {
    fn hands(&self) -> &Hands;
    /// Returns once the marker is up.
    fn show(&self, status: &Status);
}

pub struct Setup {
    pub address: Address,
    /// The title of the window to work on, in place of the front one.
    pub window: Option<String>,
    /// The folders that images may be read from.
    pub roots: Vec<PathBuf>,
    /// Without one there are no input tools.
    pub actor: Option<Arc<dyn Actor>>,
    pub remote: Remote,
}

#[derive(Default)]
pub struct Reply {
    /// Empty if the guard could not even pass the reason for a refusal.
    pub parts: Vec<Part>,
    pub is_refusal: bool,
}

pub enum Part {
    /// A string, or JSON.
    Text(Screened<Value>),
    Picture(Screened<RgbImage>),
}

pub struct Tools {
    engine: Engine,
    setup: Setup,
    /// Connected at first need, since reading images takes no desktop.
    desktop: Option<Arc<dyn Desktop>>,
    images: reader::Connection,
    /// The window that the agent has named or acted on, and the windows that were open then.
    pinned: Option<(Window, Vec<u32>)>,
    sight: Sight,
    /// The window that the agent believes its keys go to: the one last shown to it, or else the first that it used.
    expected: Option<u32>,
    clipboard: PrivateClipboard,
    journal: Journal,
}

impl Tools {
    pub fn new(engine: Engine, setup: Setup) -> Result<Self, reader::Error> {
        let reading = engine.clone();
        let ocr = move || reading.ocr().map_err(|error| error.to_string());
        Ok(Self {
            images: reader::Connection::new(engine.guard(), ocr, &setup.roots)?,
            desktop: setup.actor.as_ref().map(|actor| actor.hands().desktop.clone()),
            pinned: None,
            sight: Sight::default(),
            expected: None,
            clipboard: PrivateClipboard::new(setup.address.clone()),
            journal: Journal::new(&engine, setup.actor.is_some()),
            engine,
            setup,
        })
    }

    /// `client` names the agent in the saved run. `cancel` ends this call alone, where the kill switch ends all input.
    pub fn call(&mut self, client: &str, tool: &str, arguments: Value, cancel: &KillSwitch) -> Reply {
        self.journal.begin(client, tool, &arguments);
        let outcome = Call::parse(tool, arguments).and_then(|call| self.answer(call, cancel));
        let mut reply = outcome.unwrap_or_else(|refusal| Reply {
            parts: self.say(refusal.to_string()).into_iter().collect(),
            is_refusal: true,
        });
        if let Err(error) = self.journal.end(&reply) {
            reply.parts.extend(self.say(format!("This call could not be saved for the user to review: {error}")));
        }
        reply
    }

    /// Marks the saved run as ended.
    pub fn finish(&mut self) -> crate::Result<()> {
        self.journal.finish(self.setup.actor.as_ref().and_then(|actor| actor.hands().kill.tripped()))
    }

    fn answer(&mut self, call: Call, cancel: &KillSwitch) -> Result<Reply> {
        let parts = match call {
            Call::ReadImage(request) => return self.read_image(request),
            Call::Screenshot(request) => self.screenshot(request, cancel)?,
            Call::Items(request) => self.items(request)?,
            Call::Click(request) => self.click(request, cancel)?,
            Call::Move(place) => self.hover(place, cancel)?,
            Call::Drag(request) => self.drag(request, cancel)?,
            Call::Scroll(request) => self.scroll(request, cancel)?,
            Call::Type(request) => self.type_text(&request.text, cancel)?,
            Call::Hotkey(request) => self.hotkey(request, cancel)?,
            Call::Clipboard(request) => self.use_clipboard(request)?,
            Call::BrowserOpen(request) => self.open(&request.url, crate::browser::Tab::New, cancel)?,
            Call::Navigate(request) => self.open(&request.url, crate::browser::Tab::Current, cancel)?,
            Call::RunGoal(request) => self.run_goal(request, cancel)?,
        };
        Ok(Reply { parts, is_refusal: false })
    }

    fn say(&self, text: impl Into<Value>) -> Result<Part> {
        Ok(Part::Text(self.engine.guard().text(&json!(text.into()))?))
    }

    fn desktop(&mut self) -> Result<Arc<dyn Desktop>> {
        match &self.desktop {
            Some(desktop) => Ok(desktop.clone()),
            None => Ok(self.desktop.insert(connect(&self.setup.address)?).clone()),
        }
    }

    /// The window with this title; else the pinned one, or what it has brought up; else the user's choice.
    fn target(&mut self, title: Option<&str>) -> Result<Window> {
        let desktop = self.desktop()?;
        if let Some(title) = title.filter(|title| !title.is_empty()) {
            return self.pin_by_title(title);
        }
        let pinned = self.pinned.take().filter(|_| title.is_none());
        match (pinned.and_then(|(window, known)| desktop.follow(&window, &known).ok()), self.setup.window.clone()) {
            (Some(window), _) => self.pin(window),
            (None, Some(title)) => self.pin_by_title(&title),
            (None, None) => Ok(desktop.target(None)?),
        }
    }

    /// The titles of the user's other windows are none of the agent's business.
    fn pin_by_title(&mut self, title: &str) -> Result<Window> {
        let desktop = self.desktop()?;
        match desktop.target(Some(title)) {
            Err(clicker_desktop::Error::NoSuchWindow { wanted, .. }) => Err(Refusal::NoSuchWindow {
                wanted,
                apps: desktop.windows()?.into_iter().map(|window| window.app).collect(),
            }),
            found => self.pin(found?),
        }
    }

    fn pin(&mut self, window: Window) -> Result<Window> {
        let known = self.desktop()?.windows()?.iter().map(|window| window.id).collect();
        self.pinned = Some((window.clone(), known));
        Ok(window)
    }

    /// Every look goes past the guard, so that it knows the secrets that a later reply might quote.
    fn look(&mut self, window: &Window) -> Result<(Arc<Perception>, Screener)> {
        let desktop = self.desktop()?;
        let seen = Arc::new(self.engine.look(&*desktop, window, "")?);
        self.journal.saw(seen.clone());
        let screener = self.engine.screener(&seen);
        Ok((seen, screener))
    }

    /// The hands, if the user has given them and not taken them away.
    fn actor(&self) -> Result<Arc<dyn Actor>> {
        let actor = self.setup.actor.clone().ok_or(Refusal::NotActing)?;
        actor.hands().kill.check()?;
        Ok(actor)
    }
}
