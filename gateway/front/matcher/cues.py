"""The words by which a turn is taken apart, per language. Patterns match folded text."""

import re
from dataclasses import dataclass

from gateway.gate.wording.types import Pattern, Patterns, word_set
from gateway.language import base_language


@dataclass(frozen=True, slots=True)
class Cues:
    joint: frozenset[str]
    """A word that may start another request."""
    restart: frozenset[str]
    """A word that ends a refusal when the recogniser wrote no comma."""
    preamble: Pattern
    """Opens a clause and asks for nothing."""
    introduction: Pattern
    """Is followed by the caller's name."""
    opener: frozenset[str]
    """A word that starts a request, and so ends a name."""
    refusal: Pattern
    """The clause says what the caller does not want."""
    denial: Pattern
    """Captures the word that the caller says is not so: "was not *stolen*"."""
    event: Pattern
    """Captures the word by which an example reports what happened: "I *lost*"."""
    back_reference: Pattern
    """The clause leans on the one before it: "and send me a new *one*"."""
    follow_up: Pattern
    """The turn leans on the one before it: "*what about* my savings"."""
    whole_request: Pattern
    """The words would be a request with no turn before them."""
    connect: Pattern
    """Asks to talk to somebody else."""
    somebody: Pattern
    alternative: str
    """The word "or"."""
    first: Pattern
    second: Pattern
    both: Pattern
    neither: Pattern


phrases = Patterns(
    want="want, wanna, need, wish, care, ask, mean",
    no_command="let, allow, know, have, remember, recogni[sz]e, understand, see, forget, i, you",
)


def _opening(expressions: str) -> Pattern:
    return Patterns(word=expressions)("^(<word>( |$))+")


ENGLISH = Cues(
    joint=word_set("and also but plus then"),
    restart=word_set("i just only instead what can"),
    preamble=_opening("""
        (hi|hello|hey)( there| (?!help)\\w+(?=$| my name))?, good (morning|afternoon|evening|day)
        yes, yeah, yep, no(?= i | my |$), ok, okay, all right, alright, well, so, oh, ah, u[hm]+
        erm?
        and, also, but, plus, then, actually, sorry, excuse me, please, great, perfect
        thanks?( you)?( so much| very much| a lot)?, how are you( doing)?( today)?$
        i (was|am) (just )?(wondering|calling)( because| if| to| about)?
    """),
    introduction=phrases("my name( is)?, this is(?= \\w+( \\w+)?($| i | and | calling))"),
    opener=word_set(
        "i my can could would will what how when where do did is please and calling we"
    ),
    refusal=phrases("""
        i (\\w+ )?(do|did) not (\\w+ly |even )?<want>(?! to (miss|be|get|lose|forget)\\b)
        i would (rather|prefer) not, i would not like, no (longer )?(need|want)
        i never (asked|wanted)
        i (am|was) not (calling|asking|interested|trying|looking|going to|here|talking)
        ^(please )?do not (?!<no_command>\\b)\\w+
        ^not (?!sure)\\w+, (is|was) not about, nothing to do with, ^(never mind|forget) \\w+
    """),
    denial=re.compile(r"\b(?:not|never) (?:been |get |got |actually |really )*(\w+)"),
    event=re.compile(r"\b(?:i|some\w+|have|was|is|been|got) (\w+(?:[^e]ed|en|ost|ot|o[kl]e))\b"),
    back_reference=phrases("""
        (?<!is )it(?! is), them, (a new|another|that|the other) one, that$
        ^(my|the|an?|from|to|into) (?!.*\\b(is|was|has|are|were|got|does|did|will|\\w+ed)\\b)
    """),
    follow_up=phrases("""
        ^and, (what|how) about, ^(no|sorry|actually|wait) (?!thank), ^(the )?same
        ^(for|in|on|from) (my|the), ^now (for|the|my)
        the other (one|\\w+$), (too|as well)$, before that, ^(when|what|who|how much) was (it|that)
    """),
    connect=phrases("""
        (speak|talk|speaking|talking) (to|with), (transfer|connect|put|pass|switch|get|send) me
        transfer (my|the|this) call, be (transferred|connected), back to
    """),
    whole_request=phrases("""
        i (?!mean|said)\\w+, (can|could|would) you
        ^(and )?(please )?(pay|send|move|book|cancel|order)
    """),
    somebody=phrases("""
        some(one|body), anyone, person, human, agent, operator, representative, manager, supervisor
        advis[eo]r, staff
    """),
    alternative="or",
    first=phrases("first, former"),
    second=phrases("second, latter, last one"),
    both=phrases("both"),
    neither=phrases("neither, none, something else"),
)

