"""One answer of a model in each API's shape: as a whole, and as the events of a stream."""

import json
import time
from typing import NamedTuple

from tests.support.project import token

TOKENS = 1200  # that each request is said to have held


class Call(NamedTuple):
    name: str
    arguments: dict | str  # text only for a free-form tool of the responses API


def at(path):
    endings = {"/chat/completions": chat, "/responses": responses, "/messages": anthropic, "generatecontent": gemini}
    return next((protocol for ending, protocol in endings.items() if path.lower().endswith(ending)), None)


def chat(step, model):
    message, finish = {"role": "assistant", "content": step}, "stop"
    if isinstance(step, Call):
        function = {"name": step.name, "arguments": json.dumps(step.arguments)}
        call = {"index": 0, "id": token("call_"), "type": "function", "function": function}
        message, finish = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
    head = {"id": token("chatcmpl-"), "object": "chat.completion.chunk", "created": int(time.time()), "model": model}
    usage = {"prompt_tokens": TOKENS, "completion_tokens": 40, "total_tokens": TOKENS + 40}
    ending = {"index": 0, "finish_reason": finish}
    return head | {"object": "chat.completion", "choices": [ending | {"message": message}], "usage": usage}, [
        head | {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        head | {"choices": [ending | {"delta": {}}], "usage": usage},
        "[DONE]",
    ]


def responses(step, model):
    if not isinstance(step, Call):
        content = [{"type": "output_text", "text": step, "annotations": []}]
        item = {
            "type": "message",
            "id": token("msg_"),
            "role": "assistant",
            "phase": "final_answer",
            "content": content,
        }
    elif isinstance(step.arguments, str):
        item = {"type": "custom_tool_call", "id": token("ctc_"), "input": step.arguments}
    else:
        item = {"type": "function_call", "id": token("fc_"), "arguments": json.dumps(step.arguments)}
    if isinstance(step, Call):
        item |= {"call_id": token("call_"), "name": step.name}
    head = {"id": token("resp_"), "object": "response", "created_at": int(time.time()), "model": model}
    usage = {"input_tokens": TOKENS, "output_tokens": 40, "total_tokens": TOKENS + 40}
    whole = head | {"status": "completed", "output": [item], "usage": usage}
    return whole, [
        {"type": "response.created", "response": head},
        {"type": "response.output_item.added", "output_index": 0, "item": item},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": whole},
    ]


def anthropic(step, model):
    if isinstance(step, Call):
        block, stop = (
            {"type": "tool_use", "id": token("toolu_"), "name": step.name, "input": step.arguments},
            "tool_use",
        )
        empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    else:
        block, stop = {"type": "text", "text": step}, "end_turn"
        empty, delta = {"text": ""}, {"type": "text_delta", "text": step}
    usage = {"input_tokens": TOKENS, "output_tokens": 40}
    head = {"id": token("msg_"), "type": "message", "role": "assistant", "model": model, "usage": usage}
    return head | {"content": [block], "stop_reason": stop}, [
        {"type": "message_start", "message": head | {"content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": block | empty},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop, "stop_sequence": None}, "usage": usage},
        {"type": "message_stop"},
    ]


def gemini(step, _model):
    part = {"functionCall": {"name": step.name, "args": step.arguments}} if isinstance(step, Call) else {"text": step}
    whole = {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": TOKENS, "candidatesTokenCount": 40, "totalTokenCount": TOKENS + 40},
    }
    return whole, [whole]
