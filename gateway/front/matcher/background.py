"""Things that callers say to any line. Words that are nearer to these than to an example ask for
no tool. A sentence that resembles one of a service's own examples is left out for that service.
"""

from typing import Literal

Talk = Literal["hello", "thanks", "identity", "abilities", "person"]


def _lines(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for line in text.strip().splitlines() for part in line.split("|"))


SMALL_TALK: dict[Talk, tuple[str, ...]] = {
    "hello": _lines("""
        Hello | Hi there | Good morning | Hey, how are you? | How are you doing today?
        How is your day going? | What's up? | Nice to meet you | Is anybody there?
    """),
    "thanks": _lines("""
        Thank you | Thanks a lot for your help | I appreciate it | That was very helpful
        Great, thanks | I'm grateful for that | You've been very kind
    """),
    "identity": _lines("""
        Who are you? | What is your name? | Am I talking to a robot? | Are you a real person?
        Is this a machine or a human? | Who am I speaking with? | Are you an AI?
        Who built you? | What should I call you?
    """),
    "abilities": _lines("""
        What can you do? | What can you help me with? | What kinds of things may I ask?
        What are my options? | I need some help | I have a question | Can you help me?
    """),
    "person": _lines("""
        I want to speak to a person | Put me through to a human | Operator, please
        Can I talk to a representative? | Get me a manager | Connect me with customer service
        Transfer me to an agent
    """),
}

ELSEWHERE = _lines("""
    Yes | No | Okay | Maybe | I'm not sure | That's correct | That's wrong | Goodbye | See you later
    That's all for now | Never mind | Cancel that | Stop | Wait a moment | Say that again
    Speak more slowly | Speak louder | Talk to me in French | Change your voice
    Go back to the start
    My name is Alex Morgan | Do you know my name? | Call me Sam from now on | Sorry about that
    How old are you? | Where do you live? | Who is your boss? | Do you like animals?
    What do you do for fun? | Tell me a joke | Tell me something interesting | Why are we here?
    I'm tired today | You're useless | I love you | It's a long story
    What is the weather like tomorrow? | What time is it? | What is today's date?
    What's in the news? | Who won the game last night? | When does the next match start?
    Play some music | Recommend a good film | What's on television tonight? | Who wrote that book?
    Set an alarm for the morning | Remind me to ring my sister | What's on my calendar?
    Send a message to my friend | Read my email | Share this photo with my mother
    Add milk to my shopping list | Order a pizza | Find a restaurant nearby | How do I cook rice?
    How many calories are in an egg? | I have a headache | How can I lose weight?
    What are the side effects of this medicine? | How many steps did I walk today?
    Book a flight to Paris | Get me a taxi | How do I get to the station? | How is the traffic?
    I lost my keys | Where did I leave my phone? | Someone stole my bicycle | My dog is missing
    My car won't start | My laptop is broken | The sink is leaking | How do I fix a cracked screen?
    How do I reset my password? | My internet is not working | How much battery do I have left?
    How much storage is left on my phone? | Move these files to my computer
    Delete my browser history
    Turn off the lights | Lock the front door | Block this phone number
    Close my social media account
    Where is my parcel? | How long does shipping take? | I want to return these shoes
    How much does a new car cost? | What is the price of petrol? | Where can I buy cheap tickets?
    What is my house worth? | How is the stock market doing? | Should I invest in gold?
    What is the price of bitcoin? | How many euros are in a dollar? | How do I file my taxes?
    How much does a nurse earn? | Who is the richest person in the world? | How can I get rich?
    How should I save for retirement? | Do I need life insurance? | Can I get a mortgage?
    How do I start a business? | Help me find a job | How do I get into college?
    How do I renew my passport? | Is it legal to park here? | How do I register to vote?
    What is fifteen times twelve? | How many ounces are in a cup? | How do you spell necessary?
    What does this word mean? | How do you say hello in German? | What is the capital of Peru?
    Who was the first president? | When did the war end? | How many people live in China?
    How far away is the moon? | Why is the sky blue? | How long do elephants live?
    How do I grow tomatoes? | How do I get a stain out of a shirt? | What should I wear tonight?
    What present should I buy for my wife? | Teach me a card game | What are the rules of chess?
    When are you open? | Where is your nearest office? | I want to make a complaint
    I've moved house and need to update my address | Tips for living on a budget
    How do I apply for a loan? | What does inflation mean? | What fees do other companies charge?
""")
