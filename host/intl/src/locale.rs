//! Language tags.

use icu_locale::{Locale, LocaleCanonicalizer, LocaleExpander};
use serde::Serialize;

use crate::message;

/// Parsing keeps a tag's variants and keywords sorted, which is not linear.
const MAX_TAG_BYTES: usize = 1024;

/// Each is missing if the tag is malformed.
#[derive(Default, Serialize)]
pub(crate) struct Forms {
    canonical: Option<String>,
    maximal: Option<String>,
    minimal: Option<String>,
}

pub(crate) fn parse(tag: &str) -> Result<Locale, String> {
    if tag.len() > MAX_TAG_BYTES {
        return Err("the language tag is too long".into());
    }
    tag.parse().map_err(message)
}

pub(crate) fn forms(tag: &str) -> Forms {
    let Ok(mut locale) = parse(tag) else {
        return Forms::default();
    };
    let expander = LocaleExpander::new_common();
    LocaleCanonicalizer::new_common().canonicalize(&mut locale);
    let canonical = Some(locale.to_string());
    expander.maximize(&mut locale.id);
    let maximal = Some(locale.to_string());
    expander.minimize(&mut locale.id);
    Forms {
        canonical,
        maximal,
        minimal: Some(locale.to_string()),
    }
}
