# A dental clinic's phone line on the embedded models. Add `models` and `speech` to use hosted ones.
root: front
description: A dental clinic's phone line for appointments and messages.
language: en-US
timezone: America/Los_Angeles

page:
  examples:
    - I'd like to book an appointment.
    - When is my next appointment?
    - I'd like to leave a message.
    - What are your opening hours?
  hint: Maria Lopez, an invented patient born on 14 June 1975, has an appointment on Monday.

speech:
  stt:
    vocabulary: [appointment, check-up, cleaning, filling, whitening, dentist, hygienist]

toolsets:
  appointments: {python: tools/appointments.py}
  desk: {python: tools/desk.py}
  handbook: {documents: documents}

transfers:
  reception: "${RECEPTION_NUMBER:-+14155550100}"
