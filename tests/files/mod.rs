//! Files, by every route: the tools, open files, and the folders beside the root.

mod tools;
