package orchestration

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
)

var (
	// finalStatuses gives the desired state that each fulfils.
	finalStatuses = map[string]string{active: active, inactive: inactive, suspend: suspend, "suspended": suspend}
	// busyStatuses are those in which the service refuses an update.
	busyStatuses = []string{"activating", "suspending", "deactivating"}
)

func orchestrationURL(name opc.QualifiedName) url.URL {
	return name.URL("/platform/v1/orchestration")
}

func objectURL(name opc.QualifiedName) url.URL {
	return name.URL("/platform/v1/object")
}

// runs reports whether an object has an instance in a desired state.
func runs(desiredState string, persistent bool) bool {
	return strings.EqualFold(desiredState, active) || strings.EqualFold(desiredState, suspend) && persistent
}

// api is the calls that concern orchestrations.
type api struct{ *opc.Client }

func (a api) get(ctx context.Context, name opc.QualifiedName) (*orchestration, error) {
	found := &orchestration{}
	if err := a.Call(ctx, http.MethodGet, orchestrationURL(name), nil, found); err != nil {
		return nil, err
	}
	if found.Name != name || found.Objects == nil {
		return nil, fmt.Errorf("the answer for orchestration %s lacks its name or its objects; try again", name)
	}
	return found, nil
}

func (a api) list(ctx context.Context, in opc.Container) ([]orchestration, error) {
	var all listing[orchestration]
	err := a.Call(ctx, http.MethodGet, orchestrationURL(opc.QualifiedName(in+"/")), nil, &all)
	return all.Result, err
}

// find is get, but returns ErrGone once a not-found is confirmed: by the
// container's list, or by a second read for a user who may not list.
func (a api) find(ctx context.Context, name opc.QualifiedName) (*orchestration, error) {
	found, err := a.get(ctx, name)
	if !opc.NotFound(err) {
		return found, err
	}
	all, err := a.list(ctx, name.Container())
	if cloudapi.HasStatus(err, http.StatusForbidden) {
		if found, err = a.get(ctx, name); opc.NotFound(err) {
			return nil, engine.ErrGone
		}
		return found, err
	}
	if err != nil {
		return nil, fmt.Errorf("confirming that %s is gone: %w", name, err)
	}
	if i := slices.IndexFunc(all, func(listed orchestration) bool { return listed.Name == name }); i >= 0 {
		return &all[i], nil
	}
	return nil, engine.ErrGone
}

// addInstances looks up the instances that should exist, where an object's
// health does not hold its own.
func (a api) addInstances(ctx context.Context, found *orchestration) error {
	lists := map[opc.Container]*listing[liveInstance]{}
	for _, o := range found.instanceObjects() {
		if o.Health.Instance != nil || o.Health.Status != active && !runs(found.DesiredState, o.Persistent) {
			continue
		}
		in := o.Template.Name.Container()
		if lists[in] == nil {
			lists[in] = &listing[liveInstance]{}
			if err := a.Call(ctx, http.MethodGet, url.URL{Path: "/instance" + string(in) + "/"}, nil, lists[in]); err != nil {
				return err
			}
		}
		for _, listed := range lists[in].Result {
			if listed.Name.Parent() == o.Template.Name && cmp.Or(listed.Attributes.owner(), found.Name) == found.Name {
				o.Health.Instance = &listed
			}
		}
	}
	return nil
}

// post creates an orchestration, and reports whether it may exist now. The API
// has no idempotency token, so the name is checked first: whatever has it after
// a lost answer is then ours.
func (a api) post(ctx context.Context, wanted orchestration) (mayExist bool, err error) {
	if _, err := a.get(ctx, wanted.Name); !opc.NotFound(err) {
		return false, cmp.Or(err, errors.New("an orchestration of that name exists already. Import it, or choose another name"))
	}
	attempts := 0
	err = wait.Until(ctx, "the service to take the orchestration", func(ctx context.Context) (string, error) {
		attempts++
		err := a.Call(ctx, http.MethodPost, orchestrationURL("/"), wanted, nil)
		if err == nil || attempts > 1 && cloudapi.HasStatus(err, http.StatusConflict) {
			mayExist = true
			return wait.Done, nil
		}
		if !cloudapi.MayHaveHappened(err) {
			return "", err
		}
		_, getErr := a.get(ctx, wanted.Name)
		mayExist = !opc.NotFound(getErr)
		switch {
		case getErr == nil:
			return wait.Done, nil
		case mayExist || attempts > a.Retries:
			return "", err
		}
		return err.Error(), nil
	})
	return mayExist, err
}

