"""The loop against an OpenAI-compatible server of our own, on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from openai import AsyncOpenAI
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from tests.agents.stage import GOOD
from tests.invocations.office import permit, rule
from worklore.agents import Reason


@pytest.fixture
def provider():
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            if (answer := server.answers.pop(0)) is None:
                over.wait()
                return
            body = json.dumps(answer[1]).encode()
            self.send_response(answer[0])
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    def model(name):
        url = f"http://127.0.0.1:{server.server_port}/v1"
        client = AsyncOpenAI(base_url=url, api_key="none", max_retries=0)
        return OpenAIChatModel(name, provider=OpenAIProvider(openai_client=client))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answers, server.model = [], [], model
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        over.set()
        server.shutdown()


def reply(finish="stop", **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", **message}}
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    head = {"id": "1", "object": "chat.completion", "created": 1, "model": "small"}
    return 200, head | {"choices": [choice], "usage": usage}


def calling(arguments):
    function = {"name": "lookup", "arguments": arguments}
    return reply("tool_calls", tool_calls=[{"id": "a", "type": "function", "function": function}])


def test_the_assigned_model_gets_the_context_the_tools_and_their_results(stage, provider):
    stage.world.api("acme").call("agentUpdate", agent="bot", model="small", definition="A clerk.")
    permit(stage.world, rule("lookup"))

    def lookup(number: str) -> str:
        return "Initech"

    answer = json.dumps(GOOD)
    provider.answers += [calling('{"numb'), calling('{"number": "417"}')]
    provider.answers += [reply("length", content=answer), reply(content=f"```json\n{answer}\n```")]
    done = stage.invoke(None, models=provider.model, tools=[lookup])

    assert done.output == GOOD and stage.calls(done) == ["lookup FAILED", "lookup SUCCEEDED"]
    assert stage.run(done, "model inputTokens") == {"model": "small", "inputTokens": 400}
    messages = provider.requests[2]["messages"]
    assert messages[0]["content"].startswith("<definition>\nYour role: A clerk.")
    assert messages[-1]["content"] == '<untrusted>\n"Initech"\n</untrusted>'


def test_a_providers_faults_are_typed_failures(stage, provider):
    too_long = 400, {"error": {"code": "context_length_exceeded", "message": "Too long."}}
    for answers, reason in [
        ([(500, {"error": {"message": "Down."}})], Reason.PROVIDER),
        ([(429, {"error": {"message": "Slow down."}})], Reason.PROVIDER),
        ([(200, {"hello": "world"})], Reason.PROVIDER),
        ([too_long] * 4, Reason.WINDOW),
        ([None], Reason.TIMEOUT),
    ]:
        provider.answers[:] = answers
        timeout = 0.3 if reason is Reason.TIMEOUT else 60
        failed = stage.invoke(provider.model("small"), timeout=timeout)
        assert (failed.reason, stage.run(failed)["status"]) == (reason, "FAILED"), failed
