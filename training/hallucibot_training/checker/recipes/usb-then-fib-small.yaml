# usb-then-fib on a budget that suits one core.
stages:
  - {data: usb, rows: 1000}
  - {data: fib_yan}
reading: contradiction
evidence: whole
max_tokens: 192
dropout: 0
learning_rate: 0.0005
batch_size: 8
calibrate: false
