"""Training for `by: confidence`, and the calibration of `by: judge`."""
