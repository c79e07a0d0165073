//! From samples to words, half a minute at a time, always taking the likeliest token.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use candle_core::{DType, Device, IndexOp, Tensor};
use candle_nn::VarBuilder;
use candle_nn::ops::softmax_last_dim;
use candle_transformers::models::whisper::{
    Config, EOT_TOKEN, N_SAMPLES, NO_SPEECH_THRESHOLD, NO_SPEECH_TOKENS, NO_TIMESTAMPS_TOKEN,
    SAMPLE_RATE, SOT_TOKEN, TRANSCRIBE_TOKEN, TRANSLATE_TOKEN, model,
};
use tokenizers::Tokenizer;

use super::spectrogram::Spectrogram;
use crate::files::{CONFIG, Cause, TOKENIZER, WEIGHTS, read_json};
use crate::weights::Weights;

/// Models for English alone have a smaller vocabulary, and take no language.
const MULTILINGUAL_VOCABULARY: usize = 51_865;
const MAX_NAME_TOKENS: usize = 48;
/// A run of tokens that comes so often in a row is the model stuck, and not the speaker.
const STUCK_AFTER: usize = 6;

pub(super) struct Recognizer {
    model: model::Whisper,
    tokenizer: Tokenizer,
    spectrogram: Spectrogram,
    marks: Marks,
    /// Added to the scores of words and of the end, to rule out those that are no speech.
    penalties: Tensor,
}

/// The tokens that are no words.
struct Marks {
    start: u32,
    end: u32,
    earlier_text: u32,
    transcribe: u32,
    no_timestamps: u32,
    no_speech: u32,
    languages: Range<u32>,
}

impl Recognizer {
    pub fn load(folder: &Path) -> Result<Self, Cause> {
        let config: Config =
            read_json(&folder.join(CONFIG)).map_err(|_| "it is not a Whisper model")?;
        let tokenizer = Tokenizer::from_file(folder.join(TOKENIZER))?;
        let id = |token| tokenizer.token_to_id(token).ok_or("its tokenizer is not Whisper's");
        let marks = Marks {
            start: id(SOT_TOKEN)?,
            end: id(EOT_TOKEN)?,
            earlier_text: id("<|startofprev|>")?,
            transcribe: id(TRANSCRIBE_TOKEN)?,
            no_timestamps: id(NO_TIMESTAMPS_TOKEN)?,
            no_speech: id(NO_SPEECH_TOKENS[0]).or(id(NO_SPEECH_TOKENS[1]))?,
            languages: id(SOT_TOKEN)? + 1..id(TRANSLATE_TOKEN)?,
        };
        let mut penalties = vec![0.0; marks.end as usize + 1];
        for &token in config.suppress_tokens.iter().filter(|&&token| token < marks.end) {
            penalties[token as usize] = f32::NEG_INFINITY;
        }
        let weights = Weights::open(&folder.join(WEIGHTS))?;
        let tensors = weights.names().map(|name| Ok((name.clone(), weights.read(name)?)));
        let tensors = tensors.collect::<Result<HashMap<_, _>, Cause>>()?;
        let variables = VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu);
        Ok(Self {
            spectrogram: Spectrogram::new(config.num_mel_bins)?,
            model: model::Whisper::load(&variables, config)?,
            penalties: Tensor::new(penalties, &Device::Cpu)?,
            tokenizer,
            marks,
        })
    }

    pub fn transcribe(
        &mut self,
        mut samples: &[f32],
        names: &str,
        wanted: &dyn Fn() -> bool,
    ) -> Result<String, Cause> {
        let mut words = Vec::new();
        while !samples.is_empty() && wanted() {
            let (part, rest) = samples.split_at(part_length(samples));
            words.extend(self.words_in(part, names, wanted)?);
            samples = rest;
        }
        Ok(self.tokenizer.decode(&words, true)?.trim().to_owned())
    }

    fn words_in(
        &mut self,
        part: &[f32],
        names: &str,
        wanted: &dyn Fn() -> bool,
    ) -> Result<Vec<u32>, Cause> {
        self.model.reset_kv_cache();
        let heard = self.model.encoder.forward(&self.spectrogram.of(part)?, true)?;
        let opening = softmax_last_dim(&self.scores(&[self.marks.start], &heard)?)?;
        let no_speech: f32 = opening.i(self.marks.no_speech as usize)?.to_scalar()?;
        if f64::from(no_speech) > NO_SPEECH_THRESHOLD {
            return Ok(Vec::new());
        }
        let mut task = Vec::new();
        if self.model.config.vocab_size >= MULTILINGUAL_VOCABULARY {
            let languages = &self.marks.languages;
            let chances = opening.narrow(0, languages.start as usize, languages.len())?;
            let language = languages.start + chances.argmax(0)?.to_scalar::<u32>()?;
            task.extend([language, self.marks.transcribe]);
        }
        // English is the first of the languages.
        let is_english =
            task.first().is_none_or(|&language| language == self.marks.languages.start);
        let lead_in = self.lead_in(names, is_english)?;
        let mut tokens =
            [&lead_in[..], &[self.marks.start], &task, &[self.marks.no_timestamps]].concat();
        let first = tokens.len();
        while tokens.len() - first < self.model.config.max_target_positions / 2 && wanted() {
            let scores = self.scores(&tokens, &heard)?.narrow(0, 0, self.marks.end as usize + 1)?;
            let token = (scores + &self.penalties)?.argmax(0)?.to_scalar()?;
            if token == self.marks.end {
                break;
            }
            tokens.push(token);
            if let Some(repeated) = repeated_tail(&tokens[first..]) {
                tokens.truncate(tokens.len() - repeated);
                break;
            }
        }
        Ok(tokens.split_off(first))
    }

    /// The names as if they had been said before. Something must follow them, or one that opens the
    /// recording is taken for their echo and left out. A sentence in another language invites a translation.
    fn lead_in(&self, names: &str, is_english: bool) -> Result<Vec<u32>, Cause> {
        let mut tokens = Vec::new();
        if !names.is_empty() {
            tokens.push(self.marks.earlier_text);
            for text in [names, if is_english { "Okay, let us begin" } else { "OK" }] {
                let encoded = self.tokenizer.encode_fast(format!(" {text}."), false)?;
                let words = encoded.get_ids().iter().filter(|&&token| token < self.marks.end);
                tokens.extend(words.take(MAX_NAME_TOKENS));
            }
        }
        Ok(tokens)
    }

    /// For each token that could follow these.
    fn scores(&mut self, tokens: &[u32], heard: &Tensor) -> Result<Tensor, Cause> {
        let input = Tensor::new(tokens, &Device::Cpu)?.unsqueeze(0)?;
        let states = self.model.decoder.forward(&input, heard, false)?;
        Ok(self
            .model
            .decoder
            .final_linear(&states.narrow(1, tokens.len() - 1, 1)?)?
            .flatten_all()?)
    }
}

