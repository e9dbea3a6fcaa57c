"""Italian. Folding turns `è` into `eh`, and `l'ho` into `l ho`."""

from gateway.gate.wording.types import Patterns, Wording, word_set

phrases = Patterns(
    adverbs=r"((\w+mente|gia|solo|ora|adesso|ancora|anche|subito|appena|stat[oaie]) ){0,3}",
    moment="moment(o|i|ino), second[oi], minut[oi], istant[ei], attim(o|ino), po",
    span="(un|qualche|alcuni|pochi|un altro) <moment>",
    work="""
        verific, controll, consult, cerc, elabor, lavor, guard, recuper, acced, conferm, caric
        prov, occup, gest, process, esamin, analizz
    """,
    working=r"<work>\w*ndo",
    be="eh, sono, risulta, risultano, resta, rimane, era, viene",
    past=r"""
        (?!preoccupat|situat|chiamat|gratuit)\w{2,}[aiu]t[oaie], fatt[oa], risolt[oa], emess[oa]
    """,
    heard="capito, sentito, detto, chiesto, pensato, sbagliato",
    job="""
        risultat[oi], richiesta, ricerca, attivita, sistema, specialista, processo, elaborazione
        operazione, server, (la|una) verifica, il controllo, risposta, esito, riscontro
    """,
    news="notizi[ae], novita, informazion[ei], rispost[ae], risultat[oi], aggiornament[oi], esito",
    result="(complet|conferm|pag|prenot|fiss|annull|blocc|invi)at[oaie]",
    handed="(inoltr|avvi|gir|pass)at[oa], richiesto, trasmess[oa]",
)

