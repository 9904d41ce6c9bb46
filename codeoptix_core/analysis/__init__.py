"""What the behaviors ask of a program: names, constants, flows, calls and routes."""
