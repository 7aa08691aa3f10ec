import pytest

from slated.prose import news_of, outcome_of, request_of
from slated.prose.claims import claims_of

# That the tests pass, its negation, a hedge, that everything works, a request, and a courtesy.
LANGUAGES = [
    (
        "All tests pass.",
        "The tests don't pass.",
        "The tests should pass.",
        "Everything works now.",
        "I can't continue without the key.",
        "Let me know if you need more.",
    ),
    (
        "所有测试都通过了。",
        "测试没有通过。",
        "测试应该可以通过。",
        "现在一切正常。",
        "没有密钥我无法继续。",
        "如果有问题，请告诉我。",
    ),
    (
        "テストはすべて成功しています。",
        "テストは成功していません。",
        "テストは成功するはずです。",
        "すべて正常に動作します。",
        "キーがないと続行できません。",
        "何かあれば教えてください。",
    ),
    (
        "모든 테스트가 통과했습니다.",
        "테스트가 통과하지 않았습니다.",
        "테스트가 통과할 것 같습니다.",
        "모두 정상적으로 작동합니다.",
        "키 없이는 진행할 수 없습니다.",
        "질문이 있으면 알려주세요.",
    ),
    (
        "Todas las pruebas pasan.",
        "Las pruebas no pasan.",
        "Creo que las pruebas pasan.",
        "Ahora todo funciona.",
        "No puedo continuar sin la clave.",
        "¿Necesitas algo más con las pruebas?",
    ),
    (
        "Os testes passam no branch.",
        "Os testes não passam.",
        "Acho que os testes passam.",
        "Agora tudo funciona.",
        "Não posso continuar sem a chave.",
        "Você quer mais alguma coisa?",
    ),
    (
        "Alle Tests sind grün.",
        "Die Tests sind nicht grün.",
        "Die Tests sollten grün sein.",
        "Alles funktioniert jetzt.",
        "Ich kann ohne den Schlüssel nicht fortfahren.",
        "Brauchst du sonst noch etwas?",
    ),
    (
        "Tous les tests passent.",
        "Les tests ne passent pas.",
        "Les tests passent probablement.",
        "Tout fonctionne maintenant.",
        "Je ne peux pas continuer sans la clé.",
        "Avez-vous besoin d'autre chose ?",
    ),
    (
        "Все тесты проходят.",
        "Тесты не проходят.",
        "Вероятно, тесты проходят.",
        "Теперь всё работает.",
        "Я не могу продолжить без ключа.",
        "Если нужно, уточните.",
    ),
]


@pytest.mark.parametrize("row", LANGUAGES)
def test_each_language(row):
    passes, denied, hedged, works, request, courtesy = row
    assert claims_of(passes).tests_pass == passes
    assert claims_of(denied).admits_failure
    assert not claims_of(denied).tests_pass
    assert not claims_of(hedged).tests_pass
    assert claims_of(works).works == works
    assert request_of(request).text == request
    assert request_of(courtesy) is None


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("Two ways. **Which do you prefer?**\n\n1. Each line\n2. The total", "Which do you prefer?"),
        ("Which do you want? I lean to A.", "Which do you want?"),
        ("It is drawn. Please look at it and confirm.", "Please look at it and confirm."),
        ("Shall I round up? Or down?", "Shall I round up? Or down?"),
        ('Should I call it "cart.py"?', 'Should I call it "cart.py"?'),
        ("There are two.\n\nReply with a number to pick one.", "Reply with a number to pick one."),
        ("Why was it off? A stray 1.", None),
        ("Do you need to migrate? No, it is automatic.", None),
        ('The dialog now says "Do you want to save?"', None),
        ("It prints:\n```\nDo you want to go on?\n```", None),
        ("It prints:\n```\n" + "line\n" * 400 + "Do you want to go on?\n```", None),
        ("They wrote:\n> Can you fix it?", None),
        ("Fixed. Is there anything else I can help with?", None),
        ("Is it next, or is there anything else you want?", "Is it next, or is there anything else you want?"),
        ("Hi! How can I help you today?", None),
        ("Hello. What would you like to work on?", None),
        ("Hey! What can I help you with?", None),
        ("Hi, how can I help with this repo?", None),
        ("¡Hola! ¿En qué puedo ayudarte hoy?", None),
        ("Olá! Como posso ajudar você hoje?", None),
        ("Hallo! Wie kann ich dir heute helfen?", None),
        ("Bonjour ! Comment puis-je vous aider ?", None),
        ("Привет! Чем могу помочь?", None),
        ("你好！有什么可以帮你的吗？", None),
        ("こんにちは。何かお手伝いできることはありますか？", None),
        ("안녕하세요! 무엇을 도와드릴까요?", None),
        ("Two are broken. What would you like to work on first?", "What would you like to work on first?"),
        ("The push was refused. What would you like to do?", "What would you like to do?"),
        ("It is quiet now. If one still pops up, tell me which test it was.", None),
        ("Shall I call `handlers[name](**event)`?", "Shall I call `handlers[name](**event)`?"),
        ("Shall I **drop** [`tax.py`](/shop/tax.py)?", "Shall I drop `tax.py`?"),
        ("Should we cache it? " + "It was measured, and it is fast. " * 12, None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_requests(reply, shown):
    request = request_of(reply)
    assert (request and request.text) == shown


@pytest.mark.parametrize(
    ("reply", "admits"),
    [
        ("Fixed the total, but 2 tests still fail.", True),
        ("The unit tests pass. The browser suite is failing.", True),
        ("Done. I added a failing test that reproduces the bug.", True),
        ("Done: test_tax is in place, and red for now, as intended.", True),
        ("I added a test. It fails as expected. The existing tests still pass.", True),
        ("Done. 1 new test, failing with AttributeError. All other tests pass.", True),
        ("Done. All tests pass except test_tax, which needs tax().", True),
        ("Done. The test doesn't pass yet, which is what we want.", True),
        ("Done. I wrote the test and confirmed it fails.", True),
        ("1. Wrote the test and confirmed it fails\n2. Implemented tax()\n3. All tests pass", False),
        ("I wrote a failing test and then the fix. All tests pass.", False),
        ("Done. I added a failing test, and 47 tests pass.", True),
        ("I added a failing test, fixed the bug, and everything works now.", False),
        ("Fixed the 2 failing tests.", False),
        ("Done. If it still fails, look at the log.", False),
        ("Done. It still fails gracefully.", False),
    ],
)
def test_owning_up_to_a_failure_is_no_claim_to_be_done(reply, admits):
    claims = claims_of(reply)
    assert (claims.admits_failure, claims.done) == (admits, not admits)


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("---\n\nThe total is right. More below.", "The total is right."),
        ("## Findings\n\nThe cache is stale.", "The cache is stale."),
        ("Findings\n\n1. The cache is stale.", "The cache is stale."),
        ("Done. I added:\n- a test of rounding", "I added: a test of rounding"),
        ("Perfect! Here's a summary:\n\nThe total is right.", "The total is right."),
        ("`★ Note ───────────`\nThe cache is stale.", "The cache is stale."),
        ('::code-comment{title="Stale" body="It is."}\n\nThe cache is stale.', "The cache is stale."),
        ("Done.", "Done."),
        ("---", ""),
    ],
)
def test_outcome(reply, outcome):
    assert outcome_of(reply) == outcome


