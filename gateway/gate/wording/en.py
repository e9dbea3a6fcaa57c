"""English."""
# ruff: noqa: E501

from gateway.gate.wording.types import Wording, either, phrases

_ADVERB = r"(?:(?:\w+ly|just|now|still|also|first|already|then|go ahead and|right now) ){0,3}"
_MOMENT = either("moments?, seconds?, secs?, minutes?, mins?, bit, while, tick, jiffy, instant")
_SPAN = rf"(?:one|1|a|another|a few|a couple(?: of)?|two|a little) (?:\w+ )?{_MOMENT}"
_WORKING = either("""
    checking, looking, working, pulling, fetching, retrieving, getting, searching, finding
    verifying, reviewing, processing, accessing, gathering, bringing, loading, confirming
    investigating, trying, handling, taking care, sorting, arranging, calculating, contacting
    reaching, consulting, asking, attempting, running, preparing, transferring, connecting, on it
    sending, blocking, ordering, booking, cancell?ing, updating, setting, putting, in the process
""")
_NOT_WORK = either("""
    know, be, need, have to, explain, repeat, say, tell, clarify, rephrase, stay, remain, not
    never, ask you, leave, let, keep, remember, speak, talk, slow, help, assist, do my best, see you
    try to (?:help|explain|speak), try my best, make a note, note, summari[sz]e, recap, read, spell
    introduce, give you, admit, miss, start over, wait, take that as, use, call you, hope, answer
""")
_PAST = either(r"""
    \w{2,}[^e\W]ed, sent, paid, made, done, found, set, put, frozen, froze, taken, took, given, gone
    withdrawn, bought, sold, held, built, spent, got, dealt
""")
_BE = r"(?:is|are|was|were|(?:has|have|had) (?:\w+ )?been|got|(?:will|should) (?:\w+ )?be)"
_MOOD = either("""
    (?:much )?appreciated, noted, understood, welcomed, pleased, delighted, excited, worried
    concerned, frustrated, interested, confused, tired, stressed, needed, required, called, named
    located, based, used, designed, trained, allowed, supposed, limited, complicated, expected
""")
_HEARD = either("""
    understood, heard, noted, missed, asked, mentioned, wanted, hoped, enjoyed, helped, got
    appreciated, explained, misunderstood, called, wondered, answered, liked, loved, learned
""")

