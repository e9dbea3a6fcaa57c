"""What the two peers' desks share. It runs in their environments, so it knows no Holdless."""

import argparse

from openai import AsyncOpenAI

GREETING, ACKNOWLEDGEMENT = "Hello.", "One second."
INSTRUCTIONS = "You take a bank's calls. Be brief, and use your tools for accounts and cards."
TOOLS = {"ask_accounts": "Balances and payments.", "ask_cards": "Lost and stolen cards."}
END_OF_SPEECH_SECONDS = 0.2
TTS_RATE = 24_000

parser = argparse.ArgumentParser()
parser.add_argument("--port", type=int, required=True)
parser.add_argument("--models", required=True, help="The stand-ins' base URL.")
parser.add_argument("--verbatim", action="store_true", help="Speak a result with no model pass.")
parser.add_argument("--streaming", action="store_true", help="Use the streaming recogniser.")
options = parser.parse_args()

ENDPOINT = {"base_url": options.models, "api_key": "stand-in"}
TWIML = (
    f'<Response><Connect><Stream url="ws://127.0.0.1:{options.port}/twilio/stream"/>'
    "</Connect></Response>"
)
client = AsyncOpenAI(**ENDPOINT)


async def ask_specialist(request):
    messages = [
        {"role": "system", "content": "You are a bank's specialist. Answer in one sentence."},
        {"role": "user", "content": request},
    ]
    reply = await client.chat.completions.create(model="deep-model", messages=messages)
    return reply.choices[0].message.content


async def render_phrases():
    """The greeting and the acknowledgement as 24 kHz PCM, made once for all calls."""
    voice = {"model": "tts-model", "voice": "alloy", "response_format": "pcm"}
    return {
        text: (await client.audio.speech.create(input=text, **voice)).content
        for text in (GREETING, ACKNOWLEDGEMENT)
    }
