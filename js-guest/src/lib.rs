//! QuickJS as an Extism module: the guest that runs nocturn's scripts and JavaScript plugins.
//!
//! It holds no authority. Its only ways to act on the world are the imports `nocturn.call` and `nocturn.file`, which
//! the host rules on. This file is the module's exports, and the README describes what they take and return.

mod bytecode;
mod compiler;
mod engine;
mod event_loop;
mod failure;
mod hooks;
mod host;
mod imports;
mod native;
mod plugin;
mod program;
mod regexp;
mod script;
mod snapshot;
mod text;

use rquickjs::{CaughtError, Ctx};

use crate::failure::Failure;
use crate::program::Program;

/// Runs a script to its end. The output is its exit status.
#[unsafe(no_mangle)]
extern "C" fn run_script() -> i32 {
    serve(script::run)
}

/// Calls one of a plugin's tools. The output is its result.
#[unsafe(no_mangle)]
extern "C" fn call_tool() -> i32 {
    serve(plugin::call_tool)
}

/// The output is a JSON array of the names of a plugin's tools.
#[unsafe(no_mangle)]
extern "C" fn list_tools() -> i32 {
    serve(plugin::list_tools)
}

/// Parses a program, and runs none of it. There is no output.
#[unsafe(no_mangle)]
extern "C" fn check_syntax() -> i32 {
    serve(|program| program.parse().map_err(|error| Failure::explain(program, error.into())))
}

/// Compiles a file that a program in another instance imports, and runs none of it.
#[unsafe(no_mangle)]
extern "C" fn compile_file() -> i32 {
    status(engine::enter(compiler::compile))
}

/// Answers a request, given the program that it carries. Sets the output if it succeeds.
type Handler = for<'js> fn(&Program<'js>) -> Result<(), Failure>;

/// Passes the Extism input to `handler`, and returns the Extism status.
fn serve(handler: Handler) -> i32 {
    status(engine::enter(|ctx| handler(&read_request(ctx)?)))
}

fn status(outcome: Result<(), Failure>) -> i32 {
    match outcome {
        Ok(()) => 0,
        Err(failure) => {
            host::set_error(&failure.to_string());
            1
        }
    }
}

fn read_request<'js>(ctx: &Ctx<'js>) -> Result<Program<'js>, Failure> {
    // QuickJS parses it, because most of it has to become JavaScript values anyway.
    let read = || Program::from_request(ctx.json_parse(host::input())?.get()?);
    read().map_err(|error| Failure::new(format!("malformed request: {}", CaughtError::from_error(ctx, error))))
}
