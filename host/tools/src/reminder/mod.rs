//! The reminder tools.

mod cancel;
mod list;
mod remind;

pub(crate) use cancel::RemindCancel;
pub(crate) use list::RemindList;
pub(crate) use remind::Remind;
