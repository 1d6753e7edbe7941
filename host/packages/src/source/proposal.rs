//! What `sync` and `update` would install for the entries of a lock, fetched and checked but not yet agreed to.

use std::path::Path;
use std::rc::Rc;

use nocturn_gate::Grant;
use nocturn_runtime::Session;
use nocturn_support::text::escape_line;
use nocturn_tool::ToolError;

use super::fetched::folder_of;
use super::snapshot::Snapshot;
use super::{Entry, Fetched, Fetcher, FileChanges, Kind, Lock, Source};
use crate::Installer;
use crate::plugin::{self, Installation};
use crate::skill::{self, Found, SkillName, Skipped, Survey};

/// Something that can be installed.
#[derive(Debug)]
pub enum Candidate {
    /// A plugin.
    Plugin(Box<Installation>),
    /// A skill.
    Skill(Box<Found>),
}

/// One install that waits for the user's consent.
#[derive(Debug)]
pub struct Proposal {
    /// What the lock would say of it.
    pub entry: Entry,
    /// What it is.
    pub candidate: Candidate,
    _fetched: Rc<Fetched>,
}

/// What an update finds for one entry.
#[derive(Debug)]
pub enum Update {
    /// It is from an archive, which has only one version.
    Pinned,
    /// Its source has the files that are installed.
    Current,
    /// Its source has other files.
    Available(Box<Proposal>),
}

impl Proposal {
    /// What the workspace needs in order to have exactly the entries of `lock`. One that cannot be had fails them all.
    pub async fn to_sync(fetcher: Fetcher<'_>, session: &Session, lock: &Lock) -> Result<Vec<Self>, ToolError> {
        let own = Lock::of(fetcher.installer)?;
        let mut sources = Sources::new(fetcher);
        let mut proposals = Vec::new();
        for locked in &lock.installs {
            // The source counts too, since it is where the next update comes from.
            let is_recorded = own
                .find(locked.kind, &locked.name)
                .is_some_and(|it| it.source == locked.source);
            if is_recorded && locked.is_installed(fetcher.installer) {
                continue;
            }
            let checked = async {
                let proposal = sources.propose(locked, &locked.source).await?;
                proposal.ensure_is(locked)?;
                proposal.check(session).await.map(|()| proposal)
            };
            let context = format!("{locked} cannot be installed, so nothing was changed");
            proposals.push(checked.await.map_err(|error| error.context(&context))?);
        }
        Ok(proposals)
    }

    /// What the sources of `entries` have now, in their order. One that fails does not stop the rest.
    pub async fn to_update(
        fetcher: Fetcher<'_>,
        session: &Session,
        entries: &[&Entry],
    ) -> Vec<Result<Update, ToolError>> {
        let mut sources = Sources::new(fetcher);
        let mut updates = Vec::new();
        for locked in entries {
            let update = sources.update(session, locked).await;
            updates.push(update.map_err(|error| error.context(&format!("{locked} cannot be updated"))));
        }
        updates
    }

    /// What it gains and what it loses beside what is installed, each in words. It gains all if that is nothing.
    pub fn permission_changes(&self, installer: &Installer) -> [Vec<String>; 2] {
        let Entry { name, permissions, .. } = &self.entry;
        let previous = match &self.candidate {
            Candidate::Plugin(plan) => plan.previous.clone(),
            Candidate::Skill(_) => {
                let installed = installer.skills.get(name).ok().filter(|skill| skill.plugin.is_none());
                installed.map(|skill| Entry::permissions_of_skill(&skill.document))
            }
        };
        let previous = previous.unwrap_or_default();
        [
            self.entry.kind.beyond(permissions, &previous),
            self.entry.kind.beyond(&previous, permissions),
        ]
    }

    /// How its files differ from those that are installed.
    pub fn file_changes(&self, installer: &Installer) -> Result<FileChanges, ToolError> {
        let files = match &self.candidate {
            Candidate::Plugin(plan) => Snapshot::of_plugin(plan)?,
            Candidate::Skill(skill) => Snapshot::of_skill(skill)?,
        };
        Ok(files.changes_from(&self.entry.installed_files(installer)?))
    }

    /// Whether something of its kind and name is installed.
    pub fn replaces(&self, installer: &Installer) -> bool {
        self.entry.home(installer).exists()
    }

    /// Installs it, and returns the grants that were dropped.
    pub fn install(self, installer: &Installer) -> Result<Vec<Grant>, ToolError> {
        // Installing the same files again would drop a skill's grants.
        if self.entry.is_installed(installer) {
            return self.entry.record_if_installed(installer).map(|()| Vec::new());
        }
        let installed = match self.candidate {
            Candidate::Plugin(plan) => plan.install(installer),
            Candidate::Skill(skill) => skill::install_one(installer, &skill),
        };
        installed.map_err(|error| error.context(&format!("{} was not installed", self.entry)))
    }