PORTUGUESE = Cues(
    joint=word_set("e tambem mas depois"),
    restart=word_set("eu so apenas quero queria preciso"),
    preamble=_opening("""
        ola, oi, alo, bom dia, boa (tarde|noite), sim, ok, bem, bom, entao, olha, ah, e, mas
        tambem, depois, por favor, desculp[ae], (muito )?obrigad[oa], tudo bem$
    """),
    introduction=phrases("(o )?meu nome (eh|e), (eu )?me chamo, chamo me, aqui (eh|fala)"),
    opener=word_set("eu e meu minha quero queria preciso gostaria pode qual quanto como perdi"),
    refusal=phrases("""
        nao (quero|queria|preciso|desejo|pedi|gostaria|vou|estou ligando|eh sobre|me interessa)
        ^nao (envie|mande|pague|bloqueie|cancele|faca|transfira)
    """),
    denial=re.compile(r"\b(?:nao|nunca) (?:foi |esta |me |o |a )*(\w+)"),
    event=re.compile(r"\b(\w+(?:ad[oa]|id[oa]|ei|di|aram))\b"),
    back_reference=phrases("ele, ela, (um novo|uma nova|outro|outra)$, l[oa]$"),
    follow_up=phrases("^e, ^nao (?!obrigad), quanto a, ^o mesmo, tambem$"),
    connect=phrases("falar com, me (transfira|transfere|passe|passa), transferir me"),
    whole_request=phrases("quero, queria, preciso, gostaria, perdi, pode"),
    somebody=phrases("alguem, pessoa, humano, atendente, operadora?, gerente"),
    alternative="ou",
    first=phrases("primeir[oa]"),
    second=phrases("segund[oa], ultim[oa]"),
    both=phrases("amb[oa]s, os dois, as duas"),
    neither=phrases("nenhuma?, outra coisa"),
)

ITALIAN = Cues(
    joint=word_set("e ed anche ma poi inoltre"),
    restart=word_set("io solo voglio vorrei"),
    preamble=_opening("""
        ciao, salve, pronto, buongiorno, buonasera, si(?=$| vorrei), ok, allora, dunque, senta, ah
        ed?, ma, anche, poi, inoltre, per favore, scusi, grazie( mille)?
    """),
    introduction=phrases("mi chiamo, il mio nome (eh|e)"),
    opener=word_set("io e ho vorrei voglio devo puo posso qual quale quanto come mi la il"),
    refusal=phrases("""
        non (voglio|vorrei|desidero|mi serve|mi interessa|ho bisogno|ho chiesto|chiamo per)
        ^non (\\w+(are|ire|ere)|invii|mandi|paghi|blocchi), non si tratta
    """),
    denial=re.compile(r"\b(?:non|mai) (?:ho |eh |stat[oa] |mi |l |hanno )*(\w+)"),
    event=re.compile(r"\b(?:ho|hanno|stat[oa]|eh) (\w+[ts][oa])\b"),
    back_reference=phrases("\\w+rl[oaie], (un nuovo|una nuova|un altr[oa])$"),
    follow_up=phrases("^ed?, ^no (?!grazie), per quanto riguarda, ^lo stesso, ^anche, invece$"),
    connect=phrases("parlare con, mi (passi|passa|trasferisca), passarmi"),
    whole_request=phrases("voglio, vorrei, devo, ho \\w+, puo"),
    somebody=phrases("qualcuno, persona, umano, operat\\w+, responsabile"),
    alternative="o",
    first=phrases("prim[oa]"),
    second=phrases("second[oa], ultim[oa]"),
    both=phrases("entramb[ie], tutt[ie] e due"),
    neither=phrases("nessun[oa]?, (qualcos|un) altr[oa]"),
)

SPANISH = Cues(
    joint=word_set("y tambien pero ademas luego"),
    restart=word_set("yo solo sino quiero quisiera necesito"),
    preamble=_opening("""
        hola, buenas( tardes| noches)?, buenos dias, si(?=$| quiero), ok, vale, bueno, pues, mire
        oiga, ah, y, pero, tambien, ademas, luego, por favor, perdone?, (muchas )?gracias
    """),
    introduction=phrases("me llamo, mi nombre es, le habla"),
    opener=word_set("yo y mi quiero quisiera necesito puede puedo cual cuanto como he perdi me"),
    refusal=phrases("""
        no (quiero|quisiera|necesito|deseo|pedi|he pedido|voy a|llamo por|me interesa|se trata)
        ^no (envie|mande|pague|bloquee|cancele|haga|transfiera)
    """),
    denial=re.compile(r"\b(?:no|nunca) (?:he |ha |han |sido |fue |esta |me |la |lo )*(\w+)"),
    event=re.compile(r"\b(\w+(?:ad[oa]|id[oa]|di|aron))\b"),
    back_reference=phrases("\\w+rl[oa]s?, (uno nuevo|una nueva|otro|otra)$"),
    follow_up=phrases("^y, ^no (?!gracias), que hay de, ^lo mismo, tambien$"),
    connect=phrases("hablar con, pase?me, pasame, transfierame, comuniqueme, me (pasa|comunica)"),
    whole_request=phrases("quiero, quisiera, necesito, perdi, puede"),
    somebody=phrases("alguien, persona, humano, agente, operadora?, encargad[oa]"),
    alternative="o",
    first=phrases("primer[oa]?"),
    second=phrases("segund[oa], ultim[oa]"),
    both=phrases("amb[oa]s, l[oa]s dos"),
    neither=phrases("ningun[oa]?, otra cosa"),
)


def cues_for(language: str) -> Cues:
    built_in = {"pt": PORTUGUESE, "it": ITALIAN, "es": SPANISH}
    return built_in.get(base_language(language), ENGLISH)
