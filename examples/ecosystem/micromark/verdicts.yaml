targets:
  micromark:
    release: 4.0.3
    format: json
    command: node ../run.mjs
    suite: { name: CommonMark, version: 0.31.2 }
    mapping: { id: id, group: section, outcome: same, outcomes: { true: passed, false: failed } }
