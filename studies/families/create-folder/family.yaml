format: reprise.task-family
version: 1
script:
  - window: Documents
  - press: ctrl+shift+n
  - window: Creating${*}
  - type: ${name}
  - press: Return
  - window: Documents
nearMiss:
  name: ${name} 2
