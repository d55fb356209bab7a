package fixes

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// OptIn is the variable and the value without which nothing runs on an account.
const OptIn, OptInValue = "TESTACC", "create-billable-resources"

// ForAccount returns the fixes for which env gives inputs.
func ForAccount(env map[string]string) ([]Fix, error) {
	if env[OptIn] != OptInValue {
		return nil, fmt.Errorf("this creates and destroys servers in your own cloud accounts, which costs money. To go ahead, set %s=%s", OptIn, OptInValue)
	}
	var (
		chosen  []Fix
		choices strings.Builder
	)
	for _, fix := range All {
		variables := slices.Sorted(maps.Keys(fix.Inputs))
		fmt.Fprintf(&choices, "\n  %s: %s", fix.Type, strings.Join(variables, " "))
		missing := slices.DeleteFunc(slices.Clone(variables), func(name string) bool { return env[name] != "" })
		switch len(missing) {
		case 0:
			chosen = append(chosen, fix)
		case len(variables):
		default:
			return nil, fmt.Errorf("%s also needs %s", fix.Type, strings.Join(missing, ", "))
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("set the variables of at least one resource:" + choices.String())
	}
	return chosen, nil
}
