//! A server as other MCP clients' files describe it, and as a table of `nocturn.toml`.

use std::path::{Path, PathBuf};

use jsonc_parser::ParseOptions;
use nocturn_secrets::Recipient;
use nocturn_support::document::Document;
use serde_json::{Map, Value};
use toml_edit::{Array, InlineTable, Table};

use crate::McpSettings;
use crate::catalogue::is_plain;

/// A variable or a header holds a credential if a word of its name ends in one of these.
const SECRET_WORDS: [&str; 14] = [
    "auth",
    "authorization",
    "bearer",
    "cookie",
    "credential",
    "credentials",
    "dsn",
    "key",
    "pass",
    "passwd",
    "password",
    "pwd",
    "secret",
    "token",
];

/// Unless its last word is one of these, as in `AUTH_MODE`.
const SETTING_WORDS: [&str; 15] = [
    "dir", "enabled", "endpoint", "file", "host", "limit", "method", "mode", "path", "port", "provider", "scopes",
    "type", "uri", "url",
];

/// It also holds one if its value starts with one of these.
const SECRET_STARTS: [&str; 10] = [
    "AKIA",
    "Basic ",
    "Bearer ",
    "eyJ",
    "ghp_",
    "github_pat_",
    "glpat-",
    "sk-",
    "sk_",
    "xox",
];

/// A server that is not in `nocturn.toml` yet.
#[derive(Debug)]
pub struct NewServer {
    /// What goes under `[mcp.<name>]`.
    pub table: Table,
    /// Its command line, or its URL.
    pub address: String,
    /// Who its credentials go to.
    pub recipient: Recipient,
    /// Each credential's name, and its value unless the user has yet to give that.
    pub credentials: Vec<(String, Option<String>)>,
}

/// A server's name in another client's file, and the server or why it cannot be added.
pub type Listed = (String, Result<NewServer, String>);

/// Each server that an `mcpServers` or `servers` file lists. `folder` is where its paths start.
pub fn read_server_list(text: &str, folder: &Path) -> Result<Vec<Listed>, String> {
    let options = ParseOptions {
        allow_missing_commas: false,
        ..ParseOptions::default()
    };
    let file = jsonc_parser::parse_to_serde_value::<Value>(text, &options);
    let file = file.map_err(|error| format!("it is not JSON: {error}"))?;
    let list = ["/mcpServers", "/servers", "/mcp/servers"]
        .into_iter()
        .find_map(|at| file.pointer(at)?.as_object());
    let list = list.ok_or("it has no object named `mcpServers` or `servers`")?;
    Ok(Vec::from_iter(list.iter().map(|(name, entry)| {
        (
            name.clone(),
            NewServer::read(entry, folder, &|word| expanded(word, folder)),
        )
    })))
}

type Expand<'a> = &'a dyn Fn(&str) -> Result<String, String>;

impl NewServer {
    /// An entry like those of such a file, whose command the user has typed, so that each word is meant as it is.
    pub fn typed(entry: &Value, folder: &Path) -> Result<Self, String> {
        Self::read(entry, folder, &|word| Ok(word.to_owned()))
    }

