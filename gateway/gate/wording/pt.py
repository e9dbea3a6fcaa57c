"""Portuguese. Folding turns `é` into `eh`, and `está` into `esta`."""

from gateway.gate.wording.types import Patterns, Wording, word_set

phrases = Patterns(
    adverbs=r"((\w+mente|ja|so|agora|ainda|tambem|lhe|te|me|o|a) ){0,3}",
    moment=r"momento, momentinho, segund(os?|inho), minut(os?|inho), instant(es?|inho), pouco",
    span=r"(um|uns|alguns|mais um|poucos) <moment>",
    work="""
        verifi, consult, chec, confer, busc, procur, process, analis, pesquis, trabalh, trat, olh
        localiz, acess, confirm, resolv, cuid, carreg, obt, tent, providenci
    """,
    working=r"<work>\w*ndo, vendo, a <work>\w*r, a ver",
    talking="""
        repetir, explicar, falar, dizer, precisar, ajudar, ficar, ser, estar, saber, pedir que
    """,
    be="foi, foram, esta, estao, ficou, ficaram, eh, sao, tem sido, encontra se, continua, segue",
    past=r"(?!obrigad|preocupad|fechad|localizad|chamad)\w{2,}[ai]d[oa]s?, pag[oa]s?, feit[oa]s?",
    did=r"""
        (envi|bloque|cancel|pag|agend|marc|reserv|encontr|ach|efetu|realiz|atualiz|confirm)u?ei
        verifiquei, transferi, fiz, emiti, resolvi, conclui, pedi, consegui, troquei
    """,
    job="""
        resultados?, solicitacao, requisicao, busca, pesquisa, tarefa, sistema, especialista
        processo, processamento, operacao, servidor, retorno, verificacao, resposta
    """,
    news="noticias?, novidades?, informac(ao|oes), resposta, resultados?, retorno, atualizacao",
    result="(resolvi|conclui|confirma|agenda|marca|reserva|cancela|bloquea|envia)d[oa]s?, pago",
    handed=r"(encaminh|submet|inici|repass|solicit)(ei|i|amos|ad[oa]|id[oa])",
)

