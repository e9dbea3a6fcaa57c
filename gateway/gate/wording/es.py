"""Spanish."""

from gateway.gate.wording.types import Patterns, Wording, word_set

phrases = Patterns(
    adverbs=r"((\w+mente|ya|solo|ahora|todavia|aun|tambien|le|te|lo|la|se) ){0,3}",
    moment="moment(o|ito|ico), segund(os?|ito), minut(os?|ito), instantes?, poco, rato",
    span="(un|unos|algunos|otro|pocos) <moment>",
    work="""
        verifi, consult, compr(o|ue)b, revis, busc, proces, trabaj, mir, cheque, localiz, acced
        confirm, gestion, tramit, carg, obten, intent, averigu, investig
    """,
    working=r"<work>\w*ndo(l[oa])?, viendo, en ello",
    talking="repetir, explicar, hablar, decir, necesitar, ayudar, quedar, ser, estar, saber",
    be="fue, fueron, esta, estan, quedo, queda, es, son, han? (sido|quedado), se han?, sigue",
    past=r"(?!encantad|preocupad|cerrad|ubicad|llamad)\w{2,}[ai]d[oa]s?, hech[oa]s?, resuelt[oa]",
    heard="entendido, oido, escuchado, dicho, comprendido, preguntado, estado, sido",
    job="""
        resultados?, solicitud, peticion, busqueda, tarea, sistema, especialista, proceso, consulta
        operacion, servidor, verificacion, comprobacion, respuesta, gestion, tramite
    """,
    news="noticias?, novedad(es)?, informacion, respuesta, resultados?, actualizacion",
    result="(complet|confirm|pag|reserv|program|cancel|bloque|envi)ad[oa]s?",
    handed="(remit|deriv|inici|traslad|solicit|pas)(ad|id)[oa]",
)

