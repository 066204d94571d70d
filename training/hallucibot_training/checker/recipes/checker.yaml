# The bundled checker. Each epoch takes about an hour of one core.
method: chat
stages:
  - data: chat_*
    epochs: 3
    mixed_in:
      {usb: 180, summedits: 50, qa_feedback: 160, defacto: 220, expertqa: 120, wice: 40, lss: 50, q2: 30}
leave_out: [chat_languages]
learning_rate: 0.00005
batch_size: 5
