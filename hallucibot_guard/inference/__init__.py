"""Sessions, devices and queues, for every model."""
