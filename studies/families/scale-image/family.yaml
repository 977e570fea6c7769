format: reprise.task-family
version: 1
script:
  - window: mtPaint${*}banner.bmp
  - press: Page_Up
  - window: Scale Canvas
  - type: ${width}
  - press: Tab
  - click: OK
  - window: mtPaint${*}banner.bmp
  - press: ctrl+s
nearMiss:
  width: ${wider}
answers:
  D0: { wider: '340' }
  E1: { wider: '140' }
  E2: { wider: '470' }
  E3: { wider: '116' }
  E4: { wider: '420' }
