## Text files

text-binary = That is not a text file. Save the text as a UTF-8 .txt file and try again.
text-encoding = I can't tell which text encoding that file uses. Save it as UTF-8 and try again.
text-damaged = That file is UTF-8 text, but line { $line } has a broken character. Mend that line, save it as UTF-8 and try again.
text-cut-short = That text file is cut short or damaged. Save it again as UTF-8 and try again.

## Pictures

picture-unknown = That is not a picture I can read. Use a PNG, JPEG, GIF or WebP file.
picture-damaged = That picture is damaged or cut short. Save it again and try once more.
picture-too-heavy = That picture is over { $megabytes } MB. Use a smaller one.
picture-too-large = That picture is too large to open: the limit is { $megapixels } megapixels. Shrink it and try again.
