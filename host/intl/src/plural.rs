//! The plural category of a number.

use fixed_decimal::Decimal;
use icu_plurals::{PluralCategory, PluralRules};
use serde::Deserialize;

use crate::{locale, message};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Args {
    locale: String,
    is_ordinal: bool,
}

/// `digits` is the number as it is shown, because `1` and `1.0` may differ.
pub(crate) fn select(args: &Args, digits: &str) -> Result<&'static str, String> {
    let number: Decimal = digits.parse().map_err(message)?;
    Ok(name(rules(args)?.category_for(&number)))
}

pub(crate) fn categories(args: &Args) -> Result<Vec<&'static str>, String> {
    Ok(rules(args)?.categories().map(name).collect())
}

fn rules(args: &Args) -> Result<PluralRules, String> {
    let preferences = locale::parse(&args.locale)?.into();
    let rules = if args.is_ordinal {
        PluralRules::try_new_ordinal(preferences)
    } else {
        PluralRules::try_new_cardinal(preferences)
    };
    rules.map_err(message)
}

fn name(category: PluralCategory) -> &'static str {
    match category {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    }
}
