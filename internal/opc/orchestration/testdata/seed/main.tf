# hashicorp/opc 1.4.1 wrote terraform.tfstate for this configuration, against a
# local stand-in for the API. ../seed_qualified holds the same state with
# sec_lists edited to the qualified form, which 1.1.2 stored.

terraform {
  required_providers {
    opc = {
      source = "hashicorp/opc"
    }
  }
}

# The password and the endpoint come from OPC_PASSWORD and OPC_ENDPOINT.
provider "opc" {
  identity_domain = "acme"
  user            = "ops@example.com"
}

resource "opc_compute_orchestrated_instance" "seed" {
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
