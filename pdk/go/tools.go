// Code generated. DO NOT EDIT.
// Generated from host/tools by `UPDATE_GENERATED=1 cargo test generated`. DO NOT EDIT.

package nocturn

// FileReadArgs are the arguments of [FileRead].
type FileReadArgs struct {
	// The file, from the root.
	Path string `json:"path"`

	// The byte to start at. Optional.
	Offset *int64 `json:"offset,omitzero"`

	// The most bytes to read. Text ends at the last whole character. Optional.
	Length *int64 `json:"length,omitzero"`

	// How to return the content; utf8 by default. One of utf8, base64. Optional.
	Encoding string `json:"encoding,omitzero"`

	_ struct{}
}

// FileRead calls file_read. Read a file, at most 1 MiB in one call.
func FileRead(args FileReadArgs) (string, error) {
	return callText(importFileRead, args)
}

//go:wasmimport nocturn file_read
func importFileRead(request handle) handle

// FileListArgs are the arguments of [FileList].
type FileListArgs struct {
	// The folder; the root by default. Optional.
	Path string `json:"path,omitzero"`

	// Add `mtime`, `mode` and `isLink` to each entry. Optional.
	Details bool `json:"details,omitzero"`

	_ struct{}
}

// FileList calls file_list. List a folder, sorted by name.
func FileList(args FileListArgs) ([]Entry, error) {
	return callJSON[[]Entry](importFileList, args)
}

//go:wasmimport nocturn file_list
func importFileList(request handle) handle

// FileStatArgs are the arguments of [FileStat].
type FileStatArgs struct {
	// The file or folder, from the root.
	Path string `json:"path"`

	// Add `mtime`, `mode` and `isLink`. Optional.
	Details bool `json:"details,omitzero"`

	_ struct{}
}

// FileStat calls file_stat. Tell whether a path exists, whether it is a folder, and its size.
func FileStat(args FileStatArgs) (Stat, error) {
	return callJSON[Stat](importFileStat, args)
}

//go:wasmimport nocturn file_stat
func importFileStat(request handle) handle

// FileSearchArgs are the arguments of [FileSearch].
type FileSearchArgs struct {
	// A glob: `*` stays inside a folder and `**` crosses. Without a `/` it matches names at any depth.
	Pattern string `json:"pattern"`

	// The folder to search; the root by default. Optional.
	Path string `json:"path,omitzero"`

	_ struct{}
}

// FileSearch calls file_search. Find files by a glob, and give their paths from the root, sorted.
func FileSearch(args FileSearchArgs) ([]string, error) {
	return callJSON[[]string](importFileSearch, args)
}

//go:wasmimport nocturn file_search
func importFileSearch(request handle) handle

// FileWriteArgs are the arguments of [FileWrite].
type FileWriteArgs struct {
	// The file, from the root. Missing folders are made.
	Path string `json:"path"`

	// What to write.
	Content string `json:"content"`

	// How `content` is encoded; utf8 by default. One of utf8, base64. Optional.
	Encoding string `json:"encoding,omitzero"`

	// Add to the end instead of replacing. Optional.
	Append bool `json:"append,omitzero"`

	_ struct{}
}

// FileWrite calls file_write. Replace a file atomically, or append to it.
func FileWrite(args FileWriteArgs) (Written, error) {
	return callJSON[Written](importFileWrite, args)
}

//go:wasmimport nocturn file_write
func importFileWrite(request handle) handle

// FileMkdirArgs are the arguments of [FileMkdir].
type FileMkdirArgs struct {
	// The folder, from the root. Missing folders on the way are made too.
	Path string `json:"path"`

	_ struct{}
}

// FileMkdir calls file_mkdir. Make a folder, unless it exists.
func FileMkdir(args FileMkdirArgs) (Made, error) {
	return callJSON[Made](importFileMkdir, args)
}

//go:wasmimport nocturn file_mkdir
func importFileMkdir(request handle) handle

// FileCopyArgs are the arguments of [FileCopy].
type FileCopyArgs struct {
	// The file to copy.
	From string `json:"from"`

	// The path of the copy. Missing folders are made, and a file that is there is replaced.
	To string `json:"to"`

	_ struct{}
}

// FileCopy calls file_copy. Copy a file of any size.
func FileCopy(args FileCopyArgs) (Copied, error) {
	return callJSON[Copied](importFileCopy, args)
}

//go:wasmimport nocturn file_copy
func importFileCopy(request handle) handle

// FileRemoveArgs are the arguments of [FileRemove].
type FileRemoveArgs struct {
	// The file or empty folder, from the root.
	Path string `json:"path"`

	_ struct{}
}

