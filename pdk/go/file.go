// Files of any size and content, read and written in pieces.

package nocturn

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
)

// piece is the most that one request carries.
const piece = 1 << 20

//go:wasmimport nocturn file
func importFile(request handle) handle

// File is an open file. Each read and write goes to the host, so wrap it with package bufio for small ones.
//
// The end of the tool's call closes it, if nothing else has.
type File struct {
	number uint64
}

type fileRequest map[string]any

type fileResponse struct {
	File     uint64 `json:"file"`
	Kind     string `json:"kind"`
	Position int64  `json:"position"`
	bytes    []byte
}

// Open opens a file for reading. It needs file_read.
func Open(path string) (*File, error) { return open(path, "read") }

// Create starts a file that replaces any at path when it is closed, and makes missing folders. It needs file_write.
func Create(path string) (*File, error) { return open(path, "create", "truncate", "parents") }

// Append opens a file for adding to its end, and makes it and its folders if they are missing. It needs file_write.
func Append(path string) (*File, error) { return open(path, "create", "append", "parents") }

// Edit opens a file for reading and for changing in place. It needs file_read and file_write.
func Edit(path string) (*File, error) { return open(path, "read", "write") }

func open(path string, options ...string) (*File, error) {
	request := fileRequest{"op": "open", "path": path}
	for _, option := range options {
		request[option] = true
	}
	opened, err := request.send(nil)
	if err != nil {
		return nil, err
	}
	file := &File{number: opened.File}
	if opened.Kind == "folder" {
		defer file.Close()
		return nil, Errorf(Failed, "cannot read %q: it is a folder", path)
	}
	return file, nil
}

// Read implements [io.Reader].
func (f *File) Read(buffer []byte) (int, error) {
	return fileRequest{"op": "read", "file": f.number}.readInto(buffer)
}

// ReadAt implements [io.ReaderAt].
func (f *File) ReadAt(buffer []byte, offset int64) (done int, err error) {
	for done < len(buffer) && err == nil {
		var more int
		more, err = fileRequest{"op": "read", "file": f.number, "at": offset + int64(done)}.readInto(buffer[done:])
		done += more
	}
	return done, err
}

// Write implements [io.Writer].
func (f *File) Write(data []byte) (done int, err error) {
	for part := range slices.Chunk(data, piece) {
		if _, err := (fileRequest{"op": "write", "file": f.number}).send(part); err != nil {
			return done, err
		}
		done += len(part)
	}
	return done, nil
}

// Seek implements [io.Seeker].
func (f *File) Seek(offset int64, whence int) (int64, error) {
	from := map[int]string{io.SeekStart: "start", io.SeekCurrent: "here", io.SeekEnd: "end"}[whence]
	moved, err := fileRequest{"op": "seek", "file": f.number, "from": from, "offset": offset}.send(nil)
	return moved.Position, err
}

// Truncate cuts it short, or extends it with zeros.
func (f *File) Truncate(length int64) error {
	_, err := fileRequest{"op": "resize", "file": f.number, "length": length}.send(nil)
	return err
}

// Close closes it. One from [Create] takes its place now.
func (f *File) Close() error {
	_, err := fileRequest{"op": "close", "file": f.number}.send(nil)
	return err
}

// Discard closes one from [Create], and leaves the old file as it is.
func (f *File) Discard() error {
	_, err := fileRequest{"op": "close", "file": f.number, "discard": true}.send(nil)
	return err
}

func (r fileRequest) readInto(buffer []byte) (int, error) {
	r["length"] = len(buffer)
	read, err := r.send(nil)
	if err == nil && len(read.bytes) == 0 && len(buffer) > 0 {
		return 0, io.EOF
	}
	return copy(buffer, read.bytes), err
}

func (r fileRequest) send(data []byte) (response fileResponse, err error) {
	line, err := json.Marshal(r)
	if err != nil {
		return response, err
	}
	answer, err := exchangeBytes(importFile, slices.Concat(line, []byte("\n"), data))
	if err != nil {
		return response, err
	}
	line, response.bytes, _ = bytes.Cut(answer, []byte("\n"))
	err = json.Unmarshal(line, &response)
	return response, err
}
