package ocitest

import (
	"fmt"
	"strings"
)

// What the simulator knows, and the parts of an instance's configuration.
const (
	Compartment = "ocid1.compartment.oc1..test"
	ImageOne    = "ocid1.image.oc1.phx.imageone"
	ImageTwo    = "ocid1.image.oc1.phx.imagetwo"
	SpareVolume = "ocid1.bootvolume.oc1.phx.spare"
	KeyOne      = "ocid1.key.oc1.phx.one"
	KeyTwo      = "ocid1.key.oc1.phx.two"
	Subnet      = "ocid1.subnet.oc1.phx.{name}"
	CoreDNS     = "clusters/ocid1.cluster.oc1.phx.test/addons/CoreDNS"

	// Placed is a configuration that lacks a shape, a source and a network.
	Placed = `
		availability_domain = "Uocm:PHX-AD-1"
		compartment_id      = "` + Compartment + `"
	`
	FixedShape = "shape = \"VM.Standard2.1\"\n"
)

// OddText needs escaping in a URL, in JSON and in HCL.
const OddText = `a "b" /../c?d=e&f %2F 'g' <é> 世界 \`

// Block writes an HCL block with one line for each argument.
func Block(name string, lines ...string) string {
	return name + " {\n" + strings.Join(lines, "\n") + "\n}\n"
}

// Lines ends each part with a newline.
func Lines(parts ...string) string { return strings.Join(parts, "\n") + "\n" }

// Quoted writes an argument whose value is a string.
func Quoted(name, text string) string { return fmt.Sprintf("%s = %q", name, text) }

// OCID writes a quoted OCID.
func OCID(kind, name string) string { return `"ocid1.` + kind + `.oc1.phx.` + name + `"` }

// FromImage writes a source_details block.
func FromImage(image string, more ...string) string {
	return Block("source_details", append(more, `source_type = "image"`, Quoted("source_id", image))...)
}

// VNIC writes a create_vnic_details block in the test's subnet.
func VNIC(more ...string) string {
	return Block("create_vnic_details", append(more, Quoted("subnet_id", Subnet))...)
}

// Flex writes a flexible shape with its size.
func Flex(size ...string) string {
	return Lines(`shape = "VM.Standard.E4.Flex"`, Block("shape_config", size...))
}

// Rich sets most of what an instance can report, and some of what it cannot.
var Rich = Lines(
	`display_name = "web"`,
	`fault_domain = "fault-domain-1"`,
	`defined_tags = { "operations.team" = "web" }`,
	`freeform_tags = { role = "web" }`,
	`security_attributes = { "zpr.level.value" = "low", "zpr.level.mode" = "enforce" }`,
	`metadata = { user_data = base64encode("#!/bin/sh") }`,
	`extended_metadata = { app = "{ \"port\": 80 }", note = "text", count = "3" }`,
	Flex("ocpus = 2", "memory_in_gbs = 8"),
	Block("agent_config", Block("plugins_config", `name = "Bastion"`, `desired_state = "ENABLED"`)),
	FromImage(ImageOne, "boot_volume_size_in_gbs = 60"),
	VNIC(`hostname_label = "Web"`, `defined_tags = { "Operations.Team" = "web" }`, "nsg_ids = ["+OCID("networksecuritygroup", "web")+"]"),
)
