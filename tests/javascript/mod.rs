//! The JavaScript guest, as a script or a plugin meets it.

mod bytes;
mod concurrency;
mod event_loop;
mod examples;
mod expressions;
mod fetch;
mod fs;
mod http;
mod imports;
mod patterns;
mod programs;
mod streams;
mod surroundings;
mod typescript;
mod wrappers;
