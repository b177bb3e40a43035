//! The system's clipboard, through arboard.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Address, Error, Result};

/// The contents of a clipboard, in the formats that arboard knows. It cannot be read or printed, only put back.
#[derive(Clone, Default)]
pub struct Saved {
    text: Option<String>,
    html: Option<String>,
    files: Option<Vec<std::path::PathBuf>>,
    image: Option<arboard::ImageData<'static>>,
}

pub struct Selection(Mutex<arboard::Clipboard>);

fn failed(error: arboard::Error) -> Error {
    Error::Clipboard(error.to_string())
}

impl Selection {
    pub fn connect(_: &Address) -> Result<Self> {
        Ok(Self(Mutex::new(arboard::Clipboard::new().map_err(failed)?)))
    }

    fn clipboard(&self) -> MutexGuard<'_, arboard::Clipboard> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn changes(&self) -> u64 {
        super::os::clipboard_changes()
    }

    /// Neither system tells.
    pub fn was_taken(&self) -> bool {
        false
    }

    pub fn save(&self) -> Result<Saved> {
        let mut clipboard = self.clipboard();
        let (text, html) = (clipboard.get_text().ok(), clipboard.get().html().ok());
        Ok(Saved { text, html, files: clipboard.get().file_list().ok(), image: clipboard.get_image().ok() })
    }

    /// arboard sets one kind of content at a time, so the richest goes back.
    pub fn restore(&self, saved: Saved) -> Result<()> {
        let mut clipboard = self.clipboard();
        match saved {
            Saved { files: Some(files), .. } => clipboard.set().file_list(&files),
            Saved { image: Some(image), text: None, .. } => clipboard.set_image(image),
            Saved { html: Some(html), text, .. } => clipboard.set_html(html, text),
            Saved { text: Some(text), .. } => clipboard.set_text(text),
            Saved { .. } => clipboard.clear(),
        }
        .map_err(failed)
    }

    pub fn text(&self) -> Result<Option<String>> {
        Ok(self.clipboard().get_text().ok())
    }

    pub fn offer(&self, text: &str) -> Result<()> {
        self.clipboard().set_text(text).map_err(failed)
    }
}
