resource "oci_core_instance" "released" {
  provider = patched

  availability_domain = "Uocm:PHX-AD-1"
  compartment_id      = "ocid1.compartment.oc1..gateways"
  defined_tags        = { "Operations.Team" = "network" }
  display_name        = "gateway"
  freeform_tags       = { role = "gateway" }
  shape               = "VM.Standard.E4.Flex"

  shape_config {
    memory_in_gbs = 4
    ocpus         = 1
  }

  create_vnic_details {
    assign_public_ip       = true
    display_name           = "gateway-vnic"
    subnet_id              = "ocid1.subnet.oc1.phx.public"
    hostname_label         = "gateway"
    skip_source_dest_check = true
    nsg_ids                = ["ocid1.networksecuritygroup.oc1.phx.gateways"]
  }

  source_details {
    source_id               = "ocid1.image.oc1.phx.imageone"
    source_type             = "image"
    boot_volume_size_in_gbs = 50
  }

  metadata = {
    user_data = base64encode("#!/bin/sh\necho gateway\n")
  }
}
