## Chat-completion presets and sampling.
