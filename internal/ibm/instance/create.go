package instance

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	instances "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_p_vm_instances"
	sap "github.com/IBM-Cloud/power-go-client/power/client/p_cloud_s_a_p"
	"github.com/IBM-Cloud/power-go-client/power/models"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/guard"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm"
)

const (
	noStorage = "VMNoStorage"

	// createConsistencyTimeout is how long a new instance may be missing from reads.
	createConsistencyTimeout = time.Minute
	// lastLookTimeout bounds the search for an instance whose create was cancelled.
	lastLookTimeout = 5 * time.Second
)

func createInstance(ctx context.Context, create *create) error {
	m := create.New
	ids, err := launch(ctx, create.Client.Workspace(m.Workspace), m)
	if len(ids) > 0 {
		m.ID = m.Workspace + "/" + strings.Join(ids, "/")
	}
	if err != nil {
		return err
	}
	create.Remember(imageKey, imageAsConfigured)
	create.Remember(volumesKey, "") // A replacement inherits its predecessor's.
	return guard.Each(serversOf(create.Client, m), func(s *server) error {
		if err := s.awaitBuild(ctx, m); err != nil {
			return err
		}
		return s.finishCreate(ctx, create)
	})
}

// launch sends the create and returns the replicants' ids. Names are unique, so
// if the answer is lost, the names that were free before find the instances.
func launch(ctx context.Context, w *ibm.Workspace, m *model) (ids []string, err error) {
	taken, err := idsByName(ctx, w, m)
	if len(taken) > 0 {
		return nil, fmt.Errorf("instance %s already has that name. Import it, or choose another pi_instance_name, "+
			"as a replacement with create_before_destroy must too", taken[0])
	}
	canLook := err == nil
	if !canLook && !cloudapi.HasStatus(err, http.StatusForbidden, http.StatusNotFound) {
		return nil, err
	}

	post := write{retries: w.Retries, send: func() error {
		return claim{volumes: m.Volumes, interfaces: m.Networks}.whenFree(ctx, w, func() (err error) {
			ids, err = postCreate(ctx, w, m)
			return err
		})
	}}
	err = wait.Until(ctx, "the cloud to accept the instance", func(ctx context.Context) (pending string, err error) {
		if post.doubts > 0 && canLook {
			ids, err = idsByName(ctx, w, m)
			switch {
			case err != nil, len(ids) == m.Replicants:
				return wait.Done, err
			case len(ids) > 0:
				return "some replicants are not listed", nil
			}
		}
		if pending, err = post.attempt(); post.accepted {
			return wait.Done, nil
		}
		return pending, err
	})
	if ctx.Err() != nil && len(ids) == 0 && post.doubts > 0 && canLook {
		lastLook, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastLookTimeout)
		defer cancel()
		ids, _ = idsByName(lastLook, w, m) // The cancellation is the error to report.
	}
	if err != nil && len(ids) == 0 && post.doubts > 0 {
		err = fmt.Errorf("%w. If an instance of that name appears all the same, import it", err)
	}
	return ids, err
}

// idsByName returns the ids of the instances that bear the replicants' names.
func idsByName(ctx context.Context, w *ibm.Workspace, m *model) (ids []string, err error) {
	all, err := w.List(ctx)
	for i := range m.Replicants {
		name := m.nameOf(i, "")
		if found := find(all, func(other *models.PVMInstanceReference) bool { return values.From(other.ServerName) == name }); found != nil {
			ids = append(ids, values.From(found.PvmInstanceID))
		}
	}
	return ids, err
}

func postCreate(ctx context.Context, w *ibm.Workspace, m *model) (ids []string, err error) {
	// The API may answer with any of three statuses.
	var created models.PVMInstanceList
	if body := createBody(m, createTags(w.Client, m)); m.SAPProfile == "" {
		ok, made, accepted, failure := w.Instances.PcloudPvminstancesPost(&instances.PcloudPvminstancesPostParams{Context: ctx, Body: body}, nil)
		created, err = slices.Concat(values.From(ok).Payload, values.From(made).Payload, values.From(accepted).Payload), failure
	} else {
		ok, made, accepted, failure := w.SAP.PcloudSapPost(&sap.PcloudSapPostParams{Context: ctx, Body: sapBody(m, body)}, nil)
		created, err = slices.Concat(values.From(ok).Payload, values.From(made).Payload, values.From(accepted).Payload), failure
	}
	for _, instance := range created {
		if id := values.From(values.From(instance).PvmInstanceID); id != "" {
			ids = append(ids, id)
		}
	}
	if err == nil && len(ids) == 0 {
		err = errors.New("the answer to the create names no instance")
	}
	return ids, err
}

func (s *server) awaitBuild(ctx context.Context, m *model) error {
	err := wait.AtMost(ctx, createConsistencyTimeout, "instance "+s.id+" to appear", func(ctx context.Context) (string, error) {
		if err := s.read(ctx); !errors.Is(err, engine.ErrGone) {
			return wait.Done, err
		}
		return "the cloud does not list it", nil
	})
	if err != nil {
		return err
	}
	return s.await(ctx, "the build", func() (string, error) {
		switch {
		case m.DeploymentType == noStorage:
			return wait.Done, nil // There is no guest to run, or to report its health.
		case s.status() != running:
			return "the status is " + s.status(), nil
		}
		return s.unhealthy(m.WantedHealth), nil
	})
}

// finishCreate sends what no create can carry, and no read-back would mend.
func (s *server) finishCreate(ctx context.Context, create *create) error {
	// A reserved serial number brings its old description.
	if serial := create.New.Serial; serial != nil && serial.Description == "" && s.setSerialDescription(ctx, "") != nil {
		create.Warn("pi_virtual_serial_number.description could not be cleared", "The next plan shows an update if the old one is still there.")
	}
	if create.New.OpticalDevice == "" {
		return nil
	}
	return s.setOpticalDevice(ctx, create.New.OpticalDevice)
}
