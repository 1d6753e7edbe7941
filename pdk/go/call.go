// Calls of base tools: arguments go out as JSON, and the response is a result or a coded failure.

package nocturn

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"strings"
)

//go:wasmimport nocturn call
func importCall(request handle) handle

// Call calls a base tool by name, and returns its result unparsed. Args may be nil.
//
// The cage is then checked as the call is made, where a typed function's is checked as the plugin is built.
func Call(tool string, args any) (string, error) {
	if args == nil {
		args = struct{}{}
	}
	return callText(importCall, map[string]any{"tool": tool, "args": args})
}

// Ptr is for optional numbers, where zero is not the same as absent: FileReadArgs{Length: Ptr[int64](100)}.
func Ptr[T any](value T) *T { return &value }

// Bytes returns the body as the server sent it, whether or not it is text.
func (r Response) Bytes() ([]byte, error) {
	if r.Encoding == "base64" {
		return base64.StdEncoding.DecodeString(r.Body)
	}
	return []byte(r.Body), nil
}

func callText(tool func(handle) handle, args any) (string, error) {
	result, err := exchange(tool, args)
	return string(result), err
}

func callJSON[Result any](tool func(handle) handle, args any) (result Result, err error) {
	data, err := exchange(tool, args)
	if err != nil {
		return result, err
	}
	if err := json.Unmarshal(data, &result); err != nil {
		return result, Errorf(Failed, "the tool's result is not a %T: %v", result, err)
	}
	return result, nil
}

func exchange(tool func(handle) handle, args any) ([]byte, error) {
	data, err := encode(args)
	if err != nil {
		return nil, Errorf(InvalidArgs, "the arguments cannot be sent as JSON: %v", err)
	}
	return exchangeBytes(tool, data)
}

func exchangeBytes(tool func(handle) handle, data []byte) ([]byte, error) {
	request := store(data)
	defer free(request)
	response := take(tool(request))
	if failure, failed := bytes.CutPrefix(response, []byte("error: ")); failed {
		kind, message, _ := strings.Cut(string(failure), ": ")
		// A file request's failure may have its cause after its code.
		code, _, _ := strings.Cut(kind, " ")
		return nil, &Error{Code: Code(code), Message: message}
	}
	return bytes.TrimPrefix(response, []byte("ok: ")), nil
}
