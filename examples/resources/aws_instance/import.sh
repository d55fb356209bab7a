# In the provider's region:
terraform import aws_instance.nat i-0123456789abcdef0

# In another region, which the resource must then set:
terraform import aws_instance.nat i-0123456789abcdef0@eu-west-1
