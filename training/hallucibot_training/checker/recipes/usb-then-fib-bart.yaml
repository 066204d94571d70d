# The same post with a BART model. Its notebooks used distilbart-mnli-12-1, a distillation of this.
base: facebook/bart-large-mnli
stages:
  - {data: usb, epochs: 3}
  - {data: fib_yan, epochs: 10}
reading: contradiction
evidence: whole
max_tokens: 512
qlora: true
learning_rate: 0.00005
batch_size: 16
gradient_accumulation: 4
calibrate: false
