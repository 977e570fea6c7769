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
  width: ${width}0
