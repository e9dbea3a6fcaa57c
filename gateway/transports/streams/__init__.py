"""What Twilio, Telnyx and Plivo share: a signed webhook, an XML answer, then audio on a socket."""
