//! Which of a skill's files are scripts, how its instructions may name one, and whether each can run here.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use nocturn_python::Package;
use nocturn_runtime::{Language, Script};
use nocturn_support::document::read_bounded;
use serde::Serialize;

use crate::python::Packages;

/// The words with which instructions start a script.
const LAUNCHERS: [&str; 10] = [
    "bun", "deno", "node", "npx", "python", "python3", "run", "ts-node", "tsx", "uv",
];
const SHELLS: [&str; 5] = ["bash", "bat", "ps1", "sh", "zsh"];

/// What a script is run by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Source(Language),
    Wasm,
    Shell,
}

impl Kind {
    pub(super) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "wasm" | "wat" => Some(Self::Wasm),
            extension if SHELLS.contains(&extension) => Some(Self::Shell),
            _ => Language::of_file(path).map(Self::Source),
        }
    }

    /// By the extension of the skill's `path`, or else by the first line of the file, which is at `real`.
    pub(super) fn of_file(path: &str, real: &Path) -> Option<Self> {
        if Path::new(path).extension().is_some() {
            return Self::of(Path::new(path));
        }
        let mut start = Vec::new();
        File::open(real).ok()?.take(200).read_to_end(&mut start).ok()?;
        let start = String::from_utf8_lossy(&start);
        start
            .lines()
            .next()?
            .strip_prefix("#!")?
            .split(['/', ' '])
            .find_map(|word| match word {
                "node" => Some(Self::Source(Language::JavaScript)),
                _ if word.starts_with("python") => Some(Self::Source(Language::Python)),
                _ => SHELLS.contains(&word).then_some(Self::Shell),
            })
    }
}

pub(super) const NO_SHELL: &str = "it is a shell script, which needs an interpreter outside the sandbox";

/// A script as a command line names it.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Named {
    /// One of the skill's files, unless none fits.
    pub path: String,
    /// The package that it is in, if it was named with `-m`.
    pub package: Option<String>,
    pub args: Vec<String>,
}

impl Named {
    /// `script` is one of `files`, or else the start of a command such as `python -m scripts.a`, which goes on in `args`.
    pub(super) fn among(files: &[String], script: &str, args: Vec<String>) -> Self {
        // Instructions often put the skill's own folder in front, in one way or another.
        let file = |path: &str| {
            let fits = |file: &&String| {
                path.strip_suffix(file.as_str())
                    .is_some_and(|it| it.is_empty() || it.ends_with('/'))
            };
            files.iter().filter(fits).max_by_key(|file| file.len()).cloned()
        };
        let whole = file(script).filter(|path| !script.strip_suffix(path).unwrap_or_default().contains(' '));
        let start = whole.map_or_else(
            || shlex::split(script).unwrap_or_else(|| vec![script.to_owned()]),
            |path| vec![path],
        );
        let mut words = start.into_iter().chain(args).collect::<Vec<_>>();
        // The launcher's own words and options come before the script.
        let is_launched = words.first().is_some_and(|word| LAUNCHERS.contains(&word.as_str()));
        let is_script = |word: &String| word == "-m" || file(word).is_some() || Kind::of(Path::new(word)).is_some();
        words.drain(..words.iter().position(is_script).filter(|_| is_launched).unwrap_or(0));
        let mut words = words.into_iter();
        let first = words.next().unwrap_or_default();
        if first != "-m" {
            return Self {
                path: file(&first).unwrap_or(first),
                package: None,
                args: words.collect(),
            };
        }
        let stem = words.next().unwrap_or_default().replace('.', "/");
        let path = Some(format!("{stem}/__main__.py"))
            .filter(|it| files.contains(it))
            .unwrap_or(stem + ".py");
        let package = path.rsplit_once('/').unwrap_or_default().0.replace('/', ".");
        Self {
            path,
            package: Some(package),
            args: words.collect(),
        }
    }
}

/// One of a skill's scripts, and what stands in its way.
#[derive(Debug, Serialize)]
pub struct ScriptStatus {
    /// Its path in the skill.
    pub path: String,
    /// Empty if it can run here.
    pub obstacles: Vec<String>,
}

/// The scripts among `files`, each of which is its path in the skill and where it really is. `cage` is `None` if it has
/// every base tool.
pub(super) fn statuses(
    files: &[(String, PathBuf)],
    cage: Option<&BTreeSet<String>>,
    packages: &Packages,
) -> Vec<ScriptStatus> {
    let mut own = OwnModules::new();
    for (path, real) in files {
        let Some(stem) = path.strip_suffix(".py") else { continue };
        let source = read_bounded(real, Script::MAX_SIZE).unwrap_or_default();
        let imports = imported_modules(&String::from_utf8_lossy(&source));
        let mut names = stem.rsplit('/').filter(|name| *name != "__init__");
        own.entry(names.next().unwrap_or_default()).or_default().extend(imports);
        names.for_each(|folder| _ = own.entry(folder).or_default());
    }
    let has_files = cage.is_none_or(|cage| cage.iter().any(|tool| tool.starts_with("file_")));
    let status = |(path, real): &(String, PathBuf)| {
        let kind = Kind::of_file(path, real).filter(|_| !path.ends_with("__init__.py") && !path.ends_with(".d.ts"))?;
        let mut obstacles = match kind {
            Kind::Shell => vec![NO_SHELL.to_owned()],
            Kind::Source(Language::Python) => lacking(real, &own, packages),
            Kind::Source(_) | Kind::Wasm => Vec::new(),
        };
        if !has_files && kind != Kind::Shell {
            obstacles.push("its `allowed-tools` leaves it no files but its own".to_owned());
        }
        Some(ScriptStatus {
            path: path.clone(),
            obstacles,
        })
    };
    files.iter().filter_map(status).collect()
}

