"""Patterns for the signs, codes and names of currencies."""

import re

# Each is one currency, however it is written.
SPELLINGS = {
    "$": r"(?:us|ca?|au?|nz)?\$|usd|cad|aud|nzd|dollars?",
    "€": r"€|euros?|eur",
    "£": r"£|gbp|pounds?",
    "¥": r"¥|jpy|cny|yen",
    "₹": r"₹|inr",
    "kr": r"kr\.?|sek|nok|dkk",
    "CHF": r"chf",
}
# Unicode's currency symbols but the cent, perhaps after a country's letters, as in R$.
SIGNS = r"(?-i:[A-Z]{0,3})[$£-¥\u058f\u060b\u09f3\u0af1\u0bf9\u0e3f\u17db\u20a0-\u20c0\ufdfc\uff04\uffe1\uffe5\uffe6]"
ISO_CODES = (
    "AED|AFN|ALL|AMD|ANG|AOA|ARS|AUD|AWG|AZN|BAM|BBD|BDT|BGN|BHD|BIF|BMD|BND|BOB|BRL|BSD|BTN|BWP|BYN|BZD|CAD|CDF|CHF|"
    "CLP|CNY|COP|CRC|CUP|CVE|CZK|DJF|DKK|DOP|DZD|EGP|ERN|ETB|EUR|FJD|FKP|GBP|GEL|GHS|GIP|GMD|GNF|GTQ|GYD|HKD|HNL|HRK|"
    "HTG|HUF|IDR|ILS|INR|IQD|IRR|ISK|JMD|JOD|JPY|KES|KGS|KHR|KMF|KPW|KRW|KWD|KYD|KZT|LAK|LBP|LKR|LRD|LSL|LYD|MAD|MDL|"
    "MGA|MKD|MMK|MNT|MOP|MRU|MUR|MVR|MWK|MXN|MYR|MZN|NAD|NGN|NIO|NOK|NPR|NZD|OMR|PAB|PEN|PGK|PHP|PKR|PLN|PYG|QAR|RON|"
    "RSD|RUB|RWF|SAR|SBD|SCR|SDG|SEK|SGD|SHP|SLE|SOS|SRD|SSP|STN|SVC|SYP|SZL|THB|TJS|TMT|TND|TOP|TRY|TTD|TWD|TZS|UAH|"
    "UGX|USD|UYU|UZS|VES|VND|VUV|WST|XAF|XCD|XCG|XOF|XPF|YER|ZAR|ZMW|ZWG"
)
ABBREVIATIONS = r"RMB|RM|Rp\.?|Rs\.?|R|K[Ss]h|[TU]Sh|Tk|TL|NIS|Ft|Fr\.|S/\.?|Kč|zł|lei|лв\.?|руб\.?|грн\.?"  # noqa: RUF001
NAMES = r"pesos?|rupees?|naira|rand|reais|yuan|baht|shillings?|francs?|kron(?:er|or)|[円元원]"

UNMISTAKABLE = "|".join([*SPELLINGS.values(), SIGNS])
# These are also words, and the names of items or animals, so their case counts.
LETTERED = rf"(?-i:{ISO_CODES}|{ABBREVIATIONS})|{NAMES}"


def currency_of(symbol: str) -> str | None:
    known = (name for name, forms in SPELLINGS.items() if re.fullmatch(forms, symbol, re.IGNORECASE))
    return next(known, symbol.lower().rstrip(".").removesuffix("s").upper() or None)
