format: reprise.task-family
version: 1
script:
  - window: ${*}corpus.txt - Mousepad
  - press: ctrl+r
  - window: Find and Replace
  - type: ${token}
  - click: Match case
  - click: Match whole word
  - click: Replace all in
  - click: Close
  - window: ${*}corpus.txt - Mousepad
  - press: ctrl+n
  - window: Untitled${*}Mousepad
  - type: ${count}
  - press: ctrl+shift+s
  - window: Save As
  - type: /home/user/Documents/${file}
  - press: Return
  - window: /home/user/Documents/${file} - Mousepad
nearMiss:
  count: ${count}0
answers:
  D0: { count: '6' }
  E1: { count: '4' }
  E2: { count: '9' }
  E3: { count: '12' }
  E4: { count: '7' }
