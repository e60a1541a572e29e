version: 2
project_name: bailiff
dist: .build/dist

before:
  hooks:
    - packaging/prepare .build/completions {{ if not .IsSnapshot }}{{ .Version }}{{ end }}
    - packaging/stage files .build/packages

# With exactly these flags a build matches `bailiff judge seal`. The version is a constant in internal/team/release.
builds:
  - &build
    id: bailiff
    main: ./cmd/bailiff
    binary: bailiff
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=false]
    ldflags: ["-s -w -buildid="]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post: ['packaging/stage program .build/packages "{{ .Path }}" {{ .Os }}-{{ .Arch }}']
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
  - <<: *build
    id: bailiff-hook
    main: ./cmd/bailiff-hook
    binary: bailiff-hook

# Each archive unpacks to a folder such as linux-amd64, so that unpacking several gives what `bailiff release sign` takes.
archives:
  - id: programs
    name_template: "bailiff-{{ .Version }}-{{ .Os }}-{{ .Arch }}"
    wrap_in_directory: "{{ .Os }}-{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - LICENSE
      - docs
      - {src: .build/completions/*, dst: completions, strip_parent: true}
  - id: npm-platform
    name_template: "bailiff-{{ .Os }}-{{ .Arch }}-{{ .Version }}"
    wrap_in_directory: package
    formats: [tgz]
    files:
      - LICENSE
      - {src: ".build/packages/npm-{{ .Os }}-{{ .Arch }}/package.json", dst: ., strip_parent: true}
  # This one holds no program. From a registry, npm installs the one platform's package that fits with it.
  - id: npm
    meta: true
    name_template: "bailiff-{{ .Version }}"
    wrap_in_directory: package
    formats: [tgz]
    files:
      - LICENSE
      - {src: .build/packages/npm, dst: .}
  # The plugin holds the programs of every platform, and chooses among them when it runs.
  - id: plugin
    meta: true
    name_template: "bailiff-plugin-{{ .Version }}"
    wrap_in_directory: bailiff-plugin
    formats: [tar.gz]
    files:
      - {src: LICENSE, dst: bailiff/LICENSE}
      - {src: .build/packages/plugin, dst: .}
      - {src: .build/packages/programs, dst: bailiff/programs}

nfpms:
  - formats: [deb, rpm]
    maintainer: The Bailiff authors
    description: Holds coding agents to their word. Each user runs `bailiff init` once.
    license: Apache-2.0
    section: devel
    bindir: /usr/bin
    recommends: [git]
    suggests: [acl] # for the Clerk
    contents:
      - {src: LICENSE, dst: /usr/share/doc/bailiff/copyright}
      - {src: docs, dst: /usr/share/doc/bailiff/docs, type: tree}
      - {src: .build/completions/bailiff.bash, dst: /usr/share/bash-completion/completions/bailiff}
      - {src: .build/completions/bailiff.fish, dst: /usr/share/fish/vendor_completions.d/bailiff.fish}
      - {src: .build/completions/bailiff.zsh, dst: /usr/share/zsh/vendor-completions/_bailiff, packager: deb}
      - {src: .build/completions/bailiff.zsh, dst: /usr/share/zsh/site-functions/_bailiff, packager: rpm}

checksum:
  name_template: checksums.txt

# This signs nothing. It is the one step that runs after the checksums, which the Homebrew formula needs, even in a snapshot.
signs:
  - id: formula
    artifacts: checksum
    cmd: packaging/formula
    args: ["${artifact}", "{{ .Version }}", "${signature}"]
    signature: .build/dist/bailiff.rb

changelog:
  disable: true

release:
  disable: true
