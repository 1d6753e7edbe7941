// Generated from host/tools by `UPDATE_GENERATED=1 cargo test generated`. DO NOT EDIT.

//! The tools' arguments. `new` takes those that are required, and each optional one has a method.

use serde::Serialize;

/// The arguments of [`file_read`](super::file_read).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct FileReadArgs {
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<crate::Encoding>,
}

impl FileReadArgs {
    /// With no optional argument.
    /// - `path`: The file, from the root.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), offset: None, length: None, encoding: None }
    }

    /// The byte to start at.
    pub fn offset(mut self, offset: u64) -> Self {
        self.offset = Some(offset);
        self
    }

    /// The most bytes to read. Text ends at the last whole character.
    pub fn length(mut self, length: u64) -> Self {
        self.length = Some(length);
        self
    }

    /// How to return the content; utf8 by default.
    pub fn encoding(mut self, encoding: crate::Encoding) -> Self {
        self.encoding = Some(encoding);
        self
    }
}

/// The arguments of [`file_list`](super::file_list).
#[derive(Clone, Debug, Default, Serialize)]
#[must_use]
pub struct FileListArgs {
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<bool>,
}

impl FileListArgs {
    /// With no optional argument.
    pub fn new() -> Self {
        Self { path: None, details: None }
    }

    /// The folder; the root by default.
    pub fn path(mut self, path: impl Into<String>) -> Self {
        self.path = Some(path.into());
        self
    }

    /// Add `mtime`, `mode` and `isLink` to each entry.
    pub fn details(mut self, details: bool) -> Self {
        self.details = Some(details);
        self
    }
}

/// The arguments of [`file_stat`](super::file_stat).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct FileStatArgs {
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<bool>,
}

impl FileStatArgs {
    /// With no optional argument.
    /// - `path`: The file or folder, from the root.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), details: None }
    }

    /// Add `mtime`, `mode` and `isLink`.
    pub fn details(mut self, details: bool) -> Self {
        self.details = Some(details);
        self
    }
}

/// The arguments of [`file_search`](super::file_search).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct FileSearchArgs {
    pattern: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
}

impl FileSearchArgs {
    /// With no optional argument.
    /// - `pattern`: A glob: `*` stays inside a folder and `**` crosses. Without a `/` it matches names at any depth.
    pub fn new(pattern: impl Into<String>) -> Self {
        Self { pattern: pattern.into(), path: None }
    }

    /// The folder to search; the root by default.
    pub fn path(mut self, path: impl Into<String>) -> Self {
        self.path = Some(path.into());
        self
    }
}

/// The arguments of [`file_write`](super::file_write).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct FileWriteArgs {
    path: String,
    content: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<crate::Encoding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    append: Option<bool>,
}

impl FileWriteArgs {
    /// With no optional argument.
    /// - `path`: The file, from the root. Missing folders are made.
    /// - `content`: What to write.
    pub fn new(path: impl Into<String>, content: impl Into<String>) -> Self {
        Self { path: path.into(), content: content.into(), encoding: None, append: None }
    }

    /// How `content` is encoded; utf8 by default.
    pub fn encoding(mut self, encoding: crate::Encoding) -> Self {
        self.encoding = Some(encoding);
        self
    }

    /// Add to the end instead of replacing.
    pub fn append(mut self, append: bool) -> Self {
        self.append = Some(append);
        self
    }
}

/// The arguments of [`file_mkdir`](super::file_mkdir).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct FileMkdirArgs {
    path: String,
}

impl FileMkdirArgs {
    /// With no optional argument.
    /// - `path`: The folder, from the root. Missing folders on the way are made too.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into() }
    }
}

/// The arguments of [`file_copy`](super::file_copy).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct FileCopyArgs {
    from: String,
    to: String,
}

impl FileCopyArgs {
    /// With no optional argument.
    /// - `from`: The file to copy.
    /// - `to`: The path of the copy. Missing folders are made, and a file that is there is replaced.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        Self { from: from.into(), to: to.into() }
    }
}

/// The arguments of [`file_remove`](super::file_remove).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct FileRemoveArgs {
    path: String,
}

impl FileRemoveArgs {
    /// With no optional argument.
    /// - `path`: The file or empty folder, from the root.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into() }
    }
}

