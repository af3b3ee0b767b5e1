"""The words that the reader knows, as pattern sources: English first, then French."""

_ALL_OF = r"(?:(?:all(?: of)?|toute?s?|(?:l'ensemble|l'intégralité|la totalité) d[eu]) )?"
_WHOLE = r"(?:(?:final|total|whole|entire|full|complete|overall|generated) )?"
REPLY = (
    rf"{_ALL_OF}(?:(?:your|the|each|every|any|per|ta|tes|votre|vos|la|les|chaque|par) {_WHOLE}"
    r"(?:answers?|repl(?:y|ies)|responses?|outputs?|réponses?|sortie)"
    r"|answers(?! in)|replies(?! in)|responses|(?:une )?réponses?"
    r"|(?:your|each|every|per|tes|vos|chaque) messages?|(?:each|every|per) turn)(?: finale"
    r"| entière)?"
)
"""Names the whole reply."""

WORK = (
    r"(?:essay|article|poem|story|letter|e-?mail|(?:blog )?post|summary|report|review|speech|song"
    r"|lyrics|rap|haiku|limerick|sonnet|riddle|joke|rant|tweet|ad(?:vert(?:isement)?)?|pitch"
    r"|proposal|r[eé]sum[eé]|biography|dialog(?:ue)?|critique|itinerary|explanation|translation"
    r"|slogan|guide|plan|outline|rubric|tale|advice|analysis|conclusion|evaluation"
    r"|assessment|decision|verdict|results?|answer"
    r"|response|reply|message|essai|poème|histoire|récit|conte|courriel|discours|chanson|exposé"
    r"|rapport|lettre|texte|rédaction|narration|synthèse|analyse|réflexion|explication|création"
    r"|échange|propositions|traduction|résultat|annonce)\b"
)
"""A piece of writing that is the whole reply, if the prompt asks for nothing else."""
THE_WORK = (
    rf"{_ALL_OF}(?:(?:your|the|t(?:on|a)|votre|l[ea]|cet(?:te)?) |l'){_WHOLE}{WORK}"
    rf"(?: {WORK}| générée?)?"
)

PART = (
    r"titles?|head(?:lines?|ings?|ers?)|subject|fields?|captions?|taglines?|labels?|tags?|names?"
    r"|descriptions?|intro|introduction|(?:sub)?sections?|columns?|keys?|slides?|cells?|each|per"
    r"|items?"
    r"|reason(?:s|ing)?|greetings?|titres?|champs?|chaque|chacune?"
)
"""A piece of a reply, to which a limit may be confined."""
PRODUCT = (
    r"cod(?:e|ing)|commits?|comments?|docstrings?|variables?|functions?|methods?|files?|naming"
    r"|sql|css|scripts?|tests?|logs?|logging|documentation|docs|readme|changelog|branch(?:es)?|prs?"
    r"|pull requests?|tools?|commands?|quer(?:y|ies)|images?|dall-?e|prompts?|commentaires?"
    r"|fichiers?"
)
"""Something else that the model makes, which has rules of its own."""

READER = (
    r"(?:(?:the|le|la|les|au|aux|ton|tes|votre|vos) |(?:à )?l')?"
    r"(?:user|customer|reader|client|utilisateur|interlocuteur|lecteur|élève|visiteur)s?\b"
)

