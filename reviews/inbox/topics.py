"""What a shopper asks for or reports, by keywords in English and Arabic."""

import re
from enum import Enum, auto

_LONGEST_TEXT = 8000


class Topic(Enum):
    WHERE = auto()
    NOT_RECEIVED = auto()
    STILL_OWED = auto()  # a refund or a replacement has not come
    FAULTY = auto()
    WRONG_ITEM = auto()
    CANCEL = auto()
    RETURN = auto()
    REFUND = auto()
    ADDRESS = auto()
    INVOICE = auto()
    ANGER = auto()
    THANKS = auto()
    QUESTION = auto()  # or anything else that makes it more than thanks


COMPLAINTS = frozenset(
    {Topic.NOT_RECEIVED, Topic.STILL_OWED, Topic.FAULTY, Topic.WRONG_ITEM, Topic.ANGER}
)
ABOUT_THE_PARCEL = frozenset({Topic.WHERE, Topic.NOT_RECEIVED})

_PARCEL = r"(?:order|parcel|package|delivery|shipment|items?|goods|it)"
_NOT = r"(?:not|never|(?:has|have|did|does|is|was|wo)n'?t)"
_OWED = r"(?:refund|money|replacement)"
_SOME = r"(?:a |an |any |the |my )?"
# Not as in "does not come close", or "did not come with a lid".
_CAME = r"c[ao]me(?=$|[.,;!?]| (?:yet|today|and|so|but|at all|on time|in the (?:post|mail))\b)"
# Whole words in English. Arabic joins articles and pronouns to its words, so those match inside.
_PATTERNS = {
    Topic.WHERE: (
        rf"where(?:'?s| is| are)(?: my| the| our)? {_PARCEL}|track(?:ing)?|eta|how long"
        r"|when (?:\w+ ){1,5}(?:arrives?|come|ship(?:ped)?|sen[dt]|deliver(?:ed)?|dispatch(?:ed)?"
        rf"|collect|ready|expect|(?:get|receive) (?:my |the )?{_PARCEL})|any (?:news|updates?)"
        r"|(?:has|have|did) (?:\w+ ){1,3}(?:ship(?:ped)?|sen[dt]|dispatch(?:ed)?)"
        r"|status|delay(?:ed)?|(?<!too )late|overdue|still waiting"
        r"|where(?:'?s| is) (?:my|the) (?:refund|money)|taking (?:forever|ages|too long)",
        r"(?:اين|وين|فين) (?:ال)?(?:طلب|طرد|شحن)|متي (?:س?[يت]صل|س?[يت]وصل|س?[يت]شحن|ست?رسل)"
        r"|تتبع|تاخر|تاخير",
    ),
    Topic.NOT_RECEIVED: (
        rf"{_NOT} (?:yet |been |even )?(?:arrived?|{_CAME}|delivered|here"
        rf"|received?(?! {_SOME}(?:tracking|invoice|receipt|e-?mail|confirm|reply|answer|respons"
        rf"|communicat))|(?:turned|showed|shown) up|got (?:my |the )?{_PARCEL})|no sign of"
        rf"|nothing (?:has )?(?:arrived|came)|{_PARCEL} (?:is|was|got|seems|has been) lost",
        r"لم [يت]صل|لم استلم|ما وصل",
    ),
    Topic.STILL_OWED: (
        rf"(?:{_NOT} (?:yet |even )?(?:received?|got|had)|no sign of) {_SOME}{_OWED}"
        rf"|(?:my|the) {_OWED} (?:has |is |did |still ){{0,2}}{_NOT} (?:yet |been )?"
        rf"(?:arrived?|{_CAME}|here|received|(?:turned|showed|shown) up)",
        r"(?:لم [يت]صل|لم استلم|ما وصل)\w* (?:مبلغ )?(?:ال)?(?:استرداد|اموالي|نقودي|فلوسي)",
    ),
    Topic.FAULTY: (
        r"broken?|damaged?|cracked|chipped|smashed|shattered|dented|scratched|torn|ripped|faulty"
        r"|defective|leak(?:s|ing|ed)|expired|mou?ldy|rotten|stale|fell apart|dead on arrival"
        r"|an? (?:scratch|dent|crack|chip|hole|tear|stain)"
        rf"|stopped \w+ing|{_NOT} (?:work(?:ing)?|charg(?:e|ing)|(?:turn|switch|power) on)",
        r"مكسور|انكسر|تالف|معيب|معطل|تعطل|خربان|لا [يت]عمل|منتهي الصلاحي|منتهيه الصلاحي",
    ),
    Topic.WRONG_ITEM: (
        r"wrong (?:item|product|size|colou?r|model|one|thing|order)s?|missing|incomplete"
        r"|not (?:what i ordered|as described)|only (?:got|received)",
        r"ناقص|(?:منتج|مقاس|لون) (?:ال)?(?:خاط|خطا|غلط|مختلف)|غير مطابق",
    ),
    Topic.CANCEL: (r"cancel(?:l?ed|l?ing|lation)?", r"الغاء|الغي|الغوا"),
    Topic.RETURN: (
        r"return(?:s|ing|ed)?|(?:send|sent) (?:\w+ ){1,2}back|exchange|swap|replace(?:ment)?",
        r"ارجاع|استرجاع|استبدال|ارجع",
    ),
    Topic.REFUND: (r"refund(?:s|ed)?|money back|my money", r"استرداد|اموالي|نقودي|فلوسي"),
    Topic.ADDRESS: (r"(?<!mail )address(?! th)|post ?code|zip code", r"عنوان"),
    Topic.INVOICE: (r"invoice|receipt", r"فاتور|ايصال"),
    Topic.ANGER: (
        r"unacceptable|terrible|awful|horrible|worst|scam|fraud|ridiculous|furious|angry|upset"
        r"|disgust(?:ed|ing)|disgrace(?:ful)?|disappoint(?:ed|ing|ment)|unhappy|useless|rude"
        rf"|rubbish|complaint?|fed up|ignor(?:ed|ing)|poor|{_NOT} (?:happy|satisfied|acceptable)"
        r"|thanks for nothing|(?:is|very|so|days|weeks) late|overdue|still waiting"
        rf"|taking (?:forever|ages|too long)|overcharged|charged (?:me )?twice|{_NOT} fit",
        r"سيء|سيئ|اسوا|غير مقبول|احتيال|غاضب|مستاء|شكوي|مخيب",
    ),
    Topic.THANKS: (
        r"thanks?|thx|cheers|grateful|appreciated?|love|lovely|perfect|great|excellent|wonderful",
        r"شكر|ممتاز|رائع|مشكور",
    ),
    Topic.QUESTION: (
        r"please|(?:can|could|would|do|will) (?:you|i|we)|when|how|why|but|however|though",
        r"[?؟]|\bهل\b|ارجو|من فضل|لكن",
    ),
}
_FINDERS = {
    topic: re.compile(rf"\b(?:{english})\b|{arabic}")
    for topic, (english, arabic) in _PATTERNS.items()
}
_DENIED = re.compile(
    rf"\b(?:no|{_NOT}|nothing|without|don'?t|no need)"
    r"(?: (?:was|is|got|get|any|a|an|to|want|need|at all|been)){0,2} $"
)
_PLEASANTRIES = re.compile(
    r"a|again|all|and|arrived|best|came|everything|fine|for|good|got|hello|help|hi|i|is|it|lot"
    r"|many|much|ok|okay|order|parcel|received|regards|safely|so|that|the|today|very|was|you|your"
    r"|جزيلا|لكم?|وصل(?:ني)?|الطلب"
)
_SIGNATURE = re.compile(r"[,.!،] \w+$")
_PLAIN_LETTERS = str.maketrans("’أإآىة", "'ااايه", "ـًٌٍَُِّْ")


def topics_of(text: str) -> frozenset[Topic]:
    plain = _plain(text)
    topics = frozenset(
        topic
        for topic, finder in _FINDERS.items()
        if any(not _is_denied(topic, plain, each.start()) for each in finder.finditer(plain))
    )
    return topics - {Topic.NOT_RECEIVED} if Topic.STILL_OWED in topics else topics


def is_only_thanks(text: str) -> bool:
    """Polite people end complaints and requests with thanks too."""
    words = re.findall(r"\w+", _SIGNATURE.sub("", _plain(text)))
    return all(_PLEASANTRIES.fullmatch(e) or _FINDERS[Topic.THANKS].search(e) for e in words)


def _plain(text: str) -> str:
    return " ".join(text[-_LONGEST_TEXT:].lower().translate(_PLAIN_LETTERS).split())


def _is_denied(topic: Topic, text: str, start: int) -> bool:
    """Saying "nothing was broken" reports no fault, but "no refund yet" asks for one."""
    if topic in (Topic.WHERE, Topic.REFUND, Topic.INVOICE, Topic.QUESTION):
        return False
    return bool(_DENIED.search(text, max(start - 30, 0), start))
