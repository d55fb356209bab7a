package fixes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli"
)

// Runner runs fixes and prints what happens.
type Runner struct {
	CLI string
	// Provider is the folder of the provider's binary.
	Provider string
	Env      map[string]string
	// Sandbox is nil on a real account, whose calls cannot be seen. There, the
	// proof is the refresh of the second plan.
	Sandbox *sandbox.Sandbox
	Out     io.Writer
}

// showing is the run of one fix.
type showing struct {
	Runner
	Fix
	workspace *tfcli.Workspace
	inputs    *strings.Replacer
}

// Run creates the fix's resource, makes its edits, and destroys it again, after
// a failure or Ctrl-C too.
func (r Runner) Run(ctx context.Context, fix Fix) error {
	dir, err := os.MkdirTemp("", "patched-"+fix.Type+"-")
	if err != nil {
		return err
	}
	var replacements []string
	for variable, sample := range fix.Inputs {
		if r.Sandbox == nil {
			replacements = append(replacements, sample, r.Env[variable])
		}
	}
	s := showing{Runner: r, Fix: fix, inputs: strings.NewReplacer(replacements...), workspace: &tfcli.Workspace{
		CLI: r.CLI, Dir: dir, Env: r.Env, Overrides: map[string]string{tfcli.Source: r.Provider},
	}}

	s.printf("\n%s\n%s\nUpstream: %s.\n", fix.Type, strings.Repeat("=", len(fix.Type)), fix.upstream)
	err = s.createAndEdit(ctx)
	if s.id() != "" {
		if _, destroyErr := s.workspace.Run(context.WithoutCancel(ctx), "destroy", "-auto-approve", "-no-color"); destroyErr != nil {
			return errors.Join(err, fmt.Errorf("cleaning up failed, so the state is kept in %s: %w", dir, destroyErr))
		}
	}
	return errors.Join(err, os.RemoveAll(dir))
}

func (s showing) createAndEdit(ctx context.Context) error {
	source, err := configs.ReadFile("configs/" + s.Type + ".tf")
	if err != nil {
		return err
	}
	if s.prepare != nil && s.Sandbox != nil {
		s.prepare(s.Sandbox)
	}
	config := string(source)
	s.printf("\nCreating the reported configuration.\n")
	if err := s.apply(ctx, config, edit{action: "create", writes: s.launch}); err != nil {
		return err
	}

	for _, next := range s.edits {
		if next.sandboxOnly && s.Sandbox == nil {
			continue
		}
		edited := strings.Replace(config, next.from, next.to, 1)
		s.printf("\nThe edit:\n")
		s.printLinesOnlyIn("-", config, edited)
		s.printLinesOnlyIn("+", edited, config)
		if config = edited; !strings.Contains(config, next.to) {
			return fmt.Errorf("the configuration lacks %q", next.from)
		}
		if err := s.apply(ctx, config, next); err != nil {
			return err
		}
	}
	return nil
}

func (s showing) apply(ctx context.Context, config string, want edit) error {
	if err := s.workspace.Write("main.tf", tfcli.Requirements+s.inputs.Replace(config)); err != nil {
		return err
	}
	if err := s.plan(ctx, want); err != nil {
		return err
	}
	s.takeCalls()
	if _, err := s.workspace.Run(ctx, "apply", "-no-color", "saved.tfplan"); err != nil {
		return err
	}
	if s.Sandbox != nil {
		if err := s.checkCloud(want); err != nil {
			return err
		}
	}

	if _, err := s.workspace.Run(ctx, "plan", "-no-color", "-detailed-exitcode"); err != nil {
		return fmt.Errorf("the next plan is not empty: %w", err)
	}
	s.printf("The next plan: no changes.\n")
	return nil
}

func (s showing) plan(ctx context.Context, want edit) error {
	report, err := s.workspace.Report(ctx, "plan", "-out=saved.tfplan")
	if err != nil || len(report.Errors) > 0 {
		return errors.Join(err, fmt.Errorf("the plan failed: %v", report.Errors))
	}
	if want.action != "create" {
		shown, err := s.workspace.Run(ctx, "show", "-no-color", "saved.tfplan")
		if err != nil {
			return err
		}
		s.printf("\nThe plan:\n%s\n", indented(shown))
		for _, warning := range report.Warnings {
			if warning.Address != "" {
				s.printf("%s\n", indented("Warning: "+warning.String()))
			}
		}
		for _, phrase := range want.shown {
			if phrase = s.inputs.Replace(phrase); !strings.Contains(shown, phrase) {
				return fmt.Errorf("the plan does not show %q", phrase)
			}
		}
	}
	if action := strings.Join(slices.Collect(maps.Values(report.Actions)), ", "); action != want.action {
		return fmt.Errorf("the planned action is %q, want %q", action, want.action)
	}
	return nil
}

func (s showing) checkCloud(want edit) error {
	calls := s.takeCalls()
	s.printf("The cloud received: %s.\n", summary(calls))
	if writes := calls.Writes().Operations(); !slices.Equal(writes, want.writes) {
		return fmt.Errorf("the writes are %v, want %v", writes, want.writes)
	}
	if want.look == nil {
		return nil
	}
	has := want.look(s.Sandbox, s.id())
	s.printf("The cloud now has: %s\n", has)
	if has != want.has {
		return fmt.Errorf("the cloud has %q, want %q", has, want.has)
	}
	return nil
}

func (s showing) takeCalls() sim.Calls {
	if s.Sandbox == nil {
		return nil
	}
	return s.Sandbox.Servers()[s.cloud].TakeCalls()
}

// id returns the id of the resource in state, or "".
func (s showing) id() string {
	var resource struct{ ID string }
	instances, _ := tfcli.ReadState(s.workspace.StateFile()) // There is no file before the first apply.
	for _, instance := range instances {
		_ = json.Unmarshal(instance.Attributes, &resource) // ReadState has parsed it once.
	}
	return resource.ID
}

func summary(calls sim.Calls) string {
	writes := calls.Writes().Operations()
	if len(writes) == 0 {
		return "no write"
	}
	reads := slices.DeleteFunc(calls.Operations(), func(name string) bool { return slices.Contains(writes, name) })
	count := len(reads)
	slices.Sort(reads)
	return fmt.Sprintf("%s; and %d calls that write nothing (%s)", strings.Join(writes, ", then "), count, strings.Join(slices.Compact(reads), ", "))
}

func (s showing) printLinesOnlyIn(mark, config, other string) {
	for line := range strings.Lines(config) {
		if !slices.Contains(slices.Collect(strings.Lines(other)), line) {
			s.printf("    %s %s\n", mark, s.inputs.Replace(strings.TrimSpace(line)))
		}
	}
}

func (s showing) printf(format string, args ...any) { _, _ = fmt.Fprintf(s.Out, format, args...) }

func indented(text string) string {
	return "    " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n    ") + "\n"
}
