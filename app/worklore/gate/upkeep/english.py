"""The words that `sameness` has to know."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = _words("no not never none nor neither nothing nobody nowhere without cannot")

ARTICLES = _words("a an the")
MEASURES = _words(
    """few little lot bit couple number most least half third quarter fourth fifth sixth seventh
    eighth ninth tenth dozen hundred thousand million billion second minute hour day night week
    month year next last"""
)
"""An article counts before these: "a few" is not "few", nor "a third" "the third"."""
LETTERED = _words(
    """plan option type class grade group team tier series vitamin appendix annex exhibit schedule
    section part phase model variant version column row block building gate zone level category
    item step case site server room form vendor supplier customer"""
)
"""After these, "a" may be a name."""
LINKS = _words(
    """and or but nor is are was were has have had will can may must should to of in on at by for
    from with than then if per as vs not"""
)
"""These follow a letter or a number, and never an article."""

NAMES_OR_WORDS = _words(
    """us it who may march august will bill mark pat sue rob bob jack frank grant rose hope grace
    faith joy dawn summer chase drew ray art max miles penny rich sandy chip earl guy nick carol
    polish turkey china chad jersey reading nice mobile bath apple amazon shell slack teams word
    excel windows office outlook zoom notion linear stripe square oracle target visa chrome edge
    go rust swift python ruby spark react sap cat act sat aids led ram"""
)
"""A capital changes what these mean."""
CAPITALS_ONLY = _words("us it who sap cat act sat aids led ram")
"""Those of them that a first capital alone leaves as they are."""
TITLES = _words("mr mrs ms dr prof")
NOT_UNITS = LINKS | ARTICLES | _words("am pm day new usd eur gbp")

HESITATIONS = _words("um umm uh uhh erm hmm")
FILLERS = _words("please kindly basically actually really")
ASIDES = FILLERS | _words(
    "well so ok okay oh like anyway honestly frankly obviously essentially literally simply fyi btw"
)
"""Fillers only where commas set them off."""
ASIDE_PHRASES = ("you know", "i mean", "by the way", "to be honest", "just so you know")
AFTER_IDLE_JUST = _words("want wants wanted please wondering remember make")
GOVERNS_A_FILLER = NEGATIONS | _words("to will would can may must should as so very more")
"""After these a filler is meant: "not really", "hard to please"."""

CONTRACTED = {"re": "are", "ve": "have", "ll": "will", "m": "am"}
NEGATED = {"ca": "can", "wo": "will", "sha": "shall"} | {
    verb: verb
    for verb in _words("do does did is are was were has have had could should would must need")
}
THINGS = _words("it that there here what where how")
PEOPLE = _words("i you he she we they who")
PARTICIPLES = _words(
    """better paid sent done gone made told left lost put set cut read had found kept held met said
    sold bought brought built run come hit let shown known won"""
)
"""Besides those in -ed and -en."""
