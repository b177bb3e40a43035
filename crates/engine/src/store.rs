//! Run folders. Every file is written whole and then moved into place, and `step.json` comes last, so a folder is
//! complete up to its last finished step whenever the process dies or the disk fills.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clicker_screen::{Observation, Reading, Scene};
use clicker_vision::picture;
use image::RgbImage;
use jiff::{Timestamp, Zoned};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::run::{Inputs, Step, Summary};
use crate::text::words;
use crate::{Error, Perception, Result};

const FORMAT: u32 = 1;
const ABOUT: &str = "run.json";
const LOCK: &str = "run.lock";
const LAST_FRAME: &str = "last.png";
const LAST_SCREEN: &str = "last.json";
const FRAME: &str = "capture.png";
const INPUTS: &str = "inputs.json";
const STEP: &str = "step.json";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct About {
    pub format: u32,
    pub goal: String,
    pub started: Timestamp,
    pub classifier: String,
    /// False for a dry run.
    pub act: bool,
    pub min_confidence: f64,
    /// The name of the MCP client, if the steps are its calls.
    pub client: Option<String>,
    /// None while the run lasts, and for good if it was killed.
    pub summary: Option<Summary>,
}

impl About {
    pub fn new(goal: &str, classifier: String, act: bool, min_confidence: f64) -> Self {
        let (goal, started) = (goal.to_owned(), Timestamp::now());
        Self { format: FORMAT, goal, started, classifier, act, min_confidence, client: None, summary: None }
    }
}

/// What the guard needs to screen the last frame.
#[derive(Serialize, Deserialize)]
struct LastScreen {
    scene: Scene,
    reading: Reading,
}

#[derive(Debug, Clone)]
pub struct RunFolder {
    path: PathBuf,
    pub about: About,
    /// Held by the process that writes the run. The system lets go of it however that process ends.
    _lock: Option<Arc<fs::File>>,
}

impl RunFolder {
    /// Where runs go unless told otherwise.
    pub fn root(home: &Path) -> PathBuf {
        home.join("runs")
    }

