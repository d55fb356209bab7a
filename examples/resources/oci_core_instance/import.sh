# The id is the instance's OCID.
terraform import oci_core_instance.gateway ocid1.instance.oc1.phx.example
