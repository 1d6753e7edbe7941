//! What the commands that install from a URL share: the flags, the fetch, and how a source is put in words.

use std::path::Path;

use nocturn_packages::skill::Links;
use nocturn_packages::source::{Address, Fetched, Fetcher, Lock, Origin, Reference, Sha256, Source, Subfolder};
use nocturn_workspace::Workspace;

use crate::exit::Stop;
use crate::{interrupt, terminal};

#[derive(Debug, clap::Args)]
pub struct SourceFlags {
    /// The branch, tag or commit of a git URL [default: its default branch]
    #[arg(long = "ref", value_name = "REF")]
    reference: Option<Reference>,
    /// The folder to install from, inside a repository or an archive
    #[arg(long, value_name = "DIR")]
    path: Option<Subfolder>,
    /// The digest that an archive must have
    #[arg(long, value_name = "DIGEST")]
    sha256: Option<Sha256>,
}

impl SourceFlags {
    /// The source that an install's `argument` names, or `None` if that is a folder.
    pub fn of(self, argument: &Path, link: bool, links: Links) -> Result<Option<Source>, Stop> {
        let Self {
            reference,
            path,
            sha256,
        } = self;
        match Address::in_argument(argument).transpose().map_err(Stop::usage)? {
            None if reference.is_some() || path.is_some() || sha256.is_some() => Err(Stop::usage(
                "--ref, --path and --sha256 are for a URL; for a repository on this machine, write file:///ITS/PATH",
            )),
            None => Ok(None),
            Some(_) if link || links == Links::Anywhere => Err(Stop::usage(
                "--link and --follow-links are for a folder, and this is a URL",
            )),
            Some(url) => Ok(Some(Source {
                url,
                reference,
                path: path.unwrap_or_default(),
                commit: None,
                sha256,
            })),
        }
    }
}

/// One that shows its progress on the terminal.
pub fn fetcher(workspace: &Workspace) -> Result<Fetcher<'_>, Stop> {
    interrupt::also_on_termination()?;
    Ok(Fetcher {
        installer: workspace.installer(),
        network: &workspace.runtime().world.network,
        report: &terminal::show_fetching,
    })
}

/// Fetches `source`, if there is one.
pub async fn fetch(source: Option<Source>, workspace: &Workspace) -> Result<Option<Fetched>, Stop> {
    Ok(match source {
        Some(source) => Some(fetcher(workspace)?.fetch(&source).await?),
        None => None,
    })
}

/// The workspace's lock, for a command that can do without it.
pub fn lock_or_warn(workspace: &Workspace) -> Lock {
    let lock = Lock::of(workspace.installer());
    lock.inspect_err(|error| terminal::warn(&error.message))
        .unwrap_or_default()
}

pub fn in_brief(Origin { source, modified }: &Origin) -> String {
    source.in_brief() + if *modified { " (modified)" } else { "" }
}

pub fn in_full(Origin { source, modified }: &Origin) -> String {
    let note = "; the installed files differ from it, and `nocturn sync` restores them";
    source.to_string() + if *modified { note } else { "" }
}
