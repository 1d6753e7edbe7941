//! `nocturn mcp`, as clients of both protocol generations meet it.

mod approvals;
mod calls;
mod changes;
pub mod client;
mod code_mode;
mod code_sessions;
mod conformance;
mod listing;
mod official;
mod parking;
mod skills;
mod tolerance;
mod waiting;

use crate::support::Scratch;

/// A script whose first effect is allowed by [`ALLOW_LOG`], and whose second takes a question.
const LOG_THEN_WRITE: &str = "nocturn.call('file_write', { path: 'log', content: '.', append: true });
    nocturn.call('file_write', { path: 'out/a', content: 'x' }); print('written')";
const ALLOW_LOG: &str = "--allow=file:log";

/// How much of a description some clients show their model.
const SHOWN: usize = 2000;

/// Writes and installs a plugin, as [`Scratch::plugin`] describes it.
fn install(scratch: &Scratch, name: &str, fields: &str, tool: &str) {
    scratch.plugin(name, fields, tool);
    scratch.run(&["plugin", "install", "-y", name]).ok();
}

fn install_skill(scratch: &Scratch, name: &str) {
    scratch.write(
        &format!("{name}/SKILL.md"),
        format!("---\nname: {name}\ndescription: About {name}\n---\nDo it.\n"),
    );
    scratch.run(&["skill", "install", "-y", name]).ok();
}
