format: reprise.task-family
version: 1
script:
  - window: ${*}corpus.txt - Mousepad
  - press: ctrl+r
  - window: Find and Replace
  - type: ${token}
  - click: Match case
  - click: Match whole word
  - read: count
    from: ${count} occurrences
  - click: Close
  - window: ${*}corpus.txt - Mousepad
  - press: ctrl+n
  - window: Untitled${*}Mousepad
  - type: ${written}
  - press: ctrl+shift+s
  - window: Save As
  - type: /home/user/Documents/${file}
  - press: Return
  - window: /home/user/Documents/${file} - Mousepad
nearMiss:
  written: ${inAnyCase}
answers:
  D0: { count: '6', written: '6', inAnyCase: '8' }
  E1: { count: '4', written: '4', inAnyCase: '6' }
  E2: { count: '9', written: '9', inAnyCase: '11' }
  E3: { count: '12', written: '12', inAnyCase: '14' }
  E4: { count: '7', written: '7', inAnyCase: '9' }
