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

var setting engine.Table[settings, engine.NoClient]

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

type (
	plan        = engine.Plan[server, *client]
	replacement = engine.Replacement[server, *client]
	comparison  = engine.Comparison[server, *client]
	change      = engine.Change[server]
	update      = engine.Update[server, *client]
	definition  = engine.Resource[server, *client]
)

var (
	rows engine.Table[server, *client]

	labelPath = rows.Path("label")

	describe = rows.Step("describing", send("Describe"), "Describe")
	resize   = rows.Step("resizing", send("Resize"), "Resize").NeedsStop()
	setBoot  = rows.Step("changing the boot mode", send("SetBoot"), "SetBoot").NeedsStop()
	setDisks = rows.Step("growing disks", send("SetDisks"), "SetDisks")
	setPorts = rows.Step("changing ports", sendPorts, "SetPorts").DisruptsIf("drops connections", "a port goes", dropsPort)
	insert   = rows.Step("changing the disc", send("Insert"), "Insert")
)

var serverResource = definition{
	Type: "example_server", Version: 1, Description: "A made-up server.",
	Rows: rows.Rows(
		rows.String("id", "The id.").Computed(),
		rows.String("zone", "The zone.").Computed(),
		rows.String("image", "The image.").Required().Replaces().HiddenUpstream().MustExist(findImage),
		rows.String("size", "The size.").Required().SameText(strings.EqualFold).Updates(resize).
			ReplacesIf("it moves to or from metal", crossesMetal).UpdatesWhileUnknown(),
		rows.String("script", "Runs at the first boot.").Optional().Replaces().NeverReturned().MaxLength(20).ConflictsWith("disc"),
		rows.String("disc", "The disc in the drive.").Optional().Valid(checkDisc).Updates(insert).NeverReturned(),
		rows.String("label", "A label.").Optional().Computed().ClearedBy(engine.EmptyValueOrRemoval).Updates(describe),
		rows.String("address", "The public address.").Computed().ChangesWith(engine.AnyRestart),
		rows.Bool("running", "Whether it runs.").Computed(),
		rows.Bool("keep", "Whether a delete keeps the disks.").Optional().Default(true).StateOnly().ObeyedByDelete(disksThatGo),
		rows.Map("tags", "Tags.").Optional().Shared().Updates(describe),
		engine.Derived(rows.Map("tags_all", "All tags.").Computed(), allTags, "tags").Updates(describe),
		rows.Strings("groups", "Groups.").Optional().AnyOrder().Updates(describe).Protective(hasOtherGroups),
		rows.Blocks("disk", "A disk.",
			rows.String("name", "Its name.").Required().Replaces(),
			rows.Number("size", "Its size.").Required().Between(1, 100).Updates(setDisks).RefusedIf("it shrinks", refuseShrinking),
			rows.Number("speed", "Its speed.").Computed().ChangesWith("size"),
		).Optional().Computed().AsSet().KeyedBy("name").Shared().Replaces(),
		rows.Blocks("port", "A network port.",
			rows.String("network", "Its network.").Required().Updates(setPorts),
			rows.String("ip", "Its address.").Optional().Computed().Updates(setPorts),
		).Optional().KeyedBy("network", "ip").TrackedOnly().Updates(setPorts),
		rows.Block("boot", "How it boots.",
			rows.String("mode", "The firmware.").Optional().Computed().OneOf("bios", "uefi").Updates(setBoot),
		).Optional().Computed().ByFields(),
	),
	Steps:    []*engine.Step[server, *client]{describe, resize, setDisks, setBoot, setPorts, insert},
	Power:    engine.Power[server, *client]{Running: func(c change) bool { return c.Old.Running }, Stop: stop, Calls: []string{"Stop", "Start"}},
	Timeouts: engine.Timeouts{Create: time.Minute, Update: time.Minute},
	Scope: func(_ context.Context, c *client, resource *server) (*client, error) {
		if resource.Zone != "" && resource.Zone != c.Zone {
			return nil, engine.WrongScope("zone", resource.Zone, c.Zone, "zone")
		}
		return c, nil
	},
	Deletes: func(m *server) (parts []engine.Part) {
		for i := 0; i < len(m.Disks) && !m.Keep; i++ {
			parts = append(parts, engine.Part{Kind: "disk", ID: m.Disks[i].Name, Advice: "To keep disks, apply keep = true first."})
		}
		return parts
	},
	Create: createServer, Read: readServer, Delete: deleteServer,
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
	Upgrades: map[int64]func(map[string]json.RawMessage) error{0: renameFlavour},
}

func renameFlavour(attributes map[string]json.RawMessage) error {
	if attributes["size"] = attributes["flavour"]; attributes["size"] == nil {
		return errors.New("it has no flavour")
	}
	return nil
}

func checkDisc(name string) error {
	if strings.TrimSpace(name) == "" {
		return errors.New("must not be blank")
	}
	return nil
}

