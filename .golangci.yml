version: "2"

run:
  build-tags: [full]

linters:
  default: standard
  enable: [errorlint, gocritic, misspell, revive, unconvert]
  settings:
    errcheck:
      # Output to a terminal or a buffer has nowhere to report a failure.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
