package lifecycle

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value"
)

// withEnvironment fills the settings that a cloud's block leaves unset.
func withEnvironment(block *table.Pair, getenv func(string) string) (value.Value, error) {
	var problems []error
	settings := block.MapFields(func(at *table.Pair) value.Value {
		if at.New.IsKnown() && (at.Attr.Kind != table.Text || at.New.Text != "") {
			return at.New
		}
		for _, variable := range at.Attr.Variables {
			if written := getenv(variable); written != "" {
				parsed, err := parseVariable(at, written)
				if err != nil {
					problems = append(problems, fmt.Errorf("%s, which sets %s, %w", variable, at.Attr.Name, err))
				}
				return parsed
			}
		}
		return at.New
	})
	return settings, errors.Join(problems...)
}

// warnOfUnhonouredVariables does so once in a run, not for each resource.
func (r *Request) warnOfUnhonouredVariables() {
	c := r.connection
	c.variablesChecked.Do(func() {
		for _, variable := range slices.Sorted(maps.Keys(c.cloud.Unhonoured)) {
			if c.process.Getenv(variable) != "" {
				r.report(Diagnostic{Summary: variable + " is not honoured", Detail: fmt.Sprintf(
					"With the upstream provider it %s. This provider does not, for the resources that it serves.", c.cloud.Unhonoured[variable])})
			}
		}
	})
}

func parseVariable(at *table.Pair, written string) (value.Value, error) {
	parsed := value.Value{State: value.Known}
	switch at.Attr.Kind {
	case table.Bool:
		var err error
		if parsed.Bool, err = strconv.ParseBool(strings.TrimSpace(written)); err != nil {
			return value.Value{}, errors.New("must be true or false")
		}
	case table.Number:
		var ok bool
		if parsed.Number, ok = new(big.Float).SetString(strings.TrimSpace(written)); !ok {
			return value.Value{}, errors.New("must be a number")
		}
	default:
		parsed.Text = written
	}
	return parsed, firstProblem(at.WithNew(parsed))
}
