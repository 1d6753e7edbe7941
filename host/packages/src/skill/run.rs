//! Running a script that a skill bundles, as the caller `skill:<name>`.

use std::path::Path;
use std::sync::Arc;

use nocturn_fs::Root;
use nocturn_gate::{Caller, InstallId, Principal, RootId};
use nocturn_runtime::{Channel, GuestCode, Launch, Program, Role, Runtime, Script, Session};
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
    JavaScript(String),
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

    /// Runs it. The observer of `session` gets its output. A module's input is `args` joined by spaces.
    pub async fn run(self, session: &Session, args: Vec<String>) -> Result<(), ToolError> {
        let Self {
            skill,
            path,
            code,
            role,
        } = self;
        let name = format!("{skill}:{path}");
        let output = |channel, text: &str| session.observer().print(channel, text);
        match code {
            Runnable::JavaScript(source) => {
                let script = &Script {
                    name: path,
                    source,
                    argv: args,
                };
                session
                    .launch(
                        &name,
                        &Launch::new(
                            role,
                            Program::Script {
                                script,
                                output: &output,
                            },
                        ),
                    )
                    .await
                    .map(drop)
            }
            Runnable::Wasm(module) => {
                let code = &GuestCode::wasm(path, module);
                let input = args.join(" ");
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
                    output(Channel::Stdout, &text).map_err(ToolError::failed)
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
    let refused = |what| {
        format!("it is {what}, which needs an interpreter outside the sandbox; only JavaScript and wasm can run here")
    };
    let read =
        match path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
            .as_str()
        {
            "js" | "mjs" | "cjs" => read_bounded(path, Script::MAX_SIZE)
                .and_then(decode)
                .map(Runnable::JavaScript),
            "wasm" | "wat" => read_bounded(path, Module::MAX_SIZE).map(Runnable::Wasm),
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
