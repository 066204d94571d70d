"""Train, export and measure the model that checks a claim against its source."""
