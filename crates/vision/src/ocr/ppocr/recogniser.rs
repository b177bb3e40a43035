//! The network that reads one strip.

use std::cmp::Reverse;
use std::path::Path;

use image::{GrayImage, Luma, imageops};
use rayon::prelude::*;
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;
use yaml_rust2::{Yaml, YamlLoader};

use super::PpocrFiles;
use super::ctc::{self, Step};
use super::tuning::Tuned;
use crate::Result;
use crate::ocr::network::blaming;
use crate::ocr::reader::Span;
use crate::ocr::strip::{PAPER, Strip};

/// The network gives one guess for this many columns.
const STEP: u32 = 8;
/// How much of the network's height the ink fills.
const INK_SHARE: f32 = 0.84;
/// Lower ink is short letters or a sign, and is not enlarged to the size of a capital.
const LOWEST_INK: i32 = 11;
/// Time grows with width, and crowded letters get lost, so a strip is made as wide as its strokes need.
const COLUMNS_PER_STROKE: f32 = 9.0;
const MARGIN: u32 = 8;
const NARROWEST: u32 = 48;
/// Longer strips are read in overlapping windows, which bounds time and memory.
const WINDOW: u32 = 1600;
const OVERLAP: u32 = 160;

pub struct Recogniser {
    network: Tuned,
    /// By class: the blank, the characters, a space.
    alphabet: Vec<String>,
}

impl Recogniser {
    pub fn load(files: &impl PpocrFiles) -> Result<Self> {
        let network = Tuned::load(&files.recogniser()?)?;
        let characters = match &network.characters {
            Some(listed) => listed.lines().map(str::to_owned).collect(),
            None => listed_characters(&files.alphabet()?)?,
        };
        Ok(Self { network, alphabet: [vec![String::new()], characters, vec![" ".to_owned()]].concat() })
    }

    pub fn read(&self, strips: &[&Strip]) -> Result<Vec<Vec<Span>>> {
        // Each core takes whole strips, the longest first so that all finish together.
        let mut queue: Vec<_> = strips.iter().enumerate().collect();
        queue.sort_by_key(|(_, strip)| Reverse(strip.bounds.width / strip.bounds.height));
        let read = queue.into_iter().par_bridge().map(|(index, strip)| Ok((index, self.read_one(strip)?)));
        let mut read: Vec<_> = rten::thread_pool().run(|| read.collect::<Result<_>>())?;
        read.sort_by_key(|(index, _)| *index);
        Ok(read.into_iter().map(|(_, spans)| spans).collect())
    }

    fn read_one(&self, strip: &Strip) -> Result<Vec<Span>> {
        let down = self.network.height as f32 * INK_SHARE / strip.bounds.height.max(LOWEST_INK) as f32;
        let across = (COLUMNS_PER_STROKE * strip.strokes_per_column()).clamp(0.95 * down, 2.0 * down);
        Ok(ctc::words(&self.steps(strip, across, down)?, &self.alphabet, strip))
    }

    fn steps(&self, strip: &Strip, across: f32, down: f32) -> Result<Vec<Step>> {
        let scaled = strip.scaled(across, down);
        let width = (scaled.width() + 2 * MARGIN).next_multiple_of(STEP).max(NARROWEST);
        let margin = (width - scaled.width()) / 2;
        let mut page = GrayImage::from_pixel(width, self.network.height, Luma([PAPER]));
        imageops::replace(
            &mut page,
            &scaled,
            margin.into(),
            (i64::from(self.network.height) - i64::from(scaled.height())) / 2,
        );

        let mut steps = Vec::new();
        for left in (0..width.saturating_sub(OVERLAP).max(1)).step_by((WINDOW - OVERLAP) as usize) {
            let guesses = self.guess(&page, left, WINDOW.min(width - left))?;
            let window = (0..).zip(guesses).map(|(index, (class, probability))| {
                let centre = (left + index * STEP + STEP / 2) as f32 - margin as f32;
                Step { class, probability, column: centre / across - 1.0 }
            });
            steps = ctc::splice(steps, &window.collect::<Vec<_>>(), (OVERLAP / STEP) as usize);
        }
        Ok(steps)
    }

    /// The likeliest class at each step of a window, with its probability.
    fn guess(&self, page: &GrayImage, left: u32, width: u32) -> Result<Vec<(usize, f32)>> {
        let rows = page.chunks_exact(page.width() as usize);
        let plane = rows.flat_map(|row| &row[left as usize..][..width as usize]);
        let plane: Vec<f32> = plane.map(|&level| f32::from(level) / 127.5 - 1.0).collect();
        let input = NdTensor::from_data([1, 3, self.network.height as usize, width as usize], plane.repeat(3));
        let output = self.network.run(input)?;
        let (classes, known) = (output.size(2), self.alphabet.len());
        blaming(&self.network.path, || match classes == known {
            true => Ok(()),
            false => Err(format!("it tells {classes} characters apart, but its alphabet has {known}")),
        })?;
        Ok(output.into_data().chunks_exact(classes).map(ctc::likeliest).collect())
    }
}

fn listed_characters(path: &Path) -> Result<Vec<String>> {
    blaming(path, || -> Result<_, Box<dyn std::error::Error>> {
        let documents = YamlLoader::load_from_str(&std::fs::read_to_string(path)?)?;
        let listed = documents.first().and_then(|document| document["PostProcess"]["character_dict"].as_vec());
        let character = |entry: &Yaml| match entry {
            Yaml::Integer(digit) => digit.to_string(),
            Yaml::Null => "~".to_owned(),
            other => other.as_str().unwrap_or_default().to_owned(),
        };
        Ok(listed.ok_or("it has no PostProcess.character_dict")?.iter().map(character).collect())
    })
}
