//! Pictures reach the UI as bytes, under `picture://localhost/ID`. A page can name only what was offered to it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use clicker_screen::{Frame, Rect, Size};
use clicker_vision::picture;
use image::RgbImage;
use parking_lot::Mutex;
use serde::Serialize;
use specta::Type;
use tauri::http::{Request, Response, StatusCode, header};
use tauri::{Manager, UriSchemeContext, UriSchemeResponder, Wry};

use crate::problem::{Code, Problem, Result};

/// The long edge of what `?thumbnail` gives.
const THUMBNAIL: u32 = 240;

/// What the UI's `pictureUrl` and `Picture` take.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct PictureRef {
    pub id: u32,
    pub size: Size,
}

#[derive(Clone)]
enum Source {
    Frame(Weak<RgbImage>),
    Png(PathBuf),
    Part(PathBuf, Rect),
}

impl Source {
    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Frame(a), Self::Frame(b)) => a.ptr_eq(b),
            (Self::Png(a), Self::Png(b)) => a == b,
            (Self::Part(a, this), Self::Part(b, that)) => (a, this) == (b, that),
            _ => false,
        }
    }
}

#[derive(Default)]
pub struct Pictures(Mutex<Offered>);

#[derive(Default)]
struct Offered {
    sources: HashMap<u32, Source>,
    last_id: u32,
}

impl Pictures {
    /// The picture is served for as long as somebody else keeps the frame. One frame always gets one id.
    pub fn frame(&self, frame: &Frame) -> PictureRef {
        self.offer(Source::Frame(Arc::downgrade(frame)), Size { width: frame.width(), height: frame.height() })
    }

    /// A PNG file that Clicker wrote, read only when it is shown.
    pub fn png(&self, path: PathBuf) -> Result<PictureRef> {
        let unreadable = |error| Problem::new(Code::Image, format!("{}: {error}", path.display()));
        let (width, height) = image::image_dimensions(&path).map_err(unreadable)?;
        Ok(self.offer(Source::Png(path), Size { width, height }))
    }

    /// A part of such a file.
    pub fn part(&self, path: PathBuf, area: Rect) -> PictureRef {
        self.offer(Source::Part(path, area), Size { width: area.width as u32, height: area.height as u32 })
    }

    fn offer(&self, source: Source, size: Size) -> PictureRef {
        let Offered { sources, last_id } = &mut *self.0.lock();
        sources.retain(|_, source| !matches!(source, Source::Frame(frame) if frame.strong_count() == 0));
        if let Some((&id, _)) = sources.iter().find(|(_, known)| known.is(&source)) {
            return PictureRef { id, size };
        }
        *last_id += 1;
        sources.insert(*last_id, source);
        PictureRef { id: *last_id, size }
    }

    /// As a PNG. The web view takes bytes in so slowly that a quick compression saves more time than it costs.
    fn bytes(&self, id: u32, thumbnail: bool) -> Option<Vec<u8>> {
        let source = self.0.lock().sources.get(&id)?.clone();
        let frame = match source {
            Source::Png(path) if !thumbnail => return std::fs::read(path).ok(),
            Source::Png(path) => Arc::new(picture::open(&path).ok()?),
            Source::Part(path, area) => Arc::new(picture::crop(&picture::open(&path).ok()?, area)?),
            Source::Frame(frame) => frame.upgrade()?,
        };
        let frame = if thumbnail { Arc::new(picture::fit(&frame, THUMBNAIL)) } else { frame };
        Some(picture::png(&frame))
    }
}

pub fn serve(context: UriSchemeContext<'_, Wry>, request: Request<Vec<u8>>, responder: UriSchemeResponder) {
    let app = context.app_handle().clone();
    tauri::async_runtime::spawn_blocking(move || {
        let id = request.uri().path().trim_start_matches('/').parse().ok();
        let response = Response::builder().header(header::CACHE_CONTROL, "no-store");
        let response =
            match id.and_then(|id| app.state::<Pictures>().bytes(id, request.uri().query() == Some("thumbnail"))) {
                Some(bytes) => response.header(header::CONTENT_TYPE, "image/png").body(bytes),
                None => response.status(StatusCode::NOT_FOUND).body(Vec::new()),
            };
        responder.respond(response.expect("the headers are constants"));
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_is_served_unchanged_until_its_owner_drops_it() {
        let pictures = Pictures::default();
        let frame = Arc::new(RgbImage::from_fn(7, 3, |x, y| image::Rgb([x as u8, y as u8, 200])));
        let PictureRef { id, .. } = pictures.frame(&frame);
        assert_eq!(image::load_from_memory(&pictures.bytes(id, false).unwrap()).unwrap().into_rgb8(), *frame);
        drop(frame);
        assert!(pictures.bytes(id, false).is_none());
    }
}
