package oci

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
)

const (
	throttlePatience = 10 * time.Minute
	failurePatience  = 2 * time.Minute
	firstPause       = 100 * time.Millisecond
	longestPause     = 30 * time.Second
	// A not-found did no work, so it is safe to repeat. Most are true or a
	// missing permission, so these retries take less than a second.
	notFoundRetries = 3
)

// retryPolicy decides which failed calls are sent again, and when.
type retryPolicy struct {
	disabled bool
	// patience, if set, replaces the defaults for throttling and for faults of the service.
	patience *time.Duration
	byStatus map[int]retryRule
}

// retryRule is an entry of retries_config_file, in seconds.
type retryRule struct {
	MaxDuration int `json:"retry_max_duration"`
	FirstPause  int `json:"first_retry_sleep_duration"`
}

func readRetryRules(path string) (rules map[int]retryRule, err error) {
	text, err := os.ReadFile(path)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(&rules)
	}
	if err != nil {
		return nil, fmt.Errorf(`retries_config_file must name a JSON file like {"429": {"retry_max_duration": 600, "first_retry_sleep_duration": 5}}: %w`, err)
	}
	return rules, nil
}

// pause returns how long to wait before a call that failed with err is sent
// again, or false if it is not to be. Paused is the sum of the earlier pauses.
func (p retryPolicy) pause(err error, retries int, paused time.Duration) (time.Duration, bool) {
	patience, first := p.limits(err, retries)
	if paused >= patience {
		return 0, false
	}
	backoff := min(firstPause<<min(retries, 10), longestPause)
	pause := backoff/2 + rand.N(backoff/2)
	if retries == 0 {
		pause = max(pause, first)
	}
	return min(pause, patience-paused), true
}

func (p retryPolicy) limits(err error, retries int) (patience, first time.Duration) {
	failure, answered := errors.AsType[*cloudapi.Error](err)
	if _, sent := errors.AsType[*url.Error](err); !answered && !sent {
		return 0, 0
	}
	if !answered {
		failure = &cloudapi.Error{Status: http.StatusServiceUnavailable}
	}
	status := failure.Status
	rule, configured := p.byStatus[status]
	switch {
	case status == http.StatusConflict && !isBusy(failure), strings.Contains(failure.Message, "Out of host capacity"):
		return 0, 0
	case configured:
		return time.Duration(rule.MaxDuration) * time.Second, time.Duration(rule.FirstPause) * time.Second
	case p.disabled:
		return 0, 0
	case status == http.StatusConflict, status == http.StatusNotFound && retries < notFoundRetries:
		return failurePatience, 0
	case status == http.StatusTooManyRequests:
		return *cmp.Or(p.patience, new(throttlePatience)), 0
	case status >= http.StatusInternalServerError && status != http.StatusNotImplemented:
		return *cmp.Or(p.patience, new(failurePatience)), 0
	default:
		return 0, 0
	}
}

// isBusy tells a conflict that will pass from one that is final.
func isBusy(conflict *cloudapi.Error) bool {
	return conflict.Code == "IncorrectState" || strings.Contains(conflict.Message, "currently being modified")
}
