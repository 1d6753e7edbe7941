//! Measures each row of `docs/performance.md` beside its peer, and prints that page's table. `scripts/bench` runs it.
//!
//! Nothing is turned off for it: workers are confined, and the gate and the audit log are as in any run.

#![expect(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it sets up real files, servers and processes"
)]

mod bare;
mod embedded;
mod growth;
mod lab;
mod mcp;
mod measure;
mod processes;
mod python;
mod table;

use lab::Lab;
use table::Table;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

type Group = fn(&Lab, &mut Table) -> Result<()>;

const GROUPS: [(&str, Group); 15] = [
    ("start", processes::start),
    ("script", embedded::script),
    ("mcp", mcp::code_run),
    ("plugin", embedded::plugin),
    ("call", processes::tool_call),
    ("read", embedded::read),
    ("compute", processes::compute),
    ("files", processes::files),
    ("packages", processes::packages),
    ("python", python::all),
    ("rules", processes::rules),
    ("fetch", embedded::fetch),
    ("parallel", embedded::parallel),
    ("grants", embedded::grants),
    ("growth", growth::all),
];

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [binary, plugin, wanted @ ..] = arguments.as_slice() else {
        return Err("usage: nocturn-bench NOCTURN RUST_PLUGIN [GROUP]...".into());
    };
    if let Some(unknown) = wanted.iter().find(|name| GROUPS.iter().all(|(group, _)| group != name)) {
        return Err(format!(
            "there is no group {unknown}; there are {}",
            GROUPS.map(|(name, _)| name).join(", ")
        )
        .into());
    }
    let lab = Lab::new(binary.as_ref(), plugin.as_ref())?;
    let mut table = Table::start()?;
    let mut groups = GROUPS
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name));
    groups.try_for_each(|(_, measure)| measure(&lab, &mut table))
}
