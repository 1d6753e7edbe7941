//! What `run` and `skill run` both give the program that they start.

use nocturn_runtime::ScriptSettings;
use nocturn_sandbox::is_time_zone;
use nocturn_support::text::escape_line;

use crate::exit::Stop;

#[derive(Debug, clap::Args)]
pub struct ProgramArgs {
    /// Behave exactly as Node does in reading and writing files, in __dirname and in local time
    #[arg(long)]
    node: bool,
    /// Give the program this variable, with your own value if none follows; repeatable
    #[arg(long, value_name = "NAME[=VALUE]")]
    env: Vec<String>,
    /// The program's arguments
    args: Vec<String>,
    /// More arguments, which may start with -
    #[arg(last = true, value_name = "ARGS")]
    more_args: Vec<String>,
}

impl ProgramArgs {
    pub fn settings(self) -> Result<ScriptSettings, Stop> {
        Ok(ScriptSettings {
            argv: [self.args, self.more_args].concat(),
            env: self.env.iter().map(|text| variable(text)).collect::<Result<_, _>>()?,
            node: self.node,
            ..ScriptSettings::default()
        })
    }
}

fn variable(text: &str) -> Result<(String, String), Stop> {
    let (name, given) = text
        .split_once('=')
        .map_or((text, None), |(name, value)| (name, Some(value)));
    let refused = |why: &str| Stop::usage(format!("cannot pass `{}` with --env: {why}", escape_line(name)));
    if name.is_empty() {
        return Err(refused("write it as NAME or NAME=VALUE"));
    }
    let value = match given {
        Some(value) => value.to_owned(),
        None => std::env::var(name).map_err(|error| refused(&format!("{error}; set it, or write NAME=VALUE")))?,
    };
    if name == "TZ" && !value.is_empty() && !is_time_zone(&value) {
        return Err(refused(&format!(
            "`{}` is no time zone; name one like Europe/Berlin",
            escape_line(&value)
        )));
    }
    Ok((name.to_owned(), value))
}
