//! The runs under `CLICKER_HOME`.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::store::{About, RunFolder};
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Entry {
    pub folder: PathBuf,
    /// None if the run cannot be opened; `problem` then says why.
    pub about: Option<About>,
    pub problem: Option<String>,
    pub steps: u32,
    /// Whether it is still under way.
    pub live: bool,
}

/// Newest first, those with every word of `search` in their goal, outcome, answer or folder name.
pub fn list(home: &Path, search: &str) -> Vec<Entry> {
    let folders = fs::read_dir(RunFolder::root(home)).into_iter().flatten().flatten().map(|entry| entry.path());
    let entries = folders.filter(|folder| folder.is_dir()).map(|folder| match RunFolder::open(&folder) {
        Ok(run) => {
            let (steps, live) = (run.step_numbers().count() as u32, run.is_live());
            Entry { folder, about: Some(run.about), problem: None, steps, live }
        }
        Err(error) => Entry { folder, about: None, problem: Some(error.to_string()), steps: 0, live: false },
    });
    let search = search.to_lowercase();
    let mut found: Vec<_> = entries.filter(|entry| entry.matches(&search)).collect();
    found.sort_by_cached_key(|entry| std::cmp::Reverse(entry.about.as_ref().map(|about| about.started)));
    found
}

impl Entry {
    /// Its outcome, or why it has none.
    pub fn standing(&self) -> String {
        match self.about.as_ref().map(|about| &about.summary) {
            Some(Some(summary)) => summary.outcome.to_string(),
            Some(None) => if self.live { "running" } else { "interrupted" }.into(),
            None => "unreadable".into(),
        }
    }

    fn matches(&self, search: &str) -> bool {
        let mut text = self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        text.push_str(&format!(" {}", self.standing()));
        if let Some(about) = &self.about {
            text.push_str(&format!(" {} {}", about.goal, about.classifier));
            text.extend(about.summary.iter().map(|summary| format!(" {}", summary.answer)));
        }
        let text = text.to_lowercase();
        search.split_whitespace().all(|word| text.contains(word))
    }
}

/// Deletes only what lies directly among the saved runs, since a folder given by `--out` may have come to hold more.
pub fn delete(home: &Path, folder: &Path) -> Result<()> {
    let real = folder.canonicalize().map_err(Error::at(folder))?;
    if RunFolder::root(home).canonicalize().ok().as_deref() != real.parent() {
        return Err(Error::NotASavedRun(folder.to_owned()));
    }
    if RunFolder::open(&real).is_ok_and(|run| run.is_live()) {
        return Err(Error::StillRunning(folder.to_owned()));
    }
    fs::remove_dir_all(&real).map_err(Error::at(folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_or_newer_run_is_listed_with_its_problem_and_hides_no_other() {
        let home = tempfile::tempdir().unwrap();
        let start =
            |goal| RunFolder::create(home.path(), None, About::new(goal, "embedded".into(), true, 0.4)).unwrap();
        start("Buy milk");
        fs::write(start("cut").path().join("run.json"), "{\"form").unwrap();
        fs::write(start("newer").path().join("run.json"), r#"{"format": 99, "plan": []}"#).unwrap();

        let problem = |search| list(home.path(), search)[0].problem.clone();
        assert_eq!((list(home.path(), "").len(), list(home.path(), "MILK buy").len()), (3, 1));
        assert!(problem("milk").is_none() && problem("cut").unwrap().contains("damaged"));
        assert!(problem("newer").unwrap().contains("newer Clicker"));

        assert!(delete(home.path(), &RunFolder::root(home.path())).is_err());
        delete(home.path(), &list(home.path(), "cut")[0].folder).unwrap();
        assert_eq!(list(home.path(), "").len(), 2);
    }

    #[test]
    fn a_run_is_live_and_cannot_be_deleted_until_its_writer_goes() {
        let home = tempfile::tempdir().unwrap();
        let run = RunFolder::create(home.path(), None, About::new("wait", "embedded".into(), true, 0.4)).unwrap();
        assert!(matches!(delete(home.path(), run.path()), Err(Error::StillRunning(_))));
        assert_eq!(list(home.path(), "")[0].standing(), "running");
        drop(run);
        delete(home.path(), &list(home.path(), "interrupted")[0].folder).unwrap();
    }
}
