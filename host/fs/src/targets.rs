//! What to put to the gate for a change: the real path, with every other name that symlinks give it.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use nocturn_gate::{Aliases, Change, Links, MoveTarget, PathRule, RelativePath, TreeTarget, WriteTarget};
use nocturn_support::lock;
use nocturn_support::text::escape_line;
use nocturn_tool::{Code, ToolError};

use crate::{Last, Reader};

/// A scan of this few entries is made again for every change.
const SMALL_SCAN: u32 = 64;
/// A larger one is reused for this long for each entry, which keeps scanning to a few percent of a busy host's time.
const REUSE_PER_ENTRY: Duration = Duration::from_micros(50);
/// A read costs less than even a small scan, so one run's reads reuse a scan for this many times as long as it took.
const REUSE_FOR_READS: u32 = 30;

/// The links that the rules named when they were last looked for.
#[derive(Debug)]
pub(crate) struct LinkScan {
    links: Arc<Links>,
    /// Whether making it again is brief work.
    is_small: bool,
    good_until: Instant,
    /// The run that it was made for, whose reads go by it for longer, and until when.
    for_reads: (String, Instant),
}

/// What the links are wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Changing,
    Reading,
}

impl LinkScan {
    fn is_good(&self, purpose: Purpose, run: &str) -> bool {
        let (now, (own_run, until)) = (Instant::now(), &self.for_reads);
        now < self.good_until || purpose == Purpose::Reading && own_run == run && now < *until
    }
}

impl Reader {
    /// The target of writing or removing the path that a guest wrote.
    pub fn write_target(&self, written: &str, last: Last) -> Result<WriteTarget, ToolError> {
        let (path, links) = self.resolve_to_change(written, last)?;
        Ok(self.target(path, &links))
    }

    /// The real path, and what gives other names to it and to all that is below it.
    pub fn resolve_to_change(&self, written: &str, last: Last) -> Result<(RelativePath, Vec<Arc<Links>>), ToolError> {
        let (path, followed) = self.resolve_entry(written, last)?;
        Ok((path, vec![followed, self.named_links(Purpose::Changing)]))
    }

    /// The target of changing a real path.
    pub fn target(&self, path: RelativePath, links: &[Arc<Links>]) -> WriteTarget {
        WriteTarget {
            root: self.root().id().clone(),
            aliases: Aliases::of(&path, links),
            path,
            change: Change::Write,
        }
    }

    /// The target of removing a path and all that is below it.
    pub fn tree_target(&self, written: &str) -> Result<TreeTarget, ToolError> {
        let (top, links) = self.resolve_to_change(written, Last::Keep)?;
        Ok(TreeTarget {
            root: self.root().id().clone(),
            subtree: self.subtree_to_remove(&top)?,
            top,
            links,
        })
    }

    /// The target of a move, in the same way.
    pub fn move_target(&self, from: &str, written_to: &str) -> Result<MoveTarget, ToolError> {
        let (from, to_source) = self.resolve_entry(from, Last::Keep)?;
        let (to, to_destination) = self.resolve_entry(written_to, Last::Keep)?;
        if to != from && to.moved(&from, &from).is_some() {
            return Err(Code::InvalidArgs.because("nothing can be moved into itself"));
        }
        if written_to.ends_with('/') && self.metadata(&from)?.is_some_and(|source| !source.kind.is_dir()) {
            return Err(Code::InvalidArgs.because("`to` ends in /, so it names a folder; add the file's new name"));
        }
        Ok(MoveTarget {
            root: self.root().id().clone(),
            subtree: self.subtree_to_move(&from)?,
            links: vec![to_source, to_destination, self.named_links(Purpose::Changing)],
            from,
            to,
        })
    }

    /// Resolves the path of something that is to be changed, which the root itself cannot be.
    fn resolve_entry(&self, written: &str, last: Last) -> Result<(RelativePath, Arc<Links>), ToolError> {
        let (path, links) = self.resolve_with_links(written, last)?;
        if path.is_root() {
            return Err(Code::InvalidArgs.because("the path names the root, which cannot be changed"));
        }
        if self.root().folders().is_some_and(|folders| folders.is_top(&path)) {
            let name = escape_line(path.as_str());
            return Err(Code::InvalidArgs.because(format!(
                "{name} is an added folder, and only what is in it can be changed"
            )));
        }
        Ok((path, links))
    }

    /// The real path, with each spelling that it had on the way.
    pub(crate) fn resolve_with_links(
        &self,
        written: &str,
        last: Last,
    ) -> Result<(RelativePath, Arc<Links>), ToolError> {
        let mut spellings = Vec::new();
        let path = self.resolve_noting(written, last, &mut |link, rest| {
            let step = |path: RelativePath, part: &String| {
                if part == ".." {
                    Some(path.split()?.0)
                } else {
                    path.join(part)
                }
            };
            spellings.extend(rest.iter().rev().try_fold(link.clone(), step));
        })?;
        let mut links = self.root().folders().cloned().map(Links::among).unwrap_or_default();
        spellings
            .into_iter()
            .for_each(|spelling| links.add_name(spelling, path.clone()));
        Ok((path, Arc::new(links)))
    }

    /// Whether a read may have to look through many entries for the symlinks that the rules name, or wait for one that is
    /// looking.
    pub(crate) fn needs_long_scan(&self) -> bool {
        let is_good = |scan: &LinkScan| scan.is_small || scan.is_good(Purpose::Reading, self.view().run());
        let has_scan = || {
            self.root()
                .last_scan
                .try_lock()
                .is_ok_and(|last| last.as_ref().is_some_and(is_good))
        };
        !self.view().path_rules().is_empty() && !has_scan()
    }

    /// The symlinks that the rules name.
    pub(crate) fn named_links(&self, purpose: Purpose) -> Arc<Links> {
        let (rules, run) = (self.view().path_rules(), self.view().run());
        if rules.is_empty() {
            return Arc::default();
        }
        let mut last = lock(&self.root().last_scan);
        if let Some(scan) = last.as_ref().filter(|scan| scan.is_good(purpose, run)) {
            return scan.links.clone();
        }
        // No guest can change a link that a rule names, so a preview has the same ones as the disk.
        let (mut links, start) = (Links::default(), Instant::now());
        let entries = self.on_disk().map_or(0, |on_disk| on_disk.scan(&rules, &mut links));
        let scan = LinkScan {
            links: Arc::new(links),
            is_small: entries <= SMALL_SCAN,
            good_until: Instant::now() + REUSE_PER_ENTRY * entries.saturating_sub(SMALL_SCAN),
            for_reads: (run.to_owned(), Instant::now() + start.elapsed() * REUSE_FOR_READS),
        };
        last.insert(scan).links.clone()
    }

    /// Adds the symlinks that `rules` name to `links` in one walk, and returns how many entries it looked at.
    fn scan(&self, rules: &[PathRule], links: &mut Links) -> u32 {
        let all: Vec<_> = rules.iter().enumerate().collect();
        // Each folder by the name that rules would have for it, by its real path, and with the rules that look into it.
        let mut folders = vec![(RelativePath::default(), RelativePath::default(), all)];
        let mut entered = HashSet::new();
        let mut count = 0_u32;
        while let Some((folder_name, folder, rules)) = folders.pop() {
            // Whatever is in a folder that cannot be listed is still ruled on by the names that a guest writes.
            for (path, kind) in self.entries(&folder).into_iter().flatten().flatten() {
                count = count.saturating_add(1);
                let Some(name) = path.moved(&folder, &folder_name).filter(|_| !kind.is_file()) else {
                    continue;
                };
                let mut inside = rules.clone();
                let mut real = path;
                if !kind.is_dir() {
                    inside.retain(|(_, rule)| kind.is_symlink() && rule.names(&name));
                    if inside.is_empty() {
                        continue;
                    }
                    let Some(target) = self.link_target(&real, &mut |link, _| {
                        inside.iter().for_each(|(_, rule)| links.add_needed(link.clone(), rule));
                    }) else {
                        continue;
                    };
                    links.add_name(name.clone(), target.clone());
                    real = target;
                }
                inside.retain(|(number, rule)| {
                    rule.could_name_inside(&name) && (kind.is_dir() || entered.insert((*number, real.clone())))
                });
                if !inside.is_empty() {
                    folders.push((name, real, inside));
                }
            }
        }
        count
    }

    /// Where in the root the symlink at `link` ends, even by way of a place outside it.
    fn link_target(
        &self,
        link: &RelativePath,
        on_link: &mut dyn FnMut(&RelativePath, &[String]),
    ) -> Option<RelativePath> {
        self.resolve_noting(link.as_str(), Last::Follow, on_link)
            .ok()
            .or_else(|| {
                let folders = self.root().folders()?;
                let real = folders.location_of(link).canonicalize().ok()?;
                folders.names_of(&real).next()
            })
    }
}
