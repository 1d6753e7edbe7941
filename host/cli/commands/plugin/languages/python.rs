//! Plugins in Python. A `plugin.py` runs as it is, so there is nothing to build.

use super::Template;

pub const TEMPLATE: Template = &[
    ("plugin.py", include_str!("python-template/plugin.py")),
    ("plugin.toml", include_str!("python-template/plugin.toml")),
    ("tests/greets.toml", include_str!("python-template/tests/greets.toml")),
    (
        "tests/refuses-an-empty-name.toml",
        include_str!("python-template/tests/refuses-an-empty-name.toml"),
    ),
    (
        "typings/nocturn.pyi",
        include_str!("python-template/typings/nocturn.pyi"),
    ),
];