// FileRemove calls file_remove. Remove a file or an empty folder.
func FileRemove(args FileRemoveArgs) (Removed, error) {
	return callJSON[Removed](importFileRemove, args)
}

//go:wasmimport nocturn file_remove
func importFileRemove(request handle) handle

// FileMoveArgs are the arguments of [FileMove].
type FileMoveArgs struct {
	// The file or folder to move.
	From string `json:"from"`

	// Its new path. Missing folders are made, and a file that is there is replaced.
	To string `json:"to"`

	_ struct{}
}

// FileMove calls file_move. Move or rename a file or a folder.
func FileMove(args FileMoveArgs) (Moved, error) {
	return callJSON[Moved](importFileMove, args)
}

//go:wasmimport nocturn file_move
func importFileMove(request handle) handle

// HTTPReadArgs are the arguments of [HTTPRead].
type HTTPReadArgs struct {
	// An http or https URL.
	URL string `json:"url"`

	// GET by default. One of GET, HEAD. Optional.
	Method string `json:"method,omitzero"`

	// Request headers. A script may send Accept, Accept-Language, Cache-Control and If-*, and a plugin those in its manifest. Optional.
	Headers map[string]string `json:"headers,omitzero"`

	_ struct{}
}

// HTTPRead calls http_read. Fetch a URL with GET or HEAD, following redirects.
func HTTPRead(args HTTPReadArgs) (Response, error) {
	return callJSON[Response](importHTTPRead, args)
}

//go:wasmimport nocturn http_read
func importHTTPRead(request handle) handle

// HTTPWriteArgs are the arguments of [HTTPWrite].
type HTTPWriteArgs struct {
	// An http or https URL.
	URL string `json:"url"`

	// POST by default. One of POST, PUT, PATCH, DELETE. Optional.
	Method string `json:"method,omitzero"`

	// What to send. Optional.
	Body string `json:"body,omitzero"`

	// How `body` is encoded; utf8 by default. One of utf8, base64. Optional.
	Encoding string `json:"encoding,omitzero"`

	// The body's media type. Optional.
	ContentType string `json:"content_type,omitzero"`

	// Request headers. Those of http_read are sent, and Content-Type. Optional.
	Headers map[string]string `json:"headers,omitzero"`

	_ struct{}
}

// HTTPWrite calls http_write. Send a POST, PUT, PATCH or DELETE request, following redirects.
func HTTPWrite(args HTTPWriteArgs) (Response, error) {
	return callJSON[Response](importHTTPWrite, args)
}

//go:wasmimport nocturn http_write
func importHTTPWrite(request handle) handle

// DNSResolveArgs are the arguments of [DNSResolve].
type DNSResolveArgs struct {
	// A host name, or an address for PTR.
	Host string `json:"host"`

	// A by default. IP is A and AAAA together. One of A, AAAA, IP, MX, TXT, CNAME, NS, PTR, SRV. Optional.
	Type string `json:"type,omitzero"`

	_ struct{}
}

// DNSResolve calls dns_resolve. Look up a host's DNS records.
func DNSResolve(args DNSResolveArgs) (Resolved, error) {
	return callJSON[Resolved](importDNSResolve, args)
}

//go:wasmimport nocturn dns_resolve
func importDNSResolve(request handle) handle

// PingArgs are the arguments of [Ping].
type PingArgs struct {
	// A host name or an address.
	Host string `json:"host"`

	_ struct{}
}

// Ping calls ping. Send one ICMP echo to a host, and time the answer.
func Ping(args PingArgs) (Pong, error) {
	return callJSON[Pong](importPing, args)
}

//go:wasmimport nocturn ping
func importPing(request handle) handle

// NotifyArgs are the arguments of [Notify].
type NotifyArgs struct {
	// What to say.
	Message string `json:"message"`

	// A heading for it. Optional.
	Title string `json:"title,omitzero"`

	_ struct{}
}

// Notify calls notify. Show the user a notification.
func Notify(args NotifyArgs) (Sent, error) {
	return callJSON[Sent](importNotify, args)
}

//go:wasmimport nocturn notify
func importNotify(request handle) handle

// RemindArgs are the arguments of [Remind].
type RemindArgs struct {
	// A delay such as `in 30m` or `in 2 days`, or a time to come in RFC 3339.
	When string `json:"when"`

	// What to say.
	Message string `json:"message"`

	// A heading for it. Optional.
	Title string `json:"title,omitzero"`

	_ struct{}
}

// Remind calls remind. Set a reminder, which outlives this run.
func Remind(args RemindArgs) (Scheduled, error) {
	return callJSON[Scheduled](importRemind, args)
}

//go:wasmimport nocturn remind
func importRemind(request handle) handle

// RemindListArgs are the arguments of [RemindList].
type RemindListArgs struct {
	_ struct{}
}

