-- Sends the requests in a file in turn, and reports in JSON. Each thread has a file, in which a zero byte ends each request.
local threads = {}

function setup(thread)
  thread:set("index", #threads)
  table.insert(threads, thread)
end

function init(args)
  -- wrk starts each thread's load as soon as its own init ends, so this must be quick.
  local file = assert(io.open(args[1] .. "." .. index, "rb"))
  requests, at, sent = file:read("*a"), 1, 0
  file:close()
end

function request()
  if at > #requests then at = 1 end
  local stop = requests:find("\0", at, true)
  local next = requests:sub(at, stop - 1)
  at, sent = stop + 1, sent + 1
  return next
end

function done(summary, latency)
  -- wrk asks the first thread for one request that it only inspects.
  local total, errors = -1, summary.errors
  for _, thread in ipairs(threads) do total = total + thread:get("sent") end
  print(string.format('{"Sent":%d,"Answered":%d,"Failed":%d,"Microseconds":%d,"P99Microseconds":%d}', total, summary.requests,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout, summary.duration, latency:percentile(99)))
end
