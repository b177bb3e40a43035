//! Files as people have them. ImageMagick writes them, so that the decoders meet another program's output.

use std::path::Path;
use std::process::Command;

use clicker_vision::picture::{self, Problem};
use clicker_vision::{Error, Result};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{ImageEncoder, Rgb, RgbImage, Rgba, RgbaImage, imageops};

use crate::draw::{FONTS, Pen};

fn clean() -> RgbImage {
    let mut image = RgbImage::from_fn(240, 80, |x, _| Rgb(if x < 40 { [200, 40, 40] } else { [255; 3] }));
    Pen::new(FONTS[3], 22.0, [0; 3]).write(&mut image, 50, 30, "Invoice 1043");
    image
}

fn assert_alike(image: &RgbImage, due: &RgbImage, what: &str) {
    assert_eq!(image.dimensions(), due.dimensions(), "{what}");
    let difference: usize = image.iter().zip(due.iter()).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
    assert!(difference < 2 * due.len(), "{what} is off by {} a channel", difference / due.len());
}

fn problem(result: Result<RgbImage>) -> Problem {
    match result {
        Err(Error::Picture(problem)) => problem,
        other => panic!("a problem was due, not {:?}", other.map(|image| image.dimensions())),
    }
}

#[test]
fn every_way_of_saving_gives_the_same_pixels() {
    let folder = tempfile::tempdir().unwrap();
    clean().save(folder.path().join("clean.png")).unwrap();
    for (options, format, name) in [
        ("-colorspace CMYK -quality 98", "jpg", "cmyk.jpg"),
        ("-colorspace CMYK", "tiff", "cmyk.tif"),
        ("-interlace Plane -quality 98", "jpg", "progressive.JPEG"),
        ("-depth 16", "png48", "deep.png"),
        ("-depth 16 -compress LZW", "tiff", "deep.tiff"),
        ("-interlace PNG", "png8", "palette.png"),
        ("-type Palette -compress LZW", "tiff", "palette.tif"),
        ("-rotate -90 -orient RightTop -type Palette", "tiff", "turned palette.tif"),
        ("-type Palette", "bmp", "palette.bmp"),
        ("( +clone -negate )", "gif", "animated.gif"),
        ("( +clone -negate )", "tiff", "pages.tif"),
        ("-rotate -90 -orient RightTop", "tiff", "turned.tif"),
        ("-define webp:lossless=true", "webp", "really a webp.png"),
        ("-quality 98", "jpg", "Capture d’écran à 10.42"),
    ] {
        let mut convert = Command::new("convert");
        convert.current_dir(&folder).arg("clean.png").args(options.split(' ')).arg(format!("{format}:{name}"));
        assert!(convert.status().expect("ImageMagick is installed").success());
        let image = picture::open(&folder.path().join(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_alike(&image, &clean(), name);
    }
}

#[test]
fn a_phone_photo_is_turned_upright() {
    let mut jpeg = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut jpeg, 98);
    let turn_right = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    encoder.set_exif_metadata(turn_right.to_vec()).unwrap();
    imageops::rotate270(&clean()).write_with_encoder(encoder).unwrap();
    assert_alike(&picture::decode(&jpeg).unwrap(), &clean(), "the photo");
}

#[test]
fn a_colour_profile_is_applied_and_then_dropped() {
    let mut png = Vec::new();
    let mut encoder = PngEncoder::new(&mut png);
    encoder.set_icc_profile(moxcms::ColorProfile::new_display_p3().encode().unwrap()).unwrap();
    RgbImage::from_pixel(8, 8, Rgb([234, 51, 35])).write_with_encoder(encoder).unwrap();
    let image = picture::decode(&png).unwrap();
    assert!(
        matches!(image[(0, 0)].0, [250..=255, 0..12, 0..12]),
        "this is sRGB's red in Display P3: {:?}",
        image[(0, 0)]
    );
    assert!(!picture::png(&image).windows(4).any(|chunk| chunk == b"iCCP"));
}

#[test]
fn text_on_transparency_stands_out_whether_dark_light_or_both() {
    for inks in [[0, 0], [255, 255], [0, 255]] {
        let stripes = |x, y| {
            let ink = inks[y as usize];
            Rgba(if x % 4 == 1 { [ink, ink, ink, 255] } else { [0; 4] })
        };
        let mut png = Vec::new();
        RgbaImage::from_fn(40, 2, stripes).write_with_encoder(PngEncoder::new(&mut png)).unwrap();
        let image = picture::decode(&png).unwrap();
        assert!((0..2).all(|y| image[(1, y)][0].abs_diff(image[(2, y)][0]) > 120), "{inks:?}");
    }
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let files: [(&[u8], &str); 5] = [
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        (b"%PDF-1.7\n", "PDF"),
        (b"<?xml version='1.0'?>\n<svg xmlns='http://www.w3.org/2000/svg'/>", "SVG"),
        (b"<svg viewBox='0 0 1 1'/>", "SVG"),
        (b"Dear diary", "not an image"),
    ];
    for (bytes, name) in files {
        assert!(problem(picture::decode(bytes)).to_string().starts_with(&format!("the file is {name};")), "{name}");
    }
}

#[test]
fn what_is_missing_empty_cut_short_or_too_large_is_refused_for_that_reason() {
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(problem(picture::open(Path::new("no such.png"))), Problem::Io(_)));
    assert!(matches!(problem(picture::open(folder.path())), Problem::NotAFile));
    assert!(matches!(problem(picture::decode(b"")), Problem::Empty));
    assert!(matches!(problem(picture::decode(&picture::png(&clean())[..300])), Problem::Damaged(_)));

    let large = folder.path().join("large.png");
    std::fs::File::create(&large).unwrap().set_len(picture::MAX_BYTES + 1).unwrap();
    assert!(matches!(problem(picture::open(&large)), Problem::TooManyBytes));
    // Only a header: were it decoded, it would be found damaged instead.
    let gif = b"GIF89a\x11\x27\x11\x27\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\x11\x27\x11\x27\0\x02";
    assert!(matches!(problem(picture::decode(gif)), Problem::TooManyPixels(10_001, 10_001)));
}

#[test]
fn a_tiff_that_is_not_read_is_refused_with_advice_that_works() {
    let folder = tempfile::tempdir().unwrap();
    clean().save(folder.path().join("clean.png")).unwrap();
    let arguments = ["clean.png", "-colorspace", "Lab", "lab.tif"];
    assert!(Command::new("convert").current_dir(&folder).args(arguments).status().unwrap().success());
    assert!(problem(picture::open(&folder.path().join("lab.tif"))).to_string().ends_with("save it as PNG"));
}

#[test]
fn a_tiff_with_few_colours_or_with_grey_and_alpha_reads_as_imagemagick_reads_it() {
    let folder = tempfile::tempdir().unwrap();
    clean().save(folder.path().join("clean.png")).unwrap();
    let convert = |arguments: &str| {
        assert!(Command::new("convert").current_dir(&folder).args(arguments.split(' ')).status().unwrap().success());
        picture::open(&folder.path().join(arguments.rsplit(' ').next().unwrap())).unwrap()
    };
    for options in [
        "-colors 16 -type Palette -depth 4 -define tiff:endian=msb",
        "-transparent white -type GrayscaleAlpha -depth 8",
        "-transparent white -type GrayscaleAlpha -depth 16 -compress Zip",
    ] {
        assert_alike(&convert(&format!("clean.png {options} odd.tif")), &convert("odd.tif odd.png"), options);
    }
}
