"""A speech-to-speech front on the OpenAI Realtime protocol."""
