//! Saves each call as a step of a run folder, so that a person can review an outside agent as they would a run.

use std::path::PathBuf;
use std::sync::Arc;

use clicker_desktop::Stop;
use clicker_screen::{Decision, Observation, Reading, Scene, Size};
use clicker_vision::guard::MASK;
use image::RgbImage;
use serde_json::Value;

use super::input::item_at;
use super::sight::Aim;
use super::{Part, Reply};
use crate::decide::Context;
use crate::run::{Calls, Inputs, Outcome, Step, Summary, ToolCall};
use crate::store::{About, RunFolder};
use crate::{Engine, Perception, Result};

pub struct Journal {
    engine: Engine,
    act: bool,
    client: String,
    /// Made at the first call, so that a client that only lists the tools leaves nothing.
    folder: Option<RunFolder>,
    /// The call in hand, filled in as it goes.
    pub step: Step,
    pub call: ToolCall,
    /// Its latest look at the screen, until input has been sent.
    pub seen: Option<Arc<Perception>>,
    is_capture_saved: bool,
    /// The latest look of any call. A frame is never saved without its tree, which a report needs to mask it.
    last: Arc<Perception>,
}

impl Journal {
    pub fn new(engine: &Engine, act: bool) -> Self {
        Self {
            engine: engine.clone(),
            act,
            client: String::new(),
            folder: None,
            step: Step::decided(0, None, Decision::default()),
            call: ToolCall::default(),
            seen: None,
            is_capture_saved: false,
            last: bare(RgbImage::from_pixel(640, 400, image::Rgb([128; 3]))),
        }
    }

    pub fn begin(&mut self, client: &str, tool: &str, arguments: &Value) {
        let arguments = self.engine.guard().text(arguments).map_or_else(|_| MASK.into(), |masked| masked.into_inner());
        let text = ["text", "keys", "goal"].into_iter().find_map(|key| Some(arguments[key].as_str()?.to_owned()));
        self.client = client.to_owned();
        self.step = Step { text, confidence: 1.0, ..Step::decided(self.step.number + 1, None, Decision::default()) };
        self.call = ToolCall { tool: tool.to_owned(), arguments, ..ToolCall::default() };
        (self.seen, self.is_capture_saved) = (None, false);
    }

    pub fn saw(&mut self, seen: Arc<Perception>) {
        self.last = seen.clone();
        if !self.is_capture_saved {
            (self.step.timing_ms.perceive, self.step.perceive_ms) = (seen.timing.total, seen.timing);
            self.seen = Some(seen);
        }
    }

    pub fn aim(&mut self, aims: &[Aim]) {
        self.call.points = aims.iter().map(|aim| aim.point).collect();
        if let Some((aim, seen)) = aims.first().zip(self.seen.as_ref()) {
            self.step.item = aim.item.clone().or_else(|| item_at(seen, aim.point));
        }
    }

    /// What was meant for a password field is a password, whatever it looks like.
    pub fn forget_arguments(&mut self) {
        (self.step.text, self.call.arguments) = (None, MASK.into());
    }

    pub fn save(&mut self) -> Result<(PathBuf, Step)> {
        self.save_with(None)
    }

    pub fn end(&mut self, reply: &Reply) -> Result<()> {
        let (mut pictures, mut texts) = (Vec::<&RgbImage>::new(), Vec::new());
        for part in &reply.parts {
            match part {
                Part::Picture(picture) => pictures.push(picture),
                Part::Text(text) => texts.push(text.as_str().map_or_else(|| text.to_string(), str::to_owned)),
            }
        }
        self.step.problem = texts.first().filter(|_| reply.is_refusal).cloned();
        self.call.result = Some(texts.join("\n"));
        let number = self.step.number;
        self.call.pictures = self.folder()?.save_shown(number, &pictures)?;
        self.save_with(pictures.first().copied()).map(drop)
    }

    /// A call that did not look at the screen is shown over `picture`, or else over the last look.
    fn save_with(&mut self, picture: Option<&RgbImage>) -> Result<(PathBuf, Step)> {
        let folder = self.folder()?.clone();
        if !self.is_capture_saved {
            let seen = self.seen.clone().or_else(|| picture.cloned().map(bare)).unwrap_or_else(|| self.last.clone());
            let (context, Observation { frame, scene }) = (Context::default(), seen.observation.clone());
            let (state, reading) = (context.state(&seen), seen.reading.clone());
            folder.save_inputs(
                self.step.number,
                &frame,
                &Inputs { scene, reading, context, state, payload: Value::Null },
            )?;
            self.is_capture_saved = true;
        }
        let step = Step { call: Some(self.call.clone()), ..self.step.clone() };
        folder.save_step(&step).map(|()| (folder.path().to_owned(), step))
    }

    fn folder(&mut self) -> Result<&RunFolder> {
        match &mut self.folder {
            Some(folder) => Ok(folder),
            none => {
                let about = About::new(&format!("MCP: {}", self.client), self.client.clone(), self.act, 0.0);
                let about = About { client: Some(self.client.clone()), ..about };
                Ok(none.insert(RunFolder::create(&self.engine.settings.home, None, about)?))
            }
        }
    }

    pub fn finish(&mut self, stop: Option<Stop>) -> Result<()> {
        let Some(folder) = &mut self.folder else { return Ok(()) };
        // An interrupt is how clients end a server.
        let (outcome, answer) = match stop.filter(|&stop| stop != Stop::Interrupt) {
            Some(stop) => (Outcome::Aborted, format!("Input was stopped by {stop}.")),
            None => (Outcome::Done, "The client has disconnected.".to_owned()),
        };
        let calls_line = format!("calls: tools {}", self.step.number);
        let summary =
            Summary { outcome, answer, folder: folder.path().to_owned(), calls: Calls::default(), calls_line };
        folder.finish(&summary, &self.last)
    }
}

fn bare(picture: RgbImage) -> Arc<Perception> {
    let scene = Scene { size: Size { width: picture.width(), height: picture.height() }, ..Scene::default() };
    Arc::new(Perception::new(Observation { frame: Arc::new(picture), scene }, Reading::default(), ""))
}
