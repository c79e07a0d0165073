## Voice messages

prompt-voice = voice message
prompt-voice-unclear = voice message in which you could make out no words
prompt-voice-unheard = voice message that you have not heard and cannot play

voice-too-long = That recording is too long to listen to. The limit is { $minutes } minutes and { $mebibytes } MiB: please send a shorter one.
voice-not-downloaded = That voice message could not be downloaded. Please send it again, or type it.
voice-other-format = That recording is in a format that cannot be listened to. Please send a voice message, or an Ogg Opus or WAV file.
voice-damaged = That recording is damaged, so it could not be listened to. Please send it again, or type it.
voice-local-slow = That voice message was not made out within { $seconds } s. Please send a shorter one. The bot's owner can choose a smaller TABANE_TRANSCRIPTION_MODEL.
voice-speech-too-long = The speech came out longer than { $minutes } minutes, so it was not used. Say less.
voice-setting-unknown = The speech service has no voice "{ $voice }". Change or remove TABANE_SPEECH_VOICE.

command-persona-voice = Show or choose the voice of a persona's voice messages
    .voice = A voice's name, or "default" (leave out to list them)
    .persona = Which persona (default: the main one)
persona-voice-is = { $name } speaks in the voice { $voice }.
persona-voice-default = { $name } speaks in the default voice.
persona-voice-choices = { $current } Choose one with `/persona voice voice:`
persona-voice-unlisted = { $current } This service does not list its voices. Find a name in its manual, and give it to `/persona voice voice:`.
persona-voice-unknown = There is no voice "{ $voice }". `/persona voice` alone lists them.
persona-voice-not-set-up = Personas cannot speak yet. The bot's owner can add a speech service with `tabane setup`.
