from kettleon.home.activities import Category, Question, Span
from kettleon.home.clock import HOUR
from kettleon.recognition.questions import PER_REVIEW, QuestionSelector

NOW = 24 * HOUR


def span(hour, hours=1.0, category=Category.RELAXING, sensor="sofa"):
    return Span("mum", category.value, category, hour * HOUR, (hour + hours) * HOUR, 0.9, (sensor,))


def hours_asked(curiosity, spans):
    return [question.start // HOUR for question in curiosity.ask(spans, NOW)]


def test_seats_come_before_a_bed_and_a_common_situation_before_a_rare_one():
    bed = span(13, hours=3, category=Category.SLEEPING, sensor="bed")
    spans = [bed, span(16, hours=0.2, sensor="desk"), span(17, sensor="chair"), span(19), span(21)]
    assert hours_asked(QuestionSelector(), spans) == [19, 17, 16, 14][:PER_REVIEW]


def test_one_situation_gets_one_question_a_review():
    assert len(hours_asked(QuestionSelector(), [span(13), span(15), span(17)])) == 1


def test_later_questions_move_on_to_other_situations():
    curiosity, spans = QuestionSelector(), [span(13 + n, sensor=str(n)) for n in range(4)]
    assert sorted(hours_asked(curiosity, spans) + hours_asked(curiosity, spans)) == [13, 14, 15, 16]


def test_nothing_old_brief_unknown_or_unfinished_is_asked():
    spans = [span(2), span(13, hours=0.05), span(15, category=Category.UNKNOWN), span(23)]
    assert hours_asked(QuestionSelector(), spans) == []


def test_only_the_middle_of_a_long_span_is_asked_about():
    assert QuestionSelector().ask([span(13, hours=6.25)], NOW) == [Question("mum", "relaxing", 16 * HOUR, 16.25 * HOUR)]


def test_one_seat_is_one_situation_whatever_is_thought_to_be_done_there():
    assert len(hours_asked(QuestionSelector(), [span(13), span(15, category=Category.WORKING)])) == 1
