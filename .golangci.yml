version: "2"
run:
  timeout: 20m
formatters:
  enable: [gofmt]
linters:
  default: standard
  enable: [depguard, errorlint, nilerr, unconvert, bodyclose, rowserrcheck, copyloopvar, nolintlint]
  exclusions:
    presets: [std-error-handling]
  settings:
    # Each row of docs/architecture.md imports only the rows below it.
    depguard:
      rules:
        record:
          files: ["**/record/*.go"]
          deny:
            - {pkg: bailiff/internal, desc: record is public and imports nothing of ours}
        core:
          files: ["**/internal/core/**", "!$test"]
          deny:
            - {pkg: bailiff/internal/drivers, desc: core is the lowest row}
            - {pkg: net/http, desc: core has no HTTP}
            - {pkg: database/sql, desc: core has no database}
        below-court-and-guard:
          files: ["**/internal/core/**", "**/internal/drivers/**", "!$test"]
          deny:
            - {pkg: bailiff/internal/court, desc: a higher row}
            - {pkg: bailiff/internal/guard, desc: a higher row}
        court:
          files: ["**/internal/court/**", "!$test"]
          deny:
            - {pkg: bailiff/internal/guard, desc: guard and court never import each other}
        guard:
          files: ["**/internal/guard/**", "!$test"]
          deny:
            - {pkg: bailiff/internal/court, desc: guard and court never import each other}
            - {pkg: bailiff/internal/drivers, desc: drivers are never linked into the hook}
        below-clerk:
          files: ["**/internal/core/**", "**/internal/drivers/**", "**/internal/court/**", "**/internal/guard/**", "!$test"]
          deny:
            - {pkg: bailiff/internal/clerk, desc: a higher row}
        below-jobs:
          files: ["**/internal/core/**", "**/internal/drivers/**", "**/internal/court/**", "**/internal/guard/**", "**/internal/clerk/**", "!$test"]
          deny:
            - {pkg: bailiff/internal/setup, desc: a higher row}
            - {pkg: bailiff/internal/audit, desc: a higher row}
            - {pkg: bailiff/internal/runner, desc: a higher row}
            - {pkg: bailiff/internal/assize, desc: a higher row}
            - {pkg: bailiff/internal/judge, desc: a higher row}
        below-faces:
          files: ["**/internal/**", "!**/internal/cli/**", "!**/internal/web/**", "!**/internal/mcp/**", "!$test"]
          deny:
            - {pkg: bailiff/internal/cli, desc: the faces hold no rules}
            - {pkg: bailiff/internal/web, desc: the faces hold no rules}
            - {pkg: bailiff/internal/mcp, desc: the faces hold no rules}
