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
  D0: { wider: '321' }
  E1: { wider: '121' }
  E2: { wider: '451' }
  E3: { wider: '97' }
  E4: { wider: '401' }
