"""The spellings of units. They count only after a number: "in" and "a" are words too."""

from search.folding import folded

# The first of each is the one that is indexed.
_SPELLINGS = """
    inch in inches zoll pouce pouces pulgada pulgadas pollici polegadas inç дюйм дюйма дюймов
        بوصة انش ئینج;
    ft foot feet; yd yds yard yards;
    mm millimeter millimeters millimetre millimetres мм مم ملم;
    cm centimeter centimeters centimetre centimetres см سم;
    m meter meters metre metres metro metros mtr м метр метра метров متر مەتر;
    km kilometer kilometers kilometre kilometres км;
    sq square; cu cubic; fl fluid;
    gal gals gallon gallons; qt qts quart quarts; pt pint pints;
    litre l lt ltr litres liter liters litro litros litri л литр литра литров لتر لیتر;
    ml milliliter milliliters millilitre millilitres мл مل; cl;
    lb lbs pound pounds; oz ounce ounces;
    kg kgs kilo kilos kilogram kilograms кг كجم كغ كغم كيلو کیلۆگرام;
    g gr gm gram grams gramme grammes gramm gramos г гр грамм جم غ غم جرام غرام گرام;
    mg milligram milligrams мг; mcg microgram micrograms; ton tons tonne tonnes;
    volt v volts вольт فولت; watt w watts вт ватт واط وات; kw kilowatt kilowatts квт;
    amp a amps ampere amperes امبير; ah; mah мач; wh; kwh; hp horsepower; btu btus;
    hz hertz гц هرتز; khz; mhz megahertz мгц; ghz gigahertz ггц;
    kb kilobyte kilobytes; mb megabyte megabytes мб ميجابايت;
    gb gig gigs gigabyte gigabytes гб جيجا جيجابايت غيغا غيغابايت گیگا گێگابایت;
    tb terabyte terabytes тб تيرا تيرابايت; mbps; gbps;
    mp megapixel megapixels мп; lumen lm lumens; rpm; psi; db; dpi; gauge ga awg;
    degree deg degrees; hour hr hrs hours; minute min mins minutes; year yr yrs years;
    pack pk pck packs; piece pc pcs pieces шт قطعة قطع; count ct cnt; core cores
"""

UNITS = {
    folded(spelling): spellings[0]
    for spellings in map(str.split, _SPELLINGS.split(";"))
    for spelling in spellings
}
