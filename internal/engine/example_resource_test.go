package engine_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

// This file is a whole resource with one row for each hard case.

type settings struct {
	URL         string            `tf:"url"`
	Zone        string            `tf:"zone"`
	Retries     int               `tf:"retries"`
	DefaultTags map[string]string `tf:"default_tags"`
}

var setting engine.SettingsTable[settings]

var example = engine.Cloud[settings, *client]{
	Name: "example", Description: "A made-up cloud.",
	Settings: setting.Rows(
		setting.String("url", "The API.").Optional().Env("EXAMPLE_URL"),
		setting.String("zone", "The zone.").Optional().Default("north").OneOf("north", "south").Env("EXAMPLE_ZONE", "ZONE"),
		setting.Number("retries", "How often to retry.").Optional().Default(1).AtLeast(0).Env("EXAMPLE_RETRIES"),
		setting.Map("default_tags", "Tags for every server.").Optional(),
	),
	Connect: func(_ context.Context, given *settings, _ engine.Process) (*client, error) {
		if given.URL == "" {
			return nil, engine.MissingSetting("url", "EXAMPLE_URL")
		}
		return &client{*given, &http.Client{Transport: cloudapi.Retrying(&http.Transport{}, given.Retries)}}, nil
	},
	Resources: []engine.ResourceOf[*client]{serverResource},
}

type server struct {
	ID      string            `tf:"id"`
	Zone    string            `tf:"zone"`
	Image   string            `tf:"image"`
	Size    string            `tf:"size"`
	Script  string            `tf:"script"`
	Disc    string            `tf:"disc"`
	Label   string            `tf:"label"`
	Address string            `tf:"address"`
	Running bool              `tf:"running"`
	Keep    bool              `tf:"keep"`
	Tags    map[string]string `tf:"tags"`
	TagsAll map[string]string `tf:"tags_all"`
	Groups  []string          `tf:"groups"`
	Disks   []disk            `tf:"disk"`
	Ports   []port            `tf:"port"`
	Boot    *boot             `tf:"boot"`
}

type disk struct {
	Name  string `tf:"name"`
	Size  int32  `tf:"size"`
	Speed int32  `tf:"speed"`
}

type port struct {
	Network string `tf:"network"`
	IP      string `tf:"ip"`
}

type boot struct {
	Mode string `tf:"mode"`
}

type op = engine.Op[server, *client]

var (
	table engine.Table[server, *client]

	describe = table.Step("describing", send("Describe")).Calls("Describe")
	resize   = table.Step("resizing", send("Resize")).Calls("Resize").NeedsStop()
	setBoot  = table.Step("changing the boot mode", send("SetBoot")).Calls("SetBoot").NeedsStop()
	setDisks = table.Step("growing disks", send("SetDisks")).Calls("SetDisks")
	setPorts = table.Step("changing ports", sendPorts).Calls("SetPorts").DisruptsIf("drops connections", "a port goes", dropsPort)
	insert   = table.Step("changing the disc", send("Insert")).Calls("Insert")
)

var serverResource = engine.Resource[server, *client]{
	Type: "example_server", Version: 1, Description: "A made-up server.",
	Rows: table.Rows(
		table.String("id", "The id.").Computed(),
		table.String("zone", "The zone.").Computed(),
		table.String("image", "The image.").Required().Replaces().HiddenUpstream(),
		table.String("size", "The size.").Required().SameIf(strings.EqualFold).Updates(resize).
			ReplacesIf("it moves to or from metal", crossesMetal).UpdatesWhileUnknown(),
		table.String("script", "Runs at the first boot.").Optional().Replaces().NeverReturned().MaxLength(20).ConflictsWith("disc"),
		table.String("disc", "The disc in the drive.").Optional().ValidOrEmpty(checkDisc).Updates(insert).NeverReturned(),
		table.String("label", "A label.").Optional().Computed().ClearedOnRemoval().Updates(describe),
		table.String("address", "The public address.").Computed().ChangesOnRestart(),
		table.Bool("running", "Whether it runs.").Computed(),
		table.Bool("keep", "Steers nothing.").Optional().Default(true).Local(),
		table.Map("tags", "Tags.").Optional().Updates(describe),
		table.Map("tags_all", "All tags.").Computed().Derived(engine.From(allTags, "tags")).Updates(describe),
		table.Strings("groups", "Groups.").Optional().AnyOrder().Updates(describe),
		table.Blocks("disk", "A disk.",
			table.String("name", "Its name.").Required().Replaces(),
			table.Number("size", "Its size.").Required().Between(1, 100).Updates(setDisks).RefusedIf("it shrinks", refuseShrinking),
			table.Number("speed", "Its speed.").Computed().Follows("size"),
		).Optional().Computed().AsSet().KeyedBy("name").Shared().Replaces(),
		table.Blocks("port", "A network port.",
			table.String("network", "Its network.").Required().Updates(setPorts),
			table.String("ip", "Its address.").Optional().Computed().Updates(setPorts),
		).Optional().KeyedBy("network", "ip").TrackedOnly().Updates(setPorts),
		table.Block("boot", "How it boots.",
			table.String("mode", "The firmware.").Optional().Computed().OneOf("bios", "uefi").Updates(setBoot),
		).Optional().Computed().ByFields(),
	),
	Steps:    table.Steps(describe, resize, setDisks, setBoot, setPorts, insert),
	Power:    engine.Power[server, *client]{Running: func(op *op) bool { return op.Old.Running }, Stop: stop, Calls: []string{"Stop", "Start"}},
	Timeouts: engine.Timeouts{Create: time.Minute, Update: time.Minute},
	Scope: func(_ context.Context, c *client, resource *server) (*client, error) {
		if resource.Zone != "" && resource.Zone != c.Zone {
			return nil, engine.WrongScope("zone", resource.Zone, c.Zone, "zone")
		}
		return c, nil
	},
	Create: create, Read: read,
	Delete: func(ctx context.Context, op *op) error {
		_, err := op.Client.find(ctx, "Delete", op.Old.ID)
		return err
	},
	ParseID: func(id string) (*server, error) {
		if !strings.HasPrefix(id, "m-") {
			return nil, errors.New("the id must have the form m-123")
		}
		return &server{ID: id}, nil
	},
	Identity: &engine.Identity[server]{
		Required: map[string]string{"id": "The id."}, Optional: map[string]string{"zone": "The zone."},
		Of: func(m *server) map[string]string { return map[string]string{"id": m.ID, "zone": m.Zone} },
		Parse: func(given map[string]string) (*server, error) {
			return &server{ID: given["id"], Zone: given["zone"]}, nil
		},
	},
	Upgrades: map[int64]engine.Upgrade{0: func(attributes map[string]json.RawMessage) error {
		attributes["size"] = attributes["flavour"]
		return nil
	}},
}

