resource "oci_core_instance" "gateway" {
  provider = patched

  availability_domain = "Uocm:PHX-AD-1"
  compartment_id      = "ocid1.compartment.oc1..example"
  display_name        = "gateway"
  shape               = "VM.Standard.E4.Flex"

  # A new source_id replaces the instance. This keeps the old disk.
  preserve_boot_volume = true

  shape_config {
    ocpus         = 1
    memory_in_gbs = 4
  }

  source_details {
    source_type             = "image"
    source_id               = "ocid1.image.oc1.phx.example"
    boot_volume_size_in_gbs = 50
  }

  create_vnic_details {
    subnet_id        = "ocid1.subnet.oc1.phx.example"
    assign_public_ip = false
    hostname_label   = "gateway"
  }
}
