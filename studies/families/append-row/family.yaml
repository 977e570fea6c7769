format: reprise.task-family
version: 1
script:
  - window: stock.fods - LibreOffice Calc
  - press: ctrl+Down
  - press: Down
  - type: ${item}
  - press: Tab
  - type: ${quantity}
  - press: Tab
  - type: ${price}
  - press: Return
  - press: ctrl+s
nearMiss:
  quantity: ${quantity}0