/// The arguments of [`file_move`](super::file_move).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct FileMoveArgs {
    from: String,
    to: String,
}

impl FileMoveArgs {
    /// With no optional argument.
    /// - `from`: The file or folder to move.
    /// - `to`: Its new path. Missing folders are made, and a file that is there is replaced.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        Self { from: from.into(), to: to.into() }
    }
}

/// The arguments of [`http_read`](super::http_read).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct HttpReadArgs {
    url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<HttpReadMethod>,
    #[serde(skip_serializing_if = "Option::is_none")]
    headers: Option<std::collections::BTreeMap<String, String>>,
}

impl HttpReadArgs {
    /// With no optional argument.
    /// - `url`: An http or https URL.
    pub fn new(url: impl Into<String>) -> Self {
        Self { url: url.into(), method: None, headers: None }
    }

    /// GET by default.
    pub fn method(mut self, method: HttpReadMethod) -> Self {
        self.method = Some(method);
        self
    }

    /// Request headers. A script may send Accept, Accept-Language, Cache-Control and If-*, and a plugin those in its manifest.
    pub fn headers(mut self, headers: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        self.headers = Some(headers.into_iter().map(|(key, value)| (key.into(), value.into())).collect());
        self
    }
}

/// The `method` of `http_read`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum HttpReadMethod {
    /// `GET`
    #[serde(rename = "GET")]
    Get,
    /// `HEAD`
    #[serde(rename = "HEAD")]
    Head,
}

/// The arguments of [`http_write`](super::http_write).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct HttpWriteArgs {
    url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<HttpWriteMethod>,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<crate::Encoding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    headers: Option<std::collections::BTreeMap<String, String>>,
}

impl HttpWriteArgs {
    /// With no optional argument.
    /// - `url`: An http or https URL.
    pub fn new(url: impl Into<String>) -> Self {
        Self { url: url.into(), method: None, body: None, encoding: None, content_type: None, headers: None }
    }

    /// POST by default.
    pub fn method(mut self, method: HttpWriteMethod) -> Self {
        self.method = Some(method);
        self
    }

    /// What to send.
    pub fn body(mut self, body: impl Into<String>) -> Self {
        self.body = Some(body.into());
        self
    }

    /// How `body` is encoded; utf8 by default.
    pub fn encoding(mut self, encoding: crate::Encoding) -> Self {
        self.encoding = Some(encoding);
        self
    }

    /// The body's media type.
    pub fn content_type(mut self, content_type: impl Into<String>) -> Self {
        self.content_type = Some(content_type.into());
        self
    }

    /// Request headers. Those of http_read are sent, and Content-Type.
    pub fn headers(mut self, headers: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        self.headers = Some(headers.into_iter().map(|(key, value)| (key.into(), value.into())).collect());
        self
    }
}

/// The `method` of `http_write`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum HttpWriteMethod {
    /// `POST`
    #[serde(rename = "POST")]
    Post,
    /// `PUT`
    #[serde(rename = "PUT")]
    Put,
    /// `PATCH`
    #[serde(rename = "PATCH")]
    Patch,
    /// `DELETE`
    #[serde(rename = "DELETE")]
    Delete,
}

/// The arguments of [`dns_resolve`](super::dns_resolve).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct DnsResolveArgs {
    host: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<DnsResolveType>,
}

impl DnsResolveArgs {
    /// With no optional argument.
    /// - `host`: A host name, or an address for PTR.
    pub fn new(host: impl Into<String>) -> Self {
        Self { host: host.into(), r#type: None }
    }

    /// A by default. IP is A and AAAA together.
    pub fn r#type(mut self, r#type: DnsResolveType) -> Self {
        self.r#type = Some(r#type);
        self
    }
}

/// The `type` of `dns_resolve`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum DnsResolveType {
    /// `A`
    #[serde(rename = "A")]
    A,
    /// `AAAA`
    #[serde(rename = "AAAA")]
    Aaaa,
    /// `IP`
    #[serde(rename = "IP")]
    Ip,
    /// `MX`
    #[serde(rename = "MX")]
    Mx,
    /// `TXT`
    #[serde(rename = "TXT")]
    Txt,
    /// `CNAME`
    #[serde(rename = "CNAME")]
    Cname,
    /// `NS`
    #[serde(rename = "NS")]
    Ns,
    /// `PTR`
    #[serde(rename = "PTR")]
    Ptr,
    /// `SRV`
    #[serde(rename = "SRV")]
    Srv,
}

