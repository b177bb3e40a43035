//! The network that finds text on any ground.

use std::path::Path;

use clicker_screen::Rect;
use image::RgbImage;
use rten_imageproc::{BoundingRect, RetrievalMode, find_contours};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;

use crate::Result;
use crate::ocr::network::Network;

/// A picture is looked at in tiles, so that memory does not grow with it.
const TILE: i32 = 704;
/// What the network sees beyond each side of a tile.
const CONTEXT: i32 = 32;
const TEXT: f32 = 0.3;

pub struct Detector(Network);

impl Detector {
    pub fn load(path: &Path) -> Result<Self> {
        Network::load(path).map(Self)
    }

    pub fn lines(&self, frame: &RgbImage, areas: &[Rect]) -> Result<Vec<Rect>> {
        let whole = Rect::of(frame.dimensions());
        let mut mask = NdTensor::full([whole.height as usize, whole.width as usize], false);
        for top in (0..whole.height).step_by(TILE as usize) {
            for left in (0..whole.width).step_by(TILE as usize) {
                let parts = areas.iter().filter_map(|area| area.intersection(Rect::new(left, top, TILE, TILE)));
                parts.reduce(Rect::union).map_or(Ok(()), |tile| self.mark(frame, tile, &mut mask))?;
            }
        }
        let cores = find_contours(mask.view(), RetrievalMode::External);
        let lines = cores.iter().filter_map(|outline| {
            let core = rten_imageproc::Polygon::new(outline).bounding_rect();
            let core: Rect = Rect::from_edges(core.left(), core.top(), core.right() + 1, core.bottom() + 1);
            // The network marks the core of a line, shrunk by a share of its area over its perimeter.
            let shrunk = (core.area() as f32 * 0.6 / (core.width + core.height) as f32).round() as i32;
            core.inflate(shrunk, shrunk).intersection(whole).filter(|_| core.height >= 3 && core.width >= 3)
        });
        Ok(lines.collect())
    }

    fn mark(&self, frame: &RgbImage, tile: Rect, mask: &mut NdTensor<bool, 2>) -> Result<()> {
        let whole = Rect::of(frame.dimensions());
        let (Some(tile), Some(seen)) = (tile.intersection(whole), tile.inflate(CONTEXT, CONTEXT).intersection(whole))
        else {
            return Ok(());
        };
        let [height, width] = [seen.height, seen.width].map(|length| (length as usize).next_multiple_of(32));
        let input = NdTensor::from_fn([1, 3, height, width], |[_, channel, y, x]| {
            let (x, y) = ((seen.x + x as i32).min(seen.right() - 1), (seen.y + y as i32).min(seen.bottom() - 1));
            f32::from(frame[(x as u32, y as u32)][2 - channel]) / 127.5 - 1.0
        });
        let output = self.0.run::<4>(input)?;
        for y in tile.y..tile.bottom() {
            for x in tile.x..tile.right() {
                let probability = output.get([0, 0, (y - seen.y) as usize, (x - seen.x) as usize]);
                mask[[y as usize, x as usize]] = probability.is_some_and(|&probability| probability > TEXT);
            }
        }
        Ok(())
    }
}
