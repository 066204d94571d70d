# A later stage, on a few hundred or thousand rows. The architecture is that of --start-from.
epochs: 4
batch_size: 32
learning_rate: 0.0003
weight_decay: 0.05
