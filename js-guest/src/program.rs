//! The source of a script or a plugin, and its evaluation as either a sloppy-mode script or an ES module.
//!
//! Nothing in a request says which it is. As in Node, it is a script unless it only parses as a module. Either may use
//! `await` at the top level. Only a script with a top-level `return` is wrapped in a function, as CommonJS would.

use rquickjs::function::This;
use rquickjs::module::Evaluated;
use rquickjs::{CString, Ctx, Error, Function, Module, Object, Promise, Value, qjs};

use crate::event_loop::{Queue, Until};
use crate::failure::Stop;
use crate::{event_loop, hooks};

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

    /// Compiles the program as [`Self::evaluate`] would, and runs none of it.
    pub fn parse(&self) -> rquickjs::Result<()> {
        self.compile().map(drop)
    }

    fn start(&self) -> rquickjs::Result<(Option<Module<'js, Evaluated>>, Promise<'js>)> {
        let ctx = self.ctx();
        match self.compile()? {
            Compiled::Script(script) => Ok((None, run(&script)?.get()?)),
            Compiled::Wrapped(script) => {
                let function: Function = run(&script)?.get()?;
                Ok((None, function.call((This(ctx.globals()),))?))
            }
            Compiled::Module(module) => {
                hooks::call::<()>(ctx, "fillImportMeta", (module.meta()?,))?;
                module.eval().map(|(module, evaluation)| (Some(module), evaluation))
            }
        }
    }

    fn compile(&self) -> rquickjs::Result<Compiled<'js>> {
        let ctx = self.ctx();
        let source = self.source.clone().to_cstring()?;

        let mut script_error = match self.compile_script(&source, qjs::JS_EVAL_FLAG_ASYNC) {
            Err(Error::Exception) => ctx.catch(),
            script => return script.map(Compiled::Script),
        };

        let wrapped: Option<CString> = hooks::call(ctx, "wrapForReturn", (self.source.clone(), script_error.clone()))?;
        if let Some(wrapped) = wrapped {
            script_error = match self.compile_script(&wrapped, 0) {
                Err(Error::Exception) => ctx.catch(),
                script => return script.map(Compiled::Wrapped),
            };
        }

        match Module::declare(ctx.clone(), self.name.as_str(), source.as_bytes()) {
            Err(Error::Exception) => Err(ctx.throw(hooks::call(ctx, "likelierError", (script_error, ctx.catch()))?)),
            module => module.map(Compiled::Module),
        }
    }

    /// The bytecode of a sloppy-mode script. rquickjs has no way to compile one without running it.
    fn compile_script(&self, source: &CString<'js>, flags: u32) -> rquickjs::Result<Value<'js>> {
        let ctx = self.ctx();
        let name = std::ffi::CString::new(self.name.as_str())?;
        let flags = (qjs::JS_EVAL_TYPE_GLOBAL | qjs::JS_EVAL_FLAG_COMPILE_ONLY | flags).cast_signed();
        let length = source.len() as qjs::size_t;
        // SAFETY: the context is live, both texts end in a zero byte, and the caller owns the result.
        let script = unsafe {
            let script = qjs::JS_Eval(ctx.as_raw().as_ptr(), source.as_ptr(), length, name.as_ptr(), flags);
            Value::from_raw(ctx.clone(), script)
        };
        unless_thrown(script)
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

fn run<'js>(script: &Value<'js>) -> rquickjs::Result<Value<'js>> {
    let ctx = script.ctx();
    let raw = ctx.as_raw().as_ptr();
    // SAFETY: the context is live. The call consumes the reference that is made for it, and the caller owns the result.
    let result = unsafe {
        let result = qjs::JS_EvalFunction(raw, qjs::JS_DupValue(raw, script.as_raw()));
        Value::from_raw(ctx.clone(), result)
    };
    unless_thrown(result)
}

fn unless_thrown(value: Value<'_>) -> rquickjs::Result<Value<'_>> {
    // SAFETY: this only reads the value's tag.
    if unsafe { qjs::JS_IsException(value.as_raw()) } {
        Err(Error::Exception)
    } else {
        Ok(value)
    }
}
