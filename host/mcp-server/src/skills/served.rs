//! One skill as resources. A client's URI is only ever looked up among those that were listed, and never becomes a path.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use nocturn_packages::skill::Skill;
use nocturn_support::document::read_bounded;
use nocturn_support::units::Size;
use rmcp::model::{
    self, DIRECTORY_MIME_TYPE, JsonObject, Resource, ResourceContents, SKILL_MD, SkillResource, SkillResources,
};

pub(super) const SCHEME: &str = "skill://";

/// The extension's limits for one skill.
const MOST_FILES: usize = 512;
const LARGEST: Size = Size::mib(16);

const MARKDOWN: &str = "text/markdown";

pub(super) struct Served {
    skill: Skill,
    front_matter: JsonObject,
    main_file: String,
    /// Each file's path and length, by URI.
    files: BTreeMap<String, (String, u64)>,
}

impl Served {
    pub(super) fn of(skill: Skill) -> Option<Self> {
        let front_matter = skill.portable_front_matter().ok()?;
        let main_file = skill.portable_main_file(&front_matter);
        let measured = |path: String| Some((skill.folder.join(&path).metadata().ok()?.len(), path));
        let all = skill.files().ok()?.into_iter().filter_map(measured);
        let all = all.chain([(Size::of(main_file.len()).0, SKILL_MD.to_owned())]);
        let files: BTreeMap<_, _> = all.map(|(length, path)| (uri(&skill, &path), (path, length))).collect();
        let fits = files.len() <= MOST_FILES && files.values().map(|(_, length)| length).sum::<u64>() <= LARGEST.0;
        fits.then_some(Self {
            skill,
            front_matter,
            main_file,
            files,
        })
    }

    /// Its entry, with the digest of every file.
    pub(super) fn entry(&self) -> Option<model::Skill> {
        let digested =
            |(uri, (path, _)): (&String, &(String, u64))| Some(SkillResource::from_bytes(uri, &self.bytes(path)?));
        let files = SkillResources::Files(self.files.iter().map(digested).collect::<Option<_>>()?);
        let front_matter = serde_json::from_value(self.front_matter.clone().into()).ok()?;
        Some(model::Skill::new(uri(&self.skill, SKILL_MD), front_matter, files)).filter(|it| it.validate().is_ok())
    }

    pub(super) fn main_resource(&self) -> Resource {
        Resource::new(uri(&self.skill, SKILL_MD), self.skill.document.name.to_string())
            .with_description(self.skill.portable_description())
            .with_mime_type(MARKDOWN)
            .with_size(Size::of(self.main_file.len()).0)
    }

    pub(super) fn contents(&self, uri: &str) -> Option<ResourceContents> {
        let (path, _) = self.files.get(uri)?;
        Some(match String::from_utf8(self.bytes(path)?) {
            Ok(text) if path.ends_with(".md") => ResourceContents::text(text, uri).with_mime_type(MARKDOWN),
            Ok(text) => ResourceContents::text(text, uri).with_mime_type("text/plain"),
            Err(error) => ResourceContents::blob(BASE64_STANDARD.encode(error.as_bytes()), uri),
        })
    }

    /// What is directly in the folder at `uri`.
    pub(super) fn children(&self, uri: &str) -> Vec<Resource> {
        let folder = format!("{}/", uri.trim_end_matches('/'));
        let child = |(uri, (path, length)): (&String, &(String, u64))| {
            let below = uri.strip_prefix(&folder)?;
            let name = path.rsplit('/').nth(below.matches('/').count())?;
            Some(match below.split_once('/') {
                Some((inner, _)) => Resource::new(format!("{folder}{inner}"), name).with_mime_type(DIRECTORY_MIME_TYPE),
                None if path == SKILL_MD => self.main_resource(),
                None => Resource::new(uri, name).with_size(*length),
            })
        };
        let mut children: Vec<_> = self.files.iter().filter_map(child).collect();
        children.dedup();
        children
    }

    fn bytes(&self, path: &str) -> Option<Vec<u8>> {
        if path == SKILL_MD {
            return Some(self.main_file.clone().into_bytes());
        }
        read_bounded(&self.skill.folder.join(path), LARGEST).ok()
    }
}

fn uri(skill: &Skill, path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte);
    let encoded = |byte| {
        if is_plain(byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    format!(
        "{SCHEME}{}/{}",
        skill.document.name,
        path.bytes().map(encoded).collect::<String>()
    )
}
