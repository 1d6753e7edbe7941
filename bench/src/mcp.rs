//! The row that is measured as an MCP client sees it.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::Result;
use crate::lab::{Lab, node_process};
use crate::measure::{batched, expect};
use crate::table::Table;

pub fn code_run(lab: &Lab, table: &mut Table) -> Result<()> {
    let node = node_process()?;
    let mut command = lab.nocturn("mcp");
    command.arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = command.stderr(Stdio::null()).spawn()?;
    let mut stdin = server.stdin.take().ok_or("it has no stdin")?;
    let mut lines = BufReader::new(server.stdout.take().ok_or("it has no stdout")?).lines();
    let params = json!({
        "name": "code_run",
        "arguments": { "source": "print(1)" },
        "_meta": {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        },
    });
    let mut id = 0;
    let mut call = || {
        id += 1;
        let request = json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params });
        stdin.write_all(format!("{request}\n").as_bytes())?;
        let response: Value = lines.next().ok_or("the server has ended")??.parse()?;
        let text = response.pointer("/result/content/0/text").and_then(Value::as_str);
        expect(text.ok_or_else(|| response.to_string())?, "1\n")
    };
    let [ours] = batched(200, [&mut call])?;
    drop(stdin);
    server.wait()?;
    table.at_most("`code_run` of `print(1)` through `nocturn mcp`", ours, node, 1.0 / 70.0)
}
