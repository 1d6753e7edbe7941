//! Tests of the library, which finds the user's folders through the environment.

use std::time::Duration;

use super::{LONGEST_RUN, Nocturn, Scratch, assert_has};

const MARK: &str = "NOCTURN_TEST_IS_EMBEDDED";

/// Runs the calling test again in a process of its own, with a scratch home, and there runs `test`.
///
/// So the test is the host: its only children are its workers, and it cannot crash another test.
pub fn embedded(test: impl AsyncFnOnce(&Scratch)) {
    embedded_under(&["env"], LONGEST_RUN, test);
}

/// The same, with the process started through the command `launcher`, and ended after `limit`.
pub fn embedded_under(launcher: &[&str], limit: Duration, test: impl AsyncFnOnce(&Scratch)) {
    let scratch = Scratch::new();
    if std::env::var_os(MARK).is_some() {
        return tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap()
            .block_on(test(&scratch));
    }
    let mut command = scratch.command(launcher[0]);
    command.args(&launcher[1..]).arg(std::env::current_exe().unwrap());
    command.envs(std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"NOCTURN_TEST_")));
    command.args(["--exact", "--include-ignored", std::thread::current().name().unwrap()]);
    assert_has(
        &Nocturn::new(command).env(MARK, "1").limit(limit).run().ok(),
        " 1 passed",
    );
}
