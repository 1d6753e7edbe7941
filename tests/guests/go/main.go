// Tools that each exercise one part of the Go PDK. It is built in place of a new plugin's main.go.
package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"nocturn"
)

type args struct {
	Do   string `json:"do"`
	Text string `json:"text"`
}

func run(in args) (any, error) {
	switch in.Do {
	case "echo":
		return in.Text, nil
	case "read":
		return nocturn.FileRead(nocturn.FileReadArgs{Path: in.Text})
	case "read nothing":
		return nocturn.FileRead(nocturn.FileReadArgs{Path: in.Text, Length: nocturn.Ptr[int64](0)})
	case "write":
		written, err := nocturn.FileWrite(nocturn.FileWriteArgs{Path: "out.txt", Content: in.Text})
		if err != nil {
			return nil, fmt.Errorf("while saving: %w", err)
		}
		return written, nil
	case "stream":
		return stream(in.Text)
	case "code":
		_, err := nocturn.Call(in.Text, map[string]string{"path": "missing"})
		return string(nocturn.CodeOf(err)), nil
	case "config":
		value, isSet := nocturn.Config(in.Text)
		return []any{value, isSet}, nil
	case "log":
		fmt.Println("printed")
		nocturn.LogDebug("detail")
		nocturn.LogWarn("warning %d", 7)
		return "", nil
	case "panic":
		return []int{}[len(in.Text)], nil
	default:
		return nil, errors.New("no such action")
	}
}

// stream copies a file to out/copy, adds to that and changes it, and returns its first bytes.
func stream(path string) (any, error) {
	source, err := nocturn.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "missing", nil
	}
	all := must(io.ReadAll(must(source, err)))
	file, err := nocturn.Create("out/copy")
	if err != nil {
		return nil, err
	}
	must(file.Write(all))
	must(0, file.Close())
	must(io.WriteString(must(nocturn.Append("out/copy")), "end!"))
	must(0, must(nocturn.Create("out/copy")).Discard())
	file = must(nocturn.Edit("out/copy"))
	must(file.Write([]byte("ab")))
	must(0, file.Truncate(must(file.Seek(-1, io.SeekEnd))))
	start := make([]byte, 4)
	must(file.ReadAt(start, 0))
	return fmt.Sprint(start), nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

//go:wasmexport run
func exportRun() int32 { return nocturn.Serve(run) }

func main() {}
