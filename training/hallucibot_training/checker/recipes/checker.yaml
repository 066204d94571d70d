# The bundled checker. Each epoch takes about twelve hours of one core.
method: chat
stages:
  - data: chat_*
    written: true
    epochs: 2
    mixed_in:
      {usb: 1300, summedits: 290, qa_feedback: 1150, defacto: 1440, expertqa: 860, wice: 290, lss: 360, q2: 220}
leave_out: [chat_languages]
learning_rate: 0.00015
batch_size: 22
