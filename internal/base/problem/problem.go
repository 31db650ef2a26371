// Package problem is the one error type that may be shown to a caller. Any other error is an
// internal fault, and its text stays in the log.
package problem

import (
	"errors"
	"fmt"
)

// Code says what kind of thing went wrong. The handlers map it to an HTTP status.
type Code string

// The codes of the API.
const (
	Unauthenticated Code = "unauthenticated"
	Forbidden       Code = "forbidden"
	NotFound        Code = "not_found"
	Gone            Code = "gone"
	Stale           Code = "stale"
	Conflict        Code = "conflict"
	TooLarge        Code = "too_large"
	Invalid         Code = "invalid"
	RateLimited     Code = "rate_limited"
	Unavailable     Code = "unavailable"
	Internal        Code = "internal"
)

// Error is a refusal, in words that are safe to show.
type Error struct {
	Code    Code
	Message string
	Field   string // the input at fault, as a path such as obligations[2].id
	Line    int    // the line at fault in a document or file, from 1
	Cause   error  // for the log only
	// UnderWay marks a Conflict with an earlier try of the same request, whose answer is yet to come.
	UnderWay bool
}

// New returns a refusal with the given code.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Field returns an Invalid refusal that names the input at fault.
func Field(field, format string, args ...any) *Error {
	return &Error{Code: Invalid, Field: field, Message: fmt.Sprintf(format, args...)}
}

// Line returns an Invalid refusal that names the line at fault.
func Line(line int, format string, args ...any) *Error {
	return &Error{Code: Invalid, Line: line, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	text := e.Message
	if e.Field != "" {
		text = e.Field + ": " + text
	}
	if e.Line > 0 {
		text = fmt.Sprintf("line %d: %s", e.Line, text)
	}
	return text
}

func (e *Error) Unwrap() error { return e.Cause }

// Is reports whether err is a refusal with the given code.
func Is(err error, code Code) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Code == code
}