    fn read(entry: &Value, folder: &Path, expand: Expand<'_>) -> Result<Self, String> {
        let text = |key: &str| entry.get(key).and_then(Value::as_str);
        if entry.get("disabled") == Some(&true.into()) || entry.get("enabled") == Some(&false.into()) {
            return Err("it is turned off there".to_owned());
        }
        if text("type").or(text("transport")) == Some("sse") {
            return Err("it uses the old SSE transport; add it by the URL of its streamable HTTP endpoint".to_owned());
        }
        if text("envFile").is_some() {
            return Err("it has an `envFile`; add it with `nocturn mcp add --env`".to_owned());
        }
        let mut table = Table::new();
        let url = ["url", "serverUrl", "httpUrl"].into_iter().find_map(text);
        let (values, carrier) = if let Some(url) = url {
            table.insert("url", expanded(url, folder)?.into());
            ("headers", "header")
        } else {
            add_command(&mut table, entry, folder, expand)?;
            ("env", "env")
        };
        let none = Map::new();
        let (mut plain, mut declared, mut credentials) = (InlineTable::new(), Array::new(), Vec::new());
        let given = entry.get(values).and_then(Value::as_object).unwrap_or(&none);
        for (name, value) in given.iter().filter(|(_, value)| !value.is_null()) {
            let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let value = expanded(&value, folder).ok().ok_or(value);
            match value {
                Ok(value) if !is_credential(name, &value) => drop(plain.insert(name, value.into())),
                Ok(ref whole) | Err(ref whole) => {
                    let prefix = ["Bearer ", "Basic ", "token "]
                        .into_iter()
                        .find(|it| whole.starts_with(it));
                    let secret: String = name
                        .to_lowercase()
                        .replace(|c| !is_plain(c), "_")
                        .chars()
                        .take(64)
                        .collect();
                    let fields = [("name", Some(&*secret)), (carrier, Some(name)), ("prefix", prefix)];
                    declared.push(InlineTable::from_iter(
                        fields.into_iter().filter_map(|(key, it)| Some((key, it?))),
                    ));
                    let rest = whole.get(prefix.unwrap_or_default().len()..).filter(|_| value.is_ok());
                    credentials.push((secret, rest.filter(|it| !it.is_empty()).map(str::to_owned)));
                }
            }
        }
        table.extend((!plain.is_empty()).then(|| (values, toml_edit::value(plain))));
        table.extend((!declared.is_empty()).then(|| ("credentials", toml_edit::value(declared))));
        let settings = Document::new("server.toml", table.to_string()).parse::<McpSettings>();
        // The rest of the message would quote a line of a file that does not exist.
        let settings = settings.map_err(|error| error.to_string().lines().next().unwrap_or_default().to_owned())?;
        Ok(Self {
            table,
            address: settings.address(),
            recipient: settings.recipient(),
            credentials,
        })
    }
}

/// A server runs in the workspace's folder, so one that names a file from `folder` is told to run there instead.
fn add_command(table: &mut Table, entry: &Value, folder: &Path, expand: Expand<'_>) -> Result<(), String> {
    let listed = |key| match entry.get(key) {
        Some(Value::Array(words)) => words.clone(),
        None | Some(Value::Null) => Vec::new(),
        Some(word) => vec![word.clone()],
    };
    let word = |word: Value| expand(&word.as_str().map_or_else(|| word.to_string(), str::to_owned));
    if listed("command").is_empty() {
        return Err("it has neither a `command` nor a `url`".to_owned());
    }
    let mut words = listed("command")
        .into_iter()
        .chain(listed("args"))
        .map(word)
        .collect::<Result<Vec<_>, _>>()?;
    // Some clients take the whole line as the command.
    if let [line] = words.as_slice()
        && !folder.join(line).exists()
    {
        words = shlex::split(line).ok_or("its command has a quote that is not closed")?;
    }
    let names_a_file = |word: &String| !word.is_empty() && Path::new(word).is_relative() && folder.join(word).exists();
    let cwd = match entry.get("cwd").and_then(Value::as_str) {
        Some(cwd) => Some(folder.join(expanded(cwd, folder)?)),
        None => words.iter().any(names_a_file).then(|| folder.to_owned()),
    };
    table.insert("command", toml_edit::value(Array::from_iter(words)));
    table.extend(cwd.map(|cwd| ("cwd", cwd.display().to_string())));
    Ok(())
}

