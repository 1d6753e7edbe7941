// Failures, and the codes that they carry between the host and a plugin.

package nocturn

import (
	"errors"
	"fmt"
	"io/fs"
)

// Code is the kind of a failure. It decides the exit status of the command.
type Code string

// The codes that the host knows.
const (
	Denied      Code = "denied"
	UnknownTool Code = "unknown_tool"
	InvalidArgs Code = "invalid_args"
	NotFound    Code = "not_found"
	TooLarge    Code = "too_large"
	Failed      Code = "failed"
)

// Error is a failure with a code. Every base tool fails with one.
type Error struct {
	Code    Code
	Message string
}

func (e *Error) Error() string { return e.Message }

// Is lets errors.Is find [fs.ErrNotExist] and [fs.ErrPermission].
func (e *Error) Is(target error) bool {
	return e.Code == NotFound && target == fs.ErrNotExist || e.Code == Denied && target == fs.ErrPermission
}

// Errorf makes an [Error] with a formatted message.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Errorf(format, args...).Error()}
}

// CodeOf returns the code of the [Error] that err is or wraps. Any other error is [Failed], and nil has no code.
func CodeOf(err error) Code {
	var coded *Error
	switch {
	case err == nil:
		return ""
	case errors.As(err, &coded):
		return coded.Code
	default:
		return Failed
	}
}
