# For a team's own labelled rows: the bundled checker, trained on with every dataset in the data.
base: bundled
stages:
  - {epochs: 2, made: 1000}
batch_size: 8
