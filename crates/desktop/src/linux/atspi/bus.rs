//! Calls on the accessibility bus: many in flight at once, and none past a deadline.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use async_io::{Timer, block_on};
use clicker_screen::Handle;
use futures::future::{Either, select};
use futures::stream::SelectAll;
use futures::{Stream, StreamExt, stream};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use zbus::connection::Builder;
use zbus::message::Type as MessageKind;
use zbus::zvariant::{DynamicType, OwnedObjectPath, OwnedValue, Type};
use zbus::{Connection, Message, MessageStream};

pub const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
pub const ACTION: &str = "org.a11y.atspi.Action";
pub const APPLICATION: &str = "org.a11y.atspi.Application";
pub const COLLECTION: &str = "org.a11y.atspi.Collection";
pub const COMPONENT: &str = "org.a11y.atspi.Component";
pub const DOCUMENT: &str = "org.a11y.atspi.Document";
pub const SELECTION: &str = "org.a11y.atspi.Selection";
pub const TEXT: &str = "org.a11y.atspi.Text";
pub const VALUE: &str = "org.a11y.atspi.Value";

/// The path of every app's own node.
pub const ROOT: &str = "/org/a11y/atspi/accessible/root";

const IN_FLIGHT: usize = 128;

/// An object on the bus.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, Type, OwnedValue)]
pub struct Object {
    pub app: String,
    path: OwnedObjectPath,
}

/// A method call, or nothing where there is no need or no way to make one.
pub type Call = Option<Message>;

impl Object {
    pub fn new(app: &str, path: &str) -> Option<Self> {
        Some(Self { app: app.into(), path: path.try_into().ok()? })
    }

    pub fn handle(&self) -> Handle {
        Handle(format!("{}{}", self.app, self.path.as_str()))
    }

    pub fn of(Handle(handle): &Handle) -> Option<Self> {
        let (app, path) = handle.split_at(handle.find('/')?);
        Self::new(app, path)
    }

    pub fn call(&self, interface: &str, method: &str, arguments: &(impl Serialize + DynamicType)) -> Call {
        let call = Message::method_call(&self.path, method).ok()?;
        call.destination(self.app.as_str()).ok()?.interface(interface).ok()?.build(arguments).ok()
    }

    pub fn get(&self, interface: &str, property: &str) -> Call {
        self.call("org.freedesktop.DBus.Properties", "Get", &(interface, property))
    }
}

fn until<T>(deadline: Instant, work: impl Future<Output = T>) -> Option<T> {
    match block_on(select(Timer::at(deadline), pin!(work))) {
        Either::Left(_) => None,
        Either::Right((done, _)) => Some(done),
    }
}

/// What comes in on a line. It is read on the caller's thread, since handing over each reply costs more than parsing it.
fn messages(line: &Connection) -> impl Stream<Item = zbus::Result<Message>> + use<> {
    let executor = line.executor().clone();
    let reading = stream::once(async move {
        loop {
            executor.tick().await;
        }
    });
    stream::select(MessageStream::from(line), reading)
}

/// The connections that outlast a walk.
#[derive(Clone)]
pub struct Lines {
    bus: Connection,
    /// By app, a socket of its own if it has one. Going round the bus's daemon saves a third of the work.
    direct: Arc<Mutex<HashMap<String, Option<Connection>>>>,
}

impl Lines {
    fn direct(&self) -> MutexGuard<'_, HashMap<String, Option<Connection>>> {
        self.direct.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn to(&self, app: &str) -> Connection {
        self.direct().get(app).cloned().flatten().unwrap_or_else(|| self.bus.clone())
    }
}

pub struct Bus {
    pub lines: Lines,
    pub deadline: Instant,
    /// Some call went unanswered for lack of time.
    pub late: Cell<bool>,
}

impl Bus {
    pub fn new(lines: Lines, deadline: Instant) -> Self {
        Self { lines, deadline, late: Cell::new(false) }
    }

    pub fn open(builder: zbus::Result<Builder>, deadline: Instant) -> Option<Self> {
        let bus = until(deadline, builder.ok()?.internal_executor(false).build())?.ok()?;
        Some(Self::new(Lines { bus, direct: Arc::default() }, deadline))
    }

    /// Speaks to this app directly from now on, if it can be, and hangs up on those that have ended.
    pub fn dial(&self, root: &Object, running: &[Object]) {
        self.lines.direct().retain(|app, _| running.iter().any(|root| root.app == *app));
        if self.lines.direct().contains_key(&root.app) {
            return;
        }
        let address = self.one::<String>(root.call(APPLICATION, "GetApplicationBusAddress", &()));
        // The app chooses the address, and other kinds would reach the network or start a program.
        let local = address.filter(|address| address.starts_with("unix:path=") && !address.contains(';'));
        let connect = |address: String| {
            until(self.deadline, Builder::address(&*address).ok()?.p2p().internal_executor(false).build())?.ok()
        };
        let line = local.and_then(connect);
        if Instant::now() < self.deadline {
            self.lines.direct().insert(root.app.clone(), line);
        }
    }

    /// The answer to each call, in order. None for a call that failed or was not answered in time.
    pub fn ask<T: DeserializeOwned + Type>(&self, calls: impl IntoIterator<Item = Call>) -> Vec<Option<T>> {
        let (mut calls, mut answers) = (calls.into_iter().fuse(), Vec::new());
        let exchange = async {
            let (mut replies, mut waiting, mut heard) = (SelectAll::new(), HashMap::new(), HashSet::new());
            loop {
                while waiting.len() < IN_FLIGHT
                    && let Some(call) = calls.next()
                {
                    answers.push(None);
                    if let Some(call) = call {
                        let line = self.lines.to(call.header().destination()?);
                        if heard.insert(line.server_guid().clone()) {
                            replies.push(Box::pin(messages(&line)));
                        }
                        waiting.insert(call.primary_header().serial_num(), answers.len() - 1);
                        line.send(&call).await.ok()?;
                    }
                }
                if waiting.is_empty() || Instant::now() > self.deadline {
                    return Some(waiting.is_empty());
                }
                let reply = replies.next().await?.ok()?;
                let place = reply.header().reply_serial().and_then(|serial| waiting.remove(&serial));
                if let (Some(place), MessageKind::MethodReturn) = (place, reply.message_type()) {
                    answers[place] = reply.body().deserialize().ok();
                }
            }
        };
        match until(self.deadline, exchange) {
            Some(Some(true)) => {}
            None | Some(Some(false)) => self.late.set(true),
            // A line has broken. The next walk dials again.
            Some(None) => self.lines.direct().clear(),
        }
        answers.extend(calls.map(|_| None));
        answers
    }

    pub fn one<T: DeserializeOwned + Type>(&self, call: Call) -> Option<T> {
        self.ask([call]).pop()?
    }

    /// As [`Bus::ask`], for calls made with [`Object::get`].
    pub fn properties<T: TryFrom<OwnedValue>>(&self, calls: impl IntoIterator<Item = Call>) -> Vec<Option<T>> {
        self.ask::<OwnedValue>(calls).into_iter().map(|value| value?.try_into().ok()).collect()
    }

    pub fn property<T: TryFrom<OwnedValue>>(&self, call: Call) -> Option<T> {
        self.properties([call]).pop()?
    }

    pub fn children(&self, object: &Object) -> Option<Vec<Object>> {
        self.one(object.call(ACCESSIBLE, "GetChildren", &()))
    }
}
