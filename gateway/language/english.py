from gateway.language.lexicon import Lexicon, Words

LEXICON = Lexicon(
    filler=Words(
        "oh, ah, uh, um, er, erm, hmm, well, so, please, just, then, now, hey, sorry, ok, okay,"
        "actually, and, really, sir, maam, you know what, i said"
    ),
    politeness=Words("can you, could you, would you, will you, can i, could i, let me, im sorry"),
    backchannel=Words(
        "ok, okay, kay, mm, mmm, hm, hmm, mhm, mmhm, mmhmm, mm hm, mm hmm, uh huh, uhhuh, aha,"
        "ah, oh, uh, um, yeah, yep, yup, yes, right, all right, alright, sure, i see, got it,"
        "good, great, cool, fine, nice, perfect, go on, no problem, no rush, take your time,"
        "no worries, no hurry, ill wait, no need to rush, dont worry, dont worry about it,"
        "i can wait, i can hold"
    ),
    yes=Words(
        "yes, yeah, yep, yup, sure, ok, okay, correct, thats right, that is right, thats correct,"
        "that is correct, go ahead, do it, do that, please do, i do, i am, confirm, i confirm,"
        "confirmed, absolutely, of course, definitely, exactly, all right, alright, sounds good,"
        "thats fine, go for it, proceed, send it, pay it, book it, i would, it is,"
        "that would be great, thatd be great, that would be good, sounds great, thats great,"
        "perfect, you can, go on, id like that, i would like that, thats what i want,"
        "lets do it, no problem"
    ),
    no=Words("no, nope, nah"),
    thanks=Words(
        "thanks, thank you, thanks a lot, thank you very much, thank you so much, thanks so much,"
        "many thanks, cheers, for your help, for the help"
    ),
    stop=Words(
        "stop, stop it, stop talking, stop there, be quiet, quiet, shut up, enough, thats enough,"
        "i know, i know that, i already know, i heard you, i heard that, skip, skip it, skip that"
    ),
    wait=Words(
        "wait, hold on, hang on, one second, one moment, a second, a moment, a minute, one sec,"
        "give me a second, give me a moment, give me a minute, let me think, let me check,"
        "let me see"
    ),
    cancel=Words(
        "never mind, nevermind, forget it, forget that, forget about it, forget about that,"
        "forget everything, dont bother, scratch that, i changed my mind, ive changed my mind"
    ),
    undo=Words(
        "cancel, stop, abort, forget, forget about, leave it, no need, dont, do not, dont do,"
        "do not do, i dont need, i dont want, i want to cancel, id like to cancel, doesnt matter"
    ),
    indifference=Words("doesnt matter, no need, i dont need"),
    pronoun=Words(
        "it, that, this, them, the request, my request, that request, anymore, any more,"
        "after all, everything, both, all of it, all that"
    ),
    again=Words("again, another, one more, once more, a second time, retry"),
    everything=Words("everything, both, all of it, all of that, all that"),
    repeat=Words(
        "repeat, repeat that, repeat it, say that again, say it again, say again, come again,"
        "again, pardon, pardon me, what, what was that, what did you say, one more time,"
        "once more, i didnt catch that, i didnt hear that, i didnt hear you, i didnt get that,"
        "i missed that, hear that again, hear it again, read that again, tell me again,"
        "tell me that again"
    ),
    goodbye=Words(
        "bye, goodbye, good bye, bye bye, see you, hang up, have a good day, have a nice day,"
        "have a great day"
    ),
    finished=Words(
        "thats all, that is all, that will be all, thatll be all, no thats it, thats everything,"
        "thats all i needed, thats all i need, thats all for today, nothing else"
    ),
    greeting=Words("hello, hi, hi there, good morning, good afternoon, good evening"),
    nudge=Words(
        "still there, you there, anyone there, anybody there, still with me, you hear me,"
        "any news, any update, any updates, any luck, any progress, anything yet, hows it going,"
        "how is it going, hows that going, how is that going, hows that coming, how much longer,"
        "how long will this, how long is this, taking so long, taking long, taking a while,"
        "taking forever, still waiting, im waiting, still working, still checking, still looking,"
        "done yet, ready yet, it yet, are you done, is it done, is it ready, did you hear,"
        "did you get that, did you find, did it work, whats happening, whats going on, hurry,"
        "anyone, anybody, im still here, is it coming, going to take, will it take, got anything,"
        "yet"
    ),
    presence=Words(
        "still there, you there, anyone there, anybody there, still with me, you hear me"
    ),
    offer=Words("anything else, something else, what else, help, do for you"),
    negative=Words(
        "no, not, never, cannot, cant, couldnt, didnt, doesnt, isnt, wasnt, wont, hasnt, havent,"
        "unable, failed, declined, refused, rejected, denied, unfortunately"
    ),
    correction=Words(
        "i meant, i mean, make that, make it, instead, change that, change it, correction,"
        "should be, wrong one, my mistake, or rather"
    ),
    second_thought=Words("actually, sorry, wait, oops, not, rather, hang on, hold on, i said"),
    addition=Words("also, as well, too, another, and, plus, after that, what about, one more"),
    question=Words("what, whats, when, whens, where, wheres, why, who, whos, how, hows, which"),
    proposal=Words(
        "what about, how about, when i, when my, when we, when the, when it, where i, what i,how i"
    ),
    request=Words(
        "can you, could you, can i, could i, would you, will you, do you, do i, did, does, is, are,"
        "has, have, i need, i want, id like, i would like, i have, ive, i lost, tell me,"
        "give me, show me, check, look up, find, send, pay, move, transfer, book, order, cancel"
    ),
    common=Words(
        "a, an, the, my, me, i, im, id, ive, you, your, youre, it, its, that, thats, this, is,"
        "are, was, be, am, do, does, did, can, could, would, will, to, of, for, in, on, at, with,"
        "and, or, so, please, what, whats, how, about, have, has, need, want, like, tell, know,"
        "get, check, just, also, there, yet, still, again, now, hello, hi, ok, okay, um, uh, no,"
        "yes, asked, thanks, thank, caller, customer, user, wants, shall, should, may, said"
    ),
)
