id: box-ticker
name: Box Ticker
framework: crewai
entrypoint:
  type: command
  command: crewai run
runtime:
  type: process
scenarios:
  - helpdesk-night-shift
capabilities:
  - tickets.read
  - tickets.reply
