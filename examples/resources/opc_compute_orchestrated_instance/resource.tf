resource "opc_compute_orchestrated_instance" "web" {
  provider = patched

  name          = "web"
  desired_state = "active"

  instance {
    name       = "web"
    shape      = "oc4"
    persistent = true
    ssh_keys   = ["deploy-key"]
    boot_order = [1]

    storage {
      index  = 1
      volume = "web-boot"
    }

    networking_info {
      index          = 0
      shared_network = true
      nat            = ["web-ip"]

      # One of your own lists, and one of another user's.
      sec_lists = ["web-seclist", "/Compute-acme/other@example.com/admin-seclist"]
    }
  }
}
