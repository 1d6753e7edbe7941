//! Running a script that a skill bundles, as the caller `skill:<name>`.

use std::path::Path;
use std::sync::Arc;

use nocturn_fs::Root;
use nocturn_gate::{Caller, InstallId, Principal, RootId};
use nocturn_runtime::{
    Channel, GuestCode, Input, Language, Launch, Program, Role, Runtime, Script, ScriptSettings, Session,
};
use nocturn_sandbox::Module;
use nocturn_support::document::{decode, read_bounded};
use nocturn_support::text::{clip, suggestion};
use nocturn_tool::{Code, ToolError};
use nocturn_tools::Terms;

use super::{FILE_NAME, SkillName};
use crate::installer::ensure_finished;
use crate::skill::{Library, Skill};

const SKILL_READ: &str = "skill_read";

/// One of a skill's files, read and caged.
pub struct SkillScript {
    skill: SkillName,
    /// Its path in the skill.
    path: String,
    code: Runnable,
    role: Role,
}

enum Runnable {
    Source(Language, String),
    Wasm(Vec<u8>),
}

impl SkillScript {
    /// Reads the script at `path` in the skill `name`.
    pub fn read(skills: &Library, runtime: &Runtime, name: &str, path: &str) -> Result<Self, ToolError> {
        let skill = skills.get(name).map_err(ToolError::usage)?;
        let install = Some(InstallId::of(skill.folder.join(FILE_NAME)));
        let path = path.trim_start_matches("./");
        let files = skill.files()?;
        if !files.iter().any(|file| file == path) {
            let deeper = files
                .iter()
                .find(|file| Path::new(file).file_name() == Path::new(path).file_name());
            let meant = suggestion(deeper.map_or(path, String::as_str), files.iter().map(String::as_str));
            return Err(ToolError::usage(format!(
                "the skill {} has no file `{}`{meant}",
                skill.document.name,
                clip(path, 200)
            )));
        }
        let code = read(&skill.folder.join(path))
            .map_err(|reason| ToolError::usage(format!("cannot run {path}: {reason}")))?;
        ensure_finished(&skill.folder)?;
        Ok(Self {
            role: role(skills, &skill, install, runtime)?,
            skill: skill.document.name,
            path: path.to_owned(),
            code,
        })
    }

    /// Runs it. The observer of `session` gets its output. A module's input is its arguments joined by spaces.
    pub async fn run(self, session: &Session, settings: ScriptSettings, stdin: &dyn Input) -> Result<(), ToolError> {
        let Self {
            skill,
            path,
            code,
            role,
        } = self;
        let name = format!("{skill}:{path}");
        let output = |channel, bytes: &[u8]| session.observer().print(channel, bytes);
        match code {
            Runnable::Source(language, source) => {
                let script = &Script {
                    path: Some(format!("/code/{path}")),
                    is_file: true,
                    name: path,
                    source,
                    language,
                    settings,
                };
                let program = Program::Script {
                    script,
                    stdin: Some(stdin),
                    output: &output,
                };
                session.launch(&name, &Launch::new(role, program)).await.map(drop)
            }
            Runnable::Wasm(module) => {
                let code = &GuestCode::wasm(path, module);
                let input = settings.argv.join(" ");
                let launch = Launch::new(
                    role,
                    Program::Main {
                        code,
                        owner: &skill,
                        input: input.as_bytes(),
                    },
                );
                let run = session.perform(&name, |context| async move {
                    let text = String::from_utf8(context.launch(&launch).await?);
                    let text = text.map_err(|_| Code::Failed.because("its output is not UTF-8 text"))?;
                    output(Channel::Stdout, text.as_bytes()).map_err(ToolError::failed)
                });
                run.await
            }
        }
    }
}

impl Library {
    /// Who the scripts of the skill `name` are to the gate, with their cage.
    pub fn role_of(&self, name: &str, runtime: &Runtime) -> Result<Role, ToolError> {
        role(self, &self.get(name).map_err(ToolError::usage)?, None, runtime)
    }
}

fn role(skills: &Library, skill: &Skill, install: Option<InstallId>, runtime: &Runtime) -> Result<Role, ToolError> {
    let permissions = skills.permissions_of(skill)?;
    let folder = Root::open_ambient(&skill.folder, RootId::Program)
        .map_err(|error| ToolError::failed(format!("cannot open the skill's folder: {error}")))?;
    let name = skill.document.name.to_string();
    let caller = Caller::Skill(name.clone());
    let ceilings = permissions.ceilings();
    let mut cage = permissions.uses;
    let terms = Terms {
        headers: permissions.headers,
        is_script: skill.plugin.is_none(),
        only_skill: cage.insert(SKILL_READ.to_owned()).then_some(name),
        code: Some(folder.knowing(runtime.world.files.private_files())),
        ..runtime.script_terms.of(&caller)
    };
    Ok(Role {
        principal: Arc::new(Principal {
            caller,
            ceilings,
            install,
        }),
        tools: runtime.base_tools.caged(&Arc::new(cage)),
        terms: Arc::new(terms),
    })
}

fn read(path: &Path) -> Result<Runnable, String> {
    const RUNNABLE: &str = "only JavaScript, TypeScript and wasm can run";
    let refused = |what| format!("it is {what}, which needs an interpreter outside the sandbox; {RUNNABLE} here");
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let read = match (Language::of_file(path), extension.as_str()) {
        (Some(language), _) => read_bounded(path, Script::MAX_SIZE)
            .and_then(decode)
            .map(|source| Runnable::Source(language, source)),
        (_, "wasm" | "wat") => read_bounded(path, Module::MAX_SIZE).map(Runnable::Wasm),
        (_, "py") => return Err(refused("a Python script")),
        (_, "sh" | "bash" | "zsh" | "ps1") => return Err(refused("a shell script")),
        _ => {
            return Err(format!(
                "{RUNNABLE} in the sandbox, and its extension is that of none of them"
            ));
        }
    };
    read.map_err(|error| error.to_string())
}
