package opcsim

import "fmt"

// upstreamTemplate spells unset fields as hashicorp/opc does.
const upstreamTemplate = `{
	"name": "%[1]sweb", "shape": "oc4", "imagelist": "", "label": "", "hostname": "",
	"attributes": {}, "boot_order": [1], "tags": null, "sshkeys": ["%[1]sdeploy-key"],
	"storage_attachments": [{"index": 1, "volume": "%[1]sweb-boot"}, {"index": 2, "volume": "%[1]sweb-data"}],
	"networking": {"eth0": {"model": "e1000", "nat": ["ipreservation:%[1]sweb-ip"], "seclists": ["%[1]sweb-seclist"]}}
}`

// SeedUpstream adds the orchestration "web" as hashicorp/opc 1.4.1 left it when
// it wrote the state that the takeover tests start from.
func (c *Cloud) SeedUpstream() {
	c.Do(func() {
		object := &Object{
			Name:          Own + "web/e3e3b008-0732-5670-859c-1e34933b17b5",
			Label:         "web",
			Type:          instanceType,
			Orchestration: Own + "web",
			Version:       1,
			RawTemplate:   fmt.Appendf(nil, upstreamTemplate, Own),
		}
		record := &Orchestration{Name: Own + "web", DesiredState: active, Version: 1, Objects: []*Object{object}}
		c.orchestrations[record.Name] = record
		c.converge(record)

		live := object.Health.Instance
		live.Name = Own + "web/92abc565-98ba-5dcb-982b-2e604d1497a5"
		live.Label, live.Hostname = "92abc5", "92abc5."+live.Domain
		live.IP, live.VNC = "10.20.0.5", "10.21.0.5:5900"
		live.Fingerprint = "92:ab:c5:65:98:ba:5d:cb:98:2b:2e:60:4d:14:97:a5"
		live.StartTime = "2026-12-25T11:26:03Z"
		live.VCableID = Own + "8e7483b6-4344-55ab-8fef-aff4c3e292d5"
		live.Storage[0].Name = live.Name + "/c6c7c324-d836-5c9d-b892-996801a1f61a"
		live.Storage[1].Name = live.Name + "/6a11bf47-d440-570f-b50c-066100cc6540"
		live.Networking = c.connect(object.Template(), live)
		live.Attributes = launchAttributes(object, live)
	})
}
