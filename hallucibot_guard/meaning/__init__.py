"""Whether a rewording still asks the same thing. It needs no model."""
