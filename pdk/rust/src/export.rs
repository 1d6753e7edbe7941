//! Calls from the host to the plugin.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::host::store;
use crate::{Code, Error, Result};

/// Exports functions as the tools of the same names: `export!(greet, list_all as "list-all")`.
///
/// Each takes nothing or one [`Deserialize`](serde::Deserialize) value, and returns a [`Result`] of a [`Serialize`]
/// one. A string is the result as it is, and any other value is sent as JSON.
#[macro_export]
macro_rules! export {
    (@one $function:ident) => {
        $crate::export!(@one $function, stringify!($function));
    };
    (@one $function:ident, $name:expr) => {
        const _: () = {
            // Only wasm gets the symbol, so that a plugin's own unit tests link natively.
            #[cfg_attr(target_family = "wasm", unsafe(export_name = $name))]
            #[allow(dead_code)]
            extern "C" fn __export() -> i32 {
                $crate::serve($function)
            }
        };
    };
    ($($function:ident $(as $name:literal)?),+ $(,)?) => {
        $($crate::export!(@one $function $(, $name)?);)+
    };
}

/// A function that can be exported. `Args` tells the two forms apart.
#[diagnostic::on_unimplemented(
    message = "this function cannot be a tool",
    note = "a tool takes nothing or one `Deserialize` value, and returns `nocturn_pdk::Result<impl Serialize>`"
)]
pub trait Tool<Args> {
    /// From the arguments' JSON to the result's.
    fn run(self, input: &[u8]) -> Result<String>;
}

impl<F: FnOnce() -> Result<R>, R: Serialize> Tool<()> for F {
    fn run(self, _: &[u8]) -> Result<String> {
        Ok(serde_json::to_string(&self()?)?)
    }
}

impl<F: FnOnce(A) -> Result<R>, A: DeserializeOwned, R: Serialize> Tool<(A,)> for F {
    fn run(self, input: &[u8]) -> Result<String> {
        let invalid = |error| Code::InvalidArgs.because(format!("invalid arguments: {error}"));
        Ok(serde_json::to_string(&self(
            serde_json::from_slice(input).map_err(invalid)?,
        )?)?)
    }
}

/// Answers one call, and returns its status.
pub fn serve<Args>(tool: impl Tool<Args>) -> i32 {
    // A panic ends in a trap, which says nothing. The host still reads an error that was set before it.
    std::panic::set_hook(Box::new(|panic| report(&Code::Failed.because(panic))));
    let output = tool
        .run(&extism_pdk::input_bytes())
        .and_then(unquote)
        .and_then(|result| store(&result));
    output
        .map(|output| output.set_output())
        .inspect_err(report)
        .map_or(1, |()| 0)
}

fn unquote(json: String) -> Result<String> {
    Ok(if json.starts_with('"') {
        serde_json::from_str(&json)?
    } else {
        json
    })
}

fn report(error: &Error) {
    if let Ok(message) = store(error.to_abi()) {
        // SAFETY: the handle is that of a block that was just allocated.
        unsafe { extism_pdk::extism::error_set(message.offset()) }
    }
}