func checkDisc(name string) error {
	if strings.TrimSpace(name) == "" {
		return errors.New("must not be blank")
	}
	return nil
}

func crossesMetal(_ context.Context, op *op) (bool, error) {
	return strings.EqualFold(op.Old.Size, "metal") != strings.EqualFold(op.New.Size, "metal"), nil
}

func refuseShrinking(_ context.Context, op *op) error {
	if old, updated := engine.Values[int32](op); updated < old {
		return errors.New("a disk cannot shrink")
	}
	return nil
}

func dropsPort(_ context.Context, op *op) (bool, error) {
	return slices.ContainsFunc(op.Old.Ports, func(p port) bool { return !slices.Contains(op.New.Ports, p) }), nil
}

func allTags(op *op) map[string]string {
	all := map[string]string{}
	maps.Copy(all, op.Client.DefaultTags)
	maps.Copy(all, op.New.Tags)
	return all
}

func (m *server) wire() machine {
	return machine{
		ID: m.ID, Image: m.Image, Size: m.Size, Script: m.Script, Disc: m.Disc, Label: m.Label,
		Tags: m.TagsAll, Groups: m.Groups, Disks: m.Disks, Ports: m.Ports, Boot: m.Boot,
	}
}

func send(operation string) func(context.Context, *op) error {
	return func(ctx context.Context, op *op) error {
		_, err := op.Client.call(ctx, operation, op.New.wire())
		return err
	}
}

// sendPorts keeps the ports that others have attached.
func sendPorts(ctx context.Context, op *op) error {
	ctx, cancel := wait.WithGrace(ctx, time.Second)
	defer cancel()
	live, err := op.Client.call(ctx, "Get", machine{ID: op.Old.ID})
	if err == nil {
		live.Ports = append(slices.DeleteFunc(live.Ports, func(p port) bool { return slices.Contains(op.Old.Ports, p) }), op.New.Ports...)
		_, err = op.Client.call(ctx, "SetPorts", live)
	}
	return err
}

func create(ctx context.Context, op *op) error {
	launching, cancel := wait.WithGrace(ctx, time.Second)
	defer cancel()
	request := op.New.wire()
	request.Token, request.Zone = rand.Text(), op.Client.Zone
	launched, err := op.Client.call(launching, "Launch", request)
	if op.New.ID = launched.ID; err != nil || op.New.Disc == "" {
		return err
	}
	return send("Insert")(ctx, op)
}

func stop(ctx context.Context, op *op) (func(context.Context) error, error) {
	live, err := op.Client.call(ctx, "Get", machine{ID: op.Old.ID})
	if err != nil || !live.Running {
		return nil, err
	}
	return func(ctx context.Context) error { return send("Start")(ctx, op) }, send("Stop")(ctx, op)
}

// find asks twice before it believes a not-found.
func (c *client) find(ctx context.Context, operation, id string) (found machine, err error) {
	for range 2 {
		if found, err = c.call(ctx, operation, machine{ID: id}); !cloudapi.HasStatus(err, http.StatusNotFound) {
			return found, err
		}
	}
	return found, engine.ErrGone
}

func read(ctx context.Context, op *op) (*server, error) {
	m, err := op.Client.find(ctx, "Get", op.Old.ID)
	if err != nil {
		return nil, err
	}
	labelled, err := op.Client.find(ctx, "GetLabel", op.Old.ID)
	if cloudapi.HasStatus(err, http.StatusForbidden) {
		op.Unread(err, "label")
	} else if err != nil {
		return nil, err
	}
	own := maps.Clone(m.Tags)
	maps.DeleteFunc(own, func(key, _ string) bool { return op.Old.Tags[key] == "" && op.Client.DefaultTags[key] != "" })
	return &server{
		ID: m.ID, Zone: m.Zone, Image: m.Image, Size: m.Size, Label: labelled.Label, Address: m.Address, Running: m.Running,
		Tags: own, TagsAll: m.Tags, Groups: m.Groups, Disks: m.Disks, Ports: m.Ports, Boot: m.Boot,
	}, nil
}

var servers = acctest.Resource[*exampleCloud]{
	Cloud: example, Type: "example_server", Start: startExampleCloud,
	Base:    "image = \"one\"\nsize = \"small\"",
	Inspect: func(cloud *exampleCloud, id string) any { return cloud.inspect(id) },
	Live:    (*exampleCloud).live,
	Running: func(cloud *exampleCloud, id string) bool { return cloud.inspect(id).Running },
}
