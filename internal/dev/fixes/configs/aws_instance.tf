resource "aws_instance" "web" {
  provider = patched

  ami           = "ami-1e749f67"
  instance_type = "t3.micro"
  subnet_id     = "subnet-eb6921a2f51aff8a0"
}
