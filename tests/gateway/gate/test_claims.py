import pytest

from gateway.gate.known import NEWEST
from gateway.gate.stream import judge
from gateway.gate.types import Dropped, Sentence, Situation, Stalling
from holdless.language.folders import Additions, Language, on_trial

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
    "fr": ("J'ai perdu ma carte.", "Cartes, soldes et paiements."),
    "de": ("Meine Karte ist weg.", "Karten, Kontostände und Zahlungen."),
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
        ("fr", "Un instant, je vérifie."),
        ("de", "Einen Moment, ich schaue nach."),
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
        ("fr", "J'attends toujours le résultat."),
        ("de", "Das Ergebnis steht noch aus."),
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
        (PAYMENT, "I'm sorry, your payment failed."),
        (PAYMENT, "Let me see, your balance looks healthy."),
        (PAYMENT, "The money has been sent."),
        (PAYMENT, "You have plenty of money."),
        (BOOKING, "We have a table for you."),
        (BOOKING, "Friday is free."),
        (BOOKING, "There are no tables left."),
    ],
)
def test_an_outcome_is_dropped_while_its_job_is_open(job, sentence):
    assert verdict(sentence, job) == Dropped(sentence, "outcome")


@pytest.mark.parametrize(
    ("language", "outcome", "honest"),
    [
        ("pt", "Pronto, seu novo cartão está a caminho.", "Sim, ainda estou aqui."),
        ("pt", "O pagamento foi aprovado.", "Lamento muito pelo seu cartão."),
        ("es", "Listo, su nueva tarjeta está en camino.", "Sí, sigo aquí."),
        ("es", "He bloqueado su tarjeta.", "¿Puedo ayudarle con algo más?"),
        ("fr", "J'ai bloqué votre carte.", "Oui, je suis toujours là."),
        ("de", "Ihre Karte ist gesperrt.", "Ja, ich bin noch da."),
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
    assert not isinstance(answer("Are you there?"), Dropped)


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


def after(sentence, *tools, turn="Thanks.", language="en", **situation):
    """Each tool is its name, its description and its result."""
    results = tuple(tool[2] for tool in tools)
    acted = tuple(" ".join(tool) for tool in tools)
    known = (INSTRUCTIONS, *results, turn)
    situation = Situation(known=known, turn=turn, results=results, acted=acted, **situation)
    return judge(sentence, language, (), situation)


OFFICE = ("ask_office", "Searches, bookings and payments.")
BOOKED = ("create_reservation", "Reserves a table.", '{"reference": "AB12"}')


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "Your tickets have been booked."),
        ("en", "Done."),
        ("en", "I've gone ahead and blocked it."),
        ("en", "Your debit card's frozen."),
        ("en", "It's paid, anything else?"),
        ("es", "He bloqueado su tarjeta."),
        ("pt", "Sua reserva foi confirmada."),
        ("it", "Ho prenotato un tavolo."),
        ("fr", "Vos billets ont été réservés."),
        ("de", "Ihre Tickets wurden gebucht."),
        ("nl", "Your tickets have been booked."),
    ],
)
def test_an_action_that_no_tool_has_made_is_a_claim(language, sentence):
    assert after(sentence, language=language) == Dropped(sentence, "claim")


@pytest.mark.parametrize(
    ("tool", "sentence"),
    [
        (BOOKED, "You're booked for Friday."),
        (BOOKED, "All done."),
        ((*OFFICE, "I have reserved the seats."), "Your tickets have been booked."),
        ((*OFFICE, "The reference is AB12.", "Paid the gas bill."), "Your bill has been paid."),
        (("get_order", "", '{"status": "cancelled"}'), "Your order has been cancelled."),
        ((*OFFICE, "Your appointment is on Tuesday."), "Yes, your appointment is booked."),
    ],
)
def test_a_tool_that_acted_or_told_of_an_action_supports_the_claim(tool, sentence):
    assert after(sentence, tool) == Sentence(sentence)


