recall-document-interrupted = A restart of the bot interrupted that document, so nothing of it was kept. Add it again.
recall-document-ownerless = The persona or server for that document was removed while I was reading it, so nothing of it was kept.