// RemindList calls remind_list. List all of the user's waiting reminders, soonest first.
func RemindList(args RemindListArgs) ([]Reminder, error) {
	return callJSON[[]Reminder](importRemindList, args)
}

//go:wasmimport nocturn remind_list
func importRemindList(request handle) handle

// RemindCancelArgs are the arguments of [RemindCancel].
type RemindCancelArgs struct {
	// The reminder, from `remind` or `remind_list`.
	ID string `json:"id"`

	_ struct{}
}

// RemindCancel calls remind_cancel. Cancel any of the user's reminders.
func RemindCancel(args RemindCancelArgs) (Cancelled, error) {
	return callJSON[Cancelled](importRemindCancel, args)
}

//go:wasmimport nocturn remind_cancel
func importRemindCancel(request handle) handle

// TimeNowArgs are the arguments of [TimeNow].
type TimeNowArgs struct {
	_ struct{}
}

// TimeNow calls time_now. Tell the current time and the user's time zone.
func TimeNow(args TimeNowArgs) (Now, error) {
	return callJSON[Now](importTimeNow, args)
}

//go:wasmimport nocturn time_now
func importTimeNow(request handle) handle

// MemoryReadArgs are the arguments of [MemoryRead].
type MemoryReadArgs struct {
	// The note, such as `projects/garden.md`.
	Path string `json:"path"`

	_ struct{}
}

// MemoryRead calls memory_read. Read a memory note.
func MemoryRead(args MemoryReadArgs) (string, error) {
	return callText(importMemoryRead, args)
}

//go:wasmimport nocturn memory_read
func importMemoryRead(request handle) handle

// MemoryWriteArgs are the arguments of [MemoryWrite].
type MemoryWriteArgs struct {
	// The note, which ends in `.md`.
	Path string `json:"path"`

	// Its whole text.
	Content string `json:"content"`

	// One line that says what is in it. Optional.
	Summary string `json:"summary,omitzero"`

	_ struct{}
}

// MemoryWrite calls memory_write. Replace a memory note, which later runs can read.
func MemoryWrite(args MemoryWriteArgs) (Written, error) {
	return callJSON[Written](importMemoryWrite, args)
}

//go:wasmimport nocturn memory_write
func importMemoryWrite(request handle) handle

// SkillReadArgs are the arguments of [SkillRead].
type SkillReadArgs struct {
	// The skill.
	Name string `json:"name"`

	// The file, from the skill's folder.
	Path string `json:"path"`

	// The byte to start at. Optional.
	Offset *int64 `json:"offset,omitzero"`

	// The most bytes to read. Optional.
	Length *int64 `json:"length,omitzero"`

	// How to return the content; utf8 by default. One of utf8, base64. Optional.
	Encoding string `json:"encoding,omitzero"`

	_ struct{}
}

// SkillRead calls skill_read. Read a file of an installed skill, at most 1 MiB in one call.
func SkillRead(args SkillReadArgs) (string, error) {
	return callText(importSkillRead, args)
}

//go:wasmimport nocturn skill_read
func importSkillRead(request handle) handle

// WakeArgs are the arguments of [Wake].
type WakeArgs struct {
	// How long from now. Below 1 counts as 1, and above 3600 as 3600.
	Seconds float64 `json:"seconds"`

	// What the model is told then.
	Note string `json:"note"`

	_ struct{}
}

// Wake calls wake. Resume this chat after a delay, to check on something or go on with it; only in a chat.
func Wake(args WakeArgs) (Woken, error) {
	return callJSON[Woken](importWake, args)
}

//go:wasmimport nocturn wake
func importWake(request handle) handle

// KnowledgeSearchArgs are the arguments of [KnowledgeSearch].
type KnowledgeSearchArgs struct {
	// What to look for, in plain words.
	Query string `json:"query"`

	// The most passages to give; 5 by default. Above 20 counts as 20. Optional.
	Limit *int64 `json:"limit,omitzero"`

	_ struct{}
}

// KnowledgeSearch calls knowledge_search. Search knowledge/ by meaning, best first; the query and the passages go to your embeddings server.
func KnowledgeSearch(args KnowledgeSearchArgs) ([]Passage, error) {
	return callJSON[[]Passage](importKnowledgeSearch, args)
}

//go:wasmimport nocturn knowledge_search
func importKnowledgeSearch(request handle) handle

// WhoamiArgs are the arguments of [Whoami].
type WhoamiArgs struct {
	_ struct{}
}

// Whoami calls whoami. Tell who the user is; only in an application that supplies a recogniser.
func Whoami(args WhoamiArgs) (Identity, error) {
	return callJSON[Identity](importWhoami, args)
}

//go:wasmimport nocturn whoami
func importWhoami(request handle) handle
