package orchestration

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/opc"
)

func deletedInstances(m *model) (parts []engine.Part) {
	for _, instance := range m.Instances {
		if instance.ID != "" {
			parts = append(parts, engine.Part{Kind: "local storage of instance", ID: instance.ID, Advice: "The volumes in storage blocks stay."})
		}
	}
	return parts
}

// checkReplacement refuses to delete objects that the new orchestration would lack.
func checkReplacement(_ context.Context, r *replacement) error {
	if err := checkAccount(r.Client.Own, r.Old, r); err != nil {
		return err
	}
	if others := recallContents(r).others(func(seenObject) bool { return true }); others != "" {
		return fmt.Errorf("the orchestration also holds %s, which the replacement would delete and not create again. "+
			"Revert the edit, and give the new instances an orchestration of their own", others)
	}
	return nil
}

type lookup = func(context.Context, *replacement, string) (engine.Presence, error)

// in looks a name up. The apply may be about to make any object but one of Oracle's.
func in(collection opc.Collection) lookup {
	return func(ctx context.Context, r *replacement, written string) (engine.Presence, error) {
		name := r.Client.Own.Qualify(written)
		switch exists, err := r.Client.Has(ctx, collection, name); {
		case err != nil:
			return engine.NotKnown, err
		case exists:
			return engine.Present, nil
		case name.IsOracles():
			return engine.Missing, nil
		}
		return engine.MayAppear, nil
	}
}

func reservationExists(ctx context.Context, r *replacement, entry string) (engine.Presence, error) {
	if strings.HasPrefix(entry, opc.PoolPrefix) {
		return engine.NotKnown, nil
	}
	_, block := engine.Enclosing[nicBlock](r)
	return in(block.reservations())(ctx, r, entry)
}

func (n nicBlock) reservations() opc.Collection {
	if n.SharedNetwork {
		return opc.IPReservations
	}
	return opc.IPNetworkReservations
}

func shapeExists(ctx context.Context, r *replacement, shape string) (engine.Presence, error) {
	switch offered, err := r.Client.Shapes(ctx); {
	case slices.Contains(offered, shape):
		return engine.Present, nil
	case len(offered) == 0 || slices.Contains(offered, ""):
		return engine.NotKnown, err
	}
	return engine.Missing, nil
}
