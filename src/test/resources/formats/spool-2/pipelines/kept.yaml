parser: {pattern: '(?<number>\d+) (?<word>.*?)\.*'}
columns: [{name: number, type: int32}, word]
