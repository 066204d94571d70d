# The bundled checker. It takes about an hour on one core.
stages:
  - {data: [usb, expertqa, wice, fever_symmetric, q2], rows: 400, made: 3200}
  - {data: [usb, wice], rows: 1400, made: 2800}
dropout: 0
learning_rate: 0.0004
max_tokens: 256
