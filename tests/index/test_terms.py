import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from worklore.index.terms import passage_terms, query_terms, terms


def shared(query, text):
    wording = query_terms(query)
    return {*wording.words, *wording.pieces} & set(passage_terms(text))


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("cafe", "The café is closed."),
        ("STRASSE", "Die Straße ist gesperrt."),
        ("ışık", "IŞIK yandı."),
        ("istanbul", "İSTANBUL büyük bir şehir."),
        ("ştiinţă", "Este o știință."),
        ("ΠΛΗΡΩΜΗ", "Ο έλεγχος των πληρωμών."),
        ("договор", "Он работает по договорам."),
        ("كتاب", "قرأت بالكِتَابِ"),
        ("احمد", "جاء أحمد"),
        ("2024", "سنة ٢٠٢٤"),
        ("किताब", "किताबें मेज़ पर हैं"),
        ("मेज", "किताबें मेज़ पर हैं"),
        ("hoa don", "Hóa đơn đã được duyệt."),
    ],
)
def test_spellings_and_inflections_of_a_word_meet(query, text):
    assert set(query_terms(query).words) <= set(passage_terms(text))
    assert shared(query, text)


@pytest.mark.parametrize(
    ("query", "answer", "other"),
    [
        ("Rechnung", "Die Eingangsrechnungen sind da.", "Die Lieferung ist da."),
        ("fatura", "Faturalarımızı ödedik.", "Kapıyı açtık."),
        ("pagamos", "Los pagos de la semana.", "Los gatos de la casa."),
        ("học sinh", "Học sinh được nghỉ.", "Sinh học rất khó."),
        ("ใบแจ้งหนี้", "ส่งใบแจ้งหนี้แล้ว", "ห้องประชุมอยู่ชั้นสาม"),
        ("請求書の期限", "請求書は月末に送ります", "会議の部屋"),
        ("송장은", "송장을 보냈습니다", "회의는 내일입니다"),
    ],
)
def test_compounds_endings_and_unspaced_words_are_found_by_their_parts(query, answer, other):
    assert len(shared(query, answer)) > len(shared(query, other))


@pytest.mark.parametrize(
    ("question", "subject"),
    [
        ("Welche Prüfung?", "Prüfung"),
        ("什么发票", "发票"),
        ("ใครอนุมัติ", "อนุมัติ"),
        ("кто платит", "платит"),
    ],
)
def test_question_words_are_not_looked_for(question, subject):
    assert query_terms(question)[:2] == query_terms(subject)[:2]


def test_a_query_of_question_words_alone_keeps_them():
    assert query_terms("什么").words == ["什", "么", "什么"]


def test_an_english_word_is_not_taken_for_a_foreign_question_word():
    assert query_terms("CE marking").words == ["ce", "mark"]


def test_english_takes_one_term_a_word():
    text = "The Los Angeles office and its café opened in 2019."
    assert len(passage_terms(text)) == len(terms(text)) == 6


@settings(max_examples=200)
@given(st.text(st.characters(max_codepoint=0x2000) | st.sampled_from(" :发\ud800")))
def test_any_text_has_few_terms_and_finds_itself(text):
    assert len(passage_terms(text)) <= 8 * len(text)
    query_terms(text)
    assert shared(f"{text} invoice", f"{text} invoice")
