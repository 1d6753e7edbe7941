//! Running a script that a skill bundles, as the caller `skill:<name>`.

use std::path::Path;
use std::sync::Arc;

use nocturn_fs::Root;
use nocturn_gate::{Caller, InstallId, Principal, RootId};
use nocturn_runtime::{
    Channel, Context, GuestCode, Input, Launch, Program, Role, Runtime, Script, ScriptSettings, Session,
};
use nocturn_sandbox::Module;
use nocturn_support::document::{decode, read_bounded};
use nocturn_support::text::{clip, suggestion};
use nocturn_tool::{Cage, Code, ToolError};
use nocturn_tools::Terms;

use super::scripts::{Kind, NO_SHELL, Named};
use super::{FILE_NAME, SkillName};
use crate::installer::ensure_finished;
use crate::skill::{Library, Skill};

const SKILL_READ: &str = "skill_read";

/// One of a skill's files, read and caged.
pub struct SkillScript {
    skill: SkillName,
    code: Runnable,
    role: Role,
}

enum Runnable {
    Source(Script),
    /// With its input.
    Wasm(GuestCode, String),
}

impl SkillScript {
    /// Reads the script of `skill` that `script` names, as a path or as its instructions would start it.
    pub fn read(
        skills: &Library,
        runtime: &Runtime,
        skill: Skill,
        script: &str,
        mut settings: ScriptSettings,
    ) -> Result<Self, ToolError> {
        let install = Some(InstallId::of(skill.folder.join(FILE_NAME)));
        let files = skill.files()?;
        let Named { path, package, args } = Named::among(&files, script, settings.argv);
        settings.argv = args;
        if !files.contains(&path) {
            let deeper = files
                .iter()
                .find(|file| Path::new(file).file_name() == Path::new(&path).file_name());
            let meant = suggestion(deeper.unwrap_or(&path), files.iter().map(String::as_str));
            return Err(ToolError::usage(format!(
                "the skill {} has no file `{}`{meant}",
                skill.document.name,
                clip(&path, 200)
            )));
        }
        let code = Runnable::read(&skill.folder, &path, package, settings)
            .map_err(|reason| ToolError::usage(format!("cannot run {path}: {reason}")))?;
        ensure_finished(&skill.folder)?;
        Ok(Self {
            role: role(skills, &skill, install, runtime)?,
            skill: skill.document.name,
            code,
        })
    }

    /// Runs it. The observer of `session` gets its output.
    pub async fn run(self, session: &Session, stdin: &dyn Input) -> Result<(), ToolError> {
        let output = |channel, bytes: &[u8]| session.observer().print(channel, bytes);
        match &self.code {
            Runnable::Source(script) => {
                let program = Program::Script {
                    script,
                    stdin: Some(stdin),
                    output: &output,
                };
                let name = format!("{}:{}", self.skill, script.name);
                session
                    .launch(&name, &Launch::new(self.role.clone(), program))
                    .await
                    .map(drop)
            }
            Runnable::Wasm(code, _) => {
                let name = format!("{}:{}", self.skill, code.name);
                let run = session.perform(&name, |context| async move {
                    output(Channel::Stdout, self.run_for_output(&context).await?.as_bytes()).map_err(ToolError::failed)
                });
                run.await
            }
        }
    }

    /// The same script, with only those of its tools that are in `cage`.
    pub(super) fn caged(mut self, cage: &Cage) -> Self {
        self.role.tools = self.role.tools.caged(cage);
        self
    }

    /// Runs it inside a call, and returns what it printed.
    pub(super) async fn run_for_output(self, context: &Context) -> Result<String, ToolError> {
        match &self.code {
            Runnable::Source(script) => context.run_for_output(self.role, script).await,
            Runnable::Wasm(code, input) => {
                let program = Program::Main {
                    code,
                    owner: &self.skill,
                    input: input.as_bytes(),
                };
                let output = context.launch(&Launch::new(self.role, program)).await?;
                String::from_utf8(output).map_err(|_| Code::Failed.because("its output is not UTF-8 text"))
            }
        }
    }
}

impl Runnable {
    /// A module's input is its arguments, joined by spaces.
    fn read(folder: &Path, path: &str, package: Option<String>, settings: ScriptSettings) -> Result<Self, String> {
        const RUNNABLE: &str = "only JavaScript, TypeScript, Python and wasm can run";
        let file = folder.join(path);
        let name = path.to_owned();
        let read = match Kind::of_file(path, &file) {
            Some(Kind::Source(language)) => read_bounded(&file, Script::MAX_SIZE).and_then(decode).map(|source| {
                Self::Source(Script {
                    name,
                    source,
                    language,
                    path: Some(format!("/code/{path}")),
                    is_file: true,
                    package,
                    settings,
                })
            }),
            Some(Kind::Wasm) if !settings.env.is_empty() => {
                return Err("a skill's module has no environment, so leave --env out".to_owned());
            }
            Some(Kind::Wasm) => read_bounded(&file, Module::MAX_SIZE)
                .map(|module| Self::Wasm(GuestCode::wasm(name, module), settings.argv.join(" "))),
            Some(Kind::Shell) => return Err(format!("{NO_SHELL}; {RUNNABLE} here")),
            None => {
                return Err(format!(
                    "{RUNNABLE} in the sandbox, and its extension is that of none of them"
                ));
            }
        };
        read.map_err(|error| error.to_string())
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
