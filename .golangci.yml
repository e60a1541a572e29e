version: "2"
run:
  timeout: 20m
  allow-parallel-runners: true
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
linters:
  default: standard
  enable: [depguard, errorlint, nilerr, unconvert, bodyclose, rowserrcheck, copyloopvar, nolintlint, gocognit, lll]
  exclusions:
    presets: [std-error-handling]
    rules:
      # A table of cases reads best with one case on a line.
      - {path: _test\.go, linters: [lll]}
  settings:
    gocognit:
      min-complexity: 30
    lll:
      line-length: 150
      tab-width: 2
    # Each row of the layout in docs/architecture.md imports only the rows below it.
    depguard:
      rules:
        record:
          files: ["**/record/*.go"]
          deny:
            - {pkg: bailiff/internal, desc: record is public and imports nothing of ours}
        setup:
          files: ["**/internal/setup/**", "**/internal/audit/**", "!$test"]
          list-mode: lax
          allow: [bailiff/internal/setup, bailiff/internal/audit, bailiff/internal/team, bailiff/internal/repo, bailiff/internal/hook, bailiff/internal/policy, bailiff/internal/claims, bailiff/internal/overlap, bailiff/internal/session, bailiff/internal/finding, bailiff/internal/tree, bailiff/internal/shell, bailiff/internal/rule, bailiff/internal/catalog, bailiff/internal/launcher, bailiff/internal/sys]
          deny: &higher
            - {pkg: bailiff/internal, desc: a row imports only the rows below it}
        team:
          files: ["**/internal/team/**", "!$test"]
          list-mode: lax
          allow: [bailiff/internal/team, bailiff/internal/repo, bailiff/internal/hook, bailiff/internal/policy, bailiff/internal/claims, bailiff/internal/overlap, bailiff/internal/session, bailiff/internal/finding, bailiff/internal/tree, bailiff/internal/shell, bailiff/internal/rule, bailiff/internal/catalog, bailiff/internal/launcher, bailiff/internal/sys]
          deny: *higher
        repo:
          files: ["**/internal/repo/**", "!$test"]
          list-mode: lax
          allow: [bailiff/internal/repo, bailiff/internal/hook, bailiff/internal/policy, bailiff/internal/claims, bailiff/internal/overlap, bailiff/internal/session, bailiff/internal/finding, bailiff/internal/tree, bailiff/internal/shell, bailiff/internal/rule, bailiff/internal/catalog, bailiff/internal/launcher, bailiff/internal/sys]
          deny: *higher
        hook:
          files: ["**/internal/hook/**", "!$test"]
          list-mode: lax
          allow: [bailiff/internal/hook, bailiff/internal/policy, bailiff/internal/claims, bailiff/internal/overlap, bailiff/internal/session, bailiff/internal/finding, bailiff/internal/tree, bailiff/internal/shell, bailiff/internal/rule, bailiff/internal/catalog, bailiff/internal/launcher, bailiff/internal/sys]
          deny: *higher
        policy:
          files: ["**/internal/policy/**", "!$test"]
          list-mode: lax
          allow: [bailiff/internal/policy, bailiff/internal/claims, bailiff/internal/overlap, bailiff/internal/session, bailiff/internal/finding, bailiff/internal/tree, bailiff/internal/shell, bailiff/internal/rule, bailiff/internal/catalog, bailiff/internal/launcher, bailiff/internal/sys]
          deny: *higher
        claims:
          files: ["**/internal/claims/**", "**/internal/overlap/**", "!$test"]
          list-mode: lax
          allow: [bailiff/internal/claims, bailiff/internal/overlap, bailiff/internal/session, bailiff/internal/finding, bailiff/internal/tree, bailiff/internal/shell, bailiff/internal/rule, bailiff/internal/catalog, bailiff/internal/launcher, bailiff/internal/sys]
          deny: *higher
        session:
          files: ["**/internal/session/**", "**/internal/finding/**", "!$test"]
          list-mode: lax
          allow: [bailiff/internal/session, bailiff/internal/finding, bailiff/internal/tree, bailiff/internal/shell, bailiff/internal/rule, bailiff/internal/catalog, bailiff/internal/launcher, bailiff/internal/sys]
          deny: *higher
        tree:
          files: ["**/internal/tree/**", "!$test"]
          list-mode: lax
          allow: [bailiff/internal/tree, bailiff/internal/shell, bailiff/internal/rule, bailiff/internal/catalog, bailiff/internal/launcher, bailiff/internal/sys]
          deny: *higher
        shell:
          files: ["**/internal/shell/**", "**/internal/rule/**", "!$test"]
          list-mode: lax
          allow: [bailiff/internal/shell, bailiff/internal/rule, bailiff/internal/catalog, bailiff/internal/launcher, bailiff/internal/sys]
          deny: *higher
        catalog:
          files: ["**/internal/catalog/**", "!$test"]
          list-mode: lax
          allow: [bailiff/internal/catalog, bailiff/internal/launcher, bailiff/internal/sys]
          deny: *higher
        launcher:
          files: ["**/internal/launcher/**", "!$test"]
          list-mode: lax
          allow: [bailiff/internal/launcher, bailiff/internal/sys]
          deny: *higher
        sys:
          files: ["**/internal/sys/**", "!$test"]
          list-mode: lax
          allow: [bailiff/internal/sys]
          deny: *higher
