version: 2
project_name: terraform-provider-patched

builds:
  - binary: "{{ .ProjectName }}_v{{ .Version }}"
    # `make package` narrows this line to the machine's own platform.
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

snapshot:
  # A filesystem mirror refuses goreleaser's own form, 0.0.0-SNAPSHOT-abc.
  version_template: "{{ incpatch .Version }}-dev"

archives:
  - formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]

checksum:
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
  algorithm: sha256
  extra_files: &manifest
    - glob: terraform-registry-manifest.json
      name_template: "{{ .ProjectName }}_{{ .Version }}_manifest.json"

signs:
  # The registries want a binary signature, not an armored one.
  - artifacts: checksum
    args: [--batch, --local-user, "{{ .Env.GPG_FINGERPRINT }}", --output, "${signature}", --detach-sign, "${artifact}"]

release:
  github:
    owner: '{{ envOrDefault "GITHUB_REPOSITORY_OWNER" "terraformproviderpatched" }}'
    name: terraform-provider-patched
  extra_files: *manifest

changelog:
  disable: true
