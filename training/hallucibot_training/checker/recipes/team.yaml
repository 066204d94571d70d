# For a team's own labelled rows: every dataset in the data, and edits of its supported claims.
stages:
  - {epochs: 2, made: 1000}
