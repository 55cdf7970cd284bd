import json


def test_one_person_from_export_to_erasure(shell, server, tmp_path):
    run = shell("invoice_checks")
    run("remember -s acme --actor ana 'Likes tables.'", by="ana")
    run("remember -s acme 'Ask ana about invoices.'")
    run(f"user export ana {tmp_path / 'ana.jsonl'}", by="lee", status=4)
    run(f"user export ana {tmp_path / 'ana.jsonl'}")
    saved = [json.loads(line) for line in (tmp_path / "ana.jsonl").read_bytes().splitlines()]
    assert {record["text"] for record in saved if "text" in record} == {"Likes tables."}

    run("user deactivate ana")
    run("whoami", by="ana", status=3)
    run("user reactivate ana")
    run("whoami", by="ana")

    run("user delete ana --yes")
    server.upkeep.run_due()
    receipt = run("erasure ana")
    assert "items: 1" in receipt and "Ask ana about invoices." in receipt


def test_moving_a_scope_and_deleting_the_organization(shell):
    run = shell("invoice_checks")
    run("scope create acme/finance --level department")
    run("remember -s acme/finance 'Close on the fifth.'")
    told = run("scope move acme/legal acme/finance --dry-run")
    assert "lee gains 1 item of acme/finance" in told and "finance/legal" not in run("scope list")
    run("scope move acme/legal acme/finance")
    assert "fifth" in run("recall -s acme/finance/legal", by="lee")

    run("org delete acme", status=2)
    run("org delete acme --yes")
    run("whoami", status=3)


def test_opting_out_and_ending_a_session(shell):
    run = shell("invoice_checks")
    note = "remember -s acme --actor ana --session chat 'Likes tables.'"
    run("user opt-out", by="ana")
    assert "opted out" in run(note, by="ana", status=7)
    assert run.json("user opt-in", by="ana") == {"optedOut": False}
    run(note, by="ana")

    run("end-session chat", by="ana", status=2)
    assert run("end-session chat --yes", by="ana") == "Destroyed 1 item.\n"
    assert run.json("end-session chat --yes", by="ana") == {"count": 0}
