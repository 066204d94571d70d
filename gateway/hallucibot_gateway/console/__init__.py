"""The console: static pages, and the JSON that they draw."""
