//! The protocol's methods, each handed to the module that does the work.

use std::sync::{Arc, OnceLock};

use nocturn_gate::{Approver, Caller};
use nocturn_packages::skill::Library;
use nocturn_runtime::Observer;
use nocturn_runtime::ToolChoice;
use nocturn_tool::{Code, ToolError};
use nocturn_workspace::Workspace;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ErrorCode, GetSkillRequestParams, GetSkillResult, Implementation,
    InitializeRequestParams, InitializeResult, ListResourcesResult, ListSkillsResult, ListToolsResult,
    PaginatedRequestParams, ReadResourceDirectoryRequestParams, ReadResourceRequestParams, ReadResourceResponse,
    ServerCapabilities, ServerConfig, SubscriptionFilter, Tool,
};
use rmcp::service::{RequestContext, ServerInitializeError, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use tokio_util::io::InspectReader;

use crate::call::{Calls, finished};
use crate::changes::Changes;
use crate::log::Log;
use crate::stdio::Lines;
use crate::upstream::Upstream;
use crate::{Options, Presence, skills, tools};

const INSTRUCTIONS: &str = "These tools run in a sandbox. Changing a file or reaching a host may need the user's \
    approval, which only the user can give. After a denial, tell the user what it says, and do not look for a way round.";

type Request = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;

/// A workspace's MCP server. Its clones are the same server, so a call that one has suspended can be resumed by another.
#[derive(Clone)]
pub struct Server {
    shared: Arc<Shared>,
    calls: Arc<Calls>,
}

struct Shared {
    workspace: Arc<Workspace>,
    choice: ToolChoice,
    changes: Arc<Changes>,
    upstream: Arc<Upstream>,
    /// That of the one client, if it is served on stdio.
    stdio: OnceLock<Presence>,
}

impl Server {
    /// A server for `workspace`. The gate's questions go to `fallback` when a client cannot ask them.
    pub fn new(workspace: Arc<Workspace>, options: Options, fallback: Arc<dyn Approver>) -> Result<Self, ToolError> {
        let choice = options.choice();
        choice.check(workspace.tools(), &[tools::SKILL_SEARCH])?;
        let log = Log::start().map_err(|error| Code::Failed.because(format!("cannot start the server: {error}")))?;
        choice.warning().into_iter().for_each(|warning| log.warn(warning));
        let log = Arc::new(log);
        let upstream = Upstream::new(workspace.clone(), choice.clone(), log.clone());
        let calls = Calls::new(workspace.clone(), options, fallback, log);
        let shared = Shared {
            changes: Changes::new(workspace.clone()),
            workspace,
            choice,
            upstream,
            stdio: OnceLock::new(),
        };
        Ok(Self {
            shared: Arc::new(shared),
            calls: Arc::new(calls),
        })
    }

    /// The same server for another client, whose calls are made for `caller` and have a mark of their own.
    pub fn for_client(&self, caller: Caller) -> Self {
        Self {
            shared: self.shared.clone(),
            calls: Arc::new(self.calls.of_another(caller)),
        }
    }

    /// Serves one client on this process's stdin and stdout, until it closes stdin.
    pub async fn serve_stdio(self) -> Result<(), ToolError> {
        let failed = |error: &dyn std::fmt::Display| Code::Failed.because(format!("cannot serve the client: {error}"));
        let (stdin, stdout) = rmcp::transport::io::stdio_pipes();
        let mut connected = Some(self.shared.stdio.get_or_init(Presence::default).connect());
        let stdin = InspectReader::new(stdin, move |read| drop(connected.take_if(|_| read.is_empty())));
        match self.serve(Lines::new(stdin, stdout)).await {
            Ok(service) => service.waiting().await.map(drop).map_err(|error| failed(&error)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(failed(&error)),
        }
    }

    /// The extension gives what these two tools do, so it goes when either does.
    fn offers_skills(&self) -> bool {
        [tools::SKILL_LOAD, "skill_read"]
            .iter()
            .all(|tool| self.shared.choice.admits(tool))
    }

    /// Does work that reads the disk, without holding up other calls.
    async fn reading<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Shared) -> T + Send + 'static,
    ) -> Result<T, ErrorData> {
        let shared = self.shared.clone();
        let done = tokio::task::spawn_blocking(move || work(&shared)).await;
        done.map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    async fn with_skills<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Library) -> Result<T, ErrorData> + Send + 'static,
    ) -> Result<T, ErrorData> {
        if !self.offers_skills() {
            return Err(ErrorData::new(
                ErrorCode::METHOD_NOT_FOUND,
                "this server's --tools leaves out skills",
                None,
            ));
        }
        self.reading(|shared| work(shared.workspace.skills())).await?
    }
}

