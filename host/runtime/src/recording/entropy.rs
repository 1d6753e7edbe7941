//! A run's random bytes, all made from one seed, so that a recording needs to hold only that.

use nocturn_tool::{Code, ToolError};
use sha2::{Digest, Sha256};

/// SHA-256 of the seed and a counter.
pub(super) struct Entropy {
    seeded: Sha256,
    blocks: u64,
}

impl Entropy {
    /// 256 bits from the system, in hexadecimal.
    pub(super) fn new_seed() -> Result<String, ToolError> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed)
            .map_err(|error| Code::Failed.because(format!("the system has no random numbers: {error}")))?;
        Ok(seed.iter().map(|byte| format!("{byte:02x}")).collect())
    }

    pub(super) fn from_seed(seed: &str) -> Self {
        Self {
            seeded: Sha256::new_with_prefix(seed),
            blocks: 0,
        }
    }

    pub(super) fn draw(&mut self, length: u16) -> Vec<u8> {
        let blocks = std::iter::repeat_with(|| {
            self.blocks += 1;
            self.seeded.clone().chain_update(self.blocks.to_le_bytes()).finalize()
        });
        blocks.flatten().take(length.into()).collect()
    }
}
