"""English."""

from gateway.gate.wording.en_classes import phrases
from gateway.gate.wording.types import Wording, word_set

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
        (let me|lemme|allow me to|i will|i shall) <adverbs>(?!<adverbs><talking>\b)\w+
        i (am going to|am about to|am gonna|(will )?(need|have) to) <adverbs><work_verb>
        we will <adverbs>(check|look), let us <adverbs>(<work_verb>|(have|take) a look|wait|give)
        i can <adverbs>(check|look|pull|find) ~ (now|away|you|that|up)$
        (i am|we are) <adverbs><working>(?! (forward|hours|to help|here|for you to|because))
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
        (<once>|until) (i|we) (have|hear|get|know|receive)(?! your| the (?!<news>))
        (i|we) (still )?(do not|have not|have no|did not|can not) (?!\w+ (your|you)\b).*yet
        (not|yet to) heard? back, no (\w+ )?<news> ~ (yet|so far)
        ^(still |status |result |response )?(pending|processing|loading|in progress|queued)$
        ^(nothing yet|still nothing), ^<once> (?!you).* (i|we) will <inform>
    """),
    work=phrases(r"""
        <errand>, <worker>, answers?, information, info, details, data, (an|the|any) update, reply
        tools?, functions?, verification, question, confirmation, (the|your) status, operation
        search(?! box| bar), (the|that|this) (\w+ )?(check|review)(?! in| out)
    """),
    unfinished=phrases(r"""
        pending, in progress, under ?way, ongoing, in process, processing, queued?, yet to, delayed
        (?<!for )being \w+(ed|ne|t|n)
        (?<!you )(is|are) <adverbs>(?!getting (\w+er|good)\b)(<working>|coming|\w+ing (on|up) it)
        not ~ yet, not (ready|finished|complete|back|in$), shortly, soon(?! as), momentarily
        await\w*, in (just )?<span>, any <moment>, on (its|the|their) way
        in the (background|works|pipeline), (almost|nearly) (there|<finish>)
        wait(ing)? (for|on|while|until)
        tak(e|es|ing) (just |only )?(<span>|some time|longer|a little|long), not (be )?long
        (once|when|as soon as|until) ~ (<finish>|answers?|i do)
        (has|have|was|is) (been |now )?<handed>
        (i|we) (have )?(just )?(<handed>|asked|sent|handed|requested|kicked)
        will (\w+ )?(be )?(ready|back|returned|displayed|get back|follow|arrive later)
    """),
    delay=phrases(r"""
        # The job is named
        (^|(the|your|that|this|no|our|my|an?) (\w+ )?)<errand>, the (system|specialist|server)
        (the|an|your) (answer|reply)(?! is (yes|no|that))(?! to), (the|this|that) job(?! of)
        (the|this|that) (\w+ )?(check|search|operation|data(base)?)(?! in| out| of| box| bar)
        # It was handed on
        (?<!get )<handed>, <worker> (has|have) (been )?(\w+ed|it|that|this|your)
        (is|it) with (the|our|an?|my), in (touch|contact) with the
        (i|we) (have )?(just )?(put in|reached out|called for|contacted)
        # Work is going on
        (^|<doer> (\w+ ){0,3}?)(?<!you )(is|are|been) <adverbs>(?!<idle>\b)\w{2,}ing
        <doer> (\w+ ){0,2}?(is|are) (being \w+|on it|busy with), ^(some\w+|they) \w+ing
        (someone|somebody) ~ <working>, keep <working>, ^<working> for, middle of \w+ing
        (i am|we are) <adverbs>(?!<idle>\b|calling)\w{2,}ing (\w+ )?(it|that|this|your|them)
        still (\w+ing (on|to)|making), (having|taking) a look, (wrapping|following) up, catch up
        in (motion|flight|hand|the hands), on the (case|go), under review, as we speak, loading
        ball rolling, (half|part)way (there|through), doing (our|my) best to get
        # Nothing has come
        yet, so far(?! away), not ~ (until|confirmation|<answered>), ^still (no|not|nothing)
        (?<!you )(?<!i )(has|have) not(?! got an?| gone any), ^not heard
        not heard($| back| from| any\w+)
        no ((?!wrong|right)\w+ )?(<news>|status|data|details)
        nothing (\w+ )?(back|come|to <inform>)
        not (have|got\w*|seen?|seeing|had|been given) ~ <some> (\w+ )?(<news>|status|data|details)
        unable to ~ (status|response|update|result), too (early|soon) to, (remains?|still) to be
        still (un\w+|out|in the dark), up in the air
        # News will come
        (<news>|details|more|data|numbers) (\w+ )?(is|are|will|should|to) ~ (com\w+|follow|in$)
        (?<!you )(hear|heard|hearing|comes|coming|came|gets|gotten) back, hear (from me|something)
        (i|we) (will|should) (\w+ )?(know|hear|find out|have|see)(?! (to|you|said|<past>)\b)
        will (\w+ly )?(respond|reply), they (will|should) <inform>, first to know
        you will be (notified|informed|updated|told)($| <later>), any time now, in no time
        (notif|inform|updat)\w+ (you )?(when|once|upon)
        # Somebody waits
        (thanks?|sorry|apologi\w+|appreciate) ~ <patience>, (be|being|remain) patient
        (the|a short|a slight|a brief) (wait|delay|hold ?up)(?! times?), (we|to) (just )?wait$
        (while|until) (it|that|this|they|then), meantime, meanwhile, hang in, stay tuned, backlog
        (keep|keeping) (an eye|tabs) (out|on (it|that)), stand(ing)? by, on hold, stuck$
        (needs?|allow) (just )?(<span>|((some|a|little|bit|more) )*time)(?! more \w| of)
        wait long, (tad|bit|little) longer$
    """),
    hint=phrases(r"""
        still, later, (at|for) (this|the) (time|moment|point|stage), at present, (just|right) now
        (present|current) (moment|time), (my|our) (end|side)
        <span>(?! more (?!time)\w+| there| ago), (few|more|within|in) <moment>
        (some|more|of|takes?|taking|needs?) (\w+ )?time, longer
        (be|take|too|very) long, slow, sluggish, busy
        delay\w*, wait\w*, patience, progress\w*, load(s|ed)?, running, process(ed|ing)
        (come|get|getting|got|be) back, continu\w+, begun, outstanding, expect\w*, forthcoming
        imminent, incoming, en route, due, finish(es|ing), complet(es|ing|ion)
        (am|we are) <adverbs>(?!<idle>\b)\w{2,}ing, (is|are|been) <adverbs><working>
        ^<working>, about to
        (has|have) not(?! heard), not ~ (<finish>|known|final|over|(?<!from )here), unknown
        ^nothing(?! like)
        ^(it|this|that|they) ((will|should|might|may)(?! help)|(is|are) not(?= \w))
        (almost|nearly)(?! right), (is|are) close, coming, about there
        (the|this|that) (process|work), while the, to hear$
    """),
    vague=phrases(r"""
        \w+ly, (some|any|no|every)(thing|one|body), things?, more, much, little, quite, only, too
        quick, fast, sure, certain, clear, luck, sign, change, few, another, usual, normal, bit, new
        far, almost, afraid, sorry, moment, time, ought
        (seem|look|appear|show|tak|com|go|giv|say|see|hear|mak|keep|pop|turn|mov)(e?s?|n|d|ing)
        told, got, shown, given, taken, let, might, must, able, confirm, find, bring, load, think
        up, out, along, through, over, away, into, back, down, around, while, until, after, close
        screen, page, computer, front, figures?, numbers?, records?, file, <news>, <finish>
    """),
    addressed=phrases(r"""
        (?<!before )you (can|could|may|might|are able|do not (need|have) to)(?! ~ (expect|wait))
        (i|we) (can|could)(?! not)(?! ~ (once|when|as soon as))(?! only)(?! see| confirm| do is)
        (i|we) can (only|also|not) (help|speak|do|give (\w+ )?advice|offer|cancel|change|update)
        i can not (?!see|tell|give|say|confirm)(?!.* <not_now>)\w+, (will|here to|happy to) help
        i (am (not |un)(able|equipped|allowed)|do not have the ability) to(?!.* <not_now>)
        (?<!ready )(will|to) (help|assist) you, (?<!will )let me know, i am (still )?(here|an?)
        (talk|speak|see|hear from|chat)( to| with)? you, i hope (you|that|the|it|your), get well
        feel (free|better), (call|ring|try|visit)( us)? (back|again|later), ^(please )?come back
        (if|once|when|whenever|after|while|as soon as) you(?! wait| receive| get| hear), after i
        i will (speak|slow|wait for you$), you (still )?(need|want|like), ^to \w+, as a result
        (is|are) (very |so )?(good|great|excellent|lovely|nice|welcome|kind), comes? first
        ^(please )?<imperative>, <habitual>, (can|must) (only )?be <past>, depend(s|ing) on
        ^(?!<particular>\b)\w+ ((?!<particular>\b)\w+ )?(takes?|can|are|is(?= (an?|one|when)\b))
        ^an? (\w+ ){1,2}(is|means) (an?|one|when), your <personal> (is|are)
        (is|are) <adverbs>(used|kept|needed|required|protected)
        (line|connection|sound|weather) (is|has), (not|still) (been )?(cut off|connected|on hold)
        (lost|hear|heard|hearing) you, you (are|were) (?!being|still|next|in|on|all)\w+ing
    """),
    done=phrases(r"""
        ^((and|ok|okay|(it|that|this|everything) is|(you|we) are|you|all|now) )*<result><tail>
        ^(?!(i|you|well|\w+ly) )\w+ <result><tail>
        (is|are) (now |already )?on (its|the|their) way
        (have|got|put) you (down|booked|in for|on the|an?), see you (on )?<day>, ^all clear
        (can|will) (not )?(see you|(pick|collect) (it|them)( up)?) <day>, ^they (said|agreed)
        (nobody|no one) (else )?(can|will be able to) use, ^(it|that|your) ~ no longer
        (you are|it is|that is|everything is) (now )?(all set|good to go|taken care of|in order)
        (?<!if )(?<!all )(i|we) (have )?<adverbs>((gone|went) ahead and )?(?!<heard>\b)<past>
        (i|we) (was|were|have been) (not |un)?able to, i (could|did) not (find|locate|see)
        there (is|are) (no|nothing|enough|plenty) ~ left
        ^((the|some) )?(good|great|bad) news, consider it <result>, successfully, ^(it|that) worked
        here (is|are) (your|what i found), you (do not )?(have|owe) (got )?<funds>
        you will be <result>, we will (send|ship|post|mail) <delivered>
        you (will|should) <adverbs>(receive|get|see|have) <delivered>
        you are (\w+ ){0,2}(overdrawn|approved|eligible|booked|confirmed|in credit|covered|due)
        ^no(body|thing| one) (has|was), you are (out of|all good)
        the (old|new|replacement) (one )?(<finite>|ships|arrives)
        you are (up to date|in the (red|black|clear)|(all )?(checked )?in$)
        you are on the (\w+ )?(list|flight), (have|has) an? (?!question)\w+ for you, ^it is yours
        ^(yes |no )?it (did|has|was)( not)?$, you (were|have been) (?!<mood>\b)<past>
        ^(there <be>|you have(?! a (good|great|lovely|nice))|expect|an? \w+ will) .*<day>
    """),
    status=phrases(r"""
        (went|gone|go|came|come) through, <be> (not )?<adverbs>(all )?(?!<mood>\b)(<past>|<state>)
        (?<!i )(has|have) (not )?<adverbs>(?!(<mood>|<heard>|done nothing)\b)<past>, failed
        succeeded, cleared, bounced, arrived, <moves>, shipped, on (its|the|their) way
        (will|should) (\w+ )?(arrive|reach|ship|clear|show up)
        (will|should) be (sent|delivered|mailed|posted|with you|there|paid|credited|refunded)
        everything (looks|seems|is|went) (fine|good|normal|ok|okay|well), can not be used, in stock
        (an?|no) (\w+ )?(slots?|seats?|openings?|vacanc\w+|availability|charges|record|sign)
    """),
    assertion=phrases(r"""
        (?<!between )(?<!of )(?<!on )(?<!to )(?<!in )<definite> (\w+ ){1,6}?<finite>
        ^(\w+ ){1,2}on (its|the) way, ^(\w+ )?there (is|are|was|were|has|have)
        (looks|seems|appears) (like|that), turns out
        ^(\w+ )?(you|we) <adverbs>(do not |do )?(have(?! to| reached)|owe|spent|paid)
        i (can |do not |can not )?see (that|an?|no|any|your|the), ^no (\w+ ){1,2}(was|were|is|are)
        ^\w+ (is|was) (not )?(free|available|open|booked|full|taken|fine|<result>)$
        ^(?!(i|you|\w+ly) )(\w+ ){1,2}(<past>|complete|successful)$
    """),
    possession=phrases(r"(\w+ )?your"),
    pronoun=phrases(r"""
        ^((and|but|so|yes|no|now|\w+ly) )*(it|that|this|they|everything|both) <adverbs><finite>
    """),
    unasserted=phrases(r"""
        if, whether, once, when, whenever, as soon as, until, unless, in case, as long as, before
        sorry (to hear|about|that|for|you|your), i (understand|hope|know|hear|gather|realize)
        glad (you|to hear), you (have )?(said|mentioned|say|told me|noted|indicated)
        (make|making) sure, ensure
        (i|we|you) (can|could|may|might)(?! (not )?(see|confirm|pick|collect))
        to (see|check|confirm), usually, typically, normally, generally, let me, i will, please
        thanks?( you)? for, ^(verify|identify|confirm|check|note), what, how, which, why, one that
        must be, sounds, is (important|our|a priority|for you|easily), are (\w+ ){1,2}ways
        comes? with, (number|code|reference|terms) (is|are) (\w+ ){0,3}(on|in|at|under) (the|your)
    """),
    not_a_fact=phrases("""
        my, me, whether, if, never, say, tell, claim, mention, announce, avoid, pretend
        ^(did|do|does|is|are|was|were|has|have|can|could|will|would|what|when|where|why|how)
        i (want|need|would|wonder|hope|think|was wondering), ^(check|confirm|make sure|see)
    """),
)
