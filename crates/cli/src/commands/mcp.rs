//! `clicker mcp`: the engine's tools over standard input and output. Nothing else may be printed there.

use std::path::PathBuf;
use std::sync::Arc;

use clicker_desktop::{KillSwitch, Stop};
use clicker_engine::tools::{Actor, Part, Remote, Reply, Setup, Tools, catalog};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::{Mutex, Notify};

use crate::exit::{Exit, Result};
use crate::setup::{Acting, Common};
use crate::terminal::say;

const WITHHELD: &str = "The reply was withheld, because the guard could not screen it. Tell the user.";

#[derive(clap::Args)]
pub struct Args {
    /// Offer the tools that use the real mouse and keyboard. To stop them, push the pointer into the top-left corner
    #[arg(long)]
    act: bool,
    /// A folder that read_image may read from. Without one it reads nothing
    #[arg(long, value_name = "DIR")]
    root: Vec<PathBuf>,
}

pub fn run(args: Args, common: &Common) -> Result {
    let (engine, address) = (common.engine()?, common.address()?);
    let (kill, remote, interrupted) = (KillSwitch::new(), Remote::default(), Arc::new(Notify::new()));
    let (tripped, woken, bar) = (kill.clone(), interrupted.clone(), remote.clone());
    ctrlc::set_handler(move || {
        tripped.trip(Stop::Interrupt);
        woken.notify_one();
    })?;
    let acting = args.act.then(|| Acting::start(address.clone(), kill.clone(), move |pressed| bar.press(pressed)));
    let actor = acting.transpose()?.map(|acting| Arc::new(acting) as Arc<dyn Actor>);
    let setup = Setup { address, window: common.window.clone(), roots: args.root, actor, remote };
    let tools = Arc::new(Mutex::new(Tools::new(engine, setup)?));

    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let served = runtime.block_on(async {
        let server = Server { tools: tools.clone(), act: args.act };
        let serving =
            async { Ok(server.serve(rmcp::transport::stdio()).await?.waiting().await.map(|_| Exit::Success)?) };
        tokio::select! { served = serving => served, () = interrupted.notified() => Ok(Exit::Aborted) }
    });
    // A client that has gone leaves no input running behind it.
    kill.trip(Stop::Interrupt);
    // Reading standard input cannot be interrupted, so it is not waited for.
    runtime.shutdown_background();
    tools.blocking_lock().finish().unwrap_or_else(|error| say(format_args!("note: {error}")));
    served
}

struct Server {
    /// This lock is fair, so calls are carried out one at a time and in order.
    tools: Arc<Mutex<Tools>>,
    act: bool,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("clicker", env!("CARGO_PKG_VERSION")))
            .with_instructions(catalog::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        let listed = |tool: catalog::Tool| {
            // With input allowed, a screenshot may scroll.
            let is_read_only = tool.only_looks && !(self.act && tool.name == "screenshot");
            let hints = ToolAnnotations::new().read_only(is_read_only).destructive(!tool.only_looks);
            Tool::new(tool.name, tool.description, tool.schema).annotate(hints)
        };
        Ok(ListToolsResult::with_all_items(catalog::tools(self.act).into_iter().map(listed).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        let client = context.client_info().map_or_else(|| "a client".into(), |client| client.name);
        let (mut tools, cancel) = (self.tools.clone().lock_owned().await, KillSwitch::new());
        let (arguments, cancelled) = (request.arguments.unwrap_or_default().into(), cancel.clone());
        let work =
            tokio::task::spawn_blocking(move || result(tools.call(&client, &request.name, arguments, &cancelled)));
        let done = context.ct.run_until_cancelled(work).await;
        cancel.trip(Stop::Interrupt);
        // A panic's message could quote the screen, so it is not passed on.
        let result = done
            .and_then(|done| done.ok())
            .ok_or_else(|| ErrorData::internal_error("the call did not finish", None))?;
        Ok(result.into())
    }
}

/// The only way that a result is made, and it takes only what the guard has passed.
fn result(Reply { parts, is_refusal }: Reply) -> CallToolResult {
    let block = |part| match part {
        Part::Text(text) => ContentBlock::text(text.as_str().map_or_else(|| text.to_string(), str::to_owned)),
        Part::Picture(picture) => ContentBlock::image(picture.png_base64().into_inner(), "image/png"),
    };
    match parts.into_iter().map(block).collect::<Vec<_>>() {
        blocks if blocks.is_empty() => CallToolResult::error(vec![ContentBlock::text(WITHHELD)]),
        blocks if is_refusal => CallToolResult::error(blocks),
        blocks => CallToolResult::success(blocks),
    }
}
