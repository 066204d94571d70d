"""Running the scorer and the checker on an NVIDIA GPU."""
