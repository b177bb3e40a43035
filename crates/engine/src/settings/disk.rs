//! Reading the small text files that people edit by hand, and replacing them in one step.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Error, Result};

pub const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 1 << 20;

/// The text with plain line ends. Empty if there is no such file.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 > MAX_BYTES => Err(Error::invalid(path.display(), "is larger than 1 MB")),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::Read { path: path.into(), cause }),
        _ => match encoding_rs::UTF_8.decode(&bytes).0 {
            text if text.contains('\0') => Err(Error::invalid(path.display(), "is not UTF-8 text; save it as UTF-8")),
            text => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        },
    }
}

/// What a byte that is not UTF-8 was read as. Harmless in a comment, wrong in a value.
pub const UNREADABLE: char = char::REPLACEMENT_CHARACTER;

pub fn read_toml<T: DeserializeOwned + Serialize>(path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Numbered {
        format: Option<u32>,
    }

    let text = read_text(path)?;
    let syntax = |error: toml::de::Error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        let line = 1 + before.filter(|&byte| byte == b'\n').count();
        Error::Syntax { path: path.into(), line, problem: error.message().into() }
    };
    // The number comes first: a newer file may well have fields that this version would call mistakes.
    if let Some(found) = toml::from_str::<Numbered>(&text).map_err(syntax)?.format.filter(|&found| found > FORMAT) {
        return Err(Error::Newer { path: path.into(), found });
    }
    let value = toml::from_str(&text).map_err(syntax)?;
    if toml::to_string(&value).is_ok_and(|values| values.contains(UNREADABLE)) {
        return Err(Error::invalid(path.display(), "is not UTF-8 text; save it as UTF-8"));
    }
    Ok(value)
}

/// A file that this version cannot read is left as it is, and one with comments is kept as `.bak`.
pub fn write_toml<T: DeserializeOwned + Serialize>(path: &Path, value: &T) -> Result<()> {
    let unedited = toml::to_string(&read_toml::<T>(path)?).unwrap_or_default();
    let commented = read_text(path)?.matches('#').count() > unedited.matches('#').count();
    let replace = || {
        if commented {
            fs::copy(path, path.with_added_extension("bak"))?;
        }
        // A link into a folder of dotfiles stays a link.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(toml::to_string(value).map_err(io::Error::other)?.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&path)?;
        Ok(())
    };
    replace().map_err(|cause| Error::Write { path: path.into(), cause })
}
