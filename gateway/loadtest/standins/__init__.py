"""OpenAI-compatible STT, chat and TTS servers that cost nothing and misbehave on demand."""
