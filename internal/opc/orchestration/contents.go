package orchestration

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
)

// The state shows neither an orchestration's identity, beyond its name, nor its
// objects of other types. So each read leaves both in private state, for the
// plan to warn from and for its apply to compare.
const contentsKey = "contents"

const planAgain = "Nothing was written. Plan again, with a refresh"

type contents struct {
	ID      string       `json:"id"`
	Objects []seenObject `json:"objects"`
}

type seenObject struct {
	// ID is the last part of the object's name, which the service chooses.
	ID         string `json:"id"`
	Type       string `json:"type"`
	Persistent bool   `json:"persistent,omitempty"`
}

func (o seenObject) String() string { return o.Type + " " + o.ID }

func contentsOf(live *orchestration) contents {
	objects := lists.Map(live.Objects, func(o object) seenObject { return seenObject{o.Name.Base(), o.Type, o.Persistent} })
	objects = slices.DeleteFunc(objects, func(o seenObject) bool { return o.ID == "" || o.Type == "" })
	slices.SortFunc(objects, func(a, b seenObject) int { return strings.Compare(a.ID, b.ID) })
	return contents{live.ID, objects}
}

func (c contents) String() string {
	encoded, _ := json.Marshal(c) // Strings and bools always encode.
	return string(encoded)
}

// recallContents is zero if no read is remembered.
func recallContents(private privateState) (seen contents) {
	_ = json.Unmarshal([]byte(private.Remembered(contentsKey)), &seen) // The fact is ours, or "".
	return seen
}

func (c contents) isNamesakeOf(other contents) bool {
	return c.ID != "" && other.ID != "" && c.ID != other.ID
}

// others names the wanted ones of the objects that are no instances, or is "".
func (c contents) others(wanted func(seenObject) bool) string {
	objects := slices.DeleteFunc(slices.Clone(c.Objects), func(o seenObject) bool { return o.Type == instanceType || !wanted(o) })
	return strings.Join(lists.Map(objects, seenObject.String), ", ")
}

// checkSeen stops a write to an orchestration, or to objects, that its plan never
// saw. With nothing remembered, only the version can tell.
func checkSeen(live *orchestration, stored *model, private privateState) error {
	seen, now := recallContents(private), contentsOf(live)
	versioned := live.Version != 0 && stored.Version != 0
	switch {
	case now.isNamesakeOf(seen), versioned && live.Version < stored.Version:
		return errors.New("another orchestration has taken the name since the plan. " + planAgain)
	case len(seen.Objects) == 0 && versioned && live.Version != stored.Version:
		return errors.New("the orchestration has changed since the plan. " + planAgain)
	case len(seen.Objects) == 0:
		return nil
	}
	for _, o := range now.Objects {
		if !slices.ContainsFunc(seen.Objects, func(known seenObject) bool { return known.ID == o.ID }) {
			return fmt.Errorf("the orchestration has gained an object since the plan: %s. %s", o, planAgain)
		}
	}
	return nil
}

// warnOfOthers names the objects beside the instances that a new desired state deletes.
func warnOfOthers(plan *plan) {
	deleted := recallContents(plan).others(func(o seenObject) bool {
		return runs(plan.Old.DesiredState, o.Persistent) && !runs(plan.New.DesiredState, o.Persistent)
	})
	if deleted != "" {
		plan.Warn("this update deletes objects that the configuration does not describe",
			"The orchestration also holds "+deleted+", which the new desired_state deletes, with any data. "+
				"Only an object that is persistent outlasts suspend, and none outlasts inactive.")
	}
}
