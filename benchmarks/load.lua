-- wrk script: sends the requests of a deck in order, and checks each response. See load.py.
-- Each thread has one connection, so a response always belongs to the last request.
local threads = {}

function setup(thread)
  thread:set("number", #threads)
  table.insert(threads, thread)
end

local deck, place, expected

function init(arguments)
  local file = io.open(arguments[1] .. "/" .. number, "rb")
  deck, place, wrong, first = file:read("*a"), 1, 0, ""
  file:close()
end

local function field()
  local stop = deck:find("\0", place, true)
  local text = deck:sub(place, stop - 1)
  place = stop % #deck + 1
  return text
end

function request()
  local raw = field()
  expected = field()
  return raw
end

function response(status, headers, body)
  local text = status == 302 and (headers["location"] or headers["Location"]) or body
  local right = status == tonumber(expected:sub(1, 3))
  for part in expected:gmatch("\n([^\n]+)") do
    right = right and text:find(part, 1, true)
  end
  if right then return end
  wrong = wrong + 1
  if wrong == 1 then first = ("Expected %s\nGot %d %s"):format(expected, status, text:sub(1, 300)) end
end

function done(summary)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.timeout
  for _, thread in ipairs(threads) do
    failed = failed + thread:get("wrong")
    print(thread:get("first"))
  end
  print(("RESULT %d %d %d"):format(summary.requests, summary.duration, failed))
end
