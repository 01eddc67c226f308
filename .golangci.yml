version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gochecknoinits
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After)$
          msg: pure packages take no clock
    depguard:
      rules:
        pure:
          files: ["**/termtext/*.go", "**/secret/*.go", "**/draft/*.go", "**/agent/*.go", "**/validate/*.go", "!$test"]
          deny:
            - {pkg: os, desc: pure packages take values}
            - {pkg: net$, desc: pure packages take values}
            - {pkg: net/http, desc: pure packages take values}
            - {pkg: syscall, desc: pure packages take values}
        yaml:
          files: ["$all", "!**/draft/*.go", "!**/tools/baseline/*"]
          deny: [{pkg: gopkg.in/yaml.v3, desc: only draft reads YAML}]
        openai:
          files: ["$all", "!**/provider/*.go", "!**/tools/baseline/*"]
          deny: [{pkg: github.com/openai, desc: only provider calls models}]
        screens:
          files: ["$all", "!**/tui/**", "!**/tools/**"]
          deny: [{pkg: charm.land/bubbletea, desc: screens live in tui}]
        components:
          files: ["**/tui/editor/*.go", "**/tui/preview/*.go", "!$test"]
          list-mode: lax
          allow: [skills-tui/termtext]
          deny: [{pkg: skills-tui/, desc: components know nothing of skills}]
        # A package imports only those before it in the order of docs/architecture.md.
        layer-termtext:
          files: ["**/termtext/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: skills-tui/, desc: imports go one way}]
        layer-secret:
          files: ["**/secret/*.go", "!$test"]
          list-mode: lax
          allow: [skills-tui/termtext]
          deny: [{pkg: skills-tui/, desc: imports go one way}]
        layer-draft:
          files: ["**/draft/*.go", "!$test"]
          list-mode: lax
          allow: [skills-tui/termtext, skills-tui/secret]
          deny: [{pkg: skills-tui/, desc: imports go one way}]
        layer-agent:
          files: ["**/agent/*.go", "!$test"]
          list-mode: lax
          allow: [skills-tui/termtext, skills-tui/secret, skills-tui/draft]
          deny: [{pkg: skills-tui/, desc: imports go one way}]
        layer-validate:
          files: ["**/validate/*.go", "!$test"]
          list-mode: lax
          allow: [skills-tui/termtext, skills-tui/secret, skills-tui/draft, skills-tui/agent]
          deny: [{pkg: skills-tui/, desc: imports go one way}]
        layer-provider:
          files: ["**/provider/*.go", "!$test"]
          list-mode: lax
          allow: [skills-tui/termtext, skills-tui/provider]
          deny: [{pkg: skills-tui/, desc: imports go one way}]
        layer-fsio:
          files: ["**/fsio/*.go", "!$test"]
          list-mode: lax
          allow: [skills-tui/termtext, skills-tui/secret, skills-tui/draft, skills-tui/agent, skills-tui/validate, skills-tui/provider]
          deny: [{pkg: skills-tui/, desc: imports go one way}]
        layer-author:
          files: ["**/author/*.go", "!$test"]
          list-mode: lax
          allow: [skills-tui/termtext, skills-tui/secret, skills-tui/draft, skills-tui/agent, skills-tui/validate, skills-tui/provider, skills-tui/fsio]
          deny: [{pkg: skills-tui/, desc: imports go one way}]
        layer-eval:
          files: ["**/eval/*.go", "!$test"]
          list-mode: lax
          allow: [skills-tui/termtext, skills-tui/secret, skills-tui/draft, skills-tui/agent, skills-tui/validate, skills-tui/provider, skills-tui/fsio, skills-tui/author]
          deny: [{pkg: skills-tui/, desc: imports go one way}]
        layer-workflow:
          files: ["**/workflow/*.go", "!$test"]
          list-mode: lax
          allow: [skills-tui/termtext, skills-tui/secret, skills-tui/draft, skills-tui/agent, skills-tui/validate, skills-tui/provider, skills-tui/fsio, skills-tui/author, skills-tui/eval]
          deny: [{pkg: skills-tui/, desc: imports go one way}]
        layer-tui:
          files: ["**/tui/*.go", "!$test"]
          list-mode: lax
          allow: [skills-tui/termtext, skills-tui/secret, skills-tui/draft, skills-tui/agent, skills-tui/validate, skills-tui/provider, skills-tui/fsio, skills-tui/author, skills-tui/eval, skills-tui/workflow, skills-tui/tui]
          deny: [{pkg: skills-tui/, desc: imports go one way}]
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: ^(termtext|secret|draft|agent|validate)/

formatters:
  enable: [gofmt]
