resource "aws_instance" "nat" {
  provider = patched

  ami                    = "ami-1e749f67"
  instance_type          = "t3.small"
  subnet_id              = "subnet-eb6921a2f51aff8a0"
  vpc_security_group_ids = ["sg-18df428d80a58e5ad"]

  # Set through the network interface, with no ec2:ModifyInstanceAttribute.
  source_dest_check = false

  root_block_device {
    volume_size = 20
    volume_type = "gp3"
    encrypted   = true
  }

  # A larger size or another type is applied in place.
  ebs_block_device {
    device_name = "/dev/sdf"
    volume_size = 50
  }

  tags = {
    Name = "nat"
  }
}
