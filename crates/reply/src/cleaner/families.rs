//! The markup that models write and that a server has not taken out. A family is a row here.
//!
//! Marks match in any case. No opening may be the start of another, which a test holds.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// Hidden up to a closing. Many chat templates open it themselves, so a closing that comes alone
    /// makes reasoning of all before it.
    Reasoning,
    /// Reasoning that is marked in plain words, which count only at the very start.
    Preamble,
    /// Hidden up to a closing, or to the end.
    Call,
    /// Only the mark is dropped.
    Noise,
    /// Noise after reasoning, and otherwise text.
    Wrapper,
    /// What follows is not the persona's.
    EndOfTurn,
}

#[derive(Debug, PartialEq)]
pub(super) struct Family {
    pub kind: Kind,
    pub openings: &'static [&'static str],
    pub closings: &'static [&'static str],
}

const fn family(
    kind: Kind,
    openings: &'static [&'static str],
    closings: &'static [&'static str],
) -> Family {
    Family { kind, openings, closings }
}

use Kind::{Call, EndOfTurn, Noise, Preamble, Reasoning, Wrapper};

/// What is left of the end of gpt-oss's reasoning if a server drops its special tokens.
pub(super) const RUN_ON_CLOSINGS: [&str; 2] = ["assistantfinal", "assistantcommentary"];