/// `text` with the editors' variables for folders filled in, and the default of each `${NAME:-default}`. It fails if it has any
/// other variable.
fn expanded(text: &str, folder: &Path) -> Result<String, String> {
    let home = std::env::home_dir().unwrap_or_default().display().to_string();
    let text = text.replace("${workspaceFolder}", &folder.display().to_string());
    let mut text = text
        .replace("${userHome}", &home)
        .replace("${HOME}", &home)
        .replace("${env:HOME}", &home);
    let mut done = String::new();
    while let Some((before, rest)) = text.split_once("${")
        && let Some((name, after)) = rest.split_once('}')
    {
        let unknown = || format!("it uses the variable `{name}`; write its value in, or use `nocturn mcp add`");
        let default = name.split_once(":-").filter(|(_, default)| !default.is_empty());
        done.extend([before, default.ok_or_else(unknown)?.1]);
        text = after.to_owned();
    }
    Ok(done + &text)
}

fn is_credential(name: &str, value: &str) -> bool {
    let name = name.to_lowercase();
    let mut words = name.split(|c: char| !c.is_alphanumeric());
    let names_a_setting = words
        .clone()
        .next_back()
        .is_some_and(|last| SETTING_WORDS.contains(&last));
    let is_named_so =
        !names_a_setting && words.any(|word| word == "pat" || SECRET_WORDS.iter().any(|secret| word.ends_with(secret)));
    // A setting such as USE_AUTH=1 in the vault would have every 1 taken for a leak.
    let is_setting = is_path(value) || value.len() < 6;
    let has_password = url::Url::parse(value).is_ok_and(|url| url.password().is_some());
    // A value may be JSON, with headers in it.
    let has_token = value
        .split('"')
        .any(|part| SECRET_STARTS.iter().any(|it| part.starts_with(it)));
    is_named_so && !is_setting || has_password || has_token
}

/// A key in Base64 may start with a slash too, but it has no dot, and its first part is no folder.
fn is_path(value: &str) -> bool {
    let top = PathBuf::from_iter(Path::new(value).iter().take(2));
    value.starts_with('~') || value.starts_with('/') && (value.contains('.') || top.is_dir())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn defaults_nulls_and_escapes_are_read_and_arguments_need_a_command() {
        let text = r#"{"mcpServers": {
            "a": {"command": "x", "args": ["\ud83d\ude00"], "env": {"LEVEL": "${LEVEL:-info}!", "N": null}},
            "b": {"args": ["-y"]}
        }}"#;
        let list = read_server_list(text, Path::new("/none")).unwrap();
        let table = list[0].1.as_ref().unwrap().table.to_string();
        assert_eq!(table, "command = [\"x\", \"😀\"]\nenv = { LEVEL = \"info!\" }\n");
        assert!(list[1].1.as_ref().unwrap_err().contains("neither"));
        assert!(read_server_list(&"[".repeat(100_000), Path::new("/none")).is_err());
    }

    #[test]
    fn a_typed_command_keeps_its_variables() {
        let entry = serde_json::json!({ "command": ["sh", "-c", "serve ${PORT}"] });
        assert!(
            NewServer::typed(&entry, Path::new("/none"))
                .unwrap()
                .address
                .contains("${PORT}")
        );
    }

    #[test]
    fn a_credential_is_known_by_its_name_or_its_value() {
        for (name, value, expected) in [
            ("GITHUB_PERSONAL_ACCESS_TOKEN", "made-up-value", true),
            ("X-Api-Key", "made-up-value", true),
            ("apiKey", "made-up-value", true),
            ("DATABASE_URL", "postgres://me:made-up@db/a", true),
            ("OPENAI", "sk-made-up", true),
            ("DATABASE_URL", "postgres://db/a", false),
            ("GOOGLE_APPLICATION_CREDENTIALS", "/keys/a.json", false),
            ("AWS_SECRET_ACCESS_KEY", "/madeUp/Value+", true),
            ("MCP_HEADERS", r#"{"Authorization": "Bearer made-up"}"#, true),
            ("AUTH_MODE", "browser", false),
            ("OAUTH_URL", "https://example.com", false),
            ("USE_AUTH", "true", false),
            ("PATH", "made-up-value", false),
        ] {
            assert_eq!(is_credential(name, value), expected, "{name}");
        }
    }
}
