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
        no-simulator-in-the-provider:
          files:
            - "$all"
            - "!$test"
            - "!**/internal/dev/acctest/**"
            - "!**/internal/dev/cmd/**"
            - "!**/internal/dev/fixes/**"
            - "!**/internal/dev/sandbox/**"
          deny:
            - pkg: github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox
              desc: the provider never knows of a simulator
            - pkg: github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest
              desc: it is for tests
            - pkg: github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/tfcli
              desc: it is for tests and development commands
        imports-point-one-way:
          files:
            - "$all"
            - "!$test"
            - "!**/internal/provider/clouds/**"
          deny:
            - pkg: github.com/terraformproviderpatched/terraform-provider-patched/internal/aws
              desc: only the list of clouds imports a cloud
            - pkg: github.com/terraformproviderpatched/terraform-provider-patched/internal/oci
              desc: only the list of clouds imports a cloud
            - pkg: github.com/terraformproviderpatched/terraform-provider-patched/internal/ibm
              desc: only the list of clouds imports a cloud
            - pkg: github.com/terraformproviderpatched/terraform-provider-patched/internal/opc
              desc: only the list of clouds imports a cloud

formatters:
  enable:
    - gofmt
