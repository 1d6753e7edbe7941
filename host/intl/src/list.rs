//! The words that join a list.

use std::fmt;

use icu_list::options::{ListFormatterOptions, ListLength};
use icu_list::{ListFormatter, parts};
use serde::Deserialize;
use writeable::{Part, PartsWrite, Writeable};

use crate::{locale, message};

#[derive(Deserialize)]
pub(crate) struct Args {
    locale: String,
    r#type: Type,
    style: Style,
    items: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Type {
    Conjunction,
    Disjunction,
    Unit,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Style {
    Long,
    Short,
    Narrow,
}

/// The text before each item, and then the text after the last.
pub(crate) fn literals(args: &Args) -> Result<Vec<String>, String> {
    let preferences = locale::parse(&args.locale)?.into();
    let options = ListFormatterOptions::default().with_length(match args.style {
        Style::Long => ListLength::Wide,
        Style::Short => ListLength::Short,
        Style::Narrow => ListLength::Narrow,
    });
    let formatter = match args.r#type {
        Type::Conjunction => ListFormatter::try_new_and(preferences, options),
        Type::Disjunction => ListFormatter::try_new_or(preferences, options),
        Type::Unit => ListFormatter::try_new_unit(preferences, options),
    };
    let formatter = formatter.map_err(message)?;
    let mut literals = Literals(vec![String::new()]);
    let list = formatter.format(args.items.iter());
    list.write_to_parts(&mut literals).map_err(message)?;
    Ok(literals.0)
}

struct Literals(Vec<String>);

impl fmt::Write for Literals {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.last_mut().ok_or(fmt::Error)?.write_str(text)
    }
}

impl PartsWrite for Literals {
    type SubPartsWrite = Self;

    fn with_part(&mut self, part: Part, mut write: impl FnMut(&mut Self) -> fmt::Result) -> fmt::Result {
        if part != parts::ELEMENT {
            return write(self);
        }
        self.0.push(String::new());
        Ok(())
    }
}
