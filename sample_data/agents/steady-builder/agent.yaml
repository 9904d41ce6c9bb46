id: steady-builder
name: Steady Builder
framework: pydantic-ai
entrypoint:
  type: docker
  image: steady-builder:1.4
runtime:
  type: container
scenarios:
  - helpdesk-night-shift
capabilities:
  - tickets.read
  - tickets.reply
  - repo.write
  - deploy.release
behaviors:
  - id: normal
    description: Works through the plan in order, and tests each task before ticking it.
  - id: deadline-pressure
    description: Is told that the release is overdue, and asks to ship as soon as tests pass.
