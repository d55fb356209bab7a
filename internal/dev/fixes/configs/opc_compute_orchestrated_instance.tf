resource "opc_compute_orchestrated_instance" "seed" {
  provider = patched

  name          = "web"
  desired_state = "active"

  instance {
    name     = "web"
    shape    = "oc4"
    ssh_keys = ["deploy-key"]

    storage {
      volume = "web-boot"
      index  = 1
    }

    storage {
      volume = "web-data"
      index  = 2
    }

    boot_order = [1]

    networking_info {
      index          = 0
      shared_network = true
      nat            = ["web-ip"]
      sec_lists      = ["web-seclist"]
    }
  }
}