func findImage(ctx context.Context, replacement *replacement, image string) (engine.Presence, error) {
	_, err := replacement.Client.call(ctx, "GetImage", machine{Image: image})
	if cloudapi.HasStatus(err, http.StatusNotFound) {
		return engine.Missing, nil
	}
	return engine.Present, err
}

func disksThatGo(plan *plan) string {
	if plan.Old.Keep || len(plan.Old.Disks) == 0 {
		return ""
	}
	return "its disks"
}

func hasOtherGroups(c *comparison) bool { return len(c.Wanted.Groups) > 0 && len(c.Actual.Groups) > 0 }

func crossesMetal(_ context.Context, plan *plan) (bool, error) {
	return strings.EqualFold(plan.Old.Size, "metal") != strings.EqualFold(plan.New.Size, "metal"), nil
}

func refuseShrinking(_ context.Context, plan *plan) error {
	if old, updated := engine.Values[int32](plan); updated < old {
		return errors.New("a disk cannot shrink")
	}
	return nil
}

func dropsPort(c change) bool {
	return slices.ContainsFunc(c.Old.Ports, func(p port) bool { return !slices.Contains(c.New.Ports, p) })
}

func allTags(draft *engine.Draft[server, *client]) map[string]string {
	all := map[string]string{}
	maps.Copy(all, draft.Client.DefaultTags)
	maps.Copy(all, draft.New.Tags)
	return all
}

func (m *server) wire() machine {
	return machine{
		ID: m.ID, Image: m.Image, Size: m.Size, Script: m.Script, Disc: m.Disc, Label: m.Label,
		Tags: m.TagsAll, Groups: m.Groups, Disks: m.Disks, Ports: m.Ports, Boot: m.Boot,
	}
}

func send(operation string) func(context.Context, *update) error {
	return func(ctx context.Context, update *update) error {
		_, err := update.Client.call(ctx, operation, update.New.wire())
		return err
	}
}

// sendPorts keeps the ports that others have attached.
func sendPorts(ctx context.Context, update *update) error {
	ctx, cancel := wait.WithGrace(ctx, time.Second)
	defer cancel()
	live, err := update.Client.call(ctx, "Get", machine{ID: update.Old.ID})
	if err == nil {
		live.Ports = append(slices.DeleteFunc(live.Ports, func(p port) bool { return slices.Contains(update.Old.Ports, p) }), update.New.Ports...)
		_, err = update.Client.call(ctx, "SetPorts", live)
	}
	return err
}

func createServer(ctx context.Context, create *engine.Create[server, *client]) error {
	launching, cancel := wait.WithGrace(ctx, time.Second)
	defer cancel()
	request := create.New.wire()
	request.Token, request.Zone = rand.Text(), create.Client.Zone
	launched, err := create.Client.call(launching, "Launch", request)
	if create.New.ID = launched.ID; err != nil || create.New.Disc == "" {
		return err
	}
	_, err = create.Client.call(ctx, "Insert", create.New.wire())
	return err
}

func stop(ctx context.Context, update *update) (func(context.Context) error, error) {
	live, err := update.Client.call(ctx, "Get", machine{ID: update.Old.ID})
	if err != nil || !live.Running {
		return nil, err
	}
	return func(ctx context.Context) error { return send("Start")(ctx, update) }, send("Stop")(ctx, update)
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

func readServer(ctx context.Context, read *engine.Read[server, *client]) (*server, error) {
	m, err := read.Client.find(ctx, "Get", read.Stored.ID)
	if err != nil {
		return nil, err
	}
	labelled, err := read.Client.call(ctx, "GetLabel", machine{ID: m.ID})
	if cloudapi.HasStatus(err, http.StatusNotFound) {
		labelled, err = read.Client.call(ctx, "GetLabel", machine{ID: m.ID})
	}
	if cloudapi.HasStatus(err, http.StatusForbidden) {
		read.NotReported(err, labelPath)
	} else if err != nil {
		return nil, err
	}
	own := maps.Clone(m.Tags)
	maps.DeleteFunc(own, func(key, _ string) bool { return read.Stored.Tags[key] == "" && read.Client.DefaultTags[key] != "" })
	return &server{
		ID: m.ID, Zone: m.Zone, Image: m.Image, Size: m.Size, Label: labelled.Label, Address: m.Address, Running: m.Running,
		Tags: own, TagsAll: m.Tags, Groups: m.Groups, Disks: m.Disks, Ports: m.Ports, Boot: m.Boot,
	}, nil
}

func deleteServer(ctx context.Context, deletion *engine.Delete[server, *client]) error {
	_, err := deletion.Client.find(ctx, "Delete", deletion.Stored.ID)
	return err
}

var servers = acctest.Resource[*exampleCloud]{
	Cloud: example.Load(serverResource), Type: "example_server", Start: startExampleCloud,
	Base:    "image = \"one\"\nsize = \"small\"",
	Inspect: func(cloud *exampleCloud, id string) any { return cloud.inspect(id) },
	Live:    (*exampleCloud).live,
	Running: func(cloud *exampleCloud, id string) bool { return cloud.inspect(id).Running },
}
