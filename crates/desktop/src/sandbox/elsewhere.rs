//! Only Linux has a private desktop.

use std::path::Path;
use std::process::{Child, Command};

use clicker_screen::Size;

use crate::{Address, Error, Result};

pub enum Servers {}

impl Servers {
    pub fn start(_: Size) -> Result<(Self, Address)> {
        Err(Error::Unsupported("a private desktop"))
    }

    pub fn folder(&self) -> &Path {
        match *self {}
    }

    pub fn spawn(&self, _: &mut Command) -> Result<Child> {
        match *self {}
    }
}
