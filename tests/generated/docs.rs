//! The tools' page in the docs.

use super::model::{self, Field, Tool, Type};
use super::{NOTICE, assert_current};

const INTRODUCTION: &str = "\
Use this page to look up the arguments and the result of a base tool. You can call each one from the command line, or
with `nocturn.call` in a [script](javascript.md#tools):

```sh
nocturn call file_stat --arg path=inbox.md --mnt examples/notes
```

Each tool takes a JSON object and returns a string, which is JSON wherever a type is shown. A `?` marks what is optional.
Paths start from the root, which is the folder that `--mnt` names or else the workspace's `mnt/`. See also the
[limits](limits.md), the [error codes](abi.md#results-and-failures) and how [HTTP responses](http-responses.md) are decoded.

`file_search` goes on past a folder that it cannot read, and names it in a warning on stderr. A model gets that warning on a
line after the result.

There are four more tools, which no guest can call. [`code_run` and `code_types`](code-run.md) run a model's scripts, and tell it
what those can call. `skill_load` takes `name`, and returns that [skill](skills.md)'s instructions and the list of its files.
`skill_run` runs [one of its scripts](skills.md#scripts). A model may also be given `code_output`, for the rest of a
[long result](code-run.md), and `skill_search`, where there are [too many skills](skills.md) to list.
";

#[test]
fn the_tools_page_is_current() {
    let tools: String = model::tools().iter().map(section).collect();
    let record = |record: &model::Record| {
        format!(
            "\n### {}\n\n{}\n{}",
            record.name,
            record.description,
            table("Field", &record.fields)
        )
    };
    let records: String = model::records().iter().map(record).collect();
    assert_current(
        "docs/reference/tools.md",
        &format!("<!-- {NOTICE} -->\n\n# Tools\n\n{INTRODUCTION}{tools}\n## Results\n{records}"),
    );
}

fn section(tool: &Tool) -> String {
    let result = tool.result.as_ref().map_or("text".to_owned(), name);
    let gate = match tool.gate {
        Some("net") if tool.name != "http_write" => " Gated as `net`, and covered by `net-read` too.".to_owned(),
        kind => kind.map(|kind| format!(" Gated as `{kind}`.")).unwrap_or_default(),
    };
    format!(
        "\n## {}\n\n{}. Returns {result}.{gate}\n{}",
        tool.name,
        tool.description,
        table("Argument", &tool.arguments)
    )
}

fn table(heading: &str, fields: &[Field]) -> String {
    let row = |field: &Field| {
        let mark = if field.is_optional { "?" } else { "" };
        format!(
            "| `{}`{mark} | {} | {} |\n",
            field.name,
            name(&field.kind),
            field.description
        )
    };
    let rows: String = fields.iter().map(row).collect();
    if rows.is_empty() {
        rows
    } else {
        format!("\n| {heading} | Type | Meaning |\n|---|---|---|\n{rows}")
    }
}

fn name(kind: &Type) -> String {
    match kind {
        Type::Text => "string".to_owned(),
        Type::Choice(values) => values
            .iter()
            .map(|value| format!("`{value}`"))
            .collect::<Vec<_>>()
            .join(", "),
        Type::Boolean => "boolean".to_owned(),
        Type::Unsigned | Type::Signed => "integer".to_owned(),
        Type::Float => "number".to_owned(),
        Type::List(inner) => format!("a list of {}", name(inner)),
        Type::Map(inner) => format!("a map of {}", name(inner)),
        Type::Record(record) => format!("[{}](#{})", record.name, record.name.to_lowercase()),
    }
}
