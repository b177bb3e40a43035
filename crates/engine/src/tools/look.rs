//! The tools that give pictures.

use std::sync::Arc;

use clicker_desktop::KillSwitch;
use clicker_screen::{Item, Kind, Model, Observation, Reading, Rect};
use clicker_vision::guard::Screener;
use clicker_vision::sheet::{self, LONG_EDGE};
use serde_json::{Value, json};

use super::catalog::{Area, Items, OneOrMany, ReadImage, Screenshot};
use super::sight::{Sight, View};
use super::{Part, Refusal, Reply, Result, Tools};
use crate::Perception;
use crate::longshot::{LongShot, check_pages};
use crate::marker::Status;
use crate::reader::{ImageStatus, ReadRequest};

const MAX_MAGNIFICATION: f64 = 4.0;

impl Tools {
    pub(super) fn screenshot(&mut self, request: Screenshot, cancel: &KillSwitch) -> Result<Vec<Part>> {
        let (pages, grid) = (request.pages.unwrap_or(1), request.grid.unwrap_or(false));
        check_pages(pages)?;
        if pages > 1 {
            return match (grid, &request.region) {
                (false, None) => self.long_shot(pages, request.window.as_deref(), cancel),
                _ => Err(Refusal::SheetWithGrid),
            };
        }
        let region = request.region.as_ref().map(Area::region).transpose()?;
        let (view, screener, mut about) = self.plain_look(request.window.as_deref())?;
        let (size, whole) = (view.size(), screener.image()?);
        let (shown, picture): (Rect<Model>, _) = match region {
            None => (Rect::of((size.width, size.height)), whole.fit(LONG_EDGE)),
            Some(region) => {
                let shown = region.within(size).ok_or(Refusal::Outside(size))?.scale(1.0);
                let part = whole.crop(view.to_pixels(shown)).ok_or(Refusal::Outside(size))?;
                let room = f64::from(size.width.max(size.height)) / f64::from(part.width().max(part.height()));
                about["magnified_region"] = json!(shown);
                (shown, part.scale(room.min(MAX_MAGNIFICATION)))
            }
        };
        let picture = if grid { picture.with_grid(shown) } else { picture };
        let parts = vec![Part::Picture(picture), Part::Text(screener.text(&about)?)];
        self.sight = Sight::Plain(view);
        Ok(parts)
    }

    pub(super) fn items(&mut self, request: Items) -> Result<Vec<Part>> {
        let (view, screener, mut about) = self.plain_look(request.window.as_deref())?;
        let seen = view.seen.clone();
        let row = |item: &Item| {
            let at = view.to_model(item.bounds).centre();
            let mut row = json!({"item": item.index, "role": item.role, "text": item.text, "x": at.x, "y": at.y});
            let extras =
                [("value", json!(item.value)), ("facts", json!(item.facts)), ("doubtful", json!(item.doubtful))];
            let says_something = |value: &Value| ![json!(null), json!(""), json!([]), json!(false)].contains(value);
            extras.into_iter().filter(|(_, value)| says_something(value)).for_each(|(key, value)| row[key] = value);
            row
        };
        about["items"] = seen.items.iter().map(row).collect();
        about["hints"] = json!(seen.notes);
        let picture = screener.image()?.with_items(&seen.items).fit(LONG_EDGE);
        let parts = vec![Part::Picture(picture), Part::Text(screener.text(&about)?)];
        self.sight = Sight::Plain(View { listed: Some(seen), ..view });
        Ok(parts)
    }

    /// The view becomes the agent's sight only once its picture has passed the guard.
    fn plain_look(&mut self, title: Option<&str>) -> Result<(View, Screener, Value)> {
        let window = self.target(title)?;
        let (seen, screener) = self.look(&window)?;
        self.expected = Some(window.id);
        let view = View { seen, listed: self.sight.listed() };
        let (scene, size) = (&view.seen.observation.scene, view.size());
        let mut about = json!({
            "app": scene.window.app, "window": scene.window.title, "url": scene.url,
            "width": size.width, "height": size.height, "masked": screener.findings()?.len(),
        });
        if self.desktop()?.windows()?.first().is_some_and(|front| front.id != window.id) {
            about["note"] = json!("Another window is in front, and whatever it covers is blank here.");
        }
        Ok((view, screener, about))
    }

    fn long_shot(&mut self, pages: u32, title: Option<&str>, cancel: &KillSwitch) -> Result<Vec<Part>> {
        let actor = self.actor()?;
        let window = self.target(title)?;
        self.look(&window)?;
        self.clear_to_act(Kind::ScrollDown, &mut [], cancel)?;
        self.expected = Some(window.id);
        // Locked before the wheel turns, since even a shot that fails has moved the page from under the coordinates.
        let before = std::mem::replace(&mut self.sight, Sight::Sheet(None));
        let step = &mut self.journal.step;
        step.acted = true;
        let shot = actor.hands().long_shot(&self.pin(window)?, pages, before.series(), |frame| {
            actor.show(&Status { step: frame, action: format!("long shot, frame {frame}"), ..Status::default() });
        })?;

        // All are read before any is painted, so that a secret that one frame cuts short is known from the next.
        let screener =
            |seen: &Observation| self.engine.screener(&Perception::new(seen.clone(), Reading::default(), ""));
        let screeners: Vec<_> = shot.observations.iter().map(screener).collect();
        let masked = screeners.iter().map(|screener| Ok(screener.findings()?.len())).sum::<Result<usize>>()?;
        let frames = screeners.iter().map(Screener::image).collect::<Result<Vec<_>, _>>()?;
        let mut about = shot.record.report();
        about["masked"] = json!(masked);
        about["coordinates"] = json!("None. Take a plain screenshot before you click, move or drag.");
        let parts = vec![Part::Picture(sheet::compose_screened(&frames)), self.say(about)?];
        self.sight = Sight::Sheet(shot.series().map(Box::new));

        let as_shown = |(seen, frame): (Observation, _)| Observation { frame: Arc::new(frame), ..seen };
        let frames = frames.into_iter().map(|frame| frame.into_inner());
        let observations = shot.observations.into_iter().zip(frames).map(as_shown).collect();
        self.journal.call.shot = Some(LongShot { observations, ..shot }.save(&self.engine.settings.home)?.folder);
        Ok(parts)
    }

    pub(super) fn read_image(&mut self, request: ReadImage) -> Result<Reply> {
        let ocr: Vec<_> = match request.ocr {
            None => vec![None; request.paths.len()],
            Some(OneOrMany::One(all)) => vec![Some(all); request.paths.len()],
            Some(OneOrMany::Many(each)) if each.len() == request.paths.len() => each.into_iter().map(Some).collect(),
            Some(OneOrMany::Many(_)) => return Err(Refusal::Arguments("ocr needs one value for each path".into())),
        };
        let region = request.region.as_ref().map(Area::region).transpose()?;
        let (detail, zoom) = (request.detail.unwrap_or_default(), request.zoom);
        let asked = |ocr| ReadRequest { detail, ocr, find: request.find.clone(), region, zoom };
        let files: Vec<_> = request.paths.into_iter().zip(ocr.into_iter().map(asked)).collect();

        let mut reply = Reply { parts: Vec::new(), is_refusal: true };
        for answer in self.images.read(&files)? {
            reply.is_refusal &= answer.report.status != ImageStatus::Ok;
            reply.parts.push(self.say(json!(answer.report))?);
            reply.parts.extend(answer.picture.map(Part::Picture));
        }
        Ok(reply)
    }
}