    fn ensure_is(&self, locked: &Entry) -> Result<(), ToolError> {
        let Entry {
            digest, permissions, ..
        } = &self.entry;
        if *digest != locked.digest {
            return Err(ToolError::failed(format!(
                "its content has the digest {digest}, and the lock has {}",
                locked.digest
            )));
        }
        // Whoever has read the lock relies on these.
        let extra = locked.kind.beyond(permissions, &locked.permissions);
        if !extra.is_empty() {
            return Err(ToolError::failed(format!(
                "it asks for more than the lock says: {}",
                extra.join(", ")
            )));
        }
        Ok(())
    }

    async fn check(&self, session: &Session) -> Result<(), ToolError> {
        match &self.candidate {
            Candidate::Plugin(plan) => plugin::check(session, &plan.package).await.map(drop),
            Candidate::Skill(_) => Ok(()),
        }
    }
}

/// The sources of one command. Each is fetched and searched once, however many entries come from it.
struct Sources<'a> {
    fetcher: Fetcher<'a>,
    known: Vec<Known>,
}

struct Known {
    asked_for: Source,
    fetched: Result<Rc<Fetched>, ToolError>,
    /// Its skills that have not been proposed yet, once one has been.
    skills: Option<Survey>,
}

impl<'a> Sources<'a> {
    fn new(fetcher: Fetcher<'a>) -> Self {
        Self {
            fetcher,
            known: Vec::new(),
        }
    }

    async fn update(&mut self, session: &Session, locked: &Entry) -> Result<Update, ToolError> {
        if locked.source.sha256.is_some() {
            return Ok(Update::Pinned);
        }
        let installer = self.fetcher.installer;
        let latest = Source {
            commit: None,
            ..locked.source.clone()
        };
        let proposal = self.propose(locked, &latest).await?;
        if !proposal.entry.is_installed(installer) {
            proposal.check(session).await?;
            return Ok(Update::Available(Box::new(proposal)));
        }
        // The old commit may be gone, and the new one has the same files.
        if proposal.entry.source != locked.source
            || proposal.entry.digest != locked.digest
            || proposal.entry.folder != locked.folder
        {
            proposal.entry.record_if_installed(installer)?;
        }
        Ok(Update::Current)
    }

    /// What `source` has of the kind and name of `locked`.
    async fn propose(&mut self, locked: &Entry, source: &Source) -> Result<Proposal, ToolError> {
        let installer = self.fetcher.installer;
        if !self.known.iter().any(|known| known.asked_for == *source) {
            self.known.push(Known {
                asked_for: source.clone(),
                fetched: self.fetcher.fetch(source).await.map(Rc::new),
                skills: None,
            });
        }
        let gone = || ToolError::failed(format!("{} has no {} of that name", source.url, locked.kind));
        let known = self
            .known
            .iter_mut()
            .find(|known| known.asked_for == *source)
            .ok_or_else(gone)?;
        let fetched = known.fetched.clone()?;
        let (entry, candidate) = match locked.kind {
            Kind::Plugin => {
                let plan = fetched.plugin(installer)?;
                (plan.locked.clone(), Candidate::Plugin(Box::new(plan)))
            }
            Kind::Skill => {
                let survey = match &mut known.skills {
                    Some(survey) => survey,
                    unknown => unknown.insert(fetched.survey(installer)?),
                };
                let mut skill = take_skill(survey, locked)?.ok_or_else(gone)?;
                fetched.pin(&mut skill)?;
                (skill.locked.clone(), Candidate::Skill(Box::new(skill)))
            }
        };
        Ok(Proposal {
            entry: entry.filter(|entry| entry.name == locked.name).ok_or_else(gone)?,
            candidate,
            _fetched: fetched,
        })
    }
}

/// The skill in the folder that `locked` came from, under the name that it has here. If it has moved, its name finds it.
fn take_skill(survey: &mut Survey, locked: &Entry) -> Result<Option<Found>, ToolError> {
    let is_its_file = |main: &Path| locked.folder == Some(folder_of(main));
    let in_place = survey.found.iter().position(|skill| is_its_file(&skill.path));
    let unreadable = survey
        .skipped
        .iter()
        .find(|it| is_its_file(it.path.as_ref()) && skill::is_main(it.path.as_ref()));
    if let (None, Some(Skipped { path, reason })) = (in_place, unreadable) {
        return Err(ToolError::failed(escape_line(&format!("{path} is skipped: {reason}"))));
    }
    let by_name = || {
        survey
            .found
            .iter()
            .position(|skill| *skill.document.name == *locked.name)
    };
    let Some(position) = in_place.or_else(by_name) else {
        return Ok(None);
    };
    let mut skill = survey.found.swap_remove(position);
    skill.document.name = SkillName::normalised(&locked.name);
    Ok(Some(skill))
}
