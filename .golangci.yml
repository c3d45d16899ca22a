version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - lll
    - misspell
    - nilerr
    - nilnesserr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    lll:
      line-length: 140
    # Each layer of the table in docs/architecture.md lists what it may import of Terse.
    depguard:
      rules:
        main:
          files: ["${base-path}/*.go"]
          list-mode: lax
          deny: &layers
            - { pkg: terse/, desc: see the layers in docs/architecture.md }
          allow: [terse/cli]
        cli:
          files: ["${base-path}/cli/**", "!$test"]
          list-mode: lax
          deny: *layers
          allow: [terse/server, terse/auth, terse/app/, terse/internal/, terse/models]
        server:
          files: ["${base-path}/server/**", "!$test"]
          list-mode: lax
          deny: *layers
          allow: [terse/web, terse/jobs, terse/auth, terse/app/, terse/internal/, terse/models]
        web:
          files: ["${base-path}/web/**", "!$test"]
          list-mode: lax
          deny: *layers
          allow: [terse/web/, terse/views/, terse/static, terse/auth, terse/app/, terse/paths, terse/internal/, terse/models]
        jobs-and-auth:
          files: ["${base-path}/{jobs,auth}/**", "!$test"]
          list-mode: lax
          deny: *layers
          allow: [terse/app/, terse/paths, terse/internal/, terse/models]
        views:
          files: ["${base-path}/views/**", "!$test"]
          list-mode: lax
          deny: *layers
          allow: [terse/views/, terse/static, terse/paths, terse/internal/]
        app:
          files: ["${base-path}/app/**", "!$test"]
          list-mode: lax
          deny: *layers
          allow: [terse/app/, terse/paths, terse/internal/, terse/models]
        internal:
          files: ["${base-path}/internal/**", "!$test"]
          list-mode: lax
          deny: *layers
          allow: [terse/internal/, terse/models]
        leaves:
          files: ["${base-path}/{models,paths,static}/**", "!$test"]
          deny: *layers
        echo:
          files: ["${base-path}/{cli,server,jobs,auth,views,app,internal,models}/**", "!$test"]
          deny:
            - { pkg: github.com/labstack/echo, desc: only web sees Echo }
        templ:
          files: ["${base-path}/{cli,server,jobs,auth,app,internal,models}/**", "!$test"]
          deny:
            - { pkg: github.com/a-h/templ, desc: only web and views know HTML }
        gorm:
          files: ["${base-path}/{cli,web,views}/**", "!$test"]
          deny:
            - { pkg: gorm.io, desc: queries are left to app and auth }
  exclusions:
    # The imports of a .templ file reach the linter only through the Go that is generated from it.
    generated: disable
    rules:
      - path: _templ\.go$
        linters: [errcheck, gocritic, govet, ineffassign, lll, misspell, revive, staticcheck, unconvert, unparam, unused, wastedassign]
      # Go has no way to break a struct tag, and kong and huma read their help from tags.
      - linters: [lll]
        source: '`.*\b(help|doc):".*`$'
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
