//! Running a script that a skill bundles, as the caller `skill:<name>`.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use nocturn_gate::{Caller, Edition, Principal};
use nocturn_sandbox::{Guest, Invocation, Module};
use nocturn_support::document::{decode, read_bounded};
use nocturn_support::text::{clip, suggestion};
use nocturn_tool::{Code, ToolError};
use nocturn_tools::{BASE_TOOLS, Terms};

use super::{FILE_NAME, Skill, SkillName};
use crate::guest::{self, PluginLog, explain};
use crate::plugin::Reach;
use crate::session::Role;
use crate::{Channel, Script, Session, Workspace};

const SKILL_READ: &str = "skill_read";

/// One of a skill's files, read and caged.
pub struct SkillScript {
    skill: SkillName,
    /// Its path in the skill.
    path: String,
    code: Runnable,
    cage: BTreeSet<String>,
    role: Role,
}

enum Runnable {
    JavaScript(String),
    Wasm(Module),
}

impl Workspace {
    /// The tools that a skill's scripts have, not counting their way to its own files.
    pub fn reach_of(&self, skill: &Skill) -> Result<Reach, ToolError> {
        let mut reach = match &skill.plugin {
            // Its credentials stay the plugin's alone.
            Some(plugin) => Reach { credentials: Vec::new(), ..self.plugins.get(plugin)?.reach().clone() },
            None => Reach { uses: BASE_TOOLS.iter().map(|tool| tool.name.to_owned()).collect(), ..Reach::default() },
        };
        if let Some(allowed) = &skill.document.allowed_tools {
            reach.uses.retain(|tool| allowed.contains(tool));
        }
        Ok(reach)
    }

    /// Reads the script at `path` in the skill `name`.
    pub fn skill_script(&self, name: &str, path: &str) -> Result<SkillScript, ToolError> {
        let skill = self.skills.get(name).map_err(ToolError::usage)?;
        let edition = Some(Edition::of(skill.folder.join(FILE_NAME)));
        let (path, files) = (path.trim_start_matches("./"), skill.files()?);
        if !files.iter().any(|file| file == path) {
            let deeper = files.iter().find(|file| Path::new(file).file_name() == Path::new(path).file_name());
            let meant = suggestion(deeper.map_or(path, String::as_str), files.iter().map(String::as_str));
            return Err(ToolError::usage(format!(
                "the skill {} has no file `{}`{meant}",
                skill.document.name,
                clip(path, 200)
            )));
        }
        let code = read(&skill.folder.join(path))
            .map_err(|reason| ToolError::usage(format!("cannot run {path}: {reason}")))?;
        let (Reach { uses: mut cage, hosts, headers, .. }, skill) = (self.reach_of(&skill)?, skill.document.name);
        let only_skill = cage.insert(SKILL_READ.to_owned()).then(|| skill.to_string());
        let role = Role {
            principal: Arc::new(Principal { caller: Caller::Skill(skill.to_string()), hosts, edition }),
            tools: self.base_tools.caged(&Arc::new(cage.clone())),
            terms: Arc::new(Terms { headers, only_skill, ..Terms::default() }),
        };
        Ok(SkillScript { skill, path: path.to_owned(), code, cage, role })
    }
}

fn read(path: &Path) -> Result<Runnable, String> {
    let refused = |what| {
        format!("it is {what}, which needs an interpreter outside the sandbox; only JavaScript and wasm can run here")
    };
    let read =
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "js" | "mjs" | "cjs" => read_bounded(path, Script::MAX_SIZE).and_then(decode).map(Runnable::JavaScript),
            "wasm" | "wat" => read_bounded(path, Module::MAX_SIZE).map(|code| Runnable::Wasm(Module::new(code))),
            "py" => return Err(refused("a Python script")),
            "sh" | "bash" | "zsh" | "ps1" => return Err(refused("a shell script")),
            "ts" => return Err("it is TypeScript; compile it to JavaScript first".to_owned()),
            _ => return Err(
                "only JavaScript (.js, .mjs, .cjs) and wasm can run in the sandbox; a shell or Python script cannot"
                    .to_owned(),
            ),
        };
    read.map_err(|error| error.to_string())
}

impl Session {
    /// Runs a skill's script, and returns its exit status. The observer gets its output.
    ///
    /// A module's input is `args` joined by spaces.
    pub async fn run_skill(&self, script: SkillScript, args: Vec<String>) -> Result<u8, ToolError> {
        let SkillScript { skill, path, code, cage, role } = script;
        let (context, workspace) = (self.begin_direct(&format!("{skill}:{path}")), &self.workspace);
        let module = match code {
            Runnable::JavaScript(source) => {
                return self.run_as(&Script { name: path, source, argv: args }, &context, &role).await;
            }
            Runnable::Wasm(module) => module,
        };
        let mut guest = Guest::new(path, role.principal.caller.to_string(), module, workspace.limits);
        (guest.functions, guest.verbose) = (cage, workspace.verbose);
        let run = async {
            let inspected = workspace
                .sandbox
                .inspect(&guest, Vec::new(), &|will_cache| self.note_compiling(&guest, will_cache))
                .await;
            let exports = inspected.map_err(|failure| explain(failure, &guest, &workspace.limits))?.exports;
            let invocation =
                Invocation { export: entry_point(exports), input: args.join(" ").into_bytes(), declared: None };
            let output = guest::run(&context, &role, &guest, &invocation, &PluginLog::new(&skill, self, false)).await?;
            let text = String::from_utf8(output).map_err(|_| Code::Failed.because("its output is not UTF-8 text"))?;
            self.observer.print(Channel::Stdout, &text).map(|()| 0).map_err(|error| Code::Failed.because(error))
        };
        context.finish(run.await)
    }
}

/// `run`, or else a module's only function, or else `_start`.
fn entry_point(exports: BTreeSet<String>) -> String {
    let functions: Vec<_> = exports.iter().filter(|name| !name.starts_with('_')).collect();
    match functions.as_slice() {
        [only] => only,
        _ if exports.contains("_start") && !exports.contains("run") => "_start",
        _ => "run",
    }
    .to_owned()
}
