//! Which folders a guest sees: the root, those that are added to it, and a program's own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use nocturn_fs::Root;
use nocturn_gate::{AddedFolder, RelativePath, RootId};
use nocturn_support::layout::{MNT, exposed};
use nocturn_support::text::escape_line;
use nocturn_tool::ToolError;
use serde::Deserialize;

/// An entry of `[dirs]`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DirSettings {
    pub path: PathBuf,
    #[serde(default)]
    read_only: bool,
}

/// A folder to add to the root, written `[NAME=]DIR[:ro]`.
#[derive(Clone, Debug)]
pub struct AddDir {
    name: Option<String>,
    settings: DirSettings,
}

impl FromStr for AddDir {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = text.split_once('=').filter(|(name, _)| !name.contains('/'));
        let rest = named.map_or(text, |(_, rest)| rest);
        let read_only = rest.rsplit_once(':').filter(|(_, end)| end.eq_ignore_ascii_case("ro"));
        let path = read_only.map_or(rest, |(path, _)| path);
        if path.is_empty() {
            return Err("write it as [NAME=]DIR[:ro]");
        }
        Ok(Self {
            name: named.map(|(name, _)| name.to_owned()),
            settings: DirSettings {
                path: path.into(),
                read_only: read_only.is_some(),
            },
        })
    }
}

/// Opens the root of the file tools: `chosen`, or else the workspace's `mnt/`. A flag replaces the setting of its name.
pub(crate) fn open_root(
    workspace: &Path,
    chosen: Option<&Path>,
    mut dirs: BTreeMap<String, DirSettings>,
    flags: Vec<AddDir>,
) -> Result<Root, ToolError> {
    let own = workspace.join(MNT);
    let named = chosen.unwrap_or(&own);
    let refused = |why: String| ToolError::usage(format!("cannot root the file tools at {}: {why}", named.display()));
    let folder = locate(workspace, named).map_err(refused)?;
    dirs.extend(by_name(flags)?);
    let added = dirs.into_iter().map(|(name, settings)| {
        added_folder(workspace, &folder, &name, &settings).map_err(|why| {
            let path = settings.path.display();
            ToolError::usage(format!("cannot add {path} as `{}`: {why}", escape_line(&name)))
        })
    });
    let added = added.collect::<Result<_, _>>()?;
    // The workspace's own root has a name that survives moving the workspace, and its grants with it.
    let name = if folder == own {
        MNT.into()
    } else {
        folder.to_string_lossy()
    };
    Root::open_ambient_with(&folder, RootId::named(&name), added).map_err(|error| refused(error.to_string()))
}

/// Opens the folder that a program is to see as `/code`.
pub(crate) fn open_code(workspace: &Path, folder: &Path) -> Result<Root, ToolError> {
    let open = |real: PathBuf| Root::open_ambient(&real, RootId::Program).map_err(|error| error.to_string());
    let opened = locate(workspace, folder).and_then(open);
    opened.map_err(|why| ToolError::usage(format!("cannot use {} as /code: {why}", folder.display())))
}

/// A warning, if the whole of `root` lies in a read-only folder.
pub(crate) fn read_only_warning(root: &Root) -> Option<String> {
    let name = &root.folders()?.read_only_folder(&RelativePath::default())?.name;
    let name = escape_line(name.as_str());
    Some(format!(
        "the root is inside the read-only folder {name}, so nothing in it can be changed"
    ))
}

fn by_name(flags: Vec<AddDir>) -> Result<BTreeMap<String, DirSettings>, ToolError> {
    let mut named = BTreeMap::new();
    for AddDir { name, settings } in flags {
        let last = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
        let own = || last(&settings.path).or_else(|| last(&settings.path.canonicalize().ok()?));
        let name = name.or_else(own).unwrap_or_default();
        if named
            .insert(name.clone(), settings.clone())
            .is_some_and(|other| other != settings)
        {
            let name = escape_line(&name);
            return Err(ToolError::usage(format!(
                "two added folders are named `{name}`; write one as NAME=DIR"
            )));
        }
    }
    Ok(named)
}

fn added_folder(workspace: &Path, root: &Path, name: &str, settings: &DirSettings) -> Result<AddedFolder, String> {
    let location = locate(workspace, &settings.path)?;
    let rename = "give it another name, as in NAME=DIR";
    let path = RelativePath::default().join(name);
    let name = path.ok_or_else(|| format!("that is no name for a folder; {rename}"))?;
    let hidden = root.join(name.as_str());
    if hidden != location && hidden.symlink_metadata().is_ok() {
        return Err(format!("that would hide {}; {rename}", hidden.display()));
    }
    Ok(AddedFolder {
        name,
        location,
        is_read_only: settings.read_only,
    })
}

/// Where a folder really is, if guests may see it.
fn locate(workspace: &Path, named: &Path) -> Result<PathBuf, String> {
    let folder = named.canonicalize().map_err(|error| error.to_string())?;
    if let Some((what, place)) = exposed(workspace, &folder) {
        return Err(format!(
            "that would expose {what}, in {}; choose another folder",
            place.display()
        ));
    }
    if !folder.is_dir() {
        return Err("it is not a folder".to_owned());
    }
    if folder.to_str().is_none() && folder != workspace.join(MNT) {
        return Err("its path is not UTF-8".to_owned());
    }
    Ok(folder)
}
