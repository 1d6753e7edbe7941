//! The Unicode algorithms behind the JavaScript guest's `Intl`, as pure functions that a worker computes natively.
//!
//! Numbers and dates are laid out in the guest, from CLDR's own patterns, because ICU4X takes fewer options for them than
//! `Intl` does. Every argument here comes from the guest, and nothing is kept but one collator.

mod collation;
mod list;
mod locale;
mod plural;
mod segment;
mod zone;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The functions, with what they remember for one instance of the guest.
#[derive(Default)]
pub struct Intl {
    /// The last collator, beside the arguments that chose it.
    collator: Option<(String, collation::Collator)>,
}

impl Intl {
    /// Calls the function `name` with the JSON `args` and with `bytes`, and returns one line of JSON.
    /// `js-guest/prelude/computed.d.ts` describes each.
    pub fn call(&mut self, name: &str, args: &str, bytes: &[u8]) -> Result<String, String> {
        let text = || str::from_utf8(bytes).map_err(message);
        match name {
            "intlIsDaylight" => json(&[zone::is_daylight(&parse(args)?)?]),
            "intlListLiterals" => json(&list::literals(&parse(args)?)?),
            "intlLocale" => json(&locale::forms(text()?)),
            "intlPlural" => json(&[plural::select(&parse(args)?, text()?)?]),
            "intlPluralCategories" => json(&plural::categories(&parse(args)?)?),
            "intlSegments" => json(&segment::ends(&parse(args)?, text()?)),
            "intlSortKey" => json(&[collation::sort_key(self.collator(args)?, text()?)]),
            _ => Err(format!("there is no function `{name}`")),
        }
    }

    fn collator(&mut self, args: &str) -> Result<&collation::Collator, String> {
        let entry = match self.collator.take() {
            Some(last) if last.0 == args => last,
            _ => (args.to_owned(), collation::collator(&parse(args)?)?),
        };
        Ok(&self.collator.insert(entry).1)
    }
}

fn parse<T: DeserializeOwned>(args: &str) -> Result<T, String> {
    serde_json::from_str(args).map_err(message)
}

fn json(value: &impl Serialize) -> Result<String, String> {
    serde_json::to_string(value).map_err(message)
}

fn message(error: impl ToString) -> String {
    error.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_collator_is_not_kept_for_other_arguments() {
        let mut intl = Intl::default();
        let mut is_before_z = |locale: &str| {
            let args = format!(r#"{{"locale":"{locale}","sensitivity":"variant","ignorePunctuation":false}}"#);
            let mut key = |text: &str| parse::<[String; 1]>(&intl.call("intlSortKey", &args, text.as_bytes()).unwrap());
            key("ä").unwrap() < key("z").unwrap()
        };
        assert_eq!(["de", "sv", "de"].map(&mut is_before_z), [true, false, true]);
    }

    #[test]
    fn bad_arguments_are_errors() {
        let huge = "9".repeat(100_000);
        let calls = [
            ("intlIsDaylight", r#"{"zone":"Mars/Olympus","at":0}"#, ""),
            ("intlListLiterals", "[]", ""),
            ("intlPlural", r#"{"locale":"en","isOrdinal":false}"#, huge.as_str()),
            ("intlPluralCategories", r#"{"locale":"?","isOrdinal":false}"#, ""),
            ("intlOther", "{}", ""),
        ];
        for (name, args, text) in calls {
            assert!(Intl::default().call(name, args, text.as_bytes()).is_err(), "{name}");
        }
    }
}