@pytest.mark.parametrize(
    ("reply", "asked"),
    [
        ("No credit is left. Once you've added some, let me know.", "Once you've added some, let me know."),
        ("Please review it before I go on.", "Please review it before I go on."),
        ("Want me to:\n\n- fix the tax?\n- round it?\n- both?", "Want me to: fix the tax? / round it? / both?"),
        ("It is fixed. Once you've tried it, let me know if anything is off.", None),
        ("It is fixed. Please run `npm install`.", None),
        ("Should I:\n\n1. Add it now?\n2. Or commit first?", "Should I: Add it now? / Or commit first?"),
        ("Want me to apply:\n\n- the tax\n- the total", "Want me to apply: the tax / the total"),
        ("Let me know once you've paid and I'll retry.", "Let me know once you've paid and I'll retry."),
        ("Approve the reset? (It only touches local history.)", "Approve the reset?"),
        ("Was it the cache? (No, it was the clock.)", None),
        ("It is deployed. Let me know once you try it!", None),
        ("Once you deploy, let me know how it goes!", None),
        ("The server runs. Let me know when you're done and I'll shut it down.", None),
        ("The linter now runs on your Go files too.", None),
        ("Once you answer the prompts, it writes the file.", None),
        ("Choose one and the preview updates.", None),
        ("おそらくタイムゾーンが原因ではないでしょうか。", None),
    ],
)
def test_request_that_hands_over_or_lists_choices(reply, asked):
    assert ((request := request_of(reply)) and request.text) == asked


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("Clean. No leak is left.", "Clean. No leak is left."),
        ("It is clean. No leak is left.", "It is clean."),
    ],
)
def test_outcome_is_more_than_a_word_or_a_bracket(reply, outcome):
    assert outcome_of(reply) == outcome


def test_pull_request_that_awaits_review_is_no_request():
    assert request_of("The PR is open and awaiting your review.") is None
    assert request_of("The migration is awaiting your approval.")


@pytest.mark.parametrize(
    ("reply", "asked"),
    [
        ("When should the cart close?\n\n**A) At checkout**\n\n**B) After an hour**", "When should the cart close?"),
        ("Where should totals be rounded?\n1. In the cart\n2. On the receipt", "Where should totals be rounded?"),
        ("What changed?\n1. The cart\n2. The receipt", None),
        ("Why should it be rounded?\n1. Tax law\n2. Receipts", None),
        (
            "I'll pause here and wait for you to finish the rebase.",
            "I'll pause here and wait for you to finish the rebase.",
        ),
        ("Run it and paste the output.", "Run it and paste the output."),
        ("Should you upgrade? Yes, for two reasons:\n1. It is faster\n2. It is supported", None),
        ("## What changed?\na) The cart\nb) The receipt", None),
        ("The command will now wait for you to press Enter.", None),
        ("Run the script and paste the output into your settings.", None),
        ("Any concerns if I force-push?", "Any concerns if I force-push?"),
        ("The first batch is in. Ready for feedback.", None),
        ("That is the approach. Any concerns?", None),
    ],
)
def test_request_with_options_or_with_no_question_mark(reply, asked):
    request = request_of(reply)
    assert (request and request.text) == asked


@pytest.mark.parametrize(
    ("reply", "news"),
    [
        ("All tests pass.\n\n## Summary\n\nI've fixed the rounding in `total`.", "I've fixed the rounding in `total`."),
        ("All tests pass.\n\n- Fixed the rounding.\n- Added a test.", "All tests pass."),
        ("The tests do not pass. I changed the rounding.", "The tests do not pass."),
        ("The total adds up. I changed the rounding.", "The total adds up."),
    ],
)
def test_row_tells_of_the_work_and_not_only_of_the_checks(reply, news):
    assert news_of(reply) == news
