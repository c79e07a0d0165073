## Dice

command-tool-roll = Roll dice for everyone to see
    .dice = Such as 2d6+3, 4d6kh3 or 1d100<=65, and then what it is for
command-capabilities-manage-dice = Personas roll dice

prompt-roll = Real dice: { $name } rolled { $text }
dice-success = success
dice-failure = failure
dice-against = { $verdict } against { $target }
dice-dropped = { $kept }; dropped { $dropped }
dice-unreadable = "{ $typed }" cannot be read as dice. Write them like `d20`, `2d6+3`, `4d6kh3` or `1d100<=65`, with numbers for all bonuses. A label goes last, after a space.
dice-in-label = There are more dice after the label, which would not be rolled. Join all dice with `+` and put the label last, as in `1d8+2d6 flaming sword`, or open the label with `#`.
dice-none = A roll needs at least one die, with at least one side.
dice-keeps = Keep from 1 to { $count } of those dice, as in `4d6kh3`.
dice-cannot-explode = Only dice with two or more numbered sides can explode. Leave out the `!`.
dice-too-long = That has { $length } characters, and a roll can have { $limit }. Shorten it.
dice-too-many = One roll can have { $limit } dice. Split it into several.
dice-repeats = A roll can be repeated from 1 to { $limit } times, as in `6#4d6kh3`.
dice-number-too-large = The numbers in a roll go up to { $limit }. Use smaller ones.
dice-total-too-large = That total would be over a trillion. Use smaller numbers.
dice-divides-by-zero = That divides by zero. Change what follows the `/`.

## The versions of a reply

command-tool-version = Step between the versions of a reply that was retried
    .number = Which version to show. Leave it out for buttons
command-config-reply-buttons = Put buttons under replies, to retry, continue and step between versions

button-previous = ◀ Previous
button-next = Next ▶
button-retry = Retry
button-continue = Continue
retrying-and-keeping = Trying again. The earlier version is kept: these buttons or `/tool version` bring it back.
retry-failed = The earlier reply is kept, and `/tool version number:{ $number }` brings it back.
version-shown = Version { $number } of { $count } is shown. Personas know only that one, and only what it saved.
version-none-shown = No version is shown. Earlier ones kept: { $count }.
version-unknown = That reply has versions 1 to { $count }. Choose one of those.
version-busy = Another reply is being written here, and only the latest has versions. `/tool stop` ends it.
versions-none = The latest reply here has no other version. `/tool retry` writes one, and keeps this one.
versions-not-stored = This server stores no messages, so earlier versions are not kept either. `/server retention` changes that.
reply-not-latest = That is no longer the latest reply here, and only the latest can be retried, continued or stepped through.
reply-buttons-on = New replies get buttons to retry, continue and step between versions. Retrying and stepping are for whoever asked, and for managers.
reply-buttons-off = New replies get no buttons. `/tool retry`, `/tool continue` and `/tool version` do the same.
