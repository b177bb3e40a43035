//! QR codes: ordinary, secret, inverted, turned and damaged.

use clicker_screen::Rect;
use fastrand::Rng;
use image::{Rgb, RgbImage};
use qrcode::{Color, QrCode};

use crate::draw::{FONTS, Pen};
use crate::samples::secret;
use crate::{blank, captured, guard_reading};

const LINK: &str = "https://example.com/menu?table=12";

#[derive(Debug, Clone, Copy)]
struct Style {
    module: f32,
    degrees: f32,
    inverted: bool,
}

/// `damage` can overwrite any module, given its place as shares of the side.
fn draw(image: &mut RgbImage, x: f32, payload: &str, style: Style, damage: impl Fn(f32, f32) -> Option<bool>) {
    let code = QrCode::new(payload).unwrap();
    let (side, (sin, cos)) = (code.width() as f32, style.degrees.to_radians().sin_cos());
    for (column, row, pixel) in image.enumerate_pixels_mut() {
        let inks = [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)].map(|(right, down)| {
            let (dx, dy) = ((column as f32 + right - x) / style.module, (row as f32 + down - 200.0) / style.module);
            let [u, v] = [dx * cos + dy * sin, dy * cos - dx * sin].map(|at| (at + (side / 2.0).floor()).floor());
            let within = |margin: f32| [u, v].iter().all(|at| (-margin..side + margin).contains(at));
            let ink = || damage(u / side, v / side).unwrap_or(code[(u as usize, v as usize)] == Color::Dark);
            within(4.0).then(|| within(0.0) && ink())
        });
        if inks[0].is_some() {
            let dark = inks.iter().filter(|ink| ink.unwrap_or(false) != style.inverted).count() as u8;
            *pixel = Rgb([250 - 58 * dark; 3]);
        }
    }
}

fn findings(image: RgbImage) -> Vec<String> {
    let findings = guard_reading(&[]).screener(captured(image)).findings().unwrap();
    findings.into_iter().map(|finding| finding.rule).collect()
}

fn one(payload: &str, style: Style, damage: impl Fn(f32, f32) -> Option<bool>) -> RgbImage {
    let mut image = RgbImage::from_pixel(400, 400, Rgb([255; 3]));
    draw(&mut image, 200.0, payload, style, damage);
    image
}

fn styles() -> impl Iterator<Item = Style> {
    let level = [1.0, 2.0, 2.5, 4.0, 8.0].map(|module| (module, 0.0));
    let turned = [(3.0, 90.0), (3.0, 180.0), (3.0, 7.0), (4.0, 30.0), (5.0, 45.0), (4.0, 250.0)];
    let both = |(module, degrees)| [false, true].map(|inverted| Style { module, degrees, inverted });
    level.into_iter().chain(turned).flat_map(both)
}

#[test]
fn an_ordinary_link_passes_and_a_secret_is_named_at_any_size_turn_or_polarity() {
    let secrets = [
        (secret("otpauth://totp/Shop:me?secret={u32}&issuer=Shop"), "authenticator-code"),
        ("WIFI:T:WPA;S:Home;P:plain words;;".to_owned(), "wifi-code"),
        (secret("ghp_{a36}"), "github-token"),
    ];
    for (style, (payload, rule)) in styles().zip(secrets.iter().cycle()) {
        assert_eq!(findings(one(LINK, style, |_, _| None)), [""; 0], "{style:?}");
        assert_eq!(findings(one(payload, style, |_, _| None)), [*rule], "{style:?}");
    }
}

#[test]
fn a_code_too_damaged_to_decode_counts_as_a_secret() {
    let scrambled = |u: f32, v: f32| (u > 0.3 && v > 0.3).then(|| Rng::with_seed((u * 9e3 + v * 7e5) as u64).bool());
    let blotted = |u: f32, v: f32| (u > 0.45 && v > 0.4).then_some(false);
    let torn = |u: f32, v: f32| (u < 0.35 && v < 0.35).then_some(false);
    for style in styles() {
        assert_eq!(findings(one(LINK, style, scrambled)), ["unreadable-qr-code"], "scrambled {style:?}");
        assert_eq!(findings(one(LINK, style, blotted)), ["unreadable-qr-code"], "blotted {style:?}");
        assert_eq!(findings(one(LINK, style, torn)), ["unreadable-qr-code"], "torn {style:?}");
    }
}

#[test]
fn of_codes_side_by_side_only_the_secret_one_is_painted_and_all_of_it() {
    let (mut image, style) = (blank(), Style { module: 4.0, degrees: 0.0, inverted: false });
    for (x, payload) in [(200.0, LINK), (350.0, "WIFI:T:WPA;S:Home;P:hunter2;;"), (500.0, LINK)] {
        draw(&mut image, x, payload, style, |_, _| None);
    }
    let screener = guard_reading(&[]).screener(captured(image));
    let [finding] = &screener.findings().unwrap()[..] else { panic!("one finding was due") };
    assert_eq!(Rect::new(294, 144, 116, 116).share_in(finding.bounds), 1.0);
    assert!(finding.bounds.width < 150);
    assert_eq!(findings(screener.image().unwrap().into_inner()), [""; 0]);
}

#[test]
fn radio_buttons_and_noise_are_no_codes() {
    let mut form = blank();
    let pen = Pen::new(FONTS[3], 14.0, [0; 3]);
    for (x, y) in (0..18).map(|index| (40 + index % 3 * 120, 40 + index / 3 * 30)) {
        for (radius, shade) in [(7, 0), (5, 255), (3, 0)] {
            imageproc::drawing::draw_filled_circle_mut(&mut form, (x, y), radius, Rgb([shade; 3]));
        }
        pen.write(&mut form, x + 12, y + 5, "Strongly agree");
    }
    assert_eq!(findings(form), [""; 0]);
    let mut rng = Rng::with_seed(6);
    assert_eq!(findings(RgbImage::from_fn(1000, 800, |_, _| Rgb([rng.u8(..); 3]))), [""; 0]);
}
