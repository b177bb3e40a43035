//! Finds the nested squares in a QR code's corners, at any size and turn, dark on light or light on dark.

use std::f32::consts::FRAC_PI_4;

use image::GrayImage;

/// The least step in brightness that counts as an edge.
const CONTRAST: u8 = 40;

pub type Spot = [f32; 2];

pub struct Finder {
    pub centre: Spot,
    /// The side of one of the code's cells, in pixels.
    pub module: f32,
    /// The brightness between ink and ground.
    pub threshold: f32,
    pub inverted: bool,
}

impl Finder {
    pub fn is_ink(&self, brightness: f32) -> bool {
        (brightness < self.threshold) != self.inverted
    }
}

pub fn distance(a: Spot, b: Spot) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The brightness at a spot, between pixels too. None outside the image.
pub fn sample(image: &GrayImage, [x, y]: Spot) -> Option<f32> {
    let (width, height) = image.dimensions();
    if !(0.0..width as f32).contains(&x) || !(0.0..height as f32).contains(&y) {
        return None;
    }
    let (x, y) = ((x - 0.5).max(0.0), (y - 0.5).max(0.0));
    let at = |right: u32, down: u32| image[((x as u32 + right).min(width - 1), (y as u32 + down).min(height - 1))][0];
    let row = |down| f32::from(at(0, down)) * (1.0 - x.fract()) + f32::from(at(1, down)) * x.fract();
    Some(row(0) * (1.0 - y.fract()) + row(1) * y.fract())
}

pub fn all(image: &GrayImage) -> Vec<Finder> {
    let mut finders: Vec<Finder> = Vec::new();
    // The middle square is three pixels high at the least, so every other row is enough.
    for (y, row) in image.chunks_exact(image.width().max(1) as usize).enumerate().step_by(2) {
        for edges in edges(row).array_windows().filter(|edges| is_finder(edges)) {
            let (centre, module) = ([(edges[2] + edges[3]) / 2.0, y as f32 + 0.5], (edges[5] - edges[0]) / 7.0);
            if !finders.iter().rev().take(256).any(|seen| distance(seen.centre, centre) < 3.0 * seen.module) {
                finders.extend(confirm(image, centre, module));
            }
        }
    }
    finders
}

/// Where the brightness crosses halfway between each peak and the next trough. This needs no threshold, so shadows
/// and colours do not matter.
fn edges(line: &[u8]) -> Vec<f32> {
    let mut edges = Vec::new();
    let mut cross = |from: usize, to: usize| {
        let half = (f32::from(line[from]) + f32::from(line[to])) / 2.0;
        let side = |at: usize| f32::from(line[at]) - half;
        let before = (from..to).rev().find(|&at| side(at) * side(to) <= 0.0).unwrap_or(from);
        edges.push(before as f32 + 0.5 + side(before) / (side(before) - side(before + 1)));
    };
    let Some(first) = line.iter().position(|value| value.abs_diff(line[0]) >= CONTRAST) else { return edges };
    let (mut turn, mut peak) = (0, first);
    for (at, &value) in line.iter().enumerate().skip(first) {
        if value != line[peak] && (value > line[peak]) == (line[peak] > line[turn]) {
            peak = at;
        } else if value.abs_diff(line[peak]) >= CONTRAST {
            cross(turn, peak);
            (turn, peak) = (peak, at);
        }
    }
    cross(turn, peak);
    edges
}

/// Whether the five bands between these edges are as 1:1:3:1:1, which holds along any line through the centre.
fn is_finder(edges: &[f32; 6]) -> bool {
    let module = (edges[5] - edges[0]) / 7.0;
    let bands = edges.array_windows().map(|[from, to]| (to - from) / module);
    module > 0.9 && bands.zip([1.0, 1.0, 3.0, 1.0, 1.0]).all(|(band, due)| (band - due).abs() < 0.4 + 0.15 * due)
}

/// Crosses a candidate in eight directions, moving to its middle each time.
fn confirm(image: &GrayImage, mut centre: Spot, guess: f32) -> Option<Finder> {
    const STEPS: usize = 64;
    let (step, mut module) = (guess * 14.0 / STEPS as f32, f32::MAX);
    let (mut ink, mut ground) = (0.0, None);
    for eighths in [2.0, 0.0, 1.0, 3.0, 0.5, 1.5, 2.5, 3.5] {
        let (sin, cos) = f32::sin_cos(eighths * FRAC_PI_4);
        let spot = move |at: f32| {
            let along = (at - STEPS as f32 / 2.0) * step;
            [centre[0] + along * cos, centre[1] + along * sin]
        };
        ink = sample(image, centre)?;
        // Beyond the image's edge lies the margin that was cropped off.
        let margin = if ink < 128.0 { 255.0 } else { 0.0 };
        let line: [u8; STEPS] = std::array::from_fn(|at| sample(image, spot(at as f32 + 0.5)).unwrap_or(margin) as u8);
        let edges = edges(&line);
        let first = edges.partition_point(|&edge| edge < STEPS as f32 / 2.0).checked_sub(3)?;
        let edges = edges[first..].first_chunk().filter(|edges| is_finder(edges))?;
        ground = ground.or(sample(image, spot((edges[1] + edges[2]) / 2.0)));
        module = module.min((edges[5] - edges[0]) / 7.0 * step);
        centre = spot((edges[0] + edges[5]) / 2.0);
    }
    let ground = ground?;
    Some(Finder { centre, module, threshold: (ink + ground) / 2.0, inverted: ink > ground })
}
