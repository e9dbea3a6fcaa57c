"""The classes of words that the English patterns are made of."""

from gateway.gate.wording.types import Patterns

phrases = Patterns(
    adverbs=r"((\w+ly|just|now|still|also|first|already|then|go ahead and|right now) ){0,3}",
    moment="moments?, seconds?, secs?, minutes?, mins?, bit, while, tick, jiffy, instant",
    span=r"(one|1|a|another|a few|a couple( of)?|two|a little) (\w+ )?<moment>",
    work_verb="""
        check, look, pull, verify, find, see, get, fetch, retrieve, search, access, review, consult
        contact, process, send, transfer, ask, confirm
    """,
    working="""
        checking, looking, working, pulling, fetching, retrieving, getting, searching, finding
        verifying, reviewing, processing, accessing, gathering, bringing, loading, confirming
        investigating, trying, handling, taking care, sorting, arranging, calculating, contacting
        reaching, consulting, asking, attempting, running, preparing, transferring, connecting
        sending, blocking, ordering, booking, cancell?ing, updating, setting, putting, querying
        on it, in the process, digging, chasing, locating, tracking
    """,
    talking="""
        know, be, need, have to, explain, repeat, say, tell, clarify, rephrase, stay, remain, not
        never, ask you, leave, let, keep, remember, speak, talk, slow, help, assist, do my best
        see you, try to (help|explain|speak|be|clarify), make sure to (keep|be|speak), try my best
        make a note, note, summari[sz]e, recap, read, spell, introduce, give you, admit, miss
        start over, wait, take that as, use, hope, call you, answer, stop, bear, take your word
        put (it|that) (another|this|simply|\\w+ly), (walk|take|guide) you through
        (go|run) (through|over) (the options|that again), pass on
    """,
    past=r"""
        \w{2,}[^e\W]ed, sent, paid, made, done, found, set, put, frozen, froze, taken, took, given
        gone, withdrawn, bought, sold, held, spent, got, dealt, reset
    """,
    be=r"is, are, was, were, (has|have|had) (\w+ )?been, got",
    mood="""
        (much )?appreciated, noted, understood, welcomed, pleased, delighted, excited, worried
        concerned, frustrated, interested, confused, tired, stressed, needed, required, called
        named, located, based, used, designed, trained, allowed, supposed, limited, complicated
        spelled, pronounced, expected, protected, recorded, printed, up to you
    """,
    heard="""
        understood, heard, noted, missed, asked, mentioned, wanted, hoped, enjoyed, helped, got
        appreciated, explained, misunderstood, called, wondered, answered, liked, loved, learned
        tried, needed, made a (note|mistake), misheard, repeated, interrupted, confused, visited
    """,
    state="""
        (un)?successful, complete, pending, ready, (in)?active, (un)?available, overdue, empty
        in (transit|the mail|the post|good standing), on hold, sold out, (in|out of) stock
        in place, full, on time, out for delivery, due
    """,
    finite=r"""
        is, are, was, were, has, have, had, will, did, does, looks?, seems?, shows?, stands?, comes?
        came, went, remains?, appears?, costs?, should, got, can not be, <moves>
        \w+[^e\W]ed(?=$| <when>\b)
    """,
    call="call\\w*, invok\\w+, quer\\w+, execut\\w+, trigger\\w*, ask\\w*, waiting (for|on)",
    inform="""
        let you know, tell you, update you, notify you, inform you, share, have, know, provide
        give you, read, relay, pass, advise, report
    """,
    once="as soon as, once, when, the (moment|second|minute)",
    later="<once>(?! you), shortly, soon, momentarily, in (just )?<span>",
    news="news, word, updates?, answers?, results?, response, reply, information, confirmation",
    errand="""
        results?, response, (?<!can )(?<!to )request, quer(y|ies), [ie]nquiry, look ?ups?, task
        outcome, retrieval, findings, output
    """,
    worker="""
        systems?, specialists?, servers?, database, team, colleagues?, department, agents?, experts?
        assistant, back office
    """,
    doer="it, that, this, they, things, everything, someone, somebody, the, your, our, my",
    answered="""
        respond(ed)?, repl(y|ied), answered, (come|got|gotten) (back|through|in|up), arrived, loaded
        finished, completed, returned, received, been (told|given|sent), reached me, had an? <news>
    """,
    patience="patience, wait(ing)?, holding, hanging, bearing with, keep(ing)? you, sticking with",
    finish="""
        ready, available, complet\\w+, done, finish\\w*, arrives?, comes?, returns?, responds?, back
        in$, loads?, through
    """,
    result="""
        done, set, sorted, finished, completed?, confirmed, booked, paid, sent, approved, fixed
        success(ful)?, ordered, cancell?ed, blocked, declined, reserved, refunded, frozen, updated
        (re)?scheduled, accomplished, issued, placed, moved, changed, received, taken care of
    """,
    tail="$, [ ](now|for|and|on|to|at|in)",
    day="""
        yesterday, today, tomorrow, tonight, (mon|tues|wednes|thurs|fri|satur|sun)day, next week
        this (morning|afternoon|evening)
    """,
    moves="""
        arrives, ships, leaves, (?<!your )(?<!the )left, lands, landed, departs, expires, goes out
        checks out, turned up, went (out|to)
    """,
    funds="enough, plenty, (in)?sufficient, nothing(?! to), anything, no (?!need|reason)\\w+",
    when=r"on, at, to, in, \w+ly, yesterday, today, last, this, earlier, already",
    delays=r"( \w+){0,3} (wait|hold|hang on|bear with|give me (just )?<span>)\b",
    definite="your, the, that, this, both, an?(?= (new|replacement|refund|confirmation))",
    some="an?, any, the, that, this, your",
    not_now="until, yet, now, moment, time$, (an?|the) (status|response|update|result)",
    idle="""
        chatting, listening, doing, speaking, talking, hearing, feeling, joking, kidding, saying
        hoping, having, learning, enjoying, going to, (some|no|any|every)thing, interesting, amazing
        embarrassing, tempting, tiring, exhausting, boring, daunting, alarming, fascinating
        irritating, distressing, comforting, encouraging, relaxing, challenging, overwhelming
        charming, frightening, outstanding, annoying, frustrating, worrying, upsetting, confusing
        exciting, surprising, parking, during, breaking up, cutting out, getting (\\w+er|good)
        making sure, raining, snowing, (dis)?appointing, reassuring, shocking, missing, following
        looking forward, thinking of, wondering, guessing, assuming, willing, understanding, opening
        closing
    """,
    delivered="""
        it, them, (an?|your|the) (new|replacement|confirmation|refund|money|text|email)
        .* (by|within|tomorrow)
    """,
    particular=r"""
        i, we, you, it, that, this, they, there, th[eo]se, the, your, our, my, things, some\w+, may
        should, will, might, <errand>s?, <worker>, <news>, details, checks
    """,
    imperative="""
        never, always, take, tell me, say, speak, repeat, continue, remember, bring, use, make sure
        wait for the (beep|tone), allow extra, leave, arrive, check your, ask (a|for|your)
    """,
    habitual=r"""
        usually, typically, normally, generally, often, sometimes, tends? to, these days, daily
        (on|at) \w+(days|ends), (all|at|every|each) (day|night|week|month|year)
    """,
    personal="question, voice, name, opinion, feedback, privacy, safety, feelings, call, best bet",
    handed="submitted, initiated, started, forwarded, delegated, passed, escalated, relayed",
)
