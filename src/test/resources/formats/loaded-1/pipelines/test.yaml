parser: {pattern: '(?<n>\d+)'}
