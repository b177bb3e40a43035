//! Draws text as a screen would.

use ab_glyph::{Font, FontVec, PxScale, ScaleFont, point};
use clicker_screen::Rect;
use image::{Rgb, RgbImage};

pub const FONTS: [&str; 5] = [
    "dejavu/DejaVuSansMono",
    "liberation/LiberationSans-Regular",
    "liberation/LiberationMono-Regular",
    "dejavu/DejaVuSans",
    "liberation/LiberationSerif-Regular",
];

pub struct Pen {
    font: FontVec,
    scale: PxScale,
    ink: Rgb<u8>,
}

impl Pen {
    /// `size` is in pixels to the em, as in CSS.
    pub fn new(font: &str, size: f32, ink: [u8; 3]) -> Self {
        let file =
            std::fs::read(format!("/usr/share/fonts/truetype/{font}.ttf")).expect("the test fonts are installed");
        let font = FontVec::try_from_vec(file).unwrap();
        let scale = PxScale::from(size * font.height_unscaled() / font.units_per_em().unwrap());
        Self { font, scale, ink: Rgb(ink) }
    }

    /// Gives the box of each character.
    pub fn write(&self, image: &mut RgbImage, left: i32, baseline: i32, text: &str) -> Vec<Rect> {
        let (font, mut x) = (self.font.as_scaled(self.scale), left as f32);
        let write = |letter| {
            let glyph = font.glyph_id(letter).with_scale_and_position(self.scale, point(x, baseline as f32));
            x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { return Rect::default() };
            let area = outline.px_bounds();
            outline.draw(|x, y, cover| {
                let pixel = image.get_pixel_mut(area.min.x as u32 + x, area.min.y as u32 + y);
                for (channel, ink) in pixel.0.iter_mut().zip(self.ink.0) {
                    *channel = (f32::from(*channel) + (f32::from(ink) - f32::from(*channel)) * cover.min(1.0)) as u8;
                }
            });
            Rect::new(area.min.x as i32, area.min.y as i32, area.width() as i32, area.height() as i32)
        };
        text.chars().map(write).collect()
    }
}
