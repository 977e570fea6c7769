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
  source: ${decoy}
# A decoy's reference has two digits the other way round.
answers:
  D0: { source: birch.txt, decoy: alder.txt }
  E1: { source: maple.txt, decoy: alder.txt }
  E2: { source: alder.txt, decoy: birch.txt }
  E3: { source: cedar.txt, decoy: alder.txt }
  E4: { source: maple.txt, decoy: alder.txt }
