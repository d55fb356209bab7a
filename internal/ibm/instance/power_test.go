package instance_test

import (
	"testing"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/ibmsim"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

var (
	capped = set("pi_proc_type", "capped")
	// everyStop holds each kind of change that needs a stop.
	everyStop      = capped + serial("auto-assign") + vpmem("cache", 8) + metadataOn + "pi_memory = 64\n"
	everyStopsWork = []string{put, ibmsim.AssignSerial, ibmsim.CreateVPMEM, put}
)

func TestPower_changesShareOneStop(t *testing.T) {
	s := created(t, "")
	outcome := s.Apply(everyStop+set(mode, "POWER10")).
		WantWarning(s.ID(), stops, "pi_proc_type", "pi_memory", "pi_virtual_serial_number", "pi_vpmem_volumes", "pi_metadata_service").
		WantWrites(append([]string{put}, stopped(everyStopsWork...)...)...)
	wantBody(t, outcome.Calls.Named(action)[0], `"stop"`)
	s.State().Check(t, facts{"status": "ACTIVE", "health_status": "OK", "effective_processor_compatibility_mode": "POWER10"})
}

func TestPower_aStoppedInstanceStaysStopped(t *testing.T) {
	s := created(t, "")
	edit(s, switchOff)
	s.Apply(everyStop + "pi_virtual_cores_assigned = 40").WantNoWarning().WantWrites(everyStopsWork...)
	s.Record().Check(t, facts{"status": "SHUTOFF", "virtualCores.assigned": "40"})
}

func TestPower_licencesNeedARunningInstance(t *testing.T) {
	s := created(t, ibmi)
	s.Apply(ibmi+capped+"pi_ibmi_pha = true").WantWrites(put, action, put, action)
	edit(s, switchOff)
	s.Plan(ibmi+capped).WantError("pi_ibmi_pha", "start it")
}

func TestPower_noStopThatThePlanDidNotShow(t *testing.T) {
	s := created(t, "")
	s.Provider = "allow_disruptive_updates = false"
	s.Plan(capped).WantError("pi_proc_type", "allow_disruptive_updates")

	edit(s, switchOff)
	s.Refresh()
	edit(s, func(instance *ibmsim.Instance) { instance.Status = new("ACTIVE") })
	s.NoRefresh = true
	s.TryApply(capped).WantError("now stops the instance", "Plan again").WantWrites()
}

func TestPower_forceDisableDoesNotSpareAIX(t *testing.T) {
	aix := set("pi_image_id", ibmsim.AIXImage)
	s := created(t, aix+metadataOn+profile(`name = "one"`))
	disabled := aix + block("pi_metadata_service", "enabled = false", "force_disable = true")
	s.Apply(disabled).WantWarning(stops).WantWrites(put, action, put, action)
}

func TestPower_aGuestThatStaysAtWarningCanBeChanged(t *testing.T) {
	s := created(t, "")
	edit(s, func(instance *ibmsim.Instance) { instance.LinkDown, instance.Health.Status = true, "WARNING" })
	config := list("pi_user_tags", "web") + set("pi_instance_name", "new") + private + backup
	s.Apply(config).WantNoWarning().WantWrites(put, ibmsim.AddNetwork, ibmsim.AttachTags)

	outcome := s.Apply(config + "pi_memory = 8").WantWarning(stops).WantWrites(stopped(put)...)
	wantBody(t, outcome.Calls.Named(action)[0], `"immediate-shutdown"`)
	s.Record().Check(t, facts{"status": "ACTIVE", "health.status": "WARNING", "memory": "8"})
}

func TestPower_aRefusedChangeStartsTheInstanceAgain(t *testing.T) {
	s := created(t, "")
	s.TryApply(capped+serial("not-reserved")).WantError("changing the serial number", "is not reserved", "HTTP 400")
	s.Record().Check(t, facts{"status": "ACTIVE"})
	s.State().Check(t, facts{"pi_proc_type": "capped", "pi_virtual_serial_number.#": "0"})
}

func TestPower_aFailedStartIsReported(t *testing.T) {
	s := created(t, "")
	s.Cloud.Inject(sim.Fault{Kind: sim.Denied, Operation: action, Skip: 1})
	s.TryApply(capped).WantError("may still be stopped", action)
	s.State().Check(t, facts{"pi_proc_type": "capped", "status": "SHUTOFF"})
}

// The instance still looks untouched when the interrupt comes.
func TestPower_anInterruptedStopIsUndone(t *testing.T) {
	s := created(t, "")
	interrupt, resume := s.Cancellable()
	s.Cloud.SetTransitionTime(200 * time.Millisecond)
	s.Cloud.Inject(sim.Fault{Operation: action, Times: 1, Before: interrupt})
	s.TryApply(capped).WantError("cancelled").WantWrites(action, action)
	resume()
	s.Cloud.Settle()
	s.Record().Check(t, facts{"status": "ACTIVE", "procType": "shared"})
}

func TestPower_aLiveResizeThatEndsPartWayFails(t *testing.T) {
	s := created(t, "")
	edit(s, func(instance *ibmsim.Instance) { instance.MemoryCeiling = 12 })
	s.TryApply("pi_memory = 16").WantError("pi_memory reached only 12 GiB")
	s.State().Check(t, facts{"pi_memory": "12"})
}

// Here the client polls several times while the old values still show.
func TestPower_waitsForValuesNotForAStatus(t *testing.T) {
	s := created(t, "")
	s.Cloud.SetTransitionTime(300 * time.Millisecond)
	s.Apply("pi_processors = 3").Want(acctest.Update).WantWrites(put)
	s.State().Check(t, facts{"pi_virtual_cores_assigned": "3", "status": "ACTIVE"})
}
