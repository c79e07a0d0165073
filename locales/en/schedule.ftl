when-missing = No time was given. Write one like `in 20 minutes`, `tomorrow at 9am` or `March 9 21:00`.
when-unknown = tabane could not read "{ $text }" as part of a time. Write it like `in 20 minutes`, `tomorrow at 9am`, `March 9 21:00` or `every weekday at 8am`.
when-zone = tabane could not read "{ $text }" as part of a time or as a time zone. Write it like `9am EST` or `9am Tokyo time`, or leave the zone out and set yours with `/personal timezone`.
when-vague = That is a range. Give one number, as in `in 3 days`.
when-too-long = That is too long for a time. Keep it to { $limit } characters, as in `tomorrow at 9am`.
when-conflict = Those days, times or repeats do not fit together. Give one of each at most, as in `Friday at 9am` or `every Monday at 21:00`.
when-no-such-date = The calendar has no such date. Check the day and the month.
when-no-such-time = The clock has no such time. Write it like `9:30am` or `21:30`.
when-past = That time has already passed. Give one that is still ahead.
when-too-far = That is more than { $years } years ahead. Give an earlier time.
when-no-day = On which day? Add it, as in `next week on Monday at 9am`.
when-no-day-of-month = On which day of the month? Add it, as in `the 15th of next month at 9am`.
when-no-day-of-year = On which date? Add it, as in `March 9 next year at 9am`.
when-no-unit = Do you mean minutes from now? Choose below, or write it like `in 20 minutes` or `8pm`.
when-no-hour = At what time? Add the hour, such as `9am` or `21:00`.
when-which-half = Morning or evening? Choose one, or add `am` or `pm`.
when-which-day = That could be either of two days. Choose one, or write the date like `March 4`.
when-which-weekday = On which of those days? Choose one, or to repeat on all of them, write it like `every mon and fri at 9am`.
when-skipped = The clocks go forward that day, and skip that time. Choose a time before or after it.
when-twice = The clocks go back that day, so that time comes twice. Choose the first or the second.

repeat-unknown = tabane could not read "{ $text }" as a repeat. Write it like `daily`, `weekdays`, `mon, wed and fri`, `every 2 weeks` or `monthly`, or `none` for no repeat.
repeat-too-often = A reminder can repeat no more often than every { $minutes } minutes. Give a longer interval.
repeat-too-rare = A repeat cannot be more than { $years } years apart. Give a shorter interval.

repeat-minutes = every { $count } minutes
repeat-hours = { $count ->
    [1] every hour
   *[other] every { $count } hours
}
repeat-days = { $count ->
    [1] every day
   *[other] every { $count } days
}
repeat-weekdays = every weekday
repeat-weekends = every weekend
repeat-weeks = { $count ->
    [1] every { $days }
   *[other] every { $count } weeks on { $days }
}
repeat-months = { $count ->
    [1] every month on { $day }
   *[other] every { $count } months on { $day }
}
repeat-years = { $count ->
    [1] every year on { $date }
   *[other] every { $count } years on { $date }
}
repeat-list = { $first }, { $rest }
repeat-pair = { $first } and { $rest }
repeat-weekday = { $day ->
    [1] Monday
    [2] Tuesday
    [3] Wednesday
    [4] Thursday
    [5] Friday
    [6] Saturday
   *[7] Sunday
}
repeat-day = the { $day ->
    [1] 1st
    [2] 2nd
    [3] 3rd
    [21] 21st
    [22] 22nd
    [23] 23rd
    [31] last day
   *[other] { $day }th
}
repeat-date = { $month ->
    [1] January
    [2] February
    [3] March
    [4] April
    [5] May
    [6] June
    [7] July
    [8] August
    [9] September
    [10] October
    [11] November
   *[12] December
} { $day }
