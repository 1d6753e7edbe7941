//! `[model]` in `nocturn.toml`.

use std::num::NonZeroU32;

use nocturn_model::{Extra, ProviderSettings, ProviderUrl};
use nocturn_support::document::serde;
use nocturn_support::units::Size;
use serde::Deserialize;

use crate::Budget;
use crate::turn::ContextSize;

/// In tokens. Past it, Ollama drops the oldest messages and gives no error.
const OLLAMAS_CONTEXT: u32 = 4096;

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
    context: Option<NonZeroU32>,
    #[serde(default)]
    extra: Extra,
}

impl ModelSettings {
    /// Where the model is, what is added to each request, and what a turn may take.
    pub fn split(self) -> (ProviderSettings, Extra, Budget) {
        let Self {
            url,
            name,
            key_env,
            max_steps,
            max_result,
            max_history,
            context,
            extra,
        } = self;
        let tokens = context
            .map(NonZeroU32::get)
            .or(url.is_ollamas().then_some(OLLAMAS_CONTEXT));
        let context = tokens.map(|tokens| ContextSize {
            tokens,
            is_assumed: context.is_none(),
        });
        let result = max_result.unwrap_or(Size(32 << 10));
        let budget = Budget {
            steps: max_steps.unwrap_or(STEPS),
            result: context.map_or(result, |context| result.min(context.share(4))),
            history: max_history.unwrap_or(Size(256 << 10)),
            context,
        };
        (ProviderSettings { url, name, key_env }, extra, budget)
    }
}
