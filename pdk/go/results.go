// Code generated. DO NOT EDIT.
// Generated from host/tools by `UPDATE_GENERATED=1 cargo test generated`. DO NOT EDIT.

package nocturn

// Cancelled: What became of a reminder.
type Cancelled struct {
	// The id that was given.
	ID string `json:"id"`

	// False if no such reminder was waiting.
	Cancelled bool `json:"cancelled"`

	_ struct{}
}

// Copied: What was copied.
type Copied struct {
	// The file that was read.
	From string `json:"from"`

	// The file that was written.
	To string `json:"to"`

	_ struct{}
}

// Entry: A file or folder in a listing.
type Entry struct {
	// Its name, without the folder.
	Name string `json:"name"`

	// Whether it is a folder.
	IsDir bool `json:"isDir"`

	// Its length in bytes if it is a file, and otherwise 0.
	Size int64 `json:"size"`

	// With `details`: when it last changed, in milliseconds since 1970. Optional.
	Mtime *int64 `json:"mtime,omitzero"`

	// With `details`: its permission bits, such as 420 for 0o644. Optional.
	Mode *int64 `json:"mode,omitzero"`

	// With `details`: whether it is a symlink, in which case the rest is about what it points at. Optional.
	IsLink bool `json:"isLink,omitzero"`

	_ struct{}
}

// Identity: Who the user seems to be.
type Identity struct {
	// Their name, or nothing if they were not recognised.
	Name string `json:"name"`

	// How sure the application is, from 0 to 1.
	Confidence float64 `json:"confidence"`

	_ struct{}
}

// Made: The folder that is there now.
type Made struct {
	// Its path.
	Path string `json:"path"`

	// False if it was there already.
	Created bool `json:"created"`

	_ struct{}
}

// Moved: What was moved.
type Moved struct {
	// The path that it had.
	From string `json:"from"`

	// The path that it has now.
	To string `json:"to"`

	_ struct{}
}

// Now: A moment, and the user's time zone.
type Now struct {
	// Seconds since 1970.
	Unix int64 `json:"unix"`

	// Local time, in RFC 3339.
	ISO string `json:"iso"`

	// The same moment in UTC.
	UTC string `json:"utc"`

	// The zone's IANA name, or its abbreviation if it has none.
	Timezone string `json:"timezone"`

	// How far the zone is ahead of UTC.
	OffsetSeconds int64 `json:"offset_seconds"`

	_ struct{}
}

// Passage: A part of a document.
type Passage struct {
	// Its file, from the root.
	File string `json:"file"`

	// The headings that it is under, as in `Garden > Roses`, or nothing.
	Heading string `json:"heading"`

	// Its text.
	Text string `json:"text"`

	// How like the query it is, from -1 to 1.
	Score float64 `json:"score"`

	_ struct{}
}

// Pong: An answer to a ping.
type Pong struct {
	// The host, as it was given.
	Host string `json:"host"`

	// The address that answered.
	IP string `json:"ip"`

	// Always true: no answer within 3 seconds is a failure.
	Ok bool `json:"ok"`

	// The round trip, in milliseconds.
	RTTMs float64 `json:"rtt_ms"`

	_ struct{}
}

// Reminder: A reminder that has not been delivered yet.
type Reminder struct {
	// What `remind_cancel` takes.
	ID string `json:"id"`

	// When it falls due, in UTC.
	FireAt string `json:"fireAt"`

	// What it says.
	Message string `json:"message"`

	// Its heading, which may be empty.
	Title string `json:"title"`

	_ struct{}
}

// Removed: What was removed.
type Removed struct {
	// The path that is gone.
	Path string `json:"path"`

	// Always true: a path that does not exist is `not_found`.
	Removed bool `json:"removed"`

	_ struct{}
}

// Resolved: What a name server said.
type Resolved struct {
	// The host that was looked up.
	Host string `json:"host"`

	// The type that was asked for. One of A, AAAA, IP, MX, TXT, CNAME, NS, PTR, SRV.
	Type string `json:"type"`

	// The records, perhaps none. MX is `preference host`, and SRV is `priority weight port host`.
	Records []string `json:"records"`

	_ struct{}
}

// Response: An HTTP response, of any status.
type Response struct {
	// The status code.
	Status int64 `json:"status"`

	// The code's usual name.
	StatusText string `json:"statusText"`

	// Where it came from, after redirects.
	URL string `json:"url"`

	// Its headers in lower case, without cookies and authentication.
	Headers map[string]string `json:"headers"`

	// Its body, decompressed.
	Body string `json:"body"`

	// `base64` if the body is not UTF-8 text. One of utf8, base64. Optional.
	Encoding string `json:"encoding,omitzero"`

	_ struct{}
}

// Scheduled: A reminder that has been set.
type Scheduled struct {
	// What `remind_cancel` takes.
	ID string `json:"id"`

	// When it falls due, in UTC.
	FireAt string `json:"fireAt"`

	_ struct{}
}

// Sent: A notification on its way.
type Sent struct {
	// Always true: one that cannot be sent is a failure.
	Sent bool `json:"sent"`

	_ struct{}
}

// Stat: What is at a path.
type Stat struct {
	// Whether anything is.
	Exists bool `json:"exists"`

	// Whether it is a folder.
	IsDir bool `json:"isDir"`

	// Its length in bytes if it is a file, and otherwise 0.
	Size int64 `json:"size"`

	// With `details`: when it last changed, in milliseconds since 1970. Optional.
	Mtime *int64 `json:"mtime,omitzero"`

	// With `details`: its permission bits, such as 420 for 0o644. Optional.
	Mode *int64 `json:"mode,omitzero"`

	// With `details`: whether it is a symlink, in which case the rest is about what it points at. Optional.
	IsLink bool `json:"isLink,omitzero"`

	_ struct{}
}

// Woken: A wake that has been set.
type Woken struct {
	// The delay that it has.
	WakeInSeconds int64 `json:"wakeInSeconds"`

	_ struct{}
}

// Written: What was written.
type Written struct {
	// The path that changed.
	Path string `json:"path"`

	// How many bytes went into it.
	BytesWritten int64 `json:"bytesWritten"`

	_ struct{}
}
