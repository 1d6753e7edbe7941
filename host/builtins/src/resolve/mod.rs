//! Finding the file that a specifier means, by Node's rules.

mod files;

use std::path::{Path, PathBuf};

use files::Files;
use oxc_resolver::{ModuleType, ResolveError, ResolveOptions, ResolverGeneric};
use serde::{Deserialize, Serialize};

use crate::RequestFile;

#[derive(Deserialize)]
pub(crate) struct Args {
    specifier: String,
    /// The folder of the file that asks.
    folder: PathBuf,
    /// Whether it is for `import`, and not for `require`.
    import: bool,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub(crate) enum Resolved {
    File {
        /// After symlinks.
        path: String,
        /// What the extension or the package says, if either does.
        format: Option<&'static str>,
    },
    BuiltIn {
        built_in: String,
    },
    Failed {
        /// Node's, or none if there is no such file.
        code: Option<&'static str>,
        message: String,
        /// The first failure of a file request on the way, other than for a missing file.
        refusal: Option<String>,
    },
}

/// It remembers what it has seen of the files.
pub(crate) struct Resolver {
    files: Files,
    for_import: ResolverGeneric<Files>,
    for_require: ResolverGeneric<Files>,
}

impl Resolver {
    pub(crate) fn new(request: RequestFile) -> Self {
        let files = Files::by(request);
        let for_import = ResolverGeneric::new_with_file_system(files.clone(), options("import"));
        let for_require = for_import.clone_with_options(options("require"));
        Self {
            files,
            for_import,
            for_require,
        }
    }

    pub(crate) fn resolve(&self, args: &Args) -> Resolved {
        let had_memory = self.files.has_looked();
        match self.attempt(args) {
            // The program may have written the file since.
            Resolved::Failed { .. } if had_memory => {
                self.for_import.clear_cache();
                self.files.forget();
                self.attempt(args)
            }
            resolved => resolved,
        }
    }

    fn attempt(
        &self,
        Args {
            specifier,
            folder,
            import,
        }: &Args,
    ) -> Resolved {
        let resolver = if *import { &self.for_import } else { &self.for_require };
        match resolver.resolve(folder, specifier) {
            Ok(found) => Resolved::File {
                path: self.files.real_path(found.path()),
                format: format(found.path(), found.module_type()),
            },
            Err(ResolveError::Builtin { resolved, .. }) => Resolved::BuiltIn { built_in: resolved },
            Err(ResolveError::Json(error)) => Resolved::Failed {
                code: Some("ERR_INVALID_PACKAGE_CONFIG"),
                message: format!("Invalid package config {}: {}", error.path.display(), error.message),
                refusal: None,
            },
            Err(error) => Resolved::Failed {
                code: code(&error),
                message: error.to_string(),
                refusal: self.files.first_refusal(),
            },
        }
    }
}

/// Unlike Node, an `import` too may leave out an extension or name a folder, as it may for TypeScript and bundlers.
fn options(condition: &str) -> ResolveOptions {
    ResolveOptions {
        builtin_modules: true,
        condition_names: ["node", "module-sync", condition].map(str::to_owned).into(),
        extensions: [".js", ".json", ".node", ".ts"].map(str::to_owned).into(),
        module_type: true,
        node_path: false,
        // The host says where each file really is.
        symlinks: false,
        ..ResolveOptions::default()
    }
}

fn format(path: &Path, kind: Option<ModuleType>) -> Option<&'static str> {
    match (path.extension().and_then(|it| it.to_str()), kind) {
        (Some("mts"), _) | (_, Some(ModuleType::Module)) => Some("module"),
        (Some("cts"), _) | (_, Some(ModuleType::CommonJs)) => Some("commonjs"),
        (_, Some(ModuleType::Json)) => Some("json"),
        (_, Some(ModuleType::Addon)) => Some("addon"),
        (_, Some(ModuleType::Wasm)) => Some("wasm"),
        (_, None) => None,
    }
}

fn code(error: &ResolveError) -> Option<&'static str> {
    Some(match error {
        ResolveError::NotFound(_) => return None,
        ResolveError::PackagePathNotExported { .. } => "ERR_PACKAGE_PATH_NOT_EXPORTED",
        ResolveError::PackageImportNotDefined(..) => "ERR_PACKAGE_IMPORT_NOT_DEFINED",
        ResolveError::InvalidPackageTarget(..) => "ERR_INVALID_PACKAGE_TARGET",
        ResolveError::InvalidModuleSpecifier(..) | ResolveError::Specifier(_) => "ERR_INVALID_MODULE_SPECIFIER",
        _ => "ERR_INVALID_PACKAGE_CONFIG",
    })
}
