format: reprise.task-family
version: 1
script:
  - window: Inbox
  - click: ${source}
    times: 2
  - window: ${*}${source} - Mousepad
  - press: ctrl+shift+s
  - window: Save As
  - press: ctrl+a
  - type: /home/user/Documents/Results/${name}
  - press: Return
  - window: ${*}Results/${name} - Mousepad
nearMiss:
  source: birch.txt
answers:
  D0: { source: 'birch.txt' }
  E1: { source: 'maple.txt' }
  E2: { source: 'alder.txt' }
  E3: { source: 'cedar.txt' }
  E4: { source: 'maple.txt' }
