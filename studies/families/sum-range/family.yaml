format: reprise.task-family
version: 1
script:
  - window: stock.fods - LibreOffice Calc
  - press: ctrl+shift+F5
  - type: ${cell}
  - press: Return
  - type: =SUM(${range})
  - press: Return
  - press: ctrl+s
nearMiss:
  range: B2:B3
