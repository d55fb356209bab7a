# terraform.tfstate is a reconstruction of how upstream 2.5.0 stores this instance. Its ids are made up.

terraform {
  required_providers {
    ibm = {
      source = "IBM-Cloud/ibm"
    }
  }
}

provider "ibm" {
  region = "dal"
  zone   = "dal10"
}

resource "ibm_pi_instance" "worker" {
  pi_cloud_instance_id = "1aaaaaaa-0000-4000-8000-00000000000a"
  pi_instance_name     = "worker"
  pi_image_id          = "1ccccccc-0000-4000-8000-00000000000c"
  pi_key_pair_name     = "deploy-key"
  pi_memory            = "4"
  pi_processors        = "2"
  pi_proc_type         = "shared"
  pi_sys_type          = "s922"
  pi_pin_policy        = "none"
  pi_storage_type      = "tier3"

  pi_network {
    network_id = "1ddddddd-0000-4000-8000-00000000000d"
  }

  pi_network {
    network_id = "1eeeeeee-0000-4000-8000-00000000000e"
  }
}
