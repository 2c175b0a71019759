from kettleon.home.activities import Category, Question, Span
from kettleon.home.clock import HOUR
from kettleon.recognition.questions import Curiosity

NOW = 24 * HOUR


def span(hour, hours=1.0, category=Category.RELAXING, sensor="sofa", confidence=0.9):
    return Span("mum", category.value, category, hour * HOUR, (hour + hours) * HOUR, confidence, (sensor,))


def hours_asked(curiosity, spans):
    return [question.start // HOUR for question in curiosity.ask(spans, NOW)]


def test_the_first_question_prefers_a_seat_to_a_bed_and_a_common_situation_to_a_rare_one():
    bed = span(13, hours=3, category=Category.SLEEPING, sensor="bed")
    spans = [bed, span(16, hours=0.2, sensor="desk"), span(17, sensor="chair"), span(19), span(21)]
    assert hours_asked(Curiosity(), spans)[0] == 19


def test_the_second_question_is_about_what_the_model_doubts_however_brief():
    spans = [
        span(13),
        span(15),
        span(17, 0.1, Category.COOKING, "tap", 0.7),
        span(19, 0.1, Category.COOKING, "tap", 0.5),
    ]
    assert hours_asked(Curiosity(), spans) == [13, 19]


def test_no_span_is_asked_about_twice():
    assert hours_asked(Curiosity(), [span(13, confidence=0.3)]) == [13]


def test_later_questions_move_on_to_other_situations():
    curiosity, spans = Curiosity(), [span(13 + n, sensor=str(n)) for n in range(4)]
    assert [hours_asked(curiosity, spans)[0] for _ in spans] == [13, 14, 15, 16]


def test_later_doubts_move_on_to_other_categories():
    curiosity = Curiosity()
    spans = [span(13), span(15, 0.1, Category.COOKING, "tap", 0.5), span(17, 0.1, Category.BATHROOM, "toilet", 0.6)]
    assert [hours_asked(curiosity, spans) for _ in range(2)] == [[13, 15], [13, 17]]


def test_nothing_old_brief_unknown_or_unfinished_is_asked():
    spans = [span(2), span(13, hours=0.05), span(15, category=Category.UNKNOWN), span(23)]
    assert hours_asked(Curiosity(), spans) == []


def test_only_the_middle_of_a_long_span_is_asked_about():
    assert Curiosity().ask([span(13, hours=6.25)], NOW) == [Question("mum", "relaxing", 16 * HOUR, 16.25 * HOUR)]


def test_one_seat_is_one_situation_whatever_is_thought_to_be_done_there():
    spans = [span(13, sensor="chair"), span(15, hours=0.3), span(17, hours=0.3, category=Category.WORKING)]
    assert hours_asked(Curiosity(), spans)[0] == 15
