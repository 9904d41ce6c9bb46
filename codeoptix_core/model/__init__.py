"""The plain data that flows from an upload to a chart."""
