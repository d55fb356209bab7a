package engine

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

type readPurpose int

const (
	afterWrite readPurpose = iota
	forRefresh
	forImport
)

// run is the engine's work on one request about one resource.
type run struct {
	def *definition
	// verb says what is being done, for the summary of an error.
	verb     string
	id       string
	notes    notes
	timeouts Timeouts
	reading  readPurpose

	// client, old and new are the C and the two *M of an Op.
	client, old, new any
	changes          changes
	replacing        changes

	tookOver atomic.Bool

	mu     sync.Mutex
	diags  diag.Diagnostics
	unread map[*attribute]error
}

// show makes old and updated the models that cloud code sees, and returns the
// place from which to walk them.
func (r *run) show(old, updated value) *place {
	root := r.def.root
	r.old, r.new = root.decode(old).Interface(), root.decode(updated).Interface()
	return rootPlace(root, old, updated)
}

// connect gets the client for the resource as its state or plan describes it.
func (r *run) connect(ctx context.Context, resource value) (err error) {
	r.id = resource.fields["id"].text
	r.timeouts = r.def.timeouts.overriddenBy(resource)
	r.client, err = r.def.connect(ctx, r.def.root.decode(resource))
	return err
}

// encodeNew returns Op.New as cloud code has left it.
func (r *run) encodeNew() value { return r.def.root.encode(reflect.ValueOf(r.new)) }

// ask runs a rule. A rule that fails counts as false and fails the run, which
// spares every walk from passing errors up.
func (r *run) ask(ctx context.Context, question rule, at *place) bool {
	holds, err := question(ctx, r, at)
	if err != nil {
		r.failAt(at, fmt.Errorf("checking %s: %w", at.attr.path(), err))
	}
	return holds && err == nil
}

func (r *run) markUnread(cause error, attrs []*attribute) {
	names := make([]string, len(attrs))
	r.mu.Lock()
	for i, attr := range attrs {
		r.unread[attr], names[i] = cause, attr.path()
	}
	r.mu.Unlock()
	r.warn("Cannot read "+strings.Join(names, ", "),
		explain(cause)+"\n\nThe stored value stays, so a change made outside Terraform will not show.")
}
