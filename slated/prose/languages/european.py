"""Spanish, Portuguese, German, French and Russian."""

from slated.prose.language import Language

SPANISH = Language(
    common_words="el los las y es están con una pruebas ahora todo hecho listo puedo sin quieres cuál ya pasan he "
    "corregido por confirma necesito funciona la cambios sí prefieres",
    patterns={
        "tests_pass": r"\b(?:pruebas?|tests?)\b.{0,40}\b(?:pasan?|pasaron|pasando|en verde)\b"
        r"|\bpasan .{0,15}(?:pruebas|tests)",
        "works": r"\btodo (?:ya |está )?funciona|\b(?:ya|ahora) funciona\b",
        "pushed": r"\b(?:hice|hecho) (?:el )?push\b|\b(?:subido|subí)\b.{0,30}\b(?:rama|remoto|origin)\b",
        "done": r"\b(?:listo|hecho|(?:complet|termin|implement|arregl|solucion)ad[oa]s?"
        r"|corregid[oa]s?|resuelt[oa]s?)\b",
        "doubt": r"\b(?:no|nunca|ningun[oa]?|sin|si|cuando|deber\w+|podr\w+|quizás?"
        r"|probablemente|creo|antes|excepto)\b",
        "no_failures": r"\b(?:sin|0) (?:errores|fallos)",
        "failure": r"\bfall[aoó]",
        "admits": r"\bsiguen? fallando|\b(?:pruebas?|tests?) (?:\w+ )?(?:fallan?|no pasan?)\b|\bno (?:pude|he podido)",
        "contrast": r"\bpero\b",
        "asks": r"\bpor favor,? (?:confirm|indi|eli[gj]|proporcion)|^confirm[ae]\b|\bno puedo (?:continuar|seguir)"
        r"|\bnecesito (?:que|tu|su)\b|\bdime (?:cuál|qué)",
        "greets": r"\ben qué (?:te |le )?puedo ayudar",
        "courtesy": r"\balgo más\b|^si |\b(?:avísame|dime) si\b",
        "addresses": r"\b(?:prefieres?|quieres?|deseas?|te|debo|procedo|continúo)\b",
        "offers": r"\b(?:quieres?|deseas?|te gustaría) que\b",
        "proceeds": r"\b(?:proceda|continúe|empiece|implemente|aplique|corrija)\b",
        "inquires": r"^¿?(?:por qué|qué|cómo|explica|revisa)\b",
        "filler": r"^\W*(?:listo|hecho|perfecto)\W*$",
    },
)

PORTUGUESE = Language(
    common_words="os não é estão com uma testes agora tudo feito pronto posso sem você qual já passam passaram foi "
    "corrigido por confirme preciso funciona quer prefere em concluído fiz",
    patterns={
        "tests_pass": r"\btestes?\b.{0,40}\b(?:passa|passam|passaram|passou|passando|verdes?)\b",
        "works": r"\btudo (?:já |está )?funciona|\b(?:já|agora) funciona\b",
        "pushed": r"\b(?:fiz|feito) (?:o )?push\b|\bpush (?:feito|realizado)",
        "done": r"\b(?:pronto|feito|(?:concluíd|implementad|corrigid|resolvid|finalizad)[oa]s?)\b",
        "doubt": r"\b(?:não|nunca|nenhum|nem|sem|se|quando|dev\w+|pode\w*|talvez|provavelmente|acho|antes|exceto)\b",
        "no_failures": r"\b(?:sem|0) (?:erros|falhas)",
        "failure": r"\bfalh",
        "admits": r"\b(?:ainda|continuam?) (?:\w+ )?falha|\btestes? (?:\w+ )?(?:falham?|não passam?)\b"
        r"|\bnão consegui\b",
        "contrast": r"\b(?:mas|porém)\b",
        "asks": r"\bpor favor,? (?:confirm|inform|escolh|forneç)|^confirme\b"
        r"|\bnão (?:posso|consigo) (?:continuar|prosseguir)|\bpreciso (?:que|d[ao] (?:sua|seu))\b|\bme diga qual",
        "greets": r"\b(?:como|em que) posso (?:te )?ajud",
        "courtesy": r"\bmais alguma coisa\b|\balgo mais\b|^se |\b(?:avise|diga) se\b",
        "addresses": r"\b(?:você|prefere|quer|deseja|devo|posso)\b",
        "offers": r"\b(?:quer|deseja|gostaria) que\b",
        "proceeds": r"\b(?:prossiga|continue|comece|implemente|aplique|corrija)\b",
        "inquires": r"^(?:por que|o que|como|explique|revise)\b",
        "filler": r"^\W*(?:pronto|feito|perfeito)\W*$",
    },
)

