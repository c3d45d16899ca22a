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
    # Imports point one way: main -> server -> web, jobs -> auth, views -> app -> models.
    depguard:
      rules:
        models:
          files: ["${base-path}/models/**", "!$test"]
          deny:
            - { pkg: terse/app, desc: models is the lowest layer }
        below-auth-and-views:
          files: ["${base-path}/models/**", "${base-path}/app/**", "!$test"]
          deny:
            - { pkg: terse/auth, desc: the rules are told who is asking }
            - { pkg: terse/views, desc: the rules know no HTML }
            - { pkg: terse/static, desc: the rules know no HTML }
            - { pkg: github.com/a-h/templ, desc: the rules know no HTML }
        below-web-and-jobs:
          files: ["${base-path}/models/**", "${base-path}/app/**", "${base-path}/auth/**", "${base-path}/views/**", "!$test"]
          deny:
            - { pkg: terse/web, desc: imports point from web to the layers below it }
            - { pkg: terse/jobs, desc: imports point from jobs to the layers below it }
            - { pkg: github.com/labstack/echo, desc: only web sees Echo }
        below-server:
          files: ["${base-path}/{models,app,auth,views,web,jobs}/**", "!$test"]
          deny:
            - { pkg: terse/server, desc: only main and tests wire the program }
            - { pkg: terse/tests, desc: the product has no door for tests }
        handlers:
          files: ["${base-path}/web/**", "${base-path}/views/**", "!$test"]
          deny:
            - { pkg: gorm.io, desc: handlers and views leave queries to app and auth }
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
