//! A server as other MCP clients' files describe it, and as a table of `nocturn.toml`.

use std::path::Path;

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

/// Or if its value starts with one of these.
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

/// Each server that an `mcpServers` or `servers` file lists, after its name there. `folder` is where its paths start.
pub fn read_server_list(text: &str, folder: &Path) -> Result<Vec<(String, Result<NewServer, String>)>, String> {
    // The parser has no limit of its own on depth.
    if text.matches(['{', '[']).count() > 2000 {
        return Err("it has more than 2,000 objects and lists; import a file with the servers alone".to_owned());
    }
    let file = jsonc_parser::parse_to_serde_value(text, &ParseOptions::default());
    let file = file
        .map_err(|error| format!("it is not JSON: {error}"))?
        .unwrap_or_default();
    let list = ["/mcpServers", "/servers", "/mcp/servers"]
        .into_iter()
        .find_map(|at| file.pointer(at)?.as_object());
    let list = list.ok_or("it has no object named `mcpServers` or `servers`")?;
    Ok(Vec::from_iter(
        list.iter()
            .map(|(name, entry)| (name.clone(), NewServer::read(entry, folder))),
    ))
}

impl NewServer {
    /// Reads one entry of such a file.
    pub fn read(entry: &Value, folder: &Path) -> Result<Self, String> {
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
            add_command(&mut table, entry, folder)?;
            ("env", "env")
        };
        let none = Map::new();
        let (mut plain, mut declared, mut credentials) = (InlineTable::new(), Array::new(), Vec::new());
        for (name, value) in entry.get(values).and_then(Value::as_object).unwrap_or(&none) {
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
fn add_command(table: &mut Table, entry: &Value, folder: &Path) -> Result<(), String> {
    let listed = |key| match entry.get(key) {
        Some(Value::Array(words)) => words.clone(),
        None | Some(Value::Null) => Vec::new(),
        Some(word) => vec![word.clone()],
    };
    let word = |word: Value| expanded(&word.as_str().map_or_else(|| word.to_string(), str::to_owned), folder);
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
    if words.is_empty() {
        return Err("it has neither a `command` nor a `url`".to_owned());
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

/// `text` with the editors' variables for folders filled in. It fails if it has any other.
fn expanded(text: &str, folder: &Path) -> Result<String, String> {
    let home = std::env::home_dir().unwrap_or_default().display().to_string();
    let text = text.replace("${workspaceFolder}", &folder.display().to_string());
    let text = text
        .replace("${userHome}", &home)
        .replace("${HOME}", &home)
        .replace("${env:HOME}", &home);
    match text.split_once("${").and_then(|(_, rest)| rest.split_once('}')) {
        Some((name, _)) => Err(format!(
            "it uses the variable `{name}`; write its value in, or use `nocturn mcp add`"
        )),
        None => Ok(text),
    }
}

fn is_credential(name: &str, value: &str) -> bool {
    let name = name.to_lowercase();
    let mut words = name.split(|c: char| !c.is_alphanumeric());
    let is_named_so = words.any(|word| word == "pat" || SECRET_WORDS.iter().any(|secret| word.ends_with(secret)));
    // A setting such as USE_AUTH=1 in the vault would have every 1 taken for a leak.
    let is_setting = value.starts_with(['/', '~']) || value.len() < 6 && !value.is_empty();
    let has_password = url::Url::parse(value).is_ok_and(|url| url.password().is_some());
    is_named_so && !is_setting && !value.is_empty()
        || has_password
        || SECRET_STARTS.iter().any(|it| value.starts_with(it))
}

#[cfg(test)]
mod tests {
    use super::*;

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
            ("USE_AUTH", "true", false),
            ("PATH", "made-up-value", false),
        ] {
            assert_eq!(is_credential(name, value), expected, "{name}");
        }
    }
}
