format: reprise.task-family
version: 1
script:
  - window: Documents
  - click: ${file}
  - press: F2
  - window: Rename${*}
  - press: ctrl+a
  - type: ${name}
  - press: Return
  - window: Documents
nearMiss:
  name: ${name}.txt
