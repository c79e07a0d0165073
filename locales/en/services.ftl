## Outside services

command-capabilities-manage-websearch = Personas search the web
command-capabilities-manage-imagegen = Pictures can be drawn
command-capabilities-manage-transcription = Personas hear voice messages
command-capabilities-manage-voicemessage = Personas send voice messages
capability-not-set-up = - `{ $name }`: **not set up**. { $what }, once the bot's owner adds a service with `tabane setup`

service-label-search = Web search
service-label-image = Drawing pictures
service-label-transcription = Hearing voice messages
service-label-speech = Speaking voice messages
service-unit-search = a search
service-unit-image = a picture
service-unit-transcription = a minute
service-unit-speech = for 1,000 characters
service-described = { $service }: { $name }. { $cost }
service-free = It counts as free.
service-price = It counts as { $price } { $unit }.
service-price-assumed = Its price is unknown, so it counts as a cautious { $price } { $unit }. Set the real one as { $settings }_PRICE.

## Mistakes in the settings

service-provider-unknown = { $settings }_PROVIDER must be one of: { $names }. `tabane setup` can set it.
service-no-url = The provider "{ $name }" needs the server's address. Set { $settings }_URL.
service-bad-url = { $settings }_URL is not a web address. It should look like http://localhost:8888 or https://example.com.
service-no-key = { $name } needs an API key. Make one at { $url } and set it as { $settings }_API_KEY, or remove { $settings }_PROVIDER.

## A call failed

service-bad-key = { $service }: the service did not accept the API key. The bot's owner should check { $settings }_API_KEY.
service-no-credit = { $service }: the account has run out of credit or quota. The bot's owner can add some on the service's billing page.
service-busy = { $service }: there are too many requests just now. Please try again in a minute.
service-refusal = { $service }: the service's content filter declined this. Ask for something else.
service-broken = { $service }: the answer broke off before its end. Please try again.
service-oversized = { $service }: the answer is larger than { $mebibytes } MiB, so it was not used. Please ask for less.
service-silent = { $service }: no answer came within { $seconds } s. Please try again later. If it is only slow, the bot's owner can raise { $settings }_TIMEOUT_SECONDS.
service-unavailable = { $service }: the service is having trouble ({ $words }). Please try again in a little while.
service-failed = { $service }: the request failed ({ $words }). If this repeats, the bot's owner should check the { $settings }_ settings with `tabane doctor`.
service-rejected = { $service }: the service rejected the request. If this repeats, the bot's owner should check the { $settings }_ settings with `tabane doctor`.
service-nonsense = { $service }: the answer could not be understood. The bot's owner should check { $settings }_PROVIDER and { $settings }_URL.
service-stopped = Stopped.
search-no-json = Web search: SearXNG refused the request. The bot's owner should add `json` to `search.formats` in its settings.yml, and check that its limiter lets the bot in.
search-engines-silent = Web search: none of SearXNG's engines answered. Please try again later.

## Set-up

setup-step-services = Extras (optional)
setup-services-done = Finish
setup-service-current = { $service } (now: { $name })
setup-service-unset = { $service } (not set up)
setup-service-help-search = Personas write the queries from the conversation, and the search service sees them.
setup-service-help-image = The service sees each picture's description, and any picture that it is to start from.
setup-service-help-transcription = A hosted service is sent the voice messages that a reply needs.
setup-service-help-speech = The service is sent the words that a persona speaks.
setup-service-unchanged = Leave it as it is
setup-service-of-chat = { $brand }, with the chat model's key
setup-service-local = { $brand }, on a machine of your own
setup-service-off = Switch it off
setup-service-model = Model
setup-service-key-help = You can make a key at { $url }
setup-service-key-kept = keep the saved one
setup-service-key-none = none

## Pictures

image-none = The service answered without a picture. Try describing it in other words.
image-no-api = Drawing pictures: that server has no picture API. The bot's owner should start AUTOMATIC1111 with `--api`, and check TABANE_IMAGE_URL.
image-not-set-up = No picture service is set up. The bot's owner can add one with `tabane setup`.
image-switched-off = Pictures are switched off here. A manager can switch them on with `/capabilities manage { $name }`.
image-unusable = What the service sent is damaged, too large or no picture. Please try again.
image-cannot-attach = I may not attach files in this channel. A manager can give me the Attach Files permission.
image-no-avatar = { $name } has no avatar to start from. Leave out `persona`, or attach a `picture`.
image-progress = Drawing…
image-caption = 🎨 { $name }: { $prompt }
image-unposted = Here is your picture, which could not be posted. { $cause }
command-tool-imagine = Draw a picture
    .prompt = What it shows
    .picture = A picture to start from
    .persona = Start from this persona's avatar
    .shape = Square if left out
button-draw-avatar = Draw an avatar
draft-avatar-drawn = The picture becomes its avatar if you keep it.
draft-avatar-failed = No avatar was drawn. { $cause }