/// Each module and package of a skill's own, and what it imports.
type OwnModules<'a> = BTreeMap<&'a str, BTreeSet<String>>;

/// What a Python file, or a helper of it, needs and does not have.
fn lacking(file: &Path, own: &OwnModules<'_>, packages: &Packages) -> Vec<String> {
    let source = read_bounded(file, Script::MAX_SIZE).unwrap_or_default();
    let mut unread = Vec::from_iter(imported_modules(&String::from_utf8_lossy(&source)));
    let mut modules = BTreeSet::new();
    while let Some(module) = unread.pop() {
        let imports = own.get(module.as_str()).filter(|_| !modules.contains(&module));
        unread.extend(imports.into_iter().flatten().cloned());
        modules.insert(module);
    }
    modules.retain(|module| !own.contains_key(module.as_str()) && !packages.has_module(module));
    let absent = Vec::from_iter(
        modules
            .iter()
            .map(String::as_str)
            .filter(|module| nocturn_python::lacks(module)),
    );
    let missing = modules.iter().filter_map(|module| Package::giving(module));
    let (native, addable): (Vec<_>, Vec<_>) = missing.partition(|package| package.is_native);
    let names = |packages: &[Package<'_>], gap| packages.iter().map(|it| it.name).collect::<Vec<_>>().join(gap);
    let obstacles = [
        (!absent.is_empty()).then(|| format!("it imports {}, which the sandbox lacks", absent.join(", "))),
        (!native.is_empty()).then(|| format!("it needs native code, for {}", names(&native, ", "))),
        (!addable.is_empty()).then(|| format!("it needs `nocturn python add {}`", names(&addable, " "))),
        modules
            .contains("subprocess")
            .then(|| "it will fail if it starts another program".to_owned()),
    ];
    obstacles.into_iter().flatten().collect()
}

/// The host parses no guest's code, so this goes by the starts of lines. An import that is indented may be optional.
fn imported_modules(source: &str) -> BTreeSet<String> {
    let outside_strings = source.trim_start_matches('\u{feff}').split("\"\"\"").step_by(2);
    let outside_strings = outside_strings.flat_map(|part| part.split("'''").step_by(2));
    let named = outside_strings.flat_map(str::lines).filter_map(|line| {
        let line = line.split('#').next()?;
        line.strip_prefix("import ")
            .or_else(|| Some(line.strip_prefix("from ")?.split_once(" import")?.0))
    });
    let names = named
        .flat_map(|list| list.split(','))
        .filter_map(|item| item.trim().split([' ', '.', ';']).next());
    names
        .filter(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'))
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_is_found_as_instructions_name_it() {
        let files = ["a.py", "scripts/a.py", "my dir/b.py", "tool/__main__.py"].map(str::to_owned);
        let named = |script: &str, args: &[&str]| {
            let Named { path, package, args } =
                Named::among(&files, script, args.iter().map(|it| (*it).into()).collect());
            format!("{path} {package:?} {args:?}")
        };
        assert_eq!(named("./my dir/b.py", &["x y"]), r#"my dir/b.py None ["x y"]"#);
        assert_eq!(
            named("python3", &["{baseDir}/scripts/a.py", "python"]),
            r#"scripts/a.py None ["python"]"#
        );
        assert_eq!(
            named("uv run scripts/a.py tool/a.py", &["z"]),
            r#"scripts/a.py None ["tool/a.py", "z"]"#
        );
        assert_eq!(
            named("uv run --with x python -u a.py 'b c'", &[]),
            r#"a.py None ["b c"]"#
        );
        assert_eq!(named("python -m scripts.a", &[]), r#"scripts/a.py Some("scripts") []"#);
        assert_eq!(named("python", &["-m", "tool"]), r#"tool/__main__.py Some("tool") []"#);
    }

    #[test]
    fn only_imports_that_surely_run_are_counted() {
        let source = "\u{feff}import a, b.c as d\r\nfrom e.f import g\nfrom . import h\n\"\"\"\nimport text\n\"\"\"\ntry:\n  import i\n";
        assert!(imported_modules(source).iter().eq(&["a", "b", "e"]));
    }
}
