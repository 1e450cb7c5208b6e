"""A client of Firefox's own remote protocol, since Debian has no driver for Selenium to use."""

import json
import socket


class Marionette:
    """Each message is its length, a colon and JSON. Commands and elements are those of WebDriver."""

    def __init__(self, port):
        with socket.create_connection(("127.0.0.1", port), timeout=120) as connection:
            self._stream = connection.makefile("rwb")
        self._count = 0
        self._receive()
        self.send("WebDriver:NewSession")

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)) != b":":
            assert byte, "Firefox closed the connection"
            length += byte
        return json.loads(self._stream.read(int(length)))

    def send(self, command, **parameters):
        self._count += 1
        message = json.dumps([0, self._count, command, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, f"{command}: {error['message']}"
        return result.get("value") if isinstance(result, dict) else result

    def execute_script(self, script, *arguments):
        return self.send("WebDriver:ExecuteScript", script=script, args=arguments)

    def execute_async_script(self, script):
        return self.send("WebDriver:ExecuteAsyncScript", script=script, args=[])

    def execute_in_browser(self, script, *arguments):
        """Run a script in Firefox's own window, where its preferences and its console are."""
        self.send("Marionette:SetContext", value="chrome")
        try:
            return self.execute_script(script, *arguments)
        finally:
            self.send("Marionette:SetContext", value="content")

    def get(self, url):
        self.send("WebDriver:Navigate", url=url)

    def close(self):
        self._stream.close()
