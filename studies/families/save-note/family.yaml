format: reprise.task-family
version: 1
script:
  - window: ${*}Mousepad
  - type: ${note}
  - press: ctrl+shift+s
  - window: Save As
  - type: /home/user/Documents/${file}
  - press: Return
  - window: /home/user/Documents/${file} - Mousepad
nearMiss:
  note: ${note}.
