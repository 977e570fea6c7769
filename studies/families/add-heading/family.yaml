format: reprise.task-family
version: 1
script:
  - window: report.fodt - LibreOffice Writer
  - press: ctrl+Home
  - type: ${title}
  - press: Return
  - press: Up
  - press: ctrl+1
  - press: ctrl+s
nearMiss:
  title: ${title}.
