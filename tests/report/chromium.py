"""Drives headless Chromium through the pipe form of its DevTools protocol."""

import fcntl
import json
import os
import subprocess


class Page:
    def __init__(self, program, profile):
        their_input, self.commands = os.pipe()
        self.answers, their_output = os.pipe()

        def take_pipes():
            for source, place in [(fcntl.fcntl(their_input, fcntl.F_DUPFD, 10), 3), (their_output, 4)]:
                os.dup2(source, place)

        # The sandbox needs privileges that a container lacks, and the page is our own.
        options = ["--headless", "--no-sandbox", "--disable-background-networking", "--remote-debugging-pipe"]
        self.browser = subprocess.Popen(
            [program, *options, f"--user-data-dir={profile}", "--window-size=1300,900"],
            preexec_fn=take_pipes,
            close_fds=False,
            stderr=subprocess.DEVNULL,
        )
        os.close(their_input)
        os.close(their_output)
        self.unread, self.events, self.session, self.sent = b"", [], {}, 0
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def close(self):
        self.session = {}
        self.call("Browser.close")
        self.browser.wait()

    def receive(self):
        while b"\0" not in self.unread:
            more = os.read(self.answers, 1 << 20)
            if not more:
                raise RuntimeError("Chromium has stopped")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method, **params):
        self.sent += 1
        os.write(
            self.commands,
            json.dumps({"id": self.sent, "method": method, "params": params, **self.session}).encode() + b"\0",
        )
        while (message := self.receive()).get("id") != self.sent:
            pass
        return message["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        return self.value(f"Array.from(document.querySelectorAll({selector!r}), (node) => node.textContent)")

    def middle_of(self, selector):
        return self.value(f"""(() => {{
            const node = document.querySelector({selector!r});
            node.scrollIntoView({{block: "center"}});
            const box = node.getBoundingClientRect();
            return {{x: box.x + box.width / 2, y: box.y + box.height / 2}};
        }})()""")

    def click(self, selector):
        place = self.middle_of(selector)
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)
