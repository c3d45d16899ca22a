# What .ci/run prints from the events of `go test -json`.

# From one event: the ok and FAIL lines, and the compiler's errors.
def package_lines: select(.Test == null) | .Output // empty | select(. != "PASS\n");

# The rest take an array of events.
def each_test: map(select(.Test)) | group_by([.Run, .Package, .Test])[];

def from_server: test("^ +time=|end of the server's log:");

# A test that panicked or timed out may have no "fail" event. The server's log comes first, so that
# the end of the output, which is all that some CI services show, says why the test failed.
def failures:
  each_test | select(all(.Action != "pass" and .Action != "skip"))
  | [.[].Output // empty | select(test("^=== (RUN|PAUSE|CONT|NAME)") | not)]
  | (.[] | select(from_server)), (.[] | select(from_server | not));

# A skipped test's reason is the last thing that it logged.
def skips:
  [each_test | select(any(.Action == "skip")) | {
    name: "\(.[0].Package) \(.[0].Test)",
    reason: ([.[].Output // empty | capture("^ +\\S+\\.go:\\d+: (?<text>.+)").text] | last // "no reason given")
  }]
  | if . == [] then "No test was skipped."
    else unique | group_by(.reason)[] | "\(.[0].reason) (\(length)):", "    \(.[].name)"
    end;
