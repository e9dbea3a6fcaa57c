from gateway.language.lexicon import Lexicon, Words

LEXICON = Lexicon(
    filler=Words("ah, oh, eh, ehm, beh, allora, per favore, scusi, scusa, mi scusi, ok, pure"),
    politeness=Words("può, puoi, potrebbe, me lo"),
    backchannel=Words(
        "ok, okay, sì, mm, mhm, ah, già, certo, bene, va bene, capisco, ho capito, daccordo,"
        "perfetto, ottimo, esatto"
    ),
    yes=Words(
        "sì, certo, certamente, va bene, confermo, esatto, corretto, giusto, proceda, procedi,"
        "vada, vai, daccordo, ok, okay"
    ),
    no=Words("no"),
    thanks=Words("grazie, grazie mille, molte grazie, la ringrazio"),
    stop=Words("basta, stop, fermo, ferma, fermati, si fermi, silenzio, lo so, basta così"),
    wait=Words("aspetti, aspetta, un momento, un attimo, un secondo, vediamo"),
    cancel=Words(
        "lasci stare, lascia stare, lasci perdere, lascia perdere, non importa, fa niente,"
        "ho cambiato idea"
    ),
    undo=Words(
        "annulla, annulli, annullare, annullalo, ferma, si fermi, stop, non serve, non lo faccia,"
        "non farlo, non voglio"
    ),
    indifference=Words("non serve"),
    pronoun=Words("lo, la, questo, la richiesta, più, tutto, entrambi"),
    again=Words("di nuovo, ancora una volta, un altro, unaltra"),
    everything=Words("tutto, entrambi, entrambe, tutti e due"),
    repeat=Words(
        "ripeta, ripeti, ripetere, può ripetere, puoi ripetere, di nuovo, come, cosa,"
        "non ho capito, non ho sentito, cosa ha detto"
    ),
    goodbye=Words("arrivederci, addio, a presto, buona giornata"),
    finished=Words("è tutto, nientaltro"),
    greeting=Words("pronto, ciao, salve, buongiorno, buonasera"),
    nudge=Words(
        "ancora lì, ci sei, in linea, mi sente, mi senti, novità, come va, come procede,"
        "manca molto, quanto manca, ha finito, hai finito, aspettando"
    ),
    presence=Words("ancora lì, ci sei, in linea, mi sente, mi senti"),
    offer=Words("altro, aiutare, aiutarla, aiutarti"),
    negative=Words("no, non, mai, nessun, nessuna, fallito, rifiutato, rifiutata, negato, negata"),
    correction=Words("volevo dire, intendevo, invece, anzi, mi correggo, o meglio"),
    second_thought=Words("in realtà, veramente, scusi, scusa, aspetti, aspetta"),
    addition=Words("anche, altro, altra, e, inoltre, poi"),
    question=Words("che, cosa, qual, quale, quali, quando, dove, perché, chi, come, quanto, a che"),
    proposal=Words("che ne dice, che ne dici, e se"),
    request=Words(
        "può, puoi, potrebbe, posso, voglio, vorrei, ho bisogno, devo, ho perso, mi dica"
    ),
    common=Words(
        "il, lo, la, i, gli, le, un, una, mio, mia, mi, io, lei, questo, è, di, del, della, in, a,"
        "per, con, e, o, che, qual, come, favore, voglio, vorrei, può, sapere, ancora, no, non, sì"
    ),
)
