package tfcli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Report is what a plan or an apply said in its machine-readable output.
type Report struct {
	// Actions maps each address that has a planned change to "create", "update",
	// "replace", "delete" or "import".
	Actions  map[string]string
	Warnings []Diagnostic
	Errors   []Diagnostic
}

// Diagnostic is a warning or an error.
type Diagnostic struct {
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	Detail   string `json:"detail"`
	Address  string `json:"address"`
}

func (d Diagnostic) String() string { return d.Summary + ": " + d.Detail }

// Report runs plan or apply with -json. A run that fails with diagnostics is no
// error here: they are in the report.
func (w *Workspace) Report(ctx context.Context, command string, args ...string) (Report, error) {
	output, runErr := w.Run(ctx, append([]string{command, "-json"}, args...)...)
	report := Report{Actions: map[string]string{}}
	for line := range strings.Lines(output) {
		var message struct {
			Type       string     `json:"type"`
			Diagnostic Diagnostic `json:"diagnostic"`
			Change     struct {
				Action   string `json:"action"`
				Resource struct {
					Address string `json:"addr"`
				} `json:"resource"`
			} `json:"change"`
		}
		if err := json.Unmarshal([]byte(line), &message); err != nil {
			return report, errors.Join(runErr, fmt.Errorf("reading the CLI's output %q: %w", line, err))
		}
		switch {
		case message.Type == "planned_change":
			report.Actions[message.Change.Resource.Address] = message.Change.Action
		case message.Diagnostic.Severity == "error":
			report.Errors = append(report.Errors, message.Diagnostic)
		case message.Diagnostic.Severity == "warning":
			report.Warnings = append(report.Warnings, message.Diagnostic)
		}
	}
	if len(report.Errors) > 0 {
		return report, nil
	}
	return report, runErr
}
