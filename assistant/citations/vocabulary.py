"""Words that spell, scale, soften, sign or measure a number."""


def _table(text: str) -> dict[str, float]:
    """From lines of a value and its names."""
    rows = (line.split() for line in text.strip().splitlines())
    return {name: float(value) for value, *names in rows for name in names}


_COUNTING = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
CARDINALS = {
    **{word: n for n, word in enumerate(_COUNTING.split())},
    **{word: n * 10 for n, word in enumerate(_TENS.split(), 2)},
}

# These vouch for a figure in digits, but are too often plain words to be checked themselves.
_SERIES = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
    "once twice thrice",
    "single double triple",
    "eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    "un deux trois quatre cinq six sept huit neuf dix onze douze",
    "uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
    "واحد اثنان ثلاثة أربعة خمسة ستة سبعة ثمانية تسعة عشرة",
    "一 二 三 四 五 六 七 八 九 十",
)
IMPLIED: dict[str, set[float]] = {"both": {2}, "两": {2}, "dozen": {12}, "hundred": {100}}
for _series in _SERIES:
    for _value, _word in enumerate(_series.split(), 1):
        IMPLIED.setdefault(_word, set()).add(_value)
_MONTHS = "january february march april may june july august september october november december"
MONTHS = {name: n for n, month in enumerate(_MONTHS.split(), 1) for name in (month, month[:3])}
SHARES = {"half": 50.0, "quarter": 25.0}

SCALES = _table("""
    1e2 hundred 百
    1e3 thousand thousands tausend tsd mil mille тыс ألف آلاف 千
    1e4 万 萬
    1e5 lakh
    1e6 million millions mn mln mio millionen millones millón milhões milioni млн مليون ملايين 百万
    1e7 crore 千万
    1e8 亿 億
    1e9 billion billions bn bln mrd milliarde milliarden milliard milliards млрд مليار
    1e12 trillion trillions tn billionen 万亿
""")
# Straight after the digits these may be a scale, as in $5m, or a unit or a name, as in 5m or 3M.
SCALE_LETTERS = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9}

CURRENCIES = {
    name: sign
    for sign, *names in map(
        str.split,
        (
            "$ usd cad aud nzd dollar dollars",
            "€ eur euro euros",
            "£ gbp sterling",
            "¥ jpy cny rmb yen yuan",
            "₹ inr rupee rupees",
            "chf franc francs",
        ),
    )
    for name in (sign, *names)
}

UNITS: dict[str, dict[str, float]] = {
    "length": _table("""
        0.001 mm millimetre millimeter
        0.01 cm centimetre centimeter
        0.0254 inch inches
        0.3048 ft foot feet
        0.9144 yard yd
        1 m metre meter
        1000 km kilometre kilometer
        1609.344 mi mile
    """),
    "mass": _table("""
        0.001 mg milligram
        1 g gram
        28.3495 oz ounce
        453.592 lb pound
        1000 kg kilogram kilo
        1e6 tonne ton
    """),
    "volume": _table("""
        0.001 ml millilitre milliliter
        1 l litre liter
        3.78541 gallon
    """),
    "temperature": _table("""
        1 c celsius centigrade
        0.5555555555555556 f fahrenheit
    """),
    "time": _table("""
        0.001 ms millisecond
        1 s sec second
        60 min minute
        3600 h hr hour
        86400 day
        604800 week
        2629800 month
        31557600 year
        315576000 decade
        3155760000 century centuries
    """),
    "data": _table("""
        1e3 kb kilobyte
        1e6 mb megabyte
        1e9 gb gigabyte
        1e12 tb terabyte
    """),
    "multiple": {"time": 1},
    "power": _table("""
        1 w watt
        1e3 kw kilowatt
        1e6 mw megawatt
        1e9 gw gigawatt
    """),
    "energy": _table("""
        1 kwh
        1e3 mwh
        1e6 gwh
    """),
}

PERCENT = r"%|٪|per ?cent|pct|prozent|por ciento|pour cent"
ABOUT = (
    r"\b(?:about|around|roughly|approx\w*\.?|nearly|almost|some|circa|ca?\.|close to|estimated|"
    r"etwa|rund|ungefähr|knapp|fast|environ|près de|unos|cerca de|aproximadamente|около|حوالي|نحو)"
    r"|[~≈约約近]"
)
OVER = r"\b(?:over|above|more than|at least|exceed\w*|über|mehr als|plus de|más de)|超过|>"
UNDER = r"\b(?:under|below|(?:less|fewer) than|unter|weniger als|moins de|menos de)|不到|<"

# These stand in for a sign, as in "fell 4%" for -4%, and give a change its direction.
DOWN = (
    r"\b(?:f[ae]ll|drop|declin|decreas|down\b|shr[aiu]nk|reduc|los[ste]|lower|less\b|fewer|below"
    r"|cheaper|contract(?:ed|ion)|deficit|negative|minus|outflow|used\b|cut\b|short|sank|slip|dip)"
)
UP = r"\b(?:r[io]se|rising|gr[eo]w|increas|up\b(?! to)|higher|gain|climb|jump|surg)"
PROFIT = r"\b(?:profit|gain|earnings|surplus|income(?! tax))"
OPERATIONS = {
    "+": r"total|together|combined|\bsum|\bin all|across|overall|\bboth|\bplus|\badd|average|mean"
    r"|includ|\+",
    "−": r"differen|\bthan\b|chang|\bgap|\bsav|remain|\bleft|\bleav|\bnet\b|\bfree\b|margin|profit"
    r"|exceed|discount|growth|yoy|\bvs|[–Δ]| - ",
    "÷": r"ratio|times|\bper\b|\beach|average|multiple|turnover|\d[x×]|[÷/]",
    "×": r"total|\bcosts?\b|\bcomes? to|would|year|annual|×|\bx\b",
}
