"""A made-up checkpoint that converts and loads in a moment. It says as little as it may."""

import json

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Regex, Tokenizer, models, pre_tokenizers

WIDTH, LAYERS = 64, 4
PLAIN = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content or '' }}CALLS<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
_TOOLS = "{% for tool in tools or [] %}{{ tool.function | tojson }}\n{% endfor %}"
_CALLS = (
    '{% for call in m.tool_calls or [] %}<tool_call>{"name": "{{ call.function.name }}", '
    '"arguments": {{ call.function.arguments | tojson }}}</tool_call>{% endfor %}'
)
NO_TOOLS = PLAIN.replace("CALLS", "")
TOOLS_ONLY = _TOOLS + NO_TOOLS
TOOLS_AND_CALLS = _TOOLS + PLAIN.replace("CALLS", _CALLS)


def write_checkpoint(folder, template=NO_TOOLS, **changes):
    folder.mkdir(exist_ok=True)
    tokens = [*sorted(pre_tokenizers.ByteLevel.alphabet()), "ab"]
    tokenizer = Tokenizer(models.BPE({t: n for n, t in enumerate(tokens)}, [("a", "b")]))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Split(Regex(r"\s+"), "isolated"), pre_tokenizers.ByteLevel()]
    )
    tokenizer.add_special_tokens(["<|im_start|>", "<|im_end|>"])
    tokenizer.add_tokens(["<tool_call>", "</tool_call>"])
    tokenizer.save(str(folder / "tokenizer.json"))
    size = tokenizer.get_vocab_size()
    config = {
        "model_type": "smollm3",
        "vocab_size": size,
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": 2,
        "max_position_embeddings": 4096,
        "rms_norm_eps": 1e-6,
    }
    (folder / "config.json").write_text(json.dumps(config | changes))
    special = {"eos_token": "<|im_end|>", "chat_template": template}
    (folder / "tokenizer_config.json").write_text(json.dumps(special))
    shapes = {"embed_tokens": (size, WIDTH), "norm": (WIDTH,)}
    for layer in (f"layers.{number}" for number in range(LAYERS)):
        shapes |= {f"{layer}.{part}_layernorm": (WIDTH,) for part in ("input", "post_attention")}
        shapes |= {f"{layer}.self_attn.{part}_proj": (WIDTH, WIDTH) for part in "qkvo"}
        shapes |= {f"{layer}.mlp.{part}_proj": (WIDTH, WIDTH) for part in ("gate", "up", "down")}
    weights = {f"model.{name}.weight": np.ones(shape, "f4") for name, shape in shapes.items()}
    weights["lm_head.weight"] = np.zeros((size, WIDTH), "f4")
    for liking, token in enumerate(("}", "</tool_call>", "<tool_call>", "<|im_end|>"), 1):
        weights["lm_head.weight"][tokenizer.token_to_id(token)] = liking
    save_file(weights, folder / "model.safetensors")
    return folder
