//! The functions that a worker computes natively for the JavaScript guest, because their code or their data would make
//! every script's module larger and slower to start.
//!
//! They run only in a worker, under its confinement and its guest's deadline, and hold no authority. The one that looks
//! at files does so through the file requests that the guest could make itself.

mod brotli;
mod commonjs;
mod model_script;
mod position;
mod requests;
mod resolve;
mod source_map;
mod typescript;
mod zone;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
pub use zone::is_time_zone;

/// Sends the line of a file request to the host, and returns the response or the failure, each in the ABI's form.
pub type RequestFile = fn(&str) -> Result<Vec<u8>, String>;

/// What a function gives back.
#[derive(Debug, Default)]
pub struct Answer {
    /// One line of JSON.
    pub json: String,
    /// Any bytes that go with it.
    pub bytes: Vec<u8>,
}

impl Answer {
    fn of(value: &impl Serialize) -> Result<Self, String> {
        let json = serde_json::to_string(value).map_err(|error| error.to_string())?;
        Ok(Self {
            json,
            bytes: Vec::new(),
        })
    }

    fn with(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            bytes: bytes.into(),
            ..self
        }
    }
}

/// The functions, with what they remember for one instance of the guest.
#[derive(Default)]
pub struct Builtins {
    intl: nocturn_intl::Intl,
    resolver: Option<resolve::Resolver>,
}

impl Builtins {
    /// Calls the function `name` with the JSON `args` and with `bytes`. `js-guest/prelude/computed.d.ts` describes each.
    pub fn call(&mut self, name: &str, args: &str, bytes: &[u8], files: RequestFile) -> Result<Answer, String> {
        let text = || str::from_utf8(bytes).map_err(|error| error.to_string());
        match name {
            "brotliCompress" => brotli::compress(&parse(args)?, bytes),
            "brotliDecompress" => brotli::decompress(&parse(args)?, bytes),
            "commonJsExports" => Answer::of(&commonjs::exports(text()?)),
            "inlineSourceMap" => source_map::inline(text()?),
            "modelScript" => Answer::of(&json!({ "fitted": model_script::fit(&parse(args)?, text()?) })),
            "requested" => Answer::of(&requests::requested(text()?)),
            "resolve" => {
                let resolver = self.resolver.get_or_insert_with(|| resolve::Resolver::new(files));
                Answer::of(&resolver.resolve(&parse(args)?))
            }
            "typeScript" => typescript::transform(&parse(args)?, text()?),
            "zonePeriod" => Answer::of(&zone::period(&parse(args)?)?),
            _ if name.starts_with("intl") => Ok(Answer {
                json: self.intl.call(name, args, bytes)?,
                bytes: Vec::new(),
            }),
            _ => Err(format!("there is no function `{name}`")),
        }
    }
}

fn parse<T: DeserializeOwned>(args: &str) -> Result<T, String> {
    serde_json::from_str(args).map_err(|error| error.to_string())
}