#[rustfmt::skip]
pub(super) const FAMILIES: &[Family] = &[
    // DeepSeek, Qwen, GLM, Phi and most others; then what fine-tunes and prompted models write.
    family(Reasoning, &["<think>", "<thinking>"], &["</think>", "</thinking>"]),
    family(Reasoning, &["<thought>", "<thoughts>"], &["</thought>", "</thoughts>"]),
    family(Reasoning, &["<reasoning>"], &["</reasoning>"]),
    family(Reasoning, &["<reflection>"], &["</reflection>"]),
    family(Reasoning, &["<analysis>"], &["</analysis>"]),
    family(Reasoning, &["<scratchpad>", "<scratch_pad>"], &["</scratchpad>", "</scratch_pad>"]),
    family(Reasoning, &["<inner_monologue>"], &["</inner_monologue>"]),
    family(Reasoning, &["```thinking\n", "```thought\n", "```think\n"], &["```"]),
    // Mistral
    family(Reasoning, &["[think]"], &["[/think]", "[/thinking]"]),
    // Kimi
    family(Reasoning, &["◁think▷"], &["◁/think▷"]),
    // Seed, MiniMax
    family(Reasoning, &["<seed:think>", "<mm:think>"], &["</seed:think>", "</mm:think>"]),
    // OpenThinker
    family(Reasoning, &["<|begin_of_thought|>"], &["<|end_of_thought|>"]),
    // Command
    family(Reasoning, &["<|start_thinking|>"], &["<|end_thinking|>"]),
    // Apertus
    family(Reasoning, &["<|inner_prefix|>"], &["<|inner_suffix|>"]),
    // Gemma
    family(Reasoning, &["<|channel>", "<unused94>"], &["<channel|>", "<unused95>"]),
    // gpt-oss
    family(Reasoning, &["<|channel|>analysis"], &["<|channel|>final<|message|>", "<|end|>"]),
    // Solar
    family(Reasoning, &["<|think|>"], &["<|end|>"]),
    // Apriel
    family(Reasoning, &[], &["[begin final response]"]),
    family(Preamble, &["here are my reasoning steps:"], &["[begin final response]"]),
    // HuatuoGPT
    family(Preamble, &["## thinking\n"], &["## final response"]),
    // Granite
    family(Preamble, &["here is my thought process:"], &["here is my response:"]),

    // Hermes, Qwen, GLM, Granite, Hunyuan, Nemotron, and what prompted models write.
    family(Call, &["<tool_call>", "<toolcall>"], &["</tool_call>", "</toolcall>"]),
    family(Call, &["<tool_calls>", "<function_calls>"], &["</tool_calls>", "</function_calls>"]),
    family(Call, &["<function_call>", "<functioncall>"], &["</function_call>", "</functioncall>"]),
    family(Call, &["<tool_use>", "<tool_code>"], &["</tool_use>", "</tool_code>"]),
    family(Call, &["<tool_response>", "<tool_result>"], &["</tool_response>", "</tool_result>"]),
    family(Call, &["<invoke name="], &["</invoke>"]),
    // Llama
    family(Call, &["<function=", "<function name="], &["</function>"]),
    family(Call, &["<|python_tag|>", "<|python_start|>"], &["<|eom_id|>", "<|python_end|>"]),
    // Mistral, Phi
    family(Call, &["[tool_calls]", "[tool_call]", "functools[{"], &["[/tool_calls]", "[/tool_call]"]),
    family(Call, &["<|tool_call|>", "<|tool_calls|>"], &["<|/tool_call|>", "<|/tool_calls|>"]),
    // DeepSeek
    family(Call, &["<｜tool▁calls▁begin｜>", "<|tool▁calls▁begin|>"], &["<｜tool▁calls▁end｜>", "<|tool▁calls▁end|>"]),
    family(Call, &["<｜tool▁call▁begin｜>", "<|tool_call_begin|>"], &["<｜tool▁call▁end｜>", "<|tool_call_end|>"]),
    family(Call, &["<｜dsml｜function_calls>", "<｜dsml｜tool_calls>"], &["</｜dsml｜function_calls>", "</｜dsml｜tool_calls>"]),
    family(Call, &["<｜dsml｜invoke"], &["</｜dsml｜invoke>"]),
    // Kimi
    family(Call, &["<|tool_calls_section_begin|>", "<|tool_calls_begin|>"], &["<|tool_calls_section_end|>", "<|tool_calls_end|>"]),
    // Seed, MiniMax
    family(Call, &["<seed:tool_call>", "<minimax:tool_call>"], &["</seed:tool_call>", "</minimax:tool_call>"]),
    // LFM, Command, Apertus
    family(Call, &["<|tool_call_start|>"], &["<|tool_call_end|>"]),
    family(Call, &["<|start_action|>"], &["<|end_action|>"]),
    family(Call, &["<|tools_prefix|>"], &["<|tools_suffix|>"]),
    // Gemma
    family(Call, &["<|tool_call>", "<start_function_call>"], &["<tool_call|>", "<end_function_call>"]),
    family(Call, &["```tool_code", "```tool_call", "```tool_output"], &["```"]),
    // gpt-oss
    family(Call, &["<|channel|>commentary", "to=functions."], &["<|call|>", "<|end|>", "<|channel|>final<|message|>"]),
    // InternLM, and Qwen's older templates
    family(Call, &["<|action_start|>"], &["<|action_end|>"]),
    family(Call, &["<tools>", "✿function✿"], &["</tools>", "✿return✿"]),
    // LM Studio's own, for a model that has none.
    family(Call, &["[tool_request]"], &["[end_tool_request]"]),

    family(Noise, &["<|end|>", "<|start|>assistant", "<|message|>", "<|im_start|>assistant"], &[]),
    family(Noise, &["<|begin|>assistant", "<|content|>", "<|flush|>", "### response:"], &[]),
    family(Noise, &["<|start_response|>", "<|end_response|>", "[end final response]", "</s>"], &[]),
    family(Noise, &["<|begin_of_solution|>", "<|end_of_solution|>", "<|begin_of_box|>", "<|end_of_box|>"], &[]),
    family(Noise, &["<|assistant|>", "<|start_header_id|>assistant<|end_header_id|>", "<start_of_turn>model"], &[]),
    family(Wrapper, &["<answer>", "</answer>", "<response>", "</response>", "<output>", "</output>"], &[]),
    family(EndOfTurn, &["<|im_end|>", "<|eot_id|>", "<|eot|>", "<end_of_turn>", "<turn|>", "<|return|>"], &[]),
    family(EndOfTurn, &["<|endoftext|>", "<|end_of_text|>", "<｜end▁of▁sentence｜>", "<eos>"], &[]),
    family(EndOfTurn, &["<|im_start|>user", "<|user|>", "<｜user｜>", "<start_of_turn>user", "[inst]", "### instruction:"], &[]),
];
