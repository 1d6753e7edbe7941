//! The tables in `tests/data/expressions/`, whose outputs are Node's. `scripts/expressions.mjs` refills them.

use std::fs;

use crate::support::{Scratch, repository};

const SEPARATOR: &str = "<<< next >>>";

#[test]
fn every_expression_prints_what_it_prints_in_node() {
    let scratch = Scratch::new();
    let mut checked = 0;
    let mut differences = Vec::new();
    for table in fs::read_dir(repository("tests/data/expressions")).unwrap() {
        let cases: Vec<(String, String)> = serde_json::from_slice(&fs::read(table.unwrap().path()).unwrap()).unwrap();
        let print = |(expression, _): &(String, String)| {
            format!(
                "try {{ console.log({expression}) }} catch (error) {{ print('threw', error) }} print('{SEPARATOR}');\n"
            )
        };
        scratch.write("table.js", cases.iter().map(print).collect::<String>());
        let printed = scratch.run(&["run", "table.js"]).ok();
        let outputs: Vec<_> = printed.split_terminator(&format!("\n{SEPARATOR}\n")).collect();
        assert_eq!(outputs.len(), cases.len(), "{printed}");
        for ((expression, node), ours) in cases.iter().zip(outputs).filter(|((_, node), ours)| node != ours) {
            differences.push(format!("{expression}\n--- Node\n{node}\n--- nocturn\n{ours}\n"));
        }
        checked += cases.len();
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(checked >= 150, "only {checked} expressions were found");
}
