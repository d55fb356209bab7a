package engine

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// NoClient is the client type of a table of settings.
type NoClient struct{}

// SettingsTable makes the rows of a cloud's block, whose model is S.
type SettingsTable[S any] = Table[S, NoClient]

// Env names the variables that give a top-level string, bool or number setting
// its value when the block does not. The first that is not empty wins.
func (r Row[M, C]) Env(variables ...string) Row[M, C] {
	return r.with(func(a *attribute) { a.variables = variables })
}

// MissingSetting is the error for a setting that neither the block nor the
// environment gives.
func MissingSetting(name, variable string) error {
	return fmt.Errorf("%s is missing. Set it in the block, or set %s in the environment", name, variable)
}

// withEnvironment fills the settings that the block leaves unset.
func withEnvironment(root *attribute, config value, getenv func(string) string) (value, error) {
	var problems []error
	settings := rootPlace(root, value{}, config).mapFields(func(at *place) value {
		if at.new.state == known && (at.attr.kind != text || at.new.text != "") {
			return at.new
		}
		for _, variable := range at.attr.variables {
			if written := getenv(variable); written != "" {
				parsed, err := at.parseVariable(written)
				if err != nil {
					problems = append(problems, fmt.Errorf("%s, which sets %s, %w", variable, at.attr.name, err))
				}
				return parsed
			}
		}
		return at.new
	})
	return settings, errors.Join(problems...)
}

func (p *place) parseVariable(written string) (value, error) {
	parsed := value{state: known}
	switch p.attr.kind {
	case flag:
		var err error
		if parsed.flag, err = strconv.ParseBool(strings.TrimSpace(written)); err != nil {
			return value{}, errors.New("must be true or false")
		}
	case number:
		var ok bool
		if parsed.number, ok = new(big.Float).SetString(strings.TrimSpace(written)); !ok {
			return value{}, errors.New("must be a number")
		}
	default:
		parsed.text = written
	}
	return parsed, new(run).firstProblem(p.withNew(parsed))
}
