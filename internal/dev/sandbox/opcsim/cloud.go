// Package opcsim simulates Oracle Compute Classic: signing in, orchestrations
// v2, their objects, and the instances that these launch.
package opcsim

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// The accounts. User and Colleague share Domain, and User also has an account
// in OtherDomain. All sign in with Password.
const (
	Domain      = "acme"
	OtherDomain = "globex"
	User        = "ops@example.com"
	Colleague   = "other@example.com"
	Password    = "sandbox-opc-password"
)

// The prefixes of the names in User's and in Colleague's container.
const (
	Own    = "/Compute-" + Domain + "/" + User + "/"
	Theirs = "/Compute-" + Domain + "/" + Colleague + "/"
)

// Two of Oracle's public image lists.
const (
	Image      = "/oracle/public/OL_7.2_UEKR4_x86_64"
	OlderImage = "/oracle/public/OL_6.7_UEKR4_x86_64"
)

// Kind is a type of thing that an instance's template can refer to.
type Kind string

// The kinds.
const (
	ImageList            Kind = "image list"
	SSHKey               Kind = "SSH key"
	Volume               Kind = "storage volume"
	SecurityList         Kind = "security list"
	IPPool               Kind = "IP pool"
	IPReservation        Kind = "IP reservation"
	IPNetwork            Kind = "IP network"
	IPNetworkReservation Kind = "IP network reservation"
	VNICSet              Kind = "vNIC set"
)

type reference struct {
	kind Kind
	name string
}

// Cloud is one running site.
type Cloud struct {
	*sim.Server

	sessions       map[string]*session
	catalog        map[reference]bool
	orchestrations map[string]*Orchestration
	serial         int
	created        int
	answers        int
	rotateCookies  bool
	hideInstances  bool
}

// Start serves a site that holds no orchestration, and all that the examples
// refer to.
func Start() *Cloud {
	c := &Cloud{
		sessions:       map[string]*session{},
		catalog:        map[reference]bool{},
		orchestrations: map[string]*Orchestration{},
	}
	c.Server = sim.Start(protocol{c})
	c.Provide(ImageList, Image, OlderImage)
	c.Provide(IPPool, "/oracle/public/ippool")
	c.Provide(SecurityList, defaultSecurityList(Own))
	for _, container := range []string{Own, Theirs} {
		c.Provide(ImageList, container+"golden")
		c.Provide(SSHKey, container+"deploy-key", container+"admin-key")
		c.Provide(Volume, container+"web-boot", container+"web-data")
		c.Provide(SecurityList, container+"web-seclist", container+"admin-seclist")
		c.Provide(IPReservation, container+"web-ip")
		c.Provide(IPNetwork, container+"backend", container+"frontend")
		c.Provide(IPNetworkReservation, container+"backend-ip")
		c.Provide(VNICSet, container+"web-nics", container+"admin-nics")
	}
	return c
}

// Env returns the variables that point the provider at this site.
func (c *Cloud) Env() map[string]string {
	return map[string]string{
		"OPC_ENDPOINT":        c.URL,
		"OPC_IDENTITY_DOMAIN": Domain,
		"OPC_USERNAME":        User,
		"OPC_PASSWORD":        Password,
	}
}

// Provide makes things exist under their qualified names.
func (c *Cloud) Provide(kind Kind, names ...string) {
	c.Do(func() {
		for _, name := range names {
			c.catalog[reference{kind, name}] = true
		}
	})
}

// Withdraw deletes things.
func (c *Cloud) Withdraw(kind Kind, names ...string) {
	c.Do(func() {
		for _, name := range names {
			delete(c.catalog, reference{kind, name})
		}
	})
}

// Live returns the id of every orchestration.
func (c *Cloud) Live() (ids []string) {
	c.Do(func() {
		for _, name := range slices.Sorted(maps.Keys(c.orchestrations)) {
			ids = append(ids, idOf(name))
		}
	})
	return ids
}

// Orchestration returns a copy of a record, or nil if there is none.
func (c *Cloud) Orchestration(id string) (record *Orchestration) {
	c.Do(func() { mustDecode(mustEncode(c.orchestrations[nameOf(id)]), &record) })
	return record
}

// Edit changes a record as someone else would, and lets the instances follow.
func (c *Cloud) Edit(id string, edit func(*Orchestration)) {
	c.Do(func() {
		record := c.orchestrations[nameOf(id)]
		edit(record)
		record.Version++
		c.converge(record)
	})
}

// Disturb changes a record as an accident would: nothing is put right.
func (c *Cloud) Disturb(id string, disturb func(*Orchestration)) {
	c.Do(func() { disturb(c.orchestrations[nameOf(id)]) })
}

// Remove deletes an orchestration at once.
func (c *Cloud) Remove(id string) {
	c.Do(func() { delete(c.orchestrations, nameOf(id)) })
}

// ExpireSessions ages every cookie past its lifetime.
func (c *Cloud) ExpireSessions() {
	c.Do(func() {
		for _, open := range c.sessions {
			open.expires = time.Time{}
		}
	})
}

// RotateCookies makes every answer carry a newer cookie.
func (c *Cloud) RotateCookies() {
	c.Do(func() { c.rotateCookies = true })
}

// HideInstances leaves the instance out of each object's health, where the API
// reference does not promise it.
func (c *Cloud) HideInstances() {
	c.Do(func() { c.hideInstances = true })
}

// idOf gives a name as User's Terraform state has it.
func idOf(name string) string { return strings.TrimPrefix(name, Own) }

func nameOf(id string) string {
	if strings.HasPrefix(id, "/") {
		return id
	}
	return Own + id
}

// domainOf returns the identity domain of a qualified name.
func domainOf(name string) string {
	domain, _, _ := strings.Cut(strings.TrimPrefix(name, "/Compute-"), "/")
	return domain
}

func defaultSecurityList(name string) string {
	return "/Compute-" + domainOf(name) + "/default/default"
}

func (c *Cloud) newUUID() string {
	c.serial++
	return fmt.Sprintf("%06x65-98ba-4dcb-982b-%012d", 0xa00000+c.serial, c.serial)
}