/// The arguments of [`ping`](super::ping).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct PingArgs {
    host: String,
}

impl PingArgs {
    /// With no optional argument.
    /// - `host`: A host name or an address.
    pub fn new(host: impl Into<String>) -> Self {
        Self { host: host.into() }
    }
}

/// The arguments of [`notify`](super::notify).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct NotifyArgs {
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
}

impl NotifyArgs {
    /// With no optional argument.
    /// - `message`: What to say.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), title: None }
    }

    /// A heading for it.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }
}

/// The arguments of [`remind`](super::remind).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct RemindArgs {
    when: String,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
}

impl RemindArgs {
    /// With no optional argument.
    /// - `when`: A delay such as `in 30m` or `in 2 days`, or a time to come in RFC 3339.
    /// - `message`: What to say.
    pub fn new(when: impl Into<String>, message: impl Into<String>) -> Self {
        Self { when: when.into(), message: message.into(), title: None }
    }

    /// A heading for it.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }
}

/// The arguments of [`remind_cancel`](super::remind_cancel).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct RemindCancelArgs {
    id: String,
}

impl RemindCancelArgs {
    /// With no optional argument.
    /// - `id`: The reminder, from `remind` or `remind_list`.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into() }
    }
}

/// The arguments of [`memory_read`](super::memory_read).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct MemoryReadArgs {
    path: String,
}

impl MemoryReadArgs {
    /// With no optional argument.
    /// - `path`: The note, such as `projects/garden.md`.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into() }
    }
}

/// The arguments of [`memory_write`](super::memory_write).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct MemoryWriteArgs {
    path: String,
    content: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<String>,
}

impl MemoryWriteArgs {
    /// With no optional argument.
    /// - `path`: The note, which ends in `.md`.
    /// - `content`: Its whole text.
    pub fn new(path: impl Into<String>, content: impl Into<String>) -> Self {
        Self { path: path.into(), content: content.into(), summary: None }
    }

    /// One line that says what is in it.
    pub fn summary(mut self, summary: impl Into<String>) -> Self {
        self.summary = Some(summary.into());
        self
    }
}

/// The arguments of [`skill_read`](super::skill_read).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct SkillReadArgs {
    name: String,
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<crate::Encoding>,
}

impl SkillReadArgs {
    /// With no optional argument.
    /// - `name`: The skill.
    /// - `path`: The file, from the skill's folder.
    pub fn new(name: impl Into<String>, path: impl Into<String>) -> Self {
        Self { name: name.into(), path: path.into(), offset: None, length: None, encoding: None }
    }

    /// The byte to start at.
    pub fn offset(mut self, offset: u64) -> Self {
        self.offset = Some(offset);
        self
    }

    /// The most bytes to read.
    pub fn length(mut self, length: u64) -> Self {
        self.length = Some(length);
        self
    }

    /// How to return the content; utf8 by default.
    pub fn encoding(mut self, encoding: crate::Encoding) -> Self {
        self.encoding = Some(encoding);
        self
    }
}

/// The arguments of [`wake`](super::wake).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct WakeArgs {
    seconds: f64,
    note: String,
}

impl WakeArgs {
    /// With no optional argument.
    /// - `seconds`: How long from now. Below 1 counts as 1, and above 3600 as 3600.
    /// - `note`: What the model is told then.
    pub fn new(seconds: f64, note: impl Into<String>) -> Self {
        Self { seconds, note: note.into() }
    }
}

/// The arguments of [`knowledge_search`](super::knowledge_search).
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct KnowledgeSearchArgs {
    query: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<u64>,
}

impl KnowledgeSearchArgs {
    /// With no optional argument.
    /// - `query`: What to look for, in plain words.
    pub fn new(query: impl Into<String>) -> Self {
        Self { query: query.into(), limit: None }
    }

    /// The most passages to give; 5 by default. Above 20 counts as 20.
    pub fn limit(mut self, limit: u64) -> Self {
        self.limit = Some(limit);
        self
    }
}
