import pytest

from audio.hearing.ending import Ending, judge_ending, narrow_question
from audio.hearing.recogniser import Doubts, Transcript
from audio.hearing.stops import Stop, judge_stop
from holdless.language.hearing import word_lists

FINISHED = {
    "en": """What is my balance? | I lost my card. | My card was stolen.
        Did my payment go through?
        Shall I order a new one? | Stop. | No, thank you. | Never mind. | Hello? | Still there?
        How much do I have? | Tell me what my balance is. | What is this charge for? | Yes I do.
        I'd like to make a transfer. | My card is lost. | Pay the water bill, fifty dollars.
        I can't log in. | How do I stop a standing order? | The card ending in 1234. | I don't know.
        It is 4111 1111 1111 1111. | No, Friday. | Who are you? | How is it going? | Say that again.
        Please cancel that. | I need help. | When do you open? | Is my account open? | That's all.
        Are you still there? | Could you repeat that? | What time do you close? | Balance please.
        Freeze it. | Is it done yet? | Okay, go on. | Mm-hm. | Uh-huh. | Where is my order?""",
    "pt": "Qual é o meu saldo? | Perdi o meu cartão. | Sim. | Não, obrigado. | Quanto eu tenho?",
    "es": "¿Cuál es mi saldo? | Perdí mi tarjeta. | Sí. | Para. | ¿Cuánto dinero tengo?",
    "it": "Qual è il mio saldo? | Ho perso la mia carta. | Sì. | Basta. | Quanti soldi ho?",
    "fr": """Quel est mon solde ? | J'ai perdu ma carte. | Oui. | Vous êtes là ? | C'est où ?
        Je voudrais prendre un rendez-vous. | Non merci. | Elle se termine par 1234.""",
    "de": """Wie hoch ist mein Kontostand? | Ich habe meine Karte verloren. | Ja. | Nein, danke.
        Sagen Sie mir, wie hoch mein Kontostand ist. | Was kostet das? | Rufen Sie mich an.""",
}
UNFINISHED = {
    "en": """I lost my. | I'd like to pay a bill and | Um. | I would like to. | I lost my debit.
        Can you? | Could you please? | I want to transfer. | Hi, my name is Linda Rodriguez.
        My number is 415. | four one five | The amount is sixty. | What is? | It ends in 12.
        I have a question about. | The company. | Can you tell me? | How much money is?
        Yes I'm""",
    "pt": "Eu perdi o meu. | Eu queria. | Quero pagar a conta e | O número é quatro meia",
    "es": "Perdí mi. | Quisiera. | Quiero pagar la factura y | El número es cuatro cinco",
    "it": "Ho perso la mia. | Vorrei. | Voglio pagare la bolletta e | Il numero è quattro sei",
    "fr": "J'ai perdu ma. | Je voudrais. | Je veux payer la facture et | Je voudrais parler à",
    "de": "Ich habe meine. | Ich möchte. | Ich will die Rechnung zahlen und | Es ist vier zwo",
}


def cases(table):
    return [
        (language, text.strip())
        for language, texts in table.items()
        for text in texts.replace("\n", "|").split("|")
    ]


def ending(text, language="en", question=None, stop=Stop.NATURAL):
    lists = word_lists(language)
    return judge_ending(text, lists, narrow_question(question, lists), stop)


def bare(text):
    return "".join(char for char in text.lower() if char not in ".,?¿")


@pytest.mark.parametrize("language, text", cases(FINISHED))
def test_a_whole_request_is_finished_with_or_without_punctuation(language, text):
    assert ending(text, language) is Ending.FINISHED
    assert ending(bare(text), language) is Ending.FINISHED or text == "Hello?"


@pytest.mark.parametrize("language, text", cases(UNFINISHED))
def test_half_a_request_is_unfinished_whatever_its_punctuation(language, text):
    assert ending(text, language) is ending(bare(text), language) is Ending.UNFINISHED


@pytest.mark.parametrize(
    "question, text, expected",
    [
        ("Which card?", "The debit.", Ending.FINISHED),
        ("Which card?", "The one for", Ending.UNFINISHED),
        ("Who is calling?", "My name is Linda.", Ending.FINISHED),
        ("How can I help you?", "My name is Linda.", Ending.UNFINISHED),
        ("What are the last four digits?", "1 2 3 4", Ending.FINISHED),
        ("What are the last four digits?", "one two", Ending.UNFINISHED),
        ("What is your four-digit PIN?", "4821.", Ending.FINISHED),
        ("How many people?", "Two.", Ending.DOUBTFUL),
        ("What is your account number?", "Two.", Ending.UNFINISHED),
        ("How much?", "$65.", Ending.FINISHED),
    ],
)
def test_the_question_decides_what_is_a_whole_answer(question, text, expected):
    assert ending(text, question=question) is expected


@pytest.mark.parametrize(
    "text, enough",
    [
        ("Balance.", Stop.ABRUPT),
        ("I lost my job.", Stop.BROKEN),
        ("All right.", Stop.BROKEN),
        ("Sorry?", Stop.CHOPPED),
        ("No.", Stop.CHOPPED),
    ],
)
def test_the_surer_the_words_the_more_the_sound_must_say(text, enough):
    assert ending(text, stop=enough) is Ending.UNFINISHED
    assert ending(text, stop=Stop(enough - 1)) is not Ending.UNFINISHED


def test_a_doubted_last_word_and_a_dead_stop_are_a_break():
    sure, doubted = Transcript("card.", Doubts(-0.02, -6)), Transcript("job.", Doubts(-1, -3))
    assert judge_stop(sure, 12, 1.5, answering=False) is Stop.NATURAL
    assert judge_stop(doubted, 22, 1.5, answering=False) is Stop.BROKEN
    assert judge_stop(Transcript("card."), 40, 1.5, answering=False) is Stop.ABRUPT


def test_a_language_without_lists_goes_by_punctuation_and_digits():
    assert ending("Wat is mijn saldo?", "nl") is Ending.FINISHED
    assert ending("Ik wil...", "nl") is ending("Het nummer is 41", "nl") is Ending.UNFINISHED
