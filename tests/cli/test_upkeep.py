import csv


def test_time_travel(shell, clock):
    run = shell("invoice_checks")
    before = clock().isoformat()
    run("remember -s acme/payables --key checks 'Invoices pass four checks.'")
    later = run.json("remember -s acme 'Rates rise.' --valid-from 2099-01-01T00:00Z")
    assert later["validFrom"].startswith("2099") and "Rates" not in run("recall -s acme")

    assert "three checks" in run(f"recall -s acme/payables --as-of {before}")
    assert "three checks" in run(f"list -s acme/payables --as-of {before}")
    told = run(f"changes -s acme/payables --since {before}")
    assert "revised: Invoices pass three checks. → Invoices pass four checks." in told


def test_keeping_house(shell, clock):
    run = shell("invoice_checks")
    run("remember -s acme/legal 'Contracts renew in May.'")
    run("remember -s acme/legal 'contracts renew in May'")
    assert "Retired 1 duplicate" in run("consolidate -s acme/legal")

    clock.skip(days=800)
    (entry,) = run.json("queue -s acme/legal")
    assert "renew in May" in run("queue -s acme/legal")
    assert run(f"confirm {entry['knowledge']['id']}") == "Confirmed 1 item.\n"
    assert run.json("queue -s acme/legal") == []


def test_download(shell, tmp_path):
    run = shell("invoice_checks")
    file = tmp_path / "items.csv"
    assert "Saved 1 item" in run(f"download {file} -s acme/payables")
    assert "end" in run(f"download {tmp_path / 'items.xlsx'}", status=2)
    run(f"download {file} -s acme/nowhere", status=5)
    assert list(tmp_path.iterdir()) == [file]
    with file.open(encoding="utf-8-sig", newline="") as saved:
        assert [row["text"] for row in csv.DictReader(saved)] == ["Invoices pass three checks."]
