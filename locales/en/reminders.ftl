## Reminders and timed posts

command-reminder = Have a persona remind you of something
command-reminder-add = Set a reminder, which is posted in this channel
    .text = What to remind you of
    .when = Such as: in 20 minutes, tomorrow 9am, Friday 18:00
    .repeat = Such as: daily, weekdays, every Monday, monthly
command-reminder-list = List your reminders in this server
command-reminder-remove = Remove one of your reminders
command-server-schedule = Posts that a persona writes at set times
command-server-schedule-add = Add a timed post, such as a morning digest
    .prompt = What the persona is to write
    .when = Such as: 8am, Friday 18:00
    .repeat = Such as: daily, weekdays, every Monday, monthly
command-server-schedule-list = List the timed posts
command-server-schedule-remove = Remove a timed post
command-personal-timezone = Set or show your own time zone, for every server and DM
    .zone = Such as Tokyo, new york or UTC+9. server: use each server's
command-capabilities-manage-reminders = People can be reminded of things

due-once = { $time }
due-in = { $time } ({ $left })
due-repeating = { $time }, then { $repeat }
place-dm = in this DM
place-channel = in #{ $channel }
reminder-set = ⏰ Reminder { $id } is set for { $when }. { $persona } will post it { $place }: { $text }
schedule-set = Timed post { $id } is set for { $when }. { $persona } will write it { $place }: { $text }
reminder-zone-assumed = That time was read in { $zone }. If your zone is another, set it with `/personal timezone`, then remove this one and add it again.
reminder-line = [{ $id }] { $when }, { $place }: { $text }
reminders-heading = Your reminders here:
reminders-empty = You have no reminders here. Ask a persona for one, or use `/reminder add`.
reminder-unknown = You have no reminder with that id here. `/reminder list` shows yours.
reminder-removed = Removed: { $line }
reminders-full = You have { $limit } reminders here, which is the most. Remove one with `/reminder remove`.
schedules-heading = Timed posts:
schedules-empty = There are no timed posts. Add one with `/server schedule add`.
schedule-unknown = No timed post has that id. `/server schedule list` shows them.
schedules-full = This server has { $limit } timed posts, which is the most. Remove one with `/server schedule remove`.
cannot-post-there = The bot cannot post in #{ $channel }. Choose a channel that is no forum, and allow it View Channel and Send Messages there.
button-time = { $time }
turn-reminder-set = ⏰ Reminder { $id } for { $name } is set for { $when }: { $text }
turn-reminder-cancelled = ⏰ Reminder { $id } is cancelled: { $text }
turn-notice-with-remark =
    { $notice }
    { $remark }
late = This is late. It was due { $time }.
late-with-repeats = This is late. It was due { $time }, and stands for the repeats since.
forget-reminder = - Your reminder { $id }: "{ $quote }"
own-zone-is = Your time zone is { $zone }, where it is { $time }.
own-zone-unset = You have no time zone of your own, so your times are read in this server's: { $zone }, where it is { $time }.
own-zone-reminders-stay = The reminders that you have set keep their times. `/reminder list` shows them.

## In the prompt

heading-reminders = ## Reminders
prompt-reminders = Pending for { $name }, and delivered without your doing:
prompt-own-time = Where { $name } is, it is now { $time } ({ $zone }).
prompt-reminders-by-command = You cannot set a reminder yourself, so promise none. The command /reminder add sets one.
prompt-zone-unknown = The time zone of { $name } is unknown, and the clock here is UTC. If you set a time of day, say that it is UTC and that /personal timezone changes that.
prompt-reminders-off = Reminders are switched off here, so promise none.
prompt-cause-reminder = It is time for a reminder that { $name } asked for on { $time }: "{ $text }". As { $persona }, remind { $name } of it now, in a sentence or two, in the language of those quoted words.
prompt-cause-schedule = It is time for a timed post. Nobody has just asked, so write to the whole channel, as { $persona }. Make up no events. If there is nothing to write about, write only { $mark }. The instructions: { $text }
prompt-cause-late = { $cue } It was due on { $time }, so say briefly that it comes late.
