# The bundled checker. Each epoch takes about seven hours of one core.
method: chat
stages:
  - data: chat_*
    written: true
    epochs: 2
    mixed_in:
      {usb: 440, summedits: 120, qa_feedback: 390, defacto: 540, expertqa: 290, wice: 100, lss: 120, q2: 70}
leave_out: [chat_languages]
learning_rate: 0.00005
batch_size: 5
