"""Ollama's prompt template for SmolLM3, made from the model's own so that it gets the wording it knows."""

from pathlib import Path

from jinja2.sandbox import SandboxedEnvironment

_END = "<|im_end|>\n"
_TOOLS = "{{ range $n, $tool := .Tools }}{{ if $n }}\n{{ end }}{{ json $tool.Function }}{{ end }}"
# Ollama finds the markers of reasoning and of tool calls by reading this template.
_TURNS = (
    '{{ range .Messages }}{{ if eq .Role "assistant" }}<|im_start|>assistant\n'
    "{{ if and $.Think .Thinking }}<think>{{ .Thinking }}</think>{{ else }}<think>\n\n</think>{{ end }}\n"
    "{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls }}<tool_call>\n"
    '{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}\n'
    "</tool_call>{{ end }}{{ end }}<|im_end|>\n"
    '{{ else if ne .Role "system" }}<|im_start|>user\n{{ .Content }}<|im_end|>\n{{ end }}{{ end }}'
    "<|im_start|>assistant\n{{ if not .Think }}<think>\n\n</think>\n{{ end }}"
)


def ollama_template(published: Path) -> str:
    """Turn the model's Jinja template into Ollama's form, by rendering it with Ollama's placeholders."""
    # `generation` is a tag of the transformers library, which only marks text for training.
    source = published.read_text("utf-8").replace("{% generation %}", "").replace("{% endgeneration %}", "")
    template = SandboxedEnvironment().from_string(source)

    def opening(tools: list[str]) -> str:
        system = [{"role": "system", "content": "{{ .System }}"}]
        text = template.render(
            messages=system, tools=tools, enable_thinking=False, strftime_now=lambda _: "{{ currentDate }}"
        )
        mode = "{{ if .Think }}/think{{ else }}/no_think{{ end }}"
        return text.strip().removesuffix(_END.strip()).replace("/no_think", mode) + _END

    return "{{ if .Tools }}" + opening([_TOOLS]) + "{{ else }}" + opening([]) + "{{ end }}" + _TURNS
