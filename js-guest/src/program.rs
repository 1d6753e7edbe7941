//! The source of a script or a plugin, and its evaluation as either a sloppy-mode script or an ES module.
//!
//! Nothing in a request says which it is. As in Node, it is a script unless it only parses as a module. Either may use
//! `await` at the top level. `prelude/internal/entry.js` says when a script is wrapped in a function.

use rquickjs::module::Evaluated;
use rquickjs::{CString, Ctx, Error, Module, Object, Promise, Value, qjs};

use crate::event_loop::{Queue, Until};
use crate::failure::Stop;
use crate::{bytecode, event_loop, hooks};

/// JavaScript or TypeScript that the host sent to be run.
pub struct Program<'js> {
    /// All that the host sent.
    pub request: Object<'js>,
}

impl<'js> Program<'js> {
    pub fn from_request(request: Object<'js>) -> rquickjs::Result<Self> {
        // So that a request without these is refused as malformed.
        request.get::<_, rquickjs::String>("source")?;
        request.get::<_, rquickjs::String>("name")?;
        Ok(Self { request })
    }

    /// The file name in stack traces, which the prelude may have changed.
    pub fn name(&self) -> String {
        self.request.get("name").unwrap_or_default()
    }

    pub fn ctx(&self) -> &Ctx<'js> {
        self.request.ctx()
    }

    /// Calls the prelude's hook `name` with the request.
    pub fn tell(&self, name: &str) -> rquickjs::Result<()> {
        hooks::call(self.ctx(), name, (self.request.clone(),))
    }

    /// Runs the program and what it queues. Returns its exports if it is a module.
    pub fn evaluate(&self, until: Until) -> Result<Option<Object<'js>>, Stop<'js>> {
        let (module, evaluation) = self.start()?;
        // Node evaluates a module from inside a promise job, so the other jobs come before its ticks.
        let first = if module.is_some() { Queue::Jobs } else { Queue::Ticks };
        event_loop::run(&evaluation, "a top-level await", first, until)?;
        Ok(module.map(|module| module.namespace()).transpose()?)
    }

    /// Compiles a plugin as [`Self::evaluate`] would, and runs none of it.
    pub fn parse(&self) -> rquickjs::Result<()> {
        self.tell("startPlugin")?;
        self.compile().map(drop)
    }

    fn start(&self) -> rquickjs::Result<(Option<Module<'js, Evaluated>>, Promise<'js>)> {
        let ctx = self.ctx();
        match self.compile()? {
            Compiled::Script(script) => Ok((None, bytecode::run(&script)?.get()?)),
            Compiled::Wrapped(script) => Ok((None, hooks::call(ctx, "runWrapped", (bytecode::run(&script)?,))?)),
            Compiled::Module(module) => {
                hooks::call::<()>(ctx, "fillImportMeta", (module.meta()?, self.name()))?;
                module.eval().map(|(module, evaluation)| (Some(module), evaluation))
            }
        }
    }

    /// Tries each reading for which the prelude gives a source. It is told why the one before failed.
    fn compile(&self) -> rquickjs::Result<Compiled<'js>> {
        let ctx = self.ctx();
        let mut error = Value::new_undefined(ctx.clone());
        let scripts = [
            (
                "sourceAsScript",
                qjs::JS_EVAL_FLAG_ASYNC,
                Compiled::Script as fn(_) -> _,
            ),
            ("sourceAsFunction", 0, Compiled::Wrapped),
        ];
        for (hook, flags, compiled) in scripts {
            if let Some(source) = hooks::call::<Option<CString>>(ctx, hook, (error.clone(),))? {
                error = match bytecode::compile_script(ctx, &self.name(), &source, flags) {
                    Err(Error::Exception) => ctx.catch(),
                    script => return script.map(compiled),
                };
            }
        }
        let source: CString = hooks::call(ctx, "sourceAsModule", ())?;
        match Module::declare(ctx.clone(), self.name(), source.as_bytes()) {
            Err(Error::Exception) => Err(ctx.throw(hooks::call(ctx, "likelierEntryError", (error, ctx.catch()))?)),
            module => module.map(Compiled::Module),
        }
    }
}

/// A program that has been parsed, and of which nothing has run.
enum Compiled<'js> {
    /// Bytecode whose value is the promise of the script's end.
    Script(Value<'js>),
    /// Bytecode whose value is an async function with the script as its body.
    Wrapped(Value<'js>),
    Module(Module<'js>),
}
