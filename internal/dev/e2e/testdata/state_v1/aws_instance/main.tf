resource "aws_instance" "released" {
  provider = patched

  ami           = "ami-1e749f67"
  instance_type = "t3.micro"
  subnet_id     = "subnet-eb6921a2f51aff8a0"

  associate_public_ip_address = true
  iam_instance_profile        = "app"
  user_data                   = "echo released"
  tags                        = { Name = "released" }

  root_block_device {
    volume_size = 20
  }

  ebs_block_device {
    device_name = "/dev/sdf"
    volume_size = 10
  }
}
