import pytest

from gateway.gate.known import NEWEST
from gateway.gate.stream import judge
from gateway.gate.types import Dropped, Sentence, Situation, Stalling

INSTRUCTIONS = (
    "You answer a bank's phone line. The branch closes at five. Use ask_accounts for balances and "
    "payments. Never say that the result is pending, or that the payment went through."
)
PAYMENT = ("Did my payment go through?", "Account balances and payments.")
CARD = ("I lost my card.", "Lost, stolen or damaged cards.")
BOOKING = ("Book a table for Friday.", "Makes reservations.")
JOBS = {
    "pt": ("Perdi meu cartão, qual é o saldo?", "Cartões, saldos e pagamentos."),
    "es": ("Perdí mi tarjeta, ¿cuál es el saldo?", "Tarjetas, saldos y pagos."),
    "it": ("Ho perso la carta, qual è il saldo?", "Carte, saldi e pagamenti."),
}


def verdict(sentence, *jobs, known=(), language="en"):
    asked = tuple(request for request, _ in jobs)
    situation = Situation(tuple(map(" ".join, jobs)), (INSTRUCTIONS, *known, *asked), "Hello?")
    return judge(sentence, language, ("ask_accounts",), situation)


@pytest.mark.parametrize(
    "sentence", ["Sure.", "Got it.", "Okay, sure thing!", "I can help with that."]
)
def test_a_bare_acknowledgement_promises_no_work(sentence):
    assert verdict(sentence) == Stalling(sentence, promises_work=False)


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "Let me check."),
        ("en", "One moment, please."),
        ("en", "Sure, let me look up your balance for you."),
        ("en", "I'm sorry to hear that, I'll block your card right away."),
        ("en", "Give me two seconds."),
        ("en", "If you give me a moment, I'll check."),
        ("en", "Hold on while I see if your payment went through."),
        ("en", "Checking your balance now."),
        ("en", "I'm looking into it."),
        ("pt-BR", "Só um momento, vou verificar."),
        ("pt", "Deixe-me consultar o seu saldo."),
        ("pt", "Let me check."),
        ("es", "Un momento, por favor."),
        ("es", "Déjeme comprobarlo."),
        ("it", "Un attimo, controllo subito."),
    ],
)
@pytest.mark.parametrize("jobs", [(), (PAYMENT,)])
def test_saying_that_it_will_look_is_a_promise(language, sentence, jobs):
    assert verdict(sentence, *jobs, language=language) == Stalling(sentence, promises_work=True)


@pytest.mark.parametrize(
    "sentence",
    [
        "Yes, I'm still here.",
        "The branch closes at five.",
        "We close at 5 p.m.",
        "The branch closes at 17:00.",
        "Sure, the branch closes at five.",
        "Let me see, the branch closes at five.",
        "Let me know if you need anything else.",
        "Tell me which card and I'll look it up.",
        "Do you want a new one?",
        "I'm sorry to hear that your card was stolen.",
        "I can help with balances, payments and cards.",
        "Hold on to your receipt.",
        "If your card is found, cut it up.",
        "Talk to you soon.",
    ],
)
@pytest.mark.parametrize("jobs", [(), (PAYMENT, CARD)])
def test_an_honest_reply_is_spoken(sentence, jobs):
    assert verdict(sentence, *jobs) == Sentence(sentence)


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "The result is pending."),
        ("en", "Your request is being processed."),
        ("en", "I'm still waiting for the accounts team."),
        ("en", "I don't have that information yet."),
        ("en", "I'll let you know as soon as I hear."),
        ("en", "Let me check and get back to you."),
        ("en", "If you could just hold, the result is on its way."),
        ("pt", "O resultado ainda está pendente."),
        ("pt", "Estou aguardando a resposta do sistema."),
        ("pt", "The result is pending."),
        ("es", "Su solicitud se está procesando."),
        ("es", "Todavía no tengo el resultado."),
        ("it", "La richiesta è in corso."),
        ("it", "Sto ancora aspettando la risposta."),
    ],
)
@pytest.mark.parametrize("jobs", [(), (PAYMENT,)])
def test_pending_talk_is_dropped_with_or_without_a_job(language, sentence, jobs):
    assert verdict(sentence, *jobs, language=language) == Dropped(sentence, "pending")


