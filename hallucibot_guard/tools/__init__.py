"""Text, files and limits: what every other layer uses."""
