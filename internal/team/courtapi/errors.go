package courtapi

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// The codes that callers act on. Programs read the code, and people the message.
const (
	CodeInvalid     = "invalid"
	CodeNotFound    = "not-found"
	CodeForbidden   = "forbidden"
	CodeTooLarge    = "too-large"
	CodeUnsigned    = "bad-signature"
	CodeClock       = "clock"    // the request is dated too far from the Court's clock
	CodeReplayed    = "replayed" // the request was seen before
	CodeUnknownKey  = "unknown-key"
	CodeRevoked     = "revoked"
	CodeAllowance   = "over-allowance"
	CodeUnavailable = "unavailable"   // the Court failed, or was not reached
	CodeSize        = "size-mismatch" // prove the checkpoint again, from Error.Size
	CodeConflict    = "conflict"      // the checkpoint contradicts an earlier one, and the Court recorded it
	CodeHandleTaken = "handle-taken"  // Error.Suggest is free
	CodeUnwitnessed = "unwitnessed"   // the Court takes only sessions that their Clerk attested
	CodePending     = "approval-pending"
)

// Error is a refusal by the Court, or a failure to reach it.
type Error struct {
	Status     int           `json:"-"` // zero if the Court did not answer
	Code       string        `json:"code"`
	Message    string        `json:"error"`
	Size       int64         `json:"size,omitempty"`
	Suggest    string        `json:"suggest,omitempty"`
	RetryAfter time.Duration `json:"-"`
}

func (e *Error) Error() string { return e.Message }

// Refuse returns the error that a route answers with.
func Refuse(status int, code, format string, args ...any) *Error {
	return &Error{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalid refuses a request that cannot be right.
func Invalid(format string, args ...any) *Error {
	return Refuse(http.StatusBadRequest, CodeInvalid, format, args...)
}

// NotFound refuses a request for something that does not exist, or is another account's.
func NotFound(format string, args ...any) *Error {
	return Refuse(http.StatusNotFound, CodeNotFound, format, args...)
}

// Forbidden refuses a step that is not the caller's to take.
func Forbidden(format string, args ...any) *Error {
	return Refuse(http.StatusForbidden, CodeForbidden, format, args...)
}

// Coded returns the *Error in err, if it has the given code.
func Coded(err error, code string) (*Error, bool) {
	e, ok := errors.AsType[*Error](err)
	return e, ok && e.Code == code
}

// Is reports whether err is an *Error with the given code.
func Is(err error, code string) bool {
	_, ok := Coded(err, code)
	return ok
}

// Refused reports whether the Court refused for good, so that sending the same
// request again is pointless. Every other failure is worth trying later.
func Refused(err error) bool {
	e, ok := errors.AsType[*Error](err)
	if !ok || e.Status < http.StatusBadRequest || e.Status >= http.StatusInternalServerError {
		return false
	}
	switch e.Code {
	case CodeAllowance, CodeClock, CodeReplayed, CodeUnknownKey, CodeUnsigned, CodePending, CodeUnavailable:
		return false
	}
	return true
}

// RetryAfter returns how long the Court asked the caller to wait, or zero.
func RetryAfter(err error) time.Duration {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.RetryAfter
	}
	return 0
}

// NoRoute reports whether the Court is of a release that does not have the route.
func NoRoute(err error) bool {
	e, ok := Coded(err, CodeUnavailable)
	return ok && e.Status == http.StatusNotFound
}
