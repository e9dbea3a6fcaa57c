"""The OpenAI Realtime protocol, so that existing clients can call a service."""
