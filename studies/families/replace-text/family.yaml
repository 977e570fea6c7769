format: reprise.task-family
version: 1
script:
  - window: ${*}letter.txt - Mousepad
  - press: ctrl+r
  - window: Find and Replace
  - type: ${old}
  - press: Tab
  - type: ${new}
  - click: 'Replace all in:'
  - click: Replace All
  - click: Close
  - window: '*${*}letter.txt - Mousepad'
  - press: ctrl+s
  - window: /${*}letter.txt - Mousepad
nearMiss:
  new: ${new}s
