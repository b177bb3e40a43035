//! A window's own pixels, even where others cover it.
//!
//! The Composite extension gives a window a buffer of its own. That buffer starts as a copy of the screen, so what
//! covered the window is painted out of it at once, and the app is given time to draw those parts again.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use clicker_screen::{Capture, Desk, Frame, Placement, Point, Rect};
use image::RgbImage;
use x11rb::connection::Connection;
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::xproto::{
    ConnectionExt as _, CreateGCAux, GcontextWrapper, ImageFormat, Rectangle, SubwindowMode,
};

use super::x11::X11;
use crate::stack::{Stack, Surface};
use crate::{Error, Result};

/// A grey that no app is likely to draw, as blue, green, red and alpha.
const BLANK: [u8; 4] = [0x81, 0x7f, 0x80, 0xff];
const REPAINT: Duration = Duration::from_secs(2);

const COMPOSITE: &str = "Composite";

#[derive(Default)]
pub struct Camera {
    redirected: Mutex<HashSet<u32>>,
}

/// Four bytes a pixel, blue first.
struct Patch {
    area: Rect<Desk>,
    bytes: Vec<u8>,
    has_alpha: bool,
}

impl Camera {
    pub fn capture(&self, x: &X11, stack: &Stack, id: u32) -> Result<Capture> {
        let (family, screen) = (stack.family(id)?, x.bounds(x.root)?);
        let mut patches = vec![self.patch(x, stack, family[0], screen)?];
        // A popup may close at any moment.
        patches.extend(family[1..].iter().filter_map(|popup| self.patch(x, stack, popup, screen).ok()));
        patches[0].has_alpha = false;
        let whole = patches.iter().fold(patches[0].area, |whole, patch| whole.union(patch.area));
        let placement = Placement { origin: Point::new(whole.x, whole.y), scale: 1.0 };
        let popups = patches[1..].iter().map(|patch| placement.to_pixels(patch.area)).collect();
        Ok(Capture { frame: compose(whole, &patches), window: family[0].window.clone(), placement, popups })
    }

    fn patch(&self, x: &X11, stack: &Stack, surface: &Surface, screen: Rect<Desk>) -> Result<Patch> {
        let area = surface.window.bounds.intersection(screen).ok_or(Error::WindowGone)?;
        let in_front = stack.0.iter().take_while(|other| other.frame != surface.frame);
        let covered: Vec<_> = in_front.filter_map(|other| other.frame_bounds.intersection(area)).collect();
        let read = || Patch::read(x, surface.window.id, area, surface.drawn_bounds);
        if !x.has_extension(COMPOSITE) {
            let mut patch = read()?;
            covered.iter().for_each(|&part| patch.blank(part));
            return Ok(patch);
        }
        let mut redirected = self.redirected.lock().unwrap_or_else(PoisonError::into_inner);
        redirected.retain(|&frame| stack.0.iter().any(|surface| surface.frame == frame));
        let repainting = redirected.insert(surface.frame) && redirect(x, surface, &covered)?;
        let deadline = Instant::now() + REPAINT;
        loop {
            let patch = read()?;
            if !repainting || !covered.iter().any(|&part| patch.has_blank(part)) || Instant::now() > deadline {
                return Ok(patch);
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

pub fn screen(x: &X11) -> Result<Frame> {
    let whole = x.bounds(x.root)?;
    Ok(compose(whole, &[Patch::read(x, x.root, whole, whole)?]))
}

/// Gives the surface a buffer for as long as this connection lasts. True if it had none, and so has to repaint.
fn redirect(x: &X11, surface: &Surface, covered: &[Rect<Desk>]) -> Result<bool> {
    let (conn, frame, pixmap) = (&x.conn, surface.frame, x.conn.generate_id()?);
    let had_buffer = conn.composite_name_window_pixmap(frame, pixmap)?.check().is_ok();
    conn.free_pixmap(pixmap)?.ignore_error();
    let paint =
        CreateGCAux::new().foreground(u32::from_le_bytes(BLANK)).subwindow_mode(SubwindowMode::INCLUDE_INFERIORS);
    let brush = GcontextWrapper::create_gc(conn, surface.window.id, &paint)?;
    let origin = surface.drawn_bounds;
    let stale: Vec<_> = covered.iter().filter(|_| !had_buffer).map(|&part| within(part, origin)).collect();
    // Under the grab, the app cannot repaint before the painting out.
    conn.grab_server()?;
    conn.composite_redirect_window(frame, Redirect::AUTOMATIC)?.ignore_error();
    conn.poly_fill_rectangle(surface.window.id, brush.gcontext(), &stale)?.ignore_error();
    conn.ungrab_server()?.check()?;
    Ok(!had_buffer)
}

fn within(part: Rect<Desk>, window: Rect<Desk>) -> Rectangle {
    let (x, y) = ((part.x - window.x) as i16, (part.y - window.y) as i16);
    Rectangle { x, y, width: part.width as u16, height: part.height as u16 }
}

impl Patch {
    fn read(x: &X11, window: u32, area: Rect<Desk>, window_bounds: Rect<Desk>) -> Result<Self> {
        let part = within(area, window_bounds);
        let asked = x.conn.get_image(ImageFormat::Z_PIXMAP, window, part.x, part.y, part.width, part.height, !0)?;
        // The server refuses if the window was hidden or shrunk since it was listed.
        let image = asked.reply().map_err(|_| Error::WindowGone)?;
        if !matches!(image.depth, 24 | 32) || image.data.len() as i64 != area.area() * 4 {
            return Err(Error::Unsupported("a colour depth other than 24 bits"));
        }
        Ok(Self { area, bytes: image.data, has_alpha: image.depth == 32 })
    }

    fn blank(&mut self, part: Rect<Desk>) {
        rows(self.area, part).for_each(|row| self.bytes.as_chunks_mut().0[row].fill(BLANK));
    }

    fn has_blank(&self, part: Rect<Desk>) -> bool {
        let pixels = self.bytes.as_chunks::<4>().0;
        let is_blank = |run: &[[u8; 4]]| run.iter().all(|pixel| pixel[..3] == BLANK[..3]);
        rows(self.area, part).step_by(8).any(|row| pixels[row].chunks_exact(16).any(is_blank))
    }
}

/// The pixel numbers, in an image of `whole`, of each row of `part`.
fn rows(whole: Rect<Desk>, part: Rect<Desk>) -> impl Iterator<Item = std::ops::Range<usize>> {
    (part.y..part.bottom()).map(move |y| {
        let start = (y - whole.y) as usize * whole.width as usize + (part.x - whole.x) as usize;
        start..start + part.width as usize
    })
}

fn compose(whole: Rect<Desk>, patches: &[Patch]) -> Frame {
    let mut image = RgbImage::new(whole.width as u32, whole.height as u32);
    let pixels = image.as_chunks_mut::<3>().0;
    for patch in patches {
        let source = patch.bytes.as_chunks::<4>().0.chunks_exact(patch.area.width as usize);
        for (row, source) in rows(whole, patch.area).zip(source) {
            for (pixel, &[blue, green, red, alpha]) in pixels[row].iter_mut().zip(source) {
                *pixel = if patch.has_alpha && alpha < u8::MAX {
                    let over = |top: u8, below| top.saturating_add((u16::from(below) * u16::from(!alpha) / 255) as u8);
                    [over(red, pixel[0]), over(green, pixel[1]), over(blue, pixel[2])]
                } else {
                    [red, green, blue]
                };
            }
        }
    }
    Arc::new(image)
}
