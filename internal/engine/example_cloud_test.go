package engine_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// machine is a server as the example cloud's API has it.
type machine struct {
	ID, Token, Zone      string
	Image, Size, Script  string
	Label, Address, Disc string
	Running              bool
	Tags                 map[string]string
	Groups               []string
	Disks                []disk
	Ports                []port
	Boot                 *boot
}

var images = []string{"one", "two"}

// exampleCloud is a simulator of a made-up cloud. Each call is a POST of a
// machine to /Operation, which takes the fields that it is about.
type exampleCloud struct {
	*sim.Server
	machines map[string]*machine
	serial   int
	// deaf names an operation that is accepted and does nothing.
	deaf string
	// policy edits each new machine, as an account's rules or a template would.
	policy func(*machine)
}

func startExampleCloud() *exampleCloud {
	cloud := &exampleCloud{machines: map[string]*machine{}}
	cloud.Server = sim.Start(cloud)
	return cloud
}

func (c *exampleCloud) Env() map[string]string { return map[string]string{"EXAMPLE_URL": c.URL} }

func (c *exampleCloud) Refuse(request *sim.Request, _ sim.Operation, kind sim.FaultKind) sim.Response {
	statuses := map[sim.FaultKind]int{sim.Throttled: 429, sim.ServerError: 500, sim.Denied: 403, sim.NotFound: 404, sim.Unsupported: 405}
	return answer(request, statuses[kind], string(kind))
}

func answer[T any](request *sim.Request, status int, body T) sim.Response {
	encoded, _ := json.Marshal(body)
	return sim.Response{Status: status, Header: http.Header{"Request-Id": {request.ID}}, Body: encoded}
}

func (c *exampleCloud) Route(request *sim.Request) sim.Operation {
	name := strings.TrimPrefix(request.URL.Path, "/")
	return sim.Operation{Name: name, Write: !strings.HasPrefix(name, "Get"), Serve: func(request *sim.Request) sim.Response {
		var in machine
		if err := json.Unmarshal(request.Payload, &in); err != nil {
			return answer(request, 400, err.Error())
		}
		if name == "GetImage" || name == "Launch" {
			if !slices.Contains(images, in.Image) {
				return answer(request, 404, "there is no image "+in.Image)
			}
			if name == "GetImage" {
				return answer(request, 200, in)
			}
			in.ID = c.launch(in)
		}
		m := c.machines[in.ID]
		switch {
		case m == nil:
			return answer(request, 404, "no such machine")
		case (name == "Resize" || name == "SetBoot") && m.Running:
			return answer(request, 409, "stop the machine first")
		case name != c.deaf:
			c.carryOut(name, m, in)
		}
		return answer(request, 200, m)
	}}
}

func (c *exampleCloud) launch(in machine) string {
	for id, m := range c.machines {
		if m.Token == in.Token {
			return id
		}
	}
	m := &machine{ID: c.next("m"), Token: in.Token, Zone: in.Zone, Image: in.Image, Script: in.Script, Boot: &boot{Mode: "bios"}}
	for _, operation := range []string{"Resize", "Describe", "SetDisks", "SetPorts", "SetBoot", "Start"} {
		c.carryOut(operation, m, in)
	}
	if c.policy != nil {
		c.policy(m)
	}
	c.machines[m.ID] = m
	return m.ID
}

func (c *exampleCloud) next(prefix string) string {
	c.serial++
	return fmt.Sprintf("%s-%d", prefix, c.serial)
}

func (c *exampleCloud) carryOut(operation string, m *machine, in machine) {
	switch operation {
	case "Start":
		if !m.Running {
			m.Running, m.Address = true, c.next("address")
		}
	case "Stop":
		m.Running, m.Address = false, ""
	case "Resize":
		m.Size = strings.ToUpper(in.Size)
	case "Describe":
		m.Label, m.Tags, m.Groups = in.Label, in.Tags, slices.Sorted(slices.Values(in.Groups))
	case "SetBoot":
		if in.Boot != nil && in.Boot.Mode != "" {
			m.Boot = in.Boot
		}
	case "SetDisks":
		for i := range in.Disks {
			in.Disks[i].Speed = in.Disks[i].Size * 3
		}
		m.Disks = in.Disks
	case "SetPorts":
		for i := range in.Ports {
			if in.Ports[i].IP == "" {
				in.Ports[i].IP = c.next("ip")
			}
		}
		m.Ports = slices.SortedFunc(slices.Values(in.Ports), func(a, b port) int { return strings.Compare(a.Network, b.Network) })
	case "Insert":
		m.Disc = in.Disc
	case "Delete":
		delete(c.machines, m.ID)
	}
}

func (c *exampleCloud) edit(id string, change func(*machine)) {
	c.Do(func() { change(c.machines[id]) })
}

func (c *exampleCloud) inspect(id string) (copied *machine) {
	c.Do(func() {
		if m := c.machines[id]; m != nil {
			copied = new(*m)
		}
	})
	return copied
}

func (c *exampleCloud) live() (ids []string) {
	c.Do(func() { ids = slices.Sorted(maps.Keys(c.machines)) })
	return ids
}

type client struct {
	settings
	http *http.Client
}

func (c *client) call(ctx context.Context, operation string, in machine) (out machine, err error) {
	body, _ := json.Marshal(in)
	request, err := http.NewRequestWithContext(cloudapi.Repeatable(ctx), http.MethodPost, c.URL+"/"+operation, bytes.NewReader(body))
	if err != nil {
		return out, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return out, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		message, _ := io.ReadAll(response.Body)
		return out, &cloudapi.Error{Operation: operation, Status: response.StatusCode, Message: string(message), RequestID: response.Header.Get("Request-Id")}
	}
	return out, json.NewDecoder(response.Body).Decode(&out)
}
