from gateway.language.lexicon import Lexicon, Words

LEXICON = Lexicon(
    filler=Words("ah, oh, eh, em, bueno, pues, por favor, perdón, perdone, ok, oiga, entonces"),
    politeness=Words("puede, puedes, podría, me lo"),
    backchannel=Words(
        "ok, vale, sí, ajá, mm, mhm, ah, ya, claro, bien, muy bien, bueno, de acuerdo, entiendo,"
        "ya veo, perfecto, genial"
    ),
    yes=Words(
        "sí, claro, vale, correcto, confirmo, adelante, de acuerdo, por supuesto, eso es, exacto,"
        "hágalo, hazlo, dale, ok, está bien"
    ),
    no=Words("no"),
    thanks=Words("gracias, muchas gracias, mil gracias"),
    stop=Words("pare, para, basta, alto, silencio, cállate, suficiente, ya lo sé"),
    wait=Words("espere, espera, un momento, un segundo, un minuto, a ver"),
    cancel=Words("déjelo, déjalo, olvídelo, olvídalo, no importa, da igual, cambié de idea"),
    undo=Words(
        "cancela, cancele, cancelar, cancélelo, cancélalo, pare, para, no hace falta, no lo haga,"
        "no lo hagas, no lo quiero"
    ),
    indifference=Words("no hace falta"),
    pronoun=Words("eso, esto, lo, la solicitud, ya, todo, ambos"),
    again=Words("otra vez, de nuevo, otro, otra, uno más, una más"),
    everything=Words("todo, ambos, los dos, las dos"),
    repeat=Words(
        "repita, repite, repítalo, repetir, repetirlo, puede repetir, otra vez, de nuevo, cómo,"
        "qué, no entendí, no le oí, qué dijo, qué ha dicho"
    ),
    goodbye=Words("adiós, hasta luego, chao"),
    finished=Words("eso es todo, nada más"),
    greeting=Words("hola, aló, buenos días, buenas tardes, buenas noches, buenas"),
    nudge=Words(
        "sigue ahí, sigues ahí, está ahí, estás ahí, me oye, me escucha, alguna novedad, cómo va,"
        "falta mucho, va a tardar, tardando, ya terminó, esperando"
    ),
    presence=Words("sigue ahí, sigues ahí, está ahí, estás ahí, me oye, me escucha"),
    offer=Words("algo más, otra cosa, ayudar, ayudarle, ayudarte"),
    negative=Words("no, nunca, ningún, ninguna, falló, rechazado, rechazada, denegado, denegada"),
    correction=Words("quise decir, quería decir, quiero decir, en vez, en lugar, mejor dicho"),
    second_thought=Words("en realidad, perdón, perdone, espere, espera, mejor"),
    addition=Words("también, otro, otra, y, además, después"),
    question=Words("qué, cuál, cuáles, cuándo, dónde, por qué, quién, cómo, cuánto, a qué"),
    proposal=Words("qué tal, y si"),
    request=Words("puede, podría, puedo, quiero, quisiera, necesito, perdí, he perdido, dígame"),
    common=Words(
        "el, la, los, las, un, una, mi, me, yo, usted, eso, es, está, de, del, en, a, al, para,"
        "por, con, y, o, que, cuál, cómo, favor, quiero, necesito, puede, saber, todavía, no, sí"
    ),
)
