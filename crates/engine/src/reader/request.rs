//! What can be asked about an image.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use clicker_screen::{Rect, Size};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::Error;

pub const MAX_ZOOM: f64 = 8.0;
pub const MAX_FIND_CHARS: usize = 200;

const NINTHS: [&str; 9] =
    ["top-left", "top", "top-right", "left", "center", "right", "bottom-left", "bottom", "bottom-right"];

#[derive(Debug, Clone)]
pub enum Source {
    File(PathBuf),
    /// A pasted image, with what to call it.
    Bytes {
        name: String,
        bytes: Vec<u8>,
    },
}

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Bytes { name, .. } => name.clone(),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    /// The picture alone.
    #[default]
    Overview,
    /// With its lines of text, row by row.
    Text,
    /// A sharper picture, with its labels row by row.
    Chart,
    /// A sharper picture, with its text column by column.
    Slide,
}

impl FromStr for Detail {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct ReadRequest {
    pub detail: Detail,
    /// Whether to give text, whatever `detail` says.
    pub ocr: Option<bool>,
    /// Crop around the best match of this text, inside `region` if there is one.
    pub find: Option<String>,
    /// A ninth such as `top-left`, or `x,y,width,height` in the file's pixels.
    #[specta(type = Option<String>)]
    pub region: Option<Region>,
    pub zoom: Option<f64>,
}

impl ReadRequest {
    pub(super) fn wants_text(&self) -> bool {
        self.ocr.unwrap_or(self.detail != Detail::Overview)
    }

    pub(super) fn looks_closer(&self) -> bool {
        self.find.is_some() || self.region.is_some() || self.zoom.is_some()
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if self.zoom.is_some_and(|zoom| !(1.0..=MAX_ZOOM).contains(&zoom)) {
            return Err(Error::Zoom);
        }
        match self.find.as_ref().map(|text| text.trim().chars().count()) {
            None | Some(1..=MAX_FIND_CHARS) => Ok(()),
            Some(_) => Err(Error::Find),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Region(Place);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Place {
    Ninth(usize),
    Box(Rect),
}

impl Region {
    /// The part of an image of this size that it names, if any.
    pub fn within(self, Size { width, height }: Size) -> Option<Rect> {
        let area = match self.0 {
            Place::Box(area) => area,
            Place::Ninth(index) => {
                let edge = |side: u32, third: usize| (side as usize * third / 3) as i32;
                let (column, row) = (index % 3, index / 3);
                Rect::from_edges(edge(width, column), edge(height, row), edge(width, column + 1), edge(height, row + 1))
            }
        };
        area.intersection(Rect::of((width, height)))
    }
}

impl FromStr for Region {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim().to_lowercase().replace(['_', ' '], "-").replace("centre", "center");
        let name = name.replace("middle", "center");
        let name = name.trim_start_matches("center-").trim_end_matches("-center");
        if let Some(index) = NINTHS.iter().position(|ninth| *ninth == name) {
            return Ok(Self(Place::Ninth(index)));
        }
        match text.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<i32>, _>>().as_deref() {
            Ok(&[x, y, width, height]) if width > 0 && height > 0 => {
                Ok(Self(Place::Box(Rect::new(x, y, width, height))))
            }
            _ => Err(Error::Region { names: NINTHS.join(", ") }),
        }
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Place::Ninth(index) => f.write_str(NINTHS[index]),
            Place::Box(area) => write!(f, "{},{},{},{}", area.x, area.y, area.width, area.height),
        }
    }
}

impl TryFrom<String> for Region {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<Region> for String {
    fn from(region: Region) -> Self {
        region.to_string()
    }
}
