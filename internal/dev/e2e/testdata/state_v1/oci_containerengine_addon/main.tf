resource "oci_containerengine_addon" "released" {
  provider = patched

  addon_name                       = "ClusterAutoscaler"
  cluster_id                       = "ocid1.cluster.oc1.phx.seed"
  remove_addon_resources_on_delete = true

  configurations {
    key   = "nodes"
    value = "1:2:ocid1.nodepool.oc1.phx.poolone,1:5:ocid1.nodepool.oc1.phx.pooltwo"
  }
}
