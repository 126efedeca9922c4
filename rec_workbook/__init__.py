"""The commands: open, copy and update the lessons, export them, mark them, and link to them."""