/// How many samples the model gets next: all that fit, or those up to the quietest moment of the
/// last third, so that no word is cut in two.
fn part_length(samples: &[f32]) -> usize {
    const MOMENT: usize = SAMPLE_RATE / 5;
    if samples.len() <= N_SAMPLES {
        return samples.len();
    }
    let energy = |start: usize| samples[start..][..MOMENT].iter().map(|it| it * it).sum::<f32>();
    let moments = (N_SAMPLES * 2 / 3..N_SAMPLES - MOMENT).step_by(MOMENT / 2);
    let quietest = moments.map(|start| (start, energy(start))).min_by(|a, b| a.1.total_cmp(&b.1));
    quietest.map_or(N_SAMPLES, |(start, _)| start + MOMENT / 2)
}

/// How many of the last tokens only repeat those before them, once the model is stuck.
fn repeated_tail(tokens: &[u32]) -> Option<usize> {
    let repeats = |length: &usize| {
        let last = &tokens[tokens.len() - length..];
        tokens.rchunks(*length).take(STUCK_AFTER).all(|run| run == last)
    };
    // From four on, so that "no, no, no" may be said a dozen times.
    (4..=tokens.len() / STUCK_AFTER).find(repeats).map(|length| length * (STUCK_AFTER - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_recording_is_cut_at_a_pause() {
        let mut samples = vec![0.5; 40 * SAMPLE_RATE];
        let pause = 24 * SAMPLE_RATE..25 * SAMPLE_RATE;
        samples[pause.clone()].fill(0.0);
        assert!(pause.contains(&part_length(&samples)));
        assert_eq!(part_length(&samples[..N_SAMPLES]), N_SAMPLES);
    }

    #[test]
    fn a_loop_is_cut_back_to_one_round() {
        let stuck = [vec![9, 9], [1, 2, 3, 4, 5].repeat(STUCK_AFTER)].concat();
        assert_eq!(repeated_tail(&stuck), Some(25));
        assert_eq!(repeated_tail(&stuck[..stuck.len() - 1]), None);
    }
}
