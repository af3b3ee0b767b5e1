"""The language that a reply must be written in."""

from functools import cache, lru_cache
from typing import Any

from ablato.chat import Reply
from ablato.rules.kind import Kind
from ablato.rules.markup import prose
from ablato.rules.text import fold, words
from ablato.rules.values import ValueType, as_text

LANGUAGE_NAMES = {
    "af": ("Afrikaans",),
    "am": ("Amharic", "amharique"),
    "ar": ("Arabic", "arabe"),
    "bg": ("Bulgarian", "bulgare"),
    "bn": ("Bengali",),
    "ca": ("Catalan",),
    "cs": ("Czech", "tchèque"),
    "da": ("Danish", "danois"),
    "de": ("German", "allemand"),
    "el": ("Greek", "grec"),
    "en": ("English", "anglais"),
    "es": ("Spanish", "espagnol"),
    "et": ("Estonian", "estonien"),
    "eu": ("Basque",),
    "fa": ("Persian", "Farsi", "persan"),
    "fi": ("Finnish", "finnois"),
    "fr": ("French", "français", "francais"),
    "gu": ("Gujarati",),
    "he": ("Hebrew", "hébreu"),
    "hi": ("Hindi",),
    "hr": ("Croatian", "croate"),
    "hu": ("Hungarian", "hongrois"),
    "id": ("Indonesian", "indonésien"),
    "it": ("Italian", "italien"),
    "ja": ("Japanese", "japonais"),
    "kn": ("Kannada",),
    "ko": ("Korean", "coréen"),
    "lt": ("Lithuanian", "lituanien"),
    "lv": ("Latvian", "letton"),
    "ml": ("Malayalam",),
    "mr": ("Marathi",),
    "ms": ("Malay", "malais"),
    "ne": ("Nepali", "népalais"),
    "nl": ("Dutch", "néerlandais"),
    "no": ("Norwegian", "norvégien"),
    "pa": ("Punjabi", "pendjabi"),
    "pl": ("Polish", "polonais"),
    "pt": ("Portuguese", "portugais"),
    "ro": ("Romanian", "roumain"),
    "ru": ("Russian", "russe"),
    "sk": ("Slovak", "slovaque"),
    "sl": ("Slovenian", "slovène"),
    "sr": ("Serbian", "serbe"),
    "sv": ("Swedish", "suédois"),
    "sw": ("Swahili",),
    "ta": ("Tamil", "tamoul"),
    "te": ("Telugu", "télougou"),
    "th": ("Thai", "thaï"),
    "tl": ("Tagalog", "Filipino"),
    "tr": ("Turkish", "turc"),
    "uk": ("Ukrainian", "ukrainien"),
    "ur": ("Urdu", "ourdou"),
    "vi": ("Vietnamese", "vietnamien"),
    "zh": ("Chinese", "chinois"),
}
_FEWEST_WORDS = 4
_LONGEST_SAMPLE = 4000


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@lru_cache(maxsize=1024)
def _likelihoods(text: str) -> tuple[tuple[str, float], ...]:
    """Languages that have an ISO 639-1 code, likeliest first. Empty for too little text."""
    found = [word for word in words(prose(text[:_LONGEST_SAMPLE])) if word[0].isalpha()]
    if len(found) < _FEWEST_WORDS:
        return ()
    ranked = _identifier().rank(prose(text[:_LONGEST_SAMPLE]).lower().encode("utf-8", "replace"))
    return tuple((code, chance) for code, chance in ranked if len(code) == 2)


def detect_language(text: str) -> str | None:
    """The ISO 639-1 code of the text's language, or None for too little text."""
    ranked = _likelihoods(text)
    return ranked[0][0] if ranked else None


def _is_in(code: str, reply: Reply) -> bool | None:
    ranked = _likelihoods(reply.text)
    if not ranked:
        return None
    likeliest, best = ranked[0]
    if likeliest == code:
        return True
    # Short texts are often given to a neighbouring language, so a near miss decides nothing.
    return None if dict(ranked).get(code, 0.0) > best / 10 else False


def _as_code(value: object) -> str:
    name = fold(as_text(value))
    for code, names in LANGUAGE_NAMES.items():
        if name in map(fold, names):
            return code
    code = name.replace("_", "-").partition("-")[0]
    if code not in LANGUAGE_NAMES and (len(code) != 2 or code not in _identifier().nb_classes):
        raise ValueError
    return code


_LANGUAGE = ValueType(
    "a two-letter ISO 639-1 code, such as fr",
    {"type": "string", "examples": list(LANGUAGE_NAMES)},
    _as_code,
    "this language",
    show=lambda code: LANGUAGE_NAMES.get(code, (code,))[0],
)

KINDS = (Kind("language", "behavioural", _LANGUAGE, "in {}", "be in {}", _is_in),)