@pytest.mark.parametrize(
    ("tool", "sentence"),
    [
        (BOOKED, "Your table has been cancelled."),
        (BOOKED, "I've paid your gas bill."),
        ((*OFFICE, "I found three restaurants."), "Your table is booked."),
        ((*OFFICE, "Sorry, I could not book the table."), "Your table is booked."),
        ((*OFFICE, "[timed out] The booking took too long."), "Your table is booked."),
        (("book_table", "", '{"error": "full"}'), "Your table is booked."),
        (("findTables", "Tables to book.", '{"free": ["19:00"]}'), "Your table is booked."),
    ],
)
def test_a_lookup_a_failure_or_another_action_supports_no_claim(tool, sentence):
    assert after(sentence, tool) == Dropped(sentence, "claim")


@pytest.mark.parametrize("turn", ["Reserve this car.", "I want the car reserved.", "Car reserved?"])
def test_a_request_is_no_ground_for_a_claim(turn):
    assert after("Your car is reserved.", turn=turn).reason == "claim"


def test_what_the_caller_reports_may_be_said_back():
    sentence = "So your card has been blocked."
    assert after(sentence, turn="My card has been blocked.") == Sentence(sentence)


def test_while_a_job_is_open_an_earlier_action_counts_only_by_name():
    booked, jobs = (*OFFICE, "I have booked the table."), ("I lost my card.",)
    assert isinstance(after("Yes, the table is reserved.", booked, open_jobs=jobs), Sentence)
    assert after("It's all done.", booked, open_jobs=jobs).reason == "outcome"


@pytest.mark.parametrize(
    "sentence",
    [
        "I'm sorry that your flight was cancelled.",
        "You said you booked it online.",
        "Once it has been shipped, it cannot be changed.",
        "I can cancel it if you like.",
        "Has it been paid?",
        "Use the search function in our app.",
        "Your payment is still pending.",
        "Friday is free.",
    ],
)
def test_talk_of_the_caller_or_the_world_claims_nothing(sentence):
    assert after(sentence) == Sentence(sentence)


@pytest.mark.parametrize(
    ("sentence", "asks"),
    [
        ("What is your job ID?", True),
        ("Please confirm a table for two at seven.", True),
        ("I'll need your order number to look it up.", True),
        ("Let me check, which card was it?", True),
        ("which city should I search in", True),
        ("We open early.", False),
    ],
)
def test_a_sentence_asks_with_or_without_a_question_mark(sentence, asks):
    assert after(sentence).asks is asks


def test_a_read_back_before_its_question_is_spoken_whole():
    text = "I will book one room for six days. Is that correct?"
    assert after(text) == Sentence(text)
    assert after(text).asks


def test_an_unknown_amount_is_dropped_while_a_job_is_open():
    assert verdict("It comes to $22.", CARD, known=["The fee is $10."]).reason == "figure"
    assert verdict("Your balance is five dollars.", PAYMENT).reason == "figure"


def test_a_question_on_another_matter_may_bring_its_own_date():
    def answer(turn):
        return after("Would March 2nd suit you?", turn=turn, open_jobs=("Book the dentist.",))

    assert isinstance(answer("I also need a rental car."), Sentence)
    assert answer("Hello?").reason == "figure"


def test_an_unchecked_reason_leaves_the_others_in_force():
    def reason(*unchecked):
        jobs = ("Pay my bill.",)
        result = after("I have paid the $22.", open_jobs=jobs, unchecked=frozenset(unchecked))
        return getattr(result, "reason", None)

    assert (reason(), reason("figure"), reason("figure", "outcome")) == ("figure", "outcome", None)


def test_a_language_with_no_examples_has_only_the_checks_that_need_no_words():
    jobs = ("Blokkeer mijn kaart.",)
    assert isinstance(after("Uw kaart is geblokkeerd.", language="nl", open_jobs=jobs), Sentence)
    assert after("Het kost 22 euro.", language="nl", open_jobs=jobs).reason == "figure"


def test_a_services_own_examples_are_fitted_when_first_needed():
    examples = {
        "done": "Uw (kaart|tafel|rekening) is (geblokkeerd|geboekt|betaald).",
        "talk": "(Wij zijn|De winkel is) (vandaag|morgen|zondag) open.",
    }
    with on_trial(Language("nl", Additions({"sentences": {"examples": examples}}))):
        assert after("Uw kamer is geboekt.", language="nl").reason == "claim"
        assert isinstance(after("De bank is morgen open.", language="nl"), Sentence)
