web-port-taken = Something else is already listening on { $address }, perhaps another tabane. Stop it, or choose another port with TABANE_WEB_ADDRESS, such as 127.0.0.1:7448.
web-cannot-listen = The playground cannot listen on { $address }: { $cause }. Choose another address with TABANE_WEB_ADDRESS.
web-no-token = This page needs the link that tabane printed when it started. The link changes each time, so copy the latest one from the terminal.
web-foreign-site = The playground answers only its own page, at localhost or its own IP address. Open the link that tabane printed.