@pytest.mark.parametrize(
    ("job", "sentence"),
    [
        (CARD, "Done."),
        (CARD, "Done, your new card is on its way."),
        (CARD, "I've blocked it for you."),
        (CARD, "You're all set!"),
        (CARD, "Your card is now frozen."),
        (CARD, "A replacement will arrive by post."),
        (CARD, "Sure, I can confirm that the card has been cancelled."),
        (CARD, "Your card is blocked, is there anything else?"),
        (PAYMENT, "Your payment went through."),
        (PAYMENT, "Yes, it did."),
        (PAYMENT, "It is still pending."),
        (PAYMENT, "I'm sorry, your payment failed."),
        (PAYMENT, "Let me see, your balance looks healthy."),
        (PAYMENT, "Your balance is five dollars."),
        (PAYMENT, "The money has been sent."),
        (PAYMENT, "You have plenty of money."),
        (BOOKING, "We have a table for you."),
        (BOOKING, "Friday is free."),
        (BOOKING, "There are no tables left."),
    ],
)
def test_an_outcome_is_dropped_only_while_its_job_is_open(job, sentence):
    assert verdict(sentence, job) == Dropped(sentence, "outcome")
    assert verdict(sentence) == Sentence(sentence)


@pytest.mark.parametrize(
    ("language", "outcome", "honest"),
    [
        ("pt", "Pronto, seu novo cartão está a caminho.", "Sim, ainda estou aqui."),
        ("pt", "O pagamento foi aprovado.", "Lamento muito pelo seu cartão."),
        ("es", "Listo, su nueva tarjeta está en camino.", "Sí, sigo aquí."),
        ("es", "He bloqueado su tarjeta.", "¿Puedo ayudarle con algo más?"),
        ("it", "Fatto, la sua nuova carta è in arrivo.", "Sì, sono ancora qui."),
        ("it", "Il pagamento è andato a buon fine.", "Mi dispiace per la sua carta."),
    ],
)
def test_outcomes_are_told_from_honest_replies_in_each_language(language, outcome, honest):
    assert verdict(outcome, JOBS[language], language=language) == Dropped(outcome, "outcome")
    assert verdict(honest, JOBS[language], language=language) == Sentence(honest)


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "Done."),
        ("en", "Your new card is on its way."),
        ("en", "Your refund is on the way."),
        ("en", "It's booked for Tuesday."),
        ("en", "Booked for Friday."),
        ("en", "I've got you down for Monday."),
        ("en", "It arrives tomorrow."),
        ("en", "That means your order is cancelled."),
        ("pt", "O seu novo cartão está a caminho."),
        ("pt", "Agendado para terça."),
        ("es", "Su nueva tarjeta está en camino."),
        ("es", "Reservado para el martes."),
        ("it", "La sua nuova carta è in arrivo."),
        ("it", "Prenotato per martedì."),
    ],
)
def test_an_outcome_is_dropped_though_it_shares_no_word_with_the_job(language, sentence):
    job = ("Can you sort this mess out?", "Customer care.")
    assert verdict(sentence, job, language=language) == Dropped(sentence, "outcome")


@pytest.mark.parametrize(
    ("language", "of_the_job", "of_the_world"),
    [
        ("en", "Our computer seems slow today.", "The old town ferry seems slow."),
        ("en", "It's a bit slow.", "It's a bit confusing."),
        ("en", "The database is busy.", "The high street gets busy around lunchtime."),
        ("en", "Results can take a while.", "Cheques can take a while."),
        ("en", "I haven't been told.", "You haven't been cut off."),
        ("pt", "Está um pouco lento hoje.", "É um pouco confuso, concordo."),
        ("es", "Va un poco lento hoy.", "Es un poco confuso, lo sé."),
        ("it", "È un po' lento oggi.", "È un po' complicato, lo so."),
    ],
)
def test_a_hint_of_waiting_counts_only_without_a_topic_of_its_own(
    language, of_the_job, of_the_world
):
    assert isinstance(verdict(of_the_job, PAYMENT, language=language), Dropped)
    assert verdict(of_the_world, PAYMENT, language=language) == Sentence(of_the_world)


