parser: {pattern: '(?<n>\d+) (?<word>\S+)'}
columns:
  - {name: n, type: int32}
  - word
  - {name: site, from: meta.header.site}