REPLY_VERB = (
    r"(?:answer|respond|speak|output|return|talk)(?:s|ing)?|repl(?:y|ies|ying)|communicates?"
    r"|converse|chat|r[ée]pond(?:s|ez|re|ras)|(?:parl|retourn|communiqu|répliqu)e[srz]?"
    r"|renvo(?:ie|yez|yer)|exprime-toi|exprimez-vous"
)
"""What follows one of these is the whole reply."""
TASK_VERB = (
    r"write|draft|compose|create|generate|produce|give|provide|make(?! sure)|craft|prepare|tell"
    r"|summari[sz]e|describe|explain|rewrite|rephrase|paraphrase|translate|list|name|extract"
    r"|condense|sort|elaborate|combine|classify|categori[sz]e|label|conduct|present|deliver"
    r"|suggest|recommend"
    r"|(?:r[ée]{1,2})?[ée]cri(?:s|vez|re)|d[ée]cri(?:s|vez|re)|fourni(?:s|ssez|r)"
    r"|(?:tradui|produi)(?:s|sez|re)"
    r"|(?:r[ée]dig|compos|cré|donn|r[ée]sum|expliqu|racont|présent|reformul|génér|class|narr"
    r"|élabor|sugg[éè]r|prépar|propos)e[rz]?"
)
"""Asks for something, which may be the whole reply or a part of it."""
PLAIN_VERB = (
    r"us(?:e|es|ed|ing)|employ|be|is|are|it's|keep|kept|stay|remain|stick|limit(?:ed)?|restrict"
    r"|run|type|fit"
    r"|ha(?:ve|s)|contain(?:s|ing)?|includ(?:e|es|ed|ing)|consists?|format(?:ted)?|wrap(?:ped)?"
    r"|written|structured?|organi[sz]ed?|divided|split|ensure|make sure|respecte[rz]?|length"
    r"|language"
    r"|(?:utilis|employ|rest|gard|limit|structur|formul|comport|compt|formatt?)e[rzs]?|emploie"
    r"|(?:utilis|rédig|structur|limit|compos|organis|formul|divis)ée?s?|écrite?s?|sois|soyez|être"
    r"|est|soit|faire|fait|font|cont(?:enir|ient|ienne)|compren(?:dre|ant)|inclu(?:s|e|ez|re)|tenir"
    r"|articuler|limite(?:-toi|z-vous)|recourir|longueur|langue"
)
"""Makes an order of a clause, and says nothing of what it is about."""
BANNED_VERB = (
    r"add(?:ing)?|put|insert|place|enclose|surround|appear|write|give|provide|produce|generate"
    r"|présente?s?|(?:ajout|entour|ins[éè]r|int[éè]gr)e[rz]?|mets|[ée]cri(?:s|vez|re)|fai(?:s|tes)"
)
"""Plain in a ban. In an order, "Add two sentences" asks for a part."""

GLUE = (
    r"an?|the|any|all|it|them|you|yourself|me|that|this|in|inside|within|into|with|as|of|to|on|at"
    r"|from|for"
    r"|throughout|must|should|shall|will|needs?|always|ever|only|just|strictly|entirely|solely"
    r"|exclusively|absolutely|completely|explicitly|simply|please|also|however|there|basically"
    r"|total"
    r"|long|hard|strict|max|maximum|whatsoever|additionally|finally|moreover|fully|purely|sure"
    r"|anywhere|etc"
    r"|form|kind|other|whole|entire|everything|final"
    r"|une?|le|la|les|l|d|de|du|des|s|se|en|dans|avec|par|à|au|sous|forme|tu|vous|que|qu|ce|tout"
    r"|toute|doit|doivent|devra|toujours|uniquement|seulement|exclusivement|strictement|également"
    r"|entièrement|intégralement|néanmoins|cependant|enfin|aucune?|impérativement"
    r"|systématiquement|obligatoire|maximale|assure-toi|assurez-vous"
    r"|veille[rz]?|(?:de ?)?plus|outre|aussi|important|critical|note|remember|rules?|style|tone"
    r"|formatting"
    r"|constraints?|attention|rappel|règles?|ton|consignes?|answer|response|required|mandatory"
)
"""Changes nothing about what is checked."""
STYLE = (
    r"very|short|brief(?:ly)?|concise(?:ly)?|clear(?:ly)?|simple|friendly|polite(?:ly)?"
    r"|direct(?:ly)?"
    r"|plain|warm|kind|positive|thorough|detailed|engaging|informative|accurate|fun|natural"
    r"|professional|casual"
    r"|formal|helpful|raw|valid|single|prose|text"
    r"|conversational|specified|following|exact|same|itself|courte?s?|brefs?"
    r"|brèves?|concise?s?|claire?s?|simples?|suivante?|brièvement|directement"
)
"""Says how to write. In a ban it would narrow: "no plain lists"."""
