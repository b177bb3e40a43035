//! Points and boxes, typed by the space that they are measured in so that spaces cannot be mixed.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use specta::{Type, Types, datatype::DataType};

/// The units that the desktop places windows and the pointer in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Desk;

/// Pixels of a capture or an image file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Pixels;

/// Pixels of the scaled picture that a model was shown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Model;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Point<S = Pixels> {
    pub x: i32,
    pub y: i32,
    #[serde(skip)]
    space: PhantomData<S>,
}

impl<S> Point<S> {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y, space: PhantomData }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Type)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

/// A box whose right and bottom edges are exclusive.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rect<S = Pixels> {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
    #[serde(skip)]
    space: PhantomData<S>,
}

impl<S: Copy> Rect<S> {
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width: width.max(0), height: height.max(0), space: PhantomData }
    }

    pub fn from_edges(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self::new(left, top, right.saturating_sub(left), bottom.saturating_sub(top))
    }

    /// The whole of an image with these dimensions.
    pub fn of((width, height): (u32, u32)) -> Self {
        Self::new(0, 0, width as i32, height as i32)
    }

    // Toolkits report i32::MIN and i32::MAX for "unknown", so edges saturate.
    pub fn right(self) -> i32 {
        self.x.saturating_add(self.width)
    }

    pub fn bottom(self) -> i32 {
        self.y.saturating_add(self.height)
    }

    pub fn centre(self) -> Point<S> {
        Point::new(self.x.saturating_add(self.width / 2), self.y.saturating_add(self.height / 2))
    }

    pub fn area(self) -> i64 {
        i64::from(self.width) * i64::from(self.height)
    }

    pub fn is_empty(self) -> bool {
        self.area() == 0
    }

    pub fn contains(self, point: Point<S>) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        Some(Self::from_edges(self.x.max(other.x), self.y.max(other.y), right, bottom)).filter(|r| !r.is_empty())
    }

    pub fn union(self, other: Self) -> Self {
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self::from_edges(self.x.min(other.x), self.y.min(other.y), right, bottom)
    }

    /// How much of this box lies inside `other`, from 0 to 1.
    pub fn share_in(self, other: Self) -> f64 {
        self.intersection(other).map_or(0.0, |both| both.area() as f64 / self.area() as f64)
    }

    /// Whether the two share at least half of the shorter one's height, as words on one line do.
    pub fn is_level_with(self, other: Self) -> bool {
        let shared = self.bottom().min(other.bottom()).saturating_sub(self.y.max(other.y));
        shared > 0 && shared >= self.height.min(other.height) / 2
    }

    pub fn inflate(self, x: i32, y: i32) -> Self {
        let (right, bottom) = (self.right().saturating_add(x), self.bottom().saturating_add(y));
        Self::from_edges(self.x.saturating_sub(x), self.y.saturating_sub(y), right, bottom)
    }

    pub fn translate(self, x: i32, y: i32) -> Self {
        Self::new(self.x.saturating_add(x), self.y.saturating_add(y), self.width, self.height)
    }

    /// The same box in a space whose units are `factor` times as many.
    pub fn scale<T: Copy>(self, factor: f64) -> Rect<T> {
        let at = |edge: i32| (f64::from(edge) * factor).round() as i32;
        Rect::from_edges(at(self.x), at(self.y), at(self.right()), at(self.bottom()))
    }
}

/// Where a capture lies on the desktop: the only bridge between [`Desk`] and [`Pixels`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Type)]
pub struct Placement {
    pub origin: Point<Desk>,
    /// Capture pixels per desktop unit.
    pub scale: f64,
}

impl Placement {
    pub fn to_desk(self, point: Point) -> Point<Desk> {
        let at = |pixel: i32| (f64::from(pixel) / self.scale).floor() as i32;
        Point::new(self.origin.x + at(point.x), self.origin.y + at(point.y))
    }

    pub fn to_pixels(self, rect: Rect<Desk>) -> Rect {
        rect.translate(-self.origin.x, -self.origin.y).scale(self.scale)
    }
}

/// The space exists only in Rust; TypeScript sees one `Point` and one `Rect`.
mod untagged {
    #![expect(dead_code, reason = "only the shapes are used")]

    #[derive(specta::Type)]
    pub struct Point {
        x: i32,
        y: i32,
    }

    #[derive(specta::Type)]
    pub struct Rect {
        x: i32,
        y: i32,
        width: i32,
        height: i32,
    }
}

impl<S> Type for Point<S> {
    fn definition(types: &mut Types) -> DataType {
        untagged::Point::definition(types)
    }
}

impl<S> Type for Rect<S> {
    fn definition(types: &mut Types) -> DataType {
        untagged::Rect::definition(types)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn rect<S: Copy + std::fmt::Debug>() -> impl Strategy<Value = Rect<S>> {
        (-300..300, -300..300, 1..400, 1..400).prop_map(|(x, y, w, h)| Rect::new(x, y, w, h))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_point_is_in_the_intersection_exactly_when_it_is_in_both(a in rect::<Pixels>(), b in rect(), x in -300..700, y in -300..700) {
            let p = Point::new(x, y);
            prop_assert_eq!(a.intersection(b).is_some_and(|r| r.contains(p)), a.contains(p) && b.contains(p));
        }

        #[test]
        fn a_union_holds_both(a in rect::<Pixels>(), b in rect()) {
            prop_assert_eq!((a.share_in(a.union(b)), b.share_in(a.union(b))), (1.0, 1.0));
        }

        #[test]
        fn aiming_at_a_captured_box_lands_in_it_at_any_scale(r in rect::<Desk>(), x in -2000..2000, scale in 1.0..3.0) {
            let placement = Placement { origin: Point::new(x, 40), scale };
            let r = r.inflate(2, 2);
            prop_assert!(r.contains(placement.to_desk(placement.to_pixels(r).centre())));
        }

        #[test]
        fn extreme_boxes_do_not_overflow(a: (i32, i32, i32, i32), b: (i32, i32, i32, i32)) {
            let (a, b): (Rect, Rect) = (Rect::new(a.0, a.1, a.2, a.3), Rect::new(b.0, b.1, b.2, b.3));
            prop_assert!((0.0..=1.0).contains(&a.inflate(3, 3).share_in(a.union(b))));
            prop_assert_eq!(a.is_level_with(b), b.is_level_with(a));
        }
    }
}
