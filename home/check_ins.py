"""The timing of a check-in, which the rules count on and the service keeps to."""

from .clock import MINUTE

TEST_WORDS = "Hello, this is Kettleon. This is only a test, and there is nothing to do."
TRIES = 2
RETRY_AFTER = 4 * MINUTE
ANSWER_WITHIN = 5 * MINUTE  # of the last try
ASKING_TIME = RETRY_AFTER + ANSWER_WITHIN + MINUTE  # from deciding to ask to giving up, with a minute for playing
PLAYABLE_FOR = 15 * MINUTE  # if not every try has been played by then, it says nothing
