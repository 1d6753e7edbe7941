//! `[model]` in `nocturn.toml`.

use std::num::NonZeroU32;

use nocturn_model::{ProviderSettings, ProviderUrl};
use nocturn_support::document::serde;
use nocturn_support::units::Size;
use serde::Deserialize;

use crate::Budget;

const STEPS: NonZeroU32 = NonZeroU32::new(25).unwrap();

/// `[model]`
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelSettings {
    url: ProviderUrl,
    name: String,
    key_env: Option<String>,
    max_steps: Option<NonZeroU32>,
    max_result: Option<Size>,
    max_history: Option<Size>,
}

impl ModelSettings {
    /// Where the model is, and what a turn may take.
    pub fn split(self) -> (ProviderSettings, Budget) {
        let Self {
            url,
            name,
            key_env,
            max_steps,
            max_result,
            max_history,
        } = self;
        let result = max_result.unwrap_or(Size(32 << 10));
        let history = max_history.unwrap_or(Size(256 << 10));
        (
            ProviderSettings { url, name, key_env },
            Budget {
                steps: max_steps.unwrap_or(STEPS),
                result,
                history,
            },
        )
    }
}
