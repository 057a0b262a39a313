"""The few words of a specification that no catalog teaches, in the commonest languages."""


def _listed(text: str) -> frozenset[str]:
    return frozenset(" ".join(each.split()) for each in text.split(","))


YES = _listed("yes, true, ja, oui, sí, si, sì, sim, tak, evet, да, نعم, بەڵێ, 是, 有")
NO = _listed("no, false, nein, non, não, nie, hayır, нет, لا, نەخێر, 否, 无")
WITHOUT = _listed("no, non, not, without, ohne, sans, sin, senza, sem, без, بدون, بلا, غير, بێ")
FREE = "free"  # as in sugar free
# What shops put in a cell that they know nothing about.
UNSTATED = _listed("missing, n/a, na, nan, null, unknown, not applicable, does not apply, -, --, ?")

AT_MOST = _listed(
    """under, below, less than, cheaper than, up to, upto, at most, no more than, <, <=, ≤,
    unter, bis, bis zu, moins de, menos de, hasta, meno di, até, до, дешевле,
    أقل من, اقل من, بأقل من, باقل من, أرخص من, ارخص من, تحت, حتى, کەمتر لە, 低于"""
)
AT_LEAST = _listed(
    """more than, at least, >, >=, ≥, mindestens, plus de, más de, più di, mais de, дороже,
    أكثر من, اكثر من, زیاتر لە, 高于"""
)
# These are as often part of a name: Air Max 90, Women Over 50.
PERHAPS_AT_MOST = _listed("max, maximum, within")
PERHAPS_AT_LEAST = _listed("over, above, from, min, minimum, über, ab, desde, от, فوق")
LIMITS_BEHIND = {"以下": "<", "以内": "<", "以上": ">"}  # the amount
BETWEEN = _listed("between, from, zwischen, von, entre, de, от, بين, من")
AND = _listed("and, to, -, –, und, bis, et, à, y, a, до, و, إلى, الى")
MONEY = _listed(
    """dollar, dollars, bucks, euro, euros, quid, rupee, rupees, rs, dinar, dinars, руб, рублей,
    دينار, دولار, ريال, درهم, جنيه, 元"""
)
MULTIPLES = {
    **dict.fromkeys(_listed("k, thousand, tausend, mil, тыс, тысяч, ألف, الف, آلاف, هەزار"), 10**3),
    **dict.fromkeys(_listed("lakh, lakhs"), 10**5),
    **dict.fromkeys(_listed("million, millionen, млн, مليون, ملیۆن"), 10**6),
}
