//! The source of a script or a plugin, and its evaluation as either a sloppy-mode script or an ES module.
//!
//! Nothing in a request says which it is. As in Node, it is a script unless it only parses as a module. Either may use
//! `await` at the top level. Only a script with a top-level `return` is wrapped in a function, as CommonJS would.

use rquickjs::context::EvalOptions;
use rquickjs::function::This;
use rquickjs::module::Evaluated;
use rquickjs::{CString, Ctx, Error, Function, Module, Object, Promise};

use crate::event_loop::{Queue, Until};
use crate::failure::Stop;
use crate::{event_loop, hooks, native};

/// JavaScript that the host sent to be run.
pub struct Program<'js> {
    /// The file name in stack traces.
    pub name: String,
    pub source: rquickjs::String<'js>,
}

impl<'js> Program<'js> {
    pub fn from_request(request: &Object<'js>) -> rquickjs::Result<Self> {
        Ok(Self {
            name: request.get("name")?,
            source: request.get("source")?,
        })
    }

    pub fn ctx(&self) -> &Ctx<'js> {
        self.source.ctx()
    }

    /// Runs the program and what it queues. Returns its exports if it is a module.
    pub fn evaluate(&self, until: Until) -> Result<Option<Object<'js>>, Stop<'js>> {
        let (module, evaluation) = self.start()?;
        // Node evaluates a module from inside a promise job, so the other jobs come before its ticks.
        let first = if module.is_some() { Queue::Jobs } else { Queue::Ticks };
        event_loop::run(&evaluation, "a top-level await", first, until)?;
        Ok(module.map(|module| module.namespace()).transpose()?)
    }

    fn start(&self) -> rquickjs::Result<(Option<Module<'js, Evaluated>>, Promise<'js>)> {
        let ctx = self.ctx();
        let source = self.source.clone().to_cstring()?;

        // What a running script throws rejects its promise, so an exception other than an exit means that none ran.
        let mut script_error = match ctx.eval_with_options(source.as_bytes(), self.as_script(true)) {
            Err(Error::Exception) if native::exit::status().is_none() => ctx.catch(),
            started => return Ok((None, started?)),
        };

        let wrapped: Option<CString> = hooks::call(ctx, "wrapForReturn", (self.source.clone(), script_error.clone()))?;
        if let Some(wrapped) = wrapped {
            script_error = match ctx.eval_with_options::<Function, _>(wrapped.as_bytes(), self.as_script(false)) {
                Err(Error::Exception) => ctx.catch(),
                function => return Ok((None, function?.call((This(ctx.globals()),))?)),
            };
        }

        match Module::declare(ctx.clone(), self.name.as_str(), source.as_bytes()) {
            Ok(module) => {
                hooks::call::<()>(ctx, "fillImportMeta", (module.meta()?,))?;
                module.eval().map(|(module, evaluation)| (Some(module), evaluation))
            }
            Err(Error::Exception) => Err(ctx.throw(hooks::call(ctx, "likelierError", (script_error, ctx.catch()))?)),
            Err(error) => Err(error),
        }
    }

    fn as_script(&self, may_await: bool) -> EvalOptions {
        let mut options = EvalOptions::default();
        options.strict = false;
        options.promise = may_await;
        options.filename = Some(self.name.clone());
        options
    }
}
