resource "ibm_pi_instance" "worker" {
  provider = patched

  pi_cloud_instance_id = "1aaaaaaa-0000-4000-8000-00000000000a"
  pi_instance_name     = "worker"

  # A change to one of these replaces the instance.
  pi_image_id      = "RHEL9-SP2"
  pi_sys_type      = "s922"
  pi_key_pair_name = "deploy-key"
  pi_user_data     = <<-EOT
    #cloud-config
    timezone: UTC
  EOT

  # These are updated in place.
  pi_memory       = 4
  pi_processors   = 2
  pi_proc_type    = "shared"
  pi_storage_type = "tier3"
  pi_user_tags    = ["env:test"]

  pi_network {
    network_id = "1ddddddd-0000-4000-8000-00000000000d"
  }
}
