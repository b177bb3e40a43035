//! The one way that image files become pixels: within limits, upright, opaque, in sRGB and without metadata.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::panic::catch_unwind;
use std::path::Path;

use clicker_screen::{Rect, Size};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{IntoImageView, IntoImageViewMut, PixelTrait, ResizeOptions, Resizer};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, Pixel, Rgb, RgbImage, RgbaImage, imageops,
};
use moxcms::{ColorProfile, Layout, TransformOptions};

use crate::Result;

pub const MAX_BYTES: u64 = 64 << 20;
pub const MAX_PIXELS: u64 = 100_000_000;

/// Why a file gave no pixels. The caller knows which file, and names it.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("cannot read the file: {0}")]
    Io(#[from] io::Error),
    #[error("this is a folder or a device; name an image file")]
    NotAFile,
    #[error("the file is empty")]
    Empty,
    #[error("the file is larger than the limit of {} MB; save a smaller copy", MAX_BYTES >> 20)]
    TooManyBytes,
    #[error("the image is {0}×{1}, over the limit of {max} megapixels; crop it or scale it down", max = MAX_PIXELS / 1_000_000)]
    TooManyPixels(u32, u32),
    #[error("the file is {0}; Clicker reads PNG, JPEG, WebP, GIF, BMP and TIFF, so save it as one of those")]
    Format(String),
    #[error("the file is a variant of its format that Clicker does not read ({0}); save it as PNG")]
    Variant(String),
    #[error("the image is damaged or cut short ({0}); save or download it again")]
    Damaged(String),
}

impl From<ImageError> for Problem {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Unsupported(what) => Self::Variant(what.to_string()),
            other => Self::Damaged(other.to_string().trim().to_owned()),
        }
    }
}

pub fn open(path: &Path) -> Result<RgbImage> {
    decode(&read(path)?)
}

fn read(path: &Path) -> Result<Vec<u8>, Problem> {
    // Looked at before it is opened, since opening a pipe waits for a writer.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(Problem::NotAFile);
    }
    if metadata.len() > MAX_BYTES {
        return Err(Problem::TooManyBytes);
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The content tells the format, not the name. Of an animation or a TIFF of several pages, this is the first picture.
pub fn decode(bytes: &[u8]) -> Result<RgbImage> {
    Ok(catch_unwind(|| normalise(bytes)).unwrap_or_else(|_| Err(Problem::Damaged("its decoder gave up".into())))?)
}

fn normalise(bytes: &[u8]) -> Result<RgbImage, Problem> {
    if bytes.is_empty() {
        return Err(Problem::Empty);
    }
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Problem::TooManyBytes);
    }
    let format = image::guess_format(bytes).ok().filter(|format| format.reading_enabled());
    let format = format.ok_or_else(|| Problem::Format(name_of_format(bytes)))?;
    let (image, orientation, profile) = match unpack(bytes, format) {
        Err(refusal @ Problem::Variant(_)) if format == ImageFormat::Tiff => {
            crate::tiff::decode(bytes).map(|(image, orientation)| (image, orientation, None)).ok_or(refusal)?
        }
        unpacked => unpacked?,
    };
    let mut image = if image.has_alpha() { flatten(&image.into_rgba8()) } else { image.into_rgb8() };
    if let Some(converted) = profile.and_then(|profile| in_srgb(&image, &profile)) {
        image = converted;
    }
    let mut image = DynamicImage::from(image);
    image.apply_orientation(orientation);
    Ok(image.into_rgb8())
}

/// The pixels as they are stored, how they are to be turned, and their colour profile.
fn unpack(bytes: &[u8], format: ImageFormat) -> Result<(DynamicImage, Orientation, Option<Vec<u8>>), Problem> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::default();
    // Room for the largest image at 16 bits a channel, twice over: the TIFF decoder works in a buffer of its own.
    limits.max_alloc = Some(MAX_PIXELS * 16);
    reader.limits(limits);

    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    match u64::from(width) * u64::from(height) {
        0 => return Err(Problem::Damaged("it has no pixels".into())),
        1..=MAX_PIXELS => {}
        _ => return Err(Problem::TooManyPixels(width, height)),
    }
    // Broken metadata is no reason to refuse sound pixels.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let profile = decoder.icc_profile().ok().flatten();
    Ok((DynamicImage::from_decoder(decoder)?, orientation, profile))
}

