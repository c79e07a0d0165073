## Text files

text-binary = That is not a text file. Save the text as a UTF-8 .txt file and try again.
text-damaged = That text file is cut short or has a broken character. Save it again as UTF-8 and try again.

## Pictures

picture-unknown = That is not a picture I can read. Use a PNG, JPEG, GIF or WebP file.
picture-damaged = That picture is damaged or cut short. Save it again and try once more.
picture-too-heavy = That picture is over { $megabytes } MB. Use a smaller one.
picture-too-large = That picture is too large to open: the limit is { $megapixels } megapixels. Shrink it and try again.

## Documents that cannot be read

document-empty = That file has no text in it.
document-too-large = That file is over { $megabytes } MB. Split it and add each part.
document-too-many-pages = That file has { $pages } pages or slides, and the limit is { $limit }. Split it and add each part.
document-too-much-text = That file holds more than { $limit } characters. Split it and add each part.
document-too-many-cells = That file has a sheet or table of more than { $limit } cells. Split it and add each part.
document-inflates = That file unpacks to more than I can hold in memory. Split it, or save its text as a .txt file.
document-too-slow = Reading that file took too long, so I stopped. Split it, or save its text as a .txt file.
document-encrypted = That file is locked with a password. Save a copy without one and try again.
document-copy-protected = That book is copy-protected (DRM), so I can't read it. Use an edition without protection.
document-truncated = That file is cut short: its end is missing. Download or save it again and try once more.
document-damaged = That file is damaged, and I can't read it. Open it, save a fresh copy and try again.
document-scanned = That file holds only pictures, like a scan, and no text. Run it through text recognition (OCR) first, for instance by opening it in Google Docs.
document-garbled = The text in that PDF comes out garbled, because its fonts don't say which characters they show. Use the file it was made from, or run it through text recognition (OCR).
document-vertical = That PDF is set in vertical Japanese, in a way that I can't read. Export it with horizontal text, or use the .docx or .txt it was made from.
document-old-word = That is an old Word file (.doc). Save it as .docx or PDF and try again.
document-other-word-processor = That is an RTF, Pages, Numbers or Keynote file. Save it as .docx, .xlsx, .pptx or PDF and try again.
document-spreadsheet = That is an old Excel file (.xls). Save it as .xlsx or CSV and try again.
document-slides = That is a .ppt or .odp presentation. Save it as .pptx or PDF and try again.
document-picture = That is a picture. I can read text, Markdown, CSV, HTML, PDF, EPUB, .docx, .xlsx, .pptx, .odt and .ods files. If it is meant to be text, save it as UTF-8 and try again.
document-recording = That is a sound or video file. I can read text, Markdown, CSV, HTML, PDF, EPUB, .docx, .xlsx, .pptx, .odt and .ods files. If it is meant to be text, save it as UTF-8 and try again.
document-archive = That is an archive. Unpack it and add the files one at a time.
document-web-archive = That is a web page packed into one file. Save it again as "HTML only" or as a PDF, and add that.
document-unknown = I don't recognise that kind of file. I can read text, Markdown, CSV, HTML, PDF, EPUB, .docx, .xlsx, .pptx, .odt and .ods files. If it is meant to be text, save it as UTF-8 and try again.

## Web pages

fetch-bad-allowance = "{ $entry }", among the private addresses that may be fetched, is not a host name, an address or a range. Write it like wiki.lan, 192.168.1.20 or 192.168.1.0/24, with no http:// and no port.
fetch-bad-address = "{ $url }" is not a web address. Give one that starts with https:// or http://.
fetch-private = { $host } is a private or local address. Only public pages can be read, unless the bot's operator allows it.
fetch-unknown-host = No site called { $host } was found. Check the address.
fetch-unreachable = The connection to { $host } failed: { $cause }
fetch-status = { $host } answered { $status } instead of the page.
fetch-redirects = That page redirects more than { $limit } times.
fetch-too-large = That file is over { $megabytes } MB, which is too large to fetch.
fetch-too-slow = That page took more than { $seconds } seconds, so I stopped.
fetch-empty = That page has no text in it. It may need JavaScript or a login.

## MCP servers

mcp-bad-name = [mcp.{ $name }] in tabane.toml needs a name of 1 to { $limit } characters.
mcp-command-or-url = [mcp.{ $name }] in tabane.toml needs either `command` (with `args` and `env`) or `url` (with `headers`), and not both.
mcp-bad-header = The header "{ $header }" of [mcp.{ $name }] in tabane.toml has a character that HTTP does not allow, in its name or its value.
mcp-unlisted = tabane.toml has no [mcp.{ $name }].
mcp-unstartable = The MCP server { $name } could not be started: { $cause }. Check that its `command` in tabane.toml is an installed program, with its arguments apart in `args`.
mcp-unreachable = The MCP server { $name } did not connect. Check [mcp.{ $name }] in tabane.toml. The cause: { $cause }
mcp-silent = The MCP server { $name } did not answer within { $seconds } seconds. Check [mcp.{ $name }] in tabane.toml, and that the server speaks stdio or streamable HTTP.
mcp-stopped = The MCP server { $name } has been shut down.
mcp-missing-tool = The MCP server { $name } has no tool called { $tool }. Correct its `tools` in tabane.toml.

## /memory document

command-memory-document = Files and channels that personas can look things up in
command-memory-document-add = Add a document, or replace the one with the same name
    .file = A text, Markdown, CSV, HTML, PDF, EPUB, .docx, .xlsx, .pptx, .odt or .ods file
    .channel = Instead of a file: a channel such as #rules, which the document then follows
    .name = What to call it. Default: the file's or the channel's name
    .persona = Default: all personas
command-memory-document-view = List the documents, or see one's text as it was read
    .name = Which document. Leave it out to list them
command-memory-document-remove = Remove a document
    .name = Which document

document-reading = Reading page { $done } of { $total }…
document-saving = Saving the document: { $percent }%…
document-added = Added **{ $name }** ({ $characters } characters). Its passages now come up when the conversation bears on them.
document-replaced = Replaced **{ $name }** with this version ({ $characters } characters).
document-for-server = It is for { $personas }, and can come up in every channel of this server. To narrow that, add it again with `only_here`.
document-for-here = It is for { $personas }, and comes up only where everyone can also read #{ $channel }.
document-for-dm = It is for { $personas }, and stays in this DM.
document-unread-pages = { $unread } of its { $pages } pages had no text that I could read. If they are scans, run the file through text recognition (OCR) and add it again.
document-name-taken = The name { $name } belongs to a document that is kept to another channel. Choose another `name`, or replace it from that channel.
documents-full = This server has { $limit } documents, which is the limit. Make room with `/memory document remove`.
documents-too-much-text = With that file, this server's documents would pass the limit of { $limit } characters. Make room with `/memory document remove`.
documents-heading = Documents that can be used here:
documents-empty = No document can be used here yet. Add one with `/memory document add`.
document-summary = **{ $name }**: { $characters } characters in { $passages ->
        [one] 1 passage
       *[other] { $passages } passages
    }, for { $personas }
document-page = p. { $page }
document-attached = The attached file has its text as I read it, passage by passage.
document-attached-in-part = It is too long to attach whole, so the file has its first { $shown } passages.
document-removed = Removed **{ $name }**.
document-misspelt = There is no document called { $name } here. Did you mean { $near }?
document-not-found = There is no document called { $name } here. `/memory document view` lists them.
