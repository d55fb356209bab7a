resource "oci_containerengine_addon" "autoscaler" {
  provider = patched

  cluster_id                       = "ocid1.cluster.oc1.phx.example"
  addon_name                       = "ClusterAutoscaler"
  remove_addon_resources_on_delete = true

  configurations {
    key   = "nodes"
    value = "1:5:ocid1.nodepool.oc1.phx.example"
  }
}
