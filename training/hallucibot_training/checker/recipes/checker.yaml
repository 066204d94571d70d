# The bundled checker. Each epoch takes about 70 minutes of one core.
method: chat
stages:
  - data: chat_*
    epochs: 3
    mixed_in:
      {usb: 200, summedits: 40, qa_feedback: 120, defacto: 160, expertqa: 120, wice: 50, lss: 60, q2: 40}
leave_out: [chat_languages]
learning_rate: 0.00004
batch_size: 4