WORDING = Wording(
    filler=frozenset(
        [
            "a",
            "an",
            "the",
            "this",
            "that",
            "these",
            "those",
            "my",
            "your",
            "our",
            "their",
            "its",
            "his",
            "her",
            "i",
            "you",
            "we",
            "they",
            "it",
            "me",
            "us",
            "them",
            "am",
            "is",
            "are",
            "was",
            "were",
            "be",
            "been",
            "being",
            "has",
            "have",
            "had",
            "do",
            "does",
            "did",
            "will",
            "would",
            "can",
            "could",
            "should",
            "may",
            "of",
            "to",
            "in",
            "on",
            "at",
            "for",
            "from",
            "with",
            "by",
            "about",
            "as",
            "and",
            "or",
            "but",
            "so",
            "if",
            "then",
            "than",
            "there",
            "here",
            "not",
            "no",
            "yes",
            "now",
            "just",
            "still",
            "currently",
            "already",
            "also",
            "again",
            "said",
            "mentioned",
            "earlier",
            "before",
            "right",
            "please",
            "what",
            "which",
            "who",
            "how",
            "when",
            "where",
            "why",
            "some",
            "any",
            "all",
            "very",
            "really",
            "well",
            "oh",
            "ok",
            "okay",
            "sure",
            "need",
            "want",
            "like",
            "get",
            "know",
            "tell",
            "help",
            "one",
            "today",
        ]
    ),
    negation=phrases("not, no(?= \\w), never, nothing, none, without"),
    joint=phrases(
        "(?:and|but|so|because)(?= (?:i|we|it|you|your|they|the|a|that|there|let|please|will) )"
    ),
    courtesy=phrases("""
        sure(?: thing)?, ok(?:ay)?(?: then)?, got it, gotcha, of course, certainly, absolutely
        no problem(?: at all)?, not a problem, understood, all ?right(?: then)?, right, very well
        noted, you got it, you bet, i see, h+m+, um+, uh+, well, great, perfect, sounds good, please
        i (?:can|will|would be \\w+ to|am \\w+ to) (?:\\w+ly )?(?:help|assist)(?: you)? with (?:that|this)
        i can do that
    """),
    presence=phrases("""
        (?:(?:yes|yeah|yep) )?(?:i am )?(?:still |right )?(?:here|with you|on the line)(?: with you)?
        yes, yeah, yep, i can (?:still )?hear you
    """),
    promise=phrases(rf"""
        (?:let me|lemme|let us|allow me to|i will|i shall|we will(?= \w* ?(?:check|look))) {_ADVERB}(?!{_ADVERB}{_NOT_WORK}\b)\w+
        i (?:am going to|am about to|am gonna|need to|have to|will (?:need|have) to) {_ADVERB}(?:check|look|pull|verify|find|see|get|fetch|retrieve|search|access|review|consult|contact|process|send|transfer)
        (?:i am|we are) {_ADVERB}{_WORKING}(?! (?:forward|hours|to help|here|for you to))
        ^{_ADVERB}{_WORKING}(?: (?:on|into|up|for))?(?: (?:it|that|this|those|now|your)\b(?!.* (?:is|are|takes?|costs?|can|will|requires?)\b).*)?$
        i can {_ADVERB}(?:check|look|pull|find) ~ (?:now|right away|for you)$
        ^(?:please |just |wait |only |hold |hold on |hang on )*(?:for )?{_SPAN}(?: please| longer| more| here)?(?:$| while| as| and| to)
        (?:give|allow|grant) (?:me|us) (?:just )?{_SPAN}
        (?:hold on|hang on|hang tight|sit tight|hold tight|stand by|hold the line)(?! to)
        (?:please|kindly) (?:wait|hold|be patient)(?=$| while| as| on| just| for {_SPAN}| {_SPAN})
        (?:bear|bare|stay) with (?:me|us), (?:stay|remain) on the line, ^(?:wait|hold|will do)$
        (?:put|place|putting|placing) you on (?:a brief )?hold, ^right away$, ^coming right up$
        i will be (?:right )?(?:back|with you), be right (?:back|with you)
    """),
    condition=phrases("""
        (?:if|once|when|after|as soon as|whenever|before|unless) (?:you|i have your|that is)
        ^(?:please |just )*(?:tell|give|send|provide|confirm|reply|say|share|let me know)(?! (?:me|us) (?:just )?(?:a|one|two) )
    """),
    machinery=phrases(r"""
        (?:tool|function|api)[ -](?:calls?|calling|results?|responses?|outputs?|requests?|execution|invocation)
        (?:call\w*|invok\w+|us(?:e|ed|ing)|run\w*|ran|ask\w*|quer\w+|execut\w+|trigger\w*|waiting (?:for|on)) (?:the|my|an?|our) (?:\w+ ){0,2}(?:function|api|endpoint)(?! room| hall)
        (?:call\w*|invok\w+|ask\w*|quer\w+|execut\w+|trigger\w*|waiting (?:for|on)|(?:i|me) ~ (?:us(?:e|ed|ing)|run\w*)) (?:the|my|an?|our) (?:\w+ ){0,2}tools?
        (?:the|my) (?:\w+ )?(?:tool|function|api) ~ (?:return\w*|respond\w*|running|says|said|finish\w*|called|invoked|working on)
        json, sub-? ?agents?, back-? ?end, system prompt, async\w*, (?:job|task|call|run) id
        background (?:task|job|process|agent|request|work)s?, ^(?:action|action input|observation|tool|function)$
    """),
    reasoning=phrases(r"""
        ^(?:\w+ ){0,2}the (?:user|caller|customer) (?:is (?:asking|\w+ing)|wants|ask(?:s|ed)|said|says|needs|has (?:asked|lost|requested)|would like|just)
        (?:tell|ask|inform|answer|respond to|reply to|let|reassure) the (?:user|caller)
        ^i should (?:probably |now |first )?(?:call|use|respond|reply|answer|acknowledge|not say|say)
        (?:according to|per) (?:my|the) (?:system )?(?:prompt|instructions), my instructions (?:say|are|tell)
    """),
    waiting=phrases(rf"""
        (?:i am|we are|i will be|still|currently|just|now) {_ADVERB}(?:waiting|awaiting|expecting)(?! (?:for|on) (?:you|your (?:answer|reply|choice))\b)
        ^(?:waiting|awaiting), (?:while|as) (?:we|i|you) (?:wait|await)(?! for your)(?=$| for (?:the|a) )
        (?:get|getting|come|circle|report) (?:right )?back (?:to|with) you, keep you (?:posted|updated|informed|in the loop)
        (?:i|we) (?:will|can|shall) {_ADVERB}(?:let you know|tell you|update you|notify you|inform you|share|have|know|provide|give you|read|relay|pass) .*(?:as soon as|once|when|the moment|the second|the minute|shortly|soon|momentarily|in (?:just )?{_SPAN})(?! you)
        (?:as soon as|once|when|the moment|until) (?:i|we) (?:have|hear|get|know|receive|find)(?! (?:your|that from you|those from you|the (?:\w+ )?(?:items?|order|id|number)))
        (?:i|we) (?:still )?(?:do not have|have not|have no|did not get|do not know|can not (?:see|tell|give|say|confirm)) .*yet
        (?:not|yet to) heard? back, no (?:\w+ )?(?:news|word|updates?|answers?|results?|response|reply) (?:\w+ ){{0,3}}(?:yet|so far)
        ^(?:still |status |result |response )?(?:pending|processing|loading|in progress|running|queued|nothing yet|not yet ready)$
    """),
    work=phrases("""
        results?, responses?, answers?, requests?, quer(?:y|ies), inquir(?:y|ies), enquir(?:y|ies)
        look-? ?ups?, search, tasks?, jobs?, systems?, specialists?, information, info, details, data
        updates?, reply, (?:the|that|this|balance|account) check, process, operation, servers?
        database, team, colleagues?, department, agents?, assistant, tools?, functions?, outcome
        retrieval, verification, question, findings, output, experts?, confirmation
    """),
    unfinished=phrases(rf"""
        pending, in progress, under ?way, ongoing, in process, processing, (?<!for )being \w+(?:ed|ne|t|n)
        (?:is|are) {_ADVERB}(?:{_WORKING}|waiting|awaiting|coming|computing|generating|executing|thinking)
        not (?:\w+ ){{0,4}}yet, not (?:ready|finished|complete|back|in$), yet to, shortly, soon, momentarily
        in (?:just )?{_SPAN}, any (?:second|moment|minute), on (?:its|the|their) way, queued?
        in the (?:background|works|pipeline), almost (?:there|done|ready|finished|complete)
        nearly (?:there|done|ready|finished), tak(?:e|es|ing) (?:just |only )?(?:{_SPAN}|some time|longer|a little|long)
        not be long, (?:once|when|as soon as|until|after) ~ (?:ready|available|complete\w*|done|finish\w*|arrives?|comes?|returns?|responds?|back|in$)
        (?:has|have|was|is) (?:been |now )?(?:submitted|initiated|started|forwarded|dispatched|delegated|passed|sent (?:off|to))
        (?:i|we) (?:have )?(?:just )?(?:submitted|initiated|started|forwarded|delegated|passed|asked|sent|handed|requested|kicked)
        wait(?:ing)? (?:for|on|while|until), await\w*, delayed, will (?:\w+ )?(?:be )?(?:ready|available|back|provided|returned|displayed|get back)
    """),
    done=phrases(rf"""
        ^(?:(?:and|ok|okay|it is|that is|this is|you are|we are|everything is|all|now) )*(?:done|set|sorted|finished|completed?|confirmed|booked|paid|sent|approved|success|successful|fixed|cancell?ed|blocked)(?: now| for you)?$
        (?:you are|it is|that is|everything is) (?:now )?(?:all set|good to go|taken care of|in order)
        (?:i|we) (?:have )?{_ADVERB}(?:gone ahead and |went ahead and )?(?!{_HEARD}\b){_PAST}
        (?:i|we) (?:was|were|have been) (?:not |un)?able to, i (?:could|did) not (?:find|locate|see)
        (?:good|great|bad) news, consider it done, successfully, ^all good$, it worked, here (?:is|are) (?:your|what i found)
        you (?:will|should) {_ADVERB}(?:receive|get|see|have) (?:it|them|(?:an?|your|the) (?:new|replacement|confirmation|refund|money))
        you are (?:now |not |currently )?(?:overdrawn|approved|eligible|booked|confirmed|in credit|up to date|in the (?:red|black|clear))
        you (?:do not )?(?:have|owe) (?:got )?(?:enough|plenty|sufficient|insufficient|nothing|no (?!need))
    """),
    status=phrases(rf"""
        (?:went|gone|go|came|come) through, {_BE} (?:not )?{_ADVERB}(?:all )?(?!{_MOOD}\b){_PAST}
        (?:has|have) (?:not )?{_ADVERB}(?!{_MOOD}\b){_PAST}, failed, succeeded, cleared, bounced, arrived, shipped
        {_BE} (?:not )?{_ADVERB}(?:successful|unsuccessful|complete|pending|ready|active|inactive|available|unavailable|overdue|empty|in (?:transit|the mail|the post|good standing)|on hold|sold out|in stock|out of stock)
        on (?:its|the|their) way, (?:will|should) (?:\w+ )?(?:arrive|reach|ship|clear|post|show up|appear)
        everything (?:looks|seems|is) (?:fine|good|normal|ok|okay)
    """),
    assertion=phrases(rf"""
        (?:your|the|that|this|both|an? (?:new|replacement)) (?:\w+ ){{1,6}}?(?:is|are|was|were|has|have|had|will|did|does|looks?|seems?|shows?|stands?|comes?|came|went|remains?|appears?|costs?|should|{_PAST}$)
        ^(?:\w+ )?there (?:is|are|was|were|has|have), ^(?:\w+ )?(?:you|we) {_ADVERB}(?:do not |do )?(?:have(?! to)|owe|spent|paid)
        i (?:can |do not |can not )?see (?:that|an?|no|any|your), (?:looks|seems|appears) (?:like|that), turns out, ^no \w+ (?:was|were|is|are)
        ^\w+ (?:is|are) (?:not )?(?:free|available|open|booked|full|taken|fine), ^(?:\w+ ){{1,2}}(?:{_PAST}|complete|successful)$
    """),
    pronoun=phrases(
        "^(?:(?:and|but|so|yes|no|well|now|\\w+ly) )*(?:it|that|this|they|everything|all|both) "
        "(?:is|are|was|were|has|have|will|did|should|went|came|looks|seems|just|already|\\w+ed)"
    ),
    unasserted=phrases("""
        if, whether, once, when, whenever, as soon as, until, unless, in case, as long as, before
        sorry (?:to hear|about|that|for|you|your), i (?:understand|hope|know|hear|gather|realize)
        you (?:said|mentioned|say|told me), (?:make|making) sure, ensure, to (?:see|check|confirm)
        (?:i|we|you) (?:can|could|may|might)(?! (?:not )?(?:see|confirm)), usually, typically, normally, generally
        let me, i will, please, thanks? (?:you )?for, what, how, which, why, must be, sounds
    """),
    not_a_fact=phrases("""
        my, me, whether, if, never, do not (?:say|tell|claim|mention|announce), avoid, pretend
        ^(?:did|do|does|is|are|was|were|has|have|can|could|will|would|what|when|where|why|how)
        i (?:want|need|would|wonder|hope|think|was wondering), ^(?:check|confirm|make sure|see)
    """),
)
