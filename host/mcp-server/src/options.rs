//! What the person who starts a server decides about it.

use nocturn_runtime::ToolChoice;

/// A server's options.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
#[group(id = "mcp_options")]
pub struct Options {
    /// Offer only these tools to the client and its scripts; a trailing * matches a prefix
    #[arg(long, value_name = "TOOL,…", value_delimiter = ',')]
    pub tools: Option<Vec<String>>,
    /// Show the model only the tools that run code and skills; its scripts keep every tool
    #[arg(long)]
    pub code_mode: bool,
    /// Never let the client answer the gate's questions, even if it offers to ask you
    #[arg(long)]
    pub no_elicitation: bool,
    /// Simulate the changes of each code_run and skill_run, and ask you once, with a diff, before applying them
    #[arg(long)]
    pub preview: bool,
    /// Whether previewed changes are applied without a question, if rules and grants cover them.
    #[arg(skip)]
    pub yes: bool,
}

impl Options {
    pub(crate) fn choice(&self) -> ToolChoice {
        ToolChoice {
            tools: self.tools.clone(),
            code_mode: self.code_mode,
            previewed: if self.preview { &["code_run", "skill_run"] } else { &[] },
            yes: self.yes,
        }
    }
}
