## Templates

template-malformed = The conditional at line { $line }, column { $column } is malformed: { $problem }
template-bad-condition = write it as `{"{{if tool:NAME}}"}`, `{"{{if tool_family:url_fetch}}"}` or `{"{{if capability:NAME}}"}`, with a plain `{"{{else}}"}` if you need one.
template-too-deep = conditionals nest at most { $limit } deep. Close some before this one.
template-second-else = a conditional has only one `{"{{else}}"}`. Remove this one.
template-unopened = this { $tag } has no `{"{{if …}}"}` before it. Add one, or remove the tag.
template-unclosed = it is never closed. Add `{"{{/if}}"}` where it should end.
template-any-time = the current time
template-any-day = today
template-any-while = a while
template-time-format = %-I:%M %p
template-date-format = %B %-d, %Y
template-weekday = { $day }
template-idle-moment = a few seconds
template-idle-minutes = { $count ->
    [one] a minute
   *[other] { $count } minutes
}
template-idle-hours = { $count ->
    [one] an hour
   *[other] { $count } hours
}
template-idle-days = { $count ->
    [one] a day
   *[other] { $count } days
}

## Lore

lore-pattern-invalid = The pattern `{ $pattern }` is invalid, or uses look-around or back-references, which are not supported. Rewrite it, or use plain keys.
lore-pattern-too-large = The pattern `{ $pattern }` is too large. Shorten it, or lower its repeat counts.
lore-patterns-full = There are too many patterns to add `{ $pattern }`. Use plain keys where you can.
