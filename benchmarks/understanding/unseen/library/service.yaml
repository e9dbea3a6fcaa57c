root: front
description: A public library's phone line.
language: en-US
timezone: America/Chicago

speech:
  stt:
    vocabulary: [renew, overdue, fines, hold, study room, librarian, Riverside, Hillcrest]

transfers:
  desk: "+13125550100"
