//! Listings: aligned columns for a person, or one JSON array for a program.

use std::io::{self, Write};

use nocturn_support::text::escape_line;
use serde::Serialize;

use super::{json_line, say, style};

/// One long cell is left to overflow, rather than pushing every other row's columns off the screen.
const WIDEST: usize = 64;

/// How to show a list of things.
pub struct Table<'a, const N: usize, F> {
    pub headings: [&'a str; N],
    /// One thing's cells.
    pub row: F,
    pub when_empty: &'a str,
}

impl<const N: usize, F> Table<'_, N, F> {
    pub fn print<T: Serialize>(&self, things: &[T], json: bool) -> io::Result<()>
    where
        F: Fn(&T) -> [String; N],
    {
        if json {
            return writeln!(io::stdout(), "{}", json_line(&things));
        }
        if things.is_empty() {
            say(self.when_empty);
            return Ok(());
        }
        let rows = things
            .iter()
            .map(|thing| (self.row)(thing).map(|cell| escape_line(&cell).into_owned()));
        let rows: Vec<_> = [self.headings.map(str::to_owned)].into_iter().chain(rows).collect();
        let column = |n| {
            rows.iter()
                .filter_map(move |row: &[String; N]| row.get(n).map(|cell: &String| cell.chars().count()))
        };
        let widths: [usize; N] = std::array::from_fn(|n| column(n).max().unwrap_or(0).min(WIDEST));
        let mut text = String::new();
        for (number, row) in rows.iter().enumerate() {
            let cells: Vec<_> = row
                .iter()
                .zip(widths)
                .map(|(cell, width)| format!("{cell:width$}"))
                .collect();
            let style = if number == 0 { style::BOLD } else { style::PLAIN };
            text += &format!("{style}{}{style:#}\n", cells.join("  ").trim_end());
        }
        anstream::stdout().write_all(text.as_bytes())
    }
}
