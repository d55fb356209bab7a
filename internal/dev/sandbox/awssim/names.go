package awssim

import (
	"encoding/xml"
	"maps"
	"slices"
)

// These calls answer with no more than that an object exists.

func itself(name string) string { return name }

// byID answers a call that lists its objects in idParam.
func byID(r *request, ids []string, idParam string) ([]string, *refusal) {
	page, _, refused := describe(r.params, slices.Clone(ids), idParam, itself, nil)
	return page, refused
}

// byName answers a call that has a filter for its objects' names.
func byName(r *request, names []string, filter string) ([]string, *refusal) {
	page, _, refused := describe(r.params, slices.Clone(names), "Name", itself, fields[string]{filter: itself})
	return page, refused
}

func (c *Cloud) describeAvailabilityZones(r *request) (any, *refusal) {
	page, refused := byName(r, []string{r.region + "a", r.region + "b"}, "zone-name")
	return struct {
		Items []element `xml:"availabilityZoneInfo>item"`
	}{elements("zoneName", page)}, refused
}

func (c *Cloud) describeCapacityReservations(r *request) (any, *refusal) {
	page, refused := byID(r, reservations, "CapacityReservationId")
	return struct {
		Items []element `xml:"capacityReservationSet>item"`
	}{elements("capacityReservationId", page)}, refused
}

func (c *Cloud) describeHosts(r *request) (any, *refusal) {
	page, refused := byID(r, hosts, "HostId")
	return struct {
		Items []element `xml:"hostSet>item"`
	}{elements("hostId", page)}, refused
}

func (c *Cloud) describeKeyPairs(r *request) (any, *refusal) {
	page, refused := byName(r, keyPairs, "key-name")
	return struct {
		Items []element `xml:"keySet>item"`
	}{elements("keyName", page)}, refused
}

func (c *Cloud) describeNetworkInterfaces(r *request) (any, *refusal) {
	var ids []string
	for id, n := range c.interfaces {
		if n.visibleTo(r) {
			ids = append(ids, id)
		}
	}
	page, refused := byID(r, ids, "NetworkInterfaceId")
	return struct {
		Items []element `xml:"networkInterfaceSet>item"`
	}{elements("networkInterfaceId", page)}, refused
}

func (c *Cloud) describeSnapshots(r *request) (any, *refusal) {
	page, refused := byID(r, slices.Collect(maps.Keys(snapshotSizes)), "SnapshotId")
	return struct {
		Items []element `xml:"snapshotSet>item"`
	}{elements("snapshotId", page)}, refused
}

func (c *Cloud) describeSubnets(r *request) (any, *refusal) {
	var ids []string
	for _, s := range subnets {
		ids = append(ids, s.id)
	}
	page, refused := byID(r, ids, "SubnetId")
	return struct {
		Items []element `xml:"subnetSet>item"`
	}{elements("subnetId", page)}, refused
}

func (c *Cloud) describePlacementGroups(r *request) (any, *refusal) {
	page, _, refused := describe(r.params, slices.Collect(maps.Keys(placementGroups)), "GroupId", itself,
		fields[string]{"group-name": func(id string) string { return placementGroups[id] }})
	return struct {
		Items []element `xml:"placementGroupSet>item"`
	}{elements("groupId", page)}, refused
}

// element is an item with one field.
type element struct{ Field field }

type field struct {
	XMLName xml.Name
	Text    string `xml:",chardata"`
}

func elements(name string, texts []string) (items []element) {
	for _, text := range texts {
		items = append(items, element{field{xml.Name{Local: name}, text}})
	}
	return items
}
