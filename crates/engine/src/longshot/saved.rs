//! Long shots on disk, a folder each. `shot.json` is written last, so a folder that has one is whole.

use std::fs;
use std::path::{Path, PathBuf};

use clicker_vision::picture;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::record::FORMAT;
use super::{LongShot, Series, ShotRecord};
use crate::{Error, Result, store};

const RECORD: &str = "shot.json";
/// Names the shot that the command line's next one may go on from.
const SERIES: &str = "series.json";

/// A record, and where its pictures are.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct SavedShot {
    pub folder: PathBuf,
    pub record: ShotRecord,
    pub sheet: PathBuf,
    pub frames: Vec<PathBuf>,
    /// None if a distance could not be measured.
    pub panorama: Option<PathBuf>,
}

impl LongShot {
    pub fn save(&self, home: &Path) -> Result<SavedShot> {
        let root = SavedShot::root(home);
        store::create_private(&root)?;
        let name = self.record.taken.strftime("%Y%m%d-%H%M%S%.3f-").to_string();
        let folder =
            tempfile::Builder::new().prefix(&name).rand_bytes(4).tempdir_in(&root).map_err(Error::at(&root))?;
        store::create_private(folder.path())?;
        let saved = SavedShot::at(folder.path(), self.record.clone());
        for (path, seen) in saved.frames.iter().zip(&self.observations) {
            store::write(path, &picture::png(&seen.frame))?;
        }
        store::write(&saved.sheet, &picture::png(&self.sheet()))?;
        if let Some((path, panorama)) = saved.panorama.as_ref().zip(self.panorama()) {
            store::write(path, &picture::png(&panorama))?;
        }
        store::write_json(&folder.path().join(RECORD), &self.record)?;
        Ok(SavedShot { folder: folder.keep(), ..saved })
    }
}

impl SavedShot {
    pub fn root(home: &Path) -> PathBuf {
        home.join("shots")
    }

    fn at(folder: &Path, record: ShotRecord) -> Self {
        let is_measured =
            record.frames.iter().skip(1).all(|frame| frame.travel.is_some_and(|by| by.distance.is_some()));
        Self {
            folder: folder.to_owned(),
            sheet: folder.join("sheet.png"),
            frames: (1..=record.frames.len()).map(|number| folder.join(format!("frame-{number}.png"))).collect(),
            panorama: is_measured.then(|| folder.join("panorama.png")),
            record,
        }
    }

    pub fn open(folder: &Path) -> Result<Self> {
        Ok(Self::at(folder, store::read_versioned(&folder.join(RECORD), FORMAT)?))
    }

    /// Newest first. One that is damaged does not hide the others.
    pub fn list(home: &Path) -> Vec<Result<Self>> {
        let entries = fs::read_dir(Self::root(home)).into_iter().flatten().flatten();
        let mut folders: Vec<_> = entries.map(|entry| entry.path()).filter(|path| path.join(RECORD).exists()).collect();
        folders.sort_unstable();
        folders.iter().rev().map(|folder| Self::open(folder)).collect()
    }

    pub fn delete(self) -> Result<()> {
        fs::remove_dir_all(&self.folder).map_err(Error::at(&self.folder))
    }

    /// For going on below this shot. None after a plain shot, or if its last frame is gone.
    pub fn series(&self) -> Option<Series> {
        let last_frame = picture::open(self.frames.last().filter(|_| !self.record.plain)?).ok()?;
        Some(Series { record: self.record.clone(), last_frame: last_frame.into() })
    }

    /// Makes this the shot that [`Self::latest_series`] gives, in this process or a later one.
    pub fn mark_latest(&self, home: &Path) -> Result<()> {
        store::write_json(&Self::root(home).join(SERIES), &self.folder)
    }

    pub fn latest_series(home: &Path) -> Option<Series> {
        Self::open(&store::read_json::<PathBuf>(&Self::root(home).join(SERIES)).ok()?).ok()?.series()
    }
}

/// After any other look at the screen, the next long shot starts from the window as it is.
pub fn end_series(home: &Path) {
    fs::remove_file(SavedShot::root(home).join(SERIES)).ok();
}
