//! What `/proc` says about who started whom.

use std::{env, fs, iter};

use crate::Address;

#[derive(Clone, Copy)]
struct Process {
    pid: u32,
    state: char,
    parent: u32,
    tty: i32,
}

impl Process {
    fn read(pid: u32) -> Option<Self> {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
        let (state, parent) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        Some(Self { pid, state, parent, tty: fields.nth(2)?.parse().ok()? })
    }

    fn program(self) -> Option<std::path::PathBuf> {
        fs::read_link(format!("/proc/{}/exe", self.pid)).ok()
    }

    fn variable(self, name: &str) -> Option<String> {
        let all = fs::read(format!("/proc/{}/environ", self.pid)).ok()?;
        String::from_utf8_lossy(&all)
            .split('\0')
            .find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.into()))
    }
}

fn lineage(pid: u32) -> impl Iterator<Item = Process> {
    iter::successors(Process::read(pid), |child| Process::read(child.parent)).take(64)
}

pub fn descends_from(pid: u32, ancestor: u32) -> bool {
    lineage(pid).any(|process| process.pid == ancestor)
}

pub fn name(pid: u32) -> Option<String> {
    Some(fs::read_to_string(format!("/proc/{pid}/comm")).ok()?.trim_end().to_owned())
}

/// Whether the process has work in hand, or is stopped with it.
pub fn is_busy(pid: u32) -> bool {
    Process::read(pid).is_some_and(|process| matches!(process.state, 'R' | 'D' | 'T'))
}

/// The terminal that this process was started from.
pub struct Terminal {
    pids: Vec<u32>,
    window: Option<u32>,
}

impl Terminal {
    pub fn find(address: &Address) -> Self {
        let lineage: Vec<_> = lineage(std::process::id()).collect();
        // A terminal is an ancestor that gave its child a new tty; a script or a file manager does not. An editor
        // does it from a helper process, so the same program further up counts too.
        let mut pids = Vec::new();
        for (place, pair) in lineage.windows(2).enumerate() {
            if pair[0].tty != 0 && pair[0].tty != pair[1].tty {
                let program = pair[1].program();
                let above = lineage[place + 2..].iter().take_while(|p| program.is_some() && p.program() == program);
                pids.extend(iter::once(&pair[1]).chain(above).map(|process| process.pid));
            }
        }
        // WINDOWID reaches through tmux, but means something only on the display that it was first set with.
        let window = env::var("WINDOWID").ok().filter(|id| {
            let first = lineage.iter().rfind(|process| process.variable("WINDOWID").as_ref() == Some(id));
            first.and_then(|process| process.variable("DISPLAY")) == address.display
        });
        Self { pids, window: window.and_then(|id| id.parse().ok()) }
    }

    pub fn owns(&self, window: u32, pid: Option<u32>) -> bool {
        self.window == Some(window) || pid.is_some_and(|pid| self.pids.contains(&pid))
    }
}
