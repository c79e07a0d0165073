//! What a message is for, judged by its small words: to ask, to follow up, or only to be friendly.

use std::sync::LazyLock;

use regex::Regex;

use crate::{lexicon, traits};

/// Each is a test on folded text.
macro_rules! cues {
    ($($name:ident = $pattern:expr;)+) => {
        $(static $name: LazyLock<Regex> = LazyLock::new(|| lexicon::pattern($pattern));)+

        #[test]
        fn every_cue_compiles_and_needs_a_word() {
            $(assert!(!$name.is_match(""), stringify!($name));)+
        }
    };
}

cues! {
    PLEASANTRY = "§(?:how(?:'?s|'?re|'?ve| is| are| r| was| have| has| do| about) \
        (?:you|u|ya|y'?all|your|ur|it|things|life|every[a-z]+|we)(?: (?:do|doing|going|been))?\
        |what(?:'?s| is) (?:up|new|good|happening|going on|on your mind)\
        |what (?:are|r|have) (?:you|u)(?: all| guys| been)? (?:up to|doing)\
        |what about you|what time is it|guess what|what a|happy [a-z]+day|any (?:fun )?plans)§\
        |(?:何|なに)して[るいま]|(?:調子|最近)は?どう";
    QUESTION_WORD = "§(?:what'?s?|wat|when'?s?|where'?s?|who'?s?|whose|which|why|how)§\
        |いつ[^もか]|いつ$|どこ|誰|だれ|何|なに|なんで|なぜ|どれ|どっち|どの|どんな|いくら|いくつ|什么|哪";
    QUESTION_FORM = "[?]|^[ ,]*(?:what'?s?|when'?s?|where'?s?|who'?s?|which|why|how|did|does|is|are|was)§\
        |(?:か|かな|とは|[^ちん]は|吗)[。 ]*$";
    REQUEST = "§(?:remember|recall|remind|forgot|tell (?:me|us)|explain|describe|list|summari[sz]e|recap)§\
        |っけ(?:[^どた]|$)|覚えて|おぼえて|教えて|おしえて|思い出|まとめて";
    ABOUT_TALK = "§(?:say|said|told|talk|talked|talking|discuss|discussed|mention|mentioned|happen|happened)§\
        |言っ|話し|の話";
    ABOUT_A_THING = "§(?:when|where|who|which)(?:'?s| is| was| are| were)? (?:the|our)§";
    FIRST_PERSON = "§(?:my|mine|about me|(?:do|did|am|was|have|had|can|should) i)§|私|僕|俺|わたし|うちの|自分";
    BACK_REFERENCE = "§(?:that|it|he|she|they|him|her|his|them|their|those|there|again)§\
        |^[ ,]*(?:and|but|so|what about|how about)§|それ|その|あれ|あの|そこ|彼|^[ 、]*(?:で|じゃあ)";
    ADVICE = "§(?:recommend(?:ations?)?|suggest(?:ions?)?|advice|advise|(?:any|some) (?:[a-z]+ )?(?:ideas?|tips|recs)\
        |(?:should|shall) (?:i|we)|(?:i|we) should|(?:what|where|how) (?:can|could) (?:i|we)\
        |help me|(?:any|some|'s a|is a|be a|know a) good|(?:what|which|where)(?:'?s| is| are) (?:the )?best\
        |(?:what|where) to|good idea)§\
        |お[すス][すス][めメ]|オススメ|お[勧薦]め|アドバイス|提案して|(?:[ただ]ら|ば|[何にれこち]が|[何にん]か)(?:いい|良い|よい)\
        |どう(?:かな|思う|だろ|でしょ)|[よおこごとのぼもろ]うか|ようと思|にする[?]|べき";
    ORDER = "^[ ,]*(?:please |pls )?(?:recommend|suggest|help me|give me|any|(?:should|shall) (?:i|we))§|提案して|しよう";
    LIKING = "§(?:likes?|loves?|enjoys?|prefers?|favou?rites?)§|好き|好み|好物|趣味";
    DISLIKING = "§(?:hates?|dislikes?|allerg[a-z]+|afraid|scared|avoids?)§|苦手|嫌い|きらい|アレルギ";
    LOOKS_BACK = "§(?:did|said|told|remember|recall|mentioned)§|っけ|言って|覚えて";
    CORRECTION = lexicon::CORRECTION;
    TIME =  "§(?:when|how long|what (?:day|date|time|month|year))§|いつ|何[時日月曜年]";
}

/// Whether a message may take back something that was said before.
pub fn may_correct(folded: &str) -> bool {
    CORRECTION.is_match(folded)
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Intent {
    /// It held a stock phrase such as "how are you", which counts for none of the rest.
    pub is_polite: bool,
    pub is_question: bool,
    /// It asks what, when, who and so on, or asks to be told.
    pub wants_facts: bool,
    /// It is after something that was said, even if all its words are everyday ones.
    pub is_pointed: bool,
    pub is_about_self: bool,
    /// It asks what to do or choose, which depends on who asks.
    pub wants_advice: bool,
    /// The [`traits`] of what people say of themselves that bear on it.
    pub personal: u16,
    pub refers_back: bool,
    pub asks_when: bool,
}

impl Intent {
    pub fn of(folded: &str) -> Self {
        let whole = folded.replace('’', "'");
        let rest = PLEASANTRY.replace_all(&whole, " ");
        let is_polite = rest != whole;
        let (is_request, has_question_word) =
            (REQUEST.is_match(&rest), QUESTION_WORD.is_match(&rest));
        let may_want_advice = ADVICE.is_match(&rest) && !LOOKS_BACK.is_match(&rest);
        let is_question = is_request
            || may_want_advice && ORDER.is_match(&rest)
            || QUESTION_FORM.is_match(&rest) && (has_question_word || !is_polite)
            || has_question_word
                && !rest.is_ascii()
                && rest.contains(tabane_domain::text::is_unspaced);
        let wants_facts = is_request || is_question && has_question_word;
        let is_about_self = FIRST_PERSON.is_match(&rest);
        let wants_advice = is_question && may_want_advice;
        let personal = [(&LIKING, traits::TASTE), (&DISLIKING, traits::LIMIT | traits::NEED)]
            .into_iter()
            .filter(|(cue, _)| wants_advice || is_question && cue.is_match(&rest));
        Self {
            is_polite,
            is_question,
            wants_facts,
            is_pointed: wants_facts
                && (is_about_self || ABOUT_TALK.is_match(&rest) || ABOUT_A_THING.is_match(&rest)),
            is_about_self,
            wants_advice,
            personal: personal.map(|it| it.1).sum(),
            refers_back: BACK_REFERENCE.is_match(&rest),
            asks_when: TIME.is_match(&rest),
        }
    }
}
