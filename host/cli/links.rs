//! `--follow-links`, for the commands that install from a folder.

use nocturn_packages::skill::Links;

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct LinksFlag {
    /// Copy what symlinks point to, even outside the folder
    #[arg(long)]
    follow_links: bool,
}

impl From<LinksFlag> for Links {
    fn from(flag: LinksFlag) -> Self {
        if flag.follow_links {
            Self::Anywhere
        } else {
            Self::Inside
        }
    }
}
