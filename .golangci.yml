version: "2"

run:
  build-tags: [crosscheck]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: none
  enable:
    - bodyclose
    - contextcheck
    - copyloopvar
    - depguard
    - durationcheck
    - errcheck
    - errorlint
    - exhaustive
    - forcetypeassert
    - godot
    - govet
    - ineffassign
    - makezero
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - predeclared
    - staticcheck
    - unconvert
    - unparam
    - unused
    - usetesting
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        one-plugin-library:
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-sdk
              desc: use terraform-plugin-framework
        the-binary-links-no-tool:
          files:
            - "$all"
            - "!$test"
            - "!**/internal/dev/**"
          deny:
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/dev", desc: the provider never knows of a simulator or a test }
        only-the-list-imports-a-cloud:
          files:
            - "$all"
            - "!$test"
            - "!**/internal/provider/clouds/**"
            - "!**/internal/aws/**"
            - "!**/internal/ibm/**"
            - "!**/internal/oci/**"
            - "!**/internal/opc/**"
          deny:
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/aws", desc: only the list of clouds imports a cloud }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm", desc: only the list of clouds imports a cloud }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/oci", desc: only the list of clouds imports a cloud }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/opc", desc: only the list of clouds imports a cloud }
        aws-imports-no-other-cloud:
          files:
            - "**/internal/aws/**"
          deny:
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm", desc: clouds stand apart }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/oci", desc: clouds stand apart }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/opc", desc: clouds stand apart }
        ibm-imports-no-other-cloud:
          files:
            - "**/internal/ibm/**"
          deny:
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/aws", desc: clouds stand apart }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/oci", desc: clouds stand apart }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/opc", desc: clouds stand apart }
        oci-imports-no-other-cloud:
          files:
            - "**/internal/oci/**"
          deny:
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/aws", desc: clouds stand apart }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm", desc: clouds stand apart }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/opc", desc: clouds stand apart }
        opc-imports-no-other-cloud:
          files:
            - "**/internal/opc/**"
          deny:
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/aws", desc: clouds stand apart }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm", desc: clouds stand apart }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/oci", desc: clouds stand apart }
        resources-import-only-their-client:
          files:
            - "**/internal/aws/**"
            - "**/internal/ibm/**"
            - "**/internal/oci/**"
            - "**/internal/opc/**"
            - "!$test"
          deny:
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/aws/", desc: a client imports no resource and a resource no other }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm/", desc: a client imports no resource and a resource no other }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/oci/", desc: a client imports no resource and a resource no other }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/opc/", desc: a client imports no resource and a resource no other }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/", desc: cloud code sees package engine alone }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/provider", desc: the provider imports the clouds }
            - { pkg: "github.com/hashicorp/terraform-plugin", desc: the engine speaks to Terraform }
        cloudapi-is-the-bottom:
          files:
            - "**/internal/cloudapi/**"
          deny:
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/engine", desc: the engine imports cloudapi }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/provider", desc: the provider is the top }
        engine-is-below-the-provider:
          files:
            - "**/internal/engine/**"
            - "!$test"
          deny:
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/provider", desc: the provider is the top }
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/engine$", desc: package engine is for cloud code }
        only-protocol-knows-the-wire:
          files:
            - "**/internal/engine/**"
            - "!**/internal/engine/protocol/**"
            - "!$test"
          deny:
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/protocol", desc: protocol is the top of the engine }
            - { pkg: "github.com/hashicorp/terraform-plugin-framework", desc: only protocol knows the framework }
            - { pkg: "github.com/hashicorp/terraform-plugin-go/tfprotov6", desc: only protocol knows the wire }
        only-protocol-runs-the-lifecycle:
          files:
            - "$all"
            - "!**/internal/engine/protocol/**"
            - "!$test"
          deny:
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/lifecycle", desc: requests come in through protocol }
        values-know-no-table:
          files:
            - "**/internal/engine/value/**"
          deny:
            - { pkg: "github.com/terraformproviderpatched/terraform-provider-patched/internal/engine", desc: this is the bottom of the engine }
        private-state-knows-only-values:
          list-mode: strict
          files:
            - "**/internal/engine/private/**"
          allow:
            - $gostd
            - github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/value

formatters:
  enable:
    - gofmt
