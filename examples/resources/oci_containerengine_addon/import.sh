# The id is clusters/{cluster OCID}/addons/{add-on name}.
terraform import oci_containerengine_addon.autoscaler clusters/ocid1.cluster.oc1.phx.example/addons/ClusterAutoscaler
