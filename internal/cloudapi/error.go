// Package cloudapi holds what the four clouds' clients share: one error type
// for a refused call, the call log, and retries.
package cloudapi

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// longestMessage cuts a proxy's error page down to a readable size.
const longestMessage = 600

// Error is a call that the cloud answered with a failure. Each cloud's client
// converts its SDK's errors to it in one place.
type Error struct {
	// Operation is the API's name for the call, such as "ec2:RunInstances".
	Operation string
	Status    int
	Code      string
	Message   string
	RequestID string
	// Remedy replaces the advice that the status alone suggests.
	Remedy string
	// Cause is the SDK's own error, if there is one.
	Cause error
}

func (e *Error) Error() string {
	facts := []string{fmt.Sprintf("HTTP %d", e.Status)}
	if e.Code != "" {
		facts = append(facts, e.Code)
	}
	if e.RequestID != "" {
		facts = append(facts, "request id "+e.RequestID)
	}
	return fmt.Sprintf("%s: %s (%s)", e.Operation, e.Excerpt(), strings.Join(facts, ", "))
}

// Excerpt is the cloud's message as Error shows it. A long one is cut between
// words, as half a secret could not be recognised and taken out.
func (e *Error) Excerpt() string {
	message := strings.Join(strings.Fields(e.Message), " ")
	if len(message) > longestMessage {
		return message[:strings.LastIndex(message[:longestMessage], " ")+1] + "..."
	}
	return message
}

func (e *Error) Unwrap() error { return e.Cause }

// Advice says what the user can do about the failure.
func (e *Error) Advice() string {
	switch {
	case e.Remedy != "":
		return e.Remedy
	case e.Status == http.StatusUnauthorized:
		return "Check the credentials in the provider block and the environment, then try again."
	case e.Status == http.StatusForbidden:
		return fmt.Sprintf("Allow %s for these credentials, then try again.", e.Operation)
	case e.Status == http.StatusNotFound, e.Status == http.StatusGone:
		return "Check that the object exists and that these credentials may see it, then try again."
	case e.Status == http.StatusTooManyRequests:
		return "The cloud is limiting requests. Try again later, or with a lower -parallelism."
	case e.Status >= http.StatusInternalServerError:
		return "The fault is on the cloud's side. Try again later."
	default:
		return "Correct what the cloud's message names, then try again."
	}
}

// HasStatus reports whether err is an Error with one of the HTTP statuses.
func HasStatus(err error, statuses ...int) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(statuses, failure.Status)
}

// HasCode reports whether err is an Error with one of the cloud's error codes.
func HasCode(err error, codes ...string) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(codes, failure.Code)
}

// MayHaveHappened reports whether a write that failed with err could have been
// carried out all the same, because no answer came or the answer was a 5xx.
func MayHaveHappened(err error) bool {
	failure, answered := errors.AsType[*Error](err)
	return err != nil && (!answered || failure.Status >= http.StatusInternalServerError)
}

// Report is a failure in the cloud's own words that came with a successful call,
// such as a machine's fault. Like an Error's message, it may repeat what was sent.
type Report string

func (r Report) Error() string { return string(r) }
