"""usage: mock_replica.py PORT JOURNAL

A replica that notes each request as its headers arrive, and answers with what it saw.
On /vanish it reads the body and hangs up, like a daemon that is killed after a commit.
On /stream it sends one line as a drape does, and never ends the answer.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Replica(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def stream(self):
        self.send_response(200)
        self.send_header("Content-Type", "application/x-ndjson")
        self.send_header("Transfer-Encoding", "chunked")
        self.send_header("X-Accel-Buffering", "no")
        self.end_headers()
        line = b'{"progress":0}\n'
        self.wfile.write(b"%x\r\n%s\r\n" % (len(line), line))
        self.rfile.read(1)
        with open(sys.argv[2], "a") as journal:
            print("stream was closed", file=journal)
        self.close_connection = True

    def answer(self):
        with open(sys.argv[2], "a") as journal:
            print(self.command, self.path, file=journal)
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.startswith("/vanish"):
            self.close_connection = True
            return
        if self.path == "/stream":
            self.stream()
            return
        seen = {"path": self.path, "host": self.headers["Host"], "peer": self.client_address[1]}
        body = json.dumps(seen).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = answer


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Replica).serve_forever()