// put is a write of an orchestration or of one of its objects.
type put struct {
	to   url.URL
	body any
}

// modify makes the write that edit derives from the latest version, or none if
// edit returns nil. After a conflict or a lost answer it reads and asks again.
func (a api) modify(ctx context.Context, name opc.QualifiedName, edit func(*orchestration) (*put, error)) error {
	failures := 0
	return wait.Until(ctx, "the service to take the update", func(ctx context.Context) (string, error) {
		live, err := a.find(ctx, name)
		if err != nil {
			return "", err
		}
		if slices.Contains(busyStatuses, live.Status) {
			return live.pending(), nil
		}
		write, err := edit(live)
		if write == nil {
			return wait.Done, err
		}
		err = a.Call(ctx, http.MethodPut, write.to, write.body, nil)
		if (cloudapi.HasStatus(err, http.StatusConflict) || cloudapi.MayHaveHappened(err)) && failures < a.Retries {
			failures++
			return err.Error(), nil
		}
		return wait.Done, err
	})
}

// waitForState waits for the desired state. The status need not show the work that
// follows a write to one object, so it also waits for the instances of those written.
func (a api) waitForState(ctx context.Context, name opc.QualifiedName, written ...opc.QualifiedName) error {
	return wait.Until(ctx, fmt.Sprintf("orchestration %s to reach its desired state", name), func(ctx context.Context) (string, error) {
		live, err := a.find(ctx, name)
		if err != nil {
			return "", err
		}
		if reached, final := finalStatuses[live.Status]; !final || !strings.EqualFold(reached, live.DesiredState) {
			return live.pending(), live.failure()
		}
		for _, o := range live.instanceObjects() {
			exists := o.Health.Instance != nil || o.Health.Status == active
			if slices.Contains(written, o.Template.Name) && exists != runs(live.DesiredState, o.Persistent) {
				return fmt.Sprintf("the health of object %s is %q", o.Name, o.Health.Status), nil
			}
		}
		return wait.Done, nil
	})
}

// terminate deletes an orchestration with all its objects, and waits. It
// returns ErrGone if there was none to delete.
func (a api) terminate(ctx context.Context, name opc.QualifiedName) error {
	at := orchestrationURL(name)
	at.RawQuery = "terminate=True"
	err := a.Call(cloudapi.Repeatable(ctx), http.MethodDelete, at, nil, nil)
	if opc.NotFound(err) {
		_, findErr := a.find(ctx, name)
		err = cmp.Or(findErr, err)
	}
	if err != nil {
		return err
	}
	return wait.Until(ctx, fmt.Sprintf("orchestration %s to be deleted", name), func(ctx context.Context) (string, error) {
		live, err := a.find(ctx, name)
		switch {
		case errors.Is(err, engine.ErrGone):
			return wait.Done, nil
		case err != nil:
			return "", err
		}
		// An earlier failure's status can linger, so it does not end this wait.
		return live.pending(), nil
	})
}

func (o *orchestration) instanceObjects() []*object {
	var instances []*object
	for i := range o.Objects {
		if o.Objects[i].Type == instanceType {
			instances = append(instances, &o.Objects[i])
		}
	}
	return instances
}

func (o *orchestration) pending() string { return fmt.Sprintf("its status is %q", o.Status) }

// failure gives the service's reasons for a terminal error, or nil.
func (o *orchestration) failure() error {
	if o.Status != terminalError {
		return nil
	}
	lines := []string{o.pending()}
	for _, failed := range o.Objects {
		if health := failed.Health; health.Status == terminalError {
			reasons := slices.DeleteFunc([]string{health.Cause, health.Detail, health.Error}, func(s string) bool { return s == "" })
			lines = append(lines, fmt.Sprintf("%s %s: %s", failed.Type, failed.Name.Base(), strings.Join(reasons, "; ")))
		}
	}
	return cloudapi.Report(strings.Join(lines, "\n"))
}
