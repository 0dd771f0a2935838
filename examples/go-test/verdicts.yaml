title: Slug status
targets:
  unit:
    format: ./go-test.mjs
    command: go test -json -count=1 ./...
    allowBlocked: [skipped]