fn cursor(page: &Page) -> Option<&str> {
    page.as_ref()?.cursor.as_deref()
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let tools = ServerCapabilities::builder().enable_tools().enable_tool_list_changed();
        let capabilities = if self.offers_skills() {
            tools
                .enable_resources()
                .enable_resources_list_changed()
                .enable_skills_with_directory_read()
                .build()
        } else {
            tools.build()
        };
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("nocturn", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    /// A client that starts so is told of changes for as long as it stays.
    async fn initialize(
        &self,
        params: InitializeRequestParams,
        request: Request,
    ) -> Result<InitializeResult, ErrorData> {
        let info = self.negotiate_initialize(&params)?;
        let client = request.peer;
        let changes = self.shared.changes.clone();
        let has_resources = self.offers_skills();
        client.set_peer_info(params);
        let mut seen = Some(self.reading(|shared| shared.changes.look()).await?);
        tokio::spawn(async move {
            while !client.is_transport_closed() {
                if changes.poll(&mut seen).await && client.notify_tool_list_changed().await.is_ok() && has_resources {
                    let _ = client.notify_resource_list_changed().await;
                }
            }
        });
        Ok(info)
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        // This comes before the acknowledgement, so no change after that can be missed.
        self.shared.changes.look();
        Some(
            SubscriptionFilter::builder()
                .tools_list_changed()
                .resources_list_changed()
                .build(),
        )
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        let mut seen = self.shared.changes.last_seen();
        loop {
            let has_changed = tokio::select! {
                () = subscription.cancelled() => return Ok(()),
                has_changed = self.shared.changes.poll(&mut seen) => has_changed,
            };
            if has_changed {
                // The sink refuses whichever of these the client did not ask for.
                let _ = subscription.sink().notify_tool_list_changed().await;
                let _ = subscription.sink().notify_resource_list_changed().await;
            }
        }
    }

    /// It is one page, because not every client asks for a second.
    async fn list_tools(&self, page: Page, _: Request) -> Result<ListToolsResult, ErrorData> {
        if cursor(&page).is_some_and(|cursor| !cursor.is_empty()) {
            return Err(ErrorData::invalid_params(
                "this server gives out no cursor for tools",
                None,
            ));
        }
        self.shared.upstream.ask().await;
        self.reading(|shared| ListToolsResult::with_all_items(tools::list(&shared.workspace, &shared.choice)))
            .await
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        tools::outline(name, &self.shared.workspace, &self.shared.choice)
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        mut request: Request,
    ) -> Result<CallToolResponse, ErrorData> {
        if let Some(presence) = self.shared.stdio.get() {
            request.extensions.insert(presence.clone());
        }
        self.shared.upstream.prepare_cage().await;
        if params.name != tools::SKILL_SEARCH || !self.shared.choice.admits(tools::SKILL_LOAD) {
            return self.calls.handle(params, &request).await;
        }
        let args = Value::Object(params.arguments.unwrap_or_default()).to_string();
        self.reading(move |shared| finished(tools::search_skills(&args, shared.workspace.skills())))
            .await
    }

    async fn list_skills(&self, page: Page, _: Request) -> Result<ListSkillsResult, ErrorData> {
        self.with_skills(move |all| skills::list(all, cursor(&page))).await
    }

    async fn get_skill(&self, params: GetSkillRequestParams, _: Request) -> Result<GetSkillResult, ErrorData> {
        self.with_skills(move |all| skills::get(all, &params.uri)).await
    }

    async fn list_resources(&self, page: Page, _: Request) -> Result<ListResourcesResult, ErrorData> {
        self.with_skills(move |all| skills::resources(all, cursor(&page))).await
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        _: Request,
    ) -> Result<ReadResourceResponse, ErrorData> {
        self.with_skills(move |all| skills::read_file(all, &params.uri))
            .await
            .map(Into::into)
    }

    async fn read_resource_directory(
        &self,
        params: ReadResourceDirectoryRequestParams,
        _: Request,
    ) -> Result<ListResourcesResult, ErrorData> {
        self.with_skills(move |all| skills::read_folder(all, &params.uri)).await
    }
}
