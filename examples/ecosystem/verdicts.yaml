title: CommonMark parsers
description: Markdown parsers from npm, on each example of the [CommonMark specification](https://spec.commonmark.org/0.31.2/).

targets:
  commonmark: &parser
    title: commonmark.js
    release: 0.31.2
    format: json
    command: node run.mjs
    suite: { name: CommonMark, version: 0.31.2, url: https://spec.commonmark.org/0.31.2/ }
    mapping:
      id: id
      group: section
      url: https://spec.commonmark.org/0.31.2/#{id}
      groupUrl: https://spec.commonmark.org/0.31.2/#{anchor}
      outcome: same
      outcomes: { true: passed, false: failed }
      detail: detail
    reportOnly: true
  markdown-it: { <<: *parser, title: markdown-it, release: 15.2.2 }
  marked: { <<: *parser, title: marked, release: [4.0.0, 12.0.0, 18.4.5] }
  showdown: { <<: *parser, title: Showdown, release: 2.1.0 }
  micromark: { format: verdicts, from: micromark/dist/status.json, target: micromark, reportOnly: true }