fn name_of_format(bytes: &[u8]) -> String {
    let start = &bytes[..bytes.len().min(4096)];
    match infer::get(bytes).map(|kind| kind.extension()) {
        None | Some("xml") if start.windows(4).any(|tag| tag == b"<svg") => "SVG".into(),
        Some("heif") => "HEIC".into(),
        Some(extension) => extension.to_uppercase(),
        None => "not an image".into(),
    }
}

/// None unless the profile describes RGB: the decoders have already turned grey and CMYK into sRGB.
fn in_srgb(image: &RgbImage, profile: &[u8]) -> Option<RgbImage> {
    let profile = ColorProfile::new_from_slice(profile).ok()?;
    let srgb = ColorProfile::new_srgb();
    let transform = profile.create_transform_8bit(Layout::Rgb, &srgb, Layout::Rgb, TransformOptions::default()).ok()?;
    let mut converted = RgbImage::new(image.width(), image.height());
    transform.transform(image, &mut converted).ok()?;
    Some(converted)
}

fn flatten(image: &RgbaImage) -> RgbImage {
    let backdrop = backdrop(image);
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image[(x, y)].0.map(u32::from);
        Rgb([red, green, blue].map(|ink| ((ink * alpha + backdrop * (255 - alpha) + 127) / 255) as u8))
    })
}

/// The grey against which whatever borders on transparency stands out: white behind dark text, black behind light.
fn backdrop(image: &RgbaImage) -> u32 {
    let (mut light, mut dark) = (0u64, 0u64);
    for (left, right) in image.pixels().zip(image.pixels().skip(1)) {
        let (clear, solid) = if left[3] < right[3] { (left, right) } else { (right, left) };
        let count = if solid.to_luma()[0] > 160 { &mut light } else { &mut dark };
        *count += u64::from(solid[3] - clear[3]);
    }
    match (light, dark) {
        _ if light * 8 <= dark => 255,
        _ if dark * 8 <= light => 0,
        _ => 128,
    }
}

pub fn png(image: &RgbImage) -> Vec<u8> {
    encode(image, CompressionType::Fast, FilterType::Adaptive)
}

/// Slower than [`png`] and a fraction of the size, for screens that are kept or shared.
pub fn png_small(image: &RgbImage) -> Vec<u8> {
    encode(image, CompressionType::Default, FilterType::NoFilter)
}

fn encode(image: &RgbImage, compression: CompressionType, filter: FilterType) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, compression, filter);
    image.write_with_encoder(encoder).expect("an image with pixels encodes into memory");
    bytes
}

/// Scaled down, never up, until its longer side is at most `long_edge`.
pub fn fit(image: &RgbImage, long_edge: u32) -> RgbImage {
    scale(image, (f64::from(long_edge) / f64::from(image.width().max(image.height()))).min(1.0))
}

pub fn scale(image: &RgbImage, factor: f64) -> RgbImage {
    let side = |pixels: u32| ((f64::from(pixels) * factor).round() as u32).max(1);
    resize(image, Size { width: side(image.width()), height: side(image.height()) })
}

pub fn resize(image: &RgbImage, size: Size) -> RgbImage {
    let mut resized = RgbImage::new(size.width, size.height);
    resample::<U8x3>(image, &mut resized, &ResizeOptions::new());
    resized
}

/// Names the type of pixel, since the library's untyped call compiles a resampler for every type that it knows.
pub(crate) fn resample<P: PixelTrait>(from: &impl IntoImageView, to: &mut impl IntoImageViewMut, how: &ResizeOptions) {
    let (from, mut to) = from.image_view::<P>().zip(to.image_view_mut()).expect("both have this type of pixel");
    Resizer::new().resize_typed(&from, &mut to, how).expect("no crop was asked for");
}

/// The part of `area` that lies in the image, if any does.
pub fn crop(image: &RgbImage, area: Rect) -> Option<RgbImage> {
    let area = area.intersection(Rect::of(image.dimensions()))?;
    Some(imageops::crop_imm(image, area.x as u32, area.y as u32, area.width as u32, area.height as u32).to_image())
}
