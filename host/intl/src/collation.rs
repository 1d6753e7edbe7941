//! Sort keys. A sort compares each string many times, so the guest asks for its key once and compares those.

use icu_collator::CollatorBorrowed;
use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use serde::Deserialize;

use crate::{locale, message};

pub(crate) type Collator = CollatorBorrowed<'static>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Args {
    /// Its keywords `co`, `kf` and `kn` are the other options.
    locale: String,
    sensitivity: Sensitivity,
    ignore_punctuation: bool,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
enum Sensitivity {
    Base,
    Accent,
    Case,
    Variant,
}

pub(crate) fn collator(args: &Args) -> Result<Collator, String> {
    let mut options = CollatorOptions::default();
    options.strength = Some(match args.sensitivity {
        Sensitivity::Base | Sensitivity::Case => Strength::Primary,
        Sensitivity::Accent => Strength::Secondary,
        Sensitivity::Variant => Strength::Tertiary,
    });
    options.case_level = (args.sensitivity == Sensitivity::Case).then_some(CaseLevel::On);
    options.alternate_handling = Some(if args.ignore_punctuation {
        AlternateHandling::Shifted
    } else {
        AlternateHandling::NonIgnorable
    });
    Collator::try_new(locale::parse(&args.locale)?.into(), options).map_err(message)
}

/// One character for each byte of the key.
pub(crate) fn sort_key(collator: &Collator, text: &str) -> String {
    let mut key = Vec::new();
    let Ok(()) = collator.write_sort_key_to(text, &mut key);
    key.into_iter().map(char::from).collect()
}
