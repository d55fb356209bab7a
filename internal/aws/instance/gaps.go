package instance

import (
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// gaps are what one attempt at a read has not learnt. The engine hears only of the last attempt's.
type gaps []gap

type gap struct {
	// cause is nil if an answer left the values out.
	cause error
	paths []attributePath
}

func (g *gaps) omitted(isOmitted bool, paths ...attributePath) {
	if isOmitted {
		*g = append(*g, gap{nil, paths})
	}
}

func (g *gaps) failed(cause error, paths ...attributePath) {
	if cause != nil {
		*g = append(*g, gap{cause, paths})
	}
}

// first returns the first cause that matches.
func (g *gaps) first(matches func(error) bool) error {
	for _, gap := range *g {
		if gap.cause != nil && matches(gap.cause) {
			return gap.cause
		}
	}
	return nil
}

// reportedOr is for a field whose zero would be taken for an answer.
func reportedOr[T any](reported *T, stored T) T {
	if reported == nil {
		return stored
	}
	return *reported
}

// inDoubt keeps a lookup that got no answer from deciding or failing a plan.
func inDoubt(err error, question string) error {
	if aws.IsUnanswered(err) {
		return engine.CannotTell("AWS does not tell " + question + ": " + err.Error() + ".")
	}
	return err
}
