"""A speaker with three examples a tool, as a developer would first write it."""

from gateway.service.types import Manners, Reply, Speaker

HOURS = Reply(("When do you close?", "What are your opening hours?"), "We close at five.")
FAREWELL = Reply(("Goodbye.", "That's all, bye."), "Thanks for calling.", end_call=True)
DESK = Speaker(
    "desk/front",
    manners={
        "ask_accounts": Manners(
            (
                "What is my balance?",
                "How much money is in my account?",
                "Did my payment go through?",
            ),
            topic="your accounts",
        ),
        "ask_cards": Manners(
            ("I lost my card.", "My card was stolen.", "I need a replacement card."),
            topic="your cards",
        ),
    },
    replies=(HOURS, FAREWELL),
)
