"""The little that keyword search knows of particular languages."""

# ruff: noqa: RUF001


def _words(text: str) -> frozenset[str]:
    return frozenset(text.casefold().split())


STOP_WORDS = _words(
    """a about all also am an and any are as at be been being but by can could d did do does doing
    for from had has have having he her here hers him his how i if in into is it its just ll m me my
    of on or our ours re s shall she should so some such t than that the their theirs them then
    there these they this those to too us ve very was we were what when where which while who whom
    whose why will with would you your yours"""
)

ENGLISH = STOP_WORDS - _words(
    "a all also am an are as at be by d do for had has he her i in is m me my of on or re s so t "
    "to too ve was we will"
)
"""Words that show a text to be English, because other languages rarely have them."""

FOREIGN = _words(
    # German, Dutch and the Scandinavian languages
    """der die das den dem des ein eine einer eines einem einen und oder ist sind wird werden wurde
    wurden haben hatte im auf zu zum zur von vom mit bei aus als sich nicht nach auch wir ich bis
    het een van voor niet zijn wordt naar och att det inte ikke og av som til """
    # Spanish, Portuguese, French, Italian and Romanian
    """el la los las un una de del que en por para con es se su al fue como uma um da dos na em ao
    le les une du et est dans pour sur au aux avec pas il di della che gli sono nel
    cu din pe este fost sunt lui sau """
    # Turkish, Polish, Czech, Hungarian, Finnish, Indonesian and Malay
    """bir bu ile olarak olan daha gibi kadar nie jest oraz przez ze je pro jsou az egy nem hogy
    ja ei ovat oli yang dan untuk dengan dari ini itu tidak pada"""
)
"""The commonest words of other languages in Latin script, where they have no accent to show it."""

ASKING = _words(
    """wer wen wem wessen wann wo wie warum weshalb welche welcher welches welchen welchem viele
    viel wofür womit wodurch woher wohin worauf woraus wovon
    wat waar wanneer waarom welk welke hoe hoeveel
    qué quién quiénes cuál cuáles cuándo dónde cómo cuánto cuánta cuántos cuántas
    quem qual quais quando onde quanto quantos quantas
    qui quoi quel quelle quels quelles quand où combien pourquoi quale quali quanti perché
    ce cine când unde cum cât câtă câți câţi câte cui
    ne nedir neydi neyi neye neyin neler nelerdir kimdir kimdi kimin kime kimi hangi hangisi
    hangisidir kaç kaçtır nerede nereye nereden nerededir nasıl neden niçin mı mi mu mü
    kto kiedy gdzie jak ile dlaczego który która które jaki jaka jakie
    кто кого кому кем что чего чему чем когда где куда откуда как почему зачем сколько какой какая
    какое какие какого каком какому каким какую каких какими каков какова каково каковы ли
    τι ποιος ποια ποιο ποιοι ποιες ποιον ποιου ποιων ποιους πότε πού πώς γιατί πόσο πόσα πόσοι
    πόσες πόσους πόση
    ما ماذا متى أين كيف لماذا كم هل أي بماذا هو هي
    क्या कौन कौनसा कौनसी कब कहाँ कहां कैसे क्यों किस किसे किसने किसका किसकी किसके किसको किन कितना
    कितने कितनी सा सी
    gì nào đâu nhiêu mấy
    무엇 무엇입니까 무엇인가요 누가 누구 언제 어디 어디서 어떻게 어떤 왜 몇"""
)
"""Answers rarely hold these, so by their rarity they would weigh most in a question."""

ASKING_PHRASES = (
    "为什么|為什麼|什么时候|什么|什麼|哪一?[个個些里裡儿种種位]?|多少|[谁誰吗嗎呢]|如何|怎么样?|怎样|何时"
    "|ですか|ますか|なぜ"
    "|อะไร|ใคร|ที่ไหน|ไหน|เมื่อไหร่|เมื่อไร|เมื่อใด|เท่าไหร่|เท่าไร|เท่าใด|อย่างไร|ทำไม|หรือไม่|ใด|กี่(?!ย)"
    r"|\b(?:bao nhiêu|bao lâu|khi nào|tại sao|như thế nào|điều gì|cái gì|là ai|ai là|ai đã"
    r"|ne zaman)\b"
)
"""The same, as a pattern, where they are not single words between spaces."""

SPELLINGS = {
    "ıłøđ": "ilod",
    "ىةٱیک": "يهايك",  # Arabic letters that writers interchange, and their Persian shapes
    "ँीूॉ": "ंिुा",  # Hindi nasals and vowel lengths, which vary most in borrowed names
}
"""Letters that count as others, beyond what dropping their accents does."""

STEMMERS = {0x380 >> 7: "greek", 0x400 >> 7: "russian", 0x600 >> 7: "arabic", 0x900 >> 7: "hindi"}
"""By the block of 128 code points that a word begins in. All other words are stemmed as English."""
