"""Phone calls through Twilio: a signed webhook, then a Media Stream."""