WORDING = Wording(
    filler=word_set("""
        el la los las un una de del en a al para por con y o pero que se si yo usted tu eso esto
        este ese esa su sus tus mi mis me te le lo es son fue esta estan estoy ser sido ha han he
        hay tiene tengo no ya todavia aun ahora tambien muy cual como cuando donde quiero necesito
        puede puedo favor senor senora dije actual
    """),
    negation=phrases(r"no(?= \w), nunca, nada, ningun[oa]?, sin"),
    joint=phrases("(y|pero|porque)(?= (yo|el|la|su|tu|ya|voy|todavia|aun|no|estoy|le|te) )"),
    courtesy=phrases("""
        claro( que si)?, vale, ok, de acuerdo, entendido, entiendo, perfecto, por supuesto, bueno
        (muy |esta )?bien, sin problemas?, desde luego, como no, con (mucho )?gusto, por favor
        puedo ayudar(le|te)( con eso)?
    """),
    presence=phrases("(si )?(todavia |aun )?(estoy|sigo) (aqui|en linea), aqui (estoy|sigo), si"),
    yes_or_no=phrases("(si|no)( asi es)?"),
    promise=phrases(r"""
        (voy a|vamos a|deja?e?me|permit[ae]me) <adverbs>(?!<talking>)\w+[aei]r(l[oae]|sel[oa])?
        (estoy|estamos|sigo) <adverbs><working>, ^<working>, dej[ae]me que, ^(enseguida|a ver)$
        ^((solo|espere|espera|por favor|d[ae]me) )*<span>( por favor)?($| mientras| que)
        (espere|espera|aguarde)($| <span>| en linea| mientras| por favor), no (se retire|cuelgue)
        (lo|la|ahora|enseguida|mismo) (compruebo|reviso|miro|consulto|verifico|busco)
    """),
    condition=phrases("""
        (si|cuando|en cuanto|una vez que) (usted|me|quiere|desea|confirme)
        ^(por favor )?(digame|dime|indiqueme|confirme)
    """),
    supposition=phrases("si (usted|me|quiere|desea|necesita|ve|tiene|encuentra|lo|no), en caso"),
    machinery=phrases(r"""
        llamada (a|de)( la)? (funcion|herramienta|api), json, subagente, back ?end, asincron\w+
        (llam|invoc|ejecut)\w+ (a )?la (\w+ )?(herramienta|funcion|api), a usar la herramienta
        la (herramienta|funcion) ~ (devol|devuel|respond|ejecu)\w+, prompt del sistema
    """),
    reasoning=phrases(r"^(\w+ ){0,2}el usuario (quiere|pide|pregunt\w+|esta|dijo|ha|necesita)"),
    waiting=phrases(r"""
        (estoy|estamos|todavia|aun|sigo|seguimos|quedo) <adverbs>(esperando|a la espera)
        ^esperando, mientras esperamos, mantendre ~ (informad[oa]|al tanto)
        (en cuanto|tan pronto como|cuando|apenas) (l[oa]s? )?(tenga(mos)?|sepa|reciba|obtenga)
        (aviso|avisare|informo|informare|digo|dire) ~ (en cuanto|tan pronto|cuando|en breve)
        (todavia|aun) no (l[oa] )?(tengo|tenemos|he recibido|se$), sin <news>
        ^(pendiente|procesando)$
    """),
    work=phrases("<job>, informacion, datos, detalles, equipo, agente, herramienta, departamento"),
    unfinished=phrases(r"""
        pendientes?, en (curso|proceso|progreso|marcha|tramite|espera|breve|segundo plano|cola)
        siendo <past>, (esta|estan|sigue) <adverbs><working>, (todavia|aun) no, (en|de) camino
        (en|dentro de) (<span>|segundos|poco), casi (esta|list[oa]), esperando, pronto, enseguida
        (tard|llev|tom)\w+ (<span>|mas|algo), (en cuanto|cuando) ~ (list|lleg|termin)\w+
        (he|hemos|sido|ha) <handed>
    """),
    delay=phrases(r"""
        <job>, <handed>, paciencia, mientras tanto, en cualquier momento, <working>, falta poco
        (sin|ningun[oa]?|no ~ (hay|tengo|tenemos)) (\w+ )?<news>, (todavia|aun) no
        la (espera|demora), no han? (llegado|respondido|terminado|contestado), por esperar
        en (curso|proceso|marcha)
    """),
    hint=phrases(r"""
        todavia, aun, esperar?, (demor|tard)(a|ar|ando|ara), lent[oa], mientras, hasta ahora, <span>
        (por|de) (ahora|el momento|momento)
    """),
    vague=phrases(r"""
        \w+mente, algo, nada, mas, poco, solo, casi, hoy, tiempo, normal, habitual, parece, va
        falta, (sig|llev|ten|dig|dir|lleg|deber|est|qued|sab|list)\w+, que, nos
    """),
    addressed=phrases("""
        (usted |^)puedes?(?! tardar| llevar), (?<!no )puedo, hasta (pronto|luego), espero que
        normalmente, generalmente, no dude, (si|cuando) (usted|necesita|quiera), (estoy|sigo) aqui
    """),
    done=phrases(r"""
        ^((ya|esta|todo|quedo) )*(listo|hecho|resuelto)$, ^ya esta$, ^llega (hoy|manana)
        ^(\w+ ){0,2}<result>($| para| ya), (esta|estan|va) (en|de) camino
        todo (listo|resuelto|en orden), (he|hemos) (?!<heard>)<past>, acabo de, con exito
        (buenas?|malas?) noticias?, recibiras? (el|la|un|una|su|tu)
        (l[oa]|ya) (envie|bloquee|pague)
    """),
    status=phrases(r"""
        <be> <adverbs>(<past>|pendiente|list[oa]|disponible|activ[oa]|al dia), (en|de) camino
        han? <past>, se (\w+ )?\w{3,}o(?=$| con| correct| ayer), fallo, llego, llegara, sera <past>
    """),
    assertion=phrases(r"""
        ^(\w+ ){0,2}(el|la|los|las|sus?|tus?) (\w+ ){1,6}?(<be>|tiene|han?|va|se|\w+ra|fallo|llego)
        ^(usted )?(no )?(tienes?|debes?)(?! que), ^(no )?(hay|tenemos), parece que, ^\w+ <past>$
    """),
    possession=phrases("sus?, tus?"),
    pronoun=phrases("^((eso|todo|ya|todavia|aun|no|si|y) )*(<be>|va|llego|llegara|ha)"),
    unasserted=phrases("""
        (?<=. )si, cuando, en cuanto, (siento|lamento)( mucho)?, entiendo, espero, puedes?, puedo
        dijo, normalmente, generalmente, por favor, gracias, voy, como, cual
    """),
    not_a_fact=phrases("""
        mis?, si, nunca, digas?, menciones?, evit[ae], quiero, quisiera, necesito
        ^(cual|cuando|cuanto|donde|como)
    """),
)
