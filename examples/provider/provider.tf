terraform {
  required_providers {
    patched = { source = "terraformproviderpatched/patched" }
  }
}

# Each cloud's block is optional, and takes upstream's setting names.
provider "patched" {
  aws {
    region = "eu-west-1"
  }

  oci {
    region              = "us-phoenix-1"
    ignore_defined_tags = ["Oracle-Tags.CreatedBy", "Oracle-Tags.CreatedOn"]
  }

  ibm {
    region = "dal"
    zone   = "dal10"
  }

  opc {
    identity_domain = "acme"
    user            = "ops@example.com"
  }
}

resource "aws_instance" "web" {
  provider = patched

  ami           = "ami-0123456789abcdef0"
  instance_type = "t3.micro"
}
