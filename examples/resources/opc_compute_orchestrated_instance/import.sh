# The id is the orchestration's name, short or qualified.
terraform import opc_compute_orchestrated_instance.web web
terraform import opc_compute_orchestrated_instance.web /Compute-acme/other@example.com/web
