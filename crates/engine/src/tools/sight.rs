//! What the agent was last shown, and so what its coordinates mean. Only a [`View`] can turn them into a place on
//! the screen, and after a sheet there is none.

use std::sync::Arc;

use clicker_screen::{Item, Model, Point, Rect, Size};
use clicker_vision::sheet::Layout;

use super::{Refusal, Result};
use crate::Perception;
use crate::longshot::Series;

#[derive(Default)]
pub enum Sight {
    #[default]
    Nothing,
    Plain(View),
    /// With the series, for as long as the next long shot may go on below it.
    Sheet(Option<Box<Series>>),
}

#[derive(Clone)]
pub struct View {
    pub seen: Arc<Perception>,
    /// The look that the agent's item numbers come from.
    pub listed: Option<Arc<Perception>>,
}

/// Where an agent says that it aims.
#[derive(Clone, Copy)]
pub enum Place {
    At(Point<Model>),
    Item(u32),
}

impl Place {
    pub fn at(x: f64, y: f64) -> Self {
        Self::At(Point::new(x.round() as i32, y.round() as i32))
    }

    pub fn optional(x: Option<f64>, y: Option<f64>, item: Option<u32>) -> Result<Option<Self>> {
        match (x, y, item) {
            (None, None, None) => Ok(None),
            _ => Self::required(x, y, item).map(Some),
        }
    }

    pub fn required(x: Option<f64>, y: Option<f64>, item: Option<u32>) -> Result<Self> {
        match (x, y, item) {
            (Some(x), Some(y), None) => Ok(Self::at(x, y)),
            (None, None, Some(item)) => Ok(Self::Item(item)),
            _ => Err(Refusal::Arguments("give either x and y, or item".into())),
        }
    }
}

/// A place in a capture, with the look that it was chosen from.
#[derive(Clone)]
pub struct Aim {
    pub seen: Arc<Perception>,
    pub point: Point,
    pub item: Option<Item>,
}

impl Sight {
    pub fn aim(&self, place: Place) -> Result<Aim> {
        match self {
            Self::Nothing => Err(Refusal::NoPicture),
            Self::Sheet(_) => Err(Refusal::Sheet),
            Self::Plain(view) => view.aim(place),
        }
    }

    /// Item numbers outlast a plain screenshot, since each use of one is checked anyway.
    pub fn listed(&self) -> Option<Arc<Perception>> {
        if let Self::Plain(view) = self { view.listed.clone() } else { None }
    }

    pub fn series(&self) -> Option<&Series> {
        if let Self::Sheet(series) = self { series.as_deref() } else { None }
    }

    /// After scrolling by other means. A sheet stays locked.
    pub fn end_series(&mut self) {
        if let Self::Sheet(series) = self {
            *series = None;
        }
    }
}

impl View {
    fn layout(&self) -> Layout {
        Layout::new(self.seen.observation.scene.size, 1)
    }

    /// Of the screenshot that the agent gets.
    pub fn size(&self) -> Size {
        self.layout().size()
    }

    pub fn to_model(&self, area: Rect) -> Rect<Model> {
        area.scale(self.layout().scale())
    }

    pub fn to_pixels(&self, area: Rect<Model>) -> Rect {
        area.scale(self.layout().scale().recip())
    }

    fn aim(&self, place: Place) -> Result<Aim> {
        match place {
            Place::At(at) => {
                let Size { width, height } = self.size();
                let spot = Rect::new(at.x, at.y, 1, 1).intersection(Rect::of((width, height)));
                let point = self.to_pixels(spot.ok_or(Refusal::Outside(self.size()))?).centre();
                Ok(Aim { seen: self.seen.clone(), point, item: None })
            }
            Place::Item(index) => {
                let seen = self.listed.clone().filter(|listed| listed.window_id() == self.seen.window_id());
                let seen = seen.ok_or(Refusal::NoItem(index))?;
                let item = seen.items.iter().find(|item| item.index == index).ok_or(Refusal::NoItem(index))?.clone();
                Ok(Aim { seen, point: item.bounds.centre(), item: Some(item) })
            }
        }
    }
}

impl Perception {
    pub(super) fn window_id(&self) -> u32 {
        self.observation.scene.window.id
    }
}

#[cfg(test)]
mod tests {
    use clicker_screen::{Observation, Reading, Scene};
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn aiming_at_a_box_as_it_was_shown_lands_in_it_at_any_size(width in 400..5200u32, height in 400..3000u32, x in 0..390, y in 0..390) {
            let scene = Scene { size: Size { width, height }, ..Scene::default() };
            let seen = Perception::new(Observation { frame: Arc::default(), scene }, Reading::default(), "");
            let (view, target) = (View { seen: Arc::new(seen), listed: None }, Rect::new(width as i32 - x - 10, y, 10, 10));
            prop_assert!(view.size().width.max(view.size().height) <= 1568);
            prop_assert!(target.contains(view.aim(Place::At(view.to_model(target).centre())).unwrap().point));
        }
    }
}
