from gateway.language.lexicon import Lexicon, Words

LEXICON = Lexicon(
    filler=Words("ah, oh, hum, ahn, bem, bom, então, por favor, só, desculpe, desculpa, ok, olha"),
    politeness=Words("pode, podia, poderia, você pode"),
    backchannel=Words(
        "ok, tá, tá bom, tá bem, está bem, certo, sim, aham, uhum, hum, hm, ah, sei, entendi,"
        "claro, pois, beleza, ótimo, legal, isso, tudo bem"
    ),
    yes=Words(
        "sim, claro, isso, isso mesmo, certo, correto, confirmo, pode, pode ser, pode fazer,"
        "com certeza, ok, tá bom, está bem, exato, quero"
    ),
    no=Words("não"),
    thanks=Words("obrigado, obrigada, muito obrigado, muito obrigada, valeu"),
    stop=Words("pare, para, pode parar, chega, basta, silêncio, já sei, já entendi"),
    wait=Words("espere, espera, peraí, um momento, um segundo, um minuto, deixa eu ver"),
    cancel=Words(
        "deixa pra lá, deixa para lá, deixe estar, deixa estar, esquece isso, esqueça isso,"
        "desisto, mudei de ideia"
    ),
    undo=Words(
        "cancela, cancele, cancelar, pare, para, esquece, esqueça, não precisa, não faça,não quero"
    ),
    indifference=Words("não precisa"),
    pronoun=Words("isso, isto, o pedido, mais, tudo, os dois"),
    again=Words("de novo, outra vez, novamente, outro, outra, mais um, mais uma"),
    everything=Words("tudo, os dois, as duas, ambos"),
    repeat=Words(
        "repita, repete, repetir, pode repetir, de novo, outra vez, como, o quê, não entendi,"
        "não ouvi, o que disse"
    ),
    goodbye=Words("tchau, adeus, até logo, até mais"),
    finished=Words("é só isso, era só isso, só isso, mais nada"),
    greeting=Words("alô, olá, oi, bom dia, boa tarde, boa noite"),
    nudge=Words(
        "está aí, tá aí, me ouvindo, alguma novidade, vai demorar, demorando, falta muito,"
        "já terminou, conseguiu, como está indo, esperando"
    ),
    presence=Words("está aí, tá aí, me ouvindo"),
    offer=Words("mais alguma coisa, algo mais, ajudar"),
    negative=Words("não, nunca, nenhum, nenhuma, falhou, recusado, recusada, negado, negada"),
    correction=Words("quis dizer, quer dizer, em vez, ao invés, corrigindo, ou melhor"),
    second_thought=Words("na verdade, aliás, desculpe, desculpa, espera, afinal"),
    addition=Words("também, outro, outra, e, além disso, depois"),
    question=Words("o que, que, qual, quais, quando, onde, por que, quem, como, quanto, a que"),
    proposal=Words("que tal, e se"),
    request=Words("pode, poderia, posso, quero, queria, preciso, gostaria, perdi"),
    common=Words(
        "o, a, os, as, um, uma, meu, minha, me, eu, você, isso, é, está, de, do, da, em, no, na,"
        "para, por, com, e, ou, que, qual, como, favor, quero, preciso, pode, saber, não, sim"
    ),
)
