//! What each sensor found at one pixel, and what became of it.

use clicker_screen::{Line, Point, Rect, Source};
use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Dropped, Perception};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Explanation {
    /// The index of the smallest item there.
    pub item: Option<u32>,
    pub lines: Vec<Line>,
    /// The smallest tree node there, as an index into the tree.
    pub node: Option<u32>,
    /// Smallest first.
    pub dropped: Vec<Dropped>,
}

impl Perception {
    /// What the merge left out, then what the walk of the tree did.
    pub fn all_dropped(&self) -> impl Iterator<Item = Dropped> {
        let pruned = self.observation.scene.tree.pruned.iter().cloned().map(|node| Dropped {
            source: Source::Ax,
            role: node.role,
            text: node.name,
            bounds: node.bounds,
            reason: node.reason,
        });
        self.dropped.iter().cloned().chain(pruned)
    }

    pub fn explain(&self, point: Point) -> Explanation {
        let tree = &self.observation.scene.tree;
        let mut dropped: Vec<_> = self.all_dropped().filter(|d| d.bounds.contains(point)).collect();
        dropped.sort_by_key(|dropped| dropped.bounds.area());
        Explanation {
            item: smallest_at(point, self.items.iter().map(|item| (item.index, item.bounds))),
            lines: self.reading.lines.iter().filter(|line| line.bounds.contains(point)).cloned().collect(),
            node: smallest_at(point, (0..).zip(tree.nodes.iter().map(|node| node.bounds))),
            dropped,
        }
    }
}

/// Of equals the last, which in a tree is the innermost.
fn smallest_at(point: Point, boxes: impl Iterator<Item = (u32, Rect)>) -> Option<u32> {
    boxes
        .filter(|(_, bounds)| bounds.contains(point))
        .max_by_key(|(_, bounds)| -bounds.area())
        .map(|(number, _)| number)
}
