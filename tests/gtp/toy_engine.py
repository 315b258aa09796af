"""An engine that gives the answers on its command line to `genmove`, one after another.

It writes its process's id and each command to the file `log`, and so does a child that it starts.
"""

import os
import subprocess
import sys
import time

answers = sys.argv[1:]
with open("log", "a", buffering=1) as log:
    print("pid", os.getpid(), file=log)
    for line in sys.stdin:
        log.write(line)
        name = line.split()[0]
        answer = answers.pop(0) if name == "genmove" else {"name": "Toy", "version": "1"}.get(name)
        if answer == "die":
            sys.exit("out of memory")
        if answer == "hang":
            child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
            print("pid", child.pid, file=log)
            time.sleep(600)
        response = {"refuse": "? tired", "babble": "hello"}.get(answer, f"= {answer or ''}")
        print(response, end="\r\n\r\n", flush=True)
