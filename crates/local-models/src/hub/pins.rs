//! The models that we name, and the exact files that we tested them with.

/// A file as it must arrive.
#[derive(Clone, Copy)]
pub(crate) struct Pin {
    pub file: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

const fn pin(file: &'static str, bytes: u64, sha256: &'static str) -> Pin {
    Pin { file, bytes, sha256 }
}

#[rustfmt::skip]
const MODELS: &[(&str, &[Pin])] = &[
    ("HuggingFaceTB/SmolLM2-360M-Instruct", &[
        pin("config.json", 846, "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee"),
        pin("tokenizer.json", 2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
        pin("model.safetensors", 723_674_912, "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e"),
    ]),
    ("HuggingFaceTB/SmolLM2-135M-Instruct", &[
        pin("config.json", 861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"),
        pin("tokenizer.json", 2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
        pin("model.safetensors", 269_060_552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"),
    ]),
    ("sentence-transformers/all-MiniLM-L6-v2", &[
        pin("config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
        pin("sentence_bert_config.json", 53, "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7"),
        pin("1_Pooling/config.json", 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"),
        pin("tokenizer.json", 466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
        pin("model.safetensors", 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
    ]),
    ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", &[
        pin("config.json", 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
        pin("sentence_bert_config.json", 53, "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f"),
        pin("1_Pooling/config.json", 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"),
        pin("tokenizer.json", 9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
        pin("model.safetensors", 470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
    ]),
    ("openai/whisper-tiny", &[
        pin("config.json", 1_983, "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98"),
        pin("tokenizer.json", 2_480_466, "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"),
        pin("model.safetensors", 151_061_672, "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395"),
    ]),
];

/// The repository that a name stands for, in any letter case and with or without its owner.
pub(crate) fn full_name(typed: &str) -> Option<&'static str> {
    MODELS.iter().map(|(repo, _)| *repo).find(|repo| {
        let name = repo.rsplit('/').next().unwrap_or(repo);
        typed.eq_ignore_ascii_case(repo) || typed.eq_ignore_ascii_case(name)
    })
}

pub(crate) fn find(repo: &str, file: &str) -> Option<Pin> {
    let (_, pins) = MODELS.iter().find(|(name, _)| *name == repo)?;
    pins.iter().copied().find(|pin| pin.file == file)
}