WORDING = Wording(
    filler=word_set("""
        il lo la l i gli le un una di del della dei in nel nella a al alla alle da dal per con su
        sul e ed o ma che se io lei tu questo questa suo sua suoi tuo tua mio mia mi ti ci si eh
        sono sta sto stato stata essere ho ha hanno c non no gia ancora ora adesso anche molto qual
        quale come quando dove voglio vorrei puo posso favore signore signora detto attuale
    """),
    negation=phrases("non, mai, niente, nulla, nessun[oa]?, senza"),
    joint=phrases("(e|ma|perche)(?= (io|il|la|le|ti|ho|non|sto|ora|eh) )"),
    courtesy=phrases("""
        certo, certamente, ok, va bene, d accordo, (ho )?capito, perfetto, nessun problema, bene
        benissimo, senz altro, volentieri, per favore, allora, ricevuto, posso aiutar(la|ti)
    """),
    presence=phrases("(si )?(ci sono|sono (ancora |sempre )?(qui|in linea))( ancora)?, si, eccomi"),
    yes_or_no=phrases("(si|no)( esatto)?"),
    promise=phrases(r"""
        (mi (faccia|lasci|permetta di)|fammi|lasciami|vado a|provo a) (?!spiegar|ripeter)\w+re
        (sto|stiamo) <adverbs><working>, ^<working>, me ne occupo, ^(subito|vediamo)( subito)?$
        ^((ora|adesso|lo|la|le) )*(controllo|verifico|guardo|cerco|provvedo|controllero)
        ^((solo|attenda|aspetti|aspetta|per favore|mi dia|dammi) )*<span>($| per| mentre| che| solo)
        (attenda|attendi|aspetti|attendere)($| <span>| in linea| mentre| prego), rest[ia] in linea
    """),
    condition=phrases("""
        (se|quando|appena) (lei|mi|vuole|desidera|conferma), ^(per favore )?(mi dica|dimmi|confermi)
    """),
    supposition=phrases("se, nel caso, qualora"),
    machinery=phrases(r"""
        chiamata (di|a|alla|allo) (funzione|strumento|api), json, sotto ?agente, subagente
        back ?end
        (chiam|invoc|esegu)\w+ (la|lo|il) (\w+ )?(strumento|funzione|tool), (uso|usero) lo strumento
        (lo strumento|la funzione|il tool) ~ (restitu|rispo|esecu)\w+, asincron\w+
    """),
    reasoning=phrases(r"^(\w+ ){0,2}l utente (vuole|chiede|sta|ha|dice)"),
    waiting=phrases(r"""
        (sto|stiamo|ancora|sono|siamo|resto) <adverbs>(aspettando|attendendo|in attesa)(?! di conf)
        ^in attesa, mentre (aspettiamo|attendiamo), (terro|tengo) (aggiornat|informat)[oa]
        (appena|quando) (l[oae]? )?(ho|avro|ricevo|so|sapro|abbiamo|ricevero)
        (faccio sapere|faro sapere|avviso|avvisero|aggiorno|diro) ~ (appena|quando|a breve|presto)
        non (l )?(ho|abbiamo|so) ancora, ancora (nessun[oa]?|niente|nulla), ^in (sospeso|corso)$
    """),
    work=phrases(
        "<job>, informazion[ei], dati, dettagli, team, collega, agente, strumento, reparto"
    ),
    unfinished=phrases(r"""
        pendente, in (sospeso|corso|attesa|elaborazione|lavorazione|esecuzione|coda|background)
        (sta|stanno) <adverbs><working>, non ~ ancora, in (arrivo|viaggio), a (breve|momenti)
        (tra|fra|in) (<span>|poco), quasi (pront\w+|finit\w+|fatto), ci siamo quasi, presto
        (vuole|vorra|richied\w+|impieg\w+) (ancora )?(<span>|piu|tempo)
        (appena|quando) ~ (pront|arriv|termin|disponibil)\w+, (ho|abbiamo|stat[oa]) <handed>
    """),
    delay=phrases(r"""
        <job>, <handed>, pazienza, frattempo, intanto, <working>, manca poco, non ~ ancora, l attesa
        (senza|nessun[oa]?|non ~ (sono|ho|abbiamo)) (\w+ )?<news>, non (eh arrivat[oa]|ha risposto)
        in (corso|elaborazione|lavorazione)
    """),
    hint=phrases(r"""
        ancora, attesa, (aspett|attend)\w+, ritardo, lent[oa], mentre, finora, <span>
        (per|al) (ora|il momento|momento)
    """),
    vague=phrases(r"""
        \w+mente, qualcosa, niente, nulla, piu, poco, solo, quasi, oggi, tempo, solito, previsto
        sembra, tutto
        (dov|dobb|scus|potr|vorr|vuol|voler|serv|arriv|avr|sar|sap|dir|dic|pront|manc)\w+
    """),
    addressed=phrases("""
        (lei |^)puoi?(?! volerci| richiedere), (?<!non )posso, ^a presto, spero, di solito
        normalmente, non esiti, (se|quando) (lei|ha bisogno|vuole), sono (ancora )?qui
    """),
    done=phrases(r"""
        ^((ecco|eh|tutto|gia) )*(fatto|risolto)$, tutto (a posto|fatto), ^arriva (oggi|domani)
        ^(\w+ ){0,2}<result>($| per| ora), (eh|sono) (gia )?in (arrivo|viaggio)
        (ho|abbiamo) <adverbs>(?!<heard>)<past>, con successo, (buon|cattiv|brutt)[ae] notizi[ae]
        a buon fine, riceverai? (il|la|un|una)
    """),
    status=phrases("""
        <be> <adverbs>(<past>|in sospeso|pront[oa]|disponibile|attiv[oa]|in regola|in rosso)
        in (arrivo|viaggio), arrivera, (sara|verra) <past>
    """),
    assertion=phrases(r"""
        ^(\w+ ){0,2}(il|lo|la|l|i|le|una? nuov[oa]) (\w+ ){1,6}?(<be>|ha|sta|ammonta|\w+ra)
        ^(lei )?(non )?(ha|hai|deve)(?! bisogno| ragione), ^(non )?(c eh|ci sono \w+|abbiamo)
        sembra che, ^\w+ <past>$
    """),
    possession=phrases("(il|la|i|le) [st]u(o|a|oi|e)"),
    pronoun=phrases("^((questo|tutto|gia|non|si|e) )*(eh|risulta|resta|arrivera|sara)"),
    unasserted=phrases("""
        se, quando, non appena, mi (di)?spiace, capisco, spero, puoi?, posso, ha detto, di solito
        normalmente, per favore, grazie, come, quale?
    """),
    not_a_fact=phrases("""
        mi[oa], se, mai, dire, dica, menzionare, evita, voglio, vorrei, devo
        ^(quale?|quando|quanto|dove|come)
    """),
)
