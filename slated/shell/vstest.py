"""How the closing line of a verbose `dotnet test` opens in each of its languages: for a pass, and for none."""

_OPENINGS = (
    ("Test Run Successful", "Test Run (Failed|Aborted)"),
    ("Testovací běh byl úspěšný", "Testovací běh (nebyl|se přerušil)"),
    ("Der Testlauf war erfolgreich", "Fehler beim Testlauf|Testlauf abgebrochen"),
    ("La serie de pruebas se ejecutó", "No se pudo ejecutar la serie|Serie de pruebas anulada"),
    ("Série de tests réussie", "Échec de la série de tests|Série de tests abandonnée"),
    ("L'esecuzione dei test è riuscita", "L'esecuzione dei test non|Esecuzione dei test interrotta"),
    ("テストの実行に成功", "テストの実行に失敗|テスト実行が中止"),
    ("테스트를 실행했습니다", "테스트 실행이 (실패|중단)"),
    ("Przebieg testu zakończony powodzeniem", "Przebieg testu (nie|został przerwany)"),
    ("Execução de Teste Bem-sucedida", "Falha na Execução de Teste|Execução de Teste Anulada"),
    ("Тестовый запуск выполнен", "Сбой тестового запуска|Тестовый запуск прерван"),
    ("Test Çalıştırması Başarılı", "Test Çalıştırması (Başarısız|Durduruldu)"),
    ("测试运行成功", "测试运行(失败|已中止)"),
    ("測試回合成功", "測試回合(失敗|已中止)"),
)
PASSED, FAILED = map("|".join, zip(*_OPENINGS, strict=True))
