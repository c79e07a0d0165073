## Welcomes

command-server-welcome = Have a persona greet each new member
    .channel = Where. At first: this channel
    .prompt = What to say, such as where the rules are
    .enabled = False ends the welcomes

introduction =
    Hello, I am { $name }. To talk to me, mention the bot, reply to me or say my name. `/help` shows what else I can do.
    { $days ->
        [0] No messages are stored here.
       *[other] Once I have been called or have spoken in a channel, I store its messages for { $days } days and take notes from them, so that I remember.
    } The conversation around a call goes to the language model that my operator has chosen.
    `/personal privacy` keeps your messages out of that, and `/personal erase` removes what I hold about you. Managers can switch me off in a channel with `/server channel`.
welcome-set = { $persona } will greet new members in #{ $channel }.
welcome-instructions = The instructions: { $text }
welcome-off = New members are not greeted. `/server welcome` turns that on.
welcome-not-here = Nobody joins a DM. Use this in a server.
welcome-joins-hidden = For now the bot cannot tell when someone joins. In Server Settings, choose a System Messages Channel that the bot can view, and turn on its welcome message for new members.
welcome-trying = { $persona } is greeting you in #{ $channel }, as if you had just joined.
button-try-welcome = Try it on me

## Speaking first

command-server-initiative = Let a persona speak first in a channel
    .level = At most 1 (low), 3 (medium) or 10 (high) times a day
    .persona = Only this one. At first: any
    .hours = The server's waking hours. At first: 9-22
    .interests = Subjects to join in on, with commas. auto: from its description
command-personal-initiative = Choose whether personas may speak to you first

initiative-set = Personas may now speak first in #{ $channel }: { $tries ->
        [one] once
       *[other] up to { $tries } times
    } a day, { $hours } ({ $zone }), and less often if nobody answers. They ping nobody, and `/personal initiative` opts a member out.
initiative-off = Personas do not speak first in #{ $channel }.
initiative-interests = They may join talk of: { $interests }
initiative-no-interests = The description of { $persona } names no interests, so it will only follow up what people have told it. Give `interests`, or add an attribute such as "Likes chess and old films".
initiative-no-notes = Nothing can be followed up, since that takes notes. { $cause }
initiative-nothing-open = There is nothing to follow up there yet. Tell a persona of something that is under way, such as "I am waiting for my exam results", have it noted with `/memory notes update`, and try again.
initiative-trying = The persona is looking for something to ask about in #{ $channel }. It says nothing if that is yet to come, or too personal.
button-try-follow-up = Follow something up now
hours-unreadable = Write the hours like `9-22`, or `0-24` for the whole day.
hours-not-in-playground = The waking hours are the real server's, so set them there.
interests-too-many = There can be { $limit } interests at most. Leave some out.
own-initiative-allowed = In servers that allow it, personas may speak to you first. `enabled:False` stops that. A DM has its own setting, which is off until you run this there.
own-initiative-declined = No persona in any server will greet you, follow up your plans or join your talk unasked. Your reminders still come.
own-initiative-hidden = No persona speaks to you first while `/personal privacy` hides you.
own-initiative-dm-on = In this DM, a persona may ask how your plans turned out: { $hours } ({ $zone }), and less often if you do not answer. `/personal timezone` sets your zone.
own-initiative-dm-off = No persona writes first in this DM. `enabled:True` allows it. For servers, run this in one.
cap-reached-unasked = Timed posts, welcomes and speaking first have used this server's daily share of the bot's budget ({ $cap }). It resets at 00:00 UTC.
cap-near-unasked = Timed posts, welcomes and speaking first have used most of this server's daily share of the bot's budget ({ $cap }).
spending-on-unasked = Timed posts, welcomes and speaking first
capabilities-initiative = Speaking first in this channel: { $level } (`/server initiative`).

## Reactions

command-capabilities-manage-reactions = Personas see reactions, and add their own
command-conditioning-reactions = Choose whether reactions to a reply count as rewards and punishments

reactions-count = Reactions such as 👍 ❤️ 😂 and 👎 😠 on a persona's reply now show it what people liked and did not like. Only those of people in the conversation count.
reactions-do-not-count = Reactions do not count as rewards or punishments, and those that did are forgotten.
reaction-no-emoji = Give one emoji, such as 👍.
discord-add-reactions = Add Reactions
chat-command-react = React to the latest reply, or take that back
chat-reacted = You reacted with { $emoji }.
chat-reaction-removed = You took back { $emoji }.
chat-reaction = (reacts with { $emoji })
chat-meanwhile-in = In #{ $channel }:

## In the prompt

prompt-cause-welcome = A new member, { $name }, has just joined the server. As { $persona }, welcome them in two or three sentences. Make up no rules or channels.
prompt-cause-welcome-as-told = A new member, { $name }, has just joined the server. As { $persona }, welcome them briefly. Make up no rules or channels. The instructions: { $text }
prompt-cause-follow-up = Nobody has called you. Your notes have this still open: "{ $text }". If a friend would now ask { $name } how it went or how it is going, do so as { $persona }, in a sentence or two, without speaking of notes. If it is settled, yet to come, part of a story or too personal for this place, write only { $mark }.
prompt-cause-interest = Nobody has called you, but the talk touches on something that you care about: { $text }. If { $persona } has something worth adding to the message below, join in with a sentence or two. If it would intrude, write only { $mark }.
prompt-reactions = Reactions to { $name }'s "{ $quote }": { $text }
prompt-you = you
prompt-liked = Replies of yours that people liked:
prompt-disliked = Replies of yours that people did not like:
