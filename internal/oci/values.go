package oci

import (
	"errors"
	"regexp"

	"github.com/oracle/oci-go-sdk/v65/common"
)

// Timestamp writes a time as the state holds it, or "" for none.
func Timestamp(at *common.SDKTime) string {
	if at == nil {
		return ""
	}
	return at.String()
}

// Matching returns a check that a whole string fits a pattern.
func Matching(pattern, problem string) func(string) error {
	compiled := regexp.MustCompile(`^(?:` + pattern + `)$`)
	return func(written string) error {
		if !compiled.MatchString(written) {
			return errors.New(problem)
		}
		return nil
	}
}
