# The id is <workspace id>/<instance id>. Add /<instance id> for each further replicant.
terraform import ibm_pi_instance.worker 1aaaaaaa-0000-4000-8000-00000000000a/1bbbbbbb-0000-4000-8000-00000000000b
