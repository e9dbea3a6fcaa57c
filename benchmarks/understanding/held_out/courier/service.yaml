# A parcel courier, written from the manual alone. It is scored, and never tuned on.
root: front
description: A parcel courier's customer line.
language: en-GB

speech:
  stt:
    vocabulary: [parcel, tracking number, collection, redelivery, depot, postcode]
  tts: {voice: en_US-ljspeech-medium}

toolsets:
  deliveries: {python: parcels.py, tools: [track_parcel, redeliver, instruct_driver]}
  sending: {python: parcels.py, tools: [quote, collection_times, book_collection]}
  problems: {python: parcels.py, tools: [claim_damage, request_call]}

transfers:
  operator: "+442079460000"
