package table

import (
	"context"
	"slices"
)

// Step is one part of an update.
type Step struct {
	Name  string
	Run   func(context.Context, Call) error
	Calls []string
	Costs []Cost
}

// CostKind is a way in which a step disrupts.
type CostKind int

// The kinds of cost.
const (
	Stop   CostKind = iota // the engine stops the machine and starts it again
	Reboot                 // the cloud restarts the machine by itself
	Loss                   // anything else that the user must hear of
)

// Cost is a disruption that a step may cause.
type Cost struct {
	Kind CostKind
	// Outcome completes "This update".
	Outcome string
	// When completes "if". It and Applies are unset for a cost that always applies.
	When    string
	Applies func(*Pair) bool
	// Inputs are the paths of the other steps' arguments whose new values Applies sees.
	Inputs []string
}

// MayStop reports whether one of the costs is a stop.
func MayStop(costs []Cost) bool {
	return slices.ContainsFunc(costs, func(c Cost) bool { return c.Kind == Stop })
}

// Power is a loaded engine.Power.
type Power struct {
	Running func(*Pair) bool
	Stop    func(context.Context, Call) (restore func(context.Context) error, err error)
	Calls   []string
}