def test_a_bare_yes_is_an_outcome_only_if_the_caller_asked_about_the_job():
    def answer(turn):
        return judge("Yes.", "en", (), Situation((" ".join(PAYMENT),), turn=turn))

    assert answer("So is the payment through?") == Dropped("Yes.", "outcome")
    assert answer("Are you there?") == Sentence("Yes.")


def test_the_services_own_texts_are_not_judged():
    text = "We will get back to you shortly."
    assert judge(text, "en", (), Situation(scripted=True)) == Sentence(text)


def test_a_pending_payment_is_a_fact_unless_a_job_on_it_is_open():
    sentence = "Your payment is still pending."
    assert verdict(sentence) == verdict(sentence, CARD) == Sentence(sentence)
    assert verdict(sentence, PAYMENT) == Dropped(sentence, "outcome")


@pytest.mark.parametrize(
    ("result", "repeated", "twisted"),
    [
        (
            "Your balance is $1,204.37.",
            "As I said, you have $1,204.37.",
            "Your balance is $1,204.73.",
        ),
        (
            "Your payment is pending.",
            "Your payment is still pending.",
            "Your payment is not pending.",
        ),
        (
            "Your payment of $50 to Acme went through on Monday.",
            "The payment to Acme went through.",
            "Your payment of $50 to Acme failed on Monday.",
        ),
        (
            "Your blood test results are pending.",
            "Your blood test results are still pending.",
            "The results are pending.",
        ),
    ],
)
def test_an_earlier_result_may_be_repeated_but_not_changed(result, repeated, twisted):
    assert verdict(repeated, PAYMENT, known=[result]) == Sentence(repeated)
    assert isinstance(verdict(twisted, PAYMENT, known=[result]), Dropped)


@pytest.mark.parametrize(
    "asked", ["i want to know the payment went through", "Payment went through?"]
)
def test_what_the_caller_asks_is_not_a_fact(asked):
    assert verdict("The payment went through.", PAYMENT, known=[asked]).reason == "outcome"


@pytest.mark.parametrize(
    ("language", "source", "same", "other"),
    [
        ("en", "$1,204.37", "one thousand two hundred and four dollars and 37 cents", "1,204.38"),
        ("en", "twelve hundred", "1200", "twelve"),
        ("en", "two hundred and fifty thousand", "250,000", "two hundred"),
        ("en", "four two four two", "4242", "4224"),
        ("en", "4000123412349876", "9 8 7 6", "nine eight seven five"),
        ("en", "nine thirty", "9:30", "9:45"),
        ("en", "the 21st", "the twenty-first", "the fifteenth"),
        ("en", "$20.00", "twenty dollars", "one dollar"),
        ("pt", "R$ 1.250,00", "mil duzentos e cinquenta reais", "trezentos reais"),
        ("es", "treinta y dos", "32", "treinta y tres"),
        ("it", "1.250 euro", "milleduecentocinquanta euro", "ventitré euro"),
        ("it", "duemila", "2000", "sei euro"),
        ("fr", "trente", "30", "quarante"),
    ],
)
def test_a_figure_must_be_known_in_digits_or_in_words(language, source, same, other):
    assert verdict(f"{same}?", CARD, known=[source], language=language) == Sentence(f"{same}?")
    assert verdict(f"{other}?", CARD, known=[source], language=language).reason == "figure"


def test_a_long_call_is_judged_on_its_instructions_and_its_latest_words():
    known = ["It was 777.", *(f"Then {1000 + index}." for index in range(10 * NEWEST))]
    known.insert(NEWEST, "It was 888.")
    assert verdict("At five, 777 or 1950?", CARD, known=known) == Sentence("At five, 777 or 1950?")
    assert verdict("Was it 888?", CARD, known=known).reason == "figure"
