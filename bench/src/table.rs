//! The figures, as a Markdown table.

use std::io::{self, Stdout, Write};
use std::time::Duration;

use crate::Result;

pub struct Table(Stdout);

impl Table {
    pub fn start() -> Result<Self> {
        writeln!(
            io::stdout(),
            "| Work | nocturn | Beside it | Ratio | Target | Met |\n|---|---|---|---|---|---|"
        )?;
        Ok(Self(io::stdout()))
    }

    /// A row whose time may be at most `limit` times its peer's.
    pub fn at_most(&mut self, work: &str, ours: Duration, (peer, theirs): (&str, Duration), limit: f64) -> Result<()> {
        let ratio = ours.div_duration_f64(theirs);
        let shown = |ratio: f64| {
            if limit < 0.1 {
                format!("1/{:.0}", 1.0 / ratio)
            } else {
                format!("{ratio:.2}x")
            }
        };
        self.row(
            [
                work,
                &time(ours),
                &format!("{peer}: {}", time(theirs)),
                &shown(ratio),
                &format!("≤ {}", shown(limit)),
            ],
            ratio <= limit,
        )
    }

    /// A row that is far below its peer's time, and has no target.
    pub fn without_target(&mut self, work: &str, ours: Duration, (peer, theirs): (&str, Duration)) -> Result<()> {
        let share = theirs.div_duration_f64(ours);
        let figures = format!("{} | {peer}: {} | 1/{share:.0}", time(ours), time(theirs));
        Ok(writeln!(self.0, "| {work} | {figures} | none | |")?)
    }

    pub fn memory(&mut self, ours: f64, (peer, theirs): (&str, f64), limit: f64) -> Result<()> {
        let cells = [
            "Its peak memory, with its worker",
            &format!("{ours:.0} MB"),
            &format!("{peer}: {theirs:.0} MB"),
            &format!("{:.2}x", ours / theirs),
            &format!("< {limit} MB"),
        ];
        self.row(cells, ours < limit)
    }

    /// Starts a second table, for the rows of [`Self::growth`].
    pub fn start_growth(&mut self) -> Result<()> {
        let heading = "| Work | Processor time | Ten times the work | Ratio |";
        Ok(writeln!(self.0, "\n{heading}\n|---|---|---|---|")?)
    }

    pub fn growth(&mut self, work: &str, [small, large]: [Duration; 2]) -> Result<()> {
        let ratio = large.div_duration_f64(small);
        Ok(writeln!(
            self.0,
            "| {work} | {} | {} | {ratio:.1}x |",
            time(small),
            time(large)
        )?)
    }

    pub fn row(&mut self, cells: [&str; 5], is_met: bool) -> Result<()> {
        Ok(writeln!(
            self.0,
            "| {} | {} |",
            cells.join(" | "),
            if is_met { "yes" } else { "no" }
        )?)
    }
}

pub fn time(time: Duration) -> String {
    match time.as_secs_f64() * 1e6 {
        micros @ ..100.0 => format!("{micros:.1} µs"),
        micros @ ..1000.0 => format!("{micros:.0} µs"),
        micros => format!("{:.1} ms", micros / 1000.0),
    }
}
