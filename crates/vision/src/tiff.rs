//! The two common kinds of TIFF that the `image` crate refuses: with a palette, and grey with alpha.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, Rgba, RgbaImage};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use crate::picture::MAX_PIXELS;

const GREY: u8 = 1;
const PALETTE: u8 = 3;

/// None for any other kind.
pub fn decode(bytes: &[u8]) -> Option<(DynamicImage, Orientation)> {
    // The `tiff` crate refuses a palette too, but gives its indices once they are called shades of grey.
    let (mut bytes, kind) = (bytes.to_vec(), place_of_kind(bytes)?);
    let has_palette = match std::mem::replace(bytes.get_mut(kind)?, GREY) {
        GREY => false,
        PALETTE => true,
        _ => return None,
    };
    let mut limits = Limits::default();
    limits.decoding_buffer_size = 4 * MAX_PIXELS as usize;
    let mut decoder = Decoder::new(Cursor::new(bytes)).ok()?.with_limits(limits);
    let (width, height) = decoder.dimensions().ok().filter(|&(w, h)| u64::from(w) * u64::from(h) <= MAX_PIXELS)?;
    let (bits, samples) = decoder.colortype().ok().map(|it| (it.bit_depth() as usize, it.num_samples() as usize))?;
    let palette = if has_palette { Some(decoder.get_tag_u16_vec(Tag::ColorMap).ok()?) } else { None };
    let orientation = decoder.get_tag_unsigned(Tag::Orientation).ok().and_then(Orientation::from_exif);
    let (data, bits) = match decoder.read_image().ok()? {
        DecodingResult::U8(data) if 8 % bits == 0 => (data, bits),
        DecodingResult::U16(data) if bits == 16 && !has_palette => {
            (data.iter().map(|deep| (deep >> 8) as u8).collect(), 8)
        }
        _ => return None,
    };

    let (row, levels) = ((width as usize * samples * bits).div_ceil(8), 1 << bits);
    let is_whole = data.len() == row * height as usize && palette.as_ref().is_none_or(|all| all.len() == 3 * levels);
    let pixel = |x: u32, y: u32| {
        let sample = |which: usize| {
            let at = (x as usize * samples + which) * bits;
            usize::from(data[y as usize * row + at / 8] >> (8 - bits - at % 8)) % levels
        };
        let shade = |level: usize| (level * 255 / (levels - 1)) as u8;
        let ink = |plane: usize| {
            palette.as_ref().map_or(shade(sample(0)), |all| (all[plane * levels + sample(0)] >> 8) as u8)
        };
        Rgba([ink(0), ink(1), ink(2), if samples == 2 { shade(sample(1)) } else { 255 }])
    };
    (is_whole && samples <= 2)
        .then(|| (RgbaImage::from_fn(width, height, pixel).into(), orientation.unwrap_or(Orientation::NoTransforms)))
}

/// The byte of the first picture's directory that says how its samples are to be read.
fn place_of_kind(bytes: &[u8]) -> Option<usize> {
    let is_big_endian = bytes.starts_with(b"MM");
    let number = |at: usize, length: usize| {
        let (digits, join) = (bytes.get(at..at + length)?.iter(), |sum, &digit| sum << 8 | usize::from(digit));
        Some(if is_big_endian { digits.fold(0, join) } else { digits.rfold(0, join) })
    };
    let (directory, tag) = (number(4, 4)?, usize::from(Tag::PhotometricInterpretation.to_u16()));
    let entry =
        (0..number(directory, 2)?).map(|index| directory + 2 + 12 * index).find(|&at| number(at, 2) == Some(tag))?;
    Some(entry + 8 + usize::from(is_big_endian))
}
