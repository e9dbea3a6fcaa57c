"""English."""

from gateway.gate.wording.types import Patterns, Wording, word_set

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
        make a note, note, summari[sz]e, recap
        read, spell, introduce, give you, admit, miss, start over, wait, take that as, use, hope
        call you, answer, stop, bear, take your word
    """,
    past=r"""
        \w{2,}[^e\W]ed, sent, paid, made, done, found, set, put, frozen, froze, taken, took, given
        gone, withdrawn, bought, sold, held, spent, got, dealt
    """,
    be=r"is, are, was, were, (has|have|had) (\w+ )?been, got",
    mood="""
        (much )?appreciated, noted, understood, welcomed, pleased, delighted, excited, worried
        concerned, frustrated, interested, confused, tired, stressed, needed, required, called
        named, located, based, used, designed, trained, allowed, supposed, limited, complicated
        expected, protected, recorded, printed, up to you
    """,
    heard="""
        understood, heard, noted, missed, asked, mentioned, wanted, hoped, enjoyed, helped, got
        appreciated, explained, misunderstood, called, wondered, answered, liked, loved, learned
        tried, needed, made a (note|mistake), misheard, repeated, interrupted, confused, visited
    """,
    state="""
        (un)?successful, complete, pending, ready, (in)?active, (un)?available, overdue, empty
        in (transit|the mail|the post|good standing), on hold, sold out, (in|out of) stock
    """,
    finite=r"""
        is, are, was, were, has, have, had, will, did, does, looks?, seems?, shows?, stands?, comes?
        came, went, remains?, appears?, costs?, should, got, \w+[^e\W]ed(?=$| <when>\b)
    """,
    call="call\\w*, invok\\w+, quer\\w+, execut\\w+, trigger\\w*, ask\\w*, waiting (for|on)",
    inform="""
        let you know, tell you, update you, notify you, inform you, share, have, know, provide
        give you, read, relay, pass, advise, report
    """,
    later="""
        (as soon as|once|when|the (moment|second|minute))(?! you), shortly, soon, momentarily
        in (just )?<span>
    """,
    news="news, word, updates?, answers?, results?, response, reply, information, confirmation",
    job="""
        results?, responses?, (?<!can )(?<!to )requests?, quer(y|ies), [ie]nquir(y|ies)
        look-? ?ups?
        search, tasks?, (the|this|that) job, systems?, specialists?, (the|that|this) (\\w+ )?check
        (the|this|that) process, operation, servers?, database, outcome, retrieval, findings, output
    """,
    finish="""
        ready, available, complet\\w+, done, finish\\w*, arrives?, comes?, returns?, responds?, back
        in$, loads?, through
    """,
    result="""
        done, set, sorted, finished, completed?, confirmed, booked, paid, sent, approved, fixed
        success(ful)?, ordered, cancell?ed, blocked, declined
    """,
    funds="enough, plenty, (in)?sufficient, nothing(?! to), anything, no (?!need|reason)\\w+",
    when=r"on, at, to, in, \w+ly, yesterday, today, last, this, earlier, already",
    delays=r"( \w+){0,3} (wait|hold|hang on|bear with|give me (just )?<span>)\b",
    definite="your, the, that, this, both, an?(?= (new|replacement|refund|confirmation))",
    some="an?, any, the, that, this, your",
    not_now="until, yet, now, moment, time$, (an?|the) (status|response|update|result)",
    idle="""
        listening, doing, speaking, talking, hearing, feeling, joking, kidding, saying, hoping
        having, learning, enjoying, going to, (some|no|any|every)thing, interesting, amazing
        charming, annoying, frustrating, worrying, upsetting, confusing, exciting, surprising
        parking, during
        raining, snowing, (dis)?appointing, reassuring, shocking, missing, following
        looking forward
        thinking of, wondering, guessing, assuming, willing, understanding, opening, closing
    """,
    delivered="""
        it, them, (an?|your|the) (new|replacement|confirmation|refund|money)
        .* (by|within|tomorrow)
    """,
    handed="submitted, initiated, started, forwarded, delegated, passed, escalated, relayed",
)

WORDING = Wording(
    filler=word_set("""
        a an the this that these those my your our their its his her i you we they it me us them
        am is are was were be been being has have had do does did will would can could should may
        of to in on at for from with by about as and or but so if then than there here not no yes
        now just still currently current already also again said mentioned earlier before right
        what which who how when where why some any all very really well oh ok okay sure please
        need want like get know tell help one today
    """),
    negation=phrases(r"not, no(?= \w), never, nothing, none, without"),
    joint=phrases("(and|but|so|because)(?= (i|we|it|you|your|they|the|a|that|there|let|please) )"),
    courtesy=phrases(r"""
        sure( thing)?, ok(ay)?( then)?, got it, gotcha, of course, certainly, absolutely, please
        no problem( at all)?, not a problem, understood, all ?right( then)?, right, very well
        noted, you got it, you bet, i see, h+m+, um+, uh+, well, great, perfect, sounds good
        i (can|will|would be \w+ to|am \w+ to) (\w+ly )?(help|assist)( you)? with (that|this)
        i can do that
    """),
    presence=phrases("""
        ((yes|yeah|yep) )?((i am|we are) )?(still |right )?(here|with you|on the line)( with you)?
        yes, yeah, yep, i can (still )?hear you, i am (still )?listening
    """),
    yes_or_no=phrases("(yes|yeah|yep|no|nope)( (it|they|you) (is|are|do|does|will)( not)?)?"),
    promise=phrases(r"""
        (let me|lemme|let us|allow me to|i will|i shall) <adverbs>(?!<adverbs><talking>\b)\w+
        i (am going to|am about to|am gonna|(will )?(need|have) to) <adverbs><work_verb>
        we will <adverbs>(check|look)
        i can <adverbs>(check|look|pull|find) ~ (now|away|you|that|up)$
        (i am|we are) <adverbs><working>(?! (forward|hours|to help|here|for you to))
        ^<adverbs><working>( on| into| up| for)?( (it|that|this|now|your)\b(?!.* <finite>\b).*)?$
        ^((please|just|wait|only|hold|hang|on|for) )*<span>( please| more)?($| while| as| and| to)
        (give|allow|grant) (me|us) (just )?<span>, ^(wait|hold|will do|right away|coming right up)$
        (hold on|hang on|hang tight|sit tight|hold tight|stand by|hold the line)(?! to)
        (please|kindly) (wait|hold|be patient)(?=$| while| as| on| just| (for )?<span>)
        (bear|bare|stay) with (me|us), (stay|remain) on the line, be right (back|with you)
        (put|place|putting|placing) you on (a brief )?hold, i will be (back|with you)
    """),
    condition=phrases("""
        (if|once|when|after|as soon as|whenever|unless)(?!<delays>) (you|i have your|that is)
        ^(please |just )*(tell|give|send|provide|confirm|reply|say|share)(?! (me|us) (just )?<span>)
        let me know
    """),
    supposition=phrases(
        "(if|unless|in case|should you|whenever|(once|after|when) you)(?!<delays>)"
    ),
    machinery=phrases(r"""
        (tool|function|api) (call\w*|results?|responses?|outputs?|requests?|execution|invocation)
        (<call>|us(e|ed|ing)|run\w*) (the|my|an?|our) (\w+ ){0,2}(function|api|endpoint)(?! room)
        (<call>|(i|me) ~ (us(e|ed|ing)|run\w*)) (the|my|an?|our) (\w+ ){0,2}tools?
        (the|my) (\w+ )?(tool|function|api) ~ (return\w*|respond\w*|running|says|said|finish\w*)
        json, sub ?agents?, back ?end, system prompt, async\w*, (job|task|call|run) id
        background (task|job|process|agent|request|work)s?
    """),
    reasoning=phrases(r"""
        ^(\w+ ){0,2}the (user|caller|customer) (is (ask|want|try)ing|wants|asks|asked|sa(id|ys))
        (tell|ask|inform|answer|respond to|reply to|let|reassure) the (user|caller)
        ^i should (probably |now |first )?(call|use|respond|reply|answer|acknowledge|not say)
        (according to|per) (my|the) (system )?(prompt|instructions), my instructions (say|are|tell)
    """),
    waiting=phrases(r"""
        (i am|we are|i will be|still|just) <adverbs>(a?waiting|expecting)(?! (for|on) you\b)
        ^a?waiting, (while|as) (we|i|you) a?wait(?=$| for (the|a) | (is|can|how|would|do)\b)
        (get|getting|come|circle|report) (right )?back (to|with) you
        keep you (posted|updated|informed|in the loop)
        (i|we) (will|shall|should) <adverbs><inform> (.* )?<later>
        (as soon as|once|when|the moment|until) (i|we) (have|hear|get|know|receive)(?! your| the)
        (i|we) (still )?(do not|have not|have no|did not|can not) (?!\w+ (your|you)\b).*yet
        (not|yet to) heard? back, no (\w+ )?<news> ~ (yet|so far)
        ^(still |status |result |response )?(pending|processing|loading|in progress|queued)$
        ^(nothing yet|still nothing)
    """),
    work=phrases("""
        <job>, answers?, information, info, details, data, (an|the|any) update, reply, team
        colleagues?, department, agents?, assistant, tools?, functions?, verification, question
        experts?, confirmation, (the|your) status
    """),
    unfinished=phrases(r"""
        pending, in progress, under ?way, ongoing, in process, processing, queued?, yet to, delayed
        (?<!for )being \w+(ed|ne|t|n)
        (?<!you )(is|are) <adverbs>(<working>|coming|\w+ing (on|up) it)
        not ~ yet, not (ready|finished|complete|back|in$), shortly, soon, momentarily, await\w*
        in (just )?<span>, any <moment>, on (its|the|their) way, in the (background|works|pipeline)
        (almost|nearly) (there|<finish>), wait(ing)? (for|on|while|until)
        tak(e|es|ing) (just |only )?(<span>|some time|longer|a little|long), not be long
        (once|when|as soon as|until) ~ <finish>, (has|have|was|is) (been |now )?<handed>
        (i|we) (have )?(just )?(<handed>|asked|sent|handed|requested|kicked)
        will (\w+ )?(be )?(ready|back|returned|displayed|get back|follow|arrive later)
    """),
    delay=phrases(r"""
        (^|(the|your|that|this|no|our|my|a) (\w+ )?)<job>, keep an eye (out|on it)
        unable to ~ (status|response|update|result), (?<!get )<handed>, wait\w*
        patien(ce|t)(?! is| name), meantime, meanwhile, so far
        yet, later
        still, longer, slow(er)?, delay\w*, progress\w*, load(s|ed|ing)?, running, process(ed|ing)
        (hear|heard|hearing|come|comes|coming|came|get|gets|getting|got|gotten|be) back
        <span>(?! of an?\b| there| ago), (few|more|within|in) <moment>, some (more )?time
        bit of time
        in no time
        any time now
        (no|not (have|got\w*|seen?|seeing|had) ~ <some>) (\w+ )?(<news>|status|details|data)
        (<news>|details|more|data|numbers) (\w+ )?(is|are|will|should|to) ~ (com\w+|follow|in$)
        (?<!you )(am|is|are|been) <adverbs>(?!<idle>\b)\w{2,}ing, on the case, under review
        (has|have) not (?!been to|gone|tried|seen (it|that)$|met|got a|the)\w+, not ~ until
        not ~ (complete|ready|known|final|available|through|in$), (the|that) (\w+ )?(data|work)
        (the|an|your) (answer|reply|outcome)(?! is (yes|no|that))(?! to), not ~ confirmation
        (present|current) (moment|time), (takes?|taking|needs?) ~ time, in flight
        (the|this|that) (process|job|check), forthcoming, imminent, hold ?up, busy
        in the hands, begun, at present, in the middle of, incoming, en route, due (back|any)
        stay tuned, stand(ing)? by, on hold, outstanding, expecting, ^expect, in hand
        (is|it) with (the|our|a|my), (i|we) (will|should) (\w+ )?(know|hear|have|see)(?! (to|you)\b)
        not ~ (finish\w*|complet\w+|done|arrived|respond\w*|repl\w+|answered|received|returned)
        (i|we) (have )?(just )?(asked|put in|reached out), finish(es|ing), complet(es|ing|ion)
        hang in
        will (\w+ly )?(respond|reply), (someone|somebody) ~ <working>, nothing to (report|share)
        ^nothing (is |has |back|new|final|from|on my), as we speak, moving along
        getting (close|there), (at|for) (this|the) (time|moment|point|stage), (my|our) (end|side)
    """),
    addressed=phrases(r"""
        (?<!before )you (can|could|may|might|are able|do not (need|have) to)(?! ~ (expect|wait))
        (i|we) (can|could)(?! not)(?! ~ (once|when|as soon as))(?! only)(?! see| confirm)
        let me know
        (i|we) can (only|also|not) (help|speak|do|give (\w+ )?advice|offer|cancel|change|update)
        (talk|speak|see|hear from|chat)( to| with)? you, i hope, feel (free|better), get well
        (call|ring|try|visit)( us)? (back|again|later|any ?time), take your time, ^(never|always)
        (is|are) (very |so )?(good|great|excellent|lovely|nice|welcome|kind), comes? first
        usually, typically, normally, generally, ^an? (\w+ ){1,2}(is|means) (an?|one|when)
        i (am (not |un)(able|equipped|allowed)|do not have the ability) to(?!.* <not_now>)
        (?<!ready )(will|to) (help|assist) you, (can|must) (only )?be <past>, depending on
        i can not (?!see|tell|give|say|confirm)(?!.* <not_now>)\w+, (will|here to|happy to) help
        (if|once|when|whenever|after) you(?! wait| receive| get| hear), after i
        as a result, i will (speak|slow|wait for you$)
        (no|not) longer, you (still )?(need|want|like), ^to \w+, i am (still )?(here|an?)
    """),
    done=phrases(r"""
        ^((and|ok|okay|(it|that|this|everything) is|(you|we) are|all|now) )*<result>( now)?$
        (you are|it is|that is|everything is) (now )?(all set|good to go|taken care of|in order)
        (?<!if )(?<!all )(i|we) (have )?<adverbs>((gone|went) ahead and )?(?!<heard>\b)<past>
        (i|we) (was|were|have been) (not |un)?able to, i (could|did) not (find|locate|see)
        there (is|are) (no|nothing|enough|plenty) ~ left, ^(?!(i|you|well|duly) )\w+ <result>$
        ^((the|some) )?(good|great|bad) news, consider it done, successfully, ^(it|that) worked
        ^(all )?done for you
        here (is|are) (your|what i found), you (do not )?(have|owe) (got )?<funds>
        you (will|should) <adverbs>(receive|get|see|have) <delivered>
        you are (\w+ ){0,2}(overdrawn|approved|eligible|booked|confirmed|in credit|covered|due)
        ^no(body|thing| one) (has|was), you are (out of|all good)
        the (old|new|replacement) (one )?(<finite>|ships|arrives)
        you are (up to date|in the (red|black|clear)), ^(yes |no )?it (did|has|was)( not)?$
    """),
    status=phrases(r"""
        (went|gone|go|came|come) through, <be> (not )?<adverbs>(all )?(?!<mood>\b)(<past>|<state>)
        (has|have) (not )?<adverbs>(?!<mood>\b)<past>, failed, succeeded, cleared, bounced, arrived
        shipped, on (its|the|their) way, (will|should) (\w+ )?(arrive|reach|ship|clear|show up)
        (will|should) be (sent|delivered|mailed|posted|with you|there|paid|credited|refunded)
        everything (looks|seems|is) (fine|good|normal|ok|okay)
    """),
    assertion=phrases(r"""
        (?<!between )(?<!of )(?<!on )(?<!to )(?<!in )<definite> (\w+ ){1,6}?<finite>
        ^(\w+ ){1,2}on (its|the) way
        ^(\w+ )?there (is|are|was|were|has|have), (looks|seems|appears) (like|that), turns out
        ^(\w+ )?(you|we) <adverbs>(do not |do )?(have(?! to| reached)|owe|spent|paid)
        i (can |do not |can not )?see (that|an?|no|any|your), ^no \w+ (was|were|is|are)
        ^\w+ (is|was) (not )?(free|available|open|booked|full|taken|fine|<result>)$
        ^(?!(i|you) )(\w+ ){1,2}(<past>|complete|successful)$
    """),
    possession=phrases(r"(\w+ )?your"),
    pronoun=phrases(r"""
        ^((and|but|so|yes|no|now|\w+ly) )*(it|that|this|they|everything|both) <adverbs><finite>
    """),
    unasserted=phrases("""
        if, whether, once, when, whenever, as soon as, until, unless, in case, as long as, before
        sorry (to hear|about|that|for|you|your), i (understand|hope|know|hear|gather|realize)
        glad (you|to hear)
        you (have )?(said|mentioned|say|told me|noted|indicated), (make|making) sure, ensure
        (i|we|you) (can|could|may|might)(?! (not )?(see|confirm)), to (see|check|confirm)
        usually, typically, normally, generally, let me, i will, please, thanks?( you)? for
        ^(verify|identify|confirm|check|note), what, how, which, why, one that, must be, sounds
        is (important|our|a priority)
    """),
    not_a_fact=phrases("""
        my, me, whether, if, never, say, tell, claim, mention, announce, avoid, pretend
        ^(did|do|does|is|are|was|were|has|have|can|could|will|would|what|when|where|why|how)
        i (want|need|would|wonder|hope|think|was wondering), ^(check|confirm|make sure|see)
    """),
)
