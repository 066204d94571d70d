"""Train, calibrate and export a risk model. Needs the `train` extra."""