    pub fn create(home: &Path, out: Option<&Path>, about: About) -> Result<Self> {
        let path = match out {
            Some(out) if fs::read_dir(out).is_ok_and(|mut files| files.next().is_some()) => {
                return Err(Error::FolderInUse(out.to_owned()));
            }
            Some(out) => std::path::absolute(out).map_err(Error::at(out))?,
            None => {
                let root = Self::root(home);
                create_private(&root)?;
                let goal: String = words(&about.goal).join("-").chars().take(32).collect();
                let name = format!("{}-{goal}-", Zoned::now().strftime("%Y%m%d-%H%M%S"));
                tempfile::Builder::new().prefix(&name).rand_bytes(4).tempdir_in(&root).map_err(Error::at(&root))?.keep()
            }
        };
        create_private(&path)?;
        write(&path.join(LOCK), &[])?;
        // Where files cannot be locked, the run only looks interrupted until it ends.
        let lock = fs::File::open(path.join(LOCK)).ok().filter(|file| file.lock().is_ok());
        write_json(&path.join(ABOUT), &about)?;
        Ok(Self { path, about, _lock: lock.map(Arc::new) })
    }

    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), about: read_versioned(&path.join(ABOUT), FORMAT)?, _lock: None })
    }

    /// Whether a process is still writing it. One with no summary that is not live was killed.
    pub fn is_live(&self) -> bool {
        let is_locked = |file: fs::File| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock));
        self.about.summary.is_none() && fs::File::open(self.path.join(LOCK)).is_ok_and(is_locked)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn file(&self, step: u32, name: &str) -> PathBuf {
        self.path.join("steps").join(format!("{step:04}")).join(name)
    }

    pub fn save_inputs(&self, step: u32, frame: &RgbImage, inputs: &Inputs) -> Result<()> {
        create_private(&self.file(step, ""))?;
        write(&self.file(step, FRAME), &picture::png(frame))?;
        write(&self.file(step, INPUTS), &serde_json::to_vec(inputs).map_err(|error| damaged(&self.path, error))?)
    }

    /// Keeps the pictures that a client was given, and says where they are inside the folder.
    pub fn save_shown(&self, step: u32, pictures: &[&RgbImage]) -> Result<Vec<PathBuf>> {
        create_private(&self.file(step, ""))?;
        let save = |(number, shown): (u32, &&RgbImage)| {
            let path = self.file(step, &format!("shown-{number}.png"));
            write(&path, &picture::png(shown)).map(|()| path.strip_prefix(&self.path).unwrap_or(&path).to_owned())
        };
        (1..).zip(pictures).map(save).collect()
    }

    pub fn save_step(&self, step: &Step) -> Result<()> {
        write_json(&self.file(step.number, STEP), step)
    }

    pub fn finish(&mut self, summary: &Summary, last: &Perception) -> Result<()> {
        self.about.summary = Some(summary.clone());
        write_json(&self.path.join(ABOUT), &self.about)?;
        write(&self.path.join(LAST_FRAME), &picture::png(&last.observation.frame))?;
        let screen = LastScreen { scene: last.observation.scene.clone(), reading: last.reading.clone() };
        write(&self.path.join(LAST_SCREEN), &serde_json::to_vec(&screen).map_err(|error| damaged(&self.path, error))?)
    }

    /// The numbers of the finished steps, in order.
    pub fn step_numbers(&self) -> impl Iterator<Item = u32> + use<> {
        let folders = fs::read_dir(self.path.join("steps")).into_iter().flatten().flatten();
        let begun = folders.filter_map(|folder| folder.file_name().to_str()?.parse().ok());
        begun.filter(|&number| self.file(number, STEP).exists()).collect::<BTreeSet<u32>>().into_iter()
    }

    /// One step that is damaged does not hide the others.
    pub fn steps(&self) -> impl Iterator<Item = Result<Step>> {
        self.step_numbers().map(|number| self.step(number))
    }

    pub fn step(&self, number: u32) -> Result<Step> {
        self.read(number, STEP)
    }

    pub fn inputs(&self, step: u32) -> Result<Inputs> {
        self.read(step, INPUTS)
    }

    fn read<T: DeserializeOwned>(&self, step: u32, name: &str) -> Result<T> {
        if self.file(step, "").exists() { read_json(&self.file(step, name)) } else { Err(Error::NoSuchStep(step)) }
    }

    /// The PNG of the window as the run left it, if the run came to an end.
    pub fn last_frame(&self) -> Option<PathBuf> {
        Some(self.path.join(LAST_FRAME)).filter(|path| path.exists())
    }

    /// The window as the run left it. Not every run has saved that.
    pub fn last_perception(&self) -> Result<Perception> {
        let LastScreen { scene, reading } = read_json(&self.path.join(LAST_SCREEN))?;
        let frame = Arc::new(read_picture(&self.path.join(LAST_FRAME))?);
        Ok(Perception::new(Observation { frame, scene }, reading, &self.about.goal))
    }

    /// The PNG that a step was decided on.
    pub fn before(&self, step: u32) -> PathBuf {
        self.file(step, FRAME)
    }

    /// The PNG of the next look after a step, if there was one.
    pub fn after(&self, step: u32) -> Option<PathBuf> {
        Some(self.before(step + 1)).filter(|path| path.exists()).or_else(|| self.last_frame())
    }

    /// A saved step perceived again by today's rules, with no desktop and no OCR.
    pub fn perception(&self, step: u32, inputs: &Inputs) -> Result<Perception> {
        let observation =
            Observation { frame: Arc::new(read_picture(&self.before(step))?), scene: inputs.scene.clone() };
        Ok(Perception::new(observation, inputs.reading.clone(), &inputs.context.goal))
    }
}

/// Makes a folder, and any above it, that only its owner can read.
pub fn create_private(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(Error::at(path))?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700)).map_err(Error::at(path))?;
    Ok(())
}

/// Replaces the file all at once, or not at all. Only its owner can read it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || {
        let mut file = tempfile::NamedTempFile::new_in(std::path::absolute(path)?.parent().unwrap_or(path))?;
        file.write_all(bytes)?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    replace().map_err(Error::at(path))
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write(path, format!("{}\n", serde_json::to_string_pretty(value).map_err(|error| damaged(path, error))?).as_bytes())
}

pub fn read_picture(path: &Path) -> Result<RgbImage> {
    picture::open(path).map_err(|source| Error::Picture { path: path.to_owned(), source })
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = fs::read_to_string(path).map_err(Error::at(path))?;
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| damaged(path, error))
}

/// Looks at the format number first, so that a newer file is called newer and not damaged.
pub fn read_versioned<T: DeserializeOwned>(path: &Path, known: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    match read_json::<Versioned>(path)?.format {
        found if found > known => Err(Error::NewerFormat { path: path.to_owned(), found, known }),
        _ => read_json(path),
    }
}

fn damaged(path: &Path, error: serde_json::Error) -> Error {
    Error::Damaged { path: path.to_owned(), reason: error.to_string() }
}