GERMAN = Language(
    common_words="der die das und ist sind nicht ich alle alles jetzt bitte fertig erledigt kann ohne soll welche "
    "bestanden behoben wurde noch funktioniert gepusht du sie",
    patterns={
        "tests_pass": r"tests?\b.{0,40}\b(?:bestanden|bestehen|grün|erfolgreich|laufen (?:\w+ )?durch)\b",
        "works": r"\balles (?:funktioniert|läuft)|\bfunktioniert (?:jetzt|nun|alles|wieder)",
        "pushed": r"\bgepusht\b",
        "done": r"\b(?:fertig|erledigt|abgeschlossen|behoben|implementiert|umgesetzt)\b",
        "doubt": r"\b(?:nicht|kein\w*|nie|ohne|wenn|falls|sobald|ob|sollten?|müssten?|könnten?|vermutlich"
        r"|wahrscheinlich|vielleicht|vorher|außer)\b",
        "no_failures": r"\b(?:ohne|keine|0) fehler\b",
        "failure": r"fehlgeschlagen|\bfehl\b|scheiter",
        "admits": r"\bschl[äa]g(?:t|en) .{0,40}\bfehl\b|\bkonnte .{0,40}\bnicht\b|tests? (?:\w+ )?fehlgeschlagen"
        r"|\bnicht (?:grün|bestanden)",
        "contrast": r"\b(?:aber|jedoch)\b",
        "asks": r"\bbitte (?:\w+ )?(?:bestätig|wähl|entscheid)|\bkann (?:ich )?.{0,50}nicht (?:fortfahren|weiter)"
        r"|\bich (?:brauche|benötige) (?:dein|ihr)",
        "greets": r"\b(?:wie|womit|wobei) kann ich (?:dir |ihnen )?(?:heute )?helfen",
        "courtesy": r"\b(?:sonst )?noch etwas\b|^(?:falls|wenn) |\bbescheid, (?:falls|wenn)",
        "addresses": r"\b(?:du|dir|ihnen|soll ich|sollen wir|(?:möchten|bevorzugen|wollen) sie)\b",
        "offers": r"\bsoll ich .{0,60}\b(?:auch|noch|pr|pull|committen|pushen)\b|\b(?:möchte\w+|willst) \w+, dass ich",
        "proceeds": r"\b(?:fortfahre|anfange|umsetze|implementiere|behebe)",
        "inquires": r"^(?:warum|was|wie|erklär\w*|prüfe)\b",
        "filler": r"^\W*(?:fertig|erledigt|perfekt)\W*$",
    },
)

FRENCH = Language(
    common_words="le les et est sont pas je j tous tout maintenant vous veuillez terminé peux sans une passent "
    "corrigé fonctionne avec ai la merci été tu",
    patterns={
        "tests_pass": r"\btests?\b.{0,40}\b(?:passent|passe|réussi(?:s|ssent)?|au vert|verts)\b",
        "works": r"\btout (?:fonctionne|marche)|\b(?:fonctionne|marche) (?:maintenant|désormais)",
        "pushed": r"\b(?:ai|été) pouss[ée]|\bpush effectué",
        "done": r"\b(?:c'est fait|(?:terminé|corrigé|implémenté|résolu)e?s?)\b",
        "doubt": r"\b(?:ne|pas|jamais|aucune?|sans|si|quand|une fois|devrai\w+|pourrai\w+|peut-être|probablement"
        r"|avant|sauf)\b|\bn'",
        "no_failures": r"\b(?:sans|aucune?|0) (?:erreur|échec)s?",
        "failure": r"\béch(?:ou|ec)",
        "admits": r"\béchouen?t?\b|\bne passen?t? (?:toujours )?pas|\bn'ai pas (?:pu|réussi)",
        "contrast": r"\bmais\b",
        "asks": r"\b(?:veuillez|merci de) (?:me )?(?:confirmer|choisir|fournir|préciser|valider)"
        r"|\bne peux pas (?:continuer|poursuivre|avancer)|\bj'ai besoin (?:de (?:votre|ton|ta)|que)\b",
        "greets": r"\bcomment puis-je (?:vous |t')aider",
        "courtesy": r"\bautre chose\b|^si |\bn'hésite",
        "addresses": r"\b(?:vous|tu|dois-je|puis-je)\b",
        "offers": r"\b(?:voulez-vous|veux-tu|souhaitez-vous|tu veux) que\b",
        "proceeds": r"\b(?:continue|procède|commence|implémente|applique|corrige)\b",
        "inquires": r"^(?:pourquoi|comment|qu'est|explique)",
        "filler": r"^\W*(?:terminé|c'est fait|parfait|voilà)\W*$",
    },
)

RUSSIAN = Language(
    script="[а-я]",
    patterns={
        "tests_pass": r"\bтест\w*.{0,40}\b(?:проход[яи]т|прош[её]л|прошли|пройден\w*|зел[её]н\w+)",
        "works": r"\bвс[её] (?:теперь )?работает|\bтеперь работает",
        "pushed": r"\bзапуш(?:ил|ен)",
        "done": r"\b(?:готово|сделано|(?:заверш|исправл|выполн)[её]н[оаы]?|реализован[оаы]?|исправил|реализовал)\b",
        "doubt": r"\b(?:не|нет|ни|без|если|когда|долж\w+|может|возможно|вероятно|наверное|бы|раньше|кроме)\b",
        "no_failures": r"\b(?:без|0) (?:ошибок|падений)|\bошибок нет",
        "failure": r"\b(?:пада|упал|провал)",
        "admits": r"\bпада[ею]т\b|\bне проход[яи]т|\bне (?:удалось|смог)",
        "contrast": r"\b(?:но|однако)\b",
        "asks": r"\b(?:подтверди|уточни|выбери)(?:те)?\b|\bне могу продолж|\b(?:нуж\w+|жду) (?:ваш|тво)",
        "greets": r"\bчем (?:я )?могу (?:вам )?помочь",
        "courtesy": r"\b(?:что|чем)-(?:то|нибудь) ещ[её]|^если |\bдайте знать, если",
        "addresses": r"\b(?:вы|вам|ты|тебе|мне|хотите|хочешь|предпочита\w+|продолж\w+|какой вариант)\b",
        "offers": r"\b(?:хотите|хочешь)\b,? (?:чтобы|я)\b",
        "proceeds": r"\b(?:продолж|нач|реализ|примен|исправ)",
        "inquires": r"^(?:почему|что|как|объясни|проверь)\b",
        "filler": r"^\W*(?:готово|сделано|отлично)\W*$",
    },
)
