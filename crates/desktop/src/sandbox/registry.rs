//! How other processes find a running private desktop: by a file in its folder, which its owner keeps locked.

use std::env;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Address, Error, Result, system};

const FILE: &str = "address.json";

#[derive(Serialize, Deserialize)]
struct Listing {
    address: Address,
    home: Option<PathBuf>,
}

fn home() -> Option<PathBuf> {
    env::var_os("CLICKER_HOME").and_then(|home| std::path::absolute(home).ok())
}

/// The desktop is listed for as long as the file is held.
pub fn list(folder: &Path, address: &Address) -> io::Result<File> {
    let file = File::create(folder.join(FILE))?;
    file.lock()?;
    serde_json::to_writer(&file, &Listing { address: address.clone(), home: home() })?;
    Ok(file)
}

fn listings() -> impl Iterator<Item = Listing> {
    system::runtime_folder().and_then(fs::read_dir).into_iter().flatten().filter_map(|entry| {
        let file = File::open(entry.ok()?.path().join(FILE)).ok()?;
        file.try_lock_shared().err()?;
        serde_json::from_reader(io::BufReader::new(file)).ok()
    })
}

pub fn running() -> impl Iterator<Item = Address> {
    listings().map(|listing| listing.address)
}

pub fn listed() -> Vec<Address> {
    listings().filter(|listing| listing.home == home()).map(|listing| listing.address).collect()
}

pub fn find(name: Option<&str>) -> Result<Address> {
    let listed = listed();
    let names = listed.iter().filter_map(Address::name).collect::<Vec<_>>().join(", ");
    let problem = match (name, &listed[..]) {
        (None, [only]) => return Ok(only.clone()),
        (None, [_, ..]) => format!("several are running. Name one of {names}"),
        (Some(name), [_, ..]) => format!("none is called {name:?}. Name one of {names}"),
        (_, []) => "none is running. Start one with `clicker sandbox -- COMMAND`".into(),
    };
    let named = |address: &Address| name.is_some() && [address.name(), address.display()].contains(&name);
    running().find(named).ok_or(Error::Sandbox(problem))
}