WORDING = Wording(
    filler=word_set("""
        o a os as um uma de do da dos das em no na nos nas ao aos para por pelo pela com e ou mas
        que se eu voce nos ele ela isso isto este esse essa seu sua seus suas meu minha me te lhe
        eh sao foi foram esta estao estou ser sido tem tenho ha nao sim ja ainda agora tambem muito
        qual como quando onde quero preciso pode posso favor senhor senhora disse atual
    """),
    negation=phrases(r"nao(?= \w), nunca, nada, nenhuma?, sem"),
    joint=phrases("(e|mas|porque)(?= (eu|o|a|seu|sua|ele|ela|ja|vou|ainda|nao|estou) )"),
    courtesy=phrases("""
        claro( que sim)?, certo, ok, ta( bom| bem)?, esta bem, tudo bem, entendi(do)?, perfeito
        com certeza, sem problemas?, combinado, pois nao, por favor, otimo, bem, bom, certamente
        posso ajudar( com isso)?, beleza
    """),
    presence=phrases("(sim )?(ainda )?(estou|continuo|sigo) (aqui|na linha|(te )?ouvindo), sim"),
    yes_or_no=phrases("(sim|nao)( (foi|esta|tem))?"),
    promise=phrases(r"""
        (vou|irei|vamos|deix[ae]( me| eu)?|permita me) <adverbs>(?!<talking>\b)\w+[aei]r?(?<=r)
        (estou|estamos) <adverbs><working>, ^<working>, ^ja (vejo|verifico|volto), deixa comigo
        ^((so|apenas|aguarde|espere|por favor|me de|de me) )*<span>( por favor)?($| enquanto| que)
        (aguarde|espere|aguarda|espera)($| <span>| na linha| enquanto| por favor| so), ^e pra ja
    """),
    condition=phrases("""
        (se|quando|assim que|depois que) (voce|o senhor|a senhora|me|quiser|confirmar)
        ^(por favor )?(me )?(diga|informe|confirme|envie)
    """),
    supposition=phrases("se, caso"),
    machinery=phrases(r"""
        chamada (de|da) (funcao|ferramenta|api), json, subagente, back ?end, assincron\w+
        (cham|invoc|execut)\w+ a (\w+ )?(ferramenta|funcao|api), (vou|irei) usar a ferramenta
        a (ferramenta|funcao) ~ (retorn|respond|execu|devolv)\w+, prompt do sistema
    """),
    reasoning=phrases(r"^(\w+ ){0,2}o (usuario|utilizador) (quer|pediu|pergunt\w+|esta|disse)"),
    waiting=phrases(r"""
        (estou|estamos|ainda|continuo|sigo) <adverbs>(aguardando|esperando|a aguardar|a espera)
        ^aguardando, enquanto (aguardamos|esperamos), (manter|mantenho)\w* ~ informad[oa]
        (assim que|logo que|quando) (eu )?(tiver|souber|receber|obtiver|tivermos)
        (aviso|avisarei|informo|informarei|digo|retorno) ~ (assim que|logo que|quando|em breve)
        ainda nao (tenho|temos|recebi|obtive|sei), (ainda )?sem <news>, ^(pendente|processando)$
    """),
    work=phrases("<job>, informac(ao|oes), dados, detalhes, equip[ea], agente, ferramenta, setor"),
    unfinished=phrases(r"""
        pendentes?, em (andamento|curso|processamento|analise|execucao|espera|breve|segundo plano)
        (sendo|a ser) <past>, (esta|estao) <adverbs><working>, ainda nao, a caminho, na fila
        (em|dentro de|daqui a) (<span>|instantes|segundos|pouco), quase (la|pront\w+), aguard\w+
        (demor|lev)\w+ (<span>|mais|algum), (assim que|logo que) ~ (pront|cheg|termin|conclu)\w+
        (foi|ja) <handed>
    """),
    delay=phrases(r"""
        <job>, <handed>, paciencia, enquanto isso, a qualquer momento, <working>, ja ja, falta pouco
        (sem|nenhuma?|nao ~ (ha|tenho|temos)) (\w+ )?<news>, nao (chegou|voltou|respondeu)
        ainda nao, (a|pela) (espera|demora), por (esperar|aguardar)
        em (andamento|processamento|analise)
    """),
    hint=phrases(r"""
        ainda, esper(a|ando|ar), demor\w+, lent[oa], enquanto, logo, ate agora, por (ora|agora)
        <span>, carregando, rodando
    """),
    vague=phrases(r"""
        \w+mente, algo, nada, mais, pouco, so, quase, hoje, tempo, normal, parece, vai, vamos, falta
        (dev|lev|ter|dig|cheg|est|fic|sab|pront|continu|precis)\w+, tudo
    """),
    addressed=phrases("""
        (voce |senhora? |^)pode(?! demorar| levar), (?<!nao )posso, ate (logo|breve), espero que
        normalmente, geralmente, fique a vontade, (se|quando) (voce|precisar|quiser), estou aqui
    """),
    done=phrases(r"""
        ^((ja|esta|tudo|foi) )*(pront(o|inho)|feito)$, ^(\w+ ){0,2}<result>($| para| agora)
        (esta|estao|vai) a caminho, ^chega (hoje|amanha)
        tudo (certo|resolvido|pronto), <did>, acabei de, com sucesso, (boas?|ma) noticias?
        deu (tudo )?certo, (vai receber|recebera) (o|a|um|uma|seu|sua)
    """),
    status=phrases("""
        <be> <adverbs>(<past>|pendente|pront[oa]|disponivel|ativ[oa]|negativ[oa]|em dia), a caminho
        passou, caiu, falhou, chegou, (vai|deve) chegar, chegara?, sera (enviad|entreg)\\w+
    """),
    assertion=phrases(r"""
        ^(\w+ ){0,2}(o|a|os|as|seus?|suas?|um novo) (\w+ ){1,6}?(<be>|tem|vai|sera|\w+(ou|iu)|chega)
        ^(voce |o senhor |a senhora )(\w+ )?(tem|possui|deve), ^(nao )?(ha|temos), parece que
        ^\w+ <past>$
    """),
    possession=phrases("(o |a )?(seu|sua)"),
    pronoun=phrases("^((ele|ela|isso|tudo|ja|ainda|nao|sim|e) )*(<be>|vai|deve|passou|chegou)"),
    unasserted=phrases("""
        (?<!encontra )se, caso, quando, assim que, (sinto|lamento)( muito)?, entendo, espero, pode
        posso, disse, normalmente, geralmente, por favor, obrigad[oa], vou, como, qual
    """),
    not_a_fact=phrases("""
        meu, minha, se, nunca, diga, mencione, evite, quero, queria, gostaria, preciso
        ^(qual|quando|quanto|onde|como|sera)
    """),
)
